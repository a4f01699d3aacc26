"""Things on the table that are no tiles."""

from functools import partial

import numpy as np

from benchmarks.filming import Filming, framed_cells
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.habits.interludes import Interlude
from benchmarks.scripts import ScriptedAction
from models.synthetic import effects, props
from models.synthetic.cutouts import Cutout
from models.synthetic.film import GRIP_SECONDS, Frames, Stop
from models.synthetic.paint import Array, Rng, pick
from referee.pieces import Cell, Standing, extent_of

STAYING_ACTIONS = 3


def _carried(rng: Rng, filming: Filming, thing: Cutout, at: Array) -> Frames:
    """It is put there; or if it is on the table already, taken from there."""
    shoot = filming.shoot
    place = partial(shoot.props.setdefault, thing, (at[0], at[1], rng.uniform(0, 2 * np.pi)))
    change = partial(shoot.props.pop, thing) if thing in shoot.props else place
    yield from shoot.visit(pick(rng, filming.players), [Stop(at, GRIP_SECONDS, change)])
    yield from shoot.wait(rng.uniform(1, 2.5))


class Beside(Habit):
    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._things = {
            props.prop(pick(self.rng, kinds)(self.rng)): area.beyond(
                (side, self.rng.uniform(-0.7, 0.7)), self.rng.uniform(*tiles)
            )
            for kinds, tiles, side in ((props.LARGE, (2.3, 3), 1), (props.SMALL, (0.8, 2), -1))
        }
        return list(self._things.values())

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if self.rng.random() < 0.5:
            yield from _carried(self.rng, filming, *pick(self.rng, list(self._things.items())))


class Cartoon(Habit):
    """A tablet plays beside the game."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._spot = area.beyond((pick(self.rng, [-1, 1]), 0), self.rng.uniform(3, 4))
        return [self._spot]

    def set_out(self, filming: Filming) -> None:
        shoot = filming.shoot
        shoot.effects.insert(
            0, effects.screen(self.rng, shoot.pixel(self._spot), shoot.tile_pixels)
        )

    def prepare(self, filming: Filming) -> Frames:
        yield from filming.shoot.wait(10)


class Covering(Interlude):
    """A score pad, a mug or a phone lies on part of the game for a while."""

    def happen(self, filming: Filming) -> Frames:
        thing = props.prop(pick(self.rng, (props.paper, props.paper, *props.LARGE))(self.rng))
        at = filming.shoot.spot(pick(self.rng, sorted(filming.piles)) + self.rng.normal(0, 0.5, 2))
        yield from _carried(self.rng, filming, thing, at)
        yield from filming.shoot.wait(self.rng.uniform(4, 20))
        yield from _carried(self.rng, filming, thing, at)


class OnTheBoard(Habit):
    """Clear of the next moves, and of the pawns."""

    _lying: tuple[Cutout, Array, int] | None = None

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if self._lying:
            thing, at, until = self._lying
            if filming.done == until:
                self._lying = None
                yield from _carried(self.rng, filming, thing, at)
        elif filming.done >= 2 and self.rng.random() < 0.6 and (cells := self._free(filming)):
            thing = props.prop(pick(self.rng, props.SMALL)(self.rng))
            at = filming.shoot.spot(pick(self.rng, cells) + self.rng.uniform(-0.3, 0.3, 2))
            self._lying = thing, at, filming.done + STAYING_ACTIONS
            yield from _carried(self.rng, filming, thing, at)

    def _free(self, filming: Filming) -> list[Cell]:
        coming = filming.script.actions[filming.done :][:STAYING_ACTIONS]
        busy = {cell for action in coming for cell in (action.source, action.target) if cell}
        busy |= {c for c, pile in filming.piles.items() if isinstance(pile[-1], Standing)}
        board = extent_of(framed_cells(filming.script)[0])
        return [c for c in board if all(np.abs(np.subtract(c, b)).max() > 1 for b in busy)]
