"""Fine-tuning an encoder to tell paraphrases from other pairs (section 4.7.1 of the paper)."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.functional import cross_entropy

from paraphrase_models.encoding import EncodedPairs
from paraphrase_models.settings import FineTuning
from tamil_compute.batching import shuffled_batches
from tamil_compute.device import pick_device
from tamil_compute.embeddings import keep_rows_in_use
from tamil_compute.hub import ModelFiles, fetch_model
from tamil_compute.loading import load_model, load_tokenizer, save_model
from tamil_compute.training import History, train
from tamil_text import InputError, tamil_share
from tamil_text.files import atomic_path, require_new_folder, write_json

Example = tuple[str, str, int]


def fine_tune(
    encoder: str | Path | ModelFiles,
    examples: Sequence[Example],
    validation: Sequence[Example],
    output: Path | str,
    settings: FineTuning | None = None,
) -> History:
    """Train on (sentence1, sentence2, label) rows, and save the best checkpoint to a new folder."""
    settings, output = settings or FineTuning(), Path(output)
    require_new_folder(output)
    if {label for *_, label in examples} != {0, 1} or not validation:
        raise InputError("fine-tuning needs training pairs of both labels, and at least one validation pair")
    files = fetch_model(encoder)
    tokenizer = load_tokenizer(files)
    if any(tamil_share(first) > 0.5 for first, *_ in examples[:200]):
        _require_tamil_letters(tokenizer, files.name)
    torch.manual_seed(settings.seed)
    model, _ = load_model(transformers.AutoModelForSequenceClassification, files, num_labels=2)
    device = pick_device(settings.device)
    model.to(device)
    learn, held_out = (
        EncodedPairs([row[:2] for row in rows], model, tokenizer, settings.max_tokens)
        for rows in (examples, validation)
    )
    labels, held_out_labels = (
        torch.tensor([row[2] for row in rows], device=device) for rows in (examples, validation)
    )

    def validate() -> dict[str, float]:
        batches = held_out.inference_batches()
        logits = torch.cat([held_out.logits(rows) for rows in batches])
        truth = held_out_labels[list(chain(*batches))]
        return {
            "validation_loss": cross_entropy(logits, truth).item(),
            "validation_accuracy": (logits.argmax(-1) == truth).float().mean().item(),
        }

    def save(history: History) -> None:
        restore_vocabulary()
        model.config.id2label = {0: "different", 1: "paraphrase"}
        model.config.label2id = {"different": 0, "paraphrase": 1}
        tokenizer.model_max_length = min(tokenizer.model_max_length, settings.max_tokens)
        record = {"encoder": files.name, "revision": files.revision, "settings": settings, "history": history}
        with atomic_path(output) as draft:
            save_model(model, tokenizer, draft)
            write_json(draft / "training.json", record)

    restore_vocabulary = keep_rows_in_use(model, chain([tokenizer.pad_token_id], *learn.ids, *held_out.ids))
    return train(
        model,
        settings,
        label=f"fine-tuning {files.name}",
        identity=(files.revision, examples, validation),
        batches=lambda epoch: shuffled_batches(
            learn.lengths, settings.batch_size, f"{settings.seed}/{epoch}"
        ),
        loss=lambda rows: cross_entropy(learn.logits(rows), labels[rows]),
        validate=validate,
        save=save,
    )


def _require_tamil_letters(tokenizer: Any, name: str) -> None:
    """Accent stripping takes the pulli and vowel signs for accents, and so merges different words."""
    similar = ["படம்", "பாடம்", "படம", "பிடம்"]
    if len({tuple(ids) for ids in tokenizer(similar)["input_ids"]}) < len(similar):
        raise InputError(
            f"the tokenizer of {name} gives different Tamil words the same ids. Use a cased model that "
            "covers Tamil, or save its tokenizer with strip_accents=False (keep_accents=True for ALBERT)"
        )
