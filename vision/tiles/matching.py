"""Sets a side that hardly shows beside the same side of the other tiles, in the same light.

The networks must allow for any design. The tiles that are read for sure show which one this is.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from calibration.grid import Grid
from models.inference import Floats
from referee.pieces import Cell
from vision.cells import around
from vision.frames import Picture
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES
from vision.tiles.magnifying import SURE_STROKE, face_in

EXEMPLARY = 2.5
"""The logit from which a side serves as an example."""
MOST_SAY, HALF_SAY_EXAMPLES, EVEN_MATCH = 8.0, 3, 0.32
"""Logits for each unit of correlation beyond the last. Fitted to drawn tables in relief."""
_NORTH, _WITHIN = np.s_[9:28, 21:35], np.s_[1:-1, 1:-1]


def matched(picture: Picture, grid: Grid, tiles: Sightings, cells: Collection[Cell]) -> Sightings:
    """Those of the `cells` that are unsure. Beside a pawn, a side may be hidden or shaded."""
    shaded = around([cell for cell, seen in tiles.items() if seen.standing])
    clear = {c: s for c, s in tiles.items() if s.kind in FACES and s.on_grid and c not in shaded}

    @cache
    def sides_of(cell: Cell) -> list[Floats]:
        return sides_in(face_in(picture, grid, clear[cell]))

    def lead(cell: Cell, side: int) -> float:
        kind = clear[cell].kind
        others = {c: s.strokes[side] for c, s in clear.items() if s.kind is kind and c != cell}
        stroked = [sides_of(c)[side] for c, logit in others.items() if logit > EXEMPLARY]
        bare = (sides_of(c)[side] for c, logit in others.items() if logit < -EXEMPLARY)
        return lead_of(sides_of(cell)[side], stroked, list(bare)) if stroked else 0.0

    found = {}
    for cell in clear.keys() & cells:
        seen = clear[cell]
        if unsure := [side for side, logit in enumerate(seen.strokes) if abs(logit) < SURE_STROKE]:
            # Glare takes all the strokes at once, so that none matches is no sign of a blank.
            strokes, least = list(seen.strokes), -np.inf if max(seen.strokes) > 0 else 0.0
            for side in unsure:
                strokes[side] += max(lead(cell, side), least)
            found[cell] = replace(seen, strokes=tuple(strokes))
    return found


def sides_in(face: Picture) -> list[Floats]:
    """The fine detail of the light where each stroke would be, turned to run north."""
    light = np.log(face.mean(axis=2, dtype=np.float32) + 12)
    detail = cv2.GaussianBlur(light, (0, 0), 0.9) - cv2.GaussianBlur(light, (0, 0), 3)
    return [np.rot90(detail, side)[_NORTH] for side in range(4)]


def lead_of(side: Floats, stroked: Sequence[Floats], bare: Sequence[Floats]) -> float:
    """The logit that its likeness to the examples adds to its having a stroke."""
    ground = sum(bare, np.zeros_like(side)) / (len(bare) + 1)
    stroke = (np.mean(stroked, axis=0) - ground)[_WITHIN]
    match = float(cv2.matchTemplate(side - ground, stroke, cv2.TM_CCORR_NORMED).max())
    return MOST_SAY * len(stroked) / (len(stroked) + HALF_SAY_EXAMPLES) * (match - EVEN_MATCH)
