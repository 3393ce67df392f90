"""A rough time for a step: its arithmetic, over what a core or a GPU usually does in a second."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tamil_mt import TranslatorTraining
from tamil_mt.cleaning.settings import REMOTE_PREFIXES
from tamil_mt.study import Experiment
from tamil_text.streams import source_files
from tamilbench.planning.sizes import encoder_size, translator_size
from tamilbench.profiles.settings import TLMR, TRAINED, Profile

_CORE_FLOPS, _GPU_FLOPS = 6e10, 3e13
_INT8_GAIN = 2
_IN_INT8 = {"tamil_pairs", "back_translations", "checked_pairs", "wmt_back_translations"}  # on a CPU
_TOKENS = 30  # of a sentence
_BYTES_A_ROW, _REMOTE_ROWS = 200, 100_000  # the second, where a download's size is not set
_OVERHEAD = 300_000  # what a model costs however small it is, in parameters
_EPOCHS_WITH_PATIENCE = 20
_WORDS_CLEANED_A_SECOND = 500_000


@dataclass(frozen=True)
class Estimates:
    profile: Profile
    model_size: Callable[[str], float]

    def seconds(self, asset: str, member: Any = None) -> float:
        study = self.profile.wmt20
        on_cpu = _CORE_FLOPS * (os.cpu_count() or 1) * (_INT8_GAIN if asset in _IN_INT8 else 1)
        flops = _GPU_FLOPS if shutil.which("nvidia-smi") else on_cpu
        words = {
            "tlmr_corpus": self._tlmr_words,
            "tlmr_tokenizer": self._tlmr_words,
            "tlmr_shards": self._tlmr_words,
            "wmt_parallel_text": lambda: 2 * _TOKENS * self._study_pairs(),
            "wmt_tamil_text": lambda: _TOKENS * _rows(study.tamil),
            "wmt_segmenters": lambda: 4 * _TOKENS * self._study_pairs() * len(study.running),
        }.get(asset, float)()
        return 0.1 + words / _WORDS_CLEANED_A_SECOND + _TOKENS * self._work(asset, member) / flops

    def _work(self, asset: str, member: Any) -> float:
        """Operations for each token of a sentence: 2 a parameter to run a model, 6 to train it."""
        profile, study = self.profile, self.profile.wmt20
        sentences = 2 * self._pairs()
        subset = min(sentences, 2 * (profile.subsets.automatic or sentences * 0.2))
        match asset:
            case "translator" if profile.translator.model == TRAINED:
                return _training(profile.translator.training, _rows(profile.parallel_text))
            case "tamil_pairs" | "back_translations":
                translated = sentences if asset == "tamil_pairs" else subset
                return (
                    translated
                    * self._size(profile.translator.model)
                    * (1 + profile.translator.decoding.beams)
                )
            case "checked_pairs":
                return (
                    4
                    * sentences
                    * (self._size(profile.scorer.model) + self._size(profile.translator.model) / 2)
                )
            case "round_trip_scores":
                return 4 * subset * (self._size(profile.scorer.model) + 3 * self._size(profile.comet.model))
            case "english_classifier":
                return (
                    6 * sentences * self._size(profile.classifier.model) * profile.classifier.training.epochs
                )
            case "fine_tuned_encoders":
                passes = (
                    profile.leaderboard.training_of(member.location).epochs
                    * profile.leaderboard.ranking.seeds
                )
                return 6 * sentences * self._size(member.location) * passes
            case "tlmr_model":
                settings = profile.tlmr.pretraining
                tokens = min(1.5 * self._tlmr_words(), settings.max_tokens or float("inf"))
                return 6 * tokens / _TOKENS * self._size(TLMR) * settings.epochs
            case "wmt_reverse_model" if study.back_translates or profile.study_system:
                return _training(study.training, self._study_pairs())
            case "wmt_back_translations" if study.back_translates:
                return 2 * _rows(study.tamil) * _translator_size(study.training)
            case "wmt_systems":
                return self._system(member.experiment)
        return 0

    def _system(self, experiment: Experiment) -> float:
        study = self.profile.wmt20
        rows = self._study_pairs() + (experiment.back_translation != "none") * _rows(study.tamil)
        return _training(study.training, rows)

    def _size(self, model: str) -> float:
        profile = self.profile
        if model == TLMR:
            return _OVERHEAD + encoder_size(profile.tlmr.pretraining.layers, profile.tlmr.pretraining.width)
        if model == TRAINED or (profile.study_system and model == profile.translator.model):
            return _translator_size(
                profile.translator.training if model == TRAINED else profile.wmt20.training
            )
        return self.model_size(model) if model else 0

    def _pairs(self) -> float:
        return sum(
            sum(corpus.sizes.values()) if "train" in corpus.sizes else _rows(corpus.sources)
            for corpus in self.profile.corpora.values()
        )

    def _study_pairs(self) -> float:
        return _rows(
            [path for one in self.profile.wmt20.corpora for path in (one.path, one.tamil_path) if path]
        )

    def _tlmr_words(self) -> float:
        return sum(source.max_words or 20 * _rows([source.path]) for source in self.profile.tlmr.sources)


def _rows(sources: list[str]) -> float:
    return sum(
        _REMOTE_ROWS
        if source.startswith(REMOTE_PREFIXES)
        else sum(file.stat().st_size for file in source_files(source)) / _BYTES_A_ROW
        for source in sources
    )


def _translator_size(settings: TranslatorTraining) -> float:
    layers = translator_size(settings.layers, settings.width, settings.feed_forward)
    return _OVERHEAD + layers + settings.vocab_size * settings.width


def _training(settings: TranslatorTraining, pairs: float) -> float:
    epochs = min(settings.epochs, _EPOCHS_WITH_PATIENCE) if settings.patience else settings.epochs
    return 6 * pairs * len(settings.targets) * _translator_size(settings) * epochs
