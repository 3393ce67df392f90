"""Training a two-way translator from parallel text, in NLLB's format."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers

from tamil_compute.batching import shuffled_batches, token_batches
from tamil_compute.device import pick_device
from tamil_compute.loading import padded_inputs, save_model
from tamil_compute.training import History, train
from tamil_mt.settings import TranslatorTraining
from tamil_text import InputError, normalize, plain_punctuation
from tamil_text.files import atomic_path, require_new_folder, write_json

_LANGUAGES = ("eng_Latn", "tam_Taml")
_MAX_TOKENS = 256

Example = tuple[list[int], list[int]]


def train_translator(
    pairs: Sequence[tuple[str, str]], output: Path | str, settings: TranslatorTraining | None = None
) -> History:
    """Learn (English, Tamil) pairs in both directions, holding some out, and save to a new folder."""
    settings, output = settings or TranslatorTraining(), Path(output)
    require_new_folder(output)
    cleaned = (tuple(plain_punctuation(normalize(side)) for side in pair) for pair in pairs)
    rows = [row for row in dict.fromkeys(cleaned) if all(row)]
    if len(rows) < 20:
        raise InputError(f"training a translator needs at least 20 distinct pairs, got {len(rows)}")
    random.Random(settings.seed).shuffle(rows)
    n_held_out = min(1000, len(rows) // 20)
    tokenizer = _train_tokenizer([side for row in rows[n_held_out:] for side in row], settings.vocab_size)
    held_out, examples = _examples(rows[:n_held_out], tokenizer), _examples(rows[n_held_out:], tokenizer)
    lengths = [len(source) + len(target) for source, target in examples]
    torch.manual_seed(settings.seed)
    model = _new_model(settings, len(tokenizer)).to(pick_device(settings.device))

    def validate() -> dict[str, float]:
        batches = token_batches([len(source) + len(target) for source, target in held_out], 4096)
        losses = torch.cat([_token_losses(model, [held_out[row] for row in batch], 0.0) for batch in batches])
        return {"validation_loss": losses.mean().item()}

    def save(history: History) -> None:
        with atomic_path(output) as draft:
            save_model(model, tokenizer, draft)
            write_json(
                draft / "training.json", {"pairs": len(rows), "settings": settings, "history": history}
            )

    return train(
        model,
        settings,
        label="training the translator",
        identity=rows,
        batches=lambda epoch: shuffled_batches(lengths, settings.batch_size, f"{settings.seed}/{epoch}"),
        loss=lambda batch: _token_losses(
            model, [examples[r] for r in batch], settings.label_smoothing
        ).mean(),
        validate=validate,
        save=save,
    )


def _train_tokenizer(texts: list[str], vocab_size: int) -> Any:
    learner = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    learner.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(
        [tokenizers.pre_tokenizers.Metaspace(), tokenizers.pre_tokenizers.Punctuation()]
    )
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=vocab_size, special_tokens=["<s>", "<pad>", "</s>", "<unk>"], show_progress=False
    )
    learner.train_from_iterator(texts, trainer)
    learned = json.loads(learner.to_str())["model"]
    return transformers.NllbTokenizer(
        vocab=learned["vocab"],
        merges=[tuple(merge) for merge in learned["merges"]],
        extra_special_tokens=list(_LANGUAGES),
    )


def _examples(rows: Sequence[tuple[str, ...]], tokenizer: Any) -> list[Example]:
    english, tamil = (
        [
            [tokenizer.convert_tokens_to_ids(language), *ids, tokenizer.eos_token_id]
            for ids in tokenizer(list(side), add_special_tokens=False, split_special_tokens=True)["input_ids"]
        ]
        for side, language in zip(zip(*rows, strict=True), _LANGUAGES, strict=True)
    )
    both_ways = zip(english + tamil, tamil + english, strict=True)
    return [pair for pair in both_ways if max(map(len, pair)) <= _MAX_TOKENS]


def _new_model(settings: TranslatorTraining, vocab_size: int) -> Any:
    stack = {"layers": settings.layers, "attention_heads": settings.heads, "ffn_dim": settings.feed_forward}
    config = transformers.M2M100Config(
        vocab_size=vocab_size,
        d_model=settings.width,
        dropout=settings.dropout,
        attention_dropout=0.0,
        init_std=settings.width**-0.5,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in stack.items()},
        encoder_layerdrop=0.0,
        decoder_layerdrop=0.0,
    )
    return transformers.M2M100ForConditionalGeneration(config)


def _token_losses(model: Any, batch: list[Example], smoothing: float) -> torch.Tensor:
    start, pad_id = model.config.decoder_start_token_id, model.config.pad_token_id
    inputs = padded_inputs([source for source, _ in batch], pad_id, model.device)
    targets = padded_inputs([[start, *target] for _, target in batch], pad_id, model.device)["input_ids"]
    hidden = model.model(**inputs, decoder_input_ids=targets[:, :-1], use_cache=False)[0]
    real = targets[:, 1:] != pad_id
    logits = model.lm_head(hidden[real]).float()
    return torch.nn.functional.cross_entropy(
        logits, targets[:, 1:][real], label_smoothing=smoothing, reduction="none"
    )
