"""Other games' pieces, and things about the house, that must not pass for tiles."""

import string
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from models.synthetic.cloths import letter, printed_shirt
from models.synthetic.designs import Design, Face
from models.synthetic.mats import SQUARE, Mat, mottle, sheet
from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    blend,
    disc,
    fill,
    flat,
    grey,
    line,
    pick,
    spread,
    turning,
)
from referee.pieces import Colour, Sides, Tile

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = BRIGHT = np.array(
    [(40, 40, 215), (30, 125, 240), (50, 215, 235), (70, 170, 50), (200, 110, 30), (170, 70, 130)],
    np.float32,
)
FACE_PIXELS = 96


def _rounded(mat: Mat, at: Array, size: tuple[float, float], colour: Array, angle: float) -> None:
    radius = 0.08
    outline = mat.at(at + SQUARE * (np.array(size) - 2 * radius) @ turning(angle))
    fill(mat.picture, outline, colour)
    line(mat.picture, [*outline, outline[0]], colour, 2 * radius * mat.pitch)


def _star(points: int, waist: float, angle: float = 0) -> Array:
    turns = np.arange(2 * points)
    tips = np.where(turns % 2, waist, 1) * np.exp(1j * (turns * np.pi / points + angle))
    return np.column_stack([tips.real, tips.imag])


def _clover(mat: Mat, at: Array, size: float, colour: Array, leaves: int) -> None:
    for toward in _star(leaves, 1, np.pi / 2)[::2]:
        disc(mat.picture, mat.at(at + toward * size * 0.6), size * 0.4 * mat.pitch, colour)
        line(mat.picture, mat.at([at, at + toward * size * 0.6]), colour, size * 0.35 * mat.pitch)


def _pip(mat: Mat, at: Array, size: float, suit: int, up: int, black: Array) -> None:
    """Diamonds, hearts, spades and clubs."""
    colour, way = RED * 0.9 if suit < 2 else black, np.array([1, -up if suit == 2 else up]) * size
    if suit == 0:
        fill(mat.picture, mat.at(at + _star(4, 0.62) * (0.75 * size, size)), colour)
    elif suit == 3:
        _clover(mat, at, size, colour, 3)
    else:
        fill(mat.picture, mat.at(at + way * [(-0.78, 0.15), (0.78, 0.15), (0, -1)]), colour)
        for x in (-0.4, 0.4):
            disc(mat.picture, mat.at(at + way * (x, 0.35)), 0.43 * size * mat.pitch, colour)
    if suit >= 2:
        stem = np.array([(0, 0), (-0.3, -1.1), (0.3, -1.1)]) * (size, up * size)
        fill(mat.picture, mat.at(at + stem), colour)


def playing_cards(rng: Rng, pitch: float) -> Mat:
    """From a card as wide as a tile to a pip as wide as one."""
    mat = sheet(rng, 10, 10, pitch, any_colour(rng))
    paper, black, width = grey(rng, 195, 250), grey(rng, 10, 60), spread(rng, 1, 4.5)
    for _ in range(int(70 / width**2) + 1):
        at, suit = rng.integers(1, 9, 2) + rng.normal(0, 0.1, 2), int(rng.integers(4))
        _rounded(mat, at, (width + 0.06, width * 1.45 + 0.06), paper * 0.6, 0)
        _rounded(mat, at, (width, width * 1.45), paper * rng.normal(1, 0.02), 0)
        rows = np.linspace(-0.45, 0.45, int(rng.integers(2, 5)))
        columns = pick(rng, [[0.0], [-0.22, 0.22], [-0.22, 0.22]])
        spots = [(x, y) for x in columns for y in rows]
        for spot in np.array(spots if rng.random() < 0.85 else [(0, 0)]):
            _pip(mat, at + spot * width, width * 0.125, suit, 1 if spot[1] >= 0 else -1, black)
        rank = pick(rng, [*"A23456789JQK", "10"])
        for up in (-1, 1):
            corner = at + np.array([-0.41, 0.6]) * width * up
            letter(rng, mat, rank, corner, width * 0.14, RED if suit < 2 else black)
            _pip(mat, corner - (0, 0.17 * width * up), width * 0.06, suit, up, black)
    return mat


def numbered_tiles(rng: Rng, pitch: float) -> Mat:
    """Ivory oblongs in runs, with the number above a dimple."""
    mat = sheet(rng, 10, 10, pitch, any_colour(rng))
    mottle(rng, mat, spread(rng, 1, 10))
    ivory = grey(rng, 195, 248) * (rng.uniform(0.72, 1), rng.uniform(0.94, 1), 1)
    width, crowd = rng.uniform(0.72, 0.98), rng.uniform(0.3, 1)
    size, step = (width, width * rng.uniform(1.3, 1.5)), pick(rng, [1, width + 0.03])
    shadow, inks = rng.normal(0, 0.06, 2), [RED, BLUE, ORANGE, *[grey(rng, 15, 60)] * 2]
    for row in np.arange(0, 10, pick(rng, [2, 2, size[1] + 0.04])) - rng.uniform(0, 0.3):
        for column in np.flatnonzero(rng.random(10) < crowd):
            at = np.array([4 + (column - 4) * step, row]) + rng.normal(0, 0.02, 2)
            _rounded(mat, at + shadow, size, ivory * 0.35, angle := rng.normal(0, 0.03))
            _rounded(mat, at, size, ivory * rng.normal(1, 0.02), angle)
            for radius, shade in ((0.27, rng.uniform(0.85, 1)), (0.23, 0.98)):
                disc(
                    mat.picture,
                    mat.at(at - (0, 0.33 * width)),
                    radius * width * pitch,
                    ivory * shade,
                )
            number, colour = pick(rng, [1, 1, 1, 1, 11, 7, *range(2, 14)]), pick(rng, inks)
            top, height = at + np.array([0, 0.25 * width]), width * rng.uniform(0.38, 0.55)
            if number == 1 and rng.random() < 0.5:
                bar = np.array([(-0.15 * rng.integers(2), 0.35), (0, 0.5), (0, -0.5)]) * height
                line(mat.picture, mat.at(top + bar), colour, pitch * rng.uniform(0.06, 0.13))
            else:
                letter(rng, mat, str(number), top, height * (0.8 if number > 9 else 1), colour)
    return mat


def puzzle_cubes(rng: Rng, pitch: float) -> Mat:
    """Faces of nine stickers, each a cell or a third of one."""
    mat = sheet(rng, 10, 10, pitch, any_colour(rng))
    mottle(rng, mat, spread(rng, 1, 10))
    colours = [*BRIGHT[:5] * rng.uniform(0.6, 1.1), *[grey(rng, 190, 250)] * 2]
    body, sticker = grey(rng, 10, 50), rng.uniform(0.76, 0.93)
    for at in np.array([(3, 3), (6, 3), (3, 6), (7, 7)])[rng.random(4) < 0.75]:
        size = pick(rng, [1, 1, 1, 0.5, 0.33])
        _rounded(mat, at, (3.08 * size,) * 2, body, 0)
        shown = colours if rng.random() < 0.8 else [pick(rng, colours)]
        for spot in np.ndindex(3, 3):
            middle = at + (np.array(spot) - 1) * size
            _rounded(mat, middle, (sticker * size,) * 2, pick(rng, shown), 0)
    return mat


def keyboard(rng: Rng, pitch: float) -> Mat:
    dark, light = grey(rng, 18, 65), grey(rng, 190, 245)
    key, legend = pick(rng, [(dark, light), (dark, light), (light, dark)])
    mat = sheet(rng, 12, 8, pitch, pick(rng, [key * 0.5, dark * 0.6, grey(rng, 120, 200)]))
    width, height = rng.uniform(0.8, 0.95), rng.uniform(0.18, 0.36)
    spot, top = pick(rng, [(0, 0), (-0.15, 0.15)]), pick(rng, [1, 0.78])
    stagger = rng.choice([0, 0, 0.25, -0.25, 0.5], mat.rows)
    for cell in mat.cells():
        at = cell + np.array([stagger[cell[1]], 0])
        _rounded(mat, at, (width, width), key * 0.8, 0)
        _rounded(mat, at, (width * top,) * 2, key * rng.normal(1, 0.03), 0)
        letter(
            rng,
            mat,
            pick(rng, string.ascii_uppercase + "0123456789+-=/"),
            at + spot,
            height,
            legend,
        )
    return mat


SHEETS: tuple[Callable[[Rng, float], Mat], ...] = (
    *(printed_shirt, printed_shirt, playing_cards, playing_cards),
    *(numbered_tiles, numbered_tiles, puzzle_cubes, keyboard),
)


@dataclass(frozen=True)
class OtherSet(Design):
    """Square tiles of another game: each set of strokes stands for one of its pictures."""

    pictures: tuple[Array, ...] = field(default=(), kw_only=True)

    def face(self, tile: Tile, logo: bool, pixels: int) -> Face:
        blank = super().face(Tile(tile.colour, Sides(0)), False, pixels)
        picture = self.pictures[tile.strokes.value]
        picture = cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA)
        printed = cv2.merge([picture, flat(picture.shape, [255 * self.gloss])])
        return replace(blank, paint=blend(blank.paint, printed, blank.opacity))


def _other_set(design: Design, body: Array, draw: Callable[[Mat], None]) -> OtherSet:
    faces = [Mat(flat((FACE_PIXELS,) * 2, body), 1, 1, FACE_PIXELS, 0) for _ in range(16)]
    for face in faces:
        draw(face)
    alike = {name: value for name, value in vars(design).items() if not name.startswith("_")}
    alike |= {"bodies": dict.fromkeys(Colour, body), "edge": None, "ornament": design.ornament * 0}
    return OtherSet(**alike, pictures=tuple(face.picture for face in faces))


def shape_tiles(rng: Rng, design: Design) -> OtherSet:
    """Black, each with one bright cross, star, clover, disc, square or diamond."""
    size, centre, faded = rng.uniform(0.3, 0.42), np.zeros(2), rng.uniform(0, 0.35)

    def draw(face: Mat) -> None:
        colour = (pick(rng, list(BRIGHT)) * (1 - faded) + 220 * faded) * rng.uniform(0.8, 1.1)
        cross = _star(4, rng.uniform(0.28, 0.45), np.pi / 4) * 1.3
        shapes = [cross, cross, cross, _star(8, 0.5), _star(12, 1), _star(2, 1), SQUARE * 1.6]
        if rng.random() < 0.25:
            _clover(face, centre, size, colour, 4)
        else:
            fill(face.picture, face.at(pick(rng, shapes) * size), colour)

    return _other_set(design, grey(rng, 18, 65), draw)


def letter_tiles(rng: Rng, design: Design) -> OtherSet:
    height, ink, scored = rng.uniform(0.42, 0.58), grey(rng, 10, 70), rng.random() < 0.7

    def draw(face: Mat) -> None:
        letter(rng, face, pick(rng, string.ascii_uppercase), np.zeros(2), height, ink)
        if scored:
            letter(rng, face, pick(rng, "11123458"), np.array([0.33, -0.3]), 0.16, ink)

    return _other_set(design, grey(rng, 195, 245) * (rng.uniform(0.6, 1), 0.94, 1), draw)
