"""Running a masked LM with its output head on the masked positions only."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from tamil_compute.allocator import reusing_memory
from tamil_compute.batching import token_batches
from tamil_compute.device import mixed_precision
from tamil_compute.inference import encoder_tokens, run_batches
from tamil_compute.loading import max_input_tokens, padded_inputs
from tamil_compute.progress import progress


@dataclass(frozen=True)
class Guess:
    loss: float  # nats
    top5: list[int]


@dataclass(frozen=True)
class _Window:
    line: int
    ids: list[int]  # with special tokens and masks
    hidden: list[tuple[int, int, int]]  # position in `ids`, position in the line, true id


@reusing_memory()
def guess_masked(
    model: Any, tokenizer: Any, lines: Sequence[list[int]], masked: Sequence[set[int]], label: str
) -> dict[tuple[int, int], Guess]:
    """A guess for each (line, position). A line longer than the model takes is read in windows."""
    windows = _windows(tokenizer, lines, masked, max_input_tokens(model, tokenizer))
    batches = token_batches([len(w.ids) for w in windows], encoder_tokens(model.device))

    def guess(rows: list[int]) -> dict[tuple[int, int], Guess]:
        batch = [windows[row] for row in rows]
        places = [(row, *hidden) for row, window in enumerate(batch) for hidden in window.hidden]
        row_of, column_of, _, truth = torch.tensor(places, device=model.device).unbind(1)
        inputs = padded_inputs([window.ids for window in batch], tokenizer.pad_token_id, model.device)
        logits = _masked_logits(model, inputs, row_of, column_of)
        losses = logits.logsumexp(-1) - logits.gather(1, truth[:, None])[:, 0]
        found = zip(places, losses.tolist(), logits.topk(5).indices.tolist(), strict=True)
        return {(batch[place[0]].line, place[2]): Guess(loss, top5) for place, loss, top5 in found}

    parts = run_batches(guess, progress(label, batches, unit=" batches"))
    return {place: one for part in parts for place, one in part.items()}


def _windows(
    tokenizer: Any, lines: Sequence[list[int]], masked: Sequence[set[int]], limit: int
) -> list[_Window]:
    framed = tokenizer("a", return_special_tokens_mask=True)
    is_special = framed["special_tokens_mask"]
    before = framed["input_ids"][: is_special.index(0)]
    after = framed["input_ids"][len(is_special) - is_special[::-1].index(0) :]
    size = limit - len(before) - len(after)
    windows = []
    for number, (ids, hide) in enumerate(zip(lines, masked, strict=True)):
        for start in range(0, len(ids), size):
            span = range(start, min(start + size, len(ids)))
            if hidden := [(len(before) + at - start, at, ids[at]) for at in span if at in hide]:
                shown = [tokenizer.mask_token_id if at in hide else ids[at] for at in span]
                windows.append(_Window(number, before + shown + after, hidden))
    return windows


@torch.inference_mode()
def _masked_logits(
    model: Any, inputs: dict[str, torch.Tensor], rows: torch.Tensor, columns: torch.Tensor
) -> torch.Tensor:
    def keep_masked(_module: Any, _arguments: Any, output: Any) -> Any:
        # Every masked-LM head works position by position on its encoder's output, whatever it is called.
        output["last_hidden_state"] = output["last_hidden_state"][rows, columns][None]
        return output

    with model.base_model.register_forward_hook(keep_masked), mixed_precision(model.device):
        return model(**inputs).logits[0].float()
