"""A few good, model-written translations, on which any model's usual behaviour is measured."""

from pathlib import Path

from tamil_text.tables import read_table


def anchor_pairs() -> tuple[list[str], list[str]]:
    table = read_table(Path(__file__).with_name("anchors.tsv"), ["en", "ta"])
    return table.texts("en"), table.texts("ta")
