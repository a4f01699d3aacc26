"""Where a Maze pawn can walk. Sets of cells are bits of an integer, so a search can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from referee.pieces import Cell, Extent

SIZE = 7
MAP = Extent(Cell(0, 0), SIZE, SIZE)
CELLS = tuple(MAP)
INDEX = {cell: index for index, cell in enumerate(CELLS)}
MOST_STEPS = 4
UNREAD = 0
"""The count of a tile that has not been seen. It may be any of 1 to 4."""
OUT = len(CELLS)
"""The bit that stands for leaving the maze."""
ANYWHERE = (2 << OUT) - 1
NEIGHBOURS = tuple(
    tuple(INDEX[other] for _, other in cell.neighbours() if other in MAP) for cell in CELLS
)


class Ground(NamedTuple):
    """The maze as one player's pawns find it."""

    counts: Sequence[int]
    walls: int
    own: int
    others: int
    way_out: int
    up_to: bool = False
    step_off: bool = False


def bits(cells: Iterable[Cell]) -> int:
    mask = 0
    for cell in cells:
        mask |= 1 << INDEX[cell]
    return mask


def indices(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def landings(ground: Ground, start: int) -> int:
    """The cells where the pawn on `start` may end, with OUT if it may leave."""
    # Only under `step-off` can a pawn be left standing on its exit.
    found = 1 << OUT if start == ground.way_out else 0
    for first in NEIGHBOURS[start]:
        found |= landings_by(ground, start, first, ground.counts[first])
    return found


def can_reach(ground: Ground, start: int, ends: int = ANYWHERE) -> bool:
    """Whether any of `ends` is among the `landings`. It stops at the first."""
    for first in NEIGHBOURS[start]:
        if landings_by(ground, start, first, ground.counts[first]) & ends:
            return True
    return start == ground.way_out and bool(ends >> OUT)


def may_be_shut_in(ground: Ground, start: int) -> bool:
    """Whether the pawn has nowhere to go, or would not for some counts of the unread tiles."""

    def leads_nowhere(first: int) -> bool:
        counts = [ground.counts[first]] if ground.counts[first] else range(1, MOST_STEPS + 1)
        return not all(landings_by(ground, start, first, count) for count in counts)

    return start != ground.way_out and all(map(leads_nowhere, NEIGHBOURS[start]))


def landings_by(ground: Ground, start: int, first: int, count: int) -> int:
    """The same, for the paths whose first step is `first`, if that tile has this count.

    Four steps, of which the first and last are no wall, cross two walls at most. So the limit
    on walls in a row needs no test of its own.
    """
    _, walls, own, others, way_out, up_to, step_off = ground
    if (walls | others) >> first & 1:
        return 0
    found = 0
    for end, trodden in _walks(start, first, count, way_out, up_to, step_off):
        if not trodden & others:
            found |= end
    return found & ~(walls | own)


@cache
def _walks(
    start: int, first: int, count: int, way_out: int, up_to: bool, step_off: bool
) -> tuple[tuple[int, int], ...]:
    """Each walk over a bare map, as the bit of its end and the bits of its steps."""
    most = count or MOST_STEPS
    walks = set()
    for path in _paths((start, first), most):
        steps, trodden = len(path) - 1, sum(1 << index for index in path[1:])
        if path[-1] == way_out and steps + step_off <= most:
            walks.add((1 << OUT, trodden))
        may_stop = steps == most or up_to or count == UNREAD
        if may_stop and (step_off or path[-1] != way_out):
            walks.add((1 << path[-1], trodden))
    return tuple(walks)


def _paths(path: tuple[int, ...], most: int) -> Iterator[tuple[int, ...]]:
    yield path
    if len(path) <= most:
        for step in NEIGHBOURS[path[-1]]:
            if step not in path:
                yield from _paths((*path, step), most)


def why_not(ground: Ground, start: int, end: int) -> tuple[str, int | None]:
    """Why `end` is out of reach, and the first step of the likeliest try if its count is why."""
    goal = CELLS[ground.way_out if end == OUT else end]

    def steps_from(index: int) -> int:
        return abs(CELLS[index].column - goal.column) + abs(CELLS[index].row - goal.row)

    if steps_from(start) > MOST_STEPS:
        return "too-far", None
    if landings(ground._replace(others=0), start) >> end & 1:
        return "pawn-in-way", None
    towards = [first for first in NEIGHBOURS[start] if steps_from(first) < steps_from(start)]
    for first in towards:
        if not (ground.walls | ground.others) >> first & 1 and ground.counts[first] != UNREAD:
            return "count", first
    if any(ground.walls >> first & 1 for first in towards):
        return "wall-first", None
    return "pawn-in-way" if any(ground.others >> first & 1 for first in towards) else "", None
