"""What the tiles are laid on, and how tidily."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Habit, ScenePlan
from benchmarks.scripts import ScriptedAction
from models.synthetic import cloths, mats
from models.synthetic.film import Stop
from models.synthetic.paint import any_colour, blur, pick, turning
from models.synthetic.rooms import Room
from models.synthetic.surfaces import Slab
from referee.pieces import Colour

MOST_ASKEW_DEGREES = 20
RULES_WITHIN_THE_GRID = ("mismatch", "parity", "disconnected", "joker-spent")


class BareTable(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.printed = None


class Cloth(BareTable):
    """Its checks are about a tile wide."""

    def furnish(self, room: Room) -> Room:
        rng, view = self.rng, room.stage.view
        check, angle = rng.uniform(0.85, 1.25), pick(rng, [0, rng.uniform(0, np.pi)])
        squares = round(1.3 * np.hypot(*view.shape) / view.pitch / check)
        cloth = cloths.checked(rng, view.pitch, squares)
        cloth = cloth.moved(view.target + rng.random(2), check, angle)
        return replace(room, stage=replace(room.stage, cloth=cloth))


class LinedCloth(BareTable):
    """Thin lines rule it into squares of one to two and a half tiles."""

    def furnish(self, room: Room) -> Room:
        rng, view = self.rng, room.stage.view
        turn = turning(rng.uniform(0, np.pi)) / view.pitch / rng.uniform(1, 2.5)
        places = np.moveaxis(np.indices(view.shape), 0, -1) @ turn
        lines = (places % 1 < rng.uniform(0.04, 0.15)).any(axis=2, keepdims=True)
        top = np.where(lines, any_colour(rng), any_colour(rng)).astype(room.stage.top.dtype)
        return replace(room, stage=replace(room.stage, top=blur(top, 1)))


class WhitePaper(Habit):
    """White tiles, the Jokers among them, on paper of their own shade."""

    def plan(self, plan: ScenePlan) -> None:
        plan.printed, plan.colours = (5, 5), (Colour.WHITE,)
        plan.expect(jokers_after=(2, 5))

    def furnish(self, room: Room) -> Room:
        stage = room.stage
        mat = mats.grid(self.rng, 5, 5, stage.view.pitch, stage.design.bodies[Colour.WHITE])
        return replace(room, stage=replace(stage, mat=mat))


class DarkPawns(Habit):
    """Their edges are as dark as the map that they stand on."""

    def furnish(self, room: Room) -> Room:
        design = replace(room.stage.design, edge=room.stage.design.bodies[Colour.BLACK])
        return replace(room, stage=replace(room.stage, design=design))


class LargeMap(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.printed = (10, 7)


class Roomy(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.printed, plan.cell_tiles = (5, 5), self.rng.uniform(1.3, 1.7)

    def set_out(self, filming: Filming) -> None:
        def anyhow(slab: Slab) -> Slab:
            room = min(1 / slab.width / np.sqrt(2), 1)
            most = min(np.radians(MOST_ASKEW_DEGREES), np.arcsin(room) - np.pi / 4)
            askew = self.rng.uniform(-most, most)
            slack = (1 - slab.width * (np.cos(askew) + abs(np.sin(askew)))) / 2
            x, y = np.rint(slab.at) + self.rng.uniform(-slack, slack, 2)
            return replace(slab, at=(x, y), angle=askew)

        filming.shoot.carelessly = anyhow


class Snapped(Habit):
    """The first tile sits in its cell, and the magnets pull the others across the lines."""

    def plan(self, plan: ScenePlan) -> None:
        plan.printed, plan.cell_tiles = (5, 5), self.rng.uniform(1.15, 1.5)
        # Such a grid's edge means nothing.
        plan.expect(rules=plan.mishaps.rules or RULES_WITHIN_THE_GRID)

    def set_out(self, filming: Filming) -> None:
        scale, first = filming.room.stage.tile_width * 1.02, filming.script.actions[0].target
        filming.shoot.pose[:2] = np.column_stack([np.eye(2) * scale, np.array(first) * (1 - scale)])


class CrookedFirst(BareTable):
    """The second tile either pulls the first straight, or leaves it as it lies."""

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        first, shoot = filming.script.actions[0].target, filming.shoot
        assert first

        def turn(radians: float) -> list[Stop]:
            def change() -> None:
                shoot.alter(first, lambda slab: replace(slab, angle=radians))

            return _with_change(stops, change)

        if filming.done == 0:
            self._pulled = self.rng.random() < 0.6
            most = MOST_ASKEW_DEGREES if self._pulled else 12
            return turn(np.radians(self.rng.uniform(most / 2, most)) * pick(self.rng, [-1, 1]))
        return turn(0) if filming.done == 1 and self._pulled else stops


class Magnets(BareTable):
    """Each new tile drags the others toward it, and once a player turns them all."""

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        if not filming.piles or not action.target:
            return stops
        rng, shoot = self.rng, filming.shoot
        # They tend back to where they began, or a long game would leave the picture.
        astray = shoot.spot(action.target) - action.target
        cells = rng.normal(0, 0.09, 2) - 0.2 * astray
        radians = rng.normal(0, 0.02)
        if filming.done == 4:
            radians = rng.uniform(0.15, 0.35) * pick(rng, [-1, 1])
        return _with_change(stops, lambda: shoot.drag(cells, radians))


def _with_change(stops: list[Stop], more: Callable[[], None]) -> list[Stop]:
    *way, last = stops

    def change() -> None:
        assert last.change
        last.change()
        more()

    return [*way, replace(last, change=change)]
