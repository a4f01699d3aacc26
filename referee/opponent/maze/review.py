"""The moves that decided a game of Maze."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import cast

from referee.games.maze.rules import Maze
from referee.history import Step
from referee.opponent.interface import TurningPoint
from referee.opponent.maze.race import MOVE
from referee.opponent.maze.search import DECIDED, MoveSearch, as_move
from referee.opponent.maze.ways import advice
from referee.verdicts import Moved

DEPTH = 4  # turns; fixed, so that a game's review is always the same
MOST_POINTS = 3
LEAST_COST = MOVE // 2
SAFE_LEAD = 2 * MOVE  # taken to win about three games in four
MOST_REVIEWED = 200  # the last steps of a game, so that an endless one takes no longer


def review(steps: Sequence[Step]) -> list[TurningPoint]:
    """Those that threw away most of their player's chance of winning, in the order played."""
    slips = [slip for index in range(len(steps))[-MOST_REVIEWED:] if (slip := _slip(steps, index))]
    worst = sorted(slips, key=lambda slip: -slip[0])[:MOST_POINTS]
    return sorted((point for _, point in worst), key=lambda point: point.step)


def _slip(steps: Sequence[Step], index: int) -> tuple[float, TurningPoint] | None:
    moved, position = steps[index].cause, cast(Maze, steps[index].before)
    if not isinstance(moved, Moved) or position.result:
        return None
    search = MoveSearch(position)
    turns = [*search.walks(), *search.lays()]
    played = next((turn for turn in turns if str(as_move(turn)) == moved.move), None)
    if played is None:  # an accepted foul, or a move over a tile that was never read
        return None
    depth = 1 if position.laying_walls else DEPTH
    better = played
    best = got = search.worth(played, depth)
    for turn in search.candidates():
        if (score := search.worth(turn, depth, best)) > best:
            best, better = score, turn
    if best - got < LEAST_COST or not (lost := _chance(best) - _chance(got)):
        return None
    cost = None if max(best, -got) > DECIDED else round((best - got) / MOVE, 1)
    shown = advice(position, as_move(better))
    return lost, TurningPoint(index, position.to_move, moved.move, shown.move, shown.path, cost)


def _chance(score: int) -> float:
    return (1 + math.tanh(score / SAFE_LEAD / 2)) / 2
