"""Where a tile lies in the picture, on no grid, and how it lies beside others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.fitting import Marks
from calibration.grid import Grid, Points
from referee.pieces import Cell
from vision.cells import cells_at
from vision.motion.arms import Reach
from vision.tiles.own_frames import QUARTER

SAME_SPOT, NUDGED, OVERLAPPING = 0.4, 0.8, 0.7
"""In tile widths."""
ONE_HANDFUL, ASKEW = 3.0, math.radians(15)
"""In tile widths, and between two tiles."""
SAME_WIDTH = 1.25


@dataclass(frozen=True)
class Laying:
    order: int
    reach: Reach | None
    seat: float | None = None
    """The bearing of the shoulder. An arm's own slant changes if it goes by way of the stock."""
    toward_seat: float = 0.0
    """In its own widths, how far it lies from the picture's middle: that way, or at any edge."""
    among_old: bool = False
    """It may only have lain under one of them; or they may be a game that was under way."""
    in_a_heap: bool = False
    """Tiles lie anyhow around it."""
    in_a_handful: bool = False
    """Its arm brought or uncovered others too, wherever they lie. A move brings one tile."""


@dataclass(eq=False)
class Spot:
    centre: Points
    width: float
    angle: float
    laying: Laying | None = None
    """None for a tile that was there before, or came with many others."""
    loose: bool = False
    """It lies apart from the game, and stays out of it though the game may grow up to it."""

    @property
    def frame(self) -> Grid:
        return Grid.square(self.centre, self.width, self.angle)

    def as_wide_as(self, other: "Spot") -> bool:
        return 1 / SAME_WIDTH < self.width / other.width < SAME_WIDTH

    def widths_to(self, other: "Spot") -> float:
        return math.dist(self.centre, other.centre) / max(self.width, other.width)


def as_marks(spots: Sequence[Spot]) -> Marks:
    centres = np.reshape([spot.centre for spot in spots], (-1, 2))
    widths, angles = np.reshape([(spot.width, spot.angle) for spot in spots], (-1, 2)).T
    return Marks(centres, widths, angles, np.ones(len(spots)), np.ones(len(spots), bool))


def cells_of(grid: Grid, spots: Sequence[Spot]) -> list[Cell]:
    return cells_at(grid, as_marks(spots).centres)


def overlaps(spot: Spot, others: Sequence[Spot]) -> bool:
    return any(spot.widths_to(other) < OVERLAPPING for other in others)


def lie_anyhow(spots: Sequence[Spot]) -> bool:
    """As a handful does. Tiles that are played side by side are square with each other."""
    pairs = (pair for pair in combinations(spots, 2) if pair[0].widths_to(pair[1]) < ONE_HANDFUL)
    return not all(are_square(a.angle - b.angle) for a, b in pairs)


def are_square(radians_between: ArrayLike) -> NDArray[np.bool_]:
    return np.cos(np.multiply(4, radians_between)) >= math.cos(4 * ASKEW)


def holds_several(spot: Spot, read: Sequence[tuple[float, Spot]]) -> bool:
    parts = (other for _, other in read if other.width < QUARTER * spot.width)
    return sum(spot.widths_to(part) < OVERLAPPING for part in parts) > 1


def alike(one: Spot, other: Spot, within: float) -> bool:
    return one.widths_to(other) < within and one.as_wide_as(other)
