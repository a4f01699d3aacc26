"""Sheets that lie on the table: GEMJI grids, and other games' boards that must not pass for one."""

import string
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

import cv2
import numpy as np
from numpy.typing import ArrayLike

from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    clouds,
    disc,
    fill,
    flat,
    grey,
    line,
    pick,
    spread,
    turning,
    write,
)

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
KRAFT = np.array([110, 160, 195], np.float32)


@dataclass(frozen=True)
class Mat:
    """A sheet whose cell (0, 0) is at the table's origin, unless it has been `moved`."""

    picture: Array
    columns: int
    rows: int
    pitch: float
    """Pixels of `picture` to a cell."""
    margin: float
    """Cells of paper around the grid."""
    to_table: Array = field(default_factory=lambda: np.eye(3))
    """From its own cells to the table's."""

    def moved(self, middle: ArrayLike, scale: float = 1, angle: float = 0) -> "Mat":
        """Centred on `middle`, with cells `scale` times the table's, turned by `angle` radians."""
        linear = turning(angle) * scale
        shift = np.asarray(middle) - linear @ ((self.columns - 1) / 2, (self.rows - 1) / 2)
        return replace(self, to_table=np.vstack([np.column_stack([linear, shift]), [0, 0, 1]]))

    @property
    def from_table(self) -> Array:
        inset = self.margin + 0.5
        top = self.rows - 1 + inset
        from_own = np.vstack([np.array([[1, 0, inset], [0, -1, top]]) * self.pitch, [0, 0, 1]])
        return np.asarray(from_own @ np.linalg.inv(self.to_table))

    def at(self, points: ArrayLike) -> Array:
        return np.asarray(np.asarray(points) @ self.from_table[:2, :2].T + self.from_table[:2, 2])

    def cells(self) -> list[Array]:
        return [np.array(cell) for cell in product(range(self.columns), range(self.rows))]


def sheet(rng: Rng, columns: int, rows: int, pitch: float, colour: Array) -> Mat:
    margin = spread(rng, 0.12, 1.2)
    shape = (round((rows + 2 * margin) * pitch), round((columns + 2 * margin) * pitch))
    return Mat(flat(shape, colour), columns, rows, pitch, margin)


def _rule(rng: Rng, mat: Mat, colour: Array, wobble: float, bold_every: int = 0) -> None:
    width = mat.pitch * spread(rng, 0.014, 0.075)
    for axis, (count, length) in enumerate([(mat.columns, mat.rows), (mat.rows, mat.columns)]):
        for index in range(count + 1):
            along = np.linspace(-0.5, length - 0.5, length + 1)
            points = np.stack([np.full_like(along, index - 0.5), along], axis=1)
            points += rng.normal(0, wobble, points.shape) + rng.normal(0, wobble, 2)
            bold = 2 if bold_every and index % bold_every == 0 else 1
            line(mat.picture, mat.at(points[:, ::-1] if axis else points), colour, width * bold)


def mottle(rng: Rng, mat: Mat, levels: float) -> None:
    blotches = clouds(rng, mat.picture.shape, spread(rng, 2, 30)) * levels
    cv2.add(mat.picture, cv2.merge([blotches] * 3), mat.picture, dtype=cv2.CV_8U)


def grid(rng: Rng, columns: int, rows: int, pitch: float, like: Array | None = None) -> Mat:
    """Printed or drawn, on paper of any colour or very nearly that of `like`."""
    papers = [grey(rng, 200, 242)] * 4 + [grey(rng, 22, 72)] * 2
    paper = pick(rng, [*papers, KRAFT * rng.uniform(0.7, 1.1), any_colour(rng), any_colour(rng)])
    paper = paper if like is None else like * rng.uniform(0.88, 1.06) * rng.normal(1, 0.01, 3)
    mat = sheet(rng, columns, rows, pitch, paper)
    lines = (10, 0.6 * paper.mean()) if paper.mean() > 105 else (paper.mean() + 60, 245)
    colour = grey(rng, *lines) if rng.random() < 0.7 else any_colour(rng, *lines)
    _rule(rng, mat, colour, rng.uniform(0.005, 0.03) if rng.random() < 0.35 else 0)
    if rng.random() < 0.2:
        for column in range(columns):
            below = mat.at((column, -0.5 - mat.margin / 2))
            write(mat.picture, chr(97 + column), below, pitch * min(0.3, mat.margin / 2), colour)
    if rng.random() < 0.3:
        mottle(rng, mat, spread(rng, 0.5, 4))
    return mat


def chessboard(rng: Rng, pitch: float) -> Mat:
    light = pick(rng, [grey(rng, 170, 245), KRAFT * rng.uniform(1, 1.3)])
    dark = pick(rng, [grey(rng, 15, 70), KRAFT * rng.uniform(0.25, 0.7), any_colour(rng, 30, 140)])
    mat, gap = sheet(rng, 8, 8, pitch, pick(rng, [light, dark])), pick(rng, [1, 1, 1, 0.96])
    for cell in mat.cells():
        shade = (light if cell.sum() % 2 else dark) * rng.normal(1, 0.025)
        fill(mat.picture, mat.at(cell + SQUARE * gap), shade)
    mottle(rng, mat, spread(rng, 0.5, 10))
    crowd, lean = pick(rng, [0, 0.2, 0.5]), rng.normal(0, 0.45, 2)
    armies = [
        pick(rng, [light, grey(rng, 170, 245)]),
        pick(rng, [dark * 0.6, grey(rng, 10, 50)]),
    ]
    for cell in mat.cells():
        if rng.random() < crowd:
            _turned_piece(rng, mat, cell + rng.normal(0, 0.06, 2), lean, pick(rng, armies))
    return mat


def _turned_piece(rng: Rng, mat: Mat, at: Array, lean: Array, colour: Array) -> None:
    """A chessman or a stone: discs that lean away from the camera."""
    radii = np.interp(np.linspace(0, 4, 10), range(5), [0.36, *rng.uniform(0.08, 0.26, 4)])
    for height, radius in zip(np.linspace(0, 1, 10), radii, strict=True):
        centre = mat.at(at + lean * height)
        disc(mat.picture, centre + 1, radius * mat.pitch, colour * 0.7)
        disc(mat.picture, centre, radius * mat.pitch * 0.9, colour * rng.normal(1, 0.06))
    disc(mat.picture, centre - 2, mat.pitch * 0.04, colour + 70)


def go_board(rng: Rng, pitch: float) -> Mat:
    mat = sheet(rng, 10, 10, pitch, KRAFT * rng.uniform(0.8, 1.3))
    _rule(rng, mat, grey(rng, 10, 70), 0)
    crowd = rng.uniform(0, 0.8)
    for cell in mat.cells():
        if rng.random() < crowd:
            centre, shade = mat.at(cell + rng.normal(0.5, 0.04, 2)), pick(rng, [30, 225])
            disc(mat.picture, centre + pitch * 0.04, pitch * 0.48, KRAFT * 0.45)
            for radius, lift in ((0.47, -15), (0.38, 0), (0.1, 30)):
                disc(mat.picture, centre, pitch * radius, [shade + lift] * 3)
    return mat


def puzzle(rng: Rng, pitch: float) -> Mat:
    """Sudoku and crosswords."""
    paper, print_ink = grey(rng, 150, 240), grey(rng, 10, 80)
    mat, size = sheet(rng, 9, 9, pitch, paper), pitch * rng.uniform(0.35, 0.7)
    blocks, shade, crowd = pick(rng, [0, 0, 0.25]), pick(rng, [0.15, 0.75]), rng.uniform(0.3, 1)
    for cell in mat.cells():
        if rng.random() < blocks:
            fill(mat.picture, mat.at(cell + SQUARE), paper * shade)
        elif rng.random() < crowd:
            sign = pick(rng, string.ascii_uppercase if blocks else "1234567891147")
            write(mat.picture, sign, mat.at(cell), size, print_ink)
    _rule(rng, mat, print_ink, 0, bold_every=3)
    return mat


def floor(rng: Rng, pitch: float) -> Mat:
    """Grouted tiles: all blank, and level with their joints."""
    shades = [pick(rng, [grey(rng, 25, 240), any_colour(rng)]) for _ in range(2)]
    mat, joint = sheet(rng, 12, 12, pitch, grey(rng, 40, 220)), rng.uniform(0.88, 0.98)
    chequered = rng.random() < 0.4
    for cell in mat.cells():
        shade = shades[cell.sum() % 2 if chequered else 0] * rng.normal(1, 0.04)
        fill(mat.picture, mat.at(cell + SQUARE * joint), shade)
    mottle(rng, mat, spread(rng, 1, 12))
    return mat


def dominoes(rng: Rng, pitch: float) -> Mat:
    mat = sheet(rng, 8, 8, pitch, any_colour(rng))
    body, pips = rng.permutation([grey(rng, 205, 245), grey(rng, 15, 50)])
    pairs = [[], [(1, 1)], [(1, 1), (1, -1)], [(1, 1), (1, -1), (0, 1)]]
    radius = pitch * rng.uniform(0.06, 0.1)
    for cell in mat.cells():
        if cell[0] % 2 or rng.random() < 0.4:
            continue
        outline = mat.at(cell + (0.5, 0) + SQUARE * (1.94, 0.94))
        fill(mat.picture, outline + pitch * 0.07, mat.picture[0, 0] * 0.5)
        fill(mat.picture, outline, body)
        line(mat.picture, mat.at(cell + np.array([(0.5, -0.4), (0.5, 0.4)])), pips, pitch * 0.04)
        for half in (cell, cell + np.array([1, 0])):
            count = int(rng.integers(7))
            spots = [sign * np.array(spot) for spot in pairs[count // 2] for sign in (-1, 1)]
            for spot in spots + [np.zeros(2)] * (count % 2):
                disc(mat.picture, mat.at(half + 0.26 * spot), radius, pips)
    return mat


OTHER_GAMES: tuple[Callable[[Rng, float], Mat], ...] = (
    *(chessboard, chessboard, chessboard, puzzle, puzzle),
    *(go_board, floor, dominoes),
)
