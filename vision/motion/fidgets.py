"""Where something keeps moving and gets nowhere: drumming fingers, a screen, a dog's tail."""

import math

import cv2
import numpy as np

from vision.motion.thumbnail import Mask

SPELL_SECONDS, LULL_SECONDS = 8.0, 1.0
"""A place is restless once it has stirred for longer than a slow move takes, with no such lull."""
CALMING_SECONDS = 2.5
LARGEST_SHARE = 0.35
"""Of the picture. More is noise, or a camera that shakes."""
_LEEWAY, _SOLID = np.ones((11, 11), np.uint8), np.ones((3, 3), np.uint8)
_COARSELY = np.s_[::3, ::3]


def _is_the_camera(moving: Mask, shapes: Mask) -> bool:
    """People on both sides stir the picture as widely, but are solid and keep to its edges."""
    high, wide = moving.shape
    middle = moving[high // 4 : -high // 4, wide // 4 : -wide // 4]
    all_over = 2 * math.prod(cv2.boundingRect(moving)[2:]) > moving.size
    return all_over and bool(middle.any() or not cv2.erode(shapes, _SOLID).any())


class Fidgets:
    def __init__(self, blank: Mask) -> None:
        self._size, self._any_until = blank.shape[::-1], -np.inf
        times = np.full((3, *blank[_COARSELY].shape), -np.inf)
        self._began, self._stirred_at, self._restless_at = times

    def note(self, moving: Mask, shapes: Mask, seconds: float, adrift: bool = False) -> None:
        """Each of the `shapes` stirs as a whole if any part of it does."""
        if adrift and _is_the_camera(moving, shapes):
            return
        near = np.asarray(cv2.dilate(moving, _LEEWAY), np.uint8)[_COARSELY]
        count, labels = cv2.connectedComponents(near | shapes[_COARSELY])
        stirred = (np.bincount(labels[near > 0], minlength=count) > 0).take(np.asarray(labels, int))
        self._began[stirred & (self._stirred_at < seconds - LULL_SECONDS)] = seconds
        self._stirred_at[stirred] = seconds
        lately = self._restless_at > seconds - CALMING_SECONDS
        if (restless := stirred & (lately | (self._began < seconds - SPELL_SECONDS))).any():
            self._restless_at[restless], self._any_until = seconds, seconds + CALMING_SECONDS

    def calm(self, seconds: float) -> Mask | None:
        """The rest of the picture, or None if there are none."""
        if seconds >= self._any_until:
            return None
        restless = self._restless_at > seconds - CALMING_SECONDS
        if restless.mean() > LARGEST_SHARE:
            return None
        mask = cv2.resize(restless * np.uint8(255), self._size, interpolation=cv2.INTER_NEAREST)
        return ~np.asarray(cv2.dilate(mask, _LEEWAY), np.uint8)
