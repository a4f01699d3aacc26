"""Every table that the club has heard of. Whatever comes from the broker is checked here."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gemji.club.followed_game import FollowedGame
from gemji.errors import BadInput, warn
from gemji.history import log_format
from gemji.live.snapshot import NextStep
from gemji.mqtt import topics
from gemji.mqtt.copies import Copies
from gemji.page.to_json import Json
from referee.events import Event
from referee.rules import RefereeError

MOST_TABLES = 250
SHOWN_AFTER_SECONDS = 24 * 3600
"""A club that starts again shows the tables that have played so lately, heard from or not."""
LONGEST_QUOTE = 160
NO_GAME: Json = {"game": None, "names": [], "moves": 0, "finished": False, "winner": None}


@dataclass
class Table:
    name: str
    alive: bool | None = None
    """None for a sender of plain log lines, which says nothing of itself."""
    step: str = ""
    seeing: bool = True
    named_game: str = ""
    """The id that its state gives. That game's log may come before it, or after."""
    game: FollowedGame | None = None
    changed: int = 0

    def summary(self) -> Json:
        own = {"table": self.name, "alive": self.alive, "step": self.step, "seeing": self.seeing}
        return own | (self.game.summary if self.game else NO_GAME)


class Tables:
    """For one thread at a time."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.copies, self.clock = Copies(folder), clock
        self.serial = 0
        """Goes up with each change to a table."""
        self.results_serial = 0
        self._tables: dict[str, Table] = {}
        latest = {table: game for game, table in self.copies.tables().items()}
        for name, game in latest.items():
            if time.time() - self.copies.path(game).stat().st_mtime < SHOWN_AFTER_SECONDS:
                self._tables[name] = Table(name, alive=False, game=self._kept(game))

    def in_order(self) -> list[Table]:
        """Table 2 comes before Table 10."""

        def padded(table: Table) -> str:
            return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), table.name.casefold())

        return sorted(self._tables.values(), key=padded)

    def doubt_all(self) -> None:
        """A broker that has restarted has forgotten the last wills."""
        for table in self._tables.values():
            if table.alive:
                table.alive = False
                self._note_change(table)

    def take(self, topic: str, payload: bytes) -> tuple[str, str] | None:
        """Gives the topic and the text of any receipt that is due. Never raises."""
        try:
            return self._take(topic, payload) if payload else None
        except (BadInput, RefereeError) as error:
            why = str(error).rstrip(".")
        except Exception:  # Whatever a stranger sends, the other tables must go on.
            why = "it is not what a table sends"
        warn(f"Dropped a message on {topic[:LONGEST_QUOTE]}: {why[:LONGEST_QUOTE]}.")
        return None

    def _take(self, topic: str, payload: bytes) -> tuple[str, str] | None:
        if len(payload) > topics.LARGEST_MESSAGE_BYTES:
            raise BadInput(f"it is over {topics.LARGEST_MESSAGE_BYTES:,} bytes")
        _, name, kind, *game = topic.split("/")
        name, text, receipt = topics.table_name(name), payload.decode(), None
        if name not in self._tables and len(self._tables) >= MOST_TABLES:
            raise BadInput(f"the club has {MOST_TABLES} tables already")
        table = self._tables.get(name) or Table(name)
        before = table.summary(), table.game and table.game.picture
        if kind == topics.ALIVE:
            table.alive = {topics.ONLINE: True, topics.OFFLINE: False}[text]
        elif kind == topics.STATE:
            self._take_state(table, json.loads(text))
        elif kind == topics.GAMES:
            lines = self._take_log(table, game[0], _events_in(text))
            receipt = topics.topic(name, topics.RECEIPTS, game[0]), str(lines)
        elif not table.step:
            self._take_line(table, text)
        elif not isinstance(json.loads(text)["type"], str):
            raise BadInput("it is not a line of a log")
        self._tables[name] = table
        if before != (table.summary(), table.game and table.game.picture):
            self._note_change(table)
        return receipt

    def _take_state(self, table: Table, state: Json) -> None:
        if state["format"] != topics.STATE_FORMAT:
            raise BadInput("it is in another format, so upgrade gemji")
        step, named = NextStep(state.get("step", NextStep.SET_UP)), str(state["id"])
        table.step, table.named_game, table.seeing = step, named, state.get("seeing") is not False
        is_shown = table.game and table.game.id == named
        if named in self.copies and not is_shown and self.copies.tables()[named] == table.name:
            table.game = self._kept(named)

    def _take_log(self, table: Table, game_id: str, events: list[Event]) -> int:
        if game_id != topics.game_id(table.name, events[0]):
            raise BadInput("that is another game's topic")
        is_new = game_id not in self.copies
        game = self._keep(table, game_id, events)
        is_shown = table.game and table.game.id == game_id
        if is_shown or table.named_game == game_id or (is_new and not table.named_game):
            table.game = game
        table.game = table.game or game
        return len(events)

    def _take_line(self, table: Table, text: str) -> None:
        """From a sender of nothing but lines, such as `mosquitto_pub` with a saved log."""
        event = json.loads(text)
        if event["type"] == "game":
            events = _events_in(text)
        elif table.game is None:
            raise BadInput("it comes before any `game` line")
        elif "t" in event and event in table.game.events:
            return
        else:
            events = _events_in(log_format.as_text([*table.game.events, event]))
        table.game = self._keep(table, topics.game_id(table.name, events[0]), events)
        table.alive = None

    def _keep(self, table: Table, game_id: str, events: list[Event]) -> FollowedGame:
        """The table knows best, unless it only repeats the start of what is kept."""
        shown = table.game if table.game and table.game.id == game_id else None
        game = shown or self._kept(game_id)
        known, outcome = (game.events, game.outcome) if game else ([], None)
        if game and events == known[: len(events)]:
            return game
        try:
            if game and known == events[: len(known)]:
                game.extend(events[len(known) :], self.clock())
            else:
                game = FollowedGame(game_id, events, self.clock())
            self.copies.save(table.name, game_id, log_format.as_text(events))
        except Exception:
            if shown:
                table.game = FollowedGame(game_id, known, self.clock())
            raise
        self.results_serial += game.outcome != outcome
        return game

    def _kept(self, game_id: str) -> FollowedGame | None:
        """None for a damaged copy too, so that the table's next one replaces it."""
        if game_id in self.copies:
            with suppress(BadInput, RefereeError, IndexError):
                return FollowedGame(game_id, self.copies.read(game_id), self.clock())
        return None

    def _note_change(self, table: Table) -> None:
        self.serial += 1
        table.changed = self.serial


def _events_in(text: str) -> list[Event]:
    try:
        (game,) = log_format.parse(text, Path())
    except (BadInput, ValueError) as error:
        raise BadInput("it is not one game's log, in a format that this gemji knows") from error
    return game.events
