"""Things of no particular kind, which lie on the game: any outline, size, colour and pattern."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.synthetic.mats import SQUARE
from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    blur,
    clouds,
    disc,
    fill,
    flat,
    grey,
    line,
    pick,
    spread,
    to_bytes,
    turning,
    write,
)

SMALLEST, LARGEST = 0.55, 3.2
"""In tiles, across."""
LIKE_A_TILE = 1.22
"""Within this factor of a tile's sides, a plain oblong is not told from a blank or a stack."""
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True)
class Oddment:
    """As the camera sees it, before it is lit. All its pictures are the size of the view."""

    paint: Array
    opacity: Array
    slopes: Array
    """East and north."""
    shadow: Array
    """The share of light that it takes from what lies beside it."""


def _colour(rng: Rng) -> Array:
    """Mostly the tiles' own, so that the outline must tell."""
    greys = (grey(rng, *levels) for levels in ((12, 60), (60, 190), (190, 250)))
    return pick(rng, [any_colour(rng), *greys])


def _vivid(rng: Rng) -> Array:
    shade = [rng.uniform(0, 180), rng.uniform(130, 255), rng.uniform(70, 240)]
    return cv2.cvtColor(np.array([[shade]], np.uint8), cv2.COLOR_HSV2BGR).ravel().astype(np.float32)


def _square(rng: Rng, size: float) -> Array:
    """Of a tile's size, so that only its colour tells."""
    return np.asarray(-SQUARE * rng.uniform(1 / LIKE_A_TILE, LIKE_A_TILE))


def _oval(rng: Rng, size: float) -> Array:
    return np.asarray(_CIRCLE * size / 2 * (1, pick(rng, [1, 1, rng.uniform(0.55, 1)])))


def _oblong(rng: Rng, size: float) -> Array:
    sides = size * np.array([1, 1 if rng.random() < 0.25 else rng.uniform(0.35, 1)])
    if 1 / LIKE_A_TILE < size < LIKE_A_TILE:
        sides = np.array([rng.uniform(LIKE_A_TILE, 2), rng.uniform(0.5, 1.1)])
    radius = sides.min() * spread(rng, 0.02, 0.4)
    return np.asarray(np.sign(_CIRCLE + 1e-6) * (sides / 2 - radius) + _CIRCLE * radius)


def _lump(rng: Rng, size: float) -> Array:
    waves = (rng.normal(0, 0.3 / n) * np.cos(n * _ANGLES + rng.uniform(0, 7)) for n in range(2, 8))
    return np.asarray(_CIRCLE * size / 2 * np.exp(sum(waves, 0 * _ANGLES))[:, None])


def _shard(rng: Rng, size: float) -> Array:
    corners = pick(rng, [3, 5, 6, 8])
    return np.asarray(_CIRCLE[:: len(_CIRCLE) // corners] * size * rng.uniform(0.55, 0.7))


def _stick(rng: Rng, size: float) -> Array:
    """Too long to be a pawn seen from above."""
    return np.asarray(-2 * SQUARE * (1 + size, rng.uniform(0.1, 0.25)))


OUTLINES = (*[_oval] * 5, *[_oblong] * 5, _square, _lump, _shard, _stick)


def _decorate(rng: Rng, paint: Array, outline: Array, centre: Array, axes: Array) -> None:
    colour, spokes = _colour(rng), outline - centre
    reach, style = np.abs(spokes).max(), rng.integers(5)
    if style == 0:  # a rim, a lid or a window
        fill(paint, centre + spokes * rng.uniform(0.3, 0.92), colour)
    elif style == 1:  # pips, studs or a highlight
        radius = reach * spread(rng, 0.04, 0.25)
        for _ in range(int(spread(rng, 1, 14))):
            disc(paint, centre + rng.normal(0, 0.4 * reach, 2), radius, colour)
    elif style == 2:  # stripes, along or across it
        along = axes[rng.integers(2)] * reach * rng.uniform(0.25, 1.2)
        count, gap = int(rng.integers(1, 7)), along[::-1] * (1, -1) * rng.uniform(0.2, 1)
        width = reach * spread(rng, 0.03, 0.3)
        for step in np.arange(count) - (count - 1) / 2:
            line(paint, centre + step * gap + [along, -along], colour, width)
    elif style == 3:
        write(paint, f"{rng.integers(10 ** rng.integers(1, 4)):x}", centre, reach * 0.7, colour)
    else:
        mottle = clouds(rng, paint.shape, reach * spread(rng, 0.08, 0.8)) * spread(rng, 0.04, 0.3)
        paint[:] = to_bytes(paint * (1 + mottle[..., None]))


def random_thing(rng: Rng, shape: tuple[int, int], at: Array, tile_pixels: float) -> Oddment:
    """One part or several, about the pixel `at`."""
    size = spread(rng, SMALLEST, pick(rng, [1.3, 1.3, 1.7, LARGEST]))
    paint, mask = flat(shape, _colour(rng)), np.zeros(shape, np.uint8)
    rise = rng.normal(0, pick(rng, [0, 0.04, 0.15]), 2) * tile_pixels
    for part in range(pick(rng, [*[1] * 8, 2, 4])):
        own = size * (rng.uniform(0.3, 0.8) if part else 1)
        centre = at + rng.normal(0, 0.3 * size * bool(part), 2) * tile_pixels
        turn = turning(rng.uniform(0, 2 * np.pi))
        shape_of = pick(rng, OUTLINES)
        outline = centre + shape_of(rng, own) @ turn * tile_pixels
        colour, side = (_vivid if shape_of is _square else _colour)(rng), rng.uniform(0.4, 1)
        for height in np.linspace(-1, 0, 5):
            fill(mask, outline + rise * height, 255)
            fill(paint, outline + rise * height, colour * (side if height else 1))
        for _ in range(pick(rng, [0, 0, 1, 1, 2])):
            _decorate(rng, paint, outline, centre, turn)
    softness = spread(rng, 0.3, 1.2)
    paint, opacity = blur(paint, softness), blur(mask.astype(np.float32) / 255, softness)
    rounding = spread(rng, 0.03, 0.25) * tile_pixels
    down, east = np.gradient(blur(opacity, rounding) * rounding * pick(rng, [0, 1, 3, 5]))
    cast = np.column_stack([np.eye(2), rng.normal(0, 0.12, 2) * tile_pixels])
    shadow = blur(cv2.warpAffine(opacity, cast, shape[::-1]), spread(rng, 0.02, 0.2) * tile_pixels)
    return Oddment(paint, opacity, np.dstack([-east, down]), shadow * rng.uniform(0, 0.5))
