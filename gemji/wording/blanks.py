"""What goes into the blanks of a line.

Speech is joined from recorded phrases, so each blank has only a few possible fillings.
"""

import itertools
from collections.abc import Mapping

from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.pieces import Cell, Extent, Sides

Blanks = Mapping[str, str | None]

_NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_MORE = "twenty or more"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_COLUMNS = "ABCDEFGHIJKLMNOPQRS"
_COMPASS = {Sides.N: "north", Sides.E: "east", Sides.S: "south", Sides.W: "west"}
_OWNERS = ("your", "their")
# As seen by someone who sits at the south side.
_POINTING = {Sides.N: "away", Sides.E: "right", Sides.W: "left", Sides.S: "toward you"}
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


def fillings(blank: str, players: int) -> list[str | None]:
    match blank.removeprefix("to_"):
        case "player":
            return [str(player) for player in range(1, players + 1)]
        case "number" | "several" | "steps" | "count":
            return [count_blanks(number)[blank] for number in range(len(_NUMBERS) + 1)]
        case "column":
            return list(_COLUMNS)
        case "row":
            return list(_NUMBERS[1:])
        case "from_left" | "from_you":
            return list(_ORDINALS)
        case "strokes":
            faces = [Sides(bits) for bits in range(16)]
            return [_strokes(face, words) for face in faces for words in (_COMPASS, _POINTING)]
        case "side":
            return list(_SIDES.values())
        case "compass":
            return list(_COMPASS.values())
        case "whose":
            return list(_OWNERS)
        case "place":
            return [*itertools.chain(*_PLACES), *_PLACES_FROM_ANY_SEAT]
    raise KeyError(blank)


def count_blanks(number: int | None) -> Blanks:
    """`count` takes any number; the others only one to four."""
    word = _NUMBERS[number] if number and 1 <= number <= 4 else None
    several = word if number != 1 else None
    return {
        "number": word,
        "several": several,
        "steps": word and (f"{several} steps" if several else "one step"),
        "count": None if number is None else _nth(_NUMBERS, number) or _MORE,
    }


def cell_blanks(cells: tuple[Cell, ...], facing: Viewpoint = AS_LOGGED) -> Blanks:
    """The first cell's `column` and `row`, or else its `from_left` and `from_you`.

    The second cell's begin with `to_`.
    """
    blanks: dict[str, str | None] = {}
    for prefix, (column, row) in zip(("", "to_"), facing.cells(cells), strict=False):
        if facing.uses_labels:
            words = {"column": _nth(tuple(_COLUMNS), column), "row": _nth(_NUMBERS[1:], row)}
        else:
            words = {"from_left": _nth(_ORDINALS, column), "from_you": _nth(_ORDINALS, row)}
        if all(words.values()):
            blanks |= {prefix + name: word for name, word in words.items()}
    return blanks


def strokes_words(strokes: Sides, facing: Viewpoint = AS_LOGGED) -> str | None:
    return _strokes(facing.sides(strokes), _COMPASS if facing.uses_labels else _POINTING)


def compass_words(side: Sides) -> str | None:
    return _COMPASS.get(side)


def owner_words(is_listeners: bool) -> str:
    return _OWNERS[not is_listeners]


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


def _nth(words: tuple[str, ...], index: int) -> str | None:
    return words[index] if 0 <= index < len(words) else None


def _strokes(strokes: Sides, names: Mapping[Sides, str]) -> str | None:
    words = [word for side, word in names.items() if side in strokes]
    pointing = "pointing " if names is _POINTING else ""
    if len(words) < 2:
        return f"stroke {pointing}{words[0]}" if words else None
    return f"strokes {pointing}{', '.join(words[:-1])} and {words[-1]}"


def _third(index: int, length: int) -> int:
    from_middle = (index + 0.5) / length - 0.5
    return (from_middle > 1 / 6) - (from_middle < -1 / 6)


def _turns_to_south(seat: Sides) -> int:
    return next(turns for turns in range(4) if seat.turned(turns) == Sides.S)
