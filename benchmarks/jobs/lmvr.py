"""Training LMVR, beside Morfessor FlatCat set up as LMVR."""

import json
import random
from pathlib import Path
from typing import Any

from inputs import prepare_step, run_asset, write_columns

from job import Job, Outcome, Size, clocked, command

_WORDS = {"small": 1_500, "large": 6_000}
_WORDS_A_MORPH = 5


def _prepare(data: Path, size: Size, folder: Path) -> int:
    from tamil_mt.segmentation.words import runs_of
    from tamil_text.tables import stream_columns, write_lines

    words: dict[str, None] = {}
    for [text] in stream_columns(data / "parallel" / "train-pmindia.tsv.xz", ["ta"]):
        words |= dict.fromkeys(sorted(runs_of([text])))
        if len(words) >= _WORDS[size]:
            break
    write_lines(list(words)[: _WORDS[size]], folder / "ta.txt")
    write_lines(["a"], folder / "en.txt")
    tamil, asked = _words(folder)
    write_columns(folder / "words.parquet", en=["word"] * len(tamil), ta=tamil)
    write_columns(folder / "dev.parquet", en=["One test.", "Two tests."], ta=["ஒரு சோதனை.", "இரு சோதனைகள்."])
    section = {"enabled": True, "corpora": [{"path": "words.parquet"}], "dev": {"path": "dev.parquet"}}
    section |= {
        "experiments": [],
        "own_experiments": [{"name": "a", "segmenter": "lmvr", "vocab_size": asked}],
    }
    section |= {"cleaning": {"max_ratio": 100, "restore": False}}
    prepare_step(folder, {"wmt20": section}, after="wmt_parallel_text")
    _api(folder)  # numba compiles once after an install, and keeps the result
    return _WORDS[size]


def _words(folder: Path) -> tuple[list[str], int]:
    words = (folder / "ta.txt").read_text(encoding="utf-8").split()
    return words, len(words) // _WORDS_A_MORPH


def _quality(morphs: int, asked: int, analyses: list[Any]) -> str:
    return f"{morphs} morphs for {asked} asked; {sum(map(len, analyses)) / len(analyses):.2f} a word"


def _api(folder: Path) -> Outcome:
    from tamil_mt.segmentation import Segmentation
    from tamil_mt.segmentation.lmvr.training import train_lmvr

    words, asked = _words(folder)
    model, seconds = clocked(lambda: train_lmvr(words, Segmentation(method="lmvr", vocab_size=asked)))
    return Outcome(seconds, _quality(len(model.morphs), asked, model.segment(words)))


def _command(folder: Path) -> Outcome:
    from tamil_mt.segmentation import Segmenter

    words, asked = _words(folder)
    files = ["--en", folder / "en.txt", "--ta", folder / "ta.txt", "-o", folder / "model"]
    printed, seconds = command(
        "tamil-mt", "segment", "train", *files, "--method", "lmvr", "--vocab-size", asked, "--json"
    )
    morphs = json.loads(printed)["sizes"][1]["morphs"]
    return Outcome(seconds, _quality(morphs, asked, Segmenter(folder / "model").pieces(words, "ta")))


def _dagster(folder: Path) -> Outcome:
    from tamil_mt.segmentation import Segmenter

    made, seconds = run_asset(folder, "wmt_segmenters")
    words, asked = _words(folder)
    pieces = Segmenter(made / f"lmvr-{asked}").pieces(words, "ta")
    return Outcome(seconds, f"{sum(map(len, pieces)) / len(pieces):.2f} a word")


def _flatcat(folder: Path) -> Outcome:
    import flatcat
    import morfessor

    words, asked = _words(folder)
    morfessor.utils.show_progress_bar = flatcat.utils.show_progress_bar = False
    flatcat.MorphUsageProperties.zero_transitions += (("STM", "PRE"), ("SUF", "PRE"))
    random.seed(0)

    def train() -> Any:
        baseline = morfessor.BaselineModel()
        baseline.load_data((1, word) for word in words)
        baseline.train_batch()
        usage = flatcat.MorphUsageProperties(ppl_threshold=10, length_threshold=5, min_perplexity_length=1)
        # FlatCat weighs the corpus where LMVR weighs the lexicon, so its weight is the inverse.
        model = flatcat.FlatcatModel(usage, corpusweight=asked / len(words))
        model.add_corpus_data((1, baseline.segment(word)) for word in words)
        model.initialize_hmm()
        for _ in range(5):
            model.train_batch(max_epochs=1)
            if model.num_constructions <= 1.1 * asked:
                break
        return model

    model, seconds = clocked(train)
    return Outcome(
        seconds, _quality(model.num_constructions, asked, [w.analysis for w in model.segmentations])
    )


JOB = Job(
    title="Training LMVR",
    method=(
        "The first distinct Tamil words of PMIndia, reduced to a fifth as many morphs. LMVR's own code is "
        "Python 2, so the peer is Morfessor FlatCat with LMVR's weight, transitions and stop (at most five "
        "epochs). Every clock includes the Baseline start; ours includes loading the compiled code, but not "
        "compiling it. The command and Dagster (`wmt_segmenters`) run from start to exit."
    ),
    unit="word types",
    target=50,
    prepare=_prepare,
    ours={"API": _api, "command": _command, "Dagster": _dagster},
    peers={"FlatCat": _flatcat},  # its one option for speed, random skips, is no faster on word types
)
