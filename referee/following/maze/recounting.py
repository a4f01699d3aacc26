"""What the players' moves tell of tiles that were misread, or never read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import cast

from referee.following.maze.tiles import counts_of
from referee.following.observation import Observation, beside, distance
from referee.games.maze.moves import Pass, Walk, map_text, parse_map
from referee.games.maze.paths import CELLS, INDEX, MOST_STEPS, UNREAD
from referee.games.maze.rules import Maze
from referee.history import GameHistory, Step
from referee.pieces import Cell, Odds
from referee.verdicts import Learnt, Moved

LIKELIEST, CONCEIVABLE = 0.5, 0.005
MOST_UNREAD = 3  # tiles, whose every count is tried
RARER_FOUL = 0.02  # a count so likely explains a walk better than a slip that ends just there
RARER_DETOUR = 4  # than a walk that takes the shortest way, by each one that is open


def first_tile(sight: Observation, walk: Walk | None, cell: Cell) -> Odds | None:
    """After a single step the pawn hides that tile, so its last reading must serve."""
    return sight.earlier(cell) if walk and cell == walk.end else sight.now.get(cell)


def recounted(
    position: Maze,
    sight: Observation,
    move: Walk | Pass,
    *,
    played_on: bool,
    walked: Sequence[Step] = (),
) -> tuple[Learnt] | None:
    """Only the first tile of a walk counts, so only those beside a pawn are in question.

    No count is taken that would make a foul of one of the steps that were `walked`.
    """
    walk = move if isinstance(move, Walk) else None
    starts = [walk.start] if walk else position.pawns[position.to_move - 1]
    on_map = dict(zip(CELLS, parse_map(position.setup.options["map"]), strict=True))
    for cell in (cell for start in starts for cell in beside(start) if cell in on_map):
        seen = counts_of(first_tile(sight, walk, cell))
        for count in (n for n in seen if n not in (UNREAD, on_map[cell])):
            enough = CONCEIVABLE / 2 if played_on else _enough_to_excuse(walk, cell, count)
            fits = seen[count] > enough and not position.amended(cell.name, str(count)).foul(move)
            if fits and not any(_rules_out(step, cell, count) for step in walked):
                counts = map_text([*(on_map | {cell: count}).values()])
                return (Learnt(position.setup.with_options(map=counts)),)
    return None


def _rules_out(step: Step, cell: Cell, count: int) -> bool:
    if not isinstance(step.cause, Moved) or step.cause.forced:
        return False
    before = cast(Maze, step.before)
    move = before.move(step.cause.move)
    return isinstance(move, Walk) and bool(before.amended(cell.name, str(count)).foul(move))


def _enough_to_excuse(walk: Walk | None, first: Cell, count: int) -> float:
    """The chance of this count on the walk's first tile."""
    if walk is None or walk.end is None:
        return RARER_FOUL
    detour = count > distance(walk.start, walk.end)
    return (LIKELIEST if first == walk.end else RARER_FOUL) * (RARER_DETOUR if detour else 1)


def must_pass(history: GameHistory, position: Maze) -> bool:
    """Whatever the unread tiles count, as far as the player's passes leave that open."""
    player = position.to_move
    if position.walls_left[player - 1] or position.foul(Pass()):
        return False
    firsts = {cell for pawn in position.pawns[player - 1] for cell in beside(pawn)} - position.walls
    unread = [INDEX[c] for c in firsts if c in INDEX and position.counts[INDEX[c]] == UNREAD]
    passes = [
        cast(Maze, step.before)
        for step in history.steps
        if isinstance(step.cause, Moved) and step.cause.move == str(Pass())
        if step.before.to_move == player and step.before is not position
    ]
    if not passes or len(unread) > MOST_UNREAD:
        return position.stuck(player)
    tried = product(range(1, MOST_STEPS + 1), repeat=len(unread))
    guesses = (dict(zip(unread, counts, strict=True)) for counts in tried)
    maps = (tuple(guess.get(i, n) for i, n in enumerate(position.counts)) for guess in guesses)
    possible = [c for c in maps if all(replace(each, counts=c).stuck(player) for each in passes)]
    return all(replace(position, counts=c).stuck(player) for c in possible or [position.counts])
