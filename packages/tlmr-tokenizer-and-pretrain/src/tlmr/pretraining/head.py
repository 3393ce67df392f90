"""The output layer and its loss in one pass, for the CPU."""

from typing import Any

import torch
from torch import Tensor

_ROWS_AT_ONCE = 128


class OutputLoss(torch.autograd.Function):
    """Mean cross-entropy of a linear layer. A few rows of logits at a time turn into gradients in place,
    where autograd would fill four tables of [rows, vocabulary]."""

    @staticmethod
    def forward(context: Any, hidden: Tensor, weight: Tensor, bias: Tensor, labels: Tensor) -> Tensor:
        of_hidden, of_weight, of_bias = (
            torch.empty_like(hidden),
            torch.zeros_like(weight),
            torch.zeros_like(bias),
        )
        total = hidden.new_zeros(())
        for start in range(0, len(hidden), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            table = torch.addmm(bias, hidden[rows], weight.T)
            right = torch.arange(len(table)), labels[rows]
            table -= table.amax(1, keepdim=True)
            total -= table[right].sum()
            sums = table.exp_().sum(1, keepdim=True)
            total += sums.log().sum()
            table /= sums * len(hidden)
            table[right] -= 1 / len(hidden)
            of_hidden[rows] = table @ weight
            of_weight.addmm_(table.T, hidden[rows])
            of_bias += table.sum(0)
        context.gradients = of_hidden, of_weight, of_bias
        return total / len(hidden)

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients, context.gradients = context.gradients, None
        return *(gradient.mul_(scale) for gradient in gradients), None
