"""The club: it listens to the broker on one thread, and answers its screens on others."""

import secrets
import threading
from collections.abc import Sequence
from pathlib import Path

from gemji.club.round_robin import RoundRobin, load_round_robin, save_round_robin
from gemji.club.tables import Tables
from gemji.mqtt import topics
from gemji.mqtt.broker import Broker
from gemji.mqtt.connection import Connection
from gemji.page.to_json import Json
from gemji.standings.ranking import Ranking
from gemji.standings.saved import Standings

HEARD = (
    *(topics.topic("+", kind) for kind in (topics.ALIVE, topics.STATE, topics.EVENTS)),
    topics.topic("+", topics.GAMES, "+"),
)


class Club:
    def __init__(self, broker: Broker, folder: Path) -> None:
        """Raises BadInput for a damaged file of names or of a round robin."""
        self._standings = Standings(folder)
        self._standings.merges()
        self._folder, self._paired = folder, load_round_robin(folder)
        self._tables, self._lock = Tables(folder / "games"), threading.Lock()
        self._run = secrets.token_hex(4)
        """Tells a screen that outlives a restart that the serials have begun again."""
        self._is_linked = False
        self._scores: tuple[object, Json] = None, {}
        self._scoring = threading.Lock()
        self._connection = Connection(broker, f"gemjiclub{self._run}", HEARD, self)

    def open(self) -> None:
        self._connection.open()

    def close(self) -> None:
        self._connection.close()

    def call_roll(self) -> None:
        self._connection.mention(topics.ROLL_CALL, "1")

    def link_changed(self, is_up: bool) -> None:
        with self._lock:
            self._is_linked = is_up
            self._tables.doubt_all()
        if is_up:
            self.call_roll()

    def received(self, topic: str, payload: bytes) -> None:
        with self._lock:
            receipt = self._tables.take(topic, payload)
        if receipt:
            self._connection.mention(*receipt)

    def pair(self, players: Sequence[object]) -> None:
        """With no players, it ends the round robin."""
        with self._lock:
            paired = RoundRobin.among(players, self._tables.copies.counter) if players else None
            save_round_robin(self._folder, paired)
            self._paired = paired

    def summaries(self) -> list[Json]:
        with self._lock:
            return [table.summary() for table in self._tables.in_order()]

    def screen(self, run: str = "", since: int = -1) -> Json:
        """Only the tables that have changed since an earlier answer's `run` and `serial`."""
        since = since if run == self._run else -1
        with self._lock:
            tables = self._tables.in_order()
            changed = [
                table.summary() | (table.game.picture if table.game else {})
                for table in tables
                if table.changed > since
            ]
            return {
                "run": self._run,
                "serial": self._tables.serial,
                "now": self._tables.clock(),
                "linked": self._is_linked,
                "order": [table.name for table in tables],
                "changed": changed,
            }

    def scores(self) -> Json:
        """The standings and the round robin, worked out again only after a change."""
        with self._scoring:
            merges, paired = self._standings.merges(), self._paired
            version = self._tables.results_serial, merges, paired
            if version != self._scores[0]:
                rows = Ranking(self._standings.outcomes(), merges).rows()
                rounds = paired and paired.as_json(self._standings.outcomes(paired.after), merges)
                leaders = [{k: v for k, v in row.items() if k != "head_to_head"} for row in rows]
                self._scores = version, {"standings": leaders, "round_robin": rounds}
            return self._scores[1]
