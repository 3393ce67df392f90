"""`tamil-mt train`, `fine-tune`, `back-translate` and `experiment`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import tamil_mt
from tamil_mt.segmentation.settings import Method
from tamil_mt.study.settings import PAPER_EXPERIMENTS, SMALL_STUDY, StudySettings
from tamil_mt.training.settings import FineTuningSearch, PaperFineTuning, PaperTraining, Target
from tamil_text import InputError
from tamil_text.command import JsonFlag, markdown_table, report
from tamil_text.files import require_new_folder

app = typer.Typer()

Corpora = Annotated[
    list[str], typer.Argument(help="Parallel corpora, named as for `clean`, or a folder that it made.")
]
Tamil = Annotated[list[str] | None, typer.Option(help="Tamil text to back-translate; may be repeated.")]
Folder = Annotated[Path, typer.Option("--output", "-o", help="A new folder.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")]
Exclude = Annotated[list[str] | None, typer.Option(help="A test set to keep out; may be repeated.")]
Validation = Annotated[str, typer.Option(help="Pairs to validate on. Without them, some are held out.")]
Paper = Annotated[bool, typer.Option("--paper", help="Start from the WMT20 paper's settings, not ours.")]
_COPIED = "Learn the Tamil text as its own source (StupidBT), with no back-translation."
_SYNTHETIC = "Pairs from `back-translate`, to learn behind a tag (TaggedBT)."


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _trained(output: Path, history: list[dict[str, float]], as_json: bool) -> None:
    from tamil_compute.processes import rank

    if not rank():
        report(
            {"output": output, "history": history}, f"{markdown_table(history)}\nSaved to {output}.", as_json
        )


@app.command()
def train(
    corpora: Corpora,
    output: Folder,
    tamil: Tamil = None,
    validation: Validation = "",
    exclude: Exclude = None,
    synthetic: Annotated[str, typer.Option(help=_SYNTHETIC)] = "",
    copied: Annotated[bool, typer.Option("--copied", help=_COPIED)] = False,
    paper: Paper = False,
    to: Target | None = None,
    segmenter: Method | None = None,
    vocab_size: int | None = None,
    layers: int | None = None,
    width: Annotated[
        int | None, typer.Option(help="A multiple of 64; heads and feed-forward follow it.")
    ] = None,
    epochs: int | None = None,
    batch_tokens: int | None = None,
    learning_rate: float | None = None,
    dropout: float | None = None,
    word_dropout: float | None = None,
    seed: int = 0,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Clean the text, learn a vocabulary and train a translator. A killed run resumes."""
    from tamil_mt.training.texts import load_texts, read_pairs

    options = _given(
        to=to, segmenter=segmenter, vocab_size=vocab_size, layers=layers, epochs=epochs, seed=seed
    )
    options |= _given(
        batch_tokens=batch_tokens, learning_rate=learning_rate, dropout=dropout, word_dropout=word_dropout
    )
    if width is not None:
        options |= {"width": width, "heads": max(1, width // 64), "feed_forward": 4 * width}
    settings = (PaperTraining if paper else tamil_mt.TranslatorTraining)(device=device, **options)
    if (copied and not tamil) or (synthetic and tamil and not copied):
        raise InputError(
            "--copied needs --tamil, and --synthetic takes the place of back-translating --tamil"
        )
    require_new_folder(output)
    held_out = read_pairs(validation)
    cleaned, text = load_texts(corpora, tamil or [], [*filter(None, [validation]), *(exclude or [])])
    pairs = [pair for corpus in cleaned.values() for pair in corpus]
    if synthetic or copied:
        made_up = tamil_mt.Synthetic(tagged=read_pairs(synthetic), copied=text)
        made_up = made_up.without([pair for source in exclude or [] for pair in read_pairs(source)])
        history = tamil_mt.train_translator(pairs, output, settings, validation=held_out, synthetic=made_up)
    else:
        history = tamil_mt.build_translator(pairs, text, output, settings, validation=held_out)
    _trained(output, history, as_json)


@app.command()
def fine_tune(
    corpora: Corpora,
    model: Annotated[str, typer.Option(help="A hub id such as NLLB's, or a folder.")],
    output: Folder,
    validation: Validation = "",
    exclude: Exclude = None,
    paper: Paper = False,
    to: Target | None = None,
    epochs: int | None = None,
    learning_rate: list[float] | None = None,
    batch_size: list[int] | None = None,
    dropout: list[float] | None = None,
    label_smoothing: list[float] | None = None,
    seed: int = 0,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Train a translator further. Repeat one of the four rates and sizes to search its values."""
    from tamil_mt.training.texts import load_texts, read_pairs

    settings = (PaperFineTuning if paper else tamil_mt.TranslatorFineTuning)(
        **_given(to=to, epochs=epochs, seed=seed, device=device)
    )
    search = FineTuningSearch(
        **_given(
            learning_rate=learning_rate,
            batch_size=batch_size,
            dropout=dropout,
            label_smoothing=label_smoothing,
        )
    )
    first, *others = search.candidates(settings)
    require_new_folder(output)
    held_out = read_pairs(validation)
    cleaned, _ = load_texts(corpora, [], [*filter(None, [validation]), *(exclude or [])])
    pairs = [pair for corpus in cleaned.values() for pair in corpus]
    if not others:
        return _trained(
            output, tamil_mt.fine_tune_translator(model, pairs, output, first, validation=held_out), as_json
        )
    trials = tamil_mt.search_fine_tuning(model, pairs, output, settings, search, validation=held_out)
    rows = [
        {name: getattr(trial.settings, name) for name in vars(search)} | {"chrF": trial.chrf}
        for trial in trials
    ]
    report(
        {"output": output, "trials": rows}, f"{markdown_table(rows)}\nSaved the best to {output}.", as_json
    )


@app.command()
def back_translate(
    tamil: Annotated[
        list[str], typer.Argument(help="Tamil text, or a folder made by `clean --monolingual`.")
    ],
    model: Annotated[str, typer.Option(help="A translator into English: a hub id or a folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A table, which gets the columns en and ta.")
    ],
    exclude: Exclude = None,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Clean Tamil text and translate it into English, for `train --synthetic`."""
    import polars as pl

    from tamil_mt.training.texts import load_texts
    from tamil_text.tables import check_output, write_table

    check_output(output, model, *tamil, *(exclude or []))
    _, text = load_texts([], tamil, exclude or [])
    pairs = tamil_mt.back_translate(text, model, device)
    write_table(pl.DataFrame(pairs, dict.fromkeys(["en", "ta"], pl.String), orient="row"), output)
    summary = f"Wrote {len(pairs):,} pairs to {output}; {len(text) - len(pairs):,} translations failed."
    report({"output": output, "sentences": len(text), "pairs": len(pairs)}, summary, as_json)


@app.command()
def experiment(
    corpora: Corpora,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The study's folder. Finished steps in it are reused.")
    ],
    dev: Annotated[str, typer.Option(help="Half of these pairs validate, and half are the test set DEV.")],
    tamil: Tamil = None,
    test: Annotated[
        list[str] | None, typer.Option(help="A test set, as NAME=SOURCE; may be repeated.")
    ] = None,
    only: Annotated[str, typer.Option(help="Experiments, as Exp1,Exp3.")] = ",".join(PAPER_EXPERIMENTS),
    size: Annotated[Literal["paper", "small"], typer.Option(help="`small` is 3+3 layers of 256.")] = "paper",
    in_domain: Annotated[str, typer.Option(help="The corpus to fine-tune on.")] = StudySettings.in_domain,
    as_json: JsonFlag = False,
) -> None:
    """Run rows of the WMT20 paper's Table 3, and score them."""
    from tamil_mt.study import Study, StudyData
    from tamil_mt.study.tables import scores_table
    from tamil_mt.training.texts import load_texts, read_pairs

    settings = replace(
        SMALL_STUDY if size == "small" else StudySettings(),
        experiments=only.replace(",", " ").split(),
        in_domain=in_domain,
    )
    sources = {name: source or name for name, _, source in (one.partition("=") for one in test or [])}
    tests = {name: read_pairs(source) for name, source in sources.items()}
    cleaned, text = load_texts(corpora, tamil or [], [dev, *sources.values()], in_domain)
    study = Study(output, StudyData(corpora=cleaned, tamil=text, dev=read_pairs(dev), tests=tests), settings)
    done = {name: study.translations(one) for name, one in settings.chosen.items()}
    figures = scores_table(
        done, study.data.test_sets, {name: one.description for name, one in settings.chosen.items()}
    )
    rows = {name: {"experiment": name, "system": one.description} for name, one in settings.chosen.items()}
    for figure in figures:
        if figure.metric in ("bleu", "chrf_paper"):
            rows[figure.model][f"{figure.dataset} {figure.metric}"] = f"{figure.value:.1f}"
    models = {name: study.system(one) for name, one in settings.chosen.items()}
    places = "\n".join(f"{name}: {folder}" for name, folder in models.items())
    report(
        {"figures": [*map(asdict, figures)], "models": models},
        f"{markdown_table([*rows.values()])}\n{places}",
        as_json,
    )
