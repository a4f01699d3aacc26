"""The magnifier's opinion on strokes that the reader is unsure of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.grid import Grid
from models.channels import face_of
from models.inference import Floats, run_magnifier
from vision.frames import Picture
from vision.tiles.cell_reader import ONE_CELL, SIDES, straighten
from vision.tiles.cell_reading import FACES, Sighting

SURE_STROKE = 5.0
"""A logit that needs no magnifier."""
MAGNIFIER_SAY, READER_SAY = 0.9, 0.15
"""Fitted to close-ups that neither was trained on."""
MERE_TRACE = 2.5
"""Up to this logit it may have seen a shadow's edge, or a hand's smear in compressed video."""


def magnified(picture: Picture, frame: Grid, seen: Sighting, sides: Sequence[int]) -> Sighting:
    """`seen` lies on cell (0, 0) of `frame`."""
    if seen.kind not in FACES or min(map(abs, seen.strokes)) > SURE_STROKE:
        return seen
    face = face_in(picture, frame, seen)
    closer = np.mean([_strokes_from(face, side) for side in sides], axis=0)
    return replace(seen, strokes=tuple(together(np.array(seen.strokes, "f"), closer).tolist()))


def face_in(picture: Picture, grid: Grid, seen: Sighting) -> Picture:
    grid = seen.frame or grid
    return face_of(straighten(picture, grid.renamed(0, -grid.to_cells(seen.centre)), ONE_CELL))


def together(read: Floats, closer: Floats) -> Floats:
    """Where the two agree, the magnifier casts no doubt.

    It is shown one tile alone, and cannot tell that a stroke would show on this table.
    """
    mixed = MAGNIFIER_SAY * closer + READER_SAY * read
    if_stroke = np.where(closer < MERE_TRACE, read, np.maximum(read, mixed))
    # Two strokes can pass for a blank's logo, so it has only half the say in a bare side.
    if_bare = np.minimum(read, np.where(read < 0, (read + closer) / 2, mixed))
    return np.where(closer > 0, if_stroke, if_bare)


def _strokes_from(face: Picture, side: int) -> Floats:
    mirrored, quarter_turns = divmod(side % SIDES, 4)
    shown = np.rot90(face[:, ::-1] if mirrored else face, -quarter_turns)
    strokes = np.roll(run_magnifier(shown), -quarter_turns)
    return strokes[[0, 3, 2, 1]] if mirrored else strokes
