"""The log's format, JSON Lines, and reading it back."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gemji.config import files
from gemji.config.encoding import decode, plain
from gemji.errors import BadInput
from referee.events import Event, EventError
from referee.history import GameHistory, replay
from referee.verdicts import Verdict

FORMAT = 1
LIMIT_BYTES = 100 * files.MEGABYTE
LONGEST_NAME, MOST_NAMES = 24, 8

# Controls, halves of characters, and the marks that would turn the rest of a line around.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_OPENING = '{"type": "game"'
_NUMBERED = re.compile(r"(\d+)-.*\.jsonl")


@dataclass(frozen=True)
class LoggedGame:
    """One game's events, from its `game` line on, each with its line number."""

    path: Path
    lines: tuple[tuple[int, Event], ...]

    @property
    def events(self) -> list[Event]:
        return [event for _, event in self.lines]

    @property
    def names(self) -> tuple[str, ...]:
        """As they were last given."""
        naming = (event for _, event in reversed(self.lines) if event["type"] in ("game", "names"))
        return tidy_names(next(naming).get("names"))

    def replayed(self) -> Iterator[tuple[float, Verdict, GameHistory]]:
        """Each verdict with its time, and the game just after it. Raises BadInput."""
        try:
            for index, verdict, history in replay(self.events):
                yield self.lines[index][1].get("t", 0.0), verdict, history
        except EventError as error:
            raise self.refusal(error) from error

    def refusal(self, error: EventError) -> BadInput:
        number = self.lines[error.index or 0][0]
        return BadInput(f"{self.path}, line {number}: {error}. Mend or delete that line.")


@dataclass(frozen=True)
class Tail:
    offset: int
    first_line: int
    content: bytes


def tidy_names(names: object) -> tuple[str, ...]:
    """Each on one short line. What is not a list of names is none."""
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return ()
    lines = (" ".join(name.split()) for name in names[:MOST_NAMES])
    return tuple(_UNSHOWABLE.sub("", line)[:LONGEST_NAME] for line in lines)


def is_log(text: str) -> bool:
    return re.match(r'\s*{\s*("|$)', text) is not None


def read_games(path: Path) -> list[LoggedGame]:
    return parse(read_log(path), path)


def read_log(path: Path) -> str:
    return decode(files.read_bytes(path, LIMIT_BYTES), path)


def read_log_or_record(path: Path) -> list[LoggedGame] | str:
    """A log's games, of which there is at least one; or else the text of a typed record."""
    text = read_log(path)
    if not is_log(text):
        files.check_size(path, len(text))
        return plain(text, path)
    if not (games := parse(text, path)):
        raise BadInput(f"{path} ends before its first game begins. Name another file.")
    return games


def read_last_game(path: Path) -> LoggedGame | None:
    """In memory for that game alone, however long the log."""
    tail = read_tail(path)
    games = parse(decode(tail.content, path), path, tail.first_line)
    return games[-1] if games else None


def read_tail(path: Path) -> Tail:
    """From the last game's opening line; or all, of a file that an editor has saved otherwise."""
    start, first_line, number = 0, 1, 1
    with files.reading(path) as file:
        while line := file.readline(files.MEGABYTE):
            if line.startswith(_OPENING.encode()) and _event(line.decode("latin-1")):
                start, first_line = file.tell() - len(line), number
            number += line.endswith(b"\n")
        files.check_size(path, file.tell() - start, LIMIT_BYTES)
        file.seek(start)
        return Tail(start, first_line, file.read())


def parse(text: str, path: Path, first_line: int = 1) -> list[LoggedGame]:
    """Leaves out a last line that a power cut tore."""
    games: list[list[tuple[int, Event]]] = []
    for number, line in enumerate(intact(text).split("\n"), first_line):
        if not line.strip():
            continue
        event = _event(line)
        if event is not None and event["type"] == "game":
            files.check_format(path, event.get("format"), FORMAT)
            event["game"] = str(event.get("game")).strip().lower()
            games.append([])
        if event is None or not games:
            raise BadInput(
                f"{path}, line {number}: this is not a line of a game's log. "
                "Delete the line, or name another file."
            )
        games[-1].append((number, event))
    return [LoggedGame(path, tuple(lines)) for lines in games]


def as_text(events: Iterable[Event]) -> str:
    return "".join(json.dumps(event) + "\n" for event in events)


def intact(text: str) -> str:
    """The text without a torn last line."""
    # After a power cut, the blocks that were never written read as zeros.
    before, _, after = text.partition("\0")
    if not after.strip("\0") or (is_log(before) and re.fullmatch(r"[^\n]*\n?", after)):
        text = before
    whole, newline, last = text.rpartition("\n")
    if _event(last) is not None:
        return text + "\n"
    # Someone's one-line note is not a torn log, and must not be cut off as one.
    begins = "{" if whole.strip() else _OPENING
    return whole + newline if last[: len(begins)] == begins[: len(last)] else text


def _event(line: str) -> Event | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(event, dict) or not isinstance(event.get("type"), str):
        return None
    event["type"] = "".join(event["type"].split()).lower()
    seconds = event.get("t", 0)
    return event if type(seconds) in (int, float) and abs(seconds) < 1e12 else None


def saved_games(folder: Path) -> list[Path]:
    """Oldest first, by counter: a Pi's clock may be wrong after every boot."""
    return sorted(
        (path for path in folder.glob("*.jsonl") if _NUMBERED.fullmatch(path.name)),
        key=lambda path: (counter_of(path), path.name),
    )


def counter_of(path: Path) -> int:
    return int(path.name.partition("-")[0])
