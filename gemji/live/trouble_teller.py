"""Tells each trouble once: an obstacle and its end, a damaged file, a disk that is full."""

import math
from collections.abc import Callable

from gemji.config.damage import Damage
from gemji.errors import warn
from gemji.wording import common, obstacles
from gemji.wording.announce import joined, tell
from gemji.wording.announcements import Announcement
from gemji.wording.obstacles import Obstacle
from vision.aiming import Problem

LOSSES_OF_SIGHT = (Problem.NO_CAMERA, Problem.BLIND, Problem.DARK, Problem.FROZEN)
NAGGING_SECONDS = 120.0
"""Advice that comes back sooner is only shown."""
GAME_SECONDS = 900.0


class TroubleTeller:
    """Each method gives what is to be said, if anything."""

    def __init__(self, find_damage: Callable[[], tuple[Damage, ...]]) -> None:
        self.obstacle: Obstacle | None = None
        self.damaged: tuple[Damage, ...] = ()
        self.not_saving = False
        self._find_damage = find_damage
        self._advised_at: dict[Problem, float] = {}
        self._was_said, self._light_advised_at = False, -math.inf

    def about_files(self) -> Announcement | None:
        before, self.damaged = self.damaged, self._find_damage()
        new = [damage for damage in self.damaged if damage not in before]
        for damage in new:
            warn(damage.cause)
        return joined(obstacles.damage_in_words(damage.kind) for damage in new) if new else None

    def about_disk(self, failing: bool) -> list[Announcement]:
        before, self.not_saving = self.not_saving, failing
        words = common.NOT_SAVING if failing else common.SAVING
        return [] if failing == before else [tell(words, vital=True)]

    def about_light(self, problem: Problem | None, seconds: float) -> Announcement | None:
        """Play goes on meanwhile, so it is no obstacle, and is said about once a game."""
        if problem is None or self.obstacle or seconds - self._light_advised_at < GAME_SECONDS:
            return None
        self._light_advised_at = seconds
        return Obstacle(problem).told

    def about(self, obstacle: Obstacle | None, seconds: float) -> Announcement | None:
        before, self.obstacle = self.obstacle, obstacle
        if obstacle is None:
            if before and before.kind in LOSSES_OF_SIGHT:
                return tell(common.SEEING, vital=True)
            is_news = before and self._was_said and before.kind is not Problem.NO_GAME
            return tell(obstacles.BETTER, vital=True) if is_news else None
        since = seconds - self._advised_at.get(obstacle.kind, -math.inf)
        self._was_said = obstacle.kind in LOSSES_OF_SIGHT or since >= NAGGING_SECONDS
        if not self._was_said:
            return None
        self._advised_at[obstacle.kind] = seconds
        return obstacle.told
