"""Knows the table by its own pattern: where that still shows, no tile lies."""

from collections.abc import Collection

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.grid import Grid
from models.channels import CELL_PIXELS, MARGIN_PIXELS
from models.inference import Floats
from referee.pieces import Cell, extent_of
from vision.frames import Picture
from vision.tiles.cell_reader import straighten

SAME_PATTERN = 0.85
"""A correlation. Only the hard edge of a shadow, falling across a tile, comes near it."""
_RIM = MARGIN_PIXELS + CELL_PIXELS // 6
_MIDDLE = np.s_[_RIM:-_RIM, _RIM:-_RIM]


class TablePattern:
    """Flecks can pass for a dark tile, most of all when tiles beside them have just been pushed."""

    def __init__(self, picture: Picture, grid: Grid, occupied: Collection[Cell]) -> None:
        self._grey: Picture = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        for cell in occupied:
            cv2.fillConvexPoly(self._grey, np.rint(grid.outline(cell)).astype(np.int32), (0,))

    def shows(self, picture: Picture, grid: Grid, cell: Cell) -> bool:
        now, bare = (straighten(each, grid, extent_of([cell])) for each in (picture, self._grey))
        now_detail, bare_detail = _detail(cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)), _detail(bare)
        both = np.sum(now_detail**2 + bare_detail**2)
        return bool(2 * np.sum(now_detail * bare_detail) > SAME_PATTERN * both)


def _detail(window: ArrayLike) -> Floats:
    """Of the logarithm, in which a change of lamp or a soft shadow leaves none."""
    light = np.log(np.asarray(window, np.float32)[_MIDDLE] + 12)
    return np.asarray(cv2.GaussianBlur(light, (0, 0), 1) - cv2.GaussianBlur(light, (0, 0), 3))
