"""Text to a translator's token ids and back, with no character lost unnoticed."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from tamil_compute.hub import ModelFiles
from tamil_compute.tokenizing import PlainTokenizer
from tamil_mt.segmentation.segmenter import Segmenter
from tamil_mt.segmentation.tokenizer import LMVR_FILE
from tamil_mt.settings import Language
from tamil_text import InputError, normalize
from tamil_text.streams import in_blocks

_LANGUAGE_TOKENS: dict[Language, tuple[str, ...]] = {
    "en": ("eng_Latn", "__en__"),
    "ta": ("tam_Taml", "__ta__"),
}


class Codec:
    def __init__(self, files: ModelFiles) -> None:
        self._tokenizer = PlainTokenizer(files)
        self.ids = self._tokenizer.vocabulary()
        self.tokens = {number: token for token, number in self.ids.items()}
        self.end_id, self.unknown_id = self._tokenizer.end_id, self._tokenizer.unknown_id
        self.special_ids = self._tokenizer.special_ids
        self.language_ids: dict[Language, int] = {}
        for language, names in _LANGUAGE_TOKENS.items():
            known = [self.ids[name] for name in names if name in self.ids]
            if not known:
                raise InputError(f"cannot use model {files.name}: its tokenizer has no {names[0]} token")
            self.language_ids[language] = known[0]
        # LMVR's folder has a tokenizer too, with the same ids, but that cannot cut words as LMVR does.
        self._lmvr = Segmenter(files.folder) if (files.folder / LMVR_FILE).exists() else None
        self._known_spelling = functools.cache(self._find_known_spelling)

    def encode(self, texts: Sequence[str], language: Language) -> list[list[int]]:
        """Language, text, end: built here, since old tokenizer files put the language last."""
        spellings = {sign: self._known_spelling(sign) for sign in set().union(*texts)}
        changes = {ord(sign): known for sign, known in spellings.items() if known not in (sign, None)}
        spelled = [text.translate(changes) if changes else text for text in texts]
        if self._lmvr:
            rows = self._lmvr.encode(spelled, language)
        else:  # in blocks, since the tokenizer's own results are large
            rows = [ids for block in in_blocks(spelled) for ids in self._tokenizer.ids(block)]
        return [[self.language_ids[language], *ids, self.end_id] for ids in rows]

    def decode(self, ids: Sequence[int], source: str) -> tuple[str, bool]:
        """The text, and whether characters were lost. Unknown tokens stand for the source's, in order."""
        runs = groupby(source, self._is_unknown) if any(map(self._is_unknown, set(source))) else ()
        unknown = ["".join(run) for is_unknown, run in runs if is_unknown]
        n_written = list(ids).count(self.unknown_id)
        waiting = iter(unknown)
        text = "".join(
            next(waiting, "") if number == self.unknown_id else self.tokens.get(number, "")
            for number in ids
            if number == self.unknown_id or number not in self.special_ids
        )
        return normalize(text.replace("▁", " ")), n_written != len(unknown)

    def _is_unknown(self, sign: str) -> bool:
        return self._known_spelling(sign) is None

    def _find_known_spelling(self, sign: str) -> str | None:
        """The character itself, or "e" for an "é" that the model lacks, or None."""
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", sign))
        spellings = [sign, bare] if sign.isalpha() and bare.isascii() else [sign]
        return next((s for s in spellings if self.unknown_id not in self._tokenizer.ids([s])[0]), None)
