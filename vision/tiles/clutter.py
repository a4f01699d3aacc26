"""A toy or a snack on the board reads as some piece, but has no piece's outline or colour."""

from collections.abc import Collection
from functools import cache

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import CELL_PIXELS, Kind
from models.inference import Floats
from referee.pieces import Cell, Tile
from vision.cells import around
from vision.frames import Picture
from vision.tiles.beliefs import Beliefs
from vision.tiles.board_cells import SMALLEST_FLOOR
from vision.tiles.cell_reader import Sightings, window_about
from vision.tiles.cell_reading import SURE, Sighting
from vision.tiles.comparing import Comparisons, odd_outlines

NO_SIGN, PLAIN_SIGN = -4.0, 3.0
"""The sifter's logits: to keep a known thing, and to overrule a piece that is expected."""
SLIGHT_SIGN, MOST_DOUBT, LIKELY = -3.0, -0.5, 1.5
"""Logits of a thing. Short of the last it is left to the rules, since a piece is far commoner."""
LARGEST_THING = 16
"""In cells. To the sifter, another table altogether is cover too."""
FEWEST_KNOWN, MOST_KNOWN = 2, 8
STACKS = 2
SAMPLES = 8
"""Along each side of the middle of a cell."""
MIDDLE = 0.6
DAYLIGHT = 0.8 - 0.6j
"""The way that a hue goes from a lamp's light to a window's."""
OTHER_LIGHT, OTHER_HUE = 0.4, 0.14
"""How far from any piece's a hue must be, along that way and across it."""
TINT_SCALES = (0, 0.5, 1, 1.5)
"""The lamp's tint shows more on white than on black, and not at all where white is burnt out."""
OF_A_TILE, OF_A_PAWN = 0.7, 0.25
"""The shares of its middle that may be of other hues: new strokes, or the table."""


def oddly_shaped(
    memory: Beliefs, readings: Sightings, compared: Comparisons, known: Collection[Cell]
) -> set[Cell]:
    """Where something lies that has no piece's outline."""
    odds = _oddities(memory, readings, compared, known)
    things = {cell for cell, logit in odds.items() if logit > (0 if cell in known else LIKELY)}
    return things if len(things) <= LARGEST_THING else set()


def in_doubt(
    memory: Beliefs, readings: Sightings, compared: Comparisons, weighed: Sightings
) -> Sightings:
    """New pieces that may be things: sure enough for a move, but not for an accusation."""
    doubted = {}
    for cell, logit in _oddities(memory, readings, compared, ()).items():
        seen, old = weighed[cell], memory.beliefs.get(cell)
        was = old.kind if old else Kind.EMPTY
        has_come = seen.piece and min(was, Kind.ONE_PAWN) < min(seen.kind, Kind.ONE_PAWN)
        if has_come and logit > SLIGHT_SIGN:
            doubted[cell] = seen.or_else(was, min(logit, MOST_DOUBT))
    return doubted


def _oddities(
    memory: Beliefs, readings: Sightings, compared: Comparisons, known: Collection[Cell]
) -> dict[Cell, float]:
    """The logit that each is a thing. The surer the reader, the more it takes."""
    if len(memory.occupied) < FEWEST_KNOWN:  # The first tiles may lie across these cells.
        return {}
    changed = {cell for cell, each in compared.items() if each.changed > 0}
    lifted, landing = changed & memory.pawns, _only_landing(memory, readings, changed)
    homes = _awaiting_stacks(memory)
    odd = odd_outlines(compared)
    leant_over = around([cell for cell in readings.keys() - odd if readings[cell].standing])

    def enough(cell: Cell, seen: Sighting) -> float:
        if cell in known:
            return NO_SIGN
        # The top of a pawn, or its shadow, is no piece's outline on the cell next door either.
        was = memory.beliefs.get(cell) if cell in leant_over else None
        if cell in landing or (was and was.kind is seen.kind and compared[cell].changed < 0):
            return np.inf
        expected = lifted or cell in homes or cell in unread
        return PLAIN_SIGN if expected or has_plain_strokes(seen) else 0

    cells = {c for c in compared.keys() & readings.keys() if _may_be_a_thing(c, readings, memory)}
    # What the comparer alone sees come may be a blank on its own colour, or a marble.
    bare = {cell for cell in compared.keys() & readings.keys() if readings[cell].kind is Kind.EMPTY}
    unread = {cell for cell in bare - memory.occupied - cells if compared[cell].shows_a_new_tile}
    if len(gone := bare & memory.floor) == 1:  # A toy on the edge of a map reads as the table.
        unread |= {cell for cell in gone if not compared[cell].shows_the_table}
    return {cell: compared[cell].no_piece - enough(cell, readings[cell]) for cell in cells | unread}


def _only_landing(memory: Beliefs, readings: Sightings, changed: set[Cell]) -> set[Cell]:
    """A pawn that has plainly left its tile is what has come to stand, if nothing else has."""
    read = changed & readings.keys()
    left = any(has_plain_strokes(readings[cell]) for cell in read & memory.pawns)
    landed = {cell for cell in read - memory.pawns if readings[cell].standing}
    return landed if left and len(landed) == 1 else set()


def _awaiting_stacks(memory: Beliefs) -> set[Cell]:
    """The corners of a map that is being set up, and the cells that a stack there leans over."""
    if len(memory.occupied) < SMALLEST_FLOOR or len(memory.pawns) >= STACKS:
        return set()
    columns, rows = ((min(each), max(each)) for each in zip(*memory.occupied, strict=True))
    return around([Cell(column, row) for column in columns for row in rows])


def clutter(
    picture: Picture, grid: Grid, memory: Beliefs, readings: Sightings, handled: set[Cell]
) -> set[Cell]:
    """Of the cells on which something may have come down. A plainly read face is never doubted."""
    news = memory.news(readings) | handled & readings.keys()
    known = memory.occupied - news - memory.hidden
    suspects = [c for c in news if _may_be_a_thing(c, readings, memory)]
    suspects = [cell for cell in suspects if not has_plain_strokes(readings[cell])]
    if len(known) < FEWEST_KNOWN:
        return set()
    # The thing may lie partly on the next tile.
    known = clear if len(clear := known - around(suspects)) >= FEWEST_KNOWN else known

    share = OF_A_PAWN if memory.is_floor else OF_A_TILE

    @cache
    def hues_of_known(cell: Cell) -> Floats:
        return _hues(picture, grid, memory.beliefs[cell])

    def is_foreign(cell: Cell) -> bool:
        palette = np.concatenate([hues_of_known(each) for each in _examples(cell, known, memory)])
        palette = np.multiply.outer(TINT_SCALES, palette).ravel()
        gaps = (_hues(picture, grid, readings[cell])[:, None] - palette) / DAYLIGHT
        gaps = np.hypot(gaps.real / OTHER_LIGHT, gaps.imag / OTHER_HUE).min(axis=1)
        return bool(np.mean(gaps > 1) > share)

    return set(filter(is_foreign, suspects))


def _may_be_a_thing(cell: Cell, readings: Sightings, memory: Beliefs) -> bool:
    """Not where a piece has gone, since the table that shows there may have any pattern."""
    seen = readings[cell]
    return bool(seen.piece) or (seen.doubtful and not (cell in memory.occupied or seen.covered))


def has_plain_strokes(seen: Sighting) -> bool:
    return isinstance(seen.piece, Tile) and bool(seen.piece.strokes) and seen.confidence >= SURE


def _examples(cell: Cell, known: Collection[Cell], memory: Beliefs) -> list[Cell]:
    """The nearest of each kind, which lie in much the same light."""
    nearest = sorted(known, key=lambda each: (np.hypot(*np.subtract(each, cell)), each))
    kinds = [memory.beliefs[each].kind for each in nearest]
    by_rank = sorted(range(len(nearest)), key=lambda at: kinds[:at].count(kinds[at]))
    return [nearest[at] for at in by_rank[:MOST_KNOWN]]


def _hues(picture: Picture, grid: Grid, seen: Sighting) -> Floats:
    """Blue and red against green, as complex numbers."""
    window = window_about(picture, grid, seen.centre)
    rim = round((len(window) - MIDDLE * CELL_PIXELS) / 2)
    middle = cv2.resize(window[rim:-rim, rim:-rim], (SAMPLES,) * 2, interpolation=cv2.INTER_AREA)
    blue, green, red = np.log(middle.reshape(-1, 3).T + np.float32(6))
    return np.asarray(blue - green + 1j * (red - green))
