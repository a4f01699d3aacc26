"""A long exposure made of the frames since the table came to rest, for a dim room."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frames import Picture

MOST_WAITING, MOST_FRAMES = 3, 12
SECONDS_FOR_NOISE, LONGEST_SECONDS = 0.2, 0.5
"""A look is put off by the first for each unit of noise, up to the second."""
SHARE_OF_PAUSE = 1 / 6
"""Nor for longer than this, or quick players would be back before it."""
FINENESS = 256
"""In whole grey levels, what each later frame adds would be rounded away."""


class Exposure:
    """Three noisy frames together are misread far less than any one, however often it is read."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], Picture]] = deque(maxlen=MOST_WAITING)
        self._mean: NDArray[Any] | None = None
        """Of one frame, that frame. Of more, in `FINENESS` steps to each of its grey levels."""
        self._began = 0.0
        self.frames, self.is_long_enough = 0, True
        self.pause = math.inf
        """For how many seconds the table last lay still."""

    def add(self, steadied: Callable[[], Picture], seconds: float, noise: float) -> None:
        """A frame with no `noise` against the last begins anew.

        Most frames are never looked at, so the work on each is put off.
        """
        if not noise:
            self._waiting.clear()
            self._mean, self.frames, self._began = None, 0, seconds
        self._waiting.append(steadied)
        wanted = min(SECONDS_FOR_NOISE * noise, LONGEST_SECONDS, SHARE_OF_PAUSE * self.pause)
        self.is_long_enough = seconds - self._began >= wanted
        if not self.is_long_enough and len(self._waiting) == MOST_WAITING:
            self.developed()

    def developed(self) -> Picture:
        while self._waiting:
            picture, self.frames = self._waiting.popleft()(), min(self.frames + 1, MOST_FRAMES)
            if self._mean is None:
                self._mean = picture
                continue
            share = 1 / self.frames
            kept = (1 - share) * (FINENESS if self._mean.dtype == np.uint8 else 1)
            new = share * FINENESS
            self._mean = cv2.addWeighted(self._mean, kept, picture, new, 0, dtype=cv2.CV_16U)
        assert self._mean is not None
        if self.frames == 1:
            return self._mean
        return np.asarray(cv2.convertScaleAbs(self._mean, alpha=1 / FINENESS))
