"""From sources as a command names them to cleaned text, kept so that a resumed run starts at once."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from tamil_compute.cache import build_once, cache_folder
from tamil_mt import cleaning
from tamil_mt.cleaning.results import REPORT, read_reports
from tamil_mt.cleaning.settings import Pair, ParallelSource, name_or_digest, putting_first


def read_pairs(source: str) -> list[Pair]:
    """As they stand, and none for an empty name."""
    return list(cleaning.read_parallel(ParallelSource.parse(source))) if source else []


def load_texts(
    corpora: Sequence[str], tamil: Sequence[str], exclude: Sequence[str], in_domain: str = ""
) -> tuple[dict[str, list[Pair]], list[str]]:
    """Each corpus's pairs and the Tamil sentences, cleaned by the default rules, without the test sets."""
    tests = list(map(ParallelSource.parse, exclude))
    common = (version("tamil-mt"), [source.identity for source in tests])
    pairs: dict[str, list[Pair]] = {}
    sentences: list[str] = []
    if corpora:
        sources = putting_first(in_domain, (source for name in corpora for source in _parallel_sources(name)))
        folder = build_once(
            cache_folder() / "cleaned",
            (common, [source.identity for source in sources]),
            lambda output: cleaning.clean_parallel(sources, output, exclude=tests),
        )
        pairs = cleaning.read_cleaned_pairs(folder)
    if tamil:
        paths = [path for name in tamil for path in _tamil_sources(name)]
        folder = build_once(
            cache_folder() / "cleaned",
            (common, [*map(name_or_digest, paths)]),
            lambda output: cleaning.clean_monolingual(paths, output, exclude=tests),
        )
        sentences = cleaning.read_cleaned_text(folder)
    return pairs, sentences


def _parallel_sources(name: str) -> list[ParallelSource]:
    if not Path(name).is_dir():
        return [ParallelSource.parse(name)]
    return [
        ParallelSource(name=one.name, path=f"{name}/{one.stem}.en", tamil_path=f"{name}/{one.stem}.ta")
        for one in read_reports(name)
    ]


def _tamil_sources(name: str) -> list[str]:
    return [f"{name}/{one.stem}.ta" for one in read_reports(name)] if Path(name, REPORT).exists() else [name]
