"""Tiles that are in view but not in the game: players' hands, spare walls and the stock."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.scripts import WALL_FACES, ScriptedAction
from models.synthetic.film import GRIP_SECONDS, Frames, Stop
from models.synthetic.paint import Array, Rng, pick, turning
from models.synthetic.stage import random_tile
from models.synthetic.surfaces import Slab
from referee.games.maze.rules import WALLS
from referee.games.roots.rules import HAND
from referee.pieces import BLANK, Colour, Sides, Tile

SETTLING_SECONDS = 1.2


def spare(filming: Filming, at: Array, angle: float, tile: Tile | None = None) -> Slab:
    return replace(filming.room.stage.loose(filming.rng, at, tile), angle=angle)


class Hands(Habit):
    """A row before each player, which shrinks as tiles are played and grows on a draw."""

    def __init__(self, rng: Rng, standing: bool) -> None:
        super().__init__(rng)
        self._standing = standing
        self._places: list[list[Array]] = []
        self._angles: list[float] = []
        self._held: list[dict[int, Slab]] = []
        """For each player, by place in the row."""
        self._taken: list[tuple[int, int, Slab]] = []

    def plan(self, plan: ScenePlan) -> None:
        if plan.moves:
            plan.expect(draws_after=(plan.moves - 2,))

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        self._count = WALLS if plan.game == "maze" else HAND + 1
        for seat in plan.seats:
            middle = area.beyond(seat, self.rng.uniform(1.3, 2.2))
            angle = np.arctan2(seat[1], seat[0]) + np.pi / 2 + self.rng.normal(0, 0.05)
            step = turning(angle)[:, 0] * area.tile_width * pick(self.rng, [1.01, 1.01, 1.2])
            offsets = np.arange(self._count) - (self._count - 1) / 2 + self.rng.uniform(-0.4, 0.4)
            self._places.append([middle + step * offset for offset in offsets])
            self._angles.append(angle)
        return [place for row in self._places for place in row]

    def set_out(self, filming: Filming) -> None:
        for player in range(len(self._places)):
            self._held.append({})
            tiles = [
                tile
                for action in filming.script.actions
                if action.player == player + 1 and action.kind == "move"
                if (tile := _brought(action))
            ]
            if filming.script.setup.game == "roots" and all(tile.strokes for tile in tiles):
                tiles.insert(HAND, Tile(Colour.WHITE, BLANK))
            for index, place in enumerate(self.rng.permutation(self._count).tolist()):
                tile = tiles[index] if index < len(tiles) else self._any_tile(filming)
                self._put(filming, player, place, self._slab(filming, player, place, tile))

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        for event in action.events:
            if event.get("move") == "draw" and (gaps := self._gaps(player := event["player"] - 1)):
                slab = self._slab(filming, player, gaps[0], self._any_tile(filming))
                put = partial(self._put, filming, player, gaps[0], slab)
                stops = [*from_stock(filming), Stop(slab.at, GRIP_SECONDS, put)]
                yield from filming.shoot.visit(filming.players[player], stops)
                yield from filming.shoot.wait(SETTLING_SECONDS)

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        player = action.player - 1
        if (tile := _brought(action)) and (held := self._held[player]):
            faces = {tile.turned(turns) for turns in range(4)}
            place = max(held, key=lambda each: held[each].tile in faces)
            slab = held.pop(place)
            self._taken = [(player, place, slab)]
            return [Stop(slab.at, GRIP_SECONDS, partial(filming.shoot.spares.remove, slab)), *stops]
        taken, self._taken = self._taken, []
        if action.kind in ("restore", "take-back") and taken:
            return [
                *stops,
                Stop(taken[0][2].at, GRIP_SECONDS, partial(self._put, filming, *taken[0])),
            ]
        return stops

    def _gaps(self, player: int) -> list[int]:
        return [place for place in range(self._count) if place not in self._held[player]]

    def _any_tile(self, filming: Filming) -> Tile:
        if filming.script.setup.game == "maze":
            return Tile(Colour.WHITE, pick(self.rng, WALL_FACES))
        return random_tile(self.rng, blanks=0)

    def _slab(self, filming: Filming, player: int, place: int, tile: Tile) -> Slab:
        angle = self._angles[player] + self.rng.normal(0, 0.02)
        slab = spare(filming, self._places[player][place], angle, tile.turned(place))
        return replace(slab, standing=self._standing)

    def _put(self, filming: Filming, player: int, place: int, slab: Slab) -> None:
        self._held[player][place] = slab
        filming.shoot.spares.append(slab)


class DealtHands(Hands):
    """They are taken from the stock in view, one to three tiles at a time."""

    def deal(self, filming: Filming) -> Frames:
        self._held, self._taken, shoot = [], [], filming.shoot
        before = list(shoot.spares)
        self.set_out(filming)
        shoot.spares[:], at_once = before, int(self.rng.integers(1, 4))
        for first in range(0, self._count, at_once):
            for player, held in zip(filming.players, self._held, strict=True):
                slabs = [held[place] for place in sorted(held)[first : first + at_once]]
                put = Stop(slabs[-1].at, GRIP_SECONDS, partial(shoot.spares.extend, slabs))
                yield from shoot.visit(player, [*from_stock(filming), put])
                yield from shoot.wait(self.rng.uniform(0.4, 1.4))
        yield from shoot.wait(SETTLING_SECONDS)

    def gather(self, filming: Filming) -> None:
        for slab in (slab for held in self._held for slab in held.values()):
            filming.shoot.spares.remove(slab)


def _brought(action: ScriptedAction) -> Tile | None:
    """The tile that an action brings to the board."""
    piece = action.piles[action.target][-1] if action.target and not action.source else None
    return piece if isinstance(piece, Tile) else None


class Sorting(Hands):
    """While they think, the players put their tiles in another order."""

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        while action.kind == "move" and self.rng.random() < 0.5:
            yield from self._shuffle(filming, int(self.rng.integers(len(filming.players))))
        yield from super().before(filming, action)

    def _shuffle(self, filming: Filming, player: int) -> Frames:
        """Two tiles of a hand change places, or one moves to a gap."""
        held = self._held[player]
        if not held:
            return
        places = pick(self.rng, list(held)), int(self.rng.integers(self._count))

        def exchange() -> None:
            slabs = [held.pop(place, None) for place in places]
            for slab, place in zip(slabs, places[::-1], strict=True):
                if slab:
                    filming.shoot.spares.remove(slab)
                    self._put(filming, player, place, self._slab(filming, player, place, slab.tile))

        first, second = (self._places[player][place] for place in places)
        stops = [Stop(first, GRIP_SECONDS), Stop(second, GRIP_SECONDS, exchange)]
        yield from filming.shoot.visit(filming.players[player], stops)
        yield from filming.shoot.wait(self.rng.uniform(0.2, SETTLING_SECONDS))


class Parking(Habit):
    """A pawn that is out is stood just beside the map."""

    def plan(self, plan: ScenePlan) -> None:
        plan.moves = None

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return [area.centre + side * (area.half + 0.7) for side in (-1, 1)]

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        if action.kind != "move" or action.target:
            return stops
        shoot, side = filming.shoot, 1 if action.player == 1 else -1
        along = len(shoot.spares) // 2 + self.rng.uniform(0, 0.5)
        at = shoot.spot(3 + side * np.array([along - 3, self.rng.uniform(3.8, 4.3)]))
        pawn = spare(filming, at, self.rng.normal(0, 0.3), Tile(Colour.WHITE, Sides.N))
        park = partial(shoot.spares.append, replace(pawn, standing=True))
        return [*stops, Stop(at, GRIP_SECONDS, park)]


class Stock(Habit):
    """Beside the board: a block as magnets leave it, or a heap as the pouch was tipped out."""

    def __init__(self, rng: Rng, heap: bool = False, late: bool = False) -> None:
        super().__init__(rng)
        self._heap, self._comes_after = heap, int(rng.integers(1, 5)) if late else None
        self._places: list[tuple[Array, float, int]] = []
        """Each with its angle and layer."""
        self.slabs: list[Slab] = []

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        rng = self.rng
        columns, rows = int(rng.integers(2, 5)), int(rng.integers(4, 6))
        angle = pick(rng, [0, rng.normal(0, 0.15)])
        depth = 2 if self._heap else columns / 2 + abs(angle) * rows / 2
        middle = area.beyond((pick(rng, [-1, 1]), 0), depth + rng.uniform(1, 2))
        if self._heap:
            for at in rng.uniform(-1, 1, (22, 2)) * (1.5, 2.3) * area.tile_width + middle:
                under = [
                    layer + 1
                    for other, _, layer in self._places
                    if np.linalg.norm(other - at) < 1.15 * area.tile_width
                ]
                if (layer := max(under, default=0)) < 3:
                    self._places.append((at, rng.uniform(0, 2 * np.pi), layer))
        else:
            for cell in product(range(columns), range(rows)):
                offset = (cell - np.array([columns - 1, rows - 1]) / 2) * area.tile_width * 1.01
                self._places.append((middle + turning(angle) @ offset, angle, 0))
        return [at for at, _, _ in self._places]

    def set_out(self, filming: Filming) -> None:
        if self._comes_after is None:
            self._tip_out(filming)

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        if filming.done == self._comes_after and not self.slabs:
            stop = Stop(
                self._places[len(self._places) // 2][0], 0.6, lambda: self._tip_out(filming)
            )
            yield from filming.shoot.visit(pick(self.rng, filming.players), [stop])
            yield from filming.shoot.wait(2 * SETTLING_SECONDS)

    def take(self, filming: Filming) -> list[Stop]:
        """The last tile, which has none on top of it."""
        if not self.slabs[1:]:
            return []
        slab = self.slabs.pop()
        return [Stop(slab.at, 0.1, partial(filming.shoot.spares.remove, slab))]

    def put_back(self, filming: Filming, count: int) -> Stop:
        """As many of them as it has room for."""
        middle = self._places[len(self._places) // 2][0]
        return Stop(middle, GRIP_SECONDS, partial(self._tip_out, filming, count))

    def _tip_out(self, filming: Filming, count: int | None = None) -> None:
        places = self._places[len(self.slabs) :][:count]
        slabs = [replace(spare(filming, at, angle), layer=layer) for at, angle, layer in places]
        self.slabs += slabs
        filming.shoot.spares += slabs


def from_stock(filming: Filming) -> list[Stop]:
    stocks = (manner for manner in filming.manners if isinstance(manner, Stock))
    return [stop for stock in stocks for stop in stock.take(filming)]
