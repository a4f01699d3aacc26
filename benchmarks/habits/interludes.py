"""What happens once in a game, between two moves."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.scripts import Script, ScriptedAction
from models.synthetic import cutouts
from models.synthetic.film import Frames, Stop
from models.synthetic.heads import random_head
from models.synthetic.paint import Array, pick, turning


class Interlude(Habit, ABC):
    def recast(self, script: Script) -> Script:
        moves = [at for at, action in enumerate(script.actions) if action.kind == "move"]
        self._at = pick(self.rng, moves[3:-2])
        return script

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if filming.done == self._at:
            yield from self.happen(filming)
            yield from filming.shoot.wait(3)

    @abstractmethod
    def happen(self, filming: Filming) -> Frames: ...


class SwappingChairs(Interlude):
    def happen(self, filming: Filming) -> Frames:
        filming.players.reverse()
        yield from filming.shoot.wait(3)


class Wandering(Interlude):
    def happen(self, filming: Filming) -> Frames:
        child = int(self.rng.integers(len(filming.players)))
        x, y = turning(pick(self.rng, [-1, 1]) * np.pi / 2) @ filming.players[child].toward
        filming.players[child] = filming.shoot.seat((x, y))
        yield from filming.shoot.wait(2)


class Turning(Interlude):
    """The tiles hold together, and are turned as one by a quarter or a half."""

    def plan(self, plan: ScenePlan) -> None:
        plan.printed = None

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return [area.centre + side * (area.half.max() + 1) for side in (-1, 1)]

    def happen(self, filming: Filming) -> Frames:
        shoot, radians = filming.shoot, pick(self.rng, [-0.5, 0.5, 1]) * np.pi
        middle = shoot.spot(np.mean(list(filming.piles), axis=0))
        turn = partial(shoot.drag, np.zeros(2), (radians + self.rng.normal(0, 0.1)) / 6)
        stops = [Stop(middle + self.rng.normal(0, 0.3, 2), 0, turn, 0.2) for _ in range(6)]
        yield from shoot.visit(pick(self.rng, filming.players), stops)


class Cat(Interlude):
    """It lies down on the game, and stays."""

    def happen(self, filming: Filming) -> Frames:
        shoot, fur = filming.shoot, cutouts.head(random_head(self.rng))
        over = shoot.spot(np.mean(list(filming.piles), axis=0)) + self.rng.normal(0, 1, 2)
        stops = [Stop(over + self.rng.normal(0, 0.1, 2), self.rng.uniform(8, 20)) for _ in range(3)]
        yield from shoot.visit(shoot.seat((pick(self.rng, [-1, 1]), 0)), stops, fur)


class Supper(Interlude):
    """In the dark the camera is knocked, and another lamp is lit afterwards."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return [area.centre + side * (area.half + 0.5) for side in (-1, 1)]

    def happen(self, filming: Filming) -> Frames:
        yield from filming.shoot.blackout(40)
        filming.shoot.switch_lamp()
        filming.shoot.knock_camera(0.5)
