"""Puts every opinion on a stroke that hardly shows before the collator, which makes one of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean, median

import numpy as np

from calibration.grid import Grid
from models.channels import BURNT, LIGHTER, OPINION_UNIT, Kind, face_of
from models.inference import Floats, run_collator
from referee.pieces import Cell
from vision.cells import around
from vision.frames import Picture
from vision.tiles.board_cells import SMALLEST_FLOOR
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, SURE_LOGIT
from vision.tiles.heightening import heightened
from vision.tiles.magnifying import SURE_STROKE, magnified, window_on
from vision.tiles.matching import Texture, match

EXEMPLARY = 2.5
"""The logit from which a side serves as an example."""
PLAIN = 8.0
"""A logit that only the reader gives. How many sides have it tells how clear the table is."""
GLARE = 0.4
"""How much lighter than any example a face must be."""


def collated(
    picture: Picture, grid: Grid, tiles: Sightings, cells: Collection[Cell], sides: Sequence[int]
) -> Sightings:
    """Those of the `cells` that are unsure. The other `tiles` serve as examples."""
    if not (heard := opinions(picture, grid, tiles, cells, sides)):
        return {}
    read = np.array([tiles[cell].strokes for cell in heard])
    every = np.stack([*heard.values()], axis=-1)
    logits = run_collator(every).T.clip(1 - PLAIN, PLAIN - 1)
    # Drawn glare may be kinder than real glare, and a blinded camera tells nothing of a bare side.
    in_glare = (every[LIGHTER].T > GLARE) & (read.max(axis=1, keepdims=True) < 0)
    burnt = (every[BURNT].T > 0.5) & (read > -SURE_STROKE)
    least = np.select([burnt, in_glare], [read / 2, read], -np.inf).clip(max=0)
    logits = np.where(np.abs(read) > PLAIN, read, np.maximum(logits, least))
    return {
        cell: replace(tiles[cell], strokes=tuple(strokes))
        for cell, strokes in zip(heard, logits.tolist(), strict=True)
    }


def opinions(
    picture: Picture, grid: Grid, tiles: Sightings, cells: Collection[Cell], sides: Sequence[int]
) -> dict[Cell, Floats]:
    """For each unsure tile, a row for each opinion and a column for each of its sides."""
    table = _Opinions(picture, grid, tiles)
    unsure = (c for c in table.flat.keys() & cells if min(map(abs, tiles[c].strokes)) < SURE_STROKE)
    return {cell: table.on(cell, sides) for cell in sorted(unsure)}


class _Opinions:
    def __init__(self, picture: Picture, grid: Grid, tiles: Sightings) -> None:
        self.flat = {c: s for c, s in tiles.items() if s.kind in FACES and (s.on_grid or s.frame)}
        self._shaded = around([cell for cell, seen in tiles.items() if seen.standing])
        """Beside a pawn, a side may be hidden or in its shadow."""
        self._window = window = cache(lambda cell: window_on(picture, grid, tiles[cell]))
        self._texture = cache(lambda cell: Texture.of(face_of(window(cell))))

    def _showing(self, cells: Collection[Cell], side: int, sign: int) -> list[Texture]:
        return [self._texture(c) for c in cells if sign * self.flat[c].strokes[side] > EXEMPLARY]

    def _boldness(self, cells: Collection[Cell]) -> list[float]:
        return [face.boldness[side] for side in range(4) for face in self._showing(cells, side, 1)]

    def on(self, cell: Cell, sides: Sequence[int]) -> Floats:
        seen, window, own = self.flat[cell], self._window(cell), self._texture(cell)
        closer = magnified(face_of(window), sides), heightened(window, seen, sides)
        logits = np.clip([seen.strokes, *closer], -SURE_LOGIT, SURE_LOGIT)
        others = sorted(self.flat.keys() - self._shaded - {cell})
        alike = [other for other in others if self.flat[other].kind is seen.kind]
        matches = [
            match(own, side, self._showing(alike, side, 1), self._showing(alike, side, -1))
            for side in range(4)
        ]
        bold, black = self._boldness(alike) or self._boldness(others), seen.kind is Kind.BLACK
        setting = (
            median(bold or [0]),
            bool(bold),
            fmean(abs(logit) > PLAIN for c in (cell, *alike) for logit in self.flat[c].strokes),
            black,
            black and bool(self._shaded) and len(self.flat) >= SMALLEST_FLOOR,  # a map: no blanks
            cell in self._shaded,
        )
        rows = (logits / OPINION_UNIT, own.boldness, np.transpose(matches), own.burnt)
        return np.vstack([*rows, np.outer(setting, np.ones(4))], dtype=np.float32)
