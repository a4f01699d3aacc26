"""The steps between a pawn's start and its end, for whoever has to carry the move out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from referee.games.maze.moves import Walk
from referee.games.maze.paths import CELLS, INDEX, MOST_STEPS, NEIGHBOURS, UNREAD, Ground
from referee.games.maze.rules import Maze, MazeMove
from referee.opponent.interface import Advice

Way = tuple[int, ...]


def advice(position: Maze, move: MazeMove) -> Advice:
    """For a legal move."""
    path = _simplest_way(position, move) if isinstance(move, Walk) else None
    return Advice(str(move), move.deed, tuple(CELLS[i] for i in path) if path else move.deed.cells)


def _simplest_way(position: Maze, walk: Walk) -> Way:
    ground = position.ground(position.to_move)
    end = ground.way_out if walk.end is None else INDEX[walk.end]

    def awkwardness(way: Way) -> tuple[bool, int, int]:
        steps = [after - before for before, after in pairwise(way)]
        unread = any(ground.counts[first] == UNREAD for first in way[1:2])
        return unread, sum(a != b for a, b in pairwise(steps)), len(way)

    ways = (way for way in _wanderings(ground, (INDEX[walk.start],)) if way[-1] == end)
    return min((way for way in ways if _counts_out(ground, way, walk.end is None)), key=awkwardness)


def _wanderings(ground: Ground, way: Way) -> Iterator[Way]:
    yield way
    barred = ground.others | (ground.walls if len(way) == 1 else 0)
    for step in NEIGHBOURS[way[-1]] if len(way) <= MOST_STEPS else ():
        if step not in way and not barred >> step & 1:
            yield from _wanderings(ground, (*way, step))


def _counts_out(ground: Ground, way: Way, leaves: bool) -> bool:
    steps = len(way) - 1
    if not steps:
        return leaves
    count = ground.counts[way[1]] or 1  # all that an unread tile is sure to give
    if leaves:
        return steps + ground.step_off <= count
    return steps <= count if ground.up_to else steps == count
