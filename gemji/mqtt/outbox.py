"""The games that a table holds, on disk too, until the club has a copy of each."""

from collections.abc import Sequence
from pathlib import Path

from gemji.errors import BadInput, warn
from gemji.history.log_format import as_text
from gemji.mqtt.copies import Copies
from gemji.mqtt.topics import game_id
from referee.events import Event

MOST_GAMES = 200
"""With no club to take them, the oldest go. The table's own saved games are not touched."""


class Outbox:
    def __init__(self, folder: Path, table: str) -> None:
        self._copies, self._table = Copies(folder), table
        self.logs: dict[str, str] = {}
        """By game, oldest first."""
        self.current = ""
        """The game that new lines belong to."""
        self._lines_received: dict[str, int] = {}
        self._unsaved: set[str] = set()
        self._is_failing = False
        for game in (game for game, its in self._copies.tables().items() if its == table):
            try:
                self.logs[game] = as_text(self._copies.read(game))
            except BadInput as error:
                warn(f"{error} That game is not sent to the club.")

    def add(self, events: Sequence[Event]) -> list[str]:
        """Gives the games that have grown. The first event of all must open a game."""
        grown = []
        for event in events:
            if event["type"] == "game":
                self.current = game_id(self._table, event)
                self.logs[self.current] = ""
            self.logs[self.current] += as_text([event])
            grown.append(self.current)
        self._unsaved.update(grown)
        return list(dict.fromkeys(grown))

    def note_receipt(self, game: str, lines: int) -> None:
        if game in self.logs:
            self._lines_received[game] = lines

    def undelivered(self) -> list[str]:
        received = self._lines_received
        return [game for game, log in self.logs.items() if received.get(game) != log.count("\n")]

    def tidy(self) -> list[str]:
        """Saves what has grown, and gives the games that it has let go."""
        wanted = {*self.undelivered()[-MOST_GAMES:], self.current}
        done = [game for game in self.logs if game not in wanted]
        for game in done:
            del self.logs[game]
            self._lines_received.pop(game, None)
            self._copies.remove(game)
        try:
            for game in (game for game in self.logs if game in self._unsaved):
                self._copies.save(self._table, game, self.logs[game])
            self._unsaved, self._is_failing = set(), False
        except BadInput as error:
            if not self._is_failing:
                warn(f"{error} Until then, games for the club wait only in memory.")
            self._is_failing = True
        return done
