"""The study of docs/wmt20.md, at a size that two cores can run. `wmt20.py export` makes its FOLDER.

python benchmarks/wmt20_cpu.py FOLDER [SYSTEM ...]     with none, prints the table
"""

import random
from dataclasses import replace
from pathlib import Path

import typer
from wmt20 import by_default_recipe, load_text, print_table

from tamil_mt.study import PAPER_EXPERIMENTS, Study, StudyData, StudySettings
from tamil_mt.training.settings import FineTuningSearch, PaperFineTuning, PaperTraining, TranslatorTraining
from tamil_text.files import write_json

SCRIPTURE = ["bible", "quran"]
N_PAIRS, MAX_WORDS, N_TAMIL, N_TESTED = 100_000, 30, 20_000, 1012
SIZE = {"layers": 2, "width": 128, "heads": 2, "feed_forward": 384, "vocab_size": 3000}
SIZE |= {"epochs": 1, "batch_tokens": 1200, "max_tokens": 80, "to": "ta"}
DEFAULT_RECIPE = TranslatorTraining(**SIZE, learning_rate=8e-3, dropout=0.0)
LONGER = replace(DEFAULT_RECIPE, vocab_size=4000, epochs=2, batch_tokens=2000, max_tokens=96)

# Of the paper's four sizes of LMVR, only the one that it went on with.
VOCABULARIES = dict.fromkeys(["Exp1", "Exp2", "Exp3"], 3000)
VOCABULARIES |= dict.fromkeys(["Exp8", "Exp11", "Exp13", "Exp8.2", "Exp11.2"], 2000)
STUDY = StudySettings(
    experiments=[],
    own_experiments=[replace(PAPER_EXPERIMENTS[name], vocab_size=n) for name, n in VOCABULARIES.items()],
    training=PaperTraining(**vars(DEFAULT_RECIPE)),
    reverse_layers=2,
    fine_tuning=PaperFineTuning(epochs=1, batch_size=64, max_tokens=80, decay="linear", dropout=0.0),
    search=FineTuningSearch(learning_rate=[3e-4], label_smoothing=[0.1]),
)
# The paper gives no learning rate, so its recipe has two tries.
PAPERS_RECIPES = {
    f"paper-{rate}": replace(STUDY, training=PaperTraining(**SIZE, learning_rate=rate, warmup_share=0.1))
    for rate in (0.003, 0.008)
}


def _whole_text(folder: Path) -> StudyData:
    data = load_text(folder)
    return replace(
        data,
        corpora={name: pairs for name, pairs in data.corpora.items() if name not in SCRIPTURE},
        tests={name: pairs[:N_TESTED] for name, pairs in data.tests.items()},
    )


def _study_text(data: StudyData) -> StudyData:
    generator = random.Random(0)
    rows = [(name, pair) for name, pairs in data.corpora.items() for pair in pairs]
    chosen = generator.sample([row for row in rows if len(row[1][0].split()) <= MAX_WORDS], N_PAIRS)
    return replace(
        data,
        corpora={name: [pair for source, pair in chosen if source == name] for name in data.corpora},
        tamil=generator.sample([line for line in data.tamil if 4 <= len(line.split()) <= 14], N_TAMIL),
    )


def main(folder: Path, systems: list[str] = typer.Argument(None)) -> None:  # noqa: B008
    """A system is one of the paper's experiments, `paper-0.003` or `paper-0.008` (Exp1 with the paper's
    optimiser, decay and regularisation), or `longer` (Exp1 for two epochs on twice the pairs)."""
    whole = _whole_text(folder)
    data = _study_text(whole)
    for name in systems or ():
        if name == "longer":
            by_default_recipe(folder, name, replace(whole, tamil=[]), LONGER)
            continue
        study = Study(folder / "study", data, PAPERS_RECIPES.get(name, STUDY))
        done = study.translations(STUDY.chosen["Exp1" if name in PAPERS_RECIPES else name])
        write_json(folder / "translations" / f"{name}.json", done)
    if not systems:
        descriptions = {name: one.description for name, one in STUDY.chosen.items()}
        print_table(folder, data, descriptions | dict.fromkeys([*PAPERS_RECIPES, "longer"], ""))


if __name__ == "__main__":
    typer.run(main)
