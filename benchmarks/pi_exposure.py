"""A drawn camera that lets in less light when asked, by the same steps as a Pi camera."""

import math

from gemji.cameras.pi_settling import CHANGED_SECONDS, MOST_STOPS, STOPS_A_STEP
from models.synthetic.film import Shoot

SETTLING_SECONDS = 0.8


class PiExposure:
    def __init__(self, shoot: Shoot) -> None:
        self._shoot, self._stops, self._settled_at = shoot, 0.0, -math.inf

    @property
    def is_settling(self) -> bool:
        """Meanwhile the referee gets no picture."""
        return self._shoot.seconds < self._settled_at

    def lessen(self) -> None:
        now = self._shoot.seconds
        if self._stops < MOST_STOPS and now - self._settled_at > CHANGED_SECONDS:
            self._stops, self._settled_at = self._stops + STOPS_A_STEP, now + SETTLING_SECONDS
            self._shoot.stop_down(STOPS_A_STEP)
