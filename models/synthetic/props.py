"""Things that a family leaves on the table. No network was trained on them."""

from collections.abc import Callable

import numpy as np

from models.synthetic.cutouts import DRAFT_PITCH, Cutout
from models.synthetic.paint import Array, Rng, any_colour, blur, disc, fill, grey, line, pick

Painter = Callable[[Array, Array], None]
"""Takes a picture and the pixel of the thing's middle."""
RADIUS_TILES = 3.2
SHADOW_TILES, SHADOW_DEPTH = 0.15, 0.45
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * DRAFT_PITCH / 2


def _plain_or_coloured(rng: Rng) -> Array:
    return pick(rng, [grey(rng, 200, 240), grey(rng, 20, 45), any_colour(rng, 90)])


def mug(rng: Rng) -> Painter:
    body, drink = _plain_or_coloured(rng), any_colour(rng, 30, 150)
    radius = rng.uniform(1.1, 1.4) * DRAFT_PITCH

    def paint(picture: Array, at: Array) -> None:
        line(picture, [at, at + np.array([1.5 * radius, 0])], body * 0.9, 0.3 * radius)
        for share, colour in ((1, body), (0.88, body * 0.7), (0.75, drink)):
            disc(picture, at, share * radius, colour)

    return paint


def phone(rng: Rng) -> Painter:
    case, screen = any_colour(rng), pick(rng, [grey(rng, 10, 35), any_colour(rng, 150)])

    def paint(picture: Array, at: Array) -> None:
        fill(picture, at + _SQUARE * (4.6, 2.3), case)
        fill(picture, at + _SQUARE * (4.4, 2.1), screen)

    return paint


def biscuit(rng: Rng) -> Painter:
    """Square and pricked, or a piece of chocolate."""
    colour, size = np.array([70, 140, 200]) * rng.uniform(0.3, 1.15), rng.uniform(0.9, 1.3)

    def paint(picture: Array, at: Array) -> None:
        fill(picture, at + _SQUARE * size, colour)
        for hole in (*_SQUARE * size / 2, (0, 0)):
            disc(picture, at + hole, 1.2, colour * 0.6)

    return paint


def toy_car(rng: Rng) -> Painter:
    body, length = any_colour(rng, 120), rng.uniform(1.3, 2)

    def paint(picture: Array, at: Array) -> None:
        for size, colour in (((1, 1), body), ((0.55, 0.8), (50, 40, 35)), ((0.3, 0.8), body)):
            fill(picture, at + _SQUARE * size * (length, 0.8), colour)

    return paint


def sweet(rng: Rng) -> Painter:
    colour, radius = any_colour(rng, 90), rng.uniform(0.25, 0.4) * DRAFT_PITCH

    def paint(picture: Array, at: Array) -> None:
        disc(picture, at, radius, colour)
        disc(picture, at - radius / 3, radius / 5, (245, 245, 245))

    return paint


def paper(rng: Rng) -> Painter:
    """A score pad or a napkin, with a few lines on it."""
    colour, size = _plain_or_coloured(rng), rng.uniform(2.5, 4.2, 2)
    rows = np.linspace(-0.35, 0.35, rng.integers(0, 7))

    def paint(picture: Array, at: Array) -> None:
        fill(picture, at + _SQUARE * size, colour)
        for row in rows:
            ends = at + np.array([(-0.4, row), (0.3, row)]) * size * DRAFT_PITCH
            line(picture, list(ends), (110, 90, 90), 1)

    return paint


LARGE, SMALL = (mug, phone), (biscuit, toy_car, sweet)


def prop(paint: Painter) -> Cutout:
    """With its shadow."""

    def shaded(picture: Array, at: Array) -> Array:
        shape = np.zeros_like(picture)
        paint(shape, at + SHADOW_TILES * DRAFT_PITCH)
        shadow = blur(np.asarray(shape.any(axis=2), np.float32), 2)
        picture = (picture * (1 - SHADOW_DEPTH * shadow[..., None])).astype(np.uint8)
        paint(picture, at)
        return blur(picture, 0.5)

    return Cutout(shaded, RADIUS_TILES)
