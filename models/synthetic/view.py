"""A pinhole camera over the table. Table lengths are in cells: x east, y north, z up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from models.synthetic.paint import Array, turning


def direction(from_overhead: float, azimuth: float) -> Array:
    """A unit vector, from two angles in radians."""
    reach = np.sin(from_overhead)
    return np.array([reach * np.cos(azimuth), reach * np.sin(azimuth), np.cos(from_overhead)])


@dataclass(frozen=True)
class CameraView:
    width: int
    height: int
    pitch: float
    """Pixels to a cell at the target."""
    target: tuple[float, float]
    distance: float = 16.0
    tilt: float = 0.0
    azimuth: float = 0.0
    roll: float = 0.0

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @cached_property
    def eye(self) -> Array:
        away = self.distance * direction(self.tilt, self.azimuth)
        return np.asarray(np.array([*self.target, 0]) + away)

    @cached_property
    def matrix(self) -> Array:
        """3 by 4, from the table to pixels."""
        ahead = -direction(self.tilt, self.azimuth)
        right = np.cross(ahead, [*turning(self.roll)[:, 1], 0])
        right /= np.linalg.norm(right)
        axes = np.stack([right, np.cross(ahead, right), ahead])
        focal = self.pitch * self.distance
        lens = np.array([[focal, 0, self.width / 2], [0, focal, self.height / 2], [0, 0, 1]])
        return np.asarray(lens @ np.column_stack([axes, -axes @ self.eye]))

    def project(self, points: ArrayLike) -> Array:
        seen = np.asarray(points) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def plane(self, height: float = 0.0) -> Array:
        """The homography from a level plane to pixels."""
        x, y, z, origin = self.matrix.T
        return np.column_stack([x, y, origin + height * z])
