"""A folder of games' logs, found by their ids: a table's outbox, or the club's games."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from gemji.config import files
from gemji.history import log_format
from referee.events import Event

_FILE = re.compile(r"\d+-(?P<table>.+)-(?P<id>[0-9a-f]{16})\.jsonl")


class Copies:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        saved = log_format.saved_games(folder)
        self.counter = max(map(log_format.counter_of, saved), default=0)
        """The number of the newest file."""
        found = (_FILE.fullmatch(path.name) for path in saved)
        self._games = {each["id"]: (unquote(each["table"]), each[0]) for each in found if each}

    def __contains__(self, game: str) -> bool:
        return game in self._games

    def tables(self) -> dict[str, str]:
        """The table of each game, oldest first."""
        return {game: table for game, (table, _) in self._games.items()}

    def path(self, game: str) -> Path:
        return self._folder / self._games[game][1]

    def read(self, game: str) -> list[Event]:
        """Raises BadInput."""
        return [event for each in log_format.read_games(self.path(game)) for event in each.events]

    def save(self, table: str, game: str, text: str) -> None:
        """Raises BadInput."""
        if game in self._games:
            files.save(self.path(game), text.encode())
            return
        name = f"{self.counter + 1:05}-{quote(table, safe='')}-{game}.jsonl"
        files.save(self._folder / name, text.encode())
        self._games[game], self.counter = (table, name), self.counter + 1

    def remove(self, game: str) -> None:
        if game in self._games:
            with suppress(OSError):
                self.path(game).unlink()
            del self._games[game]
