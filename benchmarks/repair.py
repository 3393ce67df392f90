"""What repair gains, in chrF against references, on the rows that it changes.

uv run python benchmarks/repair.py TRANSLATOR TEST_SET
"""

from pathlib import Path

import numpy as np
import sacrebleu
import typer

from tamil_mt import Translator
from tamil_qa import Similarity, flag_sentences, repair
from tamil_text import normalize
from tamil_text.tables import PARALLEL_COLUMNS, read_table
from timing import show


def main(model: str, test_set: Path) -> None:
    table = read_table(test_set, PARALLEL_COLUMNS)
    english, references = table.texts("en"), [normalize(text) for text in table.texts("ta")]
    translator = Translator(model)
    first = [translation.text for translation in translator.translate(english, "ta")]
    repairs = repair(english, first, translator, Similarity())
    changed = [row for row, one in enumerate(repairs) if one.fixed]
    before, after = (
        np.array([sacrebleu.sentence_chrf(texts[row], [references[row]]).score for row in changed])
        for texts in (first, [one.text for one in repairs])
    )
    gains = (after - before)[
        np.random.default_rng(0).integers(len(changed), size=(10_000, len(changed)))
    ].mean(1)
    low, high = np.percentile(gains, [2.5, 97.5])
    row = {
        "rows": len(english),
        "flagged": sum(map(bool, flag_sentences(english, first))),
        "repaired": len(changed),
    }
    chrf = {"chrF before": before.mean(), "chrF after": after.mean(), "gain": f"{low:.1f} to {high:.1f}"}
    show(f"Repair on {test_set.name}; the gain's 95% interval is a paired bootstrap", [row | chrf])


if __name__ == "__main__":
    typer.run(main)
