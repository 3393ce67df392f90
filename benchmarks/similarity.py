"""LaBSE cosines beside sentence-transformers at its defaults. Loading and conversion are left out.

uv run python benchmarks/similarity.py TEST_SET [--rows N]
"""

from pathlib import Path

import numpy as np
import typer
from sentence_transformers import SentenceTransformer

from tamil_qa import Similarity
from tamil_text.tables import PARALLEL_COLUMNS, read_table
from timing import empty_cache, show, timed


def main(test_set: Path, rows: int | None = None) -> None:
    table = read_table(test_set, PARALLEL_COLUMNS)
    english, tamil = table.texts("en")[:rows], table.texts("ta")[:rows]
    with empty_cache():
        similarity = Similarity()
        peer = SentenceTransformer(str(similarity.files.folder))
        similarity.encoder.encode(["warm-up"])
        peer.encode(["warm-up"])
        ours, our_seconds = timed(lambda: similarity.cosines(english, tamil))
        vectors, peer_seconds = timed(lambda: peer.encode(english + tamil))
    errors = np.abs((vectors[: len(english)] * vectors[len(english) :]).sum(1) - ours)
    speeds = {
        "tamil-qa, sentences/s": len(vectors) / our_seconds,
        "sentence-transformers": len(vectors) / peer_seconds,
    }
    agreement = {
        "mean difference": errors.mean(),
        "largest": errors.max(),
        "within 0.01": (errors <= 0.01).mean(),
    }
    show(
        f"{len(english)} pairs of {test_set.name}",
        [speeds | {"ratio": peer_seconds / our_seconds} | agreement],
    )


if __name__ == "__main__":
    typer.run(main)
