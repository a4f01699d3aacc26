"""Whose corner and whose pawn is whose, which cannot be seen from above."""

from __future__ import annotations

from typing import cast

from referee.following.findings import Revised
from referee.following.maze import start
from referee.following.observation import Observation
from referee.following.seats import Seats, apart
from referee.games.maze.moves import Walk
from referee.games.maze.rules import CORNERS, PAWNS, Maze
from referee.history import GameHistory
from referee.verdicts import Corrected, Learnt, Moved

OWN_SIDE = 80.0  # degrees from the seat that goes with a corner
ENOUGH_WALLS = 4  # for the arms that laid them to outvote a wrong one


def pawns_have_moved(history: GameHistory) -> bool:
    steps = (step.cause for step in history.steps)
    return any(not isinstance(cause, Moved) or cause.deed.kind != "wall" for cause in steps)


def seats_fit(history: GameHistory, sight: Observation) -> bool | None:
    """Whether each player sits by the corner that the game gives them; None if arms don't tell."""
    seats, placement = Seats.of(history).bearings, history.placement
    if (human := history.human) and human in seats:
        # One arm lays every wall, and the referee's seat is the empty one across the table.
        seats = {human: seats[human], 3 - human: seats[human] + 180}
    if len(seats) < 2 or len(history.steps) < ENOUGH_WALLS or placement is None:
        return None
    arms = ((move.bearing, seats[move.player]) for move in history.moves)
    astray = sum(arm is not None and apart(arm, seat) > OWN_SIDE for arm, seat in arms)
    # Once the map or the players have changed sides, either corner may be either's.
    if sight.turned or (astray > 1 and not human):
        return None
    home = start.TO_HOME + 180 * (cast(Maze, history.position).homes != CORNERS)
    first, second = (apart(placement.bearing(seats[p], sight.board.north), home) for p in (1, 2))
    if min(first, second) > OWN_SIDE or max(first, second) < 180 - OWN_SIDE:
        return None
    return first < second


def first_corner(history: GameHistory) -> str:
    """Player 1's. Cells are named from the seat that the first wall came from."""
    return "a7" if history.human == 2 else "g1"


def swapped(history: GameHistory) -> Learnt:
    """The cells keep their names, since walls are logged under them."""
    position = cast(Maze, history.position)
    return Learnt(position.setup.with_options(start=position.homes[1].name))


def misjudged(history: GameHistory, sight: Observation, walk: Walk) -> Revised | None:
    """Where it was only a guess whose pawn that is, the move settles it."""
    position = cast(Maze, history.position)
    if position.owners.get(walk.start) == position.to_move:  # The corners have just been swapped.
        return Revised((), afresh=True)
    if not pawns_have_moved(history):
        return None if seats_fit(history, sight) else Revised((swapped(history),), afresh=True)
    if walk.start not in history.unsure:
        return None
    if not history.moves:
        return Revised((Corrected({"turn": str(position.opponent)}),), afresh=True)
    mine, theirs = (list(position.pawns[p - 1]) for p in (position.to_move, position.opponent))
    others = [cell for cell in mine if cell in history.unsure and cell not in CORNERS]
    if walk.start in CORNERS or not (others or (len(mine) < PAWNS and len(theirs) > 1)):
        return None
    theirs.remove(walk.start)
    mine = [walk.start, *(cell for cell in mine if cell not in others[:1])]
    pawns = {position.to_move: mine, position.opponent: theirs + others[:1]}
    facts = {f"pawns {p}": " ".join(c.name for c in cells) for p, cells in pawns.items()}
    return Revised((Corrected(facts, (walk.start,)),), afresh=True)
