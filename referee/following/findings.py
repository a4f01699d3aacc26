"""What can be concluded from setting the table beside the game."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from referee.pieces import Cell
from referee.rules import Foul, Move, News
from referee.verdicts import NoticeKind, Verdict

HESITATION = 0.6  # seconds given to a doubt, in case it clears
PASSING = 2.0  # seconds for which a head may pass for bare table
PATIENCE = 4.0  # seconds before asking the players anything
THINKING = 20.0  # ...or before asking for a piece that its owner holds


@dataclass(frozen=True)
class Play:
    move: Move
    inferred: bool = False
    bearing: float | None = None
    forced: bool = False


@dataclass(frozen=True)
class Agrees:
    unsure: frozenset[Cell] = frozenset()
    """Cells where a move may yet come clear."""


@dataclass(frozen=True)
class Plays:
    plays: tuple[Play, ...]
    unexplained: frozenset[Cell] = frozenset()
    wait: float = 0.0
    first: tuple[Verdict, ...] = ()
    """What has to be believed for the moves to be legal."""
    then: tuple[Verdict, ...] = ()
    afresh: bool = False


@dataclass(frozen=True)
class Revised:
    """The game was wrong, not the table."""

    verdicts: tuple[Verdict, ...]
    wait: float = 0.0
    afresh: bool = False
    """None of the rival histories reckoned with this."""


@dataclass(frozen=True)
class Lifted:
    """The latest move has been taken back."""

    wait: float = 0.0
    afresh: bool = False
    borne_out: bool = False
    """Another move has been made in its place."""


@dataclass(frozen=True)
class FoulSeen:
    move: str
    foul: Foul
    bearing: float | None = None
    wait: float = 0.0
    offer: Verdict | None = None
    """A notice or a question to follow it."""


@dataclass(frozen=True)
class Unclear:
    """No verdict yet. The news is told once, if this lasts."""

    news: News
    wait: float = PATIENCE


@dataclass(frozen=True)
class Unexplained:
    """The table differs from the game in a way that no few moves explain."""

    cells: frozenset[Cell]


@dataclass(frozen=True)
class Upset:
    """The game's pieces on these cells have been swept off."""

    cells: frozenset[Cell]
    amiss: frozenset[Cell] = frozenset()
    """Where one has been put back otherwise than it lay."""


@dataclass(frozen=True)
class Gone:
    """The game is no longer on the table."""

    mistaken: bool = False
    """It never was."""
    replaced: bool = False
    """The next is being set up in its place."""


Finding = Agrees | Plays | Revised | Lifted | FoulSeen | Unclear | Unexplained | Upset | Gone


def cannot_see(cells: Iterable[Cell]) -> Unclear:
    return Unclear(News(NoticeKind.CANNOT_SEE, cells=tuple(sorted(cells))))
