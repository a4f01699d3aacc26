"""What the loop hands to the speaker, the displays, the terminal and the page."""

from collections.abc import Callable
from dataclasses import dataclass

from gemji.wording.announcements import Announcement, Screen
from referee.verdicts import Verdict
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
