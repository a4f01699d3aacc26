"""Where the loop leaves what is happening, and the page's thread picks it up.

The loop only swaps frozen values here. All drawing, encoding and sending is the page's own work.
"""

import math
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from calibration.lens import Lens
from gemji.config.calibration import load_lens
from gemji.config.damage import unless_damaged
from gemji.config.settings import Settings
from gemji.controls.requests import PlayerRequest
from gemji.errors import BadInput
from gemji.history.log_format import LoggedGame
from gemji.history.timeline import Entry, Timeline
from gemji.live.snapshot import Snapshot
from gemji.page.to_json import standing_in
from gemji.wording.announcements import Announcement
from gemji.wording.updates import Update
from referee.commands import NewGame
from referee.rules import Position, RefereeError
from referee.verdicts import Commanded, Fouled, Started
from referee.view import View

REMEMBERED_SPEECHES = 8
PATIENCE_SECONDS = 30.0


@dataclass(frozen=True)
class Controls:
    send: Callable[[PlayerRequest], Future[str]]
    """The answer is why the loop refused, or else empty."""
    settings: Callable[[], Settings]
    retune: Callable[[dict[str, Any]], str]
    """Puts changed settings into effect, and gives any fault of their device in words."""
    calibrated: bool = True
    """Whether the loop sees through the owner's lens model."""

    def carry_out(self, *requests: PlayerRequest) -> None:
        """Waits for the loop. Raises BadInput at the first that it refuses."""
        for request in requests:
            answer = self.send(request)
            try:
                refusal = answer.result(PATIENCE_SECONDS)
            except TimeoutError:
                answer.cancel()
                refusal = "The referee is not answering. See whether it acts before you try again."
            if refusal:
                raise BadInput(refusal)

    @cached_property
    def lens(self) -> Lens | None:
        return unless_damaged(load_lens) if self.calibrated else None


@dataclass(frozen=True)
class ShownGame:
    entries: tuple[Entry, ...]
    standing: set[int]
    """The identities of the verdicts that were not taken back."""
    position: Position[Any]


@dataclass(frozen=True)
class Now:
    snapshot: Snapshot
    serial: int = 0
    """Counts the updates."""
    update: Update = field(default_factory=lambda: Update(-math.inf, Announcement(), None))
    """The latest."""
    stage: int = 0
    """Goes up whenever a tap would come to mean something else."""
    game: ShownGame | None = None
    foul: tuple[int, Snapshot] | None = None
    """The latest foul's serial, and how the table looked."""
    speeches: dict[int, Announcement] = field(default_factory=dict)
    """The last few, by serial."""
    left_over: View | None = None
    """What lay on the table when a game was last dropped for a new one."""


class SharedState:
    def __init__(self, snapshot: Callable[[], Snapshot], resumed: LoggedGame | None = None) -> None:
        self._take_snapshot = snapshot
        self._timeline = Timeline.of(resumed) if resumed else None
        self.snapshot = snapshot()
        """With the camera's latest picture, for which no viewer is woken."""
        self.now = Now(self.snapshot, game=self._game())
        self.closed = False
        self.viewers: set[Callable[[], None]] = set()
        """Each is called on a change, by the loop, and must return at once."""

    def look(self) -> None:
        self.snapshot = self._take_snapshot()
        if self.snapshot != self.now.snapshot:
            self._change(self.now)

    def hear(self, update: Update) -> None:
        self.snapshot = self._take_snapshot()
        now = self.now
        serial, foul, speeches = now.serial + 1, now.foul, now.speeches
        for verdict in update.verdicts:
            # The follower has taken it, so only a fault could refuse it: that must not end a game.
            with suppress(RefereeError):
                if isinstance(verdict, Started):
                    self._timeline, foul = Timeline(verdict, update.seconds), None
                elif self._timeline:
                    self._timeline.enter(update.seconds, verdict)
            if isinstance(verdict, Fouled) and not verdict.declared:
                foul = serial, self.snapshot
            if isinstance(verdict, Commanded) and isinstance(verdict.command, NewGame):
                was_played = now.game is not None and bool(now.game.standing)
                now = replace(now, left_over=self.snapshot.watched) if was_played else now
        if update.silent:
            update = replace(now.update, view=update.view)
        else:
            latest = [*speeches.items(), (serial, update.announcement)]
            speeches = dict(latest[-REMEMBERED_SPEECHES:])
        self._change(replace(now, serial=serial, update=update, foul=foul, speeches=speeches))

    def close(self) -> None:
        self.closed = True
        self._wake()

    def _change(self, now: Now) -> None:
        snapshot = replace(self.snapshot, picture=None)  # It would soon be a stale frame, kept.
        before, now = self.now, replace(now, snapshot=snapshot, game=self._game())
        self.now = replace(now, stage=before.stage + (_stage_of(now) != _stage_of(before)))
        self._wake()

    def _game(self) -> ShownGame | None:
        if (timeline := self._timeline) is None or self.snapshot.view is None:
            return None
        return ShownGame(tuple(timeline.entries), standing_in(timeline), timeline.history.position)

    def _wake(self) -> None:
        for wake in tuple(self.viewers):
            wake()


def _stage_of(now: Now) -> tuple[object, ...]:
    snapshot = now.snapshot
    waits = snapshot.next_step, snapshot.foul, snapshot.question, snapshot.lesson
    return (len(now.game.entries) if now.game else 0, *waits)
