"""Shapes of every size heaped on one another, which stand in for a photograph of anything."""

import string

import cv2
import numpy as np

from models.synthetic.cloths import letter
from models.synthetic.mats import SQUARE, Mat, mottle, sheet
from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    disc,
    fill,
    grey,
    line,
    pick,
    spread,
    turning,
)

CELLS = 11


def _colour(rng: Rng) -> Array:
    return pick(rng, [any_colour(rng), grey(rng, 10, 70), grey(rng, 70, 190), grey(rng, 190, 250)])


def _knob(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    """Something round and glossy, such as a chessman or a bottle."""
    colour, lean = _colour(rng), rng.normal(0, 0.6, 2) * size
    disc(mat.picture, mat.at(at + rng.normal(0, 0.1, 2) * size), size * mat.pitch / 2, colour * 0.4)
    radii = np.interp(np.linspace(0, 3, 8), range(4), [0.5, *rng.uniform(0.15, 0.45, 3)]) * size
    for height, radius in zip(np.linspace(0, 1, 8), radii * mat.pitch, strict=True):
        centre = mat.at(at + lean * height)
        disc(mat.picture, centre, radius, colour * rng.uniform(0.6, 0.95))
        disc(mat.picture, centre - radius / 6, radius * 0.7, colour)
        disc(mat.picture, centre - radius / 3, radius * 0.12, colour + rng.uniform(0, 150))


def _box(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    """Never square, as that might as well be a blank tile."""
    colour, rise = _colour(rng), rng.normal(0, 0.25, 2) * size
    top = at + SQUARE * (size, size * spread(rng, 1.5, 6)) @ turning(rng.uniform(0, np.pi))
    for side in zip(top, np.roll(top, 1, axis=0), strict=True):
        fill(mat.picture, mat.at([*side, *(side - rise)[::-1]]), colour * rng.uniform(0.3, 1))
    fill(mat.picture, mat.at(top), colour)


def _shard(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    fill(mat.picture, mat.at(at + rng.normal(0, size, (int(rng.integers(3, 7)), 2))), _colour(rng))


def _cable(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    headings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, spread(rng, 0.03, 0.8), 14))
    path = np.cumsum(np.column_stack([np.cos(headings), np.sin(headings)]), axis=0) * size / 3
    line(mat.picture, mat.at(at + path), _colour(rng), mat.pitch * spread(rng, 0.03, 0.25))


def _panel(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    """Keys, bricks, windows, slats or small checks."""
    counts, step = rng.integers(3, 9, 2), min(size / 2, 0.6) * np.array([1, spread(rng, 0.5, 2)])
    bend = turning(rng.uniform(0, np.pi)) + rng.normal(0, 0.12, (2, 2))
    colour, share = _colour(rng), rng.uniform(0.6, 0.95, 2) * (1, pick(rng, [1, 1, 2]))
    stagger, checked = pick(rng, [0, 0, 0.3, 0.5]), rng.random() < 0.25
    fill(mat.picture, mat.at(at + SQUARE * (counts + 0.5) * step @ bend), _colour(rng))
    for column, row in np.ndindex(*counts):
        spot = np.array([column + stagger * (row % 2) * (not checked), row]) - (counts - 1) / 2
        if not (checked and (column + row) % 2):
            outline = (spot + SQUARE * (1 if checked else share)) * step @ bend
            fill(mat.picture, mat.at(at + outline), colour * rng.normal(1, 0.06))


def _print(rng: Rng, mat: Mat, at: Array, size: float) -> None:
    height, colour = min(size / 2, 1), _colour(rng)
    for row in range(int(rng.integers(1, 5))):
        text = "".join(rng.choice(list(string.ascii_letters + "0123456789  "), rng.integers(2, 12)))
        letter(rng, mat, text, at - (0, row * height * 1.5), height, colour)


def jumble(rng: Rng, pitch: float) -> Mat:
    mat = sheet(rng, CELLS, CELLS, pitch, _colour(rng))
    things = [pick(rng, [_knob, _knob, _box, _shard, _cable, _panel, _print]) for _ in range(4)]
    sizes = sorted(spread(rng, 0.3, 2.5) for _ in range(int(spread(rng, 20, 110))))
    for size in reversed(sizes):
        pick(rng, things)(rng, mat, rng.uniform(0, CELLS - 1, 2), size)
    mottle(rng, mat, spread(rng, 1, 14))
    if rng.random() < 0.2:
        cv2.cvtColor(cv2.cvtColor(mat.picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR, mat.picture)
    return mat
