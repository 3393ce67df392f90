"""The `wmt20` section of a profile: a study's text, beside the package's own settings."""

from dataclasses import dataclass, field

from tamil_mt.cleaning import Cleaning, ParallelSource
from tamil_mt.cleaning.settings import putting_first
from tamil_mt.study import Experiment, StudySettings
from tamil_text.errors import InputError, nearest_hint

SYSTEM_PREFIX = "wmt20:"  # as `translator.model`, before an experiment's name


@dataclass(frozen=True, kw_only=True)
class Wmt20Section(StudySettings):
    enabled: bool = False  # a profile's own `wmt20` table turns it on
    corpora: list[ParallelSource] = field(default_factory=list)
    tamil: list[str] = field(default_factory=list)  # to back-translate
    dev: ParallelSource | None = None
    tests: list[ParallelSource] = field(default_factory=list)
    cleaning: Cleaning = field(default_factory=Cleaning)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.enabled:
            return
        if not (self.corpora and self.dev):
            raise InputError("a study needs `wmt20.corpora` and `wmt20.dev`")
        if self.training.to == "en":
            raise InputError("a study's systems translate into Tamil, so `training.to` cannot be 'en'")
        names = ["DEV", *(test.name for test in self.tests)]
        if len(set(names)) < len(names):
            raise InputError("give each of `tests` a name of its own, other than DEV")
        corpora = [corpus.name for corpus in self.corpora]
        for one in self.chosen.values():
            if one.back_translation != "none" and not self.tamil:
                raise InputError(f"{one.name} back-translates, so it needs `wmt20.tamil`")
            if one.fine_tuned and self.in_domain not in corpora:
                raise InputError(
                    f"{one.name} fine-tunes on `in_domain`, and no corpus is named {self.in_domain!r}. "
                    + nearest_hint(self.in_domain, corpora)
                )

    @property
    def in_order(self) -> list[ParallelSource]:
        return putting_first(self.in_domain, self.corpora)

    @property
    def running(self) -> dict[str, Experiment]:
        return self.chosen if self.enabled else {}

    @property
    def back_translates(self) -> bool:
        return any(one.back_translation == "tagged" for one in self.running.values())

    @property
    def held_out(self) -> list[ParallelSource]:
        return [self.dev, *self.tests] if self.dev else []
