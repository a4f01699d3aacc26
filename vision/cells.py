"""Sets of cells: which touch, and what shape they make."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from calibration.grid import Grid, Points
from referee.pieces import Cell, Extent, extent_of


def cells_at(grid: Grid, pixels: Points) -> list[Cell]:
    # Near the horizon of a tilted grid, places run to infinity.
    places = np.rint(grid.to_cells(pixels)).clip(-999, 999).astype(int)
    return [Cell(*place) for place in places.tolist()]


def groups(cells: Collection[Cell]) -> Iterator[set[Cell]]:
    """Cells that touch, by a side or a corner."""
    left = set(cells)
    while left:
        group, fringe = set(), {min(left)}
        while fringe:
            group |= fringe
            left -= fringe
            fringe = left & around(fringe)
        yield group


def largest_group(cells: Collection[Cell]) -> set[Cell]:
    return max(groups(cells), key=len, default=set())


def joined_to(seeds: Collection[Cell], cells: Collection[Cell]) -> set[Cell]:
    """The seeds, and the cells that touch them or each other on the way."""
    return set().union(*(g for g in groups({*seeds, *cells}) if not g.isdisjoint(seeds)))


def around(cells: Collection[Cell]) -> set[Cell]:
    """These cells and all that touch them."""
    return set().union(*map(_block, cells))


@lru_cache(maxsize=4096)
def _block(cell: Cell) -> frozenset[Cell]:
    return frozenset(cell.shifted(right, up) for right in (-1, 0, 1) for up in (-1, 0, 1))


def is_row(cells: Collection[Cell]) -> bool:
    extent = extent_of(cells)
    return min(extent.columns, extent.rows) == 1


def filled_share(cells: Collection[Cell]) -> float:
    """Of the least rectangle around them."""
    extent = extent_of(cells)
    return len(cells) / (extent.columns * extent.rows)


def solid_core(cells: Collection[Cell], gaps: Collection[Cell] | None = None) -> set[Cell]:
    """Without the lines at the edge that are mostly `gaps`: by default, any other cells."""
    core = set(cells)
    gaps = set(extent_of(core) if gaps is None else gaps) - core if core else ()
    while core:
        edge = max(
            _edges(extent_of(core)), key=lambda line: len(line.intersection(gaps)) / len(line)
        )
        if len(edge.intersection(gaps)) <= len(edge & core):
            break
        core -= edge
    return core


def without_annexes(cells: Collection[Cell]) -> set[Cell]:
    """A field that is too long for its width, cut where a line across it is mostly gaps."""
    extent = extent_of(cells)
    axis, width = int(extent.rows > extent.columns), min(extent.columns, extent.rows)
    filled, first = Counter(cell[axis] for cell in cells), extent.corner[axis]
    lines = range(first, first + max(extent.columns, extent.rows))
    runs = (list(run) for solid, run in groupby(lines, lambda n: 2 * filled[n] > width) if solid)
    longest = max(runs, key=len, default=[])
    return {cell for cell in cells if cell[axis] in longest or len(longest) < width}


def _edges(extent: Extent) -> list[set[Cell]]:
    cells = list(extent)
    return [
        {cell for cell in cells if cell[axis] == cells[end][axis]}
        for axis in (0, 1)
        for end in (0, -1)
    ]
