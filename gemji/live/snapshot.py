"""How things stand, as a frozen value that other threads may read and compare."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from calibration.grid import Grid
from gemji.config.damage import Damage
from gemji.history.log_format import tidy_names
from gemji.setup.lesson import LessonProgress
from gemji.wording.obstacles import Obstacle
from referee.commands import Reply
from referee.following import Choices, Follower
from referee.pieces import Board, Cell, Sides
from referee.placement import Placement
from referee.rules import News
from referee.verdicts import Chose, Fouled, Seated
from referee.view import View, watched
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
    in_step: bool = False
    """The game is in view and waits for a move, with nothing to put right first."""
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
    lesson: LessonProgress | None = None
    obstacle: Obstacle | None = None
    not_saving: bool = False
    damaged: tuple[Damage, ...] = ()
    device_faults: Mapping[str, str] = field(default_factory=dict)
    """Why the `speaker`, the `display` or the `buttons` do not work."""
    swept_off: View | None = None
    """While there is no `view`: the unfinished game, for those who would put it back."""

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

    @property
    def seeks_a_game(self) -> bool:
        """None has begun, or the one in hand is not to be found on the table."""
        step = self.next_step
        return step is NextStep.SET_UP or (step is NextStep.MOVE and not self.in_step)

    @property
    def needed_cells(self) -> list[Cell]:
        """Those of `grid` in which something of the game lies, or may be put next."""
        if self.view is None or self.placement is None or self.view.result:
            return []
        squares = self.view.squares
        taken = {cell for cell, square in squares.items() if square.things}
        beside = {other for cell in taken for _, other in cell.neighbours() if other in squares}
        return [self.placement.to_camera(cell) for cell in taken | beside]


def snapshot_of(follower: Follower, view: View | None, board: Board) -> Snapshot:
    """As far as the game goes. `board` is the latest that was seen."""
    choices, history = follower.choices, follower.history
    names = tidy_names(list(follower.names))
    table = Snapshot(choices, game=choices.game, names=names, paused=follower.paused)
    if history is None or history.cleared:
        cells = tuple(sorted({*board.pieces, *board.doubts, *(board.grid or ())}))
        # More tiles than it had are another game's.
        may_come_back = (
            history and history.is_upset and len(board.pieces) <= len(history.must_match)
        )
        swept_off = view if may_come_back else None
        return replace(table, watched=watched(board), watched_cells=cells, swept_off=swept_off)
    return replace(
        table,
        placement=follower.placement,
        game=history.opening.setup.game,
        view=view,
        in_step=follower.in_step,
        seats=follower.seats,
        foul=follower.foul,
        played_on=history.asked,
        must_match=follower.must_match,
        question=follower.question,
        replies=follower.replies,
        chosen=history.chosen,
    )
