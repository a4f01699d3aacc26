"""Reading the board aloud, row by row, from the listener's left to their right."""

from collections.abc import Iterator

from gemji.wording.announcements import Announcement
from gemji.wording.common import AT_CELL
from gemji.wording.lines import cell_blanks, count_blanks, line, strokes_words
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.pieces import Cell
from referee.view import Square, View

LISTENING = line("For Player {player}", "Player {player},", "I will speak from your seat.")
NO_SUCH_ROW = line("No such row", "There is no such row.")

_COLUMN = line("", AT_CELL[0])
_ROW = line("", AT_CELL[1])
_COUNT = line("", "{number}.")
_STROKES = line("", "{strokes}.")
_STACK = line("", "{several} pawns there.")
_YOURS, _THEIRS = "Your pawn.", "Their pawn."
_YOURS_ON, _THEIRS_ON = "Your pawn, on", "Their pawn, on"
_WALL, _BLANK, _TOKEN, _NOTHING = "Wall.", "Blank.", "Token.", "Nothing there."
_UNREAD = "An unseen tile."
_FRAGMENTS = line(
    "", _YOURS, _THEIRS, _YOURS_ON, _THEIRS_ON, _WALL, _BLANK, _TOKEN, _NOTHING, _UNREAD
)


def rows_in_use(view: View, facing: Viewpoint) -> list[int]:
    """Nearest first, counted from 0."""
    return sorted({facing.cell(c).row for c, square in view.squares.items() if _holds(square)})


def read_out(view: View, facing: Viewpoint, listener: int, row: int | None = None) -> Announcement:
    """One row, or every row that holds something."""
    rows = rows_in_use(view, facing) if row is None else [row]
    phrases = [phrase for each in rows for phrase in _row(view, facing, listener, each)]
    cells = tuple(cell for cell in view.squares if facing.cell(cell).row == row)
    caption = "The board" if row is None else f"Row {row + 1}"
    return Announcement(tuple(phrases) or (_NOTHING,), None, caption, cells)


def _row(view: View, facing: Viewpoint, listener: int, row: int) -> Iterator[str]:
    """A column is named only after a gap."""
    squares = {facing.cell(cell): square for cell, square in view.squares.items()}
    held = sorted(cell for cell, square in squares.items() if cell.row == row and _holds(square))
    yield from _ROW.said(cell_blanks((Cell(0, row),)))
    for cell in held:
        if cell.column and cell.shifted(-1, 0) not in held:
            yield from _COLUMN.said(cell_blanks((cell,)))
        yield from _square(squares[cell], facing, listener)
    if not held:
        yield _NOTHING


def _holds(square: Square) -> bool:
    return any(_square(square, AS_LOGGED, 0))


def _square(square: Square, facing: Viewpoint, listener: int) -> Iterator[str]:
    below = _flat(square, facing)
    if square.owner:
        alone, on = (_YOURS, _YOURS_ON) if square.owner == listener else (_THEIRS, _THEIRS_ON)
        yield on if below else alone
    yield from below
    yield from _STACK.said(count_blanks(square.pawns))


def _flat(square: Square, facing: Viewpoint) -> tuple[str, ...]:
    if square.blocked:
        return (_WALL,)
    if square.unread:
        return (_UNREAD,)
    if square.number:
        return _COUNT.said(count_blanks(square.number))
    if square.tile:
        strokes = strokes_words(facing.sides(square.tile.strokes))
        return _STROKES.said({"strokes": strokes}) or (_BLANK,)
    return (_TOKEN,) if square.token else ()
