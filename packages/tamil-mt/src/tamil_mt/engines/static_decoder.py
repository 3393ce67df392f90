"""M2M100's decoder, one token at a time, in buffers that never move or change shape."""

from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention


class StaticDecoder:
    """The cache is never reordered. It keeps every beam's keys, and a mask shows a beam its ancestors'.

    The beams of a sentence are the query rows of one attention call, so they also share the source's keys.
    """

    def __init__(self, model: Any, memory: torch.Tensor, source_mask: torch.Tensor, beams: int, steps: int):
        self._decoder = model.get_decoder()
        self._heads = model.config.decoder_attention_heads
        batch, _, width = memory.shape
        device = memory.device
        self._source_mask = source_mask.bool()[:, None, None, :]
        self._source = [
            (self._split(layer.encoder_attn.k_proj(memory)), self._split(layer.encoder_attn.v_proj(memory)))
            for layer in self._decoder.layers
        ]
        shape = (len(self._source), 2, batch, self._heads, steps * beams, width // self._heads)
        self._cache = memory.new_zeros(shape)
        self._ancestors = torch.zeros(batch, beams, steps * beams, dtype=torch.bool, device=device)
        self._beam = torch.arange(beams, device=device)
        self._itself = torch.eye(beams, dtype=torch.bool, device=device).expand(batch, -1, -1)
        positions = self._decoder.embed_positions
        table = positions.get_embedding(steps + positions.offset, width, positions.padding_idx)
        self._positions = table[positions.offset :].to(memory)

    def forward(self, tokens: torch.Tensor, position: torch.Tensor) -> torch.Tensor:
        """Tokens [batch, beam] at position [1], to hidden states [batch, beam, width]."""
        slots = position * len(self._beam) + self._beam
        self._ancestors.index_copy_(2, slots, self._itself)
        hidden = self._decoder.embed_tokens(tokens) + self._positions.index_select(0, position)
        for number, layer in enumerate(self._decoder.layers):
            keys, values = self._cache[number]
            normed = layer.self_attn_layer_norm(hidden)
            keys.index_copy_(2, slots, self._split(layer.self_attn.k_proj(normed)))
            values.index_copy_(2, slots, self._split(layer.self_attn.v_proj(normed)))
            hidden = hidden + self._attend(layer.self_attn, normed, keys, values, self._ancestors[:, None])
            normed = layer.encoder_attn_layer_norm(hidden)
            hidden = hidden + self._attend(
                layer.encoder_attn, normed, *self._source[number], self._source_mask
            )
            hidden = hidden + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(hidden))))
        return self._decoder.layer_norm(hidden)

    def follow(self, parents: torch.Tensor) -> None:
        """Let each beam continue the beam that `parents` [batch, beam] names."""
        self._ancestors.copy_(self._ancestors.take_along_dim(parents[..., None], dim=1))

    def _split(self, states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (self._heads, -1)).transpose(1, 2)  # [batch, head, row, head width]

    def _attend(
        self,
        attention: Any,
        states: torch.Tensor,
        keys: torch.Tensor,
        values: torch.Tensor,
        mask: torch.Tensor,
    ) -> torch.Tensor:
        mixed = scaled_dot_product_attention(self._split(attention.q_proj(states)), keys, values, mask)
        return attention.out_proj(mixed.transpose(1, 2).flatten(2))
