"""Straightens part of a picture and reads its cells."""

from collections.abc import Collection, Sequence
from functools import partial

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import (
    CELL_PIXELS,
    KINDS,
    MARGIN_PIXELS,
    OFFSET,
    RULED,
    STROKES,
    window_to_cells,
)
from models.inference import Floats, run_reader
from referee.pieces import Cell, Extent, extent_of
from vision.cells import groups
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.cell_reading import Sighting

Sightings = dict[Cell, Sighting]
LARGEST_PLAIN_PITCH = 76
"""Larger cells are sampled finely and averaged down, lest thin strokes fall between samples."""
EDGE_CLEARANCE = 0.3
"""A cell whose centre is nearer than this to the picture's edge, in cells, is out of view."""
OFFSET_OVERSHOOT = 1.1
"""The reader gives this multiple of a shifted grid's true offset."""
SIDES = 8
"""Ways to show a window to the reader: four turns, then the same in a mirror."""
ONE_CELL = Extent(Cell(0, 0), 1, 1)
_TURNS = (None, cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


def middle_of(extent: Extent) -> tuple[float, float]:
    column, row = extent.corner
    return column + (extent.columns - 1) / 2, row + (extent.rows - 1) / 2


def in_view(picture: Picture, grid: Grid, extent: Extent, by: float = EDGE_CLEARANCE) -> list[Cell]:
    cells, clearance = list(extent), by * grid.pitch(middle_of(extent))
    pixels = grid.to_picture(cells)
    inside = ((pixels > clearance) & (pixels < np.array(picture.shape[1::-1]) - clearance)).all(
        axis=1
    )
    return [cell for cell, seen in zip(cells, inside, strict=True) if seen]


def straighten(picture: Picture, grid: Grid, extent: Extent) -> Picture:
    fineness = min(int(grid.pitch(middle_of(extent)) / LARGEST_PLAIN_PITCH) + 1, 4)
    size = np.array([extent.columns, extent.rows]) * CELL_PIXELS + 2 * MARGIN_PIXELS
    inset = (1 - fineness) / 2
    coarsen = np.array([[1, 0, inset], [0, 1, inset], [0, 0, fineness]])
    to_cells = window_to_cells(extent.corner.column, extent.corner.row + extent.rows - 1)
    window = cv2.warpPerspective(
        picture,
        grid.homography @ to_cells @ coarsen,
        (size * fineness).tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if fineness > 1:
        window = cv2.resize(window, size.tolist(), interpolation=cv2.INTER_AREA)
    return np.asarray(window)


def window_about(picture: Picture, grid: Grid, centre: tuple[float, float]) -> Picture:
    """Of one cell, moved to that spot of the picture."""
    return straighten(picture, grid.renamed(0, -grid.to_cells(centre)), ONE_CELL)


def _answers(window: Picture, side: int) -> Floats:
    """The reader errs differently from each side, which gives a second opinion."""
    mirrored, quarter_turns = divmod(side % SIDES, 4)
    turn, shown = _TURNS[quarter_turns], cv2.flip(window, 1) if mirrored else window
    answers = run_reader(shown if turn is None else cv2.rotate(shown, turn))
    answers = np.rot90(answers, quarter_turns, axes=(1, 2))[..., :: -1 if mirrored else 1].copy()
    strokes = np.roll(answers[STROKES], -quarter_turns, axis=0)
    offset = (answers[OFFSET][0] + 1j * answers[OFFSET][1]) * 1j**quarter_turns
    answers[STROKES] = strokes[[0, 3, 2, 1]] if mirrored else strokes
    answers[OFFSET] = -offset.real if mirrored else offset.real, offset.imag
    return answers


def answers_from(window: Picture, sides: Sequence[int]) -> Floats:
    return np.asarray(np.mean([_answers(window, side) for side in sides], axis=0))


def read_cells(
    picture: Picture,
    grid: Grid,
    extent: Extent,
    sides: Sequence[int] = (0,),
    lesson: Lesson | None = None,
) -> Sightings:
    """Reads the cells of `extent` that are in view, once from each of `sides`."""
    cells = in_view(picture, grid, extent)
    if not cells:
        return {}
    extent = extent_of(cells)
    window = straighten(picture, grid, extent)
    reader = partial(answers_from, sides=sides)
    answers = lesson.read(window, reader) if lesson else reader(window)
    columns, rows = (np.array(cells) - extent.corner).T
    found = answers[:, extent.rows - 1 - rows, columns].T
    centres = grid.to_picture(cells + found[:, OFFSET] / OFFSET_OVERSHOOT).tolist()
    return {
        cell: Sighting(
            tuple(row[KINDS]), tuple(row[STROKES]), tuple(centre), row[RULED], len(sides)
        )
        for cell, row, centre in zip(cells, found.tolist(), centres, strict=True)
    }


def read_groups(
    picture: Picture,
    grid: Grid,
    cells: Collection[Cell],
    sides: Sequence[int],
    lesson: Lesson | None,
) -> Sightings:
    """Reads these cells, in one window for each group of them that touch."""
    sightings: Sightings = {}
    for group in sorted(groups(cells), key=len, reverse=True):
        if not group <= sightings.keys():
            sightings = read_cells(picture, grid, extent_of(group), sides, lesson) | sightings
    return sightings
