"""Sentence splitting for English and Tamil."""

import regex

_BOUNDARY = regex.compile(r"""(?<!\S)(\S*[.!?][)\]"'”’]*)\s+(?=[(\["'“‘]*([\p{L}\p{N}]))""")
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st mt ft sr jr gen gov sen rep lt col sgt capt cmdr maj adm rev hon pres supt
    inc corp co ltd bros no nos vs v etc approx dept univ fig vol pp rs ave blvd rd
    jan feb mar apr jun jul aug sep sept oct nov dec calif fla mass conn va pa ga md ill mich
    திரு திருமதி செல்வி டாக்டர் ரூ எண் பக் எச் எஃப் எப் எல் எம் என் எஸ் ஆர் ஹெச் எக்ஸ் ஒய் டபிள்யூ இசட்""".split()  # noqa: SIM905
)
_INITIALS = regex.compile(r"\X|(?:\X{1,3}\.)+\X{1,4}|\d{1,2}")


def split_sentences(text: str) -> list[str]:
    """The sentences of one paragraph. Only the white space between them is dropped."""
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(last_word=boundary[1], next_letter=boundary[2]):
            sentences.append(text[start : boundary.end(1)])
            start = boundary.end()
    sentences.append(text[start:])
    return [sentence.strip() for sentence in sentences if sentence.strip()]


def _ends_sentence(last_word: str, next_letter: str) -> bool:
    if not last_word.endswith("."):
        # 'Why?" he asked' and 'ஏன்?" என்றார்' go on after the quotation.
        return last_word[-1] in "!?" or next_letter.isupper()
    stem = last_word[:-1].lstrip("([\"'“‘")
    if stem.lower() in _ABBREVIATIONS:
        return False
    if _INITIALS.fullmatch(stem):
        return stem.isdigit() and next_letter.isupper()
    return not (stem.endswith(".") and next_letter.islower())
