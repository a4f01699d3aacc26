"""Sentences with blanks in them, and every way that each blank can be filled.

Speech is joined from recorded phrases, so a blank has only a few possible fillings.
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from referee.pieces import Cell, Extent, Sides

Blanks = Mapping[str, str | None]

_NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_COLUMNS = "ABCDEFGHIJKLMNOPQRS"
_COMPASS = {Sides.N: "north", Sides.E: "east", Sides.S: "south", Sides.W: "west"}
# As seen by someone who sits at the south side.
_SIDES = {
    Sides.N: "farthest from you",
    Sides.E: "on your right",
    Sides.S: "nearest you",
    Sides.W: "on your left",
}
_PLACES = (
    ("near you, on your left", "near you", "near you, on your right"),
    ("on your left", "in the middle", "on your right"),
    ("on the far side, to your left", "on the far side", "on the far side, to your right"),
)
_PLACES_FROM_ANY_SEAT = ("in the middle", "near an edge", "near a corner")


@dataclass(frozen=True)
class Line:
    """What to say about one thing.

    Each phrase may offer choices, split by `|`. The first whose blanks can all be filled is said,
    and a phrase with no such choice is left out.
    """

    caption: str
    phrases: tuple[str, ...]
    players: int = 4
    """The highest `{player}` that it can name, so that no needless clip is recorded."""
    idle: bool = False
    """Nothing is being played, so the display may invite phones."""

    def said(self, blanks: Blanks) -> tuple[str, ...]:
        return tuple(filled for phrase in self.phrases if (filled := _fill(phrase, blanks)))

    def shown(self, blanks: Blanks) -> str:
        return _fill(self.caption, blanks)

    def every_phrase(self) -> Iterator[str]:
        for choice in "|".join(self.phrases).split("|"):
            names = _blanks_in(choice)
            for values in itertools.product(*(_fillings(name, self.players) for name in names)):
                if filled := _fill(choice, dict(zip(names, values, strict=True))):
                    yield filled


def line(caption: str, *phrases: str, idle: bool = False) -> Line:
    return Line(caption, phrases, idle=idle)


def line_for_two(caption: str, *phrases: str) -> Line:
    return Line(caption, phrases, players=2)


@dataclass(frozen=True)
class Wording:
    """One game's words, under the names that its `referee.rules.Game` lists."""

    opening: Line
    deeds: Mapping[str, Line]
    fouls: Mapping[tuple[str, str], Line]
    news: Mapping[str, Line]
    set_up: Line
    rules: Line

    def lines(self) -> Iterator[Line]:
        yield from (self.opening, self.set_up, self.rules)
        yield from (*self.deeds.values(), *self.fouls.values(), *self.news.values())


def _blanks_in(choice: str) -> list[str]:
    return re.findall(r"{(\w+)}", choice)


def _fill(phrase: str, blanks: Blanks) -> str:
    for choice in phrase.split("|"):
        if all(blanks.get(name) for name in _blanks_in(choice)):
            filled = choice.format_map(blanks)
            return filled[0].upper() + filled[1:] if choice.startswith("{") else filled
    return ""


def _fillings(blank: str, players: int) -> list[str | None]:
    match blank:
        case "player":
            return [str(player) for player in range(1, players + 1)]
        case "number" | "several" | "steps":
            return [count_blanks(number)[blank] for number in range(1, 5)]
        case "column" | "row" | "to_column" | "to_row":
            cells = [Cell(index, index) for index in range(len(_COLUMNS))]
            return [cell_blanks((cell, cell))[blank] for cell in cells]
        case "strokes":
            return [strokes_words(Sides(bits)) for bits in range(16)]
        case "side":
            return list(_SIDES.values())
        case "place":
            return [*itertools.chain(*_PLACES), *_PLACES_FROM_ANY_SEAT]
    raise KeyError(blank)


def count_blanks(number: int | None) -> Blanks:
    word = _NUMBERS[number] if number and 1 <= number <= 4 else None
    several = word if number != 1 else None
    return {
        "number": word,
        "several": several,
        "steps": word and (f"{several} steps" if several else "one step"),
    }


def cell_blanks(cells: tuple[Cell, ...]) -> Blanks:
    """The first cell's `column` and `row`, and the second's `to_column` and `to_row`."""
    blanks = {}
    for prefix, cell in zip(("", "to_"), cells, strict=False):
        if min(cell) >= 0 and max(cell) < len(_COLUMNS):
            blanks[f"{prefix}column"] = _COLUMNS[cell.column]
            blanks[f"{prefix}row"] = _NUMBERS[cell.row + 1]
    return blanks


def strokes_words(strokes: Sides) -> str | None:
    words = [word for side, word in _COMPASS.items() if side in strokes]
    if len(words) < 2:
        return f"stroke {words[0]}" if words else None
    return f"strokes {', '.join(words[:-1])} and {words[-1]}"


def side_words(sides: Sides, seat: Sides | None) -> str | None:
    """One side of a tile, for the player who sits at the board's side `seat`."""
    return _SIDES.get(sides.turned(_turns_to_south(seat))) if seat else None


def place_words(cell: Cell, board: Extent, seat: Sides | None) -> str:
    """Whereabouts a cell lies, with no coordinates."""
    across = _third(cell.column - board.corner.column, board.columns)
    up = _third(cell.row - board.corner.row, board.rows)
    if not seat:
        return _PLACES_FROM_ANY_SEAT[abs(across) + abs(up)]
    right, away = Cell(across, up).turned(_turns_to_south(seat))
    return _PLACES[away + 1][right + 1]


def _third(index: int, length: int) -> int:
    from_middle = (index + 0.5) / length - 0.5
    return (from_middle > 1 / 6) - (from_middle < -1 / 6)


def _turns_to_south(seat: Sides) -> int:
    return next(turns for turns in range(4) if seat.turned(turns) == Sides.S)
