"""One spelling for text that looks the same."""

import re
import unicodedata

import regex

INVISIBLE = "\u00ad\u200b\u200c\u200d\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_NOT_LETTER_OR_DIGIT = regex.compile(
    r"[^\p{L}\p{M}\p{N}\p{Sc}+#%<>=./-]+"
    r"|[./](?!(?<=\d.)\d)"  # but for a decimal point or a fraction's stroke
    r"|-(?!(?<![^ (]-)\d)"  # but for a minus sign
)
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛′´`", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | {"—": " - ", "―": " - ", "…": "..."}
)


def normalize(text: str) -> str:
    """Drop invisible characters, compose to NFC and collapse white space."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def plain_punctuation(text: str) -> str:
    """ASCII quotes, dashes and ellipses: the only ones in NLLB's vocabulary."""
    return " ".join(text.translate(_PLAIN_PUNCTUATION).split())


def comparison_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing, punctuation or Unicode form.

    Signs that carry meaning stay, so that "C++" and "C#" differ, as do 1.5 and 15.
    """
    text = normalize(text)
    return bare_letters(text) or text


def bare_letters(normalized: str) -> str:
    return _NOT_LETTER_OR_DIGIT.sub("", normalized.casefold())
