"""DeBERTa-v3's encoder on the weights of transformers' model, without the work that cannot affect a loss.

It projects the position embeddings once for the whole batch, runs the last layer only at the positions
that are wanted, and asks the host nothing, so that a CUDA graph can hold it.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from tamil_compute.layers import attend, dropout


def run_layer(
    layer: Any,
    hidden: Tensor,
    relative: Tensor,
    bucket: Tensor,
    padding: Tensor | None,
    wanted: Tensor | None,
    rates: tuple[float, float],
) -> Tensor:
    """One encoder layer, for all positions or only those in `wanted` [batch, position]."""
    attention, (rate, attention_rate) = layer.attention.self, rates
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
    if padding is not None:
        bias = bias + padding[:, None]
    mixed = attend(query, key, value, bias.contiguous(), attention_rate, 1.0)
    output = layer.attention.output
    hidden = output.LayerNorm(asking + dropout(output.dense(mixed.movedim(0, -2).flatten(-2)), rate))
    return layer.output.LayerNorm(hidden + dropout(layer.output.dense(layer.intermediate(hidden)), rate))


def is_deberta_v3(config: Any) -> bool:
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and not (
            config.position_biased_input or config.type_vocab_size or getattr(config, "conv_kernel_size", 0)
        )
    )


class DebertaEncoder:
    def __init__(self, model: Any, max_tokens: int) -> None:
        self._base = model.deberta
        self._span = self._base.encoder.position_buckets
        distance = self._base.encoder.get_rel_pos(torch.empty(1, max_tokens, 1))[0]
        self._bucket = (distance + self._span).clamp(0, 2 * self._span - 1).to(model.device)  # [query, key]

    def __call__(
        self,
        ids: Tensor,
        wanted: Tensor,
        padding: Tensor | None = None,
        run: Callable[..., Tensor] = run_layer,
    ) -> Tensor:
        """The last layer's states at `wanted` [batch, position]. `padding` is a bias [batch, key]."""
        base, length = self._base, ids.shape[1]
        rates = (base.config.hidden_dropout_prob, base.config.attention_probs_dropout_prob)
        rates = rates if base.training else (0.0, 0.0)
        hidden = dropout(base.embeddings.LayerNorm(base.embeddings.word_embeddings(ids)), rates[0])
        first = max(0, self._span - length)  # short sequences reach only the middle buckets
        relative = base.encoder.get_rel_embedding()[first : self._span + length]
        bucket = self._bucket[:length, :length] - first
        for layer in base.encoder.layer:
            is_last = layer is base.encoder.layer[-1]
            hidden = run(layer, hidden, relative, bucket, padding, wanted if is_last else None, rates)
        return hidden
