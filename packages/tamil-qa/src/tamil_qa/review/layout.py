"""The columns of a review workbook."""

from collections.abc import Sequence

from tamil_text import normalize
from tamil_text.files import fingerprint

SHEET = "Ratings"
SCORES = ("fluency1", "adequacy1", "fluency2", "adequacy2", "similarity")

INSTRUCTIONS = [
    "How to rate",
    f"Work in the sheet '{SHEET}'. Fill in the yellow cells, and leave the others as they are.",
    "Scores run from 0 (worst) to 100 (best). Leave a cell empty if you are unsure.",
    "Fluency: is the Tamil grammatical, readable and natural? Judge it without the English.",
    "Adequacy: does the Tamil say what the English says, with nothing lost or added?",
    "Similarity: do the two Tamil sentences relate to each other as the two English ones do? "
    "Give 100 if both pairs mean the same, or both differ in the same way.",
    "Corrected: if a translation is wrong, write the whole sentence as it should be.",
    "You may sort whole rows, stop at any point, and save from Excel, LibreOffice or Google Sheets.",
]


def columns(sides: Sequence[int]) -> list[str]:
    each = [
        f"{name} {side}"
        for side in sides
        for name in ("English", "Tamil", "Fluency", "Adequacy", "Corrected")
    ]
    return ["Item", "Rater", *each, *["Similarity"] * (len(sides) == 2)]


def item_name(texts: Sequence[str]) -> str:
    """Made from a row's English and Tamil, so it tells raters nothing and shows if cells were moved."""
    return "r" + fingerprint([normalize(text) for text in texts])[:12]  # a letter first keeps it text
