"""Follows arms in from the edge of the picture, to tell which side they came from."""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import bearing
from vision.motion.thumbnail import Mask, Thumbnail

Places = NDArray[np.complex128]
SMALLEST_ARM, LARGEST_ARM = 0.004, 0.55
"""As shares of the picture. More than the largest is a knock or a change of lamp."""
LEAST_MOVEMENT = 0.008
"""Of the picture, over a whole reach. The creeping edge of a patch of sun makes less."""
RIM_PIXELS, INLAND_PIXELS = 2, (8, 16)
SAME_ARM_DEGREES = 70
SAME_REACH_SECONDS, ONE_GLANCE_SECONDS = 0.7, 0.25
MOST_REACHES = 8
OUTLINE_SAY = 5
SAME_ENTRY_PIXELS = 35
_THIN, _GAP = np.ones((5, 5), np.uint8), np.ones((9, 9), np.uint8)
SHOULDER_PITCHES = 16.0
"""About how far from the middle of the board a player's shoulder is."""


class Intruder(NamedTuple):
    """A shape that comes in over the picture's edge."""

    shape: Mask
    area: int
    centre: complex
    rim: Places
    """Where it does."""


@dataclass
class Reach:
    pull: complex
    """The sum of steps from the hand toward the shoulder, each weighted by the arm's area."""
    entries: complex
    """The sum of the points where it crosses the picture's edge, weighted likewise."""
    weight: float
    swept: Mask
    last_seen: float
    first_seen: float
    movement: float = 1.0
    outline: complex = 0
    """The sum of `_slant_of` its shapes, weighted likewise."""
    shape: Mask | None = None
    """As it was last seen."""
    done_before: Mask | None = None
    """What earlier arms had left, which is not its doing."""
    travel: complex = 0
    """The sum of its steps back, and of its steps forward the other way round."""
    way: float = 0.0
    """The sum of their lengths."""
    heard: Intruder | None = None

    def hear(self, arm: Intruder, entry: complex) -> None:
        if last := self.heard:
            self.travel += (last.centre - arm.centre) * math.copysign(1, arm.area - last.area)
            self.way += abs(last.centre - arm.centre)
        self.heard = arm
        self.pull += arm.area * (entry - arm.centre)
        self.entries += arm.area * entry
        self.weight += arm.area
        self.outline += arm.area * _slant_of(arm.shape)

    def runs_like(self, pull: complex, seconds: float) -> bool:
        apart = abs(cmath.phase(pull * self.pull.conjugate()))
        lately = seconds - self.last_seen < SAME_REACH_SECONDS
        return lately and math.degrees(apart) < SAME_ARM_DEGREES

    def has_grown_to(self, shape: Mask, seconds: float) -> bool:
        """Or shrunk to it, since the glance before."""
        if self.shape is None or seconds - self.last_seen > ONE_GLANCE_SECONDS:
            return False
        smaller = min(cv2.countNonZero(self.shape), cv2.countNonZero(shape))
        return 3 * cv2.countNonZero(self.shape & shape) > smaller

    def lay_on(self, shape: Mask) -> bool:
        """Whether it was last seen on most of this shape."""
        shared = 0 if self.shape is None else cv2.countNonZero(self.shape & shape)
        return 2 * shared > cv2.countNonZero(shape)

    def entry_along(self, rim: Places) -> complex:
        """Fingers that touch the picture's edge farther on are not where the arm comes in."""
        near = rim[np.abs(rim - self.entries / self.weight) < SAME_ENTRY_PIXELS]
        return complex((near if len(near) else rim).mean())

    def sweep(self, mask: Mask, movement: float, seconds: float) -> None:
        self.swept = self.swept | (mask if self.done_before is None else mask & ~self.done_before)
        self.movement, self.last_seen = self.movement + movement, seconds

    @property
    def bearing(self) -> float:
        return bearing((self._along.real, self._along.imag))

    @property
    def _along(self) -> complex:
        """Toward the shoulder. Where little more than fingers show, their edges tell it best.

        One that lies along the picture's edge seems to come from there, but does not go that way.
        """
        rough = _unit(_unit(self.pull) + self.travel / (self.way or 1.0))
        slant = self.outline / self.weight
        axis = cmath.rect(OUTLINE_SAY * abs(slant), cmath.phase(slant) / 2)
        return _unit(rough + math.copysign(1, (axis * rough.conjugate()).real) * axis)

    def bearing_from(self, middle: tuple[float, float], pitch: float) -> float:
        """Of the shoulder, from the board's middle. Both arguments are in the thumbnail's pixels.

        An arm's slant depends on the cell that it reaches for. Where its line leads does not.
        """
        entry, along = self.entries / self.weight - complex(*middle), self._along
        ahead = (entry * along.conjugate()).real
        beyond = max((SHOULDER_PITCHES * pitch) ** 2 - abs(entry) ** 2, 0.0)
        shoulder = entry + along * (math.sqrt(ahead**2 + beyond) - ahead) * (beyond > 0)
        return bearing((shoulder.real, shoulder.imag))


def _unit(step: complex) -> complex:
    return step / (abs(step) or 1.0)


def arms_in(intruders: Mask, gap: int = 0) -> Iterator[Intruder]:
    """`gap` is by how many pixels they may stop short of the picture's edge."""
    depth = RIM_PIXELS + gap
    count, labels, sizes, centres = cv2.connectedComponentsWithStats(intruders, ltype=cv2.CV_16U)
    for label in range(1, count):
        area = int(sizes[label, cv2.CC_STAT_AREA])
        if SMALLEST_ARM < area / intruders.size < LARGEST_ARM:
            shape = (labels == label).view(np.uint8) * np.uint8(255)
            rim = shape.copy()
            rim[depth:-depth, depth:-depth] = 0
            if (entry := cv2.findNonZero(rim)) is not None:
                yield Intruder(
                    shape, area, complex(*centres[label]), entry.reshape(-1, 2) @ (1, 1j)
                )


def arms_within(calm: Mask, intruders: Mask, moving: Mask) -> Mask:
    """Unless that cuts off the arm, which may come in just where its owner's other hand drums."""
    within = intruders & calm
    return within if any((shape & moving).any() for shape, *_ in arms_in(within)) else intruders


def filled(shapes: Iterable[Mask], thumbnail: Thumbnail) -> Mask:
    """Of a plain head or sleeve, only the outline may show."""
    whole = thumbnail.blank()
    for shape in shapes:
        cv2.fillConvexPoly(whole, cv2.convexHull(cv2.findNonZero(shape)), (255,))
    return whole


def _solid_part(found: Intruder) -> Intruder:
    """Without the thin edge of a patch of sun, which runs into the hand and would turn it."""
    shape = np.asarray(cv2.morphologyEx(found.shape, cv2.MORPH_OPEN, _THIN), np.uint8)
    rim = found.rim[shape[found.rim.imag.astype(int), found.rim.real.astype(int)] > 0]
    moments = cv2.moments(shape, binaryImage=True)
    if 2 * (area := int(moments["m00"])) < found.area or not len(rim):
        return found
    return Intruder(shape, area, complex(moments["m10"], moments["m01"]) / area, rim)


def _with_its_parts(shape: Mask, intruders: Mask) -> Mask:
    """An arm of the table's own colour shows in pieces, of which only one reaches the edge."""
    if np.array_equal(shape, intruders):
        return shape
    _, labels = cv2.connectedComponents(cv2.dilate(intruders, _GAP), ltype=cv2.CV_16U)
    return np.asarray(intruders * (labels == labels.flat[shape.argmax()]))


def _left_lying(intruders: Mask) -> Mask:
    arms = (_with_its_parts(shape, intruders) for shape, *_ in arms_in(intruders))
    return np.asarray(reduce(lambda rest, arm: rest & ~arm, arms, intruders))


def _slant_of(shape: Mask) -> complex:
    """Twice the angle at which its outline mostly runs, and from 0 to 1 for how much of it does."""
    across, down = cv2.spatialGradient(cv2.blur(shape, (5, 5)))
    rise, fall, both = (
        float(cv2.norm(each, cv2.NORM_L2SQR)) for each in (across, down, across + down)
    )
    return complex(fall - rise, rise + fall - both) / (rise + fall or 1.0)


class Reaches:
    """The reaches since the last settled board, oldest first."""

    def __init__(self, is_blurred: Callable[[], bool] = lambda: False) -> None:
        """While the picture `is_blurred`, the table's whole pattern runs into an arm's shape."""
        self._reaches: list[Reach] = []
        self._is_blurred = is_blurred

    def follow(self, intruders: Mask, moving: Mask, seconds: float) -> None:
        arms = list(arms_in(intruders))
        if not arms:
            self._follow_inland(intruders, moving, seconds)
        for found in arms:
            if movement := cv2.countNonZero(found.shape & moving) / moving.size:
                solid = _solid_part(found)
                reach = self._reach_of(solid, seconds)
                if not reach and (latest := self._under_way(seconds)) and self._is_blurred():
                    latest.sweep(found.shape, movement, seconds)
                    continue
                reach = reach or self._begin(solid, intruders, seconds)
                # A plain sleeve under a shaking camera has few edges, but grows all the same.
                grown = 0 if reach.shape is None else solid.area - cv2.countNonZero(reach.shape)
                movement = max(movement, grown / moving.size * (2 * grown > solid.area))
                reach.sweep(_with_its_parts(found.shape, intruders), movement, seconds)
                reach.shape = solid.shape

    def _follow_inland(self, intruders: Mask, moving: Mask, seconds: float) -> None:
        """An arm does not show at the edge where it, or its owner's other hand, lay before."""
        movement = cv2.countNonZero(intruders & moving) / moving.size
        if movement <= LEAST_MOVEMENT or cv2.mean(intruders)[0] >= LARGEST_ARM * 255:
            return
        if reach := self._under_way(seconds):
            reach.sweep(intruders, movement, seconds)
            return
        near = (arm for gap in INLAND_PIXELS for arm in arms_in(intruders, gap))
        # It counts only if it moves again, as a piece that falls over does not.
        if arm := max(near, key=lambda each: each.area, default=None):
            self._begin(_solid_part(arm), intruders, seconds)

    def _reach_of(self, arm: Intruder, seconds: float) -> Reach | None:
        """The one under way that this shape belongs to, and has now had its say in."""
        (shape, area, centre, rim), latest = arm, self._reaches[::-1]
        going_on = next((each for each in latest if each.has_grown_to(shape, seconds)), None)
        entry = going_on.entry_along(rim) if going_on else complex(rim.mean())
        pull = area * (entry - centre)
        if reach := next((each for each in latest if each.runs_like(pull, seconds)), None):
            reach.hear(arm, entry)
            return reach
        # Fingers that touch another edge of the picture are no second arm.
        return going_on if going_on and going_on.lay_on(shape) else None

    def _begin(self, arm: Intruder, intruders: Mask, seconds: float) -> Reach:
        reach = Reach(0, 0, 0, arm.shape, seconds, seconds, movement=0.0)
        reach.hear(arm, complex(arm.rim.mean()))
        reach.done_before = _left_lying(intruders) if self.so_far else None
        self._reaches = [*self._reaches[1 - MOST_REACHES :], reach]
        return reach

    def wait(self, seconds: float) -> None:
        """An arm that is lying still is the same reach when it moves again."""
        if reach := self._last_seen:
            reach.last_seen = seconds

    @property
    def _last_seen(self) -> Reach | None:
        return max(self._reaches, key=lambda reach: reach.last_seen, default=None)

    def _under_way(self, seconds: float) -> Reach | None:
        reach = self._last_seen
        return reach if reach and seconds - reach.last_seen < SAME_REACH_SECONDS else None

    def under_way_since(self, seconds: float) -> float:
        """When the earliest began that is still going on. Infinity if none is."""
        going_on = (each for each in self.so_far if seconds - each.last_seen < SAME_REACH_SECONDS)
        return min((each.first_seen for each in going_on), default=math.inf)

    def forget(self, since: float) -> None:
        """Those that began once the picture could no longer be trusted."""
        self._reaches = [reach for reach in self._reaches if reach.first_seen < since]

    @property
    def so_far(self) -> tuple[Reach, ...]:
        return tuple(reach for reach in self._reaches if reach.movement > LEAST_MOVEMENT)

    def take(self) -> list[Reach]:
        taken, self._reaches = list(self.so_far), []
        return taken
