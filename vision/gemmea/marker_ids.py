"""What the kit carries for the camera. Kits outlive releases, so none of this may change.

Lengths are in cells, and the numbers are those of OpenCV's ArUco dictionary `DICT_4X4_50`.
"""

from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.pieces import Cell, Extent

SIZE = 19
MIDDLE = 9
CENTRE = frozenset(Extent(Cell(8, 8), 3, 3))
ARMS = frozenset([*Extent(Cell(8, 0), 3, SIZE), *Extent(Cell(0, 8), SIZE, 3)]) - CENTRE

MODULES = 6
"""Across a marker, with its border."""
PIECE_MARKER = 0.56
BOARD_MARKER = 1.1
STUD_RADIUS = 0.13
"""Every cell of an arm has a diamond in its middle, so that an empty cell can be seen to be so."""
STUD_CLEARING = 0.25
"""Nothing else is printed this near to the middle, across or up."""

_CLUSTER = ((8.85, 8.85), (8.85, 6.8), (6.8, 8.85))
BOARD: Mapping[int, tuple[float, float]] = {
    len(_CLUSTER) * corner + place: (MIDDLE + east * across, MIDDLE + north * up)
    for corner, (east, north) in enumerate(((-1, 1), (1, 1), (1, -1), (-1, -1)))
    for place, (across, up) in enumerate(_CLUSTER)
}
"""Three in each corner, upright."""
CART_COUNT = 8
CARTS: Mapping[int, int] = {12: 1, 13: 2}
TOKENS: Mapping[int, tuple[int, bool]] = {
    14: (1, False),
    15: (1, True),
    16: (2, False),
    18: (2, True),
}
"""The player, and whether it is the Block face."""
TILES: Mapping[int, str] = dict(
    enumerate((f"{tile}{face}" for tile in range(1, 8) for face in "ab"), 19)
)
"""In the middle of the face, upright when the tile is."""


def corner_of(marker: int) -> int:
    return marker // len(_CLUSTER)


@cache
def dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def pattern(marker: int) -> NDArray[np.bool_]:
    """True for ink, row by row from the top."""
    return np.asarray(dictionary().generateImageMarker(marker, MODULES) == 0)
