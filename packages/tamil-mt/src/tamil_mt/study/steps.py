"""The steps of a study. Each is a folder named after what goes into it, so experiments share them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tamil_mt
from tamil_compute.cache import build_once
from tamil_mt.segmentation import Segmentation
from tamil_mt.study.data import StudyData
from tamil_mt.study.settings import Experiment, StudySettings
from tamil_mt.training.examples import MIN_PAIRS, Pair, Synthetic
from tamil_mt.training.settings import RESULTS_VERSION, TranslatorTraining
from tamil_text.errors import InputError, nearest_hint
from tamil_text.files import read_json, write_json

_RESULT = "result.json"


def _anywhere(settings: Any) -> object:
    """For a step's name: where it ran is no reason to run it again."""
    return replace(settings, device="auto")


def translate_tests(
    system: Path, tests: Mapping[str, Sequence[Pair]], settings: StudySettings
) -> dict[str, list[str]]:
    decoding = tamil_mt.Decoding(beams=settings.beams, device=settings.training.device)
    texts = [english for pairs in tests.values() for english, _ in pairs]
    done = iter(tamil_mt.Translator(system, decoding).translate(texts, "ta"))
    return {name: [next(done).text for _ in pairs] for name, pairs in tests.items()}


class Study:
    """A step makes whatever it needs first. Several processes may work in one folder at once."""

    def __init__(self, folder: Path | str, data: StudyData, settings: StudySettings | None = None) -> None:
        self.folder, self.data, self.settings = Path(folder), data, settings or StudySettings()
        for experiment in self.settings.chosen.values():
            if experiment.back_translation != "none" and not data.tamil:
                raise InputError(f"{experiment.name} back-translates, so it needs Tamil text")
            if experiment.fine_tuned:
                self._require_in_domain_pairs(experiment)

    def segmenter(self, segmentation: Segmentation) -> Path:
        def build(output: Path) -> None:
            from tamil_mt.segmentation import train_segmenter

            english, tamil = zip(*self.data.pairs, strict=True)
            train_segmenter(english, tamil, output, segmentation)

        return self._step("segmenters", segmentation, build)

    def reverse_model(self) -> Path:
        settings = replace(self.settings.training, to="en", layers=self.settings.reverse_layers)
        return self._step(
            "reverse-models", _anywhere(settings), lambda output: self._train(output, settings, Synthetic())
        )

    def back_translations(self) -> list[Pair]:
        return [(english, tamil) for english, tamil in read_json(self._back_translated() / _RESULT)]

    def system(self, experiment: Experiment) -> Path:
        """The experiment's translator."""
        if experiment.fine_tuned:
            return self._fine_tuned(experiment)
        settings = replace(
            self.settings.training,
            segmenter=experiment.segmenter,
            vocab_size=experiment.vocab_size,
            joint_vocabulary=experiment.segmentation.joint,
            word_dropout=experiment.word_dropout,
        )
        kind = experiment.back_translation
        self.segmenter(settings.segmentation)  # before any wait for the back-translations
        source = (
            self._back_translated().name if kind == "tagged" else kind == "stupid" and self.data.tamil_digest
        )

        def build(output: Path) -> None:
            tagged = self.back_translations() if kind == "tagged" else ()
            self._train(
                output, settings, Synthetic(tagged=tagged, copied=self.data.tamil if kind == "stupid" else ())
            )

        return self._step("systems", (_anywhere(settings), kind, source), build)

    def translations(self, experiment: Experiment) -> dict[str, list[str]]:
        """Of each test set."""
        return translate_tests(self.system(experiment), self.data.test_sets, self.settings)

    def _require_in_domain_pairs(self, experiment: Experiment) -> None:
        name, corpora = self.settings.in_domain, self.data.corpora
        subject = f"{experiment.name} fine-tunes on {name!r}"
        if name not in corpora:
            raise InputError(f"{subject}, which is no corpus here. {nearest_hint(name, corpora)}")
        if len(corpora[name]) < MIN_PAIRS:
            raise InputError(f"{subject}, which has only {len(corpora[name])} pairs")

    def _back_translated(self) -> Path:
        reverse = self.reverse_model()

        def build(output: Path) -> None:
            write_json(
                output / _RESULT,
                tamil_mt.back_translate(self.data.tamil, reverse, self.settings.training.device),
            )

        return self._step("back-translations", (reverse.name, self.data.tamil_digest), build)

    def _fine_tuned(self, experiment: Experiment) -> Path:
        base, study = self.system(replace(experiment, fine_tuned=False)), self.settings
        settings = replace(study.fine_tuning, word_dropout=experiment.word_dropout)

        def build(output: Path) -> None:
            pairs = self.data.corpora[study.in_domain]
            tamil_mt.search_fine_tuning(
                base, pairs, output, settings, study.search, validation=self.data.validation
            )

        return self._step("systems", (base.name, study.in_domain, _anywhere(settings), study.search), build)

    def _train(self, output: Path, settings: TranslatorTraining, synthetic: Synthetic) -> None:
        from tamil_compute.processes import require_alone

        require_alone("a study")
        tamil_mt.train_translator(
            self.data.pairs,
            output,
            settings,
            synthetic=synthetic,
            validation=self.data.validation,
            segmenter=self.segmenter(settings.segmentation),
        )

    def _step(self, kind: str, identity: object, build: Callable[[Path], None]) -> Path:
        return build_once(self.folder / kind, (RESULTS_VERSION, self.data.parallel_digest, identity), build)
