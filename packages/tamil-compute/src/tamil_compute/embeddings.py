"""Training only the rows of an embedding table that the data uses."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import nn


class _RowsInUse(nn.Module):
    position: torch.Tensor

    def __init__(self, table: nn.Embedding, rows: torch.Tensor) -> None:
        super().__init__()
        position = torch.full((table.num_embeddings,), -1)  # an id outside `rows` fails loudly
        position[rows] = torch.arange(len(rows))
        self.register_buffer("position", position.to(table.weight.device), persistent=False)
        self.weight = nn.Parameter(table.weight.detach()[rows])
        self.padding_row = None if table.padding_idx is None else int(position[table.padding_idx])

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(self.position[ids], self.weight, self.padding_row)


def keep_rows_in_use(model: Any, ids: Iterable[int]) -> Callable[[], None]:
    """Leave the model just these rows. Returns the function that gives it its whole vocabulary again.

    Tamil uses about 1% of a multilingual vocabulary, yet Adam would update all of it at every step.
    """
    table = model.get_input_embeddings()
    rows = torch.tensor(sorted({*ids, table.padding_idx or 0}))
    small = _RowsInUse(table, rows)
    model.set_input_embeddings(small)

    def restore() -> None:
        table.weight.data[rows] = small.weight.data.to(table.weight.device)
        model.set_input_embeddings(table.to(small.weight.device))

    return restore
