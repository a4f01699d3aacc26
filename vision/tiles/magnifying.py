"""The magnifier's opinion on strokes that the reader is unsure of."""

from collections.abc import Sequence

import numpy as np

from calibration.grid import Grid
from models.channels import face_of
from models.inference import Floats, run_magnifier
from vision.frames import Picture
from vision.tiles.cell_reader import ONE_CELL, SIDES, straighten
from vision.tiles.cell_reading import Sighting

SURE_STROKE = 6.0
"""A logit that needs no further opinion."""


def window_on(picture: Picture, grid: Grid, seen: Sighting) -> Picture:
    grid = seen.frame or grid
    return straighten(picture, grid.renamed(0, -grid.to_cells(seen.centre)), ONE_CELL)


def face_in(picture: Picture, grid: Grid, seen: Sighting) -> Picture:
    return face_of(window_on(picture, grid, seen))


def magnified(face: Picture, sides: Sequence[int]) -> Floats:
    """Logits for its four strokes, with the face shown from each of `sides`."""
    return np.asarray(np.mean([_strokes_from(face, side) for side in sides], axis=0))


def _strokes_from(face: Picture, side: int) -> Floats:
    mirrored, quarter_turns = divmod(side % SIDES, 4)
    shown = np.rot90(face[:, ::-1] if mirrored else face, -quarter_turns)
    strokes = np.roll(run_magnifier(shown), -quarter_turns)
    return strokes[[0, 3, 2, 1]] if mirrored else strokes
