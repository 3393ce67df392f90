"""Training a small sentence scorer on parallel text, for where LaBSE cannot be downloaded."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch.nn.functional import cross_entropy, normalize

from tamil_compute.batching import shuffled_batches
from tamil_compute.device import pick_device
from tamil_compute.loading import padded_inputs, save_model
from tamil_compute.training import History, train
from tamil_qa.settings import ScorerTraining
from tamil_text import InputError
from tamil_text.files import atomic_path, content_digest, require_new_folder, write_json

_MAX_TOKENS = 128
_SHARPNESS = 20


def train_scorer(
    pairs: Sequence[tuple[str, str]],
    tokenizer_folder: Path,
    output: Path,
    settings: ScorerTraining | None = None,
) -> History:
    """LaBSE's objective: each sentence must pick its translation out of the batch."""
    settings = settings or ScorerTraining()
    require_new_folder(output)
    rows = list(dict.fromkeys(pairs))
    if len(rows) < 40:
        raise InputError(f"training a sentence scorer needs at least 40 distinct pairs, got {len(rows)}")
    random.Random(settings.seed).shuffle(rows)
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(
        tokenizer_folder, model_max_length=_MAX_TOKENS
    )
    sides = [tokenizer(list(side), truncation=True)["input_ids"] for side in zip(*rows, strict=True)]
    n_learned = len(rows) - min(256, len(rows) // 20)
    lengths = [len(ids) for ids in sides[0][:n_learned]]
    torch.manual_seed(settings.seed)
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=settings.width,
        intermediate_size=2 * settings.width,
        num_hidden_layers=settings.layers,
        num_attention_heads=settings.width // 32,
        max_position_embeddings=_MAX_TOKENS,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    model = transformers.BertModel(config).to(pick_device(settings.device))

    def embed(ids: list[list[int]]) -> torch.Tensor:
        inputs = padded_inputs(ids, tokenizer.pad_token_id, model.device)
        return normalize((model(**inputs)[0] * inputs["attention_mask"][..., None]).sum(1), dim=-1)

    def loss(batch: Sequence[int]) -> torch.Tensor:
        english, tamil = (embed([side[row] for row in batch]) for side in sides)
        scores, own = _SHARPNESS * english @ tamil.T, torch.arange(len(batch), device=model.device)
        return (cross_entropy(scores, own) + cross_entropy(scores.T, own)) / 2

    def save(history: History) -> None:
        with atomic_path(output) as draft:
            save_model(model, tokenizer, draft)
            modules = [
                {
                    "idx": number,
                    "name": str(number),
                    "path": path,
                    "type": f"sentence_transformers.models.{kind}",
                }
                for number, (path, kind) in enumerate([("", "Transformer"), ("1_Pooling", "Pooling")])
            ]
            write_json(draft / "modules.json", modules)
            pooling = {"word_embedding_dimension": settings.width, "pooling_mode_mean_tokens": True}
            write_json(draft / "1_Pooling" / "config.json", pooling)

    return train(
        model,
        settings,
        label="training the sentence scorer",
        identity=(rows, content_digest(tokenizer_folder)),
        batches=lambda epoch: shuffled_batches(lengths, settings.batch_size, f"{settings.seed}/{epoch}"),
        loss=loss,
        validate=lambda: {"validation_loss": loss(range(n_learned, len(rows))).item()},
        save=save,
    )
