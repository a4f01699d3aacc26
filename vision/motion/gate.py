"""What has moved since the last look at the table, and when the next is due."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.lens import Lens
from vision.frames import GLANCE_SECONDS, Frame
from vision.motion.arms import Reaches, arms_in, arms_within, filled
from vision.motion.exposure import Exposure
from vision.motion.fidgets import Fidgets
from vision.motion.look import Look
from vision.motion.steadying import Steadier
from vision.motion.thumbnail import Mask, Thumbnail

QUIET_SECONDS = 0.12
ASIDE_SECONDS = 0.35
"""The same, for movement away from the board, which may be where the game really is."""
STILL_HAND_SECONDS = 1.3
"""A hand that has stopped over the board for less than this is in the middle of a move."""
GRIP_SECONDS = 0.5
"""What looks like an arm in a thumbnail holds up a look this long; then the reader decides."""
SECOND_LOOK_SECONDS, MOST_SECOND_LOOKS = 0.25, 2
IDLE_SECONDS = 1.0
"""How often a still table is checked for a change that came too slowly to be seen moving."""
RESTLESS_SECONDS = 3.0
"""Movement that is no arm, such as noise or a flickering screen, holds up a look no longer."""
SLOWEST_MOVE_SECONDS = 15.0
FOCUSING_SECONDS = 2.0
"""A webcam may have focused on the hand."""
ADRIFT_SECONDS = 0.35
LOOMING_SECONDS = 30.0
"""What has hidden the board for this long may be a new cloth, and not a head."""
ATTENDED_SECONDS = 15.0
"""What has leant in for longer is part of the picture."""
STIR_PIXELS = 3
ARM_CELLS = 2.5
"""An arm covers more of the board than a piece and its shadow do."""
NEW_NEIGHBOUR = 0.01
"""As a share of the picture."""
_LEEWAY = np.ones((15, 15), np.uint8)


@dataclass(frozen=True)
class Zone:
    """The part of the picture in which movement holds up a look."""

    board: Mask
    reach: Mask
    """The board and a margin around it."""
    cell_pixels: float


class MotionGate:
    """Give it every frame. Answer each look that it asks for with `settle`, `hold` or `miss`."""

    def __init__(self, frame: Frame, lens: Lens | None = None) -> None:
        now = frame.seconds
        self.busy = False
        """Whether a hand is in the middle of something over the board."""
        self.starved = False
        """Whether it has waited longer than any move takes, and must look past what moves."""
        self.steadier, self._frame = Steadier(lens), frame
        self.reaches = Reaches(lambda: self._focusing)
        thumbnail = self.steadier.thumbnail(frame.picture, now)
        self.steadier.anchor_on(frame.picture, thumbnail)
        self.latest = self._settled = self._clear = self._previous = thumbnail
        self._attended_until, self._unattended = now, thumbnail
        """The last look in which nothing new leant in, over the board or beside it."""
        self._attended = thumbnail.blank()
        """Where anything has leant in at a look since then."""
        self._ground = thumbnail
        """What arms show against: the last look, even if it gave no board."""
        self._stirred, self._fidgets = thumbnail.blank(), Fidgets(thumbnail.blank())
        self._checked_at = self._restless_since = self._held_up_since = self._looming_until = now
        self.moved_at = self._looked_at = now - STILL_HAND_SECONDS
        self._due: float | None = now + QUIET_SECONDS
        self._stirred_aside_at: float | None = None
        self._unfocused_since = math.inf
        self._second_looks = MOST_SECOND_LOOKS
        self._zone: Zone | None = None
        self._exposure = Exposure()
        self._exposure.add(self.steadier.steadying(frame.picture), now, noise=0.0)

    def carries_on_with(self, frame: Frame) -> bool:
        """False for a picture of another size, or a clock that has begun again."""
        latest = self._frame
        return frame.picture.shape == latest.picture.shape and frame.seconds >= latest.seconds

    def wants_a_look(self, frame: Frame) -> bool:
        now = frame.seconds
        # A still table gets half as many glances.
        if now - self._frame.seconds < GLANCE_SECONDS * (2 if self._due is None else 1):
            return False
        restless = now - self._restless_since if self.busy else 0.0
        self._frame, self._previous, was_shifting = frame, self.latest, self.steadier.shifts
        if knocked := self._due is None and self.steadier.rests_far_off(frame.picture, now):
            self.steadier.let_go()
        self.latest = self.steadier.thumbnail(frame.picture, now, restless)
        if knocked:
            self._take_new_view()
        if was_shifting and not self.steadier.shifts:
            # The picture has jumped, which on a patterned cloth would pass for noise.
            self.moved_at, self._restless_since, self._due = now, now, now + QUIET_SECONDS
        moving = self.latest.moved_from(self._previous)
        if self._due is None and now - self._checked_at > self._idle_seconds:
            moving = self._crept(now)
        if moving is not None and cv2.countNonZero(moving) >= STIR_PIXELS:
            self._follow(moving, now)
        if now - self.moved_at < QUIET_SECONDS:
            self.busy, self._second_looks = True, MOST_SECOND_LOOKS
        aside = self._stirred_aside_at
        if self._due is None and aside is not None and now - aside > ASIDE_SECONDS:
            self._due = self._restless_since = now
        stopped = self._due is not None and now > self.moved_at
        noise = self.latest.noise(self._previous) if stopped else 0.0
        self._exposure.add(self.steadier.steadying(frame.picture), now, noise)
        is_due = self._due is not None and now >= self._due and self._exposure.is_long_enough
        # The glance before must show the same scene, or any change would pass for its noise.
        return is_due and (self.dark or not (self._is_dark(self._previous) or self._awaits_focus()))

    def _awaits_focus(self) -> bool:
        """On a mount that never rests, the last movement is always recent."""
        if not self._focusing:
            return False
        self._unfocused_since = min(self._unfocused_since, now := self._frame.seconds)
        return now - self._unfocused_since < RESTLESS_SECONDS

    @property
    def dark(self) -> bool:
        return self._is_dark(self.latest)

    def _is_dark(self, thumbnail: Thumbnail) -> bool:
        zone = self._zone
        return thumbnail.dark or bool(zone and thumbnail.has_gone_dark(self._settled, zone.board))

    @property
    def _focusing(self) -> bool:
        lately = self._frame.seconds - self.moved_at < FOCUSING_SECONDS
        return lately and bool(self.reaches.so_far) and self.latest.is_softer_than(self._ground)

    def look(self) -> Look:
        return Look(
            self._exposure.developed(),
            self.latest,
            self._settled,
            self._previous,
            self._stirred,
            None if self._zone is None else ~self._zone.reach,
            cache(self._looming),
            self.reaches.so_far,
            self._exposure.frames,
        )

    def look_soon(self) -> None:
        self._due = self._frame.seconds if self._due is None else self._due

    def mid_move(self) -> bool:
        """Whether an arm has only just stopped over the board."""
        if self.moved_at < self._looked_at or self._frame.seconds - self.moved_at >= GRIP_SECONDS:
            return False
        return not self.starved and self._arm_present()

    def hold(self, until: float) -> None:
        """A hand is still at work."""
        self.reaches.wait(self._frame.seconds)
        self._due = until

    def miss(self) -> None:
        """There was no board to see: try again in a while."""
        self.busy, self._due = False, self._frame.seconds + IDLE_SECONDS
        self._unfocused_since = math.inf
        if not self.dark:
            self._take_new_view()
            self.reaches.take()
            self._zone, self._restless_since = None, self._frame.seconds

    def settle(self, zone: Zone | None, clear: bool, in_doubt: bool) -> None:
        """The look gave a board. `clear` is whether all of it was in view."""
        now = self._frame.seconds
        self.steadier.anchor_on(self._frame.picture, self.latest, self._unattended)
        if self._ground is self._clear:
            self._looming_until = now + LOOMING_SECONDS
        self._settled = self._ground = self.latest
        self._stirred, self._zone = self.latest.blank(), zone
        self._clear = self.latest if clear else self._clear
        if now > self._attended_until or not self._note_attendants(clear):
            self._unattended, self._attended_until = self.latest, now + ATTENDED_SECONDS
            self._attended = self.latest.blank()
        self._looked_at = self._checked_at = self._restless_since = self._held_up_since = now
        self.busy, self._stirred_aside_at, self._unfocused_since = False, None, math.inf
        self.starved &= now - self.moved_at < QUIET_SECONDS
        self._second_looks -= 1
        self._due = now + SECOND_LOOK_SECONDS if in_doubt and self._second_looks >= 0 else None

    @property
    def _idle_seconds(self) -> float:
        """Movement aside will bring a look when it ends, but it may never end."""
        return IDLE_SECONDS if self._stirred_aside_at is None else RESTLESS_SECONDS

    def _crept(self, now: float) -> Mask | None:
        self._checked_at, moving = now, self.latest.moved_from(self._settled)
        # A hand that has come to rest beside the board must become part of the picture.
        neighbour = moving is not None and cv2.mean(moving)[0] > NEW_NEIGHBOUR * 255
        if neighbour or self.latest.wholly_unlike(self._settled, self._previous):
            self._due = self._restless_since = now
        return moving

    def _take_new_view(self) -> None:
        """Sway and arms must show against the table as it now is."""
        self.reaches.forget(since=self.steadier.adrift_since or -math.inf)
        self.steadier.anchor_on(self._frame.picture, self.latest)
        self._ground = self._clear = self._unattended = self.latest

    def _view_has_changed(self, now: float) -> bool:
        """On a mount that never rests, no look would come to tell."""
        since, latest = self.steadier.adrift_since, self.latest
        adrift = 0.0 if since is None else now - since
        # A plain table has no edges by which to tell that the picture is adrift.
        restless = self._due is not None and now - self._restless_since > RESTLESS_SECONDS
        if adrift < ADRIFT_SECONDS and not restless:
            return False
        if since is not None and adrift > RESTLESS_SECONDS and not self._is_a_slow_move(since, now):
            return True
        another = latest.shows_another_table(self._ground, self._previous)
        return another or self.steadier.was_knocked(self._frame.picture, now)

    def _is_a_slow_move(self, adrift_since: float, now: float) -> bool:
        """A hand may hide all the edges that a plain table has, or fingers that drum be those."""
        began = self.reaches.under_way_since(now)
        explains = began <= adrift_since or self._fidgets.calm(now) is not None
        return explains and 0 <= now - began < SLOWEST_MOVE_SECONDS

    def _follow(self, moving: Mask, now: float) -> None:
        self._stirred |= moving
        if self._view_has_changed(now) and not self._focusing:
            self._take_new_view()
        intruders = self._come_since(self._ground)
        self._fidgets.note(moving, intruders, now, adrift=self.steadier.adrift_since is not None)
        if (calm := self._calm()) is not None:
            moving = moving & calm
            intruders = arms_within(calm, intruders, moving)
        self.reaches.follow(intruders, moving, now)
        if cv2.countNonZero(moving & self._zone.reach if self._zone else moving) < STIR_PIXELS:
            if self._stirred_aside_at is None:
                self._checked_at = now
            self._stirred_aside_at = now
            return
        if self._due is None:
            self._restless_since = now
        if self._due is None or now - self.moved_at > RESTLESS_SECONDS:
            self._held_up_since = now
        if self._looked_at > self.moved_at:
            self._exposure.pause = now - self.moved_at
        self.moved_at, self._due = now, now + QUIET_SECONDS
        self.starved |= now - self._held_up_since > SLOWEST_MOVE_SECONDS
        restless = now - self._restless_since > RESTLESS_SECONDS
        if restless and (self.starved or not self._arm_present()):
            self._due = self._restless_since = now

    def _calm(self) -> Mask | None:
        """What is restless over the board is quick players, unless no look ever comes."""
        now, zone = self._frame.seconds, self._zone
        calm, lately = self._fidgets.calm(now), now - self._held_up_since < SLOWEST_MOVE_SECONDS
        return calm | zone.board if calm is not None and zone and lately else calm

    def _note_attendants(self, clear: bool) -> bool:
        """Whether there are any. Never if all has changed: against another view, no arm shows."""
        latest, earlier = self.latest, self._unattended
        shapes = [shape for shape, *_ in arms_in(latest.intruding_on(earlier))] if clear else []
        if clear and not shapes:
            return False
        hidden = filled(shapes, latest) if clear else ~latest.blank()
        self._attended |= np.asarray(cv2.dilate(hidden, _LEEWAY), np.uint8)
        return not latest.shows_another_table(earlier, self._previous)

    def _come_since(self, earlier: Thumbnail) -> Mask:
        """Without the ghost of a head that was there then, and has gone."""
        come = self.latest.intruding_on(earlier)
        if earlier is self._unattended:
            return come
        return come & (self.latest.intruding_on(self._unattended) | ~self._attended)

    def _arm_present(self) -> bool:
        # An arm that has left shows as a ghost against the last look, but not the last clear one.
        zone, calm = self._zone, self._calm()
        return all(
            any(
                zone is None or cv2.countNonZero(shape & zone.board) > ARM_CELLS * zone.cell_pixels
                for shape, *_ in arms_in(come if calm is None else come & calm)
            )
            for come in map(self.latest.intruding_on, {self._ground, self._clear})
        )

    def _looming(self) -> Mask:
        zone = self._zone
        lately = self._ground is self._clear or self._frame.seconds < self._looming_until
        shapes = (
            shape
            for shape, *_ in (arms_in(self._come_since(self._clear)) if lately else ())
            if not zone or cv2.countNonZero(shape & ~zone.reach) > zone.cell_pixels
        )
        return filled(shapes, self.latest)
