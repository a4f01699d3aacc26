"""What a game provides so that the referee can play it, hint at it and look back on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from referee.history import Step
from referee.pieces import Cell
from referee.rules import Deed
from referee.verdicts import Level

Stop = Callable[[int], bool]
"""Asked now and then, with the number of positions searched so far, whether to stop thinking."""


@dataclass(frozen=True)
class Advice:
    move: str
    deed: Deed
    path: tuple[Cell, ...] = ()
    """A piece's start and each of its steps; or the one cell on which to lay something."""


@dataclass(frozen=True)
class Unsure:
    """Every move hangs on what these cells hold, and they have not been read."""

    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class TurningPoint:
    step: int
    """Its index among the game's steps."""
    player: int
    played: str
    better: str
    path: tuple[Cell, ...]
    """Of the better move."""
    cost: float | None
    """In moves; None where it let a forced win go, or allowed one."""


class Player(Protocol):
    """For a game with nothing hidden. The position must have no result."""

    def __call__(
        self, position: Any, level: Level, stop: Stop, earlier: Sequence[Any] = ()
    ) -> Advice | Unsure: ...


@dataclass(frozen=True)
class Adviser:
    """One entry of `referee.opponent.ADVISERS`."""

    choose: Player | None = None
    review: Callable[[Sequence[Step]], list[TurningPoint]] | None = None
    fits: Callable[[Any], dict[str, list[Advice]]] | None = None
    """For a game with hidden hands: each kind of piece, with the moves that it could make."""

    @property
    def can_play(self) -> bool:
        return self.choose is not None

    @property
    def has_hints(self) -> bool:
        return self.can_play or self.fits is not None
