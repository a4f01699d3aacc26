"""Notices what keeps the referee from seeing the game."""

from gemji.wording.obstacles import Obstacle, Trouble

BLIND_SECONDS = 4.0
"""A shorter loss of sight, such as someone leaning over the table, is not worth a word."""


class ObstacleFinder:
    def __init__(self, seconds: float) -> None:
        self.obstacle: Obstacle | None = None
        self._last_seen = seconds

    def stall(self, seconds: float) -> None:
        if seconds - self._last_seen >= BLIND_SECONDS:
            self.obstacle = Obstacle(Trouble.NO_CAMERA)

    def see(self, seconds: float, blind: bool) -> None:
        if not blind:
            self._last_seen = seconds
        lost = seconds - self._last_seen >= BLIND_SECONDS
        self.obstacle = Obstacle(Trouble.BLIND) if lost else None
