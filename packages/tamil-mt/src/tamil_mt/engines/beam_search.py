"""Beam search whose step never asks the host anything, so that a CUDA graph can hold it."""

from typing import Any

import numpy as np
import torch

from tamil_mt.engines import Search
from tamil_mt.engines.static_decoder import StaticDecoder

_NEVER = -1e9
_BLOCK = 128  # tokens of the vocabulary


class BeamSearch:
    """Follows the rules of `generate` at its default length penalty. With one beam it is greedy."""

    def __init__(
        self, model: Any, inputs: dict[str, torch.Tensor], search: Search, allowed: list[int] | None
    ):
        device = model.device
        batch, beams = len(inputs["input_ids"]), search.beams
        weight = model.get_output_embeddings().weight
        tokens = np.array(allowed or range(len(weight)))
        self._search, self._end = search, int(np.searchsorted(tokens, model.config.eos_token_id))
        # `_written` and `_best` hold positions in `_vocabulary`, not token ids. It is filled up to whole
        # blocks, two at least, with tokens that their bias rules out.
        self._vocabulary = torch.from_numpy(np.pad(tokens, (0, -len(tokens) % (2 * _BLOCK)))).to(device)
        is_filling = torch.arange(len(self._vocabulary), device=device) >= len(tokens)
        self._output = weight[self._vocabulary], (is_filling * _NEVER).to(weight.dtype)
        memory = model.get_encoder()(**inputs).last_hidden_state
        self._decoder = StaticDecoder(model, memory, inputs["attention_mask"], beams, search.max_tokens + 1)

        self._position = torch.zeros(1, dtype=torch.long, device=device)
        self._tokens = torch.full((batch, beams), model.config.decoder_start_token_id, device=device)
        self._decoder.forward(self._tokens, self._position)
        self._tokens.fill_(search.language_id)
        self._position += 1

        self._scores = torch.full((batch, beams), _NEVER, device=device)
        self._scores[:, 0] = 0
        self._written = torch.full((batch, beams, search.max_tokens), -1, device=device)
        self._best = self._written.clone()
        self._best_scores = torch.full((batch, beams), _NEVER, device=device)
        self.unfinished = torch.ones(batch, 1, dtype=torch.bool, device=device)

    def step(self) -> None:
        beams, position = self._search.beams, self._position
        hidden = self._decoder.forward(self._tokens, position)
        log_probs = torch.nn.functional.linear(hidden, *self._output)
        if beams > 1:  # a single beam picks the same token from the logits
            log_probs = log_probs.log_softmax(-1, dtype=torch.float32)
        log_probs[..., self._end] += (position <= self._search.min_tokens) * _NEVER
        if self._search.no_repeat_ngram:
            self._forbid_repeats(log_probs)
        # Twice the beams, so that enough go on however many end here.
        scores, parents, tokens = self._likeliest(log_probs, 2 * beams)
        written = self._written.take_along_dim(parents[..., None], dim=1)  # [batch, 2 * beam, step]
        written.index_copy_(2, position - 1, tokens[..., None])
        ends = (tokens == self._end) | (position == self._search.max_tokens)

        length = position + 1  # `generate` counts the language token
        finished = torch.where(ends & self.unfinished, scores / length, _NEVER)[:, :beams]
        best_scores, kept = torch.cat([self._best_scores, finished], dim=1).topk(beams)
        self._best.copy_(
            torch.cat([self._best, written[:, :beams]], 1).take_along_dim(kept[..., None], dim=1)
        )
        self._best_scores.copy_(best_scores)

        scores, kept = (scores + ends * _NEVER).topk(beams)
        self._scores.copy_(scores)
        self._written.copy_(written.take_along_dim(kept[..., None], dim=1))
        self._tokens.copy_(self._vocabulary[tokens.gather(1, kept)])
        self._decoder.follow(parents.gather(1, kept))
        self.unfinished &= scores[:, :1] / length > best_scores[:, -1:]
        self._position += 1

    def results(self) -> list[list[list[int]]]:
        best = self._best[:, : self._search.n_best]
        found = zip(self._vocabulary[best].tolist(), (best >= 0).sum(-1).tolist(), strict=True)
        return [[row[:n] for row, n in zip(rows, lengths, strict=True)] for rows, lengths in found]

    def _likeliest(self, log_probs: torch.Tensor, n: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The scores, beams and tokens of each sentence's best `n` continuations.

        They lie in the `n` blocks with the highest maxima, which one pass finds where `topk` takes several.
        """
        blocks = log_probs.unflatten(-1, (-1, _BLOCK))
        chosen = (blocks.amax(-1) + self._scores[..., None]).flatten(1).topk(n).indices
        parents, firsts = chosen // blocks.shape[2], chosen % blocks.shape[2] * _BLOCK
        inside = blocks.flatten(1, 2).take_along_dim(chosen[..., None], dim=1)
        scores, picks = (inside + self._scores.gather(1, parents)[..., None]).flatten(1).topk(n)
        return scores, parents.gather(1, picks // _BLOCK), firsts.gather(1, picks // _BLOCK) + picks % _BLOCK

    def _forbid_repeats(self, log_probs: torch.Tensor) -> None:
        size = self._search.no_repeat_ngram
        ngrams = self._written.unfold(2, size, 1)  # [batch, beam, start, size]; -1 where not yet written
        recent = (self._position - size + torch.arange(size - 1, device=log_probs.device)).clamp(min=0)
        repeats = (ngrams[..., :-1] == self._written[:, :, None, recent]).all(-1) & (ngrams[..., -1] >= 0)
        log_probs.scatter_add_(2, ngrams[..., -1].clamp(min=0), (repeats * _NEVER).to(log_probs.dtype))
