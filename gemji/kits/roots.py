"""The 5 by 5 grid of Roots. One that is too large for a sheet is cut along its lines."""

import itertools
import math
from typing import NamedTuple

from reportlab.lib.colors import HexColor

from gemji.errors import BadInput
from gemji.kits.faces import TILE_MM
from gemji.kits.sheets import BODY_BOTTOM_MM, BODY_TOP_MM, INK, WIDTH_MM, Sheets

CELLS = 5
SMALLEST_TILE_MM, LARGEST_TILE_MM = 10, 80
SLACK_MM = 2
"""A cell is this much wider than a tile."""
LINE_MM = 0.9
BORDER_MM, LEAST_BORDER_MM = 10, 2
FIELD = HexColor("#b9d3c0")
"""Neither black nor white, so that tiles of both colours stand out, even printed in grey."""

REMINDERS = {
    "Lay": "Even (2 or 4 strokes) or odd (1 or 3), as is yours. With no such tile, draw.",
    "Match": "Go beside a tile. Stroke meets stroke, and blank meets blank.",
    "Switch": "A Joker, or the fifth tile of a row or column, swaps even and odd.",
    "Win": "Be first to lay your last tile. You may keep your Joker.",
}
COLUMN_MM = 46.5
ABOVE_REMINDERS_MM = 60


class Span(NamedTuple):
    """One sheet's share of the field's width or height, in millimetres from the first line."""

    start: float
    length: float


def draw(sheets: Sheets, tile_mm: float = TILE_MM) -> None:
    """The cells have no names: the camera may see the sheet any way up."""
    if not SMALLEST_TILE_MM <= tile_mm <= LARGEST_TILE_MM:
        raise BadInput(
            f"The grid is for tiles of {SMALLEST_TILE_MM} to {LARGEST_TILE_MM} mm, not "
            f"{tile_mm:g}. Measure one side of a tile in millimetres."
        )
    pitch = tile_mm + SLACK_MM
    columns, rows = _spans(pitch, WIDTH_MM), _spans(pitch, BODY_TOP_MM - BODY_BOTTOM_MM)
    if len(columns) == 1:
        with sheets.page("Roots", f"For tiles up to {tile_mm:g} mm. Tape the corners down."):
            _part(sheets, pitch, columns[0], columns[0], ABOVE_REMINDERS_MM)
            for place, (heading, text) in enumerate(REMINDERS.items()):
                sheets.paragraph(place * COLUMN_MM, 42, COLUMN_MM - 6, heading, text)
        return
    for (down, row), (along, column) in itertools.product(
        enumerate(reversed(rows), 1), enumerate(columns, 1)
    ):
        remark = (
            f"For tiles up to {tile_mm:g} mm. Part {along} of {len(columns)} across, {down} of "
            f"{len(rows)} down. Cut round the green, and tape the parts from behind."
        )
        with sheets.page("Roots", remark):
            _part(sheets, pitch, column, row, BODY_BOTTOM_MM)


def _spans(pitch: float, room: float) -> list[Span]:
    """As few as fit the room, parted at the middles of lines."""
    if (border := (room - CELLS * pitch) / 2) >= LEAST_BORDER_MM:
        border = min(border, BORDER_MM)
        return [Span(-border, CELLS * pitch + 2 * border)]
    cells = min(math.floor((room - BORDER_MM) / pitch), CELLS - 1)
    parts = math.ceil(CELLS / cells)
    seams = [round(CELLS * part / parts) * pitch for part in range(1, parts)]
    edges = [-BORDER_MM, *seams, CELLS * pitch + BORDER_MM]
    return [Span(start, end - start) for start, end in itertools.pairwise(edges)]


def _part(sheets: Sheets, pitch: float, across: Span, up: Span, lowest: float) -> None:
    """Centred in the room above `lowest`."""
    left, bottom = (WIDTH_MM - across.length) / 2, (lowest + BODY_TOP_MM - up.length) / 2
    with sheets.at(left - across.start, bottom - up.start):
        window = sheets.canvas.beginPath()
        window.rect(across.start, up.start, across.length, up.length)
        sheets.canvas.clipPath(window, stroke=0)
        sheets.box(across.start, up.start, across.length, up.length, FIELD)
        ends = -LINE_MM / 2, CELLS * pitch + LINE_MM / 2
        for offset in (line * pitch for line in range(CELLS + 1)):
            sheets.line((offset, ends[0]), (offset, ends[1]), LINE_MM, INK)
            sheets.line((ends[0], offset), (ends[1], offset), LINE_MM, INK)
