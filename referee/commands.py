"""What players can tell the referee, by key, button or page."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Undo:
    """Take back the standing foul; or else the latest move or correction, with its result."""


@dataclass(frozen=True)
class Declare:
    """Make a move that the camera cannot see, or did not."""

    move: str = ""
    """In notation. Empty is the game's unseen move: a draw in Roots, a pass in Maze."""


@dataclass(frozen=True)
class Accept:
    """Go on from the table as it stands; or yes to what the referee has just offered."""


@dataclass(frozen=True)
class Correct:
    """Put one fact right, such as `("c3", "NE")`, `("c3", "empty")` or `("hand 2", "5")`."""

    name: str
    value: str


@dataclass(frozen=True)
class Repeat:
    """Say the last thing again."""


@dataclass(frozen=True)
class Pause:
    """Stop judging, or start again."""


@dataclass(frozen=True)
class EndGame:
    """Stop here, with the result that the rules give."""


@dataclass(frozen=True)
class NewGame:
    """Drop the game in hand. The game and the players hold for the next game only."""

    game: str | None = None
    players: int | None = None
    rules: frozenset[str] | None = None


class Reply(StrEnum):
    YES = "yes"
    NO = "no"
    LEGAL = "legal"
    """To a foul: the move counts as it was seen."""
    MISREAD = "misread"
    """To a foul: the camera read it wrongly, and the nearest legal move counts."""
    TAKEN_BACK = "taken-back"
    """To a foul: it is no longer there, whatever the camera reads."""
    TILES_LEFT = "tiles-left"
    """To a win that rests on a count: the winner still holds a tile."""


@dataclass(frozen=True)
class Answer:
    """One of `Follower.replies`."""

    reply: Reply


@dataclass(frozen=True)
class Name:
    """In the order of the turns of the game under way, or else of the next. Empty is unnamed."""

    names: tuple[str, ...]


Command = Undo | Declare | Accept | Correct | Repeat | Pause | EndGame | NewGame | Answer | Name
