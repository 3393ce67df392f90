"""M2M100's decoder, one token at a time, in buffers that never move or change shape."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from tamil_compute.device import can_compile
from tamil_compute.layers import attend_in_heads


def attend(query: Tensor, cache: Tensor, visible: Tensor, n_filled: Tensor, heads: int) -> Tensor:
    """`cache` is [batch, slot, key and value]. `visible` [batch, beam, slot] hides all past `n_filled`."""
    keys, values = cache.chunk(2, -1)
    return attend_in_heads(query, keys, values, heads, visible[:, None], 0.0)


class StaticDecoder:
    """The cache is never reordered. It keeps every beam's keys, and a mask shows a beam its ancestors'.

    The beams of a sentence are the query rows of one attention call, so they also share the source's keys.
    """

    def __init__(self, model: Any, memory: Tensor, source_mask: Tensor, beams: int, steps: int):
        self._decoder, self._heads = model.get_decoder(), model.config.decoder_attention_heads
        (batch, length, width), device, layers = memory.shape, memory.device, self._decoder.layers
        self._attend = attend
        if can_compile(device):
            from tamil_mt.engines import attention_kernel

            self._attend = attention_kernel.attend
        self._source = [linear(memory, *_joined(layer.encoder_attn, "kv")) for layer in layers]
        self._in_source = (
            source_mask.bool()[:, None].expand(-1, beams, -1),
            torch.full((1,), length, device=device),
        )
        self._projections = [_joined(layer.self_attn, "qkv") for layer in layers]
        self._cache = memory.new_zeros(len(layers), batch, steps * beams, 2 * width)
        self._ancestors = torch.zeros(batch, beams, steps * beams, dtype=torch.bool, device=device)
        self._beam = torch.arange(beams, device=device)
        self._itself = torch.eye(beams, dtype=torch.bool, device=device).expand(batch, -1, -1)
        positions = self._decoder.embed_positions
        table = positions.get_embedding(steps + positions.offset, width, positions.padding_idx)
        self._positions = table[positions.offset :].to(memory)

    def forward(self, tokens: Tensor, position: Tensor) -> Tensor:
        """Tokens [batch, beam] at position [1], to hidden states [batch, beam, width]."""
        slots = position * len(self._beam) + self._beam
        in_output = self._ancestors.index_copy_(2, slots, self._itself), slots[-1:] + 1
        hidden = self._decoder.embed_tokens(tokens) + self._positions.index_select(0, position)
        for layer, projection, cache, source in zip(
            self._decoder.layers, self._projections, self._cache, self._source, strict=True
        ):
            projected = linear(layer.self_attn_layer_norm(hidden), *projection)
            query, key_and_value = projected.tensor_split([hidden.shape[-1]], -1)
            cache.index_copy_(1, slots, key_and_value)
            hidden += layer.self_attn.out_proj(self._attend(query, cache, *in_output, self._heads))
            query = layer.encoder_attn.q_proj(layer.encoder_attn_layer_norm(hidden))
            hidden += layer.encoder_attn.out_proj(self._attend(query, source, *self._in_source, self._heads))
            hidden += layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(hidden))))
        return self._decoder.layer_norm(hidden)

    def follow(self, parents: Tensor) -> None:
        """Let each beam continue the beam that `parents` [batch, beam] names."""
        self._ancestors.copy_(self._ancestors.take_along_dim(parents[..., None], dim=1))


def _joined(attention: Any, names: str) -> tuple[Tensor, Tensor]:
    """The weight and bias of several projections, to run as one."""
    parts = [getattr(attention, f"{name}_proj") for name in names]
    return torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
