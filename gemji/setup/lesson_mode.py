"""A lesson given inside the loop, which must keep turning while the learning is done."""

from collections.abc import Callable

from gemji.config.calibration import load_lens
from gemji.config.lesson import load_lesson
from gemji.controls.requests import Action, PlayerRequest
from gemji.errors import BadInput, warn
from gemji.live.snapshot import Progress
from gemji.setup.lesson import GuidedLesson, LessonScore
from gemji.threads import in_background
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement
from referee.commands import Repeat
from referee.view import View
from vision.frames import Frame


class LessonMode:
    def __init__(self, say: Callable[[Announcement, View | None], None]) -> None:
        """Raises BadInput for a damaged lens model or lesson."""
        self._say = say
        self._lesson = GuidedLesson(say, load_lens(), load_lesson())
        self._learning = False
        self._outcome: LessonScore | str | None = None
        self.under_way = True

    @property
    def progress(self) -> Progress:
        outcome = "" if self.under_way else str(self._outcome or "")
        return Progress(self._lesson.taken, self.under_way, outcome)

    def see(self, frame: Frame) -> None:
        self._lesson.see(frame)
        if self._lesson.complete and not self._learning:
            self._learning = True
            in_background(self._learn, "learning")
        elif outcome := self._outcome:
            self.under_way = False
            if isinstance(outcome, LessonScore):
                self._lesson.announce(outcome)
            else:
                self._say(tell(common.NOT_LEARNT), None)

    def obey(self, order: PlayerRequest) -> bool:
        """False for an order that has nothing to do with the lesson."""
        match order:
            case Action.TAKE | Action.DRAW_OR_ACCEPT:
                self._lesson.take()
            case Action.TEACH | Action.EXPLAIN | Repeat():
                self._lesson.ask()
            case Action.STOP_TEACHING:
                if not self._lesson.complete:
                    self.under_way = False
                    self._say(Announcement(caption="Lesson stopped"), None)
            case _:
                return False
        return True

    def _learn(self) -> None:
        try:
            self._outcome = self._lesson.learn()
        except Exception as error:  # Whatever it is, the game must get its camera back.
            self._outcome = str(error) if isinstance(error, BadInput) else f"It failed: {error}."
            warn(self._outcome)
