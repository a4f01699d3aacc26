"""What players ask of the loop, and how they type it."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

from gemji.errors import BadInput
from referee.commands import (
    Accept,
    Answer,
    Command,
    Correct,
    Declare,
    EndGame,
    Name,
    NewGame,
    Pause,
    Repeat,
    Reply,
    Undo,
)
from referee.games import GAMES
from referee.notation import quoted, tidy
from referee.verdicts import Level


class Action(Enum):
    """Requests that are made sense of before the rules, or without them."""

    EXPLAIN = "explain"
    DRAW_OR_ACCEPT = "draw or accept"
    """One button for both: it accepts while a foul or a question stands."""
    UNDO_OR_NO = "undo or no"
    """One button for both: see `objection`."""
    NEW_GAME_OR_PLAYER = "new game or player"
    """One button for both: soon after a new game, it adds a player."""
    TEACH = "teach"
    STOP_TEACHING = "stop teaching"
    TAKE = "take"
    """In a lesson: the layout is ready."""
    LOOK_AFRESH = "look afresh"
    """The calibration or the lesson has changed."""
    QUIT = "quit"
    SHUT_DOWN = "shut down"
    HINT = "hint"
    STATUS = "status"
    NEXT_ROW = "next row"
    NEXT_LEVEL = "next level"
    """One button for all: easy, medium, hard, and then no opponent."""
    NO_SOLO = "no solo"


@dataclass(frozen=True)
class Solo:
    """Play one game against the referee. What is left as None stays as it was chosen before."""

    level: Level | None = None
    player: int | None = None
    """The seat that the referee takes."""


@dataclass(frozen=True)
class Read:
    """Read one row aloud, counted from the listener; or the whole board."""

    row: int | None = None


@dataclass(frozen=True)
class Listen:
    """Tell moves and read the board from this player's seat."""

    player: int


PlayerRequest = Command | Action | Solo | Read | Listen

WORDS: dict[str, PlayerRequest] = {
    "undo": Undo(),
    "draw": Declare(),
    "pass": Declare(),
    "accept": Accept(),
    "yes": Answer(Reply.YES),
    "no": Answer(Reply.NO),
    "misread": Answer(Reply.MISREAD),
    "gone": Answer(Reply.TAKEN_BACK),
    "tiles": Answer(Reply.TILES_LEFT),
    "status": Action.STATUS,
    "repeat": Repeat(),
    "pause": Pause(),
    "end": EndGame(),
    "explain": Action.EXPLAIN,
    "hint": Action.HINT,
    "read": Read(),
    "row": Action.NEXT_ROW,
    "quit": Action.QUIT,
}
KEYS = {
    "u": "undo",
    "d": "draw",
    "a": "accept",
    "y": "yes",
    "x": "no",
    "t": "tiles",
    "s": "status",
    "r": "repeat",
    "p": "pause",
    "h": "hint",
    "b": "read",
    "n": "row",
    "?": "explain",
    "q": "quit",
}
"""Ending or dropping a game has no single key, which a sleeve could press."""


def objection(replies: Collection[Reply]) -> Command:
    """What the Undo button means: no to a question, or to a win on a count; or else undo."""
    return next((Answer(no) for no in (Reply.NO, Reply.TILES_LEFT) if no in replies), Undo())


def parse_request(typed: str) -> PlayerRequest:
    match tidy(typed).replace(",", " ").split():
        case [word] if KEYS.get(word, word) in WORDS:
            return WORDS[KEYS.get(word, word)]
        case ["move", first, *rest]:
            return Declare(" ".join([first, *rest]))
        case ["resign", *player]:
            return Declare(" ".join(["resign", *player]))
        case ["set", name, player, first, *rest] if player.isdecimal():
            return Correct(f"{name} {player}", " ".join([first, *rest]))
        case ["set", name, first, *rest]:
            return Correct(name, " ".join([first, *rest]))
        case ["names", *_]:
            return _names(typed)
        case ["new", *words]:
            return _new_game(words)
        case ["read" | "row", row] | ["read", "row", row] if row.isdecimal() and len(row) < 3:
            return Read(int(row))
        case ["listen", "1" | "2" | "3" | "4" as player]:
            return Listen(int(player))
        case ["solo", "off" | "none"]:
            return Action.NO_SOLO
        case ["solo", *words] if set(words) <= {*Level, "1", "2"}:
            level = next((Level(word) for word in words if not word.isdecimal()), None)
            return Solo(level, next((int(word) for word in words if word.isdecimal()), None))
    raise BadInput(
        f"{quoted(typed)} is not a command. Try `set c3 NE`, `set hand 2 5`, `move c3 NE`, "
        f"`new {next(iter(GAMES))} 3`, `names Ann, Bo`, `resign 2`, `solo easy`, `read 3`, "
        f"`listen 2`, or one of {', '.join(WORDS)}."
    )


def _new_game(words: list[str]) -> NewGame:
    game = next((word for word in words if word in GAMES), None)
    count = next((word for word in words if word.isdecimal() and len(word) < 3), None)
    rules = frozenset(words) - {game, count, "game", "players"}
    # Naming the game starts from its plain rules; otherwise the house rules stay.
    return NewGame(game, int(count) if count else None, rules if rules or game else None)


def _names(typed: str) -> Name:
    """Parted by commas, or else by spaces. They keep their letter case."""
    listed = " ".join(typed.split()[1:])
    names = listed.split(",") if "," in listed else listed.split()
    return Name(tuple(name.strip() for name in names))
