"""Where something keeps moving and gets nowhere: drumming fingers, a screen, a dog's tail."""

import cv2
import numpy as np

from vision.motion.thumbnail import Mask

SPELL_SECONDS, LULL_SECONDS = 4.0, 1.0
"""A place is restless once it has stirred for longer than a slow move takes, with no such lull."""
CALMING_SECONDS = 2.5
LARGEST_SHARE = 0.35
"""Of the picture. More is noise, or a camera that shakes."""
_LEEWAY = np.ones((11, 11), np.uint8)


class Fidgets:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._began, self._stirred_at, self._restless_at = np.full((3, *shape), -np.inf)
        self._any_until = -np.inf

    def note(self, moving: Mask, seconds: float) -> None:
        stirred = cv2.dilate(moving, _LEEWAY) > 0
        self._began[stirred & (self._stirred_at < seconds - LULL_SECONDS)] = seconds
        self._stirred_at[stirred] = seconds
        lasting = self._began < seconds - SPELL_SECONDS
        if (
            restless := stirred & (lasting | (self._restless_at > seconds - CALMING_SECONDS))
        ).any():
            self._restless_at[restless], self._any_until = seconds, seconds + CALMING_SECONDS

    def calm(self, seconds: float) -> Mask | None:
        """The rest of the picture, or None if there are none."""
        if seconds >= self._any_until:
            return None
        restless = (self._restless_at > seconds - CALMING_SECONDS) * np.uint8(255)
        if cv2.countNonZero(restless) > LARGEST_SHARE * restless.size:
            return None
        return ~np.asarray(cv2.dilate(restless, _LEEWAY), np.uint8)
