"""Tells two strokes from the logo by the other tiles: all the strokes of a set are alike."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import Kind, face_of
from models.inference import Floats
from referee.pieces import Cell
from vision.frames import Picture
from vision.tiles.cell_reader import ONE_CELL, Sightings, straighten
from vision.tiles.cell_reading import FACES, LINE_GAP, Sighting
from vision.tiles.magnifying import SURE_STROKE

ALIKE = 0.95
"""A correlation that no logo reached, among drawn sets of unknown design."""
PLAIN_STROKE, UNSURE_LINE = 4.0, 3.0
MOST_EXAMPLES, LEEWAY = 12, 3
_NORTH = np.s_[7 - LEEWAY : 22 + LEEWAY, 20 - LEEWAY : 36 + LEEWAY]
_WITHIN = np.s_[LEEWAY:-LEEWAY, LEEWAY:-LEEWAY]


def likened(picture: Picture, grid: Grid, tiles: Sightings, cells: Collection[Cell]) -> Sightings:
    """Those of the `cells` with a line across them that is like the strokes of the other tiles."""
    lines = {cell: sides for cell in tiles.keys() & cells if (sides := _unsure_line(tiles[cell]))}
    plain = (
        _side(picture, grid, seen, side)[_WITHIN]
        for seen in tiles.values()
        for side, logit in enumerate(seen.strokes)
        if seen.kind in FACES and logit > PLAIN_STROKE
    )
    examples, found = list(islice(plain, MOST_EXAMPLES if lines else 0)), {}
    for cell, sides in lines.items():
        seen = tiles[cell]
        if all(_likeness(_side(picture, grid, seen, s), examples) > ALIKE for s in sides):
            strokes = (SURE_STROKE if s in sides else logit for s, logit in enumerate(seen.strokes))
            found[cell] = replace(seen, strokes=tuple(strokes))
    return found


def _unsure_line(seen: Sighting) -> tuple[int, ...]:
    """The two sides between which it runs, if there is one."""
    for first in (0, 1) if seen.kind is Kind.BLACK else ():
        along, across = seen.strokes[first::2], seen.strokes[1 - first :: 2]
        if min(along) - max(across) > LINE_GAP and min(along) < UNSURE_LINE:
            return first, first + 2
    return ()


def _side(picture: Picture, grid: Grid, seen: Sighting, side: int) -> Floats:
    """The light where that side's stroke would be, turned to run north."""
    face = face_of(straighten(picture, grid.renamed(0, -grid.to_cells(seen.centre)), ONE_CELL))
    light = cv2.GaussianBlur(np.log(face.mean(axis=2, dtype=np.float32) + 12), (0, 0), 0.8)
    return np.ascontiguousarray(np.rot90(light, side)[_NORTH])


def _likeness(side: Floats, examples: list[Floats]) -> float:
    """A white tile's stroke is a black one's in the negative."""
    matches = (cv2.matchTemplate(side, each, cv2.TM_CCOEFF_NORMED) for each in examples)
    return max((float(np.abs(match).max()) for match in matches), default=0.0)
