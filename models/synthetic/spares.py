"""Tiles that lie about the table and are not in play. Each group is centred on `at`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from models.synthetic.paint import Array, Rng, pick, turning
from models.synthetic.stage import Stage, random_tile
from models.synthetic.surfaces import Slab
from referee.pieces import Colour


def _rows(rng: Rng, stage: Stage, at: Array, angle: float, columns: int, rows: int) -> list[Slab]:
    gap, colour = pick(rng, [0.01, 0.02, 0.1, 0.3]), pick(rng, [None, *Colour])
    spots = np.array(list(np.ndindex(columns, rows))) - (np.array([columns, rows]) - 1) / 2
    spots = spots * (1 + gap) + rng.normal(0, gap / 4, spots.shape)
    return [
        replace(
            stage.loose(rng, spot, random_tile(rng, colour)), angle=angle + rng.normal(0, gap / 3)
        )
        for spot in at + spots * stage.tile_width @ turning(angle).T
    ]


def lying_hand(rng: Rng, stage: Stage, at: Array, angle: float) -> list[Slab]:
    return _rows(rng, stage, at, angle, int(rng.integers(3, 7)), pick(rng, [1, 1, 2]))


def standing_hand(rng: Rng, stage: Stage, at: Array, angle: float) -> list[Slab]:
    row = _rows(rng, stage, at, angle, int(rng.integers(3, 8)), 1)
    return [replace(slab, standing=True) for slab in row]


def stock(rng: Rng, stage: Stage, at: Array, angle: float) -> list[Slab]:
    block = _rows(rng, stage, at, angle, int(rng.integers(2, 5)), int(rng.integers(2, 4)))
    upper = pick(rng, [0, 0, 0.5, 1])
    return block + [
        replace(slab, tile=random_tile(rng), layer=1) for slab in block if rng.random() < upper
    ]


def heap(rng: Rng, stage: Stage, at: Array, angle: float) -> list[Slab]:
    slabs: list[Slab] = []
    for spot in at + rng.normal(0, stage.tile_width, (int(rng.integers(6, 18)), 2)):
        under = [s.layer for s in slabs if np.hypot(*(spot - s.at)) < 1.1 * stage.tile_width]
        if (layer := max(under, default=-1) + 1) < 3:
            slabs.append(replace(stage.loose(rng, spot), layer=layer))
    return slabs


GROUPS: tuple[Callable[[Rng, Stage, Array, float], list[Slab]], ...] = (
    *(standing_hand, standing_hand, lying_hand, stock, heap),
)
