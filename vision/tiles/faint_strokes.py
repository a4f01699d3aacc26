"""Further opinions on strokes that hardly show."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import MARGIN_PIXELS, STROKES, Kind
from referee.pieces import Cell
from vision.cells import around
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.cell_reader import ONE_CELL, Sightings, answers_from, straighten
from vision.tiles.cell_reading import Sighting
from vision.tiles.magnifying import magnified

PLAIN_STROKE = 2.5
"""A logit that needs no further opinion. A true blank would only have its noise raised."""
GOOD_SPREAD, LEAST_GAIN, MOST_GAIN = 12, 3, 5
"""Grey levels over a tile's face, and the gains that may bring a face up to that."""
ROOM = (70, 190)
"""Grey levels between which a face is put, so that its strokes are not clipped."""
SOFTENING = 0.7
SAY = 0.6
"""Of each of the two opinions. They err differently, so both are surer than their mean."""
_FACE = np.s_[MARGIN_PIXELS + 6 : -MARGIN_PIXELS - 6, MARGIN_PIXELS + 6 : -MARGIN_PIXELS - 6]


def brought_out(
    picture: Picture, frame: Grid, seen: Sighting, sides: Sequence[int], lesson: Lesson | None
) -> Sighting:
    """`seen` lies on cell (0, 0) of `frame`. Taught tiles are read as they were taught."""
    if lesson:
        return seen
    return magnified(picture, frame, _with_more_contrast(picture, frame, seen, sides), sides)


def _with_more_contrast(
    picture: Picture, frame: Grid, seen: Sighting, sides: Sequence[int]
) -> Sighting:
    """The reader sees light as a logarithm, which already does as much for a black tile."""
    if seen.kind is not Kind.WHITE or min(map(abs, seen.strokes)) > PLAIN_STROKE:
        return seen
    window = cv2.GaussianBlur(straighten(picture, frame, ONE_CELL).astype("f"), (0, 0), SOFTENING)
    face = window[_FACE]
    gain = min(GOOD_SPREAD / (float(face.mean(axis=2).std()) + 0.5), MOST_GAIN)
    if gain < LEAST_GAIN:
        return seen
    colour = np.median(face, axis=(0, 1))
    level = colour + np.clip(colour.mean(), *ROOM) - colour.mean()
    shown = np.clip((window - colour) * gain + level, 0, 255).astype(np.uint8)
    strokes = SAY * (answers_from(shown, sides)[STROKES, 0, 0] + seen.strokes)
    return replace(seen, strokes=tuple(strokes.tolist()), looks=seen.looks + len(sides))


def all_brought_out(
    picture: Picture,
    grid: Grid,
    sightings: Sightings,
    cells: Collection[Cell],
    sides: Sequence[int],
    lesson: Lesson | None,
) -> Sightings:
    """But none beside a pawn: one tile alone shows too little of it to tell its shadow."""
    cells = set(cells) - around([cell for cell, seen in sightings.items() if seen.standing])
    return sightings | {
        cell: brought_out(picture, grid.renamed(0, np.negative(cell)), seen, sides, lesson)
        for cell, seen in sightings.items()
        if cell in cells and seen.on_grid
    }
