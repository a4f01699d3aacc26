"""What the referee decides. Each is logged, and the log alone rebuilds the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from referee.commands import Command
from referee.pieces import Cell, Sides
from referee.placement import Placement
from referee.rules import Deed, Foul, News, RefereeError, Setup


class NoticeKind(StrEnum):
    """The kinds of `Notice` that any game can bring. `Game.news` lists each game's own."""

    CANNOT_SEE = "cannot-see"  # cells: unreadable for seconds, and a verdict hangs on them
    PLAYED_ON = "played-on"  # past a foul, or beyond explaining; Accept takes the table
    MATCH_TABLE = "match-table"  # cells: after a command, these must be put as the display shows
    TABLE_MATCHES = "table-matches"  # ...and now they are
    JOINED = "joined"  # player: a game under way was taken as it stands, and they are to move
    NEW_GAME = "new-game"  # the game in hand was dropped, and the referee waits for the next
    PAUSED = "paused"
    UNPAUSED = "unpaused"
    NOTHING_TO_UNDO = "nothing-to-undo"
    NOTHING_TO_ACCEPT = "nothing-to-accept"
    NO_GAME = "no-game"  # the command needs a game, and none has begun
    SETTING_UP = "setting-up"  # what looked like a game's first moves were none
    UPSET = "upset"  # cells: their pieces were swept off, and may be put back in any order
    CLEARED = "cleared"  # the table was cleared, and the referee waits for the next game
    REVISED = "revised"  # player: is to move; cells. The verdicts just before it mend a mistake
    PLAYERS = "players"  # number: so many people are playing, as their arms have shown
    OTHER_GAME = "other-game"  # the table shows `Notice.game`, but another game was chosen
    ANSWERED = "answered"  # a reply changed nothing, as the referee had guessed right


class Question(StrEnum):
    """The kinds of `Asked`. Each takes yes or no, and playing on leaves things as they stand."""

    DREW = "drew"  # player: did they draw? The draw and the move after it have been counted
    WHOSE_MOVE = "whose-move"  # player, cells: it came from another seat, and was counted as theirs
    CHANGED_MIND = "changed-mind"  # player, cells: their last move, made anew? It stands as a foul


NOTICES = tuple(NoticeKind)
WRONG_PLACE = "wrong-place"
"""The foul, in any game, of making another move for the referee than the one that it chose."""
CORRECTION = "correction"
"""The `move` of a `TookBack` that takes back a correction."""


@dataclass(frozen=True)
class Started:
    """A game begins, and with it a new log."""

    setup: Setup
    placement: Placement | None = None
    news: tuple[News, ...] = ()
    names: tuple[str, ...] = ()
    """In the order of turns, until a `Named` says otherwise."""
    seats: tuple[float | None, ...] = ()
    """The bearing at which each of these people sat in the game before."""


@dataclass(frozen=True)
class Named:
    """Who is which player, for the whole of this game. It is logged, and never spoken."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Moved:
    player: int
    move: str
    deed: Deed
    news: tuple[News, ...] = ()
    inferred: bool = False
    """A draw or pass that nobody declared: it must be said aloud."""
    forced: bool = False
    """A foul that the players accepted."""
    bearing: float | None = None
    """Where the arm came from: degrees clockwise from the top of the picture."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.deed.cells


@dataclass(frozen=True)
class Fouled:
    player: int
    """Whose turn it is."""
    move: str
    foul: Foul
    by: int | None = None
    """Whose arm it was, when that is sure."""
    seat: Sides | None = None
    """The side of the board that the arm came from, for saying "on your left"."""
    declared: bool = False
    """It came as a command, so there is nothing on the table to put right."""


@dataclass(frozen=True)
class Restored:
    """The table is back at the last legal position."""


@dataclass(frozen=True)
class Asked:
    question: News
    """Its kind is a `Question`."""


@dataclass(frozen=True)
class Finished:
    winner: int | None
    counted: bool = False
    """It rests on a count of hidden tiles, which `Reply.TILES_LEFT` disputes."""


@dataclass(frozen=True)
class TookBack:
    """The latest move or correction no longer counts, nor does a result that it brought."""

    player: int
    """Who is to move now."""
    move: str
    steps: int = 1
    """More than one when inferred draws or passes go with it. Zero takes back a foul."""
    lifted: bool = False
    """Seen on the table, rather than commanded."""
    revised: bool = False
    """The referee's own mistake. The notice `revised` follows, and speaks for it."""
    deed: Deed | None = None
    """What is taken back, where that was a move."""
    by: int | None = None
    """Whose move or foul it was."""


@dataclass(frozen=True)
class Corrected:
    """Facts of the position, set by the players or taken from the table at their word."""

    facts: Mapping[str, str]
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Learnt:
    """Something found out on the way. It is logged, and never spoken."""

    setup: Setup | None = None
    placement: Placement | None = None
    loose: frozenset[Cell] | None = None
    """Cells whose tiles are no part of the game."""
    misread: Mapping[Cell, str] = field(default_factory=dict)
    """What the camera reads on cells where the players overruled it. Empty text ends that."""
    unsure: frozenset[Cell] | None = None
    """Cells where it is only a guess whose piece stands there."""


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True)
class Seated:
    """The referee takes one of two seats, or gives its seat up."""

    player: int | None
    level: Level = Level.MEDIUM


@dataclass(frozen=True)
class Chose:
    """The referee's own move. It counts once the other player has made it on the table."""

    player: int
    move: str
    deed: Deed
    path: tuple[Cell, ...]
    seat: Sides
    """The side of the board at which that other player sits."""


@dataclass(frozen=True)
class Notice:
    news: News
    game: str | None = None
    """The game that it speaks of, where that is not the one chosen."""


@dataclass(frozen=True)
class Commanded:
    """Comes before the verdicts that the command brings."""

    command: Command


Verdict = (
    Started
    | Named
    | Moved
    | Fouled
    | Restored
    | Asked
    | Finished
    | TookBack
    | Corrected
    | Learnt
    | Seated
    | Chose
    | Notice
    | Commanded
)


class RefusedMoveError(RefereeError):
    """A declared move that the rules forbid. It is a slip, to be told and never logged."""

    def __init__(self, fouled: Fouled) -> None:
        super().__init__(f"`{fouled.move}` is not allowed now ({fouled.foul.rule})")
        self.fouled = fouled
