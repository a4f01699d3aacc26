"""Follows tiles that were pushed across the table all together, by their own earlier picture."""

from collections.abc import Collection

import cv2
import numpy as np

from calibration.grid import Grid, Points
from models.channels import CELL_PIXELS, MARGIN_PIXELS, window_to_cells
from models.inference import Floats
from referee.pieces import Cell, Extent, extent_of
from vision.frames import Picture
from vision.tiles.cell_reader import straighten

FARTHEST_CELLS, TRIAL_DEGREES = 3, range(-30, 31, 5)
ALIKE = 0.5
"""A correlation. It only has to spare the reader a look at bare table."""
SHRINK = 4
_CELL, _MARGIN = CELL_PIXELS // SHRINK, MARGIN_PIXELS // SHRINK


def slid(earlier: Picture, picture: Picture, grid: Grid, tiles: Collection[Cell]) -> Grid | None:
    """The grid, moved as these tiles have, if anything nearby looks as they did."""
    own = extent_of(tiles, ring=1)
    then = _detail(earlier, grid, own)
    now = _detail(picture, grid, extent_of(tiles, ring=1 + FARTHEST_CELLS))
    mask, size = _mask(then, own, tiles), then.shape[::-1]

    def trial(degrees: int) -> tuple[float, Points]:
        turning = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
        template, within = (cv2.warpAffine(each, turning, size) for each in (then, mask))
        matches = cv2.matchTemplate(now, template, cv2.TM_CCOEFF_NORMED, mask=within)
        _, match, _, corner = cv2.minMaxLoc(np.nan_to_num(matches, posinf=0))
        turning[:, 2] += np.subtract(corner, FARTHEST_CELLS * _CELL)
        return match, np.vstack([turning, (0, 0, 1)])

    match, motion = max(map(trial, TRIAL_DEGREES), key=lambda each: each[0])
    to_cells = window_to_cells(own.corner.column, own.corner.row + own.rows - 1)
    to_cells = to_cells @ np.diag([SHRINK, SHRINK, 1])
    moved = Grid(grid.homography @ to_cells @ motion @ np.linalg.inv(to_cells))
    return moved if match > ALIKE else None


def _detail(picture: Picture, grid: Grid, extent: Extent) -> Floats:
    """Without the broad patches of light and shade, which stay where they were."""
    grey = cv2.cvtColor(straighten(picture, grid, extent), cv2.COLOR_BGR2GRAY)
    small = cv2.resize(grey, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
    light = np.log(small.astype(np.float32) + 12)
    return np.asarray(light - cv2.GaussianBlur(light, (0, 0), _CELL / 2))


def _mask(window: Floats, extent: Extent, tiles: Collection[Cell]) -> Floats:
    """With a rim of table, since an outline is all that a blank has."""
    mask = np.zeros_like(window)
    for column, row in np.subtract(list(tiles), extent.corner):
        left, top = _MARGIN + np.array([column, extent.rows - 1 - row]) * _CELL
        mask[top - 2 : top + _CELL + 2, left - 2 : left + _CELL + 2] = 1
    return mask
