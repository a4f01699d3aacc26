"""Keeps the way to the page on the display, and says it aloud until a phone has taken it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from gemji.box import pairing, wifi
from gemji.wording import box
from gemji.wording.announcements import Invitation, Tone
from gemji.wording.updates import Listener, Update
from referee.verdicts import Fouled, Moved

LOOK_SECONDS = 2.0
AGAIN_SECONDS = 60.0
MOST_TIMES = 4
"""For each address. A family that wants no phone must not hear it all evening."""
PLAYING_SECONDS = 300.0
"""So long after a move, people are taken to be playing, and are left in peace."""


class Inviter:
    """Join `hear` to the announcer, and call `step` on each turn of the loop."""

    def __init__(
        self,
        invite: Callable[[], Invitation | None],
        listeners: Sequence[Listener],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._invite, self._listeners, self._clock = invite, listeners, clock
        self._latest: Update | None = None
        self._invitation: Invitation | None = None
        self._times_said: Counter[Invitation] = Counter()
        self._refused = ""
        self._looked_at = self._said_at = self._played_at = -math.inf

    def hear(self, update: Update) -> None:
        self._latest = update
        if any(isinstance(verdict, Moved | Fouled) for verdict in update.verdicts):
            self._played_at = self._clock()

    def step(self) -> None:
        now = self._clock()
        if self._latest is None or now - self._looked_at < LOOK_SECONDS:
            return
        self._looked_at = now
        invitation = self._invite()
        has_changed = invitation != self._invitation
        if has_changed:
            self._invitation, self._said_at = invitation, -math.inf
        phrases = self._wifi_news()
        if invitation and self._is_due(invitation, now):
            self._times_said[invitation] += 1
            self._said_at = now
            phrases += box.way_in(invitation)
        if phrases or has_changed:
            self._resend(self._latest, phrases)

    def _wifi_news(self) -> tuple[str, ...]:
        """The phone that asked was cut off by the attempt, so it cannot be told."""
        status, before = wifi.status(), self._refused
        self._refused = status.refused if status else ""
        return box.NOT_JOINED.phrases if self._refused not in ("", before) else ()

    def _is_due(self, invitation: Invitation, now: float) -> bool:
        host = invitation.address.rpartition(":")[0]
        is_on_a_network = host.replace(".", "").isdecimal()
        return (
            is_on_a_network
            and self._times_said[invitation] < MOST_TIMES
            and now - self._said_at >= AGAIN_SECONDS
            and now - self._played_at >= PLAYING_SECONDS
            and not pairing.has_paired(host, invitation.code)
        )

    def _resend(self, latest: Update, phrases: tuple[str, ...]) -> None:
        """What is said is shown too, even over an unfinished game. A verdict cuts both short."""
        told = replace(latest.announcement, phrases=phrases, vital=False, patient=True)
        if phrases:
            told = replace(told, tone=Tone.NOTICE, idle=True)
        update = replace(latest, announcement=told, verdicts=(), silent=not phrases)
        for listener in self._listeners:
            listener(update)
