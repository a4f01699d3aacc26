"""How things stand, as a frozen value that other threads may read and compare."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from calibration.grid import Grid
from gemji.config.damage import Damage
from gemji.setup.lesson import Progress
from gemji.wording.obstacles import Obstacle
from referee.commands import Reply
from referee.following import Choices
from referee.pieces import Cell, Sides
from referee.placement import Placement
from referee.rules import News
from referee.verdicts import Chose, Fouled, Seated
from referee.view import View
from vision.frames import Picture


class NextStep(StrEnum):
    """What the referee is waiting for."""

    LESSON = "lesson"
    PLAY_ON = "play-on"
    SET_UP = "set-up"
    ANSWER = "answer"
    PUT_RIGHT = "put-right"
    MATCH_TABLE = "match-table"
    CLEAR_TABLE = "clear-table"
    MOVE_FOR_REFEREE = "move-for-referee"
    MOVE = "move"


@dataclass(frozen=True)
class Snapshot:
    """Two are equal when nothing but the camera's picture differs."""

    choices: Choices
    picture: Picture | None = field(default=None, compare=False)
    """As the camera gave it, and None while it is away. Never draw on it."""
    grid: Grid | None = field(default=None, compare=False)
    placement: Placement | None = None
    game: str | None = None
    """The game in hand, or else the one that was chosen."""
    view: View | None = None
    """With the path of a hint or of the referee's move. None until a game, and once cleared."""
    watched: View | None = None
    """While there is no `view`: what the camera takes for the board."""
    watched_cells: tuple[Cell, ...] = ()
    """The same, as cells of `grid`."""
    set_up_news: News | None = None
    """While there is no `view`: the latest advice on laying the game out."""
    names: tuple[str, ...] = ()
    seats: Mapping[int, Sides] = field(default_factory=dict)
    foul: Fouled | None = None
    played_on: bool = False
    """The table no longer matches the game, and `Accept` takes it as it stands."""
    must_match: tuple[Cell, ...] = ()
    question: News | None = None
    replies: tuple[Reply, ...] = ()
    solo: Seated | None = None
    """The referee's own seat, in the game in hand or else in the next."""
    chosen: Chose | None = None
    paused: bool = False
    lesson: Progress | None = None
    obstacle: Obstacle | None = None
    not_saving: bool = False
    damaged: tuple[Damage, ...] = ()
    device_faults: Mapping[str, str] = field(default_factory=dict)
    """Why the `speaker`, the `display` or the `buttons` do not work."""

    @property
    def next_step(self) -> NextStep:
        waits = {
            NextStep.LESSON: self.lesson and self.lesson.under_way,
            NextStep.PLAY_ON: self.paused,
            NextStep.SET_UP: self.view is None,
            NextStep.ANSWER: self.question,
            NextStep.PUT_RIGHT: self.foul or self.played_on,
            NextStep.MATCH_TABLE: self.must_match,
            NextStep.CLEAR_TABLE: self.view and self.view.result,
            NextStep.MOVE_FOR_REFEREE: self.chosen,
        }
        return next((step for step, is_due in waits.items() if is_due), NextStep.MOVE)
