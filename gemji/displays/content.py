"""What a screen says and where its cells go, whichever way it is drawn."""

import math
from enum import Enum, auto

from gemji.displays.drawing import Box
from gemji.wording.announcements import Screen, Tone
from referee.clock import clock_text
from referee.pieces import Cell
from referee.view import Fact, Point, View, name_of

# A player is known by shape and number as well as colour: (corners, first corner in degrees).
PLAYER_SHAPES = ((40, 0), (4, 0), (6, 0), (5, -90))
LAST_LETTER_OF_FONTS = "\u017f"  # the end of Latin Extended-A


class State(Enum):
    PLAYING = auto()
    FOUL = auto()
    OVER = auto()
    PAUSED = auto()
    NO_PLAYERS = auto()
    """A board with words beside it, as in a lesson."""


def state_of(screen: Screen, view: View) -> State:
    if screen.tone is Tone.FOUL or view.marked:
        return State.FOUL
    if view.result:
        return State.OVER
    if view.paused:
        return State.PAUSED
    return State.PLAYING if view.facts else State.NO_PLAYERS


def result_of(view: View) -> str:
    winner = view.result and view.result.winner
    return f"{shown_name(view, winner)} wins" if winner else "A tie"


def shown_name(view: View, player: int) -> str:
    """The player's number, where the fonts lack a letter of their name."""
    name = view.name_of(player)
    return name if max(name) <= LAST_LETTER_OF_FONTS else name_of(player)


def leading_player(view: View) -> int | None:
    """The one to pick out: the winner, or else the player to move."""
    return view.result.winner if view.result else view.to_move


def role_of(view: View) -> str:
    """Such as `odd`: the first fact of the player to move, if it is a word."""
    facts = view.facts[view.to_move - 1]
    return facts[0].value if facts and not is_count(facts[0]) else ""


def time_of(view: View, player: int) -> str:
    """Empty in a game with no clock."""
    return clock_text(view.clocks[player - 1]) if player <= len(view.clocks) else ""


def is_count(fact: Fact) -> bool:
    return fact.value.isdecimal()


def shape_of(player: int, box: Box) -> list[tuple[float, float]]:
    corners, start = PLAYER_SHAPES[(player - 1) % len(PLAYER_SHAPES)]
    # Shapes with few corners reach further, to look as large as the circle.
    reach = 0.5 + 1.4 / corners**2
    angles = [math.radians(start + 360 * n / corners) for n in range(corners)]
    return [box.at(0.5 + reach * math.cos(a), 0.5 + reach * math.sin(a)) for a in angles]


class Places:
    """Where each cell of a board lies in a box. Cells are a whole number of pixels apart."""

    def __init__(self, screen: Screen, view: View, box: Box) -> None:
        marked = [*view.marked, *screen.cells]
        if view.squares:
            marked = [_at_most_one_outside(cell, view) for cell in marked]
        self.marked = list(dict.fromkeys(marked))
        columns, rows = zip(*([*view.squares, *marked] or [Cell(0, 0)]), strict=True)
        self._first_column, self._top_row = min(columns), max(rows)
        across, down = max(columns) - min(columns) + 1, max(rows) - min(rows) + 1
        self.pitch = max(int(min(box.width / across, box.height / down)), 1)
        self._left = int(box.centre[0] - across * self.pitch / 2)
        self._top = int(box.centre[1] - down * self.pitch / 2)

    def __getitem__(self, cell: Cell) -> Box:
        left = self._left + (cell.column - self._first_column) * self.pitch
        return Box(left, self._top + (self._top_row - cell.row) * self.pitch, *[self.pitch] * 2)

    def at(self, point: Point) -> tuple[float, float]:
        """The pixel of a place that may lie between cells."""
        left, top = self[Cell(0, 0)].centre
        return left + point[0] * self.pitch, top - point[1] * self.pitch


def _at_most_one_outside(cell: Cell, view: View) -> Cell:
    """So that a tile far off the board does not shrink the board to nothing."""
    extent = view.extent
    column, row = extent.corner
    return Cell(
        min(max(cell.column, column - 1), column + extent.columns),
        min(max(cell.row, row - 1), row + extent.rows),
    )
