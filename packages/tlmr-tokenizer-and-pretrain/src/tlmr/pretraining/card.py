"""The model card that is saved with a checkpoint."""

from tamil_compute.training import History
from tlmr.pretraining.settings import Pretraining


def model_card(
    settings: Pretraining, history: History, n_tokens: int, n_parameters: int, vocab_size: int
) -> str:
    best = min(history, key=lambda record: record["validation_loss"])
    return f"""---
language: [ta, en]
library_name: transformers
pipeline_tag: fill-mask
---
# TLMR

A Tamil encoder with DeBERTa-v3's architecture, pretrained from scratch as a masked language model.

```python
from transformers import pipeline

pipeline("fill-mask", model="THIS_FOLDER")("நான் [MASK] சென்றேன்.")
```

| | |
| --- | --- |
| Shape | {settings.layers} layers of {settings.width}, {settings.heads} heads, {n_parameters:,} parameters |
| Vocabulary | {vocab_size:,} BPE tokens, with a byte fallback |
| Training | {n_tokens:,} tokens in sequences of {settings.sequence_tokens}; epochs: {settings.epochs} |
| Held-out loss at masked positions | {best["validation_loss"]:.3f} (perplexity {best["perplexity"]:.1f}) |
| A unigram model's loss there | {best["unigram_loss"]:.3f} |

`training.json` holds every setting and the loss curve. Perplexity depends on the tokenizer, so compare
models by bits per character (`efficiency-metrics score`).

The model has the biases of its training text and can repeat parts of it. That text's terms may apply to it.
"""
