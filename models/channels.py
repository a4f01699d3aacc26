"""What the networks take and give: the contract between training and running them."""

from enum import IntEnum
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

CELL_PIXELS = 48
"""The reader sees a straightened window of whole cells at this scale..."""
MARGIN_PIXELS = 16
"""...with this much of the surroundings on every side."""
FINDER_STRIDE = 4
FINDER_PITCH = 24
"""The finder is at its best with about this many pixels to a cell."""


class Kind(IntEnum):
    EMPTY = 0
    BLACK = 1
    WHITE = 2
    ONE_PAWN = 3
    TWO_PAWNS = 4
    THREE_PAWNS = 5
    COVERED = 6


# The reader's channels for each cell. Strokes run north, east, south, west.
KINDS, STROKES, OFFSET, RULED = slice(0, 7), slice(7, 11), slice(11, 13), 13
READER_CHANNELS = 14
# The finder's channels. A heading is the cosine and sine of four times the angle.
HEAT, NUDGE, LOG_PITCH, HEADING = slice(0, 2), slice(2, 4), 4, slice(5, 7)
FINDER_CHANNELS = 7

_LOG_LIGHT = (np.log((np.arange(256) + 12) / 110) * 1.2).astype(np.float32)


def prepare(picture: NDArray[Any]) -> NDArray[np.float32]:
    """Four channels first: log colour, and local contrast, which brings out faint relief."""
    # Worked in place: fresh memory for each step would cost more than the arithmetic.
    planes = np.empty((4, *picture.shape[:2]), np.float32)
    light, blue, red, detail = planes
    for channel, plane in zip(cv2.split(picture), (blue, detail, red), strict=True):
        cv2.LUT(channel, 2 * _LOG_LIGHT, plane)
    planes[1:3] -= detail
    cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _LOG_LIGHT, light)
    np.subtract(light, cv2.blur(light, (9, 9), detail), out=detail)
    damping = np.abs(detail)
    damping += 1 / 12
    detail /= damping
    detail *= 2
    return planes


def window_to_cells(left: float, top: float) -> NDArray[np.float64]:
    """From a reader window's pixels to cells, given the cell at its top left."""
    inset = (MARGIN_PIXELS - 0.5) / CELL_PIXELS + 0.5
    step = 1 / CELL_PIXELS
    return np.array([[step, 0, left - inset], [0, -step, top + inset], [0, 0, 1]])
