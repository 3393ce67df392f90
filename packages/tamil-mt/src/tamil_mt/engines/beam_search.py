"""Beam search whose step never asks the host anything, so that a CUDA graph can hold it."""

from typing import Any

import torch

from tamil_mt.engines import Search
from tamil_mt.engines.static_decoder import StaticDecoder

_NEVER = -1e9


class BeamSearch:
    """Follows the rules of `generate` at its default length penalty. With one beam it is greedy."""

    def __init__(
        self, model: Any, inputs: dict[str, torch.Tensor], search: Search, allowed: list[int] | None
    ):
        device = model.device
        batch, beams = len(inputs["input_ids"]), search.beams
        memory = model.get_encoder()(**inputs).last_hidden_state
        self._search = search
        self._decoder = StaticDecoder(model, memory, inputs["attention_mask"], beams, search.max_tokens + 1)
        weight = model.get_output_embeddings().weight
        # `_written` and `_best` hold positions in `_vocabulary`, not token ids.
        self._vocabulary = (
            torch.tensor(allowed, device=device) if allowed else torch.arange(len(weight)).to(device)
        )
        self._output = weight[self._vocabulary] if allowed else weight
        self._end = allowed.index(model.config.eos_token_id) if allowed else model.config.eos_token_id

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
        log_probs = torch.nn.functional.linear(hidden, self._output).log_softmax(-1, dtype=torch.float32)
        log_probs[..., self._end] += (position <= self._search.min_tokens) * _NEVER
        if self._search.no_repeat_ngram:
            self._forbid_repeats(log_probs)
        # Twice the beams, so that enough go on however many end here.
        scores, picks = (log_probs + self._scores[..., None]).flatten(1).topk(2 * beams)
        parents, tokens = picks // len(self._output), picks % len(self._output)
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
        ids = torch.where(best >= 0, self._vocabulary[best], -1).tolist()
        return [[[number for number in row if number >= 0] for row in rows] for rows in ids]

    def _forbid_repeats(self, log_probs: torch.Tensor) -> None:
        size = self._search.no_repeat_ngram
        ngrams = self._written.unfold(2, size, 1)  # [batch, beam, start, size]; -1 where not yet written
        recent = (self._position - size + torch.arange(size - 1, device=log_probs.device)).clamp(min=0)
        repeats = (ngrams[..., :-1] == self._written[:, :, None, recent]).all(-1) & (ngrams[..., -1] >= 0)
        log_probs.scatter_add_(2, ngrams[..., -1].clamp(min=0), repeats * _NEVER)
