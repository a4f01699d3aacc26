"""Follows arms in from the edge of the picture, to tell which side they came from."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import bearing
from vision.motion.thumbnail import Mask

Places = NDArray[np.complex128]
SMALLEST_ARM, LARGEST_ARM = 0.004, 0.55
"""As shares of the picture. More than the largest is a knock or a change of lamp."""
LEAST_MOVEMENT = 0.008
"""Of the picture, over a whole reach. The creeping edge of a patch of sun makes less."""
RIM_PIXELS = 2
SAME_ARM_DEGREES = 70
SAME_REACH_SECONDS, ONE_GLANCE_SECONDS = 0.7, 0.25
MOST_REACHES = 8
OUTLINE_SAY = 5
SAME_ENTRY_PIXELS = 35
_GAP = np.ones((9, 9), np.uint8)
SHOULDER_PITCHES = 16.0
"""About how far from the middle of the board a player's shoulder is."""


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

    @property
    def bearing(self) -> float:
        return bearing((self._along.real, self._along.imag))

    @property
    def _along(self) -> complex:
        """Toward the shoulder. Where little more than fingers show, their edges tell it best."""
        rough, slant = self.pull / (abs(self.pull) or 1.0), self.outline / self.weight
        axis = cmath.rect(OUTLINE_SAY * abs(slant), cmath.phase(slant) / 2)
        along = rough + math.copysign(1, (axis * rough.conjugate()).real) * axis
        return along / (abs(along) or 1.0)

    def bearing_from(self, middle: tuple[float, float], pitch: float) -> float:
        """Of the shoulder, from the board's middle. Both arguments are in the thumbnail's pixels.

        An arm's slant depends on the cell that it reaches for. Where its line leads does not.
        """
        entry, along = self.entries / self.weight - complex(*middle), self._along
        ahead = (entry * along.conjugate()).real
        beyond = max((SHOULDER_PITCHES * pitch) ** 2 - abs(entry) ** 2, 0.0)
        shoulder = entry + along * (math.sqrt(ahead**2 + beyond) - ahead) * (beyond > 0)
        return bearing((shoulder.real, shoulder.imag))


def arms_in(intruders: Mask) -> Iterator[tuple[Mask, int, complex, Places]]:
    """Each shape that comes in over the picture's edge: its area, its centre, and where it does."""
    count, labels, sizes, centres = cv2.connectedComponentsWithStats(intruders, ltype=cv2.CV_16U)
    for label in range(1, count):
        area = int(sizes[label, cv2.CC_STAT_AREA])
        if SMALLEST_ARM < area / intruders.size < LARGEST_ARM:
            shape = (labels == label).view(np.uint8) * np.uint8(255)
            rim = shape.copy()
            rim[RIM_PIXELS:-RIM_PIXELS, RIM_PIXELS:-RIM_PIXELS] = 0
            if (entry := cv2.findNonZero(rim)) is not None:
                yield shape, area, complex(*centres[label]), entry.reshape(-1, 2) @ (1, 1j)


def _with_its_parts(shape: Mask, intruders: Mask) -> Mask:
    """An arm of the table's own colour shows in pieces, of which only one reaches the edge."""
    if np.array_equal(shape, intruders):
        return shape
    _, labels = cv2.connectedComponents(cv2.dilate(intruders, _GAP), ltype=cv2.CV_16U)
    return np.asarray(intruders * (labels == labels.flat[shape.argmax()]))


def _slant_of(shape: Mask) -> complex:
    """Twice the angle at which its outline mostly runs, and from 0 to 1 for how much of it does."""
    across, down = cv2.spatialGradient(cv2.blur(shape, (5, 5)))
    rise, fall, both = (
        float(cv2.norm(each, cv2.NORM_L2SQR)) for each in (across, down, across + down)
    )
    return complex(fall - rise, rise + fall - both) / (rise + fall or 1.0)


class Reaches:
    """The reaches since the last settled board, oldest first."""

    def __init__(self) -> None:
        self._reaches: list[Reach] = []

    def follow(self, intruders: Mask, moving: Mask, seconds: float) -> None:
        for shape, area, centre, rim in arms_in(intruders):
            if not (movement := cv2.countNonZero(shape & moving) / shape.size):
                continue
            outline, latest = area * _slant_of(shape), self._reaches[::-1]
            going_on = next((each for each in latest if each.has_grown_to(shape, seconds)), None)
            entry = going_on.entry_along(rim) if going_on else complex(rim.mean())
            pull = area * (entry - centre)
            if reach := next((each for each in latest if each.runs_like(pull, seconds)), None):
                reach.pull += pull
                reach.entries += area * entry
                reach.weight += area
                reach.outline += outline
            # Fingers that touch another edge of the picture are no second arm.
            elif not (reach := going_on if going_on and going_on.lay_on(shape) else None):
                reach = Reach(pull, area * entry, area, shape, seconds, seconds, 0.0, outline)
                self._reaches = [*self._reaches[1 - MOST_REACHES :], reach]
            reach.movement += movement
            reach.swept = reach.swept | _with_its_parts(shape, intruders)
            reach.shape, reach.last_seen = shape, seconds

    def wait(self, seconds: float) -> None:
        """An arm that is lying still is the same reach when it moves again."""
        if self._reaches:
            max(self._reaches, key=lambda reach: reach.last_seen).last_seen = seconds

    def forget(self, since: float) -> None:
        """Those that began once the picture could no longer be trusted."""
        self._reaches = [reach for reach in self._reaches if reach.first_seen < since]

    @property
    def so_far(self) -> tuple[Reach, ...]:
        return tuple(reach for reach in self._reaches if reach.movement > LEAST_MOVEMENT)

    def take(self) -> list[Reach]:
        taken, self._reaches = list(self.so_far), []
        return taken
