"""What children do besides playing, and what parents do for them."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.habits.spare_tiles import spare
from benchmarks.scripts import Script, ScriptedAction
from models.synthetic import cutouts
from models.synthetic.effects import Effect
from models.synthetic.film import GRIP_SECONDS, Actor, Frames, Shoot, Stop
from models.synthetic.heads import random_head
from models.synthetic.paint import Array, Rng, pick, turning
from models.synthetic.rooms import Room
from models.synthetic.stage import MOST_CARELESS
from models.synthetic.surfaces import Slab


class Pointing(Habit):
    """The other player's finger stays by the cell until the piece is down."""

    _pointing = False

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        self._pointing = action.kind == "move" and self.rng.random() < 0.5
        if self._pointing and (cell := action.target or action.source):
            parent = filming.players[action.player % len(filming.players)]
            x, y = filming.shoot.spot(cell) + np.array(parent.toward) * self.rng.uniform(1, 2)
            yield from filming.shoot.rest(parent, (x, y))
            yield from filming.shoot.wait(self.rng.uniform(0.3, 2.5))

    def after(self, filming: Filming, action: ScriptedAction) -> Frames:
        if self._pointing:
            yield from filming.shoot.wait(self.rng.uniform(0, 1))
            yield from filming.shoot.withdraw()


class Fidgeting(Habit):
    """One player's other hand drums on the table all through the game."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._player = int(self.rng.integers(len(plan.seats)))
        toward = turning(pick(self.rng, [-0.5, 0.5])) @ plan.seats[self._player]
        self._spot = area.beyond(toward, self.rng.uniform(2, 3.2))
        return [self._spot]

    def set_out(self, filming: Filming) -> None:
        tiles, hertz = self.rng.uniform(0.1, 0.4), self.rng.uniform(0.3, 1.5, 2)

        def drumming(picture: Array, seconds: float, _: float) -> Array:
            at, picture = self._spot + tiles * np.sin(2 * np.pi * hertz * seconds), picture.copy()
            filming.shoot.draw_arm(picture, filming.players[self._player], at)
            return picture

        filming.shoot.effects.insert(0, drumming)

    def prepare(self, filming: Filming) -> Frames:
        yield from filming.shoot.wait(10)


class Dithering(Habit):
    """The hand wanders over the board for seconds before it lets go."""

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        spots = np.add(stops[-1].at, self.rng.normal(0, 0.5, (self.rng.integers(2, 14), 2)))
        return [*stops[:-1], *(Stop(at, pick(self.rng, [0, 0, 0.3])) for at in spots), stops[-1]]


class Pondering(Habit):
    """A pawn is picked up, and held out of sight while its owner thinks."""

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if action.kind == "move" and action.source and action.target and self.rng.random() < 0.6:
            lifted = {**filming.piles, action.source: action.piles[action.source]}
            player = filming.players[action.player - 1]
            yield from filming.shoot.visit(player, [filming.stop(action.source, lifted)])
            yield from filming.shoot.wait(self.rng.uniform(1, 8))


class InThePicture(Habit):
    """A wide lens takes in the players too, who never sit quite still."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._spots = [area.beyond(seat, self.rng.uniform(4.5, 6.5)) for seat in plan.seats]
        return self._spots

    def set_out(self, filming: Filming) -> None:
        for player, spot in zip(filming.players, self._spots, strict=True):
            filming.shoot.effects.insert(0, self._sitting(filming.shoot, player, spot))

    def _sitting(self, shoot: Shoot, player: Actor, spot: Array) -> Effect:
        head, tiles = cutouts.head(random_head(self.rng)), self.rng.uniform(0.1, 0.5)
        hertz, phases = self.rng.uniform(0.02, 0.4, (2, 3)), self.rng.uniform(0, 1, (2, 3))

        def rocking(picture: Array, seconds: float, _: float) -> Array:
            sway = tiles * np.sin(2 * np.pi * (hertz * seconds + phases)).sum(axis=1)
            shoot.draw_arm(picture := picture.copy(), player, spot + sway, head)
            return picture

        return rocking

    def prepare(self, filming: Filming) -> Frames:
        yield from filming.shoot.wait(10)


class EitherHand(Habit):
    """Each move is made with the left hand or the right, by someone who shifts on their chair."""

    def set_out(self, filming: Filming) -> None:
        self._seated = list(filming.players)

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        player = self._seated[action.player - 1]
        aside = (
            turning(np.pi / 2) @ player.toward * self.rng.uniform(2, 7) * pick(self.rng, [-1, 1])
        )
        filming.players[action.player - 1] = replace(player, shoulder=player.shoulder + aside)
        yield from ()


class Building(Habit):
    """A little one at the side makes a pattern of spare tiles, and knocks it down again."""

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._side = pick(self.rng, [-1, 1]), 0
        middle = area.beyond(self._side, self.rng.uniform(2.8, 4))
        self._angle = pick(self.rng, [0, self.rng.normal(0, 0.3)])
        steps = turning(self._angle) * area.tile_width * 1.02
        self._places = [middle + steps @ (x, y) for y in (0, 1, -1, 2) for x in (0, 1, -1)]
        return self._places

    def set_out(self, filming: Filming) -> None:
        self._child, self._built = filming.shoot.seat(self._side), list[Slab]()

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        shoot = filming.shoot
        while self.rng.random() < 0.55:
            if len(self._built) < len(self._places):
                self._built.append(
                    slab := spare(filming, self._places[len(self._built)], self._angle)
                )
                stops = [Stop(slab.at, GRIP_SECONDS, partial(shoot.spares.append, slab))]
            else:
                gone, self._built = self._built, []
                stops = [Stop(s.at, 0, partial(shoot.spares.remove, s), 0.1) for s in gone]
            yield from shoot.visit(self._child, stops)
            yield from shoot.wait(self.rng.uniform(0.2, 2))


class Rewinding(Habit):
    """Two or three moves are taken back, by any one arm or by their own, and then made again."""

    def __init__(self, rng: Rng, at_once: bool = False) -> None:
        super().__init__(rng)
        self._at_once = at_once

    def recast(self, script: Script) -> Script:
        actions, count = script.actions, int(self.rng.integers(2, 4))
        plain = [each.kind == "move" and len(each.events) == 1 and each.target for each in actions]
        starts = [at for at in range(2, len(actions) - count) if all(plain[at : at + count])]
        if not starts:
            return script
        start, helper = pick(self.rng, starts), pick(self.rng, [None, 1, 2])
        back = [
            ScriptedAction(
                "take-back",
                helper or actions[at].player,
                actions[at].target,
                actions[at].source,
                actions[at - 1].piles,
                ({"type": "undone"},),
            )
            for at in reversed(range(start, start + count))
        ]
        if self._at_once and not any(each.target for each in back):
            back = [replace(back[-1], events=back[-1].events * count)]
        return replace(script, actions=(*actions[: start + count], *back, *actions[start:]))


class Careless(Habit):
    """Pawns and walls come down anywhere on their tiles."""

    def furnish(self, room: Room) -> Room:
        return replace(room, stage=replace(room.stage, carelessness=MOST_CARELESS))
