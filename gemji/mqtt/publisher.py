"""A table's voice on the broker. The loop only leaves jobs here, and a thread does the rest."""

import hashlib
import json
import uuid
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from gemji.errors import warn
from gemji.mqtt import topics
from gemji.mqtt.broker import Broker
from gemji.mqtt.connection import Connection
from gemji.mqtt.outbox import Outbox
from gemji.threads import in_background
from referee.events import Event

MOST_WAITING_LINES = 10_000
RESENT_AT_ROLL_CALL = 5
LAST_MESSAGES_SECONDS = 10.0


class Publisher:
    def __init__(
        self, broker: Broker, table: str, outbox_folder: Path, resumed: Sequence[Event] = ()
    ) -> None:
        self._table, self._topic = table, partial(topics.topic, table)
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._outbox = Outbox(outbox_folder, table)
        self._outbox.add(resumed)
        self._state: Mapping[str, object] = {}
        self._lines: deque[str] = deque(maxlen=MOST_WAITING_LINES)
        self._to_retain: dict[str, str] = {}
        self._unconfirmed = 0
        self._is_up: bool | None = None
        """None until the first try has ended."""
        self._is_closing = False
        self._too_long = ""
        heard = [topics.ROLL_CALL, self._topic(topics.RECEIPTS, "+")]
        self._connection = Connection(broker, _client_id(table), heard, self)
        will = self._topic(topics.ALIVE), topics.OFFLINE
        self._connection.open(will, lambda: self._jobs.put(self._confirm))
        self._thread = in_background(self._work, "mqtt")

    def log(self, events: Sequence[Event]) -> None:
        self._jobs.put(partial(self._add_lines, events))

    def show(self, state: Mapping[str, object]) -> None:
        self._jobs.put(partial(self._set_state, state))

    def close(self) -> None:
        """Waits a while for the last messages, but not for a broker that is down."""
        self._jobs.put(self._take_leave)
        self._thread.join(LAST_MESSAGES_SECONDS)
        self._connection.close()

    def link_changed(self, is_up: bool) -> None:
        self._jobs.put(partial(self._set_link, is_up))

    def received(self, topic: str, payload: bytes) -> None:
        if topic == topics.ROLL_CALL:
            self._jobs.put(partial(self._repeat, RESENT_AT_ROLL_CALL))
        elif len(payload) < 10 and payload.isdigit():
            game = topic.rpartition("/")[2]
            self._jobs.put(partial(self._outbox.note_receipt, game, int(payload)))
        else:
            warn("Dropped a message from the broker: it is not a club's receipt.")

    def _work(self) -> None:
        while not (self._is_closing and self._has_no_more_to_do()):
            self._jobs.get()()
            for _ in range(self._jobs.qsize()):
                self._jobs.get()()
            for game in self._outbox.tidy():
                self._to_retain[self._topic(topics.GAMES, game)] = ""  # Clears the topic.
            # One batch at a time, so that lines keep their order through a reconnection.
            if self._is_up and not self._unconfirmed:
                self._send()

    def _has_no_more_to_do(self) -> bool:
        return self._is_up is False or not (self._to_retain or self._lines or self._unconfirmed)

    def _send(self) -> None:
        self._unconfirmed = len(self._to_retain) + len(self._lines)
        for topic, payload in self._to_retain.items():
            self._connection.publish(topic, payload, retain=True)
        for line in self._lines:
            self._connection.publish(self._topic(topics.EVENTS), line)
        self._to_retain.clear()
        self._lines.clear()

    def _confirm(self) -> None:
        self._unconfirmed -= 1

    def _add_lines(self, events: Sequence[Event]) -> None:
        self._lines.extend(map(json.dumps, events))
        before = self._outbox.current
        for game in self._outbox.add(events):
            self._retain_log(game)
        if self._outbox.current != before:
            self._retain_state()

    def _set_state(self, state: Mapping[str, object]) -> None:
        if state != self._state:
            self._state = state
            self._retain_state()

    def _set_link(self, is_up: bool) -> None:
        self._is_up = is_up
        if is_up:
            self._repeat()
            self._retain_log(self._outbox.current)

    def _take_leave(self) -> None:
        self._is_closing = True
        self._retain_alive()

    def _repeat(self, most_games: int | None = None) -> None:
        self._retain_alive()
        self._retain_state()
        for game in self._outbox.undelivered()[:most_games]:
            self._retain_log(game)

    def _retain_alive(self) -> None:
        word = topics.OFFLINE if self._is_closing else topics.ONLINE
        self._to_retain[self._topic(topics.ALIVE)] = word

    def _retain_state(self) -> None:
        head = {"format": topics.STATE_FORMAT, "table": self._table, "id": self._outbox.current}
        self._to_retain[self._topic(topics.STATE)] = json.dumps(head | dict(self._state))

    def _retain_log(self, game: str) -> None:
        log = self._outbox.logs.get(game, "")
        if 0 < len(log) <= topics.LARGEST_MESSAGE_BYTES:
            self._to_retain[self._topic(topics.GAMES, game)] = log
        elif log and game != self._too_long:
            self._too_long = game
            warn("A game's log has grown too long for the club. It is still saved here.")


def _client_id(table: str) -> str:
    """The same after a restart, so that an old connection's last will cannot come late."""
    return "gemji" + hashlib.sha256(f"{uuid.getnode()} {table}".encode()).hexdigest()[:18]
