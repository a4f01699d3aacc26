"""What has moved since the last look at the table, and when the next is due."""

from dataclasses import dataclass

import cv2

from vision.frames import GLANCE_SECONDS
from vision.motion.arms import arms_in
from vision.motion.thumbnail import Mask, Thumbnail

QUIET_SECONDS = 0.12
STILL_HAND_SECONDS = 1.3
"""A hand that has stopped over the board for less than this is in the middle of a move."""
GRIP_SECONDS = 0.5
"""What looks like an arm in a thumbnail holds up a look this long; then the reader decides."""
SECOND_LOOK_SECONDS = 0.25
IDLE_SECONDS = 1.0
"""How often a still table is checked for a change that came too slowly to be seen moving."""
RESTLESS_SECONDS = 3.0
"""Movement that is no arm, such as noise or a flickering screen, holds up a look no longer."""
STIR_PIXELS = 3
ARM_CELLS = 2.5
"""An arm covers more of the board than a piece and its shadow do."""
NEW_NEIGHBOUR, NEW_SURROUNDINGS = 0.01, 0.15
"""Shares of the picture."""


@dataclass(frozen=True)
class Zone:
    """The part of the picture in which movement matters."""

    board: Mask
    reach: Mask
    """The board and a margin around it."""
    cell_pixels: float


class MotionGate:
    def __init__(self, thumbnail: Thumbnail, now: float) -> None:
        self.latest = self.settled = self._clear = self._previous = thumbnail
        self.searched = thumbnail
        """The latest in which a board was sought, even in vain."""
        self.stirred = thumbnail.blank()
        self.glanced_at = self._checked_at = self._restless_since = now
        self.moved_at = self._looked_at = now - STILL_HAND_SECONDS
        self.due: float | None = now + QUIET_SECONDS
        self._zone: Zone | None = None

    def passes_over(self, now: float) -> bool:
        """Whether a frame comes too soon to be worth a glance. A still table gets half as many."""
        return 0 <= now - self.glanced_at < GLANCE_SECONDS * (2 if self.due is None else 1)

    def advance(self, thumbnail: Thumbnail, now: float) -> Mask | None:
        """Takes the next frame, and gives where it moved."""
        moving = thumbnail.moved_from(self.latest)
        self._previous, self.latest, self.glanced_at = self.latest, thumbnail, now
        if self.due is None and now - self._checked_at > IDLE_SECONDS:
            self._checked_at, moving = now, thumbnail.moved_from(self.settled)
            # A hand that has come to rest beside the board must become part of the picture.
            neighbour = moving is not None and cv2.mean(moving)[0] > NEW_NEIGHBOUR * 255
            if neighbour or self.new_view(self.settled):
                self.due = self._restless_since = now
        if moving is None or cv2.countNonZero(moving) < STIR_PIXELS:
            return None
        self.stirred |= moving
        if self._zone is None or cv2.countNonZero(moving & self._zone.reach) >= STIR_PIXELS:
            if self.due is None:
                self._restless_since = now
            self.moved_at, self.due = now, now + QUIET_SECONDS
            if now - self._restless_since > RESTLESS_SECONDS and not self._arm_present():
                self.due = self._restless_since = now
        return moving

    def mid_move(self, now: float) -> bool:
        """Whether an arm has only just stopped over the board."""
        if self.moved_at < self._looked_at or now - self.moved_at >= GRIP_SECONDS:
            return False
        return self._arm_present()

    def _arm_present(self) -> bool:
        # An arm that has left shows as a ghost against the last look, but not the last clear one.
        return all(map(self._arm_over_board, {self.settled, self._clear}))

    def _arm_over_board(self, earlier: Thumbnail) -> bool:
        zone = self._zone
        return any(
            zone is None or cv2.countNonZero(shape & zone.board) > ARM_CELLS * zone.cell_pixels
            for shape, *_ in arms_in(self.latest.intruding_on(earlier))
        )

    def new_view(self, since: Thumbnail) -> bool:
        return self.latest.wholly_unlike(since, self._previous)

    def new_surroundings(self, since: Thumbnail) -> bool:
        outside = None if self._zone is None else ~self._zone.reach
        intruding = cv2.mean(self.latest.intruding_on(since), outside)[0]
        return intruding > NEW_SURROUNDINGS * 255 or self.new_view(since)

    def arrivals(self) -> Mask:
        """What is new since the last search, on a table that is otherwise the same."""
        if self.new_surroundings(self.searched):
            return self.latest.blank()
        return self.latest.changed_from(self.searched)

    def settle(self, now: float, zone: Zone | None, clear: bool, look_again: bool) -> None:
        self.settled, self.stirred, self._zone = self.latest, self.latest.blank(), zone
        self.searched = self.latest
        self._clear = self.latest if clear else self._clear
        self._looked_at = self._checked_at = self._restless_since = now
        self.due = now + SECOND_LOOK_SECONDS if look_again else None
