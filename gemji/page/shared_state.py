"""Where the loop leaves what is happening, and the page's thread picks it up.

The loop only swaps frozen values here. All drawing, encoding and sending is the page's own work.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gemji.config.settings import Settings
from gemji.controls.requests import PlayerRequest
from gemji.history.log_format import LoggedGame
from gemji.history.timeline import Entry, Timeline
from gemji.live.snapshot import Snapshot
from gemji.page.to_json import standing_in
from gemji.wording.announcements import Announcement
from gemji.wording.updates import Update
from referee.rules import Position, RefereeError
from referee.verdicts import Fouled, Started

REMEMBERED_SPEECHES = 8


@dataclass(frozen=True)
class Controls:
    send: Callable[[PlayerRequest], object]
    settings: Callable[[], Settings]
    retune: Callable[[dict[str, Any]], object]
    """Puts changed settings of the sound and the display into effect."""
    calibrated: bool = True
    """Whether the loop sees through the owner's lens model."""


@dataclass(frozen=True)
class ShownGame:
    name: str
    names: tuple[str, ...]
    entries: tuple[Entry, ...]
    standing: set[int]
    position: Position[Any]


@dataclass(frozen=True)
class Now:
    serial: int
    moment: Update
    snapshot: Snapshot
    game: ShownGame | None = None
    foul: tuple[int, Snapshot] | None = None
    """The latest foul's serial, and how the table looked."""
    speeches: dict[int, Announcement] = field(default_factory=dict)
    """The last few, by serial."""


class SharedState:
    def __init__(self, snapshot: Callable[[], Snapshot], resumed: LoggedGame | None = None) -> None:
        self._snapshot = snapshot
        self._story = Timeline.of(resumed) if resumed else None
        self.snapshot = snapshot()
        self.now = Now(0, Update(-math.inf, Announcement(), None), self.snapshot)
        self.closed = False
        self.viewers: set[Callable[[], None]] = set()
        """Each is called on a change, by the loop, and must return at once."""

    def look(self) -> None:
        self.snapshot = self._snapshot()

    def hear(self, moment: Update) -> None:
        self.look()
        serial, foul, speeches = self.now.serial + 1, self.now.foul, self.now.speeches
        for verdict in moment.verdicts:
            # The follower has taken it, so only a fault could refuse it: that must not end a game.
            with suppress(RefereeError):
                if isinstance(verdict, Started):
                    self._story, foul = Timeline(verdict, moment.seconds, self.snapshot.names), None
                elif self._story:
                    self._story.enter(moment.seconds, verdict)
            if isinstance(verdict, Fouled) and not verdict.declared:
                foul = serial, self.snapshot
        if moment.silent:
            moment = replace(moment, announcement=self.now.moment.announcement)
        else:
            speeches = dict(
                [*speeches.items(), (serial, moment.announcement)][-REMEMBERED_SPEECHES:]
            )
        in_play = moment.view is not None and bool(moment.view.facts)
        self.now = Now(
            serial, moment, self.snapshot, self._game() if in_play else None, foul, speeches
        )
        self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    def _game(self) -> ShownGame | None:
        if (story := self._story) is None:
            return None
        entries, position = tuple(story.entries), story.ledger.position
        return ShownGame(story.game, story.names, entries, standing_in(story), position)

    def _wake(self) -> None:
        for wake in tuple(self.viewers):
            wake()
