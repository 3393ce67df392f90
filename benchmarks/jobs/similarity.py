"""LaBSE's cosines, beside sentence-transformers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from inputs import LABSE, convert_labse, run_for_rows, sentences, write_as_pairs, write_columns, write_profile
from isolation import conversions
from peers import run_peer

from job import Job, Outcome, Size, Target, clocked, command
from tamil_compute.cache import build_once
from tamil_compute.hub import fetch_model
from tamil_text.files import read_json, write_json

PAIRS = {"small": 8, "large": 252}
DEFAULT, BEST = "sentence-transformers, default", "sentence-transformers, ONNX int8"
ONNX = "cosines_with_onnx.py", ["sentence-transformers[onnx]==5.7.0"]


def prepare(data: Path, size: Size, folder: Path) -> int:
    english, tamil = sentences(data, PAIRS[size])
    write_json(folder / "sentences.json", [english, tamil])
    write_columns(folder / "translations.parquet", en=english, ta=tamil)
    write_as_pairs(folder, english)
    write_profile(folder, folder / "translations.parquet")
    convert_labse()
    with suppress(RuntimeError):  # which then fails its own contender alone
        _onnx_model()
    return len(english)


def _outcome(cosines: Sequence[float], seconds: float) -> Outcome:
    return Outcome(seconds, f"mean cosine {fmean(cosines):.3f}", cosines)


def api(folder: Path) -> Outcome:
    from tamil_qa import Similarity

    similarity, (english, tamil) = Similarity(LABSE), read_json(folder / "sentences.json")
    similarity.encoder.encode(["warm-up"])
    return _outcome(*clocked(lambda: similarity.cosines(english, tamil)))


def cli(folder: Path) -> Outcome:
    import polars as pl

    _, seconds = command(
        "tamil-qa", "summary", folder / "translations.parquet", "-o", folder / "rows.parquet"
    )
    return _outcome(pl.read_parquet(folder / "rows.parquet")["similarity1"].to_list(), seconds)


def dagster(folder: Path) -> Outcome:
    rows, seconds = run_for_rows(folder, "checked_pairs")
    return _outcome([*rows["similarity1"], *rows["similarity2"]], seconds)


def sentence_transformers(folder: Path) -> Outcome:
    from sentence_transformers import SentenceTransformer

    model, (english, tamil) = (
        SentenceTransformer(str(fetch_model(LABSE).folder)),
        read_json(folder / "sentences.json"),
    )
    model.encode(["warm-up"])
    vectors, seconds = clocked(lambda: model.encode(english + tamil))
    return _outcome((vectors[: len(english)] * vectors[len(english) :]).sum(1).tolist(), seconds)


def _onnx_model() -> Path:
    files = fetch_model(LABSE)

    def build(folder: Path) -> None:
        run_peer(*ONNX, "export", files.folder, folder)
        run_peer(*ONNX, "quantise", folder)

    return build_once(conversions(), (ONNX, files.revision), build)


def onnx(folder: Path) -> Outcome:
    done = run_peer(*ONNX, "time", _onnx_model(), folder / "sentences.json")
    return _outcome(done["cosines"], done["seconds"])


JOB = Job(
    title="Similarity",
    method=(
        "LaBSE on FLORES devtest. Errors are against the peer's default, which is fp32. Its ONNX backend is "
        "quantised by channel and takes batches of 8. The clocks of the API and the peers leave out imports "
        "and loading. Those of `tamil-qa summary` and of Dagster (`checked_pairs`, with supplied "
        "translations) run from start to exit, and include the flags and the quality score"
    ),
    unit="pairs",
    target=[Target(2, against=[DEFAULT]), Target(1, against=[BEST])],
    prepare=prepare,
    ours={"API": api, "command": cli, "Dagster": dagster},
    peers={DEFAULT: sentence_transformers, BEST: onnx},
    reference=DEFAULT,
)
