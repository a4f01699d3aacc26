"""Whether the first tiles of a game bear out the grid on which it is followed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from calibration.grid import Grid, Points
from referee.pieces import Extent
from vision.cells import around
from vision.tiles.board_cells import SMALLEST_SQUARE
from vision.tiles.spots import Spot, as_marks, cells_of
from vision.tiles.tracker import Tracker

TOO_WIDE = 1.75
"""In cells, for a tile. The finder can take one for the square of cloth that it lies in."""
ROOMIEST, ROOMIEST_SNAPPED, SNAPPED = 1.8, 1.4, 1.15
"""In tiles: for a cell; for one whose tiles hold together; and between the centres of those."""
ON_A_LINE, OFF_THE_MIDDLE = 0.3, 0.22
"""In cells, from the middle of one."""
FEWEST_ON_LINES = FEWEST_SHARED = 3


def is_ignored(grid: Grid, printed: Extent | None, spots: Sequence[Spot]) -> bool:
    """Whether the tiles that lie on a grid pay no heed to its lines, as on a tablecloth."""
    if printed is None or is_made_for_the_game(printed):
        return False
    on_it = [s for s, cell in zip(spots, cells_of(grid, spots), strict=True) if cell in printed]
    on_lines = np.count_nonzero(_offsets(grid, on_it) > ON_A_LINE)
    return bool(on_lines >= max(FEWEST_ON_LINES, len(on_it) / 3))


def is_laid_anyhow(grid: Grid, spots: Sequence[Spot]) -> bool:
    """A first move is put in a cell. The first tile of a map pays the grid under it no heed."""
    return bool((_offsets(grid, spots) > OFF_THE_MIDDLE).any())


def _offsets(grid: Grid, spots: Sequence[Spot]) -> Points:
    """How far each lies from the middle of its cell."""
    places = grid.to_cells(as_marks(spots).centres)
    return np.asarray(np.abs(places - np.rint(places)).max(axis=1))


def is_cut_wrongly(tracker: Tracker, laid: Sequence[Spot], spots: Sequence[Spot]) -> bool:
    """`laid` are those of the `spots` that have just come, and that the tracker has yet to see."""
    if printed := tracker.memory.printed:
        a_cloth = not is_made_for_the_game(printed) and _is_a_cloth(tracker, laid, spots)
        return a_cloth or is_ignored(tracker.grid, printed, spots)
    # Part of a first tile can pass for a whole one, until the next comes down beside it.
    near = around(tracker.memory.playing_area)
    cells = zip(cells_of(tracker.grid, laid), laid, strict=True)
    too_wide = (c in near and spot.width > TOO_WIDE * tracker.grid.pitch(c) for c, spot in cells)
    return any(too_wide) or _is_too_coarse(tracker, spots)


def _is_too_coarse(tracker: Tracker, spots: Sequence[Spot]) -> bool:
    """As is a printed grid's, for the map that is laid over it: two tiles lie in one cell."""
    sharing = Counter(cells_of(tracker.grid, spots))
    return sum(sharing[cell] > 1 for cell in tracker.memory.occupied) >= FEWEST_SHARED


def is_made_for_the_game(printed: Extent) -> bool:
    return printed.columns == printed.rows == SMALLEST_SQUARE


def _is_a_cloth(tracker: Tracker, laid: Sequence[Spot], spots: Sequence[Spot]) -> bool:
    """The squares of a tablecloth pass for a printed grid, until tiles pay them no heed."""
    grid, memory = tracker.grid, tracker.memory
    played = [spot for spot in spots if spot.laying]
    for cell, spot in zip(cells_of(grid, laid), laid, strict=True):
        joined = [other for other in played if 0 < spot.widths_to(other) < SNAPPED]
        across_lines = set(cells_of(grid, [s for s in joined if s not in laid])) - memory.occupied
        too_roomy = grid.pitch(cell) > (ROOMIEST_SNAPPED if joined else ROOMIEST) * spot.width
        if cell in memory.board and (across_lines or too_roomy):
            return True
    return False
