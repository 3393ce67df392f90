"""The `efficiency-metrics` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import efficiency_metrics
from tamil_text.command import CommandLine, JsonFlag, markdown_table, report

app = CommandLine("Measure and rank masked language models on Tamil text.")


@app.command()
def score(
    models: Annotated[list[str], typer.Argument(help="Hub ids or folders.")],
    text: Annotated[Path, typer.Option(help="Tamil text that no model was trained on.")],
    mask: Annotated[Literal["words", "tokens"], typer.Option(help="What is hidden.")] = "words",
    max_lines: Annotated[int, typer.Option(help="How many lines go through each model.")] = 1000,
    seed: int = 0,
    as_json: JsonFlag = False,
) -> None:
    """Top-5 accuracy, perplexity, vocabulary efficiency, script purity and the efficiency score."""
    from tamil_compute.measurement import side_by_side
    from tamil_text.streams import stream_lines

    masking = efficiency_metrics.Masking(unit=mask, max_lines=max_lines, seed=seed)
    figures = efficiency_metrics.score_models(models, list(stream_lines(text)), masking)
    report(figures, markdown_table(side_by_side(figures, "model")), as_json)
