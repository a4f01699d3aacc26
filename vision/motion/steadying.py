"""Takes a swaying or trembling mount out of the picture, leaving what moves on the table."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from calibration.grid import Grid, Points
from calibration.lens import Lens
from vision.frames import Picture
from vision.motion.anchor import Anchor
from vision.motion.knocks import knock_between
from vision.motion.thumbnail import Thumbnail

WIDEST_SWAY, FARTHEST_REST = 0.1, 0.025
"""As shares of the picture's longer side. Any more is a knock, and the board is sought anew."""
SHAKING_SECONDS = 1.0
"""A camera that has moved is followed for this long, even through the ends of each swing."""
UNSTEADY_SECONDS, SUSPECT_SECONDS = 30.0, 2.0
"""For the first, it is suspected of any movement. Otherwise, of one that lasts for the second."""
SEEKING_SECONDS = 1.0
"""Between two searches for a knock, which are costly."""
_AT_REST = np.eye(3)


class Steadier:
    """Everything after it works in the picture of a camera that never moved."""

    def __init__(self, lens: Lens | None) -> None:
        self._lens, self._pose = lens, _AT_REST
        self._anchor: Anchor | None = None
        self._swayed_at = self._sought_at = -np.inf
        self.adrift_since: float | None = None
        """Since when the picture has differed all over, and could not be laid over its anchor."""

    @property
    def shifts(self) -> bool:
        """Whether it is making up for anything."""
        return self._pose is not _AT_REST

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
        moved = self.shifts and now - self._swayed_at > SHAKING_SECONDS
        return moved and _farthest_shift(self._pose, picture) > FARTHEST_REST

    def was_knocked(self, picture: Picture, now: float) -> bool:
        """A picture that is adrift may have turned or jumped, or a hand may hide its corners."""
        anchor = self._anchor
        if anchor is None or self.adrift_since is None or now < self._sought_at + SEEKING_SECONDS:
            return False
        self._sought_at = now
        knock = knock_between(anchor.picture, picture)
        return knock is not None and _farthest_shift(knock, picture) > FARTHEST_REST

    def let_go(self) -> None:
        self._anchor, self._pose = None, _AT_REST

    def anchor_on(
        self, picture: Picture, thumbnail: Thumbnail, unattended: Thumbnail | None = None
    ) -> None:
        """Takes the latest picture as the one that later ones are compared with."""
        earlier = unattended or (self._anchor.thumbnail if self._anchor else None)
        self._anchor, self.adrift_since = Anchor(picture, thumbnail, self._pose, earlier), None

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
