"""Takes a swaying or trembling mount out of the picture, leaving what moves on the table."""

from collections.abc import Callable
from functools import cached_property, partial

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Grid, Points
from calibration.lens import Lens
from vision.frames import Picture
from vision.motion.arms import arms_in, filled
from vision.motion.thumbnail import Thumbnail

WIDEST_SWAY, FARTHEST_REST = 0.1, 0.025
"""As shares of the picture's longer side. Any more is a knock, and the board is sought anew."""
FAINTEST_SWAY_PIXELS, NOISE_MULTIPLE = 0.3, 2.5
SHAKING_SECONDS = 1.0
"""A camera that has moved is followed for this long, even through the ends of each swing."""
UNSTEADY_SECONDS, SUSPECT_SECONDS = 30.0, 2.0
"""For the first, it is suspected of any movement. Otherwise, of one that lasts for the second."""
TRACKED_PIXELS = 230_000
CORNERS, FEWEST_CORNERS, AGREEING_SHARE = 48, 6, 0.35
FAR_APART, CLOSE_TOGETHER = 1 / 14, 1 / 40
"""As shares of the picture's longer side."""
AGREEING_PIXELS = 0.6
OUTLINE_STEP = 4
"""How much coarser the pictures are from which a wide swing is first measured."""
HAND_PIXELS = 6
"""Of a thumbnail: the width around a corner that must be clear of any arm."""
_AT_REST = np.eye(3)


class _Anchor:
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
        return self._pose_from(grey, shifted, last) if _differ(shifted, as_last) else None

    def _pose_from(self, grey: Picture, near: Points, last: Points) -> tuple[Points, bool] | None:
        near, flags = near.astype(np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            self._grey, grey, self._corners, near, winSize=(13, 13), flags=flags
        )
        found = status.ravel() > 0
        if found.sum() < FEWEST_CORNERS:
            return None
        then, now = ((each[found, 0] + 0.5) * self._shrink - 0.5 for each in (self._corners, moved))
        step, agreeing = cv2.estimateAffinePartial2D(
            then, now, ransacReprojThreshold=AGREEING_PIXELS * self._shrink, maxIters=100
        )
        if step is None or agreeing.sum() < max(FEWEST_CORNERS, AGREEING_SHARE * len(found)):
            return None
        pose = np.vstack([step, _AT_REST[2]]) @ self._pose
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


def _outline_of(grey: Picture) -> NDArray[np.float32]:
    scale = 1 / OUTLINE_STEP
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small.astype(np.float32) - 128


def _differ(one: Points, other: Points) -> bool:
    return bool(np.abs(one - other).mean() > 1)


def _corners_in(coarse: Picture, spacing: float, most: int = CORNERS) -> NDArray[np.float32]:
    corners = cv2.goodFeaturesToTrack(coarse, most, 0.01, max(coarse.shape) * spacing)
    return np.zeros((0, 1, 2), np.float32) if corners is None else np.float32(2) * corners


class Steadier:
    """Everything after it works in the picture of a camera that never moved."""

    def __init__(self, lens: Lens | None) -> None:
        self._lens, self._pose = lens, _AT_REST
        self._anchor: _Anchor | None = None
        self._swayed_at = -np.inf
        self.adrift_since: float | None = None
        """Since when the picture has differed all over, and could not be laid over its anchor."""

    def thumbnail(self, picture: Picture, now: float, restless: float = 0.0) -> Thumbnail:
        """`restless` is for how long something has been moving."""
        anchor, steady = self._anchor, now - self._swayed_at
        shaking = steady < SHAKING_SECONDS
        # A plain table has too few edges to show at a glance that all of them have shifted.
        suspect = restless > (0 if steady < UNSTEADY_SECONDS else SUSPECT_SECONDS)
        if not shaking or anchor is None:
            thumbnail = self._thumbnail(picture, shaken=False)
            if anchor is None or not (suspect or thumbnail.shifted_from(anchor.thumbnail)):
                self.adrift_since = None if anchor else self.adrift_since or now
                return thumbnail
        found = anchor.pose_of(picture, self._pose)
        self.adrift_since = None if found else self.adrift_since or now
        pose, swayed = found or (self._pose, False)
        if swayed:
            self._swayed_at = now
        elif not shaking:
            return thumbnail
        self._pose = pose
        if _farthest_shift(pose, picture) > WIDEST_SWAY:
            self.let_go()
        return self._thumbnail(picture, shaken=True)

    def rests_far_off(self, picture: Picture, now: float) -> bool:
        """Then what has left the picture for good must not go on being made up."""
        moved = self._pose is not _AT_REST and now - self._swayed_at > SHAKING_SECONDS
        return moved and _farthest_shift(self._pose, picture) > FARTHEST_REST

    def let_go(self) -> None:
        self._anchor, self._pose = None, _AT_REST

    def anchor_on(
        self, picture: Picture, thumbnail: Thumbnail, unattended: Thumbnail | None = None
    ) -> None:
        """Takes the latest picture as the one that later ones are compared with."""
        earlier = unattended or (self._anchor.thumbnail if self._anchor else None)
        self._anchor, self.adrift_since = _Anchor(picture, thumbnail, self._pose, earlier), None

    def steadied(self, picture: Picture) -> Picture:
        return self.steadying(picture)()

    def steadying(self, picture: Picture) -> Callable[[], Picture]:
        """The same for the latest picture, to be worked out if it is ever wanted."""
        return partial(self._steadied, picture, self._pose)

    def _steadied(self, picture: Picture, pose: Points) -> Picture:
        if pose is not _AT_REST:
            flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, picture.shape[1::-1]
            picture = np.asarray(
                cv2.warpAffine(picture, pose[:2], size, None, flags, cv2.BORDER_REPLICATE)
            )
        return self._lens.straighten(picture) if self._lens else picture

    def as_filmed(self, grid: Grid) -> Grid:
        """Where a grid of the steadied picture lies in the latest frame."""
        return grid if self._pose is _AT_REST else Grid(self._pose @ grid.homography)

    def as_steadied(self, grid: Grid) -> Grid:
        return Grid(np.linalg.inv(self._pose) @ grid.homography)

    def _thumbnail(self, picture: Picture, shaken: bool) -> Thumbnail:
        pose = None if self._pose is _AT_REST else self._pose
        return Thumbnail(picture, self._lens, pose, shaken)


def _farthest_shift(pose: Points, picture: Picture) -> float:
    height, width = picture.shape[:2]
    corners = np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)])
    return float(np.abs((pose - _AT_REST) @ corners.T).max() / max(width, height))
