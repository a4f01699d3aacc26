"""A printed grid ends at its outline. The lines of a tablecloth run on across the picture."""

from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from calibration.fitting import WEAKEST_SEED, Marks
from calibration.grid import Grid
from models.channels import CELL_PIXELS, MARGIN_PIXELS
from models.inference import Floats
from referee.pieces import Cell, Extent, extent_of
from vision.cells import cells_at
from vision.frames import Picture
from vision.tiles.board_cells import SMALLEST_SQUARE
from vision.tiles.cell_reader import in_view, middle_of, straighten
from vision.tiles.spots import SAME_WIDTH, are_square

ALIKE, FAINTER = 0.6, 0.35
"""A correlation; and the least share of a crossing's contrast that another may have."""
FEWEST_BEYOND, FEWEST_ELSEWHERE = 4, 8
MADE_SIZES = ((5, 5), (7, 7), (7, 10))
"""The grid of Roots, the map of Maze and the maker's board map."""
MOST_RULED = 80
"""Cells. The maker's board map has 70."""
SHRINK, LEEWAY = 3, 2
"""The second is in shrunk pixels: a grid is less true beyond the cells that it was fitted to."""
_CELL = CELL_PIXELS // SHRINK


def is_a_cloth(picture: Picture, grid: Grid, printed: Extent) -> bool:
    """Whether most lines still cross beyond the outline, farther than a sheet's would."""
    if min(printed.columns, printed.rows) < 2:
        return False
    # Each cell of this grid is centred on the north-east corner of its namesake.
    crossings = grid.renamed(0, (-0.5, -0.5))
    within = Extent(printed.corner, printed.columns - 1, printed.rows - 1)
    outline, whole = (extent_of(within, ring) for ring in (1, 3))
    beyond = [cell for cell in in_view(picture, crossings, whole) if cell not in outline]
    if len(beyond) < FEWEST_BEYOND:
        # It fills the picture.
        return tuple(sorted((printed.columns, printed.rows))) not in MADE_SIZES
    edges = _edges(straighten(picture, crossings, whole))
    usual = np.median([_patch(edges, whole, cell, 0) for cell in within], axis=0).astype(np.float32)
    # The edge of a sheet is much like a crossing, but more like one of its lines.
    lines = [np.full_like(usual, usual.mean(axis, keepdims=True)) for axis in (0, 1)]

    def crosses(cell: Cell) -> bool:
        patch = _patch(edges, whole, cell, LEEWAY)
        match = _likeness(patch, usual)
        alike = match > ALIKE and patch.std() > FAINTER * usual.std()
        return bool(alike) and all(match > _likeness(patch, line) for line in lines)

    crossing = set(filter(crosses, beyond))
    rests = (set(beyond).difference(sheet) for sheet in _sheets_holding(printed))
    return all(2 * len(rest & crossing) > len(rest) for rest in rests if len(rest) >= FEWEST_BEYOND)


def _likeness(patch: Floats, pattern: Floats) -> float:
    return float(cv2.matchTemplate(patch, pattern, cv2.TM_CCOEFF_NORMED).max())


def _sheets_holding(printed: Extent) -> Iterator[Extent]:
    """The crossings of each grid that it may be, or be a part of, if it is too small for a game."""
    columns, rows = (max(side, SMALLEST_SQUARE) for side in (printed.columns, printed.rows))
    west, south = printed.corner
    for left, down in product(range(columns - printed.columns + 1), range(rows - printed.rows + 1)):
        yield Extent(Cell(west - left - 1, south - down - 1), columns + 1, rows + 1)


def is_ruled_all_over(attempts: Sequence[Marks]) -> bool:
    """Squares as small as tiles pull a row's grid askew, and then their lines seem to end."""
    return any(np.count_nonzero(~marks.tiles) > MOST_RULED for marks in attempts)


def is_part_of_more(grid: Grid, printed: Extent, marks: Marks) -> bool:
    """The reader may make out only a patch of a cloth, whose other squares the finder shows."""
    ruled = marks.only(~marks.tiles & (marks.strengths > WEAKEST_SEED))
    sizes = ruled.pitches / grid.pitch(middle_of(printed))
    turns = ruled.angles - np.radians(grid.north(middle_of(printed)))
    alike = ruled.centres[(np.abs(np.log(sizes)) < np.log(SAME_WIDTH)) & are_square(turns)]
    outline = extent_of(printed, ring=1)
    return sum(cell not in outline for cell in cells_at(grid, alike)) > FEWEST_ELSEWHERE


def _edges(window: Picture) -> Floats:
    """Light and dark checks take turns, but all have their edges in the same places."""
    small = cv2.resize(window, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
    light = np.log(small.astype(np.float32) + 12)
    return np.asarray(cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2))


def _patch(edges: Floats, extent: Extent, cell: Cell, rim: int) -> Floats:
    column, row = np.subtract(cell, extent.corner)
    left, top = MARGIN_PIXELS // SHRINK + np.array([column, extent.rows - 1 - row]) * _CELL
    return edges[top - rim : top + _CELL + rim, left - rim : left + _CELL + rim]
