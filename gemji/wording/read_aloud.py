"""Reading aloud: the board, row by row from the listener's left, and how the game stands."""

from collections.abc import Iterator, Mapping

from gemji.wording import common
from gemji.wording.announcements import Announcement
from gemji.wording.blanks import (
    Blanks,
    cell_blanks,
    compass_words,
    count_blanks,
    owner_words,
    strokes_words,
)
from gemji.wording.interface import Wording
from gemji.wording.lines import Line, line
from gemji.wording.viewpoint import Viewpoint
from referee.pieces import BLANK, Cell
from referee.view import Fact, Shape, Square, Thing, View

LISTENING = line("For Player {player}", "Player {player},", "I will speak from your seat.")
NO_SUCH_ROW = line("No such row", "There is no such row.")
FOUL_STANDS = line("", "A foul has yet to be put right.")

_COLUMN = line("", common.AT_CELL[0])
_ROW = line("", common.AT_CELL[1])
_NOTHING = line("", "Nothing there.")
_PRINTED = line("", "Now what is printed on the board.")


def status(words: Wording, view: View) -> Announcement:
    """Whose turn it is, or the result; then each player's facts."""
    if view.result:
        heading = common.WON if view.result.winner else common.TIED
        phrases = list(heading.said({"player": str(view.result.winner)})[:1])
    else:
        phrases = list(common.TO_PLAY.said({"player": str(view.to_move)}))
    phrases += FOUL_STANDS.said({}) if view.marked else ()
    phrases += common.NOTICES["paused"].said({}) if view.paused else ()
    for player, facts in enumerate(view.facts, 1):
        phrases += common.ADDRESS.said({"player": str(player)})
        phrases += (phrase for fact in facts for phrase in _fact(words, fact))
    return Announcement(tuple(phrases), None, "How things stand")


def _fact(words: Wording, fact: Fact) -> tuple[str, ...]:
    if fact.value.isdecimal():
        return words.facts[fact.name].said(count_blanks(int(fact.value)))
    return words.facts[fact.name, fact.value].said({})


class Reading:
    """One position as one listener hears it. Rows count from 0, the nearest."""

    def __init__(self, words: Wording, view: View, facing: Viewpoint, listener: int) -> None:
        self._words, self._view, self._facing, self._listener = words, view, facing, listener
        self._rows: dict[int, list[Cell]] = {}
        for cell in sorted(view.squares, key=lambda cell: facing.cell(cell)[::-1]):
            self._rows.setdefault(facing.cell(cell).row, []).append(cell)
        self._everything = {**words.things, **words.printed}

    def has_row(self, row: int) -> bool:
        return row in self._rows

    def rows_in_use(self) -> list[int]:
        return [row for row in self._rows if self._held(row, self._everything)]

    def row(self, row: int) -> Announcement:
        phrases = (*self._row_name(row), *(self._held(row, self._everything) or _NOTHING.phrases))
        caption = f"Row {row + 1}" if self._facing.uses_labels else f"Row {row + 1} from you"
        return Announcement(phrases, None, caption, tuple(self._rows[row]))

    def board(self) -> Announcement:
        """What matters most comes first, since a move cuts the reading short."""
        phrases = [*status(self._words, self._view).phrases]
        phrases += self._all_rows(self._words.things) or _NOTHING.phrases
        if printed := self._all_rows(self._words.printed):
            phrases += [*_PRINTED.phrases, *printed]
        return Announcement(tuple(phrases), None, "The board")

    def _all_rows(self, lines: Mapping[str, Line]) -> list[str]:
        held = {row: self._held(row, lines) for row in self._rows}
        return [each for row in held if held[row] for each in (*self._row_name(row), *held[row])]

    def _row_name(self, row: int) -> tuple[str, ...]:
        return _ROW.said(cell_blanks((self._rows[row][0],), self._facing))

    def _held(self, row: int, lines: Mapping[str, Line]) -> list[str]:
        """A column is named after a gap, and wherever a cell may take several sentences."""
        phrases: list[str] = []
        following = 0
        for cell in self._rows[row]:
            if told := list(self._square(self._view.squares[cell], lines)):
                column = self._facing.cell(cell).column
                if column != following or self._words.printed:
                    phrases += _COLUMN.said(cell_blanks((cell,), self._facing))
                phrases += told
                following = column + 1
        return phrases

    def _square(self, square: Square, lines: Mapping[str, Line]) -> Iterator[str]:
        """From the top down, as far as can be seen."""
        for thing in reversed(square.things):
            if thing.name in lines:
                for side in thing.sides or [BLANK]:
                    compass = compass_words(self._facing.sides(side))
                    yield from lines[thing.name].said({"compass": compass, **self._blanks(thing)})
            if thing.shape is Shape.BRICKS:
                return

    def _blanks(self, thing: Thing) -> Blanks:
        return {
            "whose": owner_words(thing.player == self._listener),
            "strokes": strokes_words(thing.tile.strokes, self._facing) if thing.tile else None,
            **count_blanks(thing.number),
            **cell_blanks((thing.leads_to,) if thing.leads_to else (), self._facing),
        }
