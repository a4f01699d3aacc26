"""Where people sit, and what their hands and heads do."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.filming import SEATS, Filming, framed_cells
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.habits.spare_tiles import Stock, from_stock
from benchmarks.scripts import Piles, Script, ScriptedAction
from models.synthetic import cutouts
from models.synthetic.film import Frames, Stop
from models.synthetic.heads import random_head
from models.synthetic.paint import Array, Rng, pick, turning
from models.synthetic.surfaces import Slab
from referee.pieces import Cell, Standing, extent_of

HANDFUL = 5
TAP_SECONDS = 0.3


class MorePlayers(Habit):
    def __init__(self, rng: Rng, count: int) -> None:
        super().__init__(rng)
        self._count = count

    def plan(self, plan: ScenePlan) -> None:
        # Any side may open, and with three players any side may be the empty one.
        sides = np.roll(SEATS[4], self.rng.integers(4), axis=0).tolist()
        del sides[(gap := int(self.rng.integers(1, 4))) : gap + 4 - self._count]
        plan.seats = [(x, y) for x, y in sides]
        if plan.moves:
            plan.moves += 1
            plan.expect(draws_after=(plan.moves - 2,), fouls_after=(self._count + 1,))


class CloseSeats(Habit):
    """Only their arms tell one's draw from the other's wrong parity."""

    def __init__(self, rng: Rng, degrees: tuple[float, float]) -> None:
        super().__init__(rng)
        self._degrees = degrees

    def plan(self, plan: ScenePlan) -> None:
        angles = np.radians(self.rng.permutation(self._degrees) + self.rng.normal(0, 2, 2))
        plan.seats = [(np.cos(angle), np.sin(angle)) for angle in angles]
        if plan.moves:
            plan.expect(draws_after=(plan.moves - 2,), rules=("parity",))


class Helping(Habit):
    """Once, the next player lays the child's piece. The move counts, and is asked about.

    A Joker from that seat looks just like a draw and their own Joker, until the next moves.
    """

    def __init__(self, rng: Rng, joker: bool = False) -> None:
        super().__init__(rng)
        self._joker = joker

    def plan(self, plan: ScenePlan) -> None:
        if self._joker:
            plan.expect(jokers_after=(3,))

    def recast(self, script: Script) -> Script:
        actions = list(script.actions)
        for index, (action, following) in enumerate(pairwise(actions)):
            moves = [event.get("move", "") for event in action.events]
            suits = len(moves) == 1 and moves[0].endswith("joker") == self._joker
            if (
                index > 2
                and suits
                and not action.source
                and following.kind == "move" == action.kind
            ):
                parent = action.player % script.setup.players + 1
                events = ({**action.events[0], "asked": "whose-move"}, *action.events[1:])
                actions[index] = replace(action, player=parent, events=events)
                break
        return replace(script, actions=tuple(actions))


class Rushed(Habit):
    def plan(self, plan: ScenePlan) -> None:
        plan.pause_seconds = (0.5, 0.9)

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._spots = [area.beyond(seat, self.rng.uniform(2, 2.5)) for seat in plan.seats]
        return self._spots

    def set_out(self, filming: Filming) -> None:
        filming.shoot.waiting = dict(zip(filming.players, self._spots, strict=True))

    def afterwards(self, filming: Filming) -> Frames:
        yield from filming.shoot.wait(2)


class Heads(Habit):
    def set_out(self, filming: Filming) -> None:
        self._heads = [cutouts.head(random_head(self.rng)) for _ in filming.players]

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if filming.piles and self.rng.random() < 0.6:
            player, shoot = filming.players[action.player - 1], filming.shoot
            middle = shoot.spot(np.mean(list(filming.piles), axis=0))
            over = middle + np.array(player.toward) * self.rng.uniform(0.5, 2.5)
            stops = [Stop(over + self.rng.normal(0, 0.25, 2), 0.6, travel=0.6) for _ in range(2)]
            yield from shoot.visit(player, stops, self._heads[action.player - 1])


class Tries(Habit):
    """A tile is set down in other places first, with a finger always on it."""

    def set_out(self, filming: Filming) -> None:
        self._cells = extent_of(framed_cells(filming.script)[0])

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        piles, target = filming.piles, action.target
        beside = {other for cell in piles for _, other in cell.neighbours()}
        cells = sorted(cell for cell in beside - {*piles, target} if cell in self._cells)
        if action.kind != "move" or not target or not cells or self.rng.random() < 0.4:
            return stops
        tries = []
        for _ in range(self.rng.integers(1, 3)):
            cell, tile = pick(self.rng, cells), action.piles[target][0]
            tried = {**piles, cell: (tile.turned(int(self.rng.integers(4))),)}
            tries.append(filming.stop(cell, tried, self.rng.uniform(0.6, 1.8)))
            tries.append(replace(filming.stop(cell, piles, 0), travel=0))
        return [*stops[:-1], *tries, stops[-1]]


class Counting(Habit):
    """A pawn is tapped on the tiles of its way, and may wait on one under a finger."""

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        start, end = action.source, action.target
        if action.kind != "move" or not start or not end:
            return stops
        lifted, taps, cell = {**filming.piles, start: action.piles[start]}, [], start
        while (cell := _step(self.rng, cell, end)) != end:
            if not isinstance(lifted[cell][-1], Standing):
                seconds = 2.0 if self.rng.random() < 0.25 else TAP_SECONDS
                tap = filming.stop(cell, {**lifted, cell: (*lifted[cell], Standing())}, seconds)
                taps += [replace(tap, travel=0.2), replace(filming.stop(cell, lifted, 0), travel=0)]
        return [*stops[:-1], *taps, stops[-1]]


def _step(rng: Rng, cell: Cell, end: Cell) -> Cell:
    columns, rows = np.sign(np.subtract(end, cell)).tolist()
    return cell.shifted(*pick(rng, [step for step in ((columns, 0), (0, rows)) if any(step)]))


class Toppling(Habit):
    """A pawn falls over, either face up, lies a while, and is stood up again."""

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        shoot, piles = filming.shoot, filming.piles
        alone = [cell for cell, pile in piles.items() if pile[-1:] == (Standing(1),)]
        if not alone or action.kind != "move" or filming.done % 3:
            return
        cell = pick(self.rng, alone)
        shoot.alter(cell, partial(_fallen, pick(self.rng, [-1, 1])))
        yield from shoot.wait(self.rng.uniform(2, 4))
        lift = filming.stop(cell, {**piles, cell: piles[cell][:-1]}, 0)
        stand = replace(filming.stop(cell, piles), travel=0)
        yield from shoot.visit(pick(self.rng, filming.players), [lift, stand])
        yield from shoot.wait(1.6)


def _fallen(way: int, slab: Slab) -> Slab:
    if not slab.standing:
        return slab
    x, y = slab.at + turning(slab.angle)[:, 1] * way * slab.width * 0.4
    up, down = (slab.tile, slab.back)[::way]
    return replace(slab, tile=up, back=down, at=(x, y), standing=False)


class MapLaid(Habit):
    """One player lays the map, tile by tile and then in strips; then each stands their pawns."""

    def set_out(self, filming: Filming) -> None:
        filming.lay({})

    def prepare(self, filming: Filming) -> Frames:
        shoot, start = filming.shoot, filming.script.piles
        cells = sorted(start, key=pick(self.rng, [lambda c: c, lambda c: (-c.row, c.column)]))
        builder, singly = pick(self.rng, filming.players), int(self.rng.integers(4, 8))
        for count in sorted({*range(1, singly + 1), *range(7, len(cells) + 1, 7)}):
            laid = {cell: start[cell][:1] for cell in cells[:count]}
            stops = [*from_stock(filming), filming.stop(cells[count - 1], laid)]
            yield from shoot.visit(builder, stops)
            yield from shoot.wait(self.rng.uniform(0.6, 1.6))
        yield from stand_the_pawns(filming)


def stand_the_pawns(filming: Filming) -> Frames:
    shoot, start = filming.shoot, filming.script.piles
    homes = sorted((cell for cell in start if start[cell][1:]), key=lambda cell: cell.row)
    for player, home in zip(filming.players, homes, strict=True):
        yield from shoot.visit(player, [filming.stop(home, {**filming.piles, home: start[home]})])
        yield from shoot.wait(2)


class Rematch(Habit):
    """The game is played out and swept off in handfuls, and the other player opens the next."""

    def plan(self, plan: ScenePlan) -> None:
        plan.printed = (5, 5)
        self._next = replace(plan)
        self._next.expect(rules=("mismatch", "parity"))
        if plan.moves:
            plan.moves = None
            plan.expect(fouls_after=())

    def afterwards(self, filming: Filming) -> Frames:
        yield from swept(self.rng, filming, sorted(filming.piles))
        filming.players.reverse()
        yield from filming.play(self._next.script(self.rng))


def swept(rng: Rng, filming: Filming, cells: list[Cell], onto: Stock | None = None) -> Frames:
    """In handfuls, in that order."""
    shoot = filming.shoot
    yield from shoot.wait(2)
    while cells:
        grasped, cells = cells[0], cells[HANDFUL:]
        left: Piles = {cell: filming.piles[cell] for cell in cells}
        put_back = [onto.put_back(filming, HANDFUL)] if onto else []
        yield from shoot.visit(pick(rng, filming.players), [filming.stop(grasped, left), *put_back])
        yield from shoot.wait(1 if cells else 3)
