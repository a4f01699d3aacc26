"""Measures how far a picture has moved from an earlier one, by the corners that both show."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Points
from vision.frames import Picture
from vision.motion.arms import arms_in, filled
from vision.motion.thumbnail import Thumbnail

FAINTEST_SWAY_PIXELS, NOISE_MULTIPLE = 0.3, 2.5
TRACKED_PIXELS = 230_000
CORNERS, FEWEST_CORNERS, AGREEING_SHARE = 48, 6, 0.35
FAR_APART, CLOSE_TOGETHER = 1 / 14, 1 / 40
"""As shares of the picture's longer side."""
AGREEING_PIXELS = 0.6
AT_THE_EDGE, HEAD_DEPTH = 0.08, 0.35
OUTLINE_STEP = 4
"""How much coarser the pictures are from which a wide swing is first measured."""
HAND_PIXELS = 6
"""Of a thumbnail: the width around a corner that must be clear of any arm."""


class Anchor:
    """A picture whose pose is known, and the corners by which later ones are laid over it."""

    def __init__(
        self, picture: Picture, thumbnail: Thumbnail, pose: Points, earlier: Thumbnail | None
    ) -> None:
        """Whatever has leant in since the `earlier` look is no landmark."""
        self.picture, self.thumbnail, self._pose, self._earlier = picture, thumbnail, pose, earlier
        pixels = picture.shape[0] * picture.shape[1]
        self._shrink = max(1, round(float(np.sqrt(pixels / TRACKED_PIXELS))))

    def pose_of(self, picture: Picture, last: Points) -> tuple[Points, bool] | None:
        """With whether it differs from the `last` by more than noise can account for.

        None if too few corners agree, as when a hand hides them.
        """
        if len(self._corners) < FEWEST_CORNERS:
            return None
        grey, step = self._greyed(picture), last @ np.linalg.inv(self._pose)
        # The flow finds a corner only within a few pixels of where it is sought.
        pixels = (self._corners + 0.5) * self._shrink - 0.5
        as_last = (cv2.transform(pixels, step[:2]) + 0.5) / self._shrink - 0.5
        if found := self._pose_from(grey, as_last, last):
            return found
        shift, _ = cv2.phaseCorrelate(self._outline, _outline_of(grey))
        shifted = np.add(self._corners, np.multiply(OUTLINE_STEP, shift), dtype=float)
        elsewhere = np.abs(shifted - as_last).mean() > 1
        return self._pose_from(grey, shifted, last) if elsewhere else None

    def _pose_from(self, grey: Picture, near: Points, last: Points) -> tuple[Points, bool] | None:
        near, flags = near.astype(np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            self._grey, grey, self._corners, near, winSize=(13, 13), flags=flags
        )
        found = status.ravel() > 0
        if found.sum() < FEWEST_CORNERS:
            return None
        then, now = ((each[found, 0] + 0.5) * self._shrink - 0.5 for each in (self._corners, moved))
        return self._pose_between(then, now, last, len(found))

    def _pose_between(
        self, then: Points, now: Points, last: Points, corners: int
    ) -> tuple[Points, bool] | None:
        step, agreeing = cv2.estimateAffinePartial2D(
            then, now, ransacReprojThreshold=AGREEING_PIXELS * self._shrink, maxIters=100
        )
        if step is None or agreeing.sum() < FEWEST_CORNERS:
            return None
        others = agreeing.ravel() == 0
        if _lean_in(then[~others] / self.picture.shape[1::-1]):
            # On a plain table, somebody who sits in the picture has most of its corners.
            rest = then[others], now[others], last, corners - int(agreeing.sum())
            found = self._pose_between(*rest) if others.sum() >= FEWEST_CORNERS else None
            return found or (last, False)
        if agreeing.sum() < AGREEING_SHARE * corners:
            return None
        pose = np.vstack([step, (0, 0, 1)]) @ self._pose
        at_rest = np.linalg.inv(self._pose) @ np.column_stack([then, np.ones(len(then))]).T
        swayed, stayed = (
            np.hypot(*((each @ at_rest)[:2] - now.T))[agreeing.ravel() > 0].mean()
            for each in (pose, last)
        )
        return pose, stayed > max(FAINTEST_SWAY_PIXELS, NOISE_MULTIPLE * swayed)

    def _greyed(self, picture: Picture) -> Picture:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        scale = 1 / self._shrink
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        # The flow would take a change of exposure for movement.
        return np.asarray(cv2.addWeighted(grey, 1, cv2.blur(grey, (15, 15)), -1, 128))

    @cached_property
    def _grey(self) -> Picture:
        return self._greyed(self.picture)

    @cached_property
    def _outline(self) -> NDArray[np.float32]:
        return _outline_of(self._grey)

    @cached_property
    def _corners(self) -> NDArray[np.float32]:
        # Far apart, so that neither a hand nor the tiles can hold most of them.
        coarse = np.asarray(cv2.pyrDown(self._grey), np.uint8)
        corners = _corners_in(coarse, FAR_APART)
        if len(corners) >= CORNERS / 2 or self._earlier is None:
            return corners
        # A plain table has only its few tiles.
        close, thumbnail = _corners_in(coarse, CLOSE_TOGETHER, 3 * CORNERS), self.thumbnail
        shapes = (arm.shape for arm in arms_in(thumbnail.intruding_on(self._earlier)))
        arms, pixels = filled(shapes, thumbnail), close[:, 0].astype(float) * self._shrink
        clear = thumbnail.shares(arms, pixels, HAND_PIXELS / thumbnail.scale) == 0
        return close[np.flatnonzero(clear)[:CORNERS]]


def _lean_in(places: Points) -> bool:
    """Whether these, as shares of the picture, run in from one edge and no farther than a head."""
    depths = np.hstack([places, 1 - places])
    return bool(((depths.min(axis=0) < AT_THE_EDGE) & (depths.max(axis=0) < HEAD_DEPTH)).any())


def _outline_of(grey: Picture) -> NDArray[np.float32]:
    scale = 1 / OUTLINE_STEP
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small.astype(np.float32) - 128


def _corners_in(coarse: Picture, spacing: float, most: int = CORNERS) -> NDArray[np.float32]:
    corners = cv2.goodFeaturesToTrack(coarse, most, 0.01, max(coarse.shape) * spacing)
    return np.zeros((0, 1, 2), np.float32) if corners is None else np.float32(2) * corners
