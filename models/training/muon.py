"""Muon (Jordan and others, 2024): momentum, made orthogonal before each step.

torch's own takes only matrices, and works in bfloat16, which is slow on many processors.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.93
DECAY = 0.03
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon:
    def __init__(self, kernels: Iterable[Tensor]) -> None:
        self._kernels = [(kernel, torch.zeros_like(kernel)) for kernel in kernels]

    def step(self, rate: float) -> None:
        with torch.no_grad():
            for kernel, velocity in self._kernels:
                assert kernel.grad is not None
                velocity.lerp_(kernel.grad, 1 - MOMENTUM)
                update = _orthogonal(kernel.grad.lerp(velocity, MOMENTUM).flatten(1))
                kernel.mul_(1 - rate * DECAY).sub_(update.view(kernel.shape), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-7)
    # The matrix is wide, so the steps are gathered in small square ones and applied once.
    gram, product = matrix @ matrix.T, torch.eye(len(matrix))
    for _ in range(4):
        factor = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        factor.diagonal().add_(linear)
        gram, product = factor @ gram @ factor, factor @ product
    return product @ matrix
