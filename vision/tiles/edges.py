"""Measures a tile that lies loose in a printed cell by its own four edges.

The finder takes such a tile for larger and squarer than it is, and overlooks a faint one.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Grid, Points
from models.channels import CELL_PIXELS, log_light
from models.inference import Floats
from vision.frames import Picture
from vision.tiles.cell_reader import window_about

ANGLES = range(-27, 28, 3)
"""In degrees."""
REACHES = np.arange(12, 25)
"""Pixels of the reader's window, from the middle of a tile to its edge."""
SPAN = 9
"""To each side of the middle of an edge, short of the corner of the smallest tile."""
INSIDE = 20
"""From the middle of a cell, clear of its lines."""
GRAIN = 0.01
"""A step in log light that shows nothing."""
LOOSE_REACH, OWN_REACH = 19, 0.475 * CELL_PIXELS
"""That of the largest tile which does not fill its cell, and of one in its own frame."""


def frame_by_edges(
    picture: Picture, grid: Grid, centre: tuple[float, float], roomy: bool
) -> Grid | None:
    """For a tile about that spot of the picture, unless it fills its cell.

    On a grid that is known to be `roomy`, the cell's own outline is passed over.
    """
    at = grid.to_cells(centre)
    light = log_light(cv2.cvtColor(window_about(picture, grid, centre), cv2.COLOR_BGR2GRAY))
    if roomy:
        light = _within_the_lines(light, at - np.rint(at))
    reaches = REACHES[REACHES <= LOOSE_REACH] if roomy else REACHES
    fits = np.array([_fits(light, degrees, reaches) for degrees in ANGLES])
    angle, size = np.unravel_index(fits.argmax(), fits.shape)
    if reaches[size] > LOOSE_REACH:
        return None
    own = Grid.square((0, 0), reaches[size] / OWN_REACH, np.radians(ANGLES[angle]))
    return Grid(grid.renamed(0, -at).homography @ np.diag([1, -1, 1]) @ own.homography)


def _within_the_lines(light: Floats, off_centre: Points) -> Floats:
    """With the cell's inside drawn out over them."""
    across, down = (
        np.arange(len(light)).clip(middle - INSIDE, middle + INSIDE - 1)
        for middle in np.rint(len(light) / 2 + off_centre * (-1, 1) * CELL_PIXELS).astype(int)
    )
    return np.asarray(light[np.ix_(down, across)])


def _fits(light: Floats, degrees: int, reaches: NDArray[np.int_]) -> Floats:
    """How well a square of each size, at this angle, has an edge on every side."""
    middle = len(light) // 2
    band = slice(middle - SPAN, middle + SPAN)
    turning = cv2.getRotationMatrix2D((middle - 0.5,) * 2, degrees, 1)
    upright = cv2.warpAffine(light, turning, light.shape)
    profiles = np.stack([upright[band].mean(axis=0), upright[:, band].mean(axis=1)])
    # The centre may be a pixel out.
    steps = cv2.dilate(np.abs(np.diff(profiles)), np.ones((1, 3)))
    edges = np.concatenate([steps[:, middle - 1 + way * reaches] for way in (-1, 1)])
    # All four must show, or a printed line and a shadow would do.
    return np.asarray(np.log(edges + GRAIN).sum(axis=0))
