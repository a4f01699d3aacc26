"""One table, set, room and camera, on which any board can be drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from models.synthetic.designs import Design
from models.synthetic.light import Lighting, illuminate
from models.synthetic.mats import Mat
from models.synthetic.paint import Array, Rng, any_colour, pick, spread, turning
from models.synthetic.surfaces import Slab, Solid, Surfaces
from models.synthetic.things import Oddment
from models.synthetic.view import CameraView
from referee.pieces import Cell, Colour, Piece, Sides, Standing, Tile

MOST_SPAN = 1.08
"""The width, in cells, within which a carelessly laid tile stays."""
MOST_CARELESS, WALL_SHARE = 0.35, 0.6
"""A wall that lay as far off as a pawn may stand would tip."""


@dataclass(frozen=True)
class Cup:
    at: Array
    radius: float
    height: float
    colour: Array
    solid: bool


def random_cup(rng: Rng, at: Array) -> Cup:
    size = spread(rng, 0.35, 1.3)
    return Cup(at, size, size * spread(rng, 0.1, 2.2), any_colour(rng), rng.random() < 0.4)


def random_tile(rng: Rng, colour: Colour | None = None, blanks: float = 0.14) -> Tile:
    strokes = 0 if rng.random() < blanks else int(rng.integers(1, 16))
    return Tile(colour or pick(rng, list(Colour)), Sides(strokes))


@dataclass(frozen=True)
class Stage:
    view: CameraView
    design: Design
    top: Array
    lighting: Lighting
    mat: Mat | None = None
    cups: tuple[Cup, ...] = ()
    table_gloss: float = 0.3
    tile_width: float = 0.97
    """In cells."""
    untidiness: float = 0.015
    """How far tiles lie from their cells' centres, in cells."""
    cloth: Mat | None = None
    """Lies under the mat."""
    askew: float = 0.0
    """If set, tiles on the table lie anywhere in their cells, turned by up to so many radians."""
    things: tuple[Oddment, ...] = ()
    """They lie on top of everything."""
    carelessness: float = 0.0
    """If set, a lone pawn stands up to so many cells off its tile's middle, and a wall less."""

    def light(self, slabs: Iterable[Slab]) -> Array:
        """The scene in linear light, ready for a sensor."""
        solids = [Solid(slab, self.design) for slab in slabs]
        surfaces = Surfaces(self.view, self.top, self.table_gloss)
        if self.cloth:
            surfaces.lay_mat(self.cloth, self.table_gloss * 0.3)
        if self.mat:
            surfaces.lay_mat(self.mat, self.table_gloss * 0.7)
        surfaces.lay_solids(solids)
        for cup in self.cups:
            surfaces.lay_cup(cup.at, cup.radius, cup.height, cup.colour, cup.solid)
        for thing in self.things:
            surfaces.lay_thing(thing)
        return illuminate(surfaces, solids, self.lighting)

    def loose(self, rng: Rng, at: Array, tile: Tile | None = None) -> Slab:
        tile = tile or random_tile(rng)
        angle = rng.uniform(0, 2 * np.pi)
        return Slab(tile, _reverse(rng, tile), (at[0], at[1]), self.tile_width, angle)

    def place(self, rng: Rng, cell: Cell, piece: Piece, layer: int = 0) -> list[Slab]:
        """The slabs of one piece, put down as carelessly as a hand would."""
        if isinstance(piece, Standing):
            return self._stand(rng, cell, piece.count, layer)
        slack = self.untidiness + 0.02 * layer
        x, y = np.array(cell) + rng.normal(0, slack, 2)
        angle, logo = rng.normal(0, slack * 1.3), not piece.strokes and rng.random() < 0.3
        if self.askew and not layer:
            (x, y), angle = self._anywhere_in(rng, cell)
        if self.carelessness and layer:
            x, y = cell + rng.uniform(-1, 1, 2) * self.carelessness * WALL_SHARE
            angle = rng.normal(0, self.carelessness * pick(rng, [0.3, 0.6, 1.5]))
        return [Slab(piece, _reverse(rng, piece), (x, y), self.tile_width, angle, layer, logo=logo)]

    def lay(self, rng: Rng, stacks: Mapping[Cell, Iterable[Piece]]) -> list[Slab]:
        """`stacks` lists what is in each cell from the bottom up."""
        return [
            slab
            for cell, stack in stacks.items()
            for layer, piece in enumerate(stack)
            for slab in self.place(rng, cell, piece, layer)
        ]

    def _anywhere_in(self, rng: Rng, cell: Cell) -> tuple[Array, float]:
        """A tile turns and strays only so far that it still clears its neighbours."""
        most = np.arcsin(min(1, MOST_SPAN / self.tile_width / np.sqrt(2))) - np.pi / 4
        angle = rng.uniform(-1, 1) * min(self.askew, most)
        span = self.tile_width * (np.cos(angle) + abs(np.sin(angle)))
        return np.array(cell) + rng.uniform(-0.5, 0.5, 2) * (MOST_SPAN - span), angle

    def _stand(self, rng: Rng, cell: Cell, count: int, layer: int) -> list[Slab]:
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, pick(rng, [0.06, 0.2, 0.6]))
        centre = np.array(cell) + rng.normal(0, 0.045, 2)
        step = turning(angle)[:, 1] * self.design.thickness * self.tile_width
        # What is left of a stack may stay where it stood.
        first = -1.0 if rng.random() < 0.25 else (1 - count) / 2
        if self.carelessness and count == 1:
            centre, first = cell + rng.uniform(-1, 1, 2) * self.carelessness, 0.0
        face = Tile(Colour.WHITE, pick(rng, [*Sides, *[Sides(15)] * 4]))
        places = [tuple(centre + (first + index) * step) for index in range(count)]
        return [
            Slab(face, _reverse(rng, face), at, self.tile_width, angle, layer, True)
            for at in places
        ]


def _reverse(rng: Rng, tile: Tile) -> Tile:
    return random_tile(rng, Colour.WHITE if tile.colour is Colour.BLACK else Colour.BLACK, 0)
