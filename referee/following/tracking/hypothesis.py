"""One history that might be the true one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from referee.following.seats import Seats
from referee.following.tracking.appearance import Offence, Table
from referee.history import GameHistory
from referee.pieces import Cell
from referee.rules import Move, Position
from referee.verdicts import Moved

Record = tuple[tuple[int, str], ...]
"""Each step's player and move. A correction has no text."""


def record_of(history: GameHistory) -> Record:
    return tuple(
        (step.before.to_move, step.cause.move if isinstance(step.cause, Moved) else "")
        for step in history.steps
    )


def shared(one: Record, other: Record) -> int:
    """For how many steps they agree."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


class Ply(NamedTuple):
    move: Move | None
    """None for a correction."""
    before: Position[Any]
    inferred: bool = False
    bearing: float | None = None
    shown_on: Cell | None = None
    forced: bool = False
    """A foul that play went on from."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.move.deed.cells if self.move else ()


@dataclass
class Hypothesis:
    """Never changed once it is in the beam."""

    position: Position[Any]
    table: Table
    """With the offence, if one stands."""
    turns: tuple[Ply, ...]
    record: Record
    seats: Seats
    spent: float = 0.0
    """The cost of its moves, and of readings that have since been replaced."""
    misfits: Mapping[Cell, float] = field(default_factory=dict)
    """The cost of the readings that still stand."""
    offence: Offence | None = None
    offender: float | None = None
    """The bearing of the arm."""
    unarmed: bool = False
    """Arms show on this table, but none of them can have made the offence."""
    idled: bool = False
    """Since its last move an arm has come and gone, and done nothing."""
    in_hand: Cell | None = None
    """Where a piece was picked up, with no move made since."""
    pondered: int = 0
    """How many of its moves were made with a piece that had been held."""
    mended: str | None = None
    """The latest foul that was put right."""
    lifted_from: Record | None = None
    """Its record until a move was taken back on the table."""
    hidden: Mapping[Cell, int] = field(default_factory=dict)
    """Where it has changed a cell that is still covered, and how many turns it had then."""
    old_turns: int = 0
    """How many of its turns were made before the latest reach."""

    def copy(self) -> Hypothesis:
        """Many times quicker than the library's, and a search is mostly copying."""
        twin = object.__new__(Hypothesis)
        vars(twin).update(vars(self))
        return twin

    @property
    def cost(self) -> float:
        return self.spent + sum(self.misfits.values())

    @property
    def plays_on(self) -> bool:
        """Past a foul."""
        return any(turn.forced for turn in self.turns)

    @property
    def is_innocent(self) -> bool:
        return not (self.offence or self.plays_on)

    @property
    def played_since_foul(self) -> int:
        since = takewhile(lambda turn: not turn.forced, reversed(self.turns))
        return sum(bool(turn.shown_on) for turn in since)

    @property
    def misses_its_player(self) -> bool:
        """Whether a third or fourth is to move, whose turns have all been unseen."""
        player = self.position.to_move
        own = [turn for turn in self.turns if turn.before.to_move == player] if player > 2 else []
        return bool(own) and all(turn.inferred for turn in own)

    def follows(self, said: Record) -> bool:
        return self.record[: len(said)] == said

    @property
    def course(self) -> list[tuple[Cell, ...]]:
        """Where each move was made, whatever the piece was and whoever made it."""
        return [turn.cells for turn in self.turns if turn.cells]

    @property
    def taken_back(self) -> Record:
        """The steps that were lifted off the table, if no other has been made since."""
        was, kept = self.lifted_from or (), len(self.record)
        return was[kept:] if was[:kept] == self.record else ()

    def lifts(self, said: Record) -> bool:
        was = self.lifted_from
        return was is not None and was[: len(said)] == said and not self.follows(said)
