"""A long exposure made of the frames since the table came to rest, for a dim room."""

from collections import deque
from collections.abc import Callable

import cv2
import numpy as np

from vision.frames import Picture

MOST_WAITING, MOST_FRAMES = 3, 12


class Exposure:
    """Three noisy frames together are misread far less than any one, however often it is read."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], Picture]] = deque(maxlen=MOST_WAITING)
        self._mean: Picture | None = None
        self.frames = 0

    def restart(self) -> None:
        """Before the next frame is added."""
        self._waiting.clear()
        self._mean, self.frames = None, 0

    def add(self, steadied: Callable[[], Picture]) -> None:
        """Most frames are never looked at, so the work on each is put off."""
        self._waiting.append(steadied)

    def developed(self) -> Picture:
        while self._waiting:
            picture, self.frames = self._waiting.popleft()(), min(self.frames + 1, MOST_FRAMES)
            if self._mean is not None:
                share = 1 / self.frames
                picture = np.asarray(cv2.addWeighted(self._mean, 1 - share, picture, share, 0))
            self._mean = picture
        assert self._mean is not None
        return self._mean
