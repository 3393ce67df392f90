"""Options that several commands take, and the models that they name."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

import tamil_qa
from tamil_text import InputError

File = Annotated[Path, typer.Argument(help="CSV, TSV, JSONL, Parquet or xlsx.")]
Source = Annotated[str, typer.Option(help="The English column; for pairs, two as A,B.")]
Target = Annotated[str, typer.Option(help="The Tamil column; for pairs, two as A,B.")]
Output = Annotated[Path, typer.Option("--output", "-o")]
Scorer = Annotated[str, typer.Option(help="The similarity model, by hub id or folder.")]
Translator = Annotated[str | None, typer.Option(help="A model of NLLB's architecture, by hub id or folder.")]
Kiwi = Annotated[str | None, typer.Option(help="CometKiwi, such as Unbabel/wmt22-cometkiwi-da (gated).")]


def sibling(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"this needs the `{extra}` extra of tamil-qa") from None


def open_translator(model: str | None) -> Any:
    return sibling("tamil_mt", "translator").Translator(model) if model else None


def open_scorer(
    scorer: str, translator: Any, kiwi: str | None, weights: Path | None = None
) -> "tamil_qa.QualityScorer":
    return tamil_qa.QualityScorer(
        tamil_qa.Similarity(scorer), translator, kiwi=tamil_qa.Comet(kiwi) if kiwi else None, weights=weights
    )
