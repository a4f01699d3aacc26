"""Where the board lies in a picture that may hold only part of it, or its mirror image."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.grid import Grid
from vision.frames import Picture
from vision.gemmea.markers import (
    ASTRAY_CELLS,
    LEAST_CORNERS,
    Marker,
    board_markers,
    corners_among,
    printed,
)

LEAST_MARKERS = 3
"""Fewer could be there by chance, or be the mirror images of others."""


@dataclass(frozen=True)
class KitPlace:
    grid: Grid
    """Rough, and in the picture once it is turned back if `mirrored`."""
    mirrored: bool
    readable: bool
    """Whether enough corners show."""


def locate_kit(grey: Picture, longest: int) -> KitPlace | None:
    """`longest` is the longer side that the picture is shrunk to."""
    for mirrored in (False, True):
        shown = np.asarray(cv2.flip(grey, 1), np.uint8) if mirrored else grey
        markers = board_markers(shown, longest)
        if len(markers) >= LEAST_MARKERS and (grid := _rough_grid(markers)):
            return KitPlace(grid, mirrored, corners_among(markers) >= LEAST_CORNERS)
    return None


def _rough_grid(markers: list[Marker]) -> Grid | None:
    pixels, cells = np.concatenate([marker.corners for marker in markers]), printed(markers)
    if corners_among(markers) >= LEAST_CORNERS:
        to_cells, fits = cv2.findHomography(pixels, cells, cv2.RANSAC, ASTRAY_CELLS)
    else:
        # One side of the board says too little of the perspective.
        flat, fits = cv2.estimateAffine2D(pixels, cells, ransacReprojThreshold=ASTRAY_CELLS)
        to_cells = None if flat is None else np.vstack([flat, (0, 0, 1)])
    if to_cells is None or fits.reshape(-1, 4).all(axis=1).sum() < LEAST_MARKERS:
        return None
    return Grid(np.asarray(np.linalg.inv(to_cells), float))
