"""Streaming sources into clean text files, with a count for every rule."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tamil_text import InputError, normalize
from tamil_text.files import atomic_path, require_new_folder, write_json
from tamil_text.normalization import bare_letters
from tamil_text.streams import in_blocks, source_files, stream_lines
from tqdm import tqdm

from tlmr.corpus.duplicates import SeenTexts
from tlmr.corpus.rules import rejection
from tlmr.settings import Source

_SENTENCE_END = re.compile("[.!?]")
_SHORTEST_TELLING_SENTENCE = 25  # letters; a shorter one recurs by chance


@dataclass(frozen=True)
class SourceReport:
    source: str
    lines_kept: int
    words_kept: int
    removed: dict[str, int]  # lines, by rule


def clean_corpus(
    sources: Sequence[Source | str | Path], output: Path | str, exclude: Iterable[str] = ()
) -> list[SourceReport]:
    """Write a file for each source to a new folder, without lines that hold a sentence of `exclude`."""
    output = Path(output)
    require_new_folder(output)
    named = [source if isinstance(source, Source) else Source(path=str(source)) for source in sources]
    for source in named:
        source_files(source.path)  # a mistyped last name should not wait for the others
    excluded = {key for text in exclude for key in _keys(normalize(text)) if key}
    seen = SeenTexts()
    with atomic_path(output) as draft:
        draft.mkdir()
        reports = [_clean(source, draft / f"{n:03}.txt", seen, excluded) for n, source in enumerate(named)]
        if not any(report.lines_kept for report in reports):
            removed = sum((Counter(report.removed) for report in reports), Counter())
            raise InputError(
                f"no Tamil or English text is left to learn from; lines removed: {dict(removed)}"
            )
        write_json(draft / "report.json", reports)
    return reports


def _keys(line: str) -> list[str]:
    """The whole line's key, then those of its longer sentences."""
    sentences = [bare_letters(part) for part in _SENTENCE_END.split(line)]
    return ["".join(sentences), *(key for key in sentences if len(key) >= _SHORTEST_TELLING_SENTENCE)]


def _clean(source: Source, path: Path, seen: SeenTexts, excluded: set[str]) -> SourceReport:
    name = Path(source.path).name if source_files(source.path) else source.path
    removed: Counter[str] = Counter()
    n_lines = n_words = 0
    lines = _usable_lines(source, seen, excluded, removed)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for line in tqdm(lines, f"cleaning {name}", leave=False, delay=1, disable=None, unit=" lines"):
            file.write(line + "\n")
            n_lines, n_words = n_lines + 1, n_words + line.count(" ") + 1
            if source.max_words and n_words >= source.max_words:
                break
    return SourceReport(name, n_lines, n_words, dict(removed))


def _usable_lines(
    source: Source, seen: SeenTexts, excluded: set[str], removed: Counter[str]
) -> Iterator[str]:
    for block in in_blocks(stream_lines(source.path)):
        passed = []
        for line in map(normalize, block):
            keys = _keys(line)
            reason = rejection(line, source.language) if keys[0] else "noise"
            if reason or not excluded.isdisjoint(keys):
                removed[reason or "evaluation_sentence"] += 1
            else:
                passed.append((line, keys[0]))
        for (line, _), is_new in zip(passed, seen.add([key for _, key in passed]), strict=True):
            if is_new:
                yield line
            else:
                removed["duplicate"] += 1
