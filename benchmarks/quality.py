"""The quality score against human ratings, on rows that it was not fitted to and the translator never saw.

uv run python benchmarks/quality.py RATINGS TRANSLATOR TRAINING_FILE... [--save]

`--save` writes the built-in weights. They are fitted to three fifths of the rows, chosen by their English.
"""

from pathlib import Path

import numpy as np
import polars as pl
import torch
import transformers
import typer
from scipy.stats import mannwhitneyu, spearmanr

from tamil_compute.cache import cache_folder
from tamil_mt import Translator
from tamil_qa import FLAGS, QualityScorer, Similarity, flag_sentences
from tamil_qa.quality.scorer import built_in_weights
from tamil_text import comparison_key
from tamil_text.files import fingerprint
from tamil_text.streams import stream_lines
from tamil_text.tables import read_table
from timing import show

BANDS = [(1, 10), (11, 15), (16, 20), (21, 25), (26, 999)]


def unseen_ratings(ratings: Path, training_files: list[Path]) -> pl.DataFrame:
    seen = {comparison_key(line) for path in training_files for line in stream_lines(path)}
    table = read_table(ratings, ["original", "translation", "z_mean"])
    rows = [
        (english, tamil, rating, int(fingerprint(comparison_key(english)), 16) % 5 < 3)
        for english, tamil, rating in zip(
            table.texts("original"), table.texts("translation"), table.numbers("z_mean"), strict=True
        )
        if seen.isdisjoint(map(comparison_key, (english, tamil)))
    ]
    return pl.DataFrame(rows, schema=["en", "ta", "rating", "for_fitting"], orient="row")


def weakened(translator: Translator) -> Translator:
    """Another translator, with another loss scale: a layer less in the encoder, and flatter outputs."""
    folder = cache_folder() / f"weakened-{translator.files.revision}"
    if not folder.exists():
        layers = transformers.AutoConfig.from_pretrained(translator.files.folder).encoder_layers - 1
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            translator.files.folder, encoder_layers=layers, dtype=torch.float32
        )
        for parameter in model.get_decoder().layer_norm.parameters():
            parameter.data *= 0.6
        model.save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(translator.files.folder).save_pretrained(folder)
    return Translator(folder)


def agreement(name: str, scores: list[float], rows: pl.DataFrame) -> dict[str, object]:
    found, ratings = np.array(scores), rows["rating"].to_numpy()
    n_words = rows["en"].str.count_matches(r"\S+").to_numpy()
    resamples = np.random.default_rng(0).integers(len(found), size=(500, len(found)))
    low, high = np.percentile([spearmanr(found[r], ratings[r])[0] for r in resamples], [2.5, 97.5])
    row = {"score": name, "Spearman": f"{spearmanr(found, ratings)[0]:.3f} ({low:.2f} to {high:.2f})"}
    for first, last in BANDS:
        band = (first <= n_words) & (n_words <= last)
        row[f"{first}-{last} words ({band.sum()})"] = f"{spearmanr(found[band], ratings[band])[0]:.2f}"
    return row


def flagged_against_the_rest(rows: pl.DataFrame) -> list[dict[str, object]]:
    flags, ratings = flag_sentences(rows["en"], rows["ta"]), rows["rating"].to_numpy()
    clean = ratings[[not row for row in flags]]
    groups = {flag: ratings[[flag in row for row in flags]] for flag in FLAGS}
    groups = {"any": ratings[[bool(row) for row in flags]]} | {
        flag: group for flag, group in groups.items() if len(group)
    }
    return [{"flag": "none", "rows": len(clean), "mean z": clean.mean(), "p": None}] + [
        {
            "flag": flag,
            "rows": len(group),
            "mean z": group.mean(),
            "p": mannwhitneyu(group, clean, alternative="less")[1],
        }
        for flag, group in groups.items()
    ]


def main(
    ratings: Path, model: str, training_files: list[Path], save: bool = False, test: bool = True
) -> None:
    rows = unseen_ratings(ratings, training_files)
    fitting, held_out = rows.filter("for_fitting"), rows.filter(~pl.col("for_fitting"))
    similarity, translator = Similarity(), Translator(model)
    if save:
        for helper in (translator, None):
            fitted = QualityScorer(similarity, helper).fit(
                *(fitting[name].to_list() for name in ("en", "ta", "rating"))
            )
            fitted.save(built_in_weights(helper is not None))
    if not test:
        return
    english, tamil = held_out["en"].to_list(), held_out["ta"].to_list()
    scores = {
        "LaBSE's cosine": similarity.cosines(english, tamil),
        "quality, no translator": QualityScorer(similarity).score(english, tamil),
        f"quality, with {translator.files.name}": QualityScorer(similarity, translator).score(english, tamil),
        "quality, with a weakened copy": QualityScorer(similarity, weakened(translator)).score(
            english, tamil
        ),
    }
    title = f"Agreement with people on {held_out.height} rows; fitted to {fitting.height} others"
    show(title, [agreement(name, found, held_out) for name, found in scores.items()])
    show("Human ratings of flagged rows", flagged_against_the_rest(rows))


if __name__ == "__main__":
    typer.run(main)
