"""Telling each moment to all who listen: the speaker, the display, the terminal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gemji.cameras import Source
from gemji.config.settings import Speech
from gemji.wording import announce
from gemji.wording.announcements import Announcement, Display, Invitation, Screen, Speaker
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.verdicts import Started, Verdict
from referee.view import View


@dataclass(frozen=True)
class Update:
    """Something has happened, and is already in the log."""

    seconds: float
    announcement: Announcement
    view: View | None
    verdicts: tuple[Verdict, ...] = ()
    silent: bool = False
    """The announcement is the one before, and only stays on the screen."""

    @property
    def screen(self) -> Screen:
        cells = (*self.announcement.cells, *(self.view.marked if self.view else ()))
        told = self.announcement
        return Screen(self.view, told.caption, told.tone, tuple(dict.fromkeys(cells)))


Listener = Callable[[Update], None]
"""Called by the loop, so it must return at once."""


def speaking(speaker: Speaker) -> Listener:
    def hear(moment: Update) -> None:
        if not moment.silent:
            speaker.say(moment.announcement, lambda: False)

    return hear


def showing(display: Display, invite: Callable[[], Invitation | None]) -> Listener:
    def hear(moment: Update) -> None:
        idle = moment.announcement.idle
        display.show(replace(moment.screen, invitation=invite()) if idle else moment.screen)

    return hear


def refocusing(source: Source) -> Listener:
    """Until a game starts, the camera may have had only a bare table to go by."""

    def hear(moment: Update) -> None:
        if any(isinstance(verdict, Started) for verdict in moment.verdicts):
            source.settle_again()

    return hear


class Announcer:
    """Words what happens, and remembers it for whoever asks to hear it again."""

    def __init__(self, listeners: Sequence[Listener], speech: Speech) -> None:
        self._listeners = list(listeners)
        self.speech = speech
        self._latest = Announcement()
        self._latest_in_full = Announcement()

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

    def _spread(self, moment: Update) -> None:
        for listener in self._listeners:
            listener(moment)
