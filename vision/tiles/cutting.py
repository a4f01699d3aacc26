"""Whether the first tiles of a game bear out the grid on which it is followed."""

from collections.abc import Sequence

from vision.cells import around
from vision.tiles.board_cells import SMALLEST_SQUARE
from vision.tiles.spots import Spot, cells_of
from vision.tiles.tracker import Tracker

TOO_WIDE = 1.6
"""In cells, for a tile."""
ROOMIEST, ROOMIEST_SNAPPED, SNAPPED = 1.8, 1.4, 1.15
"""In tiles: for a cell; for one whose tiles hold together; and between the centres of those."""


def is_cut_wrongly(tracker: Tracker, laid: Sequence[Spot], spots: Sequence[Spot]) -> bool:
    """`laid` are those of the `spots` that have just come, and that the tracker has yet to see."""
    if printed := tracker.memory.printed:
        made_for_the_game = printed.columns == printed.rows == SMALLEST_SQUARE
        return not made_for_the_game and _is_a_cloth(tracker, laid, spots)
    # Part of a first tile can pass for a whole one, until the next comes down beside it.
    near = around(tracker.memory.playing_area)
    cells = zip(cells_of(tracker.grid, laid), laid, strict=True)
    return any(c in near and spot.width > TOO_WIDE * tracker.grid.pitch(c) for c, spot in cells)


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
