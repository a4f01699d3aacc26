"""Maze's moves, in words that need no coordinates."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from gemji.wording.announcements import Announcement
from gemji.wording.blanks import count_blanks
from gemji.wording.lines import line
from gemji.wording.viewpoint import Viewpoint
from referee.opponent.interface import Advice
from referee.pieces import Cell, Sides
from referee.view import Shape, View

MY_MOVE = {
    "wall": line("Lay my wall", "Please lay my wall."),
    "pawn": line("Move my pawn", "Please move my pawn"),
    "exit": line("Take my pawn out", "Please move my pawn"),
}
HINTS = {
    "wall": line("Try a wall here", "Try a wall."),
    "pawn": line("Try this", "Try your pawn"),
    "exit": line("Try this", "Try your pawn"),
    "pass": line("Pass", "You can't move, so pass."),
}
_LEGS = {
    (0, 1): line("", "{number} away from you."),
    (0, -1): line("", "{number} toward you."),
    (-1, 0): line("", "{number} to your left."),
    (1, 0): line("", "{number} to your right."),
}
_CORNERS = {
    (False, False): "Start from the near corner, on your left.",
    (True, False): "Start from the near corner, on your right.",
    (False, True): "Start from the far corner, on your left.",
    (True, True): "Start from the far corner, on your right.",
}
_CENTRE = "It goes on the middle tile."
_OUT = "Then take it off the map."
_AT_HOME, _LAST = "at home.", "that is still in."
_BY_ROW = ("nearest you.", "in the middle.", "farthest from you.")
_BY_COLUMN = ("on the left.", "in the middle.", "on the right.")
_OF_TWO = ("The one on the left.", "The one on the right.")
_ALL = line("", _CENTRE, _OUT, _AT_HOME, _LAST, *_BY_ROW, *_BY_COLUMN, *_OF_TWO, *_CORNERS.values())
"""So that each gets its clip."""


def directions(advice: Advice, view: View, seat: Sides, own: bool) -> Announcement:
    opening = (MY_MOVE if own else HINTS).get(advice.deed.kind)
    if opening is None:
        return Announcement()
    facing, path = Viewpoint(seat, view.extent), advice.path
    phrases = list(opening.phrases)
    if advice.deed.kind == "wall":
        phrases += _place(facing.cell(path[0]), view.extent.columns)
    elif path:
        phrases += [*_which_pawn(path[0], view, facing), *_legs(facing.cells(path))]
        phrases += [_OUT] if advice.deed.kind == "exit" else []
    return Announcement(tuple(phrases), caption=opening.caption)


def _legs(path: Sequence[Cell]) -> Iterator[str]:
    steps = ((b.column - a.column, b.row - a.row) for a, b in pairwise(path))
    for step, run in groupby(steps):
        yield from _LEGS[step].said(count_blanks(len(list(run))))


def _place(cell: Cell, size: int) -> Iterator[str]:
    """Counted from the nearest corner, which a finger can find."""
    middle = size // 2
    if cell == (middle, middle):
        yield _CENTRE
        return
    right, far = cell.column > middle, cell.row > middle
    column, row = right * (size - 1), far * (size - 1)
    yield _CORNERS[right, far]
    yield from _LEGS[0, -1 if far else 1].said(count_blanks(abs(cell.row - row)))
    yield from _LEGS[-1 if right else 1, 0].said(count_blanks(abs(cell.column - column)))


def _which_pawn(start: Cell, view: View, facing: Viewpoint) -> list[str]:
    owner = view.players_at(Shape.PAWN)[start]
    if view.players_at(Shape.RING).get(start) == owner:
        return [_AT_HOME]
    pawn = facing.cell(start)
    pawns = [facing.cell(c) for c, each in view.players_at(Shape.PAWN).items() if each == owner]
    rows, columns = sorted({p.row for p in pawns}), sorted({p.column for p in pawns})
    level = sorted(p for p in pawns if p.row == pawn.row)
    if len(pawns) == 1:
        return [_LAST]
    if len(level) == 1:
        return [_rank(_BY_ROW, rows, pawn.row)]
    if len(rows) == 1:
        return [_rank(_BY_COLUMN, columns, pawn.column)]
    return [_rank(_BY_ROW, rows, pawn.row), _OF_TWO[level.index(pawn)]]


def _rank(words: tuple[str, str, str], values: list[int], value: int) -> str:
    return words[0 if value == values[0] else 2 if value == values[-1] else 1]
