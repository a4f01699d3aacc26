"""What a game must supply to be tracked: its moves, its plausible fouls, and how it looks.

Costs are minus the logarithm of a probability, beside a legal move that is plainly seen.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from referee.following.findings import Revised
from referee.following.observation import Observation
from referee.history import GameHistory
from referee.pieces import Cell
from referee.rules import Foul, Move, News, Position
from referee.verdicts import Verdict

MISSED = 3.5  # a piece is there, and none is read
MISTAKEN = 6.0  # a piece is read as the one most like it
PHANTOM = 8.0  # any other misreading
UNNOTICED = 6.0  # a cell was handled, and does not look changed

Look = Hashable
"""All that matters about a cell, as seen from above. None is a cell with nothing on it."""
Table = Mapping[Cell, Look]
"""Without the cells that have nothing on them."""
P = TypeVar("P", bound=Position[Any])


def with_changes(table: Table, changes: Mapping[Cell, Look]) -> Table:
    return {cell: look for cell, look in {**table, **changes}.items() if look is not None}


class Attempt(NamedTuple):
    move: Move
    changes: Mapping[Cell, Look]
    """What it leaves on each cell that it touches. The last is where it shows."""
    cost: float = 0.0


@dataclass(frozen=True)
class Offence:
    """A foul as it lies on the table."""

    text: str
    foul: Foul
    changes: Mapping[Cell, Look]
    """What it leaves on each cell that it touches. The last is where it shows."""
    move: Move | None = None
    """None for a piece that was disturbed."""
    cost: float = 0.0
    """Beyond that of any foul."""
    offer: Verdict | None = None

    @property
    def shown_on(self) -> Cell:
        return [*self.changes][-1]


class Appearance(ABC, Generic[P]):
    """Made anew for each board. All cells are the game's own."""

    unseen_question: ClassVar[str | None] = None
    """What to ask when it is only a guess that a player made the unseen move."""
    rests_on_turns: ClassVar[frozenset[str]] = frozenset({"turn"})
    """The rules that would seem to be broken if a move had been overlooked."""
    has_faces: ClassVar[bool] = True
    """Whether the strokes of a piece that was played bear on later moves."""

    def __init__(self, history: GameHistory, sight: Observation) -> None:
        self.history, self.sight = history, sight

    @abstractmethod
    def odds(self) -> Mapping[Cell, Mapping[Look, float]]:
        """What was read. Covered cells, and those that are surely bare, may be left out."""

    @abstractmethod
    def table(self, position: P) -> Table: ...

    @abstractmethod
    def state(self, position: P) -> Hashable:
        """What the rest of the game hangs on, and the table does not show."""

    @abstractmethod
    def moves(self, position: P, cells: Collection[Cell]) -> Iterable[Attempt]:
        """The moves that would show on one of these cells. Any illegal ones are passed over."""

    @abstractmethod
    def fouls(self, position: P, read: Mapping[Cell, Look]) -> Iterable[Offence]:
        """The fouls that would leave one of these cells as it is read."""

    def picked_up(self, position: P, cells: Collection[Cell]) -> Mapping[Cell, Look]:
        """Those of the cells from which a piece may be lifted to be moved, and what is left."""
        return {}

    def hints(self) -> Table:
        """Where a piece that has gone may have come down, though none is read."""
        return {}

    def hangs_on(self, position: P, offence: Offence) -> set[Cell]:
        """Cells in doubt elsewhere, which may show that this is no foul."""
        return set()

    def misreading(self, cell: Cell, table: Table, read: Table) -> float:
        """The cost of a cell's being read for sure as something that it is not."""
        return PHANTOM if cell in read else MISSED

    def chance_of(self, position: P, offence: Offence) -> float:
        """That the piece which is there, whichever it is, breaks that rule."""
        return 1.0

    def unnoticed(self, was: Look, now: Look) -> float:
        return UNNOTICED

    def is_a_piece(self, look: Look) -> bool:
        """As against a place where one may be."""
        return look is not None

    def is_upright(self, look: Look) -> bool:
        """Whether a piece that looks so can have been picked up to be moved."""
        return look is not None

    def unseen(self, position: P) -> Attempt | None:
        """The move that leaves no mark, if it is legal."""
        return None

    def may_redo(self, move: Move) -> bool:
        """Whether its player may make this move again another way, until the next one is made."""
        return True

    def current(self, position: P) -> P:
        """With what the game has learnt since the position was reached."""
        return position

    def excuse(self, offence: Offence) -> Revised | None:
        """A mistake of the referee's, outside the moves, that would make this no foul."""
        return None

    def excuse_ignored(self, move: Move) -> tuple[Verdict, ...] | None:
        """What to believe, if a foul that the players have played on from can have been legal."""
        return None

    def remark(self, cells: Collection[Cell]) -> News | None:
        """What to say if these cells stay unlike the game, and nothing has been played."""
        return None
