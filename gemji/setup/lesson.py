"""The guided lesson: asks for each layout in turn, takes its picture, and learns from the three."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2

from calibration.lens import Lens
from gemji.config.calibration import load_lens
from gemji.config.damage import unless_damaged
from gemji.config.lesson import load_lesson, save_lesson
from gemji.controls.requests import Action, PlayerRequest
from gemji.errors import BadInput, warn
from gemji.threads import in_background
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.lines import Line
from referee.commands import Command, Repeat, Undo
from referee.pieces import extent_of
from referee.rules import RefereeError
from referee.view import Square, Thing, View
from vision.frames import Frame, Picture
from vision.lesson.layouts import LAYOUTS, Example, find_layout
from vision.lesson.model import Lesson
from vision.lesson.training import teach
from vision.motion.arms import arms_in
from vision.motion.gate import STIR_PIXELS
from vision.motion.look import CHANGED
from vision.motion.thumbnail import Thumbnail
from vision.tiles.cell_reader import read_cells

STILL_SECONDS = 2.5
REACH_CELLS = 1.5
"""Once the tiles are found, movement farther from them than this holds nothing up."""
LEAST_ACCURACY = 2 / 3
"""Four of the nine tiles look the same after a turn, so even wrong layouts score nearly half."""
ASKING = (common.LAY_OUT, common.TURN_TILES, common.TURN_AGAIN)


@dataclass(frozen=True)
class LessonScore:
    """The shares of tiles read rightly in the last layout, which is not learnt from."""

    before: float
    after: float

    @property
    def kept(self) -> bool:
        return self.after > self.before and self.after >= LEAST_ACCURACY

    @property
    def line(self) -> Line:
        if self.kept:
            return common.LEARNT
        return common.NOT_LEARNT if self.before < LEAST_ACCURACY else common.NOTHING_TO_LEARN

    def __str__(self) -> str:
        figures = (
            f"Tiles read rightly: {self.before:.1%} before the lesson, {self.after:.1%} after."
        )
        return f"{figures} {'The lesson is kept.' if self.kept else 'Nothing is changed.'}"


def layout_view(number: int) -> View:
    """Counted from 0."""
    squares = {cell: Square.of(Thing.of(tile)) for cell, tile in LAYOUTS[number].items()}
    return View(f"Layout {number + 1}", squares, 0, facts=())


@dataclass(frozen=True)
class LessonProgress:
    taken: int
    """How many layouts."""
    under_way: bool = True
    outcome: str = ""

    @property
    def layout(self) -> View | None:
        """The one that is asked for."""
        return layout_view(self.taken) if self.under_way and self.taken < len(LAYOUTS) else None

    @property
    def instruction(self) -> str:
        return tell((*ASKING, common.LEARNING)[self.taken]).sentence


class GuidedLesson:
    """Give it frames or pictures until it is `complete`; then `learn`, and `announce` the score."""

    def __init__(
        self,
        say: Callable[[Announcement, View | None], None],
        lens: Lens | None,
        current: Lesson | None,
    ) -> None:
        self._say, self._lens, self._current = say, lens, current
        self._examples: list[Example] = []
        self._picture: Picture | None = None
        self._taken: Thumbnail | None = None
        """The last layout, or before that the first sight of the table."""
        self._still: Thumbnail | None = None
        self._due: float | None = None

    @property
    def taken(self) -> int:
        return len(self._examples)

    @property
    def complete(self) -> bool:
        return self.taken == len(LAYOUTS)

    def ask(self) -> None:
        if self.complete:
            self._say(tell(common.LEARNING, Tone.LEGAL), None)
        else:
            tone = Tone.LEGAL if self.taken else Tone.NOTICE
            self._say(tell(ASKING[self.taken], tone), layout_view(self.taken))

    def obey(self, request: PlayerRequest) -> bool:
        """False for a request that is not one of the lesson's."""
        match request:
            case Action.TAKE | Action.DRAW_OR_ACCEPT:
                self.take()
            case Action.TEACH | Action.EXPLAIN | Repeat():
                self.ask()
            case _:
                return False
        return True

    def see(self, frame: Frame) -> None:
        """Takes the layout once its tiles have been turned, and left alone for a while."""
        if self.complete:
            return
        self._picture, thumbnail = frame.picture, Thumbnail(frame.picture, self._lens)
        self._taken = self._taken or thumbnail
        if self._still is None or self._stirred(thumbnail, self._still):
            self._still, self._due = thumbnail, frame.seconds + STILL_SECONDS
        elif self._due is not None and frame.seconds >= self._due:
            self._due = None
            example = self._find(frame.picture)
            if example and self._is_ready(example, thumbnail, self._taken):
                self._keep(example, frame.picture)

    def take(self, picture: Picture | None = None) -> bool:
        """At once, from the latest frame by default. False if the layout is not there."""
        picture = self._picture if picture is None else picture
        if self.complete or picture is None:
            return False
        if example := self._find(picture):
            self._keep(example, picture)
        else:
            self._say(tell(common.NO_LAYOUT), layout_view(self.taken))
        return example is not None

    def learn(self) -> LessonScore:
        """Takes seconds, and says nothing, so any thread may do it. Saves what is better."""
        outcome = teach(self._examples, self._current)
        score = LessonScore(outcome.before, outcome.after)
        if score.kept:
            save_lesson(outcome.lesson)
        return score

    def announce(self, score: LessonScore) -> None:
        told = tell(score.line, Tone.LEGAL if score.kept else Tone.NOTICE, vital=True)
        self._say(replace(told, caption=f"{score.before:.0%} then {score.after:.0%}"), None)

    def _find(self, picture: Picture) -> Example | None:
        straight = self._lens.straighten(picture) if self._lens else picture
        return find_layout(straight, LAYOUTS[self.taken])

    def _keep(self, example: Example, picture: Picture) -> None:
        self._examples.append(example)
        self._taken, self._due = Thumbnail(picture, self._lens), None
        self.ask()

    def _stirred(self, thumbnail: Thumbnail, earlier: Thumbnail) -> bool:
        moving = thumbnail.moved_from(earlier)
        if moving is not None and self._examples:
            last = self._examples[-1]
            moving &= thumbnail.area_of(last.grid, extent_of(last.layout), REACH_CELLS)
        return moving is not None and cv2.countNonZero(moving) >= STIR_PIXELS

    def _is_ready(self, example: Example, thumbnail: Thumbnail, earlier: Thumbnail) -> bool:
        extent = extent_of(example.layout)
        area = thumbnail.area_of(example.grid, extent, 0)
        arm = any((shape & area).any() for shape, *_ in arms_in(thumbnail.intruding_on(earlier)))
        if not self._examples:
            # An arm that was there at first sight shows as a ghost, so the reader must agree.
            seen = read_cells(example.picture, example.grid, extent) if arm else {}
            return not any(sighting.covered for sighting in seen.values())
        before = self._examples[-1].layout
        turning = [cell for cell, tile in example.layout.items() if tile != before[cell]]
        turned = thumbnail.cells_under(
            thumbnail.changed_from(earlier), example.grid, turning, CHANGED
        )
        if not arm and 0 < len(turned) < len(turning):
            self._say(tell(common.NOT_ALL_TURNED), layout_view(self.taken))
        return not arm and len(turned) == len(turning)


class LessonMode:
    """A lesson given inside the loop, which must keep turning while the learning is done."""

    def __init__(self, say: Callable[[Announcement, View | None], None]) -> None:
        self._say = say
        self._lesson = GuidedLesson(say, unless_damaged(load_lens), unless_damaged(load_lesson))
        self._learning = False
        self._outcome: LessonScore | str | None = None
        self.under_way = True

    @property
    def progress(self) -> LessonProgress:
        outcome = "" if self.under_way else str(self._outcome or "")
        return LessonProgress(self._lesson.taken, self.under_way, outcome)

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

    def obey(self, request: PlayerRequest) -> bool:
        """False for a request that the loop may carry out. Raises RefereeError for a game's."""
        if request in (Action.STOP_TEACHING, Action.UNDO_OR_NO, Undo()):
            if not self._lesson.complete:
                self.under_way = False
                self._say(Announcement(caption="Lesson stopped"), None)
            return True
        if self._lesson.obey(request):
            return True
        if isinstance(request, Command) or request is Action.NEW_GAME_OR_PLAYER:
            raise RefereeError("a lesson is under way: finish it or stop it first")
        return False

    def _learn(self) -> None:
        try:
            self._outcome = self._lesson.learn()
        except Exception as error:  # Whatever it is, the game must get its camera back.
            self._outcome = str(error) if isinstance(error, BadInput) else f"It failed: {error}."
            warn(self._outcome)
