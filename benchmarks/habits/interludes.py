"""What happens once in a game, between two moves."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.habits.spare_tiles import spare
from benchmarks.scripts import Script, ScriptedAction
from models.synthetic import cutouts
from models.synthetic.film import GRIP_SECONDS, Frames, Stop
from models.synthetic.heads import random_head
from models.synthetic.paint import Array, pick, turning
from models.synthetic.surfaces import Slab
from referee.pieces import Piece, Tile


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


class Pulling(Interlude):
    """The game is pulled across the table, toward a child who cannot reach."""

    def plan(self, plan: ScenePlan) -> None:
        plan.printed = None

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._way = turning(self.rng.uniform(0, 2 * np.pi))[:, 0] * self.rng.uniform(1, 4)
        return [corner + self._way for corner in area.with_margin(0)]

    def happen(self, filming: Filming) -> Frames:
        shoot = filming.shoot
        middle = shoot.spot(np.mean(list(filming.piles), axis=0))
        pull = partial(shoot.drag, self._way / 6, self.rng.normal(0, 0.02))
        stops = [Stop(middle + self._way * step / 6, 0, pull, 0.2) for step in range(6)]
        yield from shoot.visit(pick(self.rng, filming.players), stops)


class Bump(Interlude):
    """A knee hits the table: each piece jumps a little, and so does the camera."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return area.with_margin(0.3)

    def happen(self, filming: Filming) -> Frames:
        shoot, way = filming.shoot, self.rng.normal(0, 0.12, 2)
        for cell in filming.piles:
            shift, radians = way + self.rng.normal(0, 0.05, 2), self.rng.normal(0, 0.07)
            shoot.alter(cell, partial(_jogged, shift, radians))
        shoot.knock_camera(0.4)
        yield from shoot.wait(1)


def _jogged(shift: Array, radians: float, slab: Slab) -> Slab:
    x, y = slab.at + shift
    return replace(slab, at=(x, y), angle=slab.angle + radians)


class PhoneCall(Interlude):
    """The phone is taken off its stand, and put back another way."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return [area.centre + side * (area.half.max() + 1.5) for side in (-1, 1)]

    def happen(self, filming: Filming) -> Frames:
        shoot, rng = filming.shoot, self.rng
        view = shoot.stage.view
        yield from shoot.blackout(10)
        roll = view.roll + pick(rng, [0, 0, np.pi]) + rng.normal(0, 0.2)
        tilt, azimuth = np.radians(rng.uniform(0, 25)), rng.uniform(0, 2 * np.pi)
        pitch = view.pitch * rng.uniform(0.75, 1.1)
        shoot.aim_anew(replace(view, roll=roll, tilt=tilt, azimuth=azimuth, pitch=pitch))
        filming.players[:] = (shoot.reseated(player) for player in filming.players)


class Scattering(Interlude):
    """A sleeve sweeps some pieces off their cells, and they are put back one by one."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._area = area
        return area.with_margin(1.5)

    def happen(self, filming: Filming) -> Frames:
        shoot, rng, piles = filming.shoot, self.rng, filming.piles
        flat = filming.script.setup.game == "roots"
        cells = sorted(cell for cell, pile in piles.items() if flat or pile[1:])
        way = turning(rng.uniform(0, 2 * np.pi))[:, 0]
        cells = sorted(cells, key=lambda cell: way @ cell)[-rng.integers(2, len(cells) + 1) :]
        left = {cell: pile[: not flat] if cell in cells else pile for cell, pile in piles.items()}
        left = {cell: pile for cell, pile in left.items() if pile}
        landing = self._area.beyond(way, 1.5)
        in_view = cells[: pick(rng, [0, 2, 4])]
        fallen = {cell: self._fallen(filming, landing, piles[cell][-1]) for cell in in_view}
        drop = Stop(landing, 0, partial(shoot.spares.extend, fallen.values()), 0.2)
        yield from shoot.visit(pick(rng, filming.players), [filming.stop(cells[-1], left), drop])
        yield from shoot.wait(rng.uniform(2, 8))
        for cell in (cells[index] for index in rng.permutation(len(cells))):
            stops = [filming.stop(cell, {**filming.piles, cell: piles[cell]})]
            if slab := fallen.get(cell):
                stops.insert(0, Stop(slab.at, GRIP_SECONDS, partial(shoot.spares.remove, slab)))
            yield from shoot.visit(pick(rng, filming.players), stops)
            yield from shoot.wait(rng.uniform(1, 3))

    def _fallen(self, filming: Filming, near: Array, piece: Piece) -> Slab:
        at, tile = near + self.rng.normal(0, 0.8, 2), piece if isinstance(piece, Tile) else None
        return spare(filming, at, self.rng.uniform(0, 2 * np.pi), tile)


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
