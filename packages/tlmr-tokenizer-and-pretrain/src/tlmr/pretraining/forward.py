"""The model's masked-LM loss on packed sequences, without the work that cannot affect it.

It gives the loss and gradients of `DebertaV2ForMaskedLM`, on the same weights. It builds no padding mask,
projects the position embeddings once for the whole batch, and runs the last layer and the output head
only at the masked positions.
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from tlmr.pretraining.head import OutputLoss
from tlmr.pretraining.masking import Masked
from tlmr.pretraining.settings import Pretraining


class MaskedLoss:
    def __init__(self, model: Any, settings: Pretraining) -> None:
        self._model, self._settings = model, settings
        encoder = model.deberta.encoder
        span = encoder.position_buckets
        distance = encoder.get_rel_pos(torch.empty(1, settings.sequence_tokens, 1))[0]
        self._bucket = (distance + span).clamp(0, 2 * span - 1).to(model.device)  # [query, key]
        self._layer = torch.compile(run_layer, dynamic=False) if model.device.type == "cuda" else run_layer

    def __call__(self, batch: Masked) -> Tensor:
        model = self._model
        inputs, positions, labels = (torch.from_numpy(array).to(model.device) for array in batch)
        rate = self._settings.dropout if model.training else 0.0
        embeddings, encoder = model.deberta.embeddings, model.deberta.encoder
        hidden = dropout(embeddings.LayerNorm(embeddings.word_embeddings(inputs)), rate)
        relative = encoder.get_rel_embedding()
        run = self._layer
        if self._settings.gradient_checkpointing and model.training:
            run = partial(checkpoint, run, use_reentrant=False)
        for layer in encoder.layer:
            wanted = positions if layer is encoder.layer[-1] else None
            hidden = run(layer, hidden, relative, self._bucket, wanted, rate)
        head = model.cls.predictions
        hidden, labels = head.transform(hidden.flatten(0, 1)), labels.flatten()
        if model.training and model.device.type == "cpu" and not torch.is_autocast_enabled("cpu"):
            return OutputLoss.apply(hidden, head.decoder.weight, head.decoder.bias, labels)
        return functional.cross_entropy(head.decoder(hidden).float(), labels)


def run_layer(
    layer: Any, hidden: Tensor, relative: Tensor, bucket: Tensor, wanted: Tensor | None, rate: float
) -> Tensor:
    """One encoder layer, for all positions or only those in `wanted` [batch, masked]."""
    attention = layer.attention.self
    heads, (batch, length, _) = attention.num_attention_heads, hidden.shape

    def split(states: Tensor) -> Tensor:
        # Heads first, so that all rows of a head meet its position embeddings in one product.
        return states.unflatten(-1, (heads, -1)).movedim(-2, 0).contiguous()  # [head, ..., head width]

    def with_positions(states: Tensor, positions: Tensor) -> Tensor:
        return (states.flatten(1, 2) @ positions.mT).unflatten(1, (batch, -1))  # [head, batch, row, bucket]

    asking = hidden if wanted is None else hidden.take_along_dim(wanted[..., None], dim=1)
    bucket = (bucket if wanted is None else bucket[wanted]).expand(heads, batch, -1, length)
    scale = (3 * attention.attention_head_size) ** -0.5
    relative = dropout(relative, rate)
    query = split(attention.query_proj(asking)) * scale
    key, value = split(attention.key_proj(hidden)), split(attention.value_proj(hidden))
    bias = with_positions(query, split(attention.key_proj(relative))).gather(-1, bucket)
    bias = bias + with_positions(key, split(attention.query_proj(relative)) * scale).gather(-1, bucket.mT).mT
    if hidden.is_cuda:
        mixed = functional.scaled_dot_product_attention(query, key, value, bias.contiguous(), rate, scale=1.0)
    else:
        mixed = dropout((query @ key.mT + bias).softmax(-1), rate) @ value
    output = layer.attention.output
    hidden = output.LayerNorm(asking + dropout(output.dense(mixed.movedim(0, -2).flatten(-2)), rate))
    return layer.output.LayerNorm(hidden + dropout(layer.output.dense(layer.intermediate(hidden)), rate))


def dropout(states: Tensor, rate: float) -> Tensor:
    """On a CPU torch draws one random number an element; sixteen bits of one are enough."""
    if rate == 0 or states.device.type != "cpu":
        return functional.dropout(states, rate)
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    bits = generator.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
    keep = torch.from_numpy((bits >= round(rate * 2**16)).view(np.uint8)).view(states.shape)
    return states * keep.to(states.dtype).mul_(1 / (1 - rate))
