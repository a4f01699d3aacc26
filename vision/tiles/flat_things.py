"""A pad or a mug on the game reads as bare table. But it hides the table beside the tiles too."""

from collections.abc import Collection
from itertools import compress

import cv2
import numpy as np

from calibration.grid import Grid
from models.inference import Floats
from referee.pieces import Cell, extent_of
from vision.cells import around, joined_to
from vision.frames import Picture
from vision.tiles.beliefs import Beliefs
from vision.tiles.cell_reader import Sightings, in_view

UNLIKE = 0.35
"""A difference in the logarithm of a colour."""
RING, MIDDLE = 3, 0.5
"""In cells: how far around the table is looked at, and how much of each."""


class FlatThings:
    def __init__(self) -> None:
        self._clear: Picture | None = None
        """The last picture in which nothing covered the board."""

    def note_clear(self, picture: Picture) -> None:
        self._clear = picture

    def over(
        self,
        picture: Picture,
        grid: Grid,
        memory: Beliefs,
        readings: Sightings,
        odd: Collection[Cell] = (),
    ) -> set[Cell]:
        """Where tiles seem gone, but no colour of the table's shows, there or on a cell beside.

        A toy is too small for the second, so it will do that its outline is `odd`.
        """
        bare = {cell for cell, seen in readings.items() if not (seen.piece or seen.covered)}
        if not (gone := bare & memory.occupied) or self._clear is None:
            return set()
        # What lay under a map was never seen, and a map is taken up by the handful.
        if memory.is_floor and (len(gone) > 1 or gone.isdisjoint(odd)):
            return set()
        near = in_view(picture, grid, extent_of(gone, RING))
        pieces = memory.occupied | {cell for cell, seen in readings.items() if seen.piece}
        if not (table := [cell for cell in near if cell not in pieces]):
            return set()
        now, before = _colours(picture, grid, table), _colours(self._clear, grid, table)
        before += np.median(now - before, axis=0)  # The light may have changed.
        hidden = list(compress(table, _gaps(now, before) > UNLIKE))

        def is_foreign(cell: Cell) -> bool:
            return bool(_gaps(before, _colours(picture, grid, [cell])).min() > UNLIKE)

        return joined_to([*filter(is_foreign, gone & around(hidden).union(odd))], gone)


def _colours(picture: Picture, grid: Grid, cells: Collection[Cell]) -> Floats:
    """By the median, which passes over lines and writing."""
    side = max(round(MIDDLE * grid.pitch(next(iter(cells)))), 1)
    centres = grid.to_picture(list(cells)).tolist()
    middles = np.array([cv2.getRectSubPix(picture, (side, side), centre) for centre in centres])
    return np.asarray(np.log(np.median(middles, axis=(1, 2)) + 12), np.float32)


def _gaps(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.abs(one - other).max(axis=1))
