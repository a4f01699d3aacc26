"""The referee's own moves, and its hints, in words that need no coordinates."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from gemji.wording.announcements import Announcement, Tone
from gemji.wording.common import AT_CELL
from gemji.wording.lines import Line, cell_blanks, count_blanks, strokes_words
from gemji.wording.lines import line_for_two as line
from gemji.wording.viewpoint import Viewpoint
from referee.opponent.interface import Advice
from referee.pieces import Cell, Sides
from referee.verdicts import Chose, Level, Seated
from referee.view import View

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
SEATED = line("I am Player {player}", "I will play as Player {player}.")
LEVELS = {level: line("", f"The level is {level}.") for level in Level}
UNSEATED = line("Referee only", "I will only referee.")
NO_OPPONENT = line("Referee only", "I can't play this game, but I can referee it.")
THINKING = line("Thinking")
NO_HINT = line("No hint", "I have no hint just now.")
WRONG_PLACE = line("Not my move", "That is not my move.", "Please put it back.")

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
_KINDS = {
    "one": "With one stroke:",
    "bent": "With two strokes, bent:",
    "straight": "With two strokes, straight:",
    "three": "With three strokes:",
    "four": "With four strokes:",
    "joker": "With the Joker:",
}
_FIT = line("", *AT_CELL, "{strokes}.")
_NOWHERE = "No place fits."
_FRAGMENTS = line(
    "", _CENTRE, _OUT, _AT_HOME, _LAST, _NOWHERE, *_BY_ROW, *_BY_COLUMN, *_OF_TWO,
    *_CORNERS.values(), *_KINDS.values(),
)  # fmt: skip


def seated(verdict: Seated) -> Announcement:
    blanks = {"player": str(verdict.player)}
    told = (SEATED, LEVELS[verdict.level]) if verdict.player else (UNSEATED,)
    phrases = tuple(phrase for each in told for phrase in each.said(blanks))
    return Announcement(phrases, Tone.NOTICE, told[0].shown(blanks), patient=True)


def my_move(chose: Chose, view: View) -> Announcement:
    if view.path != chose.path or chose.deed.kind not in MY_MOVE:
        return Announcement()  # It has been made already.
    advice = Advice(chose.move, chose.deed, chose.path)
    return directions(MY_MOVE[chose.deed.kind], advice, view, chose.seat)


def directions(opening: Line, advice: Advice, view: View, seat: Sides) -> Announcement:
    """How someone at that side of the board makes the move."""
    facing, path = Viewpoint(seat, view.extent.columns), advice.path
    phrases = list(opening.phrases)
    if advice.deed.kind == "wall":
        phrases += _place(facing.cell(path[0]), facing.size)
    elif path:
        phrases += [*_which_pawn(path[0], view, facing), *_legs(facing.cells(path))]
        phrases += [_OUT] if advice.deed.kind == "exit" else []
    return Announcement(tuple(phrases), Tone.NOTICE, opening.caption, patient=True)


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
    square = view.squares[start]
    if square.home == square.owner:
        return [_AT_HOME]
    pawn = facing.cell(start)
    pawns = [facing.cell(c) for c, each in view.squares.items() if each.owner == square.owner]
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


def what_fits(fits: Mapping[str, Sequence[Advice]], facing: Viewpoint, asked: int) -> Announcement:
    """One way to lay each kind of tile; the next way, each time that it is `asked` again."""
    phrases: list[str] = []
    cells: list[Cell] = []
    for kind, ways in fits.items():
        phrases.append(_KINDS[kind])
        if not ways:
            phrases.append(_NOWHERE)
            continue
        deed = ways[asked % len(ways)].deed
        strokes = strokes_words(facing.sides(deed.strokes))
        phrases += _FIT.said({"strokes": strokes, **cell_blanks(facing.cells(deed.cells))})
        cells += deed.cells
    return Announcement(tuple(phrases), Tone.NOTICE, "Tiles fit here", tuple(cells))
