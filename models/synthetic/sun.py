"""Sun through a window: a bright patch with hard edges and hard shadows."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from models.synthetic.light import Lamp, Lighting, Patch
from models.synthetic.paint import Rng, blur, disc, fill, line, pick, spread, turning
from models.synthetic.view import direction

MASK_CELLS, MASK_PITCH = 24, 16
SUN_CELLS_AWAY, SUN_RADIANS = 1000, 0.02


def sunlit(
    rng: Rng, lighting: Lighting, edge: ArrayLike, strength: float | None = None
) -> Lighting:
    """Adds a patch whose edge runs through the point `edge` of the table.

    `strength` is how many times the room's light the sun adds.
    """
    toward = direction(np.radians(rng.uniform(30, 68)), rng.uniform(0, 2 * np.pi))
    room = lighting.ambient.mean() + sum(
        lamp.colour.mean() * lamp.toward[2] for lamp in lighting.lamps
    )
    colour = np.exp(np.array([-1, 0, 1]) * rng.uniform(0, 0.3)) * room / toward[2]
    colour *= strength or spread(rng, 1, 7)
    sun = Lamp(toward, SUN_CELLS_AWAY, colour, SUN_RADIANS, _window(rng, edge))
    return replace(lighting, lamps=(*lighting.lamps, sun))


def _window(rng: Rng, edge: ArrayLike) -> Patch:
    size = MASK_CELLS * MASK_PITCH
    mask, middle = np.zeros((size, size), np.uint8), size / 2
    width, before, after = rng.uniform(2, MASK_CELLS / 2 - 1, 3)
    pane = np.array([(0, -before), (width, -before), (width, after), (0, after)])
    fill(mask, middle + pane * MASK_PITCH, 255)
    gap, bar = spread(rng, 1.2, 6) * MASK_PITCH, spread(rng, 0.15, 0.8) * MASK_PITCH
    for axis in range(pick(rng, [0, 1, 2])):
        for at in np.arange(rng.uniform(0, gap), size, gap):
            line(mask, np.array([(at, 0), (at, size)])[:, :: 1 - 2 * axis], 0, bar)
    for _ in range(pick(rng, [0, 0, 1, 6])):
        disc(mask, rng.normal(middle, 3 * MASK_PITCH, 2), spread(rng, 0.3, 1.5) * MASK_PITCH, 0)
    linear = turning(rng.uniform(0, 2 * np.pi)) @ [[1, rng.normal(0, 0.3)], [0, 1]] / MASK_PITCH
    shift = np.asarray(edge) - linear @ (middle, middle)
    return Patch(
        blur(mask.astype(np.float32) / 255, spread(rng, 0.015, 0.12) * MASK_PITCH),
        np.vstack([np.column_stack([linear, shift]), [0, 0, 1]]),
    )
