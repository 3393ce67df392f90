"""The WMT20 study for one GPU, from folders made by `tamil-mt clean`.

python benchmarks/wmt20.py export PARALLEL TAMIL TEST_SETS FOLDER
python benchmarks/wmt20.py study FOLDER EXPERIMENT...     wants a GPU; many can run at once
python benchmarks/wmt20.py best FOLDER                    the default recipe on all the text
python benchmarks/wmt20.py tables FOLDER

The experiment `default` is the default recipe at the study's size, on the study's text.
"""

import gzip
import json
import random
from dataclasses import replace
from pathlib import Path

import typer

import tamil_mt
from job import clocked
from tamil_mt.cleaning import ParallelSource, read_cleaned_pairs, read_cleaned_text
from tamil_mt.study import PAPER_EXPERIMENTS, Study, StudyData
from tamil_mt.study.settings import SMALL_STUDY
from tamil_mt.study.tables import scores_table
from tamil_text import detokenize_english
from tamil_text.command import markdown_table
from tamil_text.files import read_json, to_json, write_json

app = typer.Typer()
FILES = {"dev": "flores-dev", "UFAL": "ufal-test", "WMT": "newstest2020-enta", "FLORES": "flores-devtest"}
STUDY_SHARE, STUDY_TAMIL = 1 / 3, 60_000
SMALL = tamil_mt.TranslatorTraining(
    to="ta",
    layers=3,
    width=256,
    heads=4,
    feed_forward=1024,
    vocab_size=5000,
    epochs=4,
    batch_tokens=8000,
    learning_rate=3e-3,
)
BEST = tamil_mt.TranslatorTraining(
    to="ta",
    epochs=7,
    batch_tokens=16_000,
    max_tokens=128,
    vocab_size=8000,
    word_dropout=0.05,
    validations_per_epoch=4,
)


@app.command()
def export(parallel: Path, tamil: Path, test_sets: Path, folder: Path) -> None:
    from tamil_mt.cleaning import read_parallel

    tests = {
        name: list(read_parallel(ParallelSource(path=str(test_sets / f"eval-{file}.tsv"))))
        for name, file in FILES.items()
    }
    tests["UFAL"] = [(detokenize_english(english), tamil) for english, tamil in tests["UFAL"]]
    text = {
        "corpora": read_cleaned_pairs(parallel),
        "tamil": read_cleaned_text(tamil),
        "dev": tests.pop("dev"),
        "tests": tests,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "text.json.gz").write_bytes(gzip.compress(to_json(text).encode(), 5))


def load_text(folder: Path) -> StudyData:
    return StudyData(**json.loads(gzip.decompress((folder / "text.json.gz").read_bytes())))


def _study_text(folder: Path) -> StudyData:
    data, sample = load_text(folder), random.Random(0).sample
    corpora = {name: sample(pairs, round(STUDY_SHARE * len(pairs))) for name, pairs in data.corpora.items()}
    return replace(data, corpora=corpora, tamil=sample(data.tamil, round(min(STUDY_TAMIL, len(data.tamil)))))


def by_default_recipe(
    folder: Path, name: str, data: StudyData, settings: tamil_mt.TranslatorTraining
) -> None:
    model = folder / "models" / name
    history, seconds = clocked(
        lambda: tamil_mt.build_translator(data.pairs, data.tamil, model, settings, validation=data.validation)
    )
    print(
        f"{name}: {len(data.pairs):,} pairs, {len(data.tamil):,} sentences, {seconds:.0f} s; {history[-1]}",
        flush=True,
    )
    translator = tamil_mt.Translator(model)
    done = {
        test: [one.text for one in translator.translate([en for en, _ in pairs], "ta")]
        for test, pairs in data.test_sets.items()
    }
    write_json(folder / "translations" / f"{name}.json", done)


@app.command()
def study(folder: Path, experiments: list[str]) -> None:
    data = _study_text(folder)
    for name in experiments:
        if name == "default":
            by_default_recipe(folder, name, data, SMALL)
        else:
            done = Study(folder / "study", data, SMALL_STUDY).translations(PAPER_EXPERIMENTS[name])
            write_json(folder / "translations" / f"{name}.json", done)


@app.command()
def best(folder: Path, epochs: int = BEST.epochs) -> None:
    by_default_recipe(folder, "best", load_text(folder), replace(BEST, epochs=epochs))


def print_table(folder: Path, data: StudyData, descriptions: dict[str, str]) -> None:
    paths = {name: folder / "translations" / f"{name}.json" for name in descriptions}
    translations = {name: read_json(path) for name, path in paths.items() if path.exists()}
    rows = {name: {"system": f"{name} {descriptions[name]}"} for name in translations}
    for figure in scores_table(translations, data.test_sets, descriptions):
        if figure.metric in ("bleu", "chrf") or (figure.metric, figure.dataset) == ("chrf_paper", "WMT"):
            cell = f"{figure.value:.1f} ±{(figure.high - figure.low) / 2:.1f}"
            rows[figure.model][f"{figure.dataset} {figure.metric}"] = cell
    print(markdown_table(list(rows.values())))


@app.command()
def tables(folder: Path) -> None:
    descriptions = {name: one.description for name, one in PAPER_EXPERIMENTS.items()}
    print_table(folder, load_text(folder), descriptions | {"default": "", "best": ""})


if __name__ == "__main__":
    app()
