"""Reads strokes that hardly show beside those of the other tiles, which are all alike."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from calibration.grid import Grid
from models.channels import PLAIN_STROKE, Kind, face_of, prepare_tile
from models.inference import Floats, run_magnifier
from referee.pieces import Cell
from vision.cells import around
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.board_cells import SMALLEST_FLOOR
from vision.tiles.cell_reader import Sightings, window_about
from vision.tiles.cell_reading import FACES, SURE_STROKE, Sighting, line_across
from vision.tiles.wariness import within_reason

MOST_EXAMPLES = 6


def magnified(
    picture: Picture,
    grid: Grid,
    tiles: Sightings,
    cells: Collection[Cell],
    lesson: Lesson | None = None,
) -> Sightings:
    """Those of the `cells` that are unsure. The other `tiles` serve as examples."""
    if lesson and lesson.judge:  # Strokes that had to be taught are strange to the magnifier too.
        return {}
    flat = {c: s for c, s in tiles.items() if s.kind in FACES and (s.on_grid or s.frame)}
    if not (unsure := sorted(cell for cell in flat.keys() & cells if _is_unsure(flat[cell]))):
        return {}
    shaded = around([cell for cell, seen in tiles.items() if seen.standing])
    on_a_map = bool(shaded) and len(flat) >= SMALLEST_FLOOR

    def prepared(cell: Cell) -> Floats:
        seen = flat[cell]
        black = seen.kind is Kind.BLACK
        setting = black, black and on_a_map, cell in shaded
        face = face_of(window_about(picture, seen.frame or grid, seen.centre))
        return prepare_tile(lesson.recolour(face) if lesson else face, seen.strokes, setting)

    def worst_as_example(cell: Cell) -> tuple[bool, bool, int, Cell]:
        alike = [other for other in unsure if flat[other].kind is flat[cell].kind]
        steps = np.abs(np.subtract(alike or unsure, cell)).sum(axis=1).min()
        return not alike, cell in shaded, int(steps), cell

    examples = sorted(flat.keys() - unsure, key=worst_as_example)[:MOST_EXAMPLES]
    shown = {cell: prepared(cell) for cell in (*unsure, *examples)}
    logits = run_magnifier([*shown.values()]).clip(1 - PLAIN_STROKE, PLAIN_STROKE - 1)
    closer = {}
    for cell, strokes in zip(unsure, logits, strict=False):
        seen, read = flat[cell], np.array(flat[cell].strokes)
        alike = [shown[c] for c in shown if c != cell and flat[c].kind is seen.kind]
        wary = within_reason(strokes, read, shown[cell], alike)
        # What is plain to the reader stands, but for a line that it took for a logo.
        plain = (read > PLAIN_STROKE) | ((read < -PLAIN_STROKE) & (strokes < 0))
        closer[cell] = replace(seen, strokes=tuple(np.where(plain, read, wary).tolist()))
    return closer


def _is_unsure(seen: Sighting) -> bool:
    """However plainly the reader sees a logo, it may be two strokes of a new shape."""
    crossed = max(seen.strokes) < 0 and line_across(seen.strokes)
    return min(map(abs, seen.strokes)) < SURE_STROKE or bool(crossed)
