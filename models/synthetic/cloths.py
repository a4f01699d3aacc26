"""Cloth whose pattern could pass for a grid or for tiles."""

import string

import cv2
import numpy as np

from models.synthetic.mats import SQUARE, Mat, mottle, sheet
from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    clouds,
    disc,
    fill,
    grey,
    line,
    pick,
    spread,
    to_bytes,
    turning,
)

FONTS = (0, 2, 2, 3, 4, 6)
"""OpenCV's plain, heavy, serif and script faces."""


def letter(rng: Rng, mat: Mat, text: str, at: Array, height: float, colour: Array) -> None:
    """Centred on `at`, `height` cells tall, in any face and weight."""
    font, pixels = pick(rng, FONTS), height * mat.pitch
    weight = max(1, round(pixels * spread(rng, 0.06, 0.24)))
    (width, tall), _ = cv2.getTextSize(text, font, pixels / 22, weight)
    x, y = (mat.at(at) + np.array([-width / 2, tall / 2])).astype(int).tolist()
    cv2.putText(mat.picture, text, (x, y), font, pixels / 22, colour.tolist(), weight, cv2.LINE_AA)


def checked(rng: Rng, pitch: float, squares: int = 16) -> Mat:
    """Gingham, plain checks or tartan, with one square to a cell."""
    light = pick(rng, [grey(rng, 200, 245)] * 3 + [any_colour(rng, 120)])
    vivid = np.array(pick(rng, [(40, 35, 190), (160, 80, 40), (60, 120, 40)])) * rng.uniform(
        0.6, 1.2
    )
    dark = pick(rng, [vivid, vivid, any_colour(rng, 30, 190), grey(rng, 20, 70)])
    steps = (np.arange(round(squares * pitch), dtype=np.float32) + 0.5) / pitch
    stripes = np.clip(0.5 + np.sin(steps * np.pi) * spread(rng, 3, 14), 0, 1)
    down, across, style = stripes[:, None], stripes[None], rng.random()
    if style < 0.2:
        dye = np.abs(down - across)
    else:
        dye = (down + across) * (half := rng.uniform(0.35, 0.65)) + down * across * (1 - 2 * half)
    if style > 0.8:
        thread = np.abs((steps + pick(rng, [0, 0.5, 1])) % 2 - 0.5) < spread(rng, 0.03, 0.12)
        dye = np.abs(dye - 0.5 * (thread[:, None] | thread[None]))
    shades = to_bytes(np.linspace(light, dark, 256))[None]
    picture = cv2.LUT(cv2.merge([to_bytes(dye * 255)] * 3), shades)
    mat = Mat(picture, squares, squares, pitch, 0)
    mottle(rng, mat, spread(rng, 1, 7))
    return _rumpled(rng, mat, rng.uniform(0, 0.04))


def printed_shirt(rng: Rng, pitch: float) -> Mat:
    """Lettering, blocks and emblems on creased fabric."""
    dark, light = grey(rng, 15, 60), grey(rng, 190, 245)
    fabric, ink = pick(rng, [(dark, light), (light, dark), (any_colour(rng), any_colour(rng))])
    mat = sheet(rng, 10, 10, pitch, fabric)
    for _ in range(int(rng.integers(0, 14))):
        at, size = rng.integers(1, 9, 2), spread(rng, 0.5, 2)
        style, colour = rng.integers(3), pick(rng, [ink, ink, any_colour(rng)])
        if style == 0:
            oblong = (
                SQUARE * (size, size * rng.uniform(1.4, 4)) @ turning(rng.integers(2) * np.pi / 2)
            )
            fill(mat.picture, mat.at(at + oblong), colour)
        elif style == 1:
            disc(mat.picture, mat.at(at), size * pitch / 2, colour)
            disc(mat.picture, mat.at(at), size * pitch * rng.uniform(0, 0.4), fabric)
        else:
            line(
                mat.picture, mat.at(at + rng.integers(-2, 3, (4, 2)) / 2), colour, pitch * size / 8
            )
    row = rng.uniform(0, 2)
    while row < 10:
        height = spread(rng, 0.35, 2)
        letters = pick(
            rng, [string.ascii_uppercase, "EFHILT1+", string.ascii_letters + "0123456789"]
        )
        text = "".join(rng.choice(list(letters), int(rng.integers(3, 14))))
        letter(rng, mat, text, np.array([rng.normal(4.5, 1), row]), height, ink)
        row += height * rng.uniform(1.3, 2.5)
    return _rumpled(rng, mat, rng.uniform(0.01, 0.12))


def _rumpled(rng: Rng, mat: Mat, cells: float) -> Mat:
    height, width = shape = mat.picture.shape[:2]
    folds = clouds(rng, shape, mat.pitch * spread(rng, 1, 4), mat.pitch * spread(rng, 2, 6))
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    shift = folds * np.float32(cells * mat.pitch)
    moved = cv2.remap(
        mat.picture, x + shift, y + shift.T, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    shade = cv2.convertScaleAbs(folds, alpha=200 * cells, beta=235)
    cv2.multiply(moved, cv2.merge([shade] * 3), mat.picture, 1 / 235)
    return mat
