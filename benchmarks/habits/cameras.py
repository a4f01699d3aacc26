"""Mounts, cameras and light."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, Habit, ScenePlan
from models.synthetic import effects
from models.synthetic.paint import Array, Rng
from models.synthetic.rooms import Room
from models.synthetic.sun import sunlit


class Unsteady(Habit):
    def __init__(self, rng: Rng, how: Callable[[Rng], effects.Effect]) -> None:
        super().__init__(rng)
        self._how = how

    def set_out(self, filming: Filming) -> None:
        filming.shoot.effects.append(self._how(self.rng))


class Adrift(Habit):
    """By up to a tile's width, which the picture has room for."""

    def __init__(self, rng: Rng, how: Callable[[Rng, float], effects.Effect]) -> None:
        super().__init__(rng)
        self._how = how

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return area.with_margin(1)

    def set_out(self, filming: Filming) -> None:
        filming.shoot.effects.append(self._how(self.rng, filming.shoot.tile_pixels))


class Refocusing(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.pause_seconds = (2.2, 3.2)

    def set_out(self, filming: Filming) -> None:
        filming.shoot.effects.append(effects.refocusing(self.rng, filming.shoot.tile_pixels))


class LowCamera(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.tilt_degrees = (35, 40) if plan.game == "maze" else (42, 47)


class FarCamera(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.most_pitch = self.rng.uniform(26, 30)


class Sun(Habit):
    def furnish(self, room: Room) -> Room:
        """The camera stops down for the bright patch, and the sun's shadows are hard."""
        lighting = room.stage.lighting
        lamps = (replace(lighting.lamps[0], softness=0.02), *lighting.lamps[1:])
        stage = replace(room.stage, lighting=replace(lighting, lamps=lamps))
        return replace(room, stage=stage, sensor=replace(room.sensor, gain=room.sensor.gain * 0.5))

    def set_out(self, filming: Filming) -> None:
        shoot, cells = filming.shoot, list(filming.script.actions[-1].piles)
        centre = shoot.pixel(np.mean(cells, axis=0))
        shoot.effects.insert(0, effects.sun_patch(self.rng, centre, shoot.tile_pixels))


class HardShadow(Habit):
    """Sun lies on one part of the board, so the rest is in deep shade. Blanks are laid."""

    def plan(self, plan: ScenePlan) -> None:
        plan.expect(jokers_after=(2, 5))

    def furnish(self, room: Room) -> Room:
        stage, strength = room.stage, self.rng.uniform(2, 5)
        lighting = sunlit(self.rng, stage.lighting, stage.view.target, strength)
        sensor = replace(room.sensor, gain=room.sensor.gain / strength**0.8)
        return replace(room, stage=replace(stage, lighting=lighting), sensor=sensor)


class Dim(Habit):
    def furnish(self, room: Room) -> Room:
        gain = np.array([0.55, 0.85, 1.2]) * self.rng.uniform(0.12, 0.22)
        return replace(room, sensor=replace(room.sensor, gain=gain, noise=self.rng.uniform(3, 6)))

    def set_out(self, filming: Filming) -> None:
        filming.shoot.effects.append(effects.hunting(self.rng))
