"""What every game provides, in words that belong to no one game."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Generic, Self, TypeVar, cast

from referee.notation import cell_name, quoted, tidy
from referee.pieces import BLANK, Cell, Sides
from referee.view import Result, View

DISTURBED = "disturbed"
"""The foul, in any game, of changing a piece that has been played. Only a camera sees it."""
_FORFEIT = re.compile(r"(resign|timeout)s?(?: (?:player )?([0-9]))?")


class RefereeError(ValueError):
    """Its message is one line for the user, with the cause and the cure."""


class SetupError(RefereeError):
    """No such game, house rule, number of players or map."""


class InvalidMoveError(RefereeError):
    """Text that is not a move at all."""


class IllegalMoveError(RefereeError):
    """A move that the rules forbid."""

    def __init__(self, foul: Foul) -> None:
        super().__init__(f"illegal move: {foul.rule}")
        self.foul = foul


@dataclass(frozen=True)
class Setup:
    """All that is settled before the first move."""

    game: str
    players: int = 2
    rules: frozenset[str] = frozenset()
    """House rules."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The game's own header lines, such as `grid` or `map`."""

    def with_options(self, **options: str) -> Setup:
        return replace(self, options={**self.options, **options})


@dataclass(frozen=True)
class Foul:
    """A broken rule, with what it takes to explain it. `Game.reasons` says which fields count."""

    rule: str
    cells: tuple[Cell, ...] = ()
    """The cell at fault comes first."""
    reason: str = ""
    """Which way the rule was broken, where there are several."""
    sides: Sides = BLANK
    number: int | None = None


@dataclass(frozen=True)
class News:
    """Something worth saying that is no foul. `Game.news` and `verdicts.NOTICES` list the kinds."""

    kind: str
    player: int | None = None
    number: int | None = None
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Deed:
    """A move as it would be told aloud. `Game.deeds` lists the kinds."""

    kind: str
    cells: tuple[Cell, ...] = ()
    strokes: Sides = BLANK


class Move(ABC):
    """Frozen and hashable; `str` gives its notation."""

    @property
    @abstractmethod
    def deed(self) -> Deed: ...


@dataclass(frozen=True)
class End(Move):
    """The players agree to stop. Every game allows it, and none lists it."""

    def __str__(self) -> str:
        return "end"

    @property
    def deed(self) -> Deed:
        return Deed("end")

    @property
    def news(self) -> tuple[News, ...]:
        return ()

    def outcome(self, position: Position[Any]) -> Position[Any]:
        return position.ended()


class Loss(StrEnum):
    RESIGN = "resign"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Forfeit(End):
    """The game ends, and one player has lost it, whoever's turn it is."""

    loss: Loss
    player: int

    @classmethod
    def named(cls, text: str, to_move: int) -> Forfeit | None:
        found = _FORFEIT.fullmatch(text)
        return cls(Loss(found[1]), int(found[2] or to_move)) if found else None

    def __str__(self) -> str:
        return f"{self.loss} {self.player}"

    @property
    def news(self) -> tuple[News, ...]:
        return (News(self.loss, self.player),)

    def outcome(self, position: Position[Any]) -> Position[Any]:
        return position.lost_by(self.player)


M = TypeVar("M", bound=Move)


class Position(ABC, Generic[M]):
    """A game between two moves. It is frozen, so undoing is keeping the one before."""

    setup: Setup
    to_move: int
    """Players count from 1."""
    result: Result | None

    @abstractmethod
    def parse(self, text: str) -> M:
        """The move that lower-case, single-spaced text names. Raises InvalidMoveError."""

    @abstractmethod
    def legal_moves(self) -> Iterator[M]: ...

    @abstractmethod
    def foul(self, move: M) -> Foul | None:
        """Why the move is forbidden, or None if it is legal."""

    @abstractmethod
    def play_unchecked(self, move: M) -> Self:
        """Also takes a foul that the players accepted, provided that `can_force` allows it."""

    @abstractmethod
    def can_force(self, move: M) -> bool:
        """Whether the game could go on from this move, legal or not."""

    @abstractmethod
    def ended(self) -> Self:
        """After the players agree to stop."""

    @abstractmethod
    def news(self, move: M) -> tuple[News, ...]:
        """What playing the move here would bring about, the result apart."""

    @abstractmethod
    def amended(self, name: str, value: str) -> Self:
        """With one fact, such as a cell, put right. Takes lower case; raises RefereeError."""

    @abstractmethod
    def view(self) -> View: ...

    @property
    def deadlocked(self) -> bool:
        """Nobody can make headway any more, so the referee offers to end the game."""
        return False

    def play_with_news(self, move: M) -> tuple[Self, tuple[News, ...]]:
        """For a game whose `news` plays the move, to play it only once."""
        return self.play_unchecked(move), self.news(move)

    def lost_by(self, player: int) -> Self:
        """After a forfeit. A game for more than two says which of the others wins."""
        first, *more = (each for each in range(1, self.setup.players + 1) if each != player)
        return cast(Self, replace(cast(Any, self), result=Result(None if more else first)))

    def cell_values(self, cell: Cell) -> tuple[str, ...]:
        """What `amended` can set the cell to."""
        return ()

    def piece_moved(self, player: int, start: Cell | None, end: Cell | None) -> tuple[str, str]:
        """The amendment that moves one of a player's pieces. None is off the board.

        Raises RefereeError.
        """
        raise RefereeError("No piece moves in this game.")

    def destinations(self, cell: Cell) -> tuple[Cell | None, ...]:
        """Where the piece on a cell could go, were it its owner's turn. None is off the board."""
        return ()

    def move(self, text: str) -> M | End:
        """The move that text names, however it was typed. Raises InvalidMoveError."""
        text = tidy(text)
        if forfeit := Forfeit.named(text, self.to_move):
            if not 1 <= forfeit.player <= self.setup.players:
                raise InvalidMoveError(f"this game has no Player {forfeit.player}")
            return forfeit
        return End() if text == "end" else self.parse(text)

    def play(self, move: M) -> Self:
        """Raises IllegalMoveError."""
        if foul := self.foul(move):
            raise IllegalMoveError(foul)
        return self.play_unchecked(move)


@dataclass(frozen=True)
class Game:
    """One entry of `referee.games.GAMES`."""

    name: str
    title: str
    players: range
    house_rules: Mapping[str, str]
    """Each name with what it changes."""
    options: tuple[str, ...]
    """The header lines that it takes besides `game`, `players` and `rules`."""
    deeds: tuple[str, ...]
    reasons: tuple[tuple[str, str], ...]
    """Every `(Foul.rule, Foul.reason)` that it can give."""
    news: tuple[str, ...]
    opening: Callable[[Setup], Position[Any]]
    defaults: Mapping[str, str] = field(default_factory=dict)
    """Built-in values of those options that an owner may correct, in a file of the game's name."""
    printed_board: bool = False
    """It is played on a printed board of its own, and not with GEMJI tiles."""

    def check(self, setup: Setup) -> None:
        """Raises SetupError for players or house rules that this game does not have."""
        if setup.players not in self.players:
            low, high = self.players[0], self.players[-1]
            allowed = f"{low}" if low == high else f"{low} to {high}"
            raise SetupError(f"{self.title} is for {allowed} players, not {setup.players}")
        for rule in sorted(setup.rules - self.house_rules.keys()):
            choices = ", ".join(self.house_rules)
            raise SetupError(f"{self.title} has no house rule {quoted(rule)}: try {choices}")


def relocated(cells: Iterable[Cell], start: Cell | None, end: Cell | None, most: int) -> str:
    """One player's pieces as an amendment lists them, with one moved. Raises RefereeError."""
    moved = list(cells)
    if start and start not in moved:
        raise RefereeError(f"That player has no piece on {cell_name(start)}.")
    if start:
        moved.remove(start)
    elif len(moved) >= most:
        raise RefereeError("All of that player's pieces are on the board already.")
    return " ".join(map(cell_name, [*moved, end] if end else moved)) or "none"
