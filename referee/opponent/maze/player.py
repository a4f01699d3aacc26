"""Choosing a Maze move, at three levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from referee.games.maze.moves import Wall
from referee.games.maze.paths import CELLS, INDEX, NEIGHBOURS, OUT, SIZE, UNREAD
from referee.games.maze.rules import Maze
from referee.opponent.interface import Advice, Stop, Unsure
from referee.opponent.maze.race import MOVE
from referee.opponent.maze.search import (
    DECIDED,
    LAY,
    MoveSearch,
    Node,
    OutOfTimeError,
    Turn,
    as_move,
)
from referee.opponent.maze.ways import advice
from referee.pieces import Cell
from referee.verdicts import Level

CENTRE = Cell(SIZE // 2, SIZE // 2)
BLUR = {Level.EASY: 1.2 * MOVE, Level.MEDIUM: 0.3 * MOVE}
"""By how much the lower levels misjudge each move: a standard deviation."""
DEEPEST = 10  # turns
DEEPEST_FOR_WALLS = 2  # in the opening, where each line needs distances of its own
SETTLED_FROM, SETTLED_FOR = 6, 4  # from this depth, a move that stayed best this long is played
HASTE = 1.2  # a block only puts the other player off, while ground gained is kept
STALLING = 6  # own moves
REPEATING = MOVE // 2  # the cost for each time that a position has been seen before


def choose(
    position: Maze, level: Level, stop: Stop, earlier: Sequence[Maze] = ()
) -> Advice | Unsure:
    """The same position and number of nodes always give the same move.

    No rule forbids repeating, so it needs the `earlier` positions to keep from going in circles.
    """
    if not position.walls and not position.foul(Wall(CENTRE)):
        # Nobody's seat is known until a wall is laid, and the centre is the same from all.
        return advice(position, Wall(CENTRE))
    search = MoveSearch(position, stop, HASTE)
    random = Random(f"{search.root} {len(earlier)}")
    if not (turns := _noticed(search, level)):
        pawns = position.pawns[position.to_move - 1]
        beside = {first for pawn in pawns for first in NEIGHBOURS[INDEX[pawn]]}
        return Unsure(tuple(CELLS[i] for i in sorted(beside) if position.counts[i] == UNREAD))
    if position.stuck(1) and position.stuck(2):
        # Passing with a wall in hand would go on for ever, and no tie would be offered.
        turns = search.lays() or turns
    seen = Counter(map(Node.of, earlier))
    tolls = {turn: REPEATING * seen[search.root.after(turn)] for turn in turns}
    if level is Level.HARD:
        turns = _sporting(search, turns, position, earlier)
        turn = _deepened(search, turns, tolls)
    else:
        turn = max(turns, key=lambda turn: turn[0] - tolls[turn] + random.gauss(0, BLUR[level]))
    return advice(position, as_move(turn))


def _noticed(search: MoveSearch, level: Level) -> list[Turn]:
    """The lower levels never miss the exit, and lay their last wall only for want of a move."""
    if level is Level.HARD:
        return search.candidates()
    if walks := search.walks():
        return [turn for turn in walks if turn[2] == OUT] or walks
    if level is Level.EASY and search.root.my_walls:
        return [(0, LAY, cell) for cell in search.root.wall_sites()]
    return search.candidates()


def _sporting(
    search: MoveSearch, turns: list[Turn], position: Maze, earlier: Sequence[Maze]
) -> list[Turn]:
    """A pawn could sit on the other's exit for ever. In a lost race, it gives way after a while."""
    own = [each for each in earlier if each.to_move == position.to_move and not each.laying_walls]
    if len(own) < STALLING or not search.is_stalling(Node.of(own[-STALLING])):
        return turns
    home = INDEX[position.homes[position.to_move - 1]]
    leaving = [turn for turn in turns if turn[1] == home]
    return leaving or [turn for turn in turns if turn[2] != home] or turns


def _deepened(search: MoveSearch, turns: list[Turn], tolls: dict[Turn, int]) -> Turn:
    """Ever deeper, with the best so far kept first, so that it can be stopped at any time."""
    turns = sorted(turns, key=lambda turn: tolls[turn] - turn[0])
    bests: list[Turn] = []
    deepest = DEEPEST_FOR_WALLS if search.root.laying_walls else DEEPEST
    with suppress(OutOfTimeError):
        for depth in range(2, deepest + 1) if len(turns) > 1 else ():
            best = search.worth(turns[0], depth) - tolls[turns[0]]
            for turn in turns[1:]:
                score = search.worth(turn, depth, best + tolls[turn]) - tolls[turn]
                if score > best:
                    best = score
                    turns.remove(turn)
                    turns.insert(0, turn)
            if best < -DECIDED and bests:
                return bests[-1]  # lost against best play: run on, and hope for less
            bests.append(turns[0])
            if best > DECIDED or (depth >= SETTLED_FROM and len(set(bests[-SETTLED_FOR:])) == 1):
                break
    return turns[0]
