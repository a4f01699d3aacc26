"""Which of a source's frames are worth unpacking, which costs more than to look at them."""

import math
from typing import Protocol, runtime_checkable

from vision.frames import GLANCE_SECONDS

RESTING_SECONDS = 0.24
"""Between frames of a still table. No hand comes and goes in less than twice this."""


class Pace:
    def __init__(self, gap: float = GLANCE_SECONDS) -> None:
        """With no `gap`, every frame is wanted."""
        self._gap, self._taken_at = gap, -math.inf
        self.resting = False

    def wants(self, seconds: float) -> bool:
        gap = RESTING_SECONDS if self.resting and self._gap else self._gap
        return seconds - self._taken_at >= gap

    def took(self, seconds: float) -> None:
        self._taken_at = seconds


@runtime_checkable
class Paced(Protocol):
    pace: Pace
