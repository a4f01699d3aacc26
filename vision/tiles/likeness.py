"""Tells two strokes from the logo by the other tiles: all the strokes of a set are alike."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import Kind
from models.inference import Floats
from referee.pieces import Cell
from vision.frames import Picture
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, Sighting, line_across
from vision.tiles.magnifying import SURE_STROKE, face_in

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
        side[_WITHIN]
        for seen in tiles.values()
        if seen.kind in FACES
        for side in _sides(
            picture, grid, seen, [s for s in range(4) if seen.strokes[s] > PLAIN_STROKE]
        )
    )
    examples, found = list(islice(plain, MOST_EXAMPLES if lines else 0)), {}
    for cell, sides in lines.items():
        seen = tiles[cell]
        if all(_likeness(side, examples) > ALIKE for side in _sides(picture, grid, seen, sides)):
            strokes = (SURE_STROKE if s in sides else logit for s, logit in enumerate(seen.strokes))
            found[cell] = replace(seen, strokes=tuple(strokes))
    return found


def _unsure_line(seen: Sighting) -> tuple[int, ...]:
    sides = line_across(seen.strokes) if seen.kind is Kind.BLACK else ()
    return sides if any(seen.strokes[side] < UNSURE_LINE for side in sides) else ()


def _sides(picture: Picture, grid: Grid, seen: Sighting, sides: Sequence[int]) -> Iterator[Floats]:
    """The light where each side's stroke would be, turned to run north."""
    if sides:
        grey = face_in(picture, grid, seen).mean(axis=2, dtype=np.float32)
        light = cv2.GaussianBlur(np.log(grey + 12), (0, 0), 0.8)
        yield from (np.ascontiguousarray(np.rot90(light, side)[_NORTH]) for side in sides)


def _likeness(side: Floats, examples: list[Floats]) -> float:
    """A white tile's stroke is a black one's in the negative."""
    matches = (cv2.matchTemplate(side, each, cv2.TM_CCOEFF_NORMED) for each in examples)
    return max((float(np.abs(match).max()) for match in matches), default=0.0)
