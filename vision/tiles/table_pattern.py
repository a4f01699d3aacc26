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

SAME_PATTERN, SAME_ALONG_EDGE = 0.85, 0.6
"""Correlations. The hard edge of a shadow runs on across a tile, so it must not count alone."""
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
        if not _agree(now_detail, bare_detail, SAME_PATTERN):
            return False
        slopes = np.reshape(np.gradient((now_detail, bare_detail), axis=(1, 2)), (2, 2, -1))
        now_slopes, bare_slopes = slopes.swapaxes(0, 1)
        along = np.linalg.eigh(bare_slopes @ bare_slopes.T)[1][:, 0]
        return _agree(along @ now_slopes, along @ bare_slopes, SAME_ALONG_EDGE)


def _agree(one: Floats, other: Floats, correlation: float) -> bool:
    return bool(2 * np.sum(one * other) > correlation * np.sum(one**2 + other**2))


def _detail(window: ArrayLike) -> Floats:
    """Of the logarithm, in which a change of lamp or a soft shadow leaves none."""
    light = np.log(np.asarray(window, np.float32)[_MIDDLE] + 12)
    return np.asarray(cv2.GaussianBlur(light, (0, 0), 1) - cv2.GaussianBlur(light, (0, 0), 3))
