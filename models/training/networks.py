"""The networks but the magnifier. They are fully convolutional, and take pictures of any size."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.channels import (
    COMPARER_CHANNELS,
    COMPARER_PLANES,
    FINDER_CHANNELS,
    HEAT,
    JURORS,
    READER_CHANNELS,
)


def layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, pad: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, pad, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, self.layers(features))


class Reader(nn.Module):
    """A straightened window of cells in; for each cell, its answers out."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            layer(4, 16, 4, 2),
            layer(16, 32, 3, 2),
            Residual(layer(32, 32)),
            layer(32, 64, 3, 2),
            Residual(layer(64, 64)),
        )
        self.coarse = nn.Sequential(
            layer(64, 96, 3, 2),
            Residual(layer(96, 96), layer(96, 96)),
            # Three steps to a cell until here, and one from here on.
            layer(96, 160, 5, 3, 0),
            Residual(layer(160, 64, 1, 1, 0), layer(64, 160)),
            Residual(layer(160, 160, 1, 1, 0)),
        )
        self.answers = nn.Conv2d(160, READER_CHANNELS, 1)

    def forward(self, window: Tensor) -> Tensor:
        return torch.as_tensor(self.answers(self.coarse(self.fine(window))))


class Comparer(nn.Module):
    """Two windows of the same cells in; for each cell, whether and how it has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            layer(COMPARER_PLANES, 16, 4, 2),
            layer(16, 32, 3, 2),
            Residual(layer(32, 32)),
            layer(32, 48, 3, 2),
            Residual(layer(48, 48), layer(48, 48)),
            layer(48, 96, 5, 3, 0),
            Residual(layer(96, 48, 1, 1, 0), layer(48, 96)),
            Residual(layer(96, 96, 1, 1, 0)),
        )
        self.answers = nn.Conv2d(96, COMPARER_CHANNELS, 1)

    def forward(self, windows: Tensor) -> Tensor:
        return torch.as_tensor(self.answers(self.layers(windows)))


class Jury(nn.Module):
    """Several small opinions side by side. Where they differ, their mean is the less sure."""

    WIDTH, GAIN = 12, 4

    def __init__(self, planes: int) -> None:
        super().__init__()
        self.direct = nn.Conv2d(planes, JURORS, 1)
        self.inner = nn.Conv2d(planes, self.WIDTH * JURORS, 1)
        self.answers = nn.Conv2d(self.WIDTH * JURORS, JURORS, 1, groups=JURORS)

    def forward(self, planes: Tensor) -> Tensor:
        bent = self.answers(functional.silu(self.inner(planes)))
        return self.GAIN * torch.add(self.direct(planes), bent)


class Finder(nn.Module):
    """A shrunk picture in; maps of where tiles and ruled cells lie, and how, out."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(4, 16, 4, 2), layer(16, 24, 3, 2), Residual(layer(24, 24)))
        self.middle = nn.Sequential(layer(24, 48, 3, 2), Residual(layer(48, 48)))
        self.coarse = nn.Sequential(
            layer(48, 64, 3, 2),
            Residual(layer(64, 64), layer(64, 64)),
            Residual(layer(64, 64)),
            layer(64, 48, 1, 1, 0),
        )
        self.rising = nn.Sequential(layer(48, 48), layer(48, 24, 1, 1, 0))
        self.answers = nn.Sequential(layer(24, 24), last := nn.Conv2d(24, FINDER_CHANNELS, 1))
        assert last.bias is not None
        nn.init.constant_(last.bias[HEAT], -3)

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.coarse(middle), scale_factor=2)
        fine = fine + functional.interpolate(self.rising(middle), scale_factor=2)
        return torch.as_tensor(self.answers(fine))
