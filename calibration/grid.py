"""Where the cells lie in the picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
_CORNERS = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])
USUAL_FOCAL = 1.2
"""A lens's focal length, as a share of the picture's longer side."""


def _through(homography: Points, points: ArrayLike) -> Points:
    moved = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell centres are whole numbers; columns run right and rows run up, never mirrored."""

    homography: Points
    """From cells to pixels."""

    @classmethod
    def square(cls, centre: ArrayLike, pitch: float, angle: float) -> Grid:
        """Seen from overhead, with cell (0, 0) at `centre`; `angle` is clockwise, in radians."""
        (x, y), cos, sin = np.asarray(centre), pitch * np.cos(angle), pitch * np.sin(angle)
        return cls(np.array([[cos, sin, x], [sin, -cos, y], [0, 0, 1]]))

    @classmethod
    def from_corners(cls, corners: ArrayLike, columns: int, rows: int) -> Grid:
        """From the outer corners of a board, clockwise from its top left."""
        outline = (_CORNERS + 0.5) * (columns, rows) - 0.5
        pixels = np.asarray(corners, np.float32)
        return cls(
            np.asarray(cv2.getPerspectiveTransform(outline.astype(np.float32), pixels), float)
        )

    @classmethod
    def from_numbers(cls, numbers: Sequence[float]) -> Grid:
        """Raises ValueError unless these are nine numbers that describe a grid."""
        homography = np.array(numbers, float).reshape(3, 3)
        if not np.isfinite(homography).all() or np.linalg.matrix_rank(homography) < 3:
            raise ValueError("these numbers do not describe a grid")
        return cls(homography)

    @property
    def numbers(self) -> list[float]:
        return [float(f"{value:.6g}") for value in self.homography.ravel()]

    @cached_property
    def _inverse(self) -> Points:
        return np.asarray(np.linalg.inv(self.homography), float)

    def to_picture(self, points: ArrayLike) -> Points:
        return _through(self.homography, points)

    def to_cells(self, pixels: ArrayLike) -> Points:
        return _through(self._inverse, pixels)

    def farthest_from(self, other: Grid, cells: ArrayLike) -> float:
        """How far any of these cells lies from its namesake there, along a row or a column."""
        return float(np.abs(other.to_cells(self.to_picture(cells)) - np.asarray(cells)).max())

    def outline(self, cell: ArrayLike) -> Points:
        """A cell's corners in the picture, clockwise from its north-west."""
        return self.to_picture(np.asarray(cell) + _CORNERS)

    def pitch(self, cell: ArrayLike = (0, 0)) -> float:
        """Pixels from one cell to the next."""
        return float(np.sqrt(cv2.contourArea(self.outline(cell).astype(np.float32))))

    def north(self, cell: ArrayLike = (0, 0)) -> float:
        """Which way the rows run up, in degrees clockwise from the top of the picture."""
        here, above = self.to_picture(np.asarray(cell) + np.array([(0, 0), (0, 1)]))
        return bearing(above - here)

    def lean(self, cell: ArrayLike, shape: Sequence[int]) -> tuple[float, float]:
        """East and north, from the foot of a piece that stands there to its top, a cell higher.

        It leans away from the spot beneath the camera. `shape` is the picture's.
        """
        *beneath, height = self.eye(shape)
        east, north = np.subtract(cell, beneath) / height
        return float(east), float(north)

    def eye(self, shape: Sequence[int]) -> Points:
        """Where a camera with a usual lens would be, in cells: east, north and up."""
        focal, (middle_y, middle_x) = USUAL_FOCAL * max(shape[:2]), np.divide(shape[:2], 2)
        rays = self._inverse @ np.array([[focal, 0, middle_x], [0, focal, middle_y], [0, 0, 1]])
        products = rays @ rays.T / (rays[2] @ rays[2])
        beneath = products[2, :2]
        height = np.sqrt(np.mean(products.diagonal()[:2] - beneath**2))
        return np.append(beneath, height)

    def renamed(self, quarter_turns: int, shift: ArrayLike) -> Grid:
        """The same cells, under names that are turned clockwise and then shifted."""
        naming = np.linalg.matrix_power(
            np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1.0]]), quarter_turns % 4
        )
        naming = naming + np.column_stack([np.zeros((3, 2)), [*np.asarray(shift), 0]])
        return Grid(self.homography @ np.linalg.inv(naming))


def bearing(step: ArrayLike) -> float:
    """Of a step in the picture, in degrees clockwise from its top."""
    right, down = np.asarray(step)
    return float(np.degrees(np.arctan2(right, -down)) % 360)


def degrees_apart(one: float, other: float) -> float:
    """Two bearings, by the shorter way round."""
    return abs((one - other + 180) % 360 - 180)
