"""Translations made elsewhere, such as by IndicTrans2 or a service."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from tamil_compute.cache import compute_once
from tamil_mt.results import Translates, Translation, visible_problems
from tamil_mt.settings import Decoding, Language, source_of
from tamil_text import InputError, comparison_key, normalize
from tamil_text.files import content_digest, fingerprint
from tamil_text.tables import PARALLEL_COLUMNS, read_table

TranslateFunction = Callable[[list[str], Language], Sequence[str]]
_TEXTS_A_CALL = 64
_FUNCTION_PREFIX = "python:"


def open_translator(setting: str | Path, decoding: Decoding | None = None) -> Translates:
    """What a translator setting names: a table of translations, `python:MODULE:FUNCTION`, or a model."""
    setting = str(setting)
    if setting.startswith(_FUNCTION_PREFIX):
        return SuppliedTranslations(_import_function(setting), name=supplied_revision(setting))
    if is_supplied(setting):
        return SuppliedTranslations.from_file(setting)
    from tamil_mt.translator import Translator

    return Translator(setting, decoding)


def is_supplied(setting: str) -> bool:
    return setting.startswith(_FUNCTION_PREFIX) or Path(setting).is_file()


def supplied_revision(setting: str) -> str:
    """Changes with the table, or with the file that holds the function."""
    is_function = setting.startswith(_FUNCTION_PREFIX)
    file = inspect.getfile(import_module(setting.split(":")[1])) if is_function else setting
    return fingerprint(is_function and setting, content_digest(Path(file)))


def _import_function(setting: str) -> TranslateFunction:
    try:
        return pkgutil.resolve_name(setting.removeprefix(_FUNCTION_PREFIX))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {setting}: {error}; is its folder on PYTHONPATH?") from None


class SuppliedTranslations:
    """Stands in for a `Translator`, and checks what it is given in the same way."""

    def __init__(self, function: TranslateFunction, *, name: str | None = None) -> None:
        """`function(texts, to)` returns one string a text.

        With a `name`, results are saved under it as they come; change it when the function changes.
        """
        self._function, self._name = function, name

    @classmethod
    def from_file(cls, path: Path | str) -> "SuppliedTranslations":
        """A table with `en` and `ta` columns. An `en_back` column holds back-translations of `ta`."""
        table = read_table(path, PARALLEL_COLUMNS)
        english, tamil = table.texts("en"), table.texts("ta")
        back = table.texts("en_back") if table.find("en_back") else [""] * len(tamil)
        lookup: dict[tuple[Language, str], str] = {}
        # An exact match wins; failing that, one that differs only in case, spacing or punctuation.
        for key in (normalize, comparison_key):
            for to, sources, targets in (("ta", english, tamil), ("en", tamil, back)):
                for source, target in zip(sources, targets, strict=True):
                    if target.strip():
                        lookup.setdefault((to, key(source)), target)  # type: ignore[arg-type]
        return cls(
            lambda texts, to: [lookup.get((to, t)) or lookup.get((to, comparison_key(t)), "") for t in texts]
        )

    def translate(self, texts: Sequence[str], to: Language) -> list[Translation]:
        source_of(to)
        sources = [normalize(text) for text in texts]
        wanted = list(dict.fromkeys(filter(None, sources)))
        if self._name:
            saved = compute_once(f"translating to {to}", self._name, wanted, lambda new: self._call(new, to))
        else:
            saved = [text for part in self._call(wanted, to) for text in part.values()]
        found = {"": Translation("")}
        for source, text in zip(wanted, map(bytes.decode, saved), strict=True):
            found[source] = Translation(
                text, tuple(visible_problems(source, text)) if text else ("not_supplied",)
            )
        return [found[source] for source in sources]

    def _call(self, sources: list[str], to: Language) -> Iterator[dict[str, bytes]]:
        for start in range(0, len(sources), _TEXTS_A_CALL):
            part = sources[start : start + _TEXTS_A_CALL]
            texts = list(self._function(part, to))
            if len(texts) != len(part):
                raise InputError(f"the translation function returned {len(texts)} texts for {len(part)}")
            yield {source: normalize(text or "").encode() for source, text in zip(part, texts, strict=True)}
