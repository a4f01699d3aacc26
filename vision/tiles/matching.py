"""Sets a side that hardly shows beside the same side of the other tiles, in the same light.

The networks must allow for any design. The tiles that are read for sure show which one this is.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Self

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
MOST_SAY, HALF_SAY_EXAMPLES, EVEN_MATCH = 8.6, 3, 0.51
"""Logits for each unit of likeness beyond the last. Fitted to drawn tables, most in relief."""
LIT_ALIKE, BURNT_OUT = 1.2, 245
"""A ratio of light, and a grey level."""
_DARK = 12
_NORTH, _WITHIN = np.s_[9:28, 21:35], np.s_[1:-1, 1:-1]


class _Face(NamedTuple):
    level: float
    sides: list[Floats]
    """The fine detail of the light where each stroke would be, turned to run north."""
    burnt: list[bool]
    """For each side, whether the camera is blinded there."""

    @classmethod
    def of(cls, face: Picture) -> Self:
        grey = face.mean(axis=2, dtype=np.float32)
        light = np.log(grey + _DARK)
        detail = cv2.GaussianBlur(light, (0, 0), 0.9) - cv2.GaussianBlur(light, (0, 0), 3)
        burnt = [bool(np.median(side) > BURNT_OUT) for side in _sides_of(grey)]
        return cls(float(np.median(face)), _sides_of(detail), burnt)

    def is_lit_like(self, other: Self) -> bool:
        ratio = (self.level + _DARK) / (other.level + _DARK)
        return 1 / LIT_ALIKE < ratio < LIT_ALIKE


def matched(picture: Picture, grid: Grid, tiles: Sightings, cells: Collection[Cell]) -> Sightings:
    """Those of the `cells` that are unsure. Beside a pawn, a side may be hidden or shaded."""
    shaded = around([cell for cell, seen in tiles.items() if seen.standing])
    flat = {c: s for c, s in tiles.items() if s.kind in FACES and (s.on_grid or s.frame)}
    clear = {cell: seen for cell, seen in flat.items() if cell not in shaded}

    @cache
    def face(cell: Cell) -> _Face:
        return _Face.of(face_in(picture, grid, clear[cell]))

    def logit_of(cell: Cell, side: int) -> float:
        seen = clear[cell]
        if abs(logit := seen.strokes[side]) >= SURE_STROKE:
            return logit
        if logit < 0 and face(cell).burnt[side]:
            return logit / 2  # A stroke that is faint at best would not show there at all.
        others = {c: s.strokes[side] for c, s in clear.items() if s.kind is seen.kind and c != cell}
        if not (stroked := [face(c) for c, each in others.items() if each > EXEMPLARY]):
            return logit
        bare = [face(c).sides[side] for c, each in others.items() if each < -EXEMPLARY]
        lead = _lead(face(cell).sides[side], [each.sides[side] for each in stroked], bare)
        # Glare or shade takes all the strokes at once, and then none can match.
        would_show = max(seen.strokes) > 0 or any(map(face(cell).is_lit_like, stroked))
        return logit + (lead if would_show else max(lead, 0))

    return {
        cell: replace(clear[cell], strokes=tuple(logit_of(cell, side) for side in range(4)))
        for cell in clear.keys() & cells
        if min(map(abs, clear[cell].strokes)) < SURE_STROKE
    }


def _sides_of(face: Floats) -> list[Floats]:
    return [np.rot90(face, side)[_NORTH] for side in range(4)]


def _lead(side: Floats, stroked: Sequence[Floats], bare: Sequence[Floats]) -> float:
    """The logit that it gains by being like the examples, both in shape and in strength."""
    ground = sum(bare, np.zeros_like(side)) / (len(bare) + 1)
    stroke, marks = (np.mean(stroked, axis=0) - ground)[_WITHIN], side - ground
    shapes = cv2.matchTemplate(marks, stroke, cv2.TM_CCORR_NORMED)
    overlap = cv2.matchTemplate(marks, stroke, cv2.TM_CCORR).flat[shapes.argmax()]
    strength = overlap / (np.square(stroke).sum() + 1e-9)
    likeness = float(np.sqrt(np.clip([shapes.max(), strength], 0, 1).prod()))
    return MOST_SAY * len(stroked) / (len(stroked) + HALF_SAY_EXAMPLES) * (likeness - EVEN_MATCH)
