# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["unbabel-comet==2.2.7", "setuptools<81"]
# [tool.uv]
# exclude-newer = "2027-01-01T00:00:00Z"
# ///
"""Runs in COMET's own environment: CHECKPOINT ROWS.json, to a line of JSON scores for each part."""

import contextlib
import json
import sys
from pathlib import Path

ROWS_AT_ONCE = 256


def main(checkpoint: str, rows_file: str) -> None:
    results = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        import comet
        import torch

        model = comet.load_from_checkpoint(checkpoint)
        rows = json.loads(Path(rows_file).read_text(encoding="utf-8"))
        gpus = int(torch.cuda.is_available())
        for start in range(0, len(rows), ROWS_AT_ONCE):
            found = model.predict(
                rows[start : start + ROWS_AT_ONCE], gpus=gpus, progress_bar=False, num_workers=0
            )
            print(json.dumps(found.scores), file=results, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
