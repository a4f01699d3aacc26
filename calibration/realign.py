"""Keeps the names of cells when the camera is knocked, or the board is slid or turned."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from calibration.grid import Grid, degrees_apart

Place = tuple[int, int]
Named = TypeVar("Named", bound=Place)
SAME_PLACE = 0.25
"""In cells."""
VOTES_PER_CELL_MOVED = 0.02
VOTES_PER_QUARTER_TURN = 0.6
"""Enough to settle a tie for the smaller movement, and to outweigh half a misread tile."""


@dataclass(frozen=True)
class Naming:
    quarter_turns: int
    shift: Place
    agreeing: int
    """How many cells hold what they held before."""


def best_naming(
    old: Grid, before: Mapping[Named, Hashable], new: Grid, now: Sequence[Mapping[Named, Hashable]]
) -> Naming | None:
    """How to name the cells of `new` so that they best hold what those of `old` held.

    `now` has the new grid's contents four times: as named after 0 to 3 quarter turns clockwise.
    """
    votes = Counter(
        (turns, (column - new_column, row - new_row))
        for turns, contents in enumerate(now)
        for (new_column, new_row), thing in contents.items()
        for (column, row), held in before.items()
        if held == thing
    )
    if not votes:
        return None
    middle = np.mean(list(before), axis=0)

    def merit(naming: Naming) -> float:
        grid = new.renamed(naming.quarter_turns, naming.shift)
        moved = np.linalg.norm(old.to_cells(grid.to_picture(middle)) - middle)
        turned = degrees_apart(grid.north(middle), old.north(middle)) / 90
        return float(
            naming.agreeing - VOTES_PER_CELL_MOVED * moved - VOTES_PER_QUARTER_TURN * turned
        )

    most = max(votes.values())
    return max(
        (Naming(*key, count) for key, count in votes.items() if count >= most - 1), key=merit
    )


def nearest_naming(old: Grid, new: Grid, cells: Sequence[Place]) -> Naming | None:
    """How to name `cells` of the new grid after the old cells that they lie on, if they do."""
    middle = np.median(cells, axis=0).round()
    centre = new.to_picture(middle)
    turns = round((new.north(middle) - old.north(old.to_cells(centre))) / 90) % 4
    turned = new.renamed(turns, (0, 0))
    column, row = np.rint(old.to_cells(centre) - turned.to_cells(centre)).astype(int).tolist()
    pixels = new.to_picture(cells)
    gaps = np.abs(old.to_cells(pixels) - turned.to_cells(pixels) - (column, row)).max(axis=1)
    return Naming(turns, (column, row), len(cells)) if np.median(gaps) < SAME_PLACE else None


def named_alike(new: Grid, old: Grid, cell: Place) -> Grid:
    """`new`, with its cell (0, 0) named `cell` and its rows running as the old ones did."""
    return new.renamed(round((new.north() - old.north(cell)) / 90) % 4, cell)
