"""Finds the kit's markers, and the board by those in its corners."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from calibration.grid import Grid, Points
from vision.frames import Picture
from vision.gemmea import marker_ids

GLIMPSE_PIXELS, SEARCH_PIXELS = 960, 1920
"""The longer side that a picture is shrunk to."""
LEAST_CORNERS = 3
ASTRAY_CELLS = 0.45
SAME_PLACE_CELLS = 0.3
_SQUARE = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])


class Marker(NamedTuple):
    number: int
    corners: Points
    """Clockwise from its own top left."""

    @property
    def middle(self) -> Points:
        return np.asarray(self.corners.sum(axis=0) / 4)

    def is_same(self, other: "Marker") -> bool:
        """For corners in cells."""
        return (
            self.number == other.number and math.dist(self.middle, other.middle) < SAME_PLACE_CELLS
        )


@lru_cache(maxsize=8)
def _detector(windows: range, least: float, most: float) -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax = windows[0], windows[-1]
    settings.adaptiveThreshWinSizeStep = windows.step
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = least, most
    settings.polygonalApproxAccuracyRate = 0.06
    # A piece's own rim is a square just outside its marker.
    settings.minMarkerDistanceRate = 0.02
    settings.perspectiveRemovePixelPerCell = 6
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    # A marker that is misread is worse than one that is not read.
    settings.errorCorrectionRate = 0.0
    return cv2.aruco.ArucoDetector(marker_ids.dictionary(), settings)


def markers_in(grey: Picture, windows: range, sides: tuple[float, float]) -> list[Marker]:
    """`windows` are the thresholds' widths, and `sides` the markers' least and most, in pixels."""
    least, most = (4 * side / max(grey.shape) for side in sides)
    outlines, numbers, _ = _detector(windows, least, most).detectMarkers(grey)
    found = zip(np.ravel(numbers), outlines, strict=True) if len(outlines) else ()
    return [Marker(int(number), np.reshape(at, (4, 2)).astype(float)) for number, at in found]


def grey_of(picture: Picture) -> Picture:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)


def board_markers(grey: Picture, longest: int) -> list[Marker]:
    scale = min(1, longest / max(grey.shape))
    size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
    small = np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)
    window = max(size) // 128 * 2 + 3
    found = markers_in(small, range(window, window + 1), (max(size) / 128, max(size) / 12))
    return [Marker(n, (at + 0.5) / scale - 0.5) for n, at in found if n in marker_ids.BOARD]


def find_board(grey: Picture, longest: int = SEARCH_PIXELS) -> Grid | None:
    """Needs markers from three corners, each where the others say that it should be."""
    ours = board_markers(grey, longest)
    if corners_among(ours) < LEAST_CORNERS:
        return None
    pixels = np.concatenate([marker.corners for marker in ours])
    to_cells, fits = cv2.findHomography(pixels, printed(ours), cv2.RANSAC, ASTRAY_CELLS)
    if to_cells is None:
        return None
    fitting = [marker for marker, fit in zip(ours, fits.reshape(-1, 4), strict=True) if fit.all()]
    if corners_among(fitting) < LEAST_CORNERS:
        return None
    return Grid(np.asarray(np.linalg.inv(to_cells), float))


def corners_among(markers: Sequence[Marker]) -> int:
    return len({marker_ids.corner_of(marker.number) for marker in markers})


def printed(markers: Sequence[Marker]) -> Points:
    """Where the corners of these markers of the board lie on it."""
    return np.concatenate(
        [marker_ids.BOARD[n] + _SQUARE * marker_ids.BOARD_MARKER for n, _ in markers]
    )
