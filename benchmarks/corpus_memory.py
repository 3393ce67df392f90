"""Peak memory of cleaning and tokenizer training at ten times a corpus (Linux).

uv run python benchmarks/corpus_memory.py TEXT...

Each copy has its consonants permuted, so it brings new lines and new words, which is the worst case.
"""

import resource
import shutil
import tempfile
import time
from pathlib import Path

import typer

import tlmr
from tamil_text.streams import open_bytes

CONSONANTS = bytes(consonant.encode()[-1] for consonant in "கஙசஞடணதநபரலவழளறன")  # last UTF-8 bytes
COPIES = 10


def main(texts: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        original, raw = Path(scratch, "original"), Path(scratch, "raw")
        raw.mkdir()
        with original.open("wb") as joined:
            for path in texts:
                with open_bytes(path) as text:
                    shutil.copyfileobj(text, joined)
        for copy in range(COPIES):
            permuted = bytes.maketrans(CONSONANTS, CONSONANTS[copy:] + CONSONANTS[:copy])
            with original.open("rb") as text, (raw / f"{copy}.txt").open("wb") as written:
                while block := b"".join(text.readlines(1 << 20)):
                    # The same bytes occur in a few characters of other scripts, which are lost.
                    written.write(block.translate(permuted).decode(errors="ignore").encode())

        def record(step: str, started: float) -> None:
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{step}: {time.process_time() - started:.0f} CPU seconds, peak so far {megabytes:.0f} MB",
                flush=True,
            )

        started = time.process_time()
        (report,) = tlmr.clean_corpus([raw], Path(scratch, "corpus"))
        record(f"cleaning, to {report.words_kept:,} words", started)
        started = time.process_time()
        tlmr.train_tokenizer(Path(scratch, "corpus"), Path(scratch, "tokenizer"))
        record("training the tokenizer", started)


if __name__ == "__main__":
    typer.run(main)
