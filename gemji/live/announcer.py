"""Telling each update to all who listen: the speaker, the display, the terminal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from gemji.box import pairing
from gemji.cameras import Source
from gemji.config.settings import Speech
from gemji.wording import announce
from gemji.wording.announcements import Announcement, Display, Invitation, Speaker
from gemji.wording.updates import Listener, Update
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.verdicts import Started, Verdict
from referee.view import View

READING_SECONDS = 6.0
"""For so long, passing words may cover a foul, a question or an obstacle on the screens."""


def speaking(speaker: Speaker) -> Listener:
    def hear(update: Update) -> None:
        if not update.silent:
            speaker.say(update.announcement, lambda: False)

    return hear


def showing(display: Display, invite: Callable[[], Invitation | None]) -> Listener:
    def hear(update: Update) -> None:
        invitation = invite() if update.announcement.idle else None
        # Once a phone has the page, what the camera is watching matters more than the way in.
        if invitation and update.view and not update.view.facts and _has_paired(invitation):
            invitation = None
        display.show(replace(update.screen, invitation=invitation))

    return hear


def _has_paired(invitation: Invitation) -> bool:
    return pairing.has_paired(invitation.address.rpartition(":")[0], invitation.code)


def refocusing(source: Source) -> Listener:
    """Until a game starts, the camera may have had only a bare table to go by."""

    def hear(update: Update) -> None:
        if any(isinstance(verdict, Started) for verdict in update.verdicts):
            source.settle_again()

    return hear


class Announcer:
    """Words what happens, and remembers it for whoever asks to hear it again."""

    def __init__(self, listeners: Sequence[Listener], speech: Speech) -> None:
        self._listeners = list(listeners)
        self.speech = speech
        self._latest = Announcement()
        self._latest_in_full = Announcement()
        self._shown = Update(-math.inf, Announcement(), None)
        self._lasting: Announcement | None = None
        self._resting_view: View | None = None
        self._is_resting = True
        self._said_at = -math.inf

    def join(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def verdicts(
        self,
        seconds: float,
        verdicts: Sequence[Verdict],
        game: str | None,
        view: View | None,
        asides: Sequence[Announcement] = (),
        facing: Viewpoint = AS_LOGGED,
    ) -> None:
        told = announce.joined(
            [announce.announce(verdicts, game, view, self.speech, facing), *asides]
        )
        if told == Announcement():
            # Nothing to say, but the board may have changed under the same caption.
            self.show(seconds, view, verdicts)
            return
        self._latest = told
        self._latest_in_full = announce.joined(
            [announce.announce(verdicts, game, view, Speech.FULL, facing), *asides]
        )
        self._spread(Update(seconds, told, view, tuple(verdicts)))

    def say(self, seconds: float, announcement: Announcement, view: View | None) -> None:
        self._latest = self._latest_in_full = announcement
        self._spread(Update(seconds, announcement, view))

    def show(self, seconds: float, view: View | None, verdicts: Sequence[Verdict] = ()) -> None:
        """A new board under the same caption, with nothing said."""
        told = replace(self._latest, phrases=())
        self._spread(Update(seconds, told, view, tuple(verdicts), silent=True))

    def repeat(self, seconds: float, view: View | None) -> None:
        """In full, since whoever asks has missed something, and a tone would not help."""
        self._spread(Update(seconds, self._latest_in_full, view))

    def rest_on(self, lasting: Announcement | None, view: View | None) -> None:
        """What the screens are to show whenever no passing words need them."""
        if self._lasting and self._lasting.caption == self._shown.announcement.caption:
            self._latest = self._latest if lasting else replace(self._latest, caption="", cells=())
        self._lasting, self._resting_view, self._is_resting = lasting, view, False

    def step(self, seconds: float) -> None:
        if self._is_resting:
            return
        shown, told = self._shown, self._latest
        if self._lasting and seconds - self._said_at >= READING_SECONDS:
            told = self._lasting
        self._is_resting = not self._lasting or told.caption == self._lasting.caption
        if told.caption != shown.announcement.caption or self._resting_view != shown.view:
            self._latest = told
            self.show(seconds, self._resting_view)

    def _spread(self, update: Update) -> None:
        self._shown = update
        if not update.silent:
            self._said_at, self._is_resting = update.seconds, False
        for listener in self._listeners:
            listener(update)
