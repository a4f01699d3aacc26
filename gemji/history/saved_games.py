"""The saved games: listing them without replaying them, and finding one."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gemji.config import paths
from gemji.errors import BadInput
from gemji.history import log_format
from gemji.history.log_format import LoggedGame
from gemji.history.timeline import Timeline
from gemji.wording.written import name_of, result_words
from referee.events import Event
from referee.games import GAMES
from referee.view import Result

MOST_PLAYERS = 8
COLUMNS = ("number", "started", "game", "players", "moves", "result", "file")
_TURNING = re.compile(r'"type"\s*:\s*"\s*(move|corrected|undone|result)\s*"', re.IGNORECASE)
_NAMING = re.compile(r'"type"\s*:\s*"names"')
_FORMULA_MARKS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


@dataclass(frozen=True)
class Summary:
    path: Path
    started: str = ""
    game: str = ""
    players: tuple[str, ...] = ()
    moves: int = 0
    result: str = "Unreadable"

    @property
    def fields(self) -> dict[str, object]:
        values = (self.started, self.game, self.players, self.moves, self.result, self.path.name)
        return dict(zip(COLUMNS, (log_format.counter_of(self.path), *values), strict=True))


def summary(path: Path) -> Summary:
    """One damaged file must not hide the others, so it is listed as unreadable."""
    try:
        text = log_format.intact(log_format.read_log(path)).lstrip()
        game = log_format.parse(text.partition("\n")[0], path)[0]
        opening = game.events[0]
        moves, result = _outcome(text, path)
        count = min(opening.get("players", 2), MOST_PLAYERS)
        names = game.names
        if renamings := [_event_at(text, found) for found in _NAMING.finditer(text)]:
            names = log_format.tidy_names(renamings[-1].get("names"))
        players = tuple(name_of(player, names) for player in range(1, count + 1))
        outcome = result_words(result.winner, names) if result else "Unfinished"
    except (BadInput, ValueError, LookupError, TypeError, RecursionError):
        return Summary(path)
    title = GAMES[opening["game"]].title if opening["game"] in GAMES else opening["game"]
    return Summary(path, str(opening.get("started", "")), title, players, moves, outcome)


def _outcome(text: str, path: Path) -> tuple[int, Result | None]:
    """The moves that stand, and the result. Only the rare lines are parsed."""
    steps: list[str] = []
    result = None
    for found in _TURNING.finditer(text):
        if result:
            # Whether a result outlives a later undo or correction is for the rules to say.
            history = Timeline.of(log_format.parse(text, path)[0]).history
            return len(history.moves), history.position.result
        if (kind := found[1].lower()) in ("move", "corrected"):
            steps.append(kind)
            continue
        event = _event_at(text, found)
        if kind == "undone":
            del steps[len(steps) - event["steps"] :]
        else:
            result = Result(event["winner"])
    return steps.count("move"), result


def _event_at(text: str, found: re.Match[str]) -> Event:
    start, end = text.rfind("\n", 0, found.start()) + 1, text.index("\n", found.end())
    return dict(json.loads(text[start:end]))


def as_csv(summaries: Iterable[Summary]) -> str:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    table.writerow(COLUMNS)
    table.writerows(map(_as_cell, each.fields.values()) for each in summaries)
    return text.getvalue()


def _as_cell(value: object) -> object:
    """A spreadsheet would run a name that begins like a formula."""
    value = ", ".join(value) if isinstance(value, tuple) else value
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_MARKS)
    return f"'{value}" if is_formula else value


def find_game(named: str | None, number: int | None = None) -> LoggedGame:
    """By its number in the list, or its log's path; the latest by default.

    `number` picks among several games in one log.
    """
    saved = log_format.saved_games(paths.games_folder())
    if named is None:
        if not saved:
            raise BadInput("No game has been saved yet. Play one, or name a log.")
        path = saved[-1]
    elif re.fullmatch(r"#?[0-9]{1,9}", named) and not Path(named).is_file():
        wanted = [each for each in saved if log_format.counter_of(each) == int(named.lstrip("#"))]
        if not wanted:
            raise BadInput(f"There is no saved game {named}. `gemji games` lists them.")
        path = wanted[-1]
    else:
        path = next((each for each in saved if each.name == named), Path(named))
        path = Path(named) if Path(named).exists() else path
    games = log_format.read_games(path)
    if not games:
        raise BadInput(f"{path} ends before its first game begins. Name another file.")
    if number is not None and not 1 <= number <= len(games):
        raise BadInput(f"{path} holds games 1 to {len(games)}. Give --number one of those.")
    return games[number - 1 if number else -1]
