"""Attention for a step of decoding, as a Triton kernel.

torch's kernels work on 64 query rows where a sentence has one for each beam, and they read the whole
cache where only its filled and visible slots count.
"""

import triton
import triton.language as tl
from torch import Tensor

_SLOTS_AT_ONCE, _WARPS = 32, 1
_SMALLEST_PRODUCT = 16


def attend(query: Tensor, cache: Tensor, visible: Tensor, n_filled: Tensor, heads: int) -> Tensor:
    """As `static_decoder.attend`."""
    batch, beams, width = query.shape
    mixed = query.new_empty(query.shape)
    rows, columns = (max(_SMALLEST_PRODUCT, triton.next_power_of_2(n)) for n in (beams, width // heads))
    _attend[(batch * heads,)](
        *(query, cache, visible, n_filled, mixed),
        *(query.stride(1), cache.stride(0), visible.stride(0), visible.stride(1)),
        *(beams, heads, width // heads, rows, columns, _SLOTS_AT_ONCE),
        num_warps=_WARPS,
        num_stages=1,
        enable_fp_fusion=True,  # the default, but Triton 3.9 warns unless it is said
    )
    return mixed


@triton.jit(do_not_specialize=["visible_of_sentence", "visible_of_beam"])
def _attend(
    query: tl.tensor,
    cache: tl.tensor,
    visible: tl.tensor,
    n_filled: tl.tensor,
    mixed: tl.tensor,
    query_of_beam: tl.tensor,  # these four are strides
    cache_of_sentence: tl.tensor,
    visible_of_sentence: tl.tensor,
    visible_of_beam: tl.tensor,
    beams: tl.constexpr,
    heads: tl.constexpr,
    head_width: tl.constexpr,
    n_rows: tl.constexpr,
    n_columns: tl.constexpr,
    n_slots: tl.constexpr,
) -> None:
    """One head of one sentence, with the softmax kept up to date tile by tile."""
    sentence, head = tl.program_id(0).to(tl.int64) // heads, tl.program_id(0) % heads
    beam, column = tl.arange(0, n_rows)[:, None], tl.arange(0, n_columns)[None, :]
    row, place, width = sentence * beams + beam, head * head_width + column, heads * head_width
    is_real = (beam < beams) & (column < head_width)
    asking = tl.load(query + row * query_of_beam + place, is_real, 0.0)
    top, total = tl.full((n_rows, 1), -1e30, tl.float32), tl.zeros((n_rows, 1), tl.float32)
    found, end = tl.zeros((n_rows, n_columns), tl.float32), tl.load(n_filled)
    start = end * 0
    while start < end:
        slot = start + tl.arange(0, n_slots)
        flags = visible + sentence * visible_of_sentence + beam * visible_of_beam + slot[None, :]
        seen = tl.load(flags, (beam < beams) & (slot[None, :] < end), 0) != 0
        wanted = (tl.max(seen.to(tl.int32), 0)[:, None] > 0) & (column < head_width)
        keys = cache + sentence * cache_of_sentence + slot[:, None] * (2 * width) + place
        key, value = tl.load(keys, wanted, 0.0), tl.load(keys + width, wanted, 0.0)
        scores = tl.dot(asking, tl.trans(key), input_precision="ieee") * head_width**-0.5
        new_top = tl.maximum(top, tl.max(tl.where(seen, scores, -1e30), 1, keep_dims=True))
        weights, kept = tl.where(seen, tl.exp(scores - new_top), 0.0), tl.exp(top - new_top)
        total = total * kept + tl.sum(weights, 1, keep_dims=True)
        found = found * kept + tl.dot(weights.to(value.dtype), value, input_precision="ieee")
        top, start = new_top, start + n_slots
    tl.store(mixed + row * width + place, found / tl.maximum(total, 1.0), is_real)
