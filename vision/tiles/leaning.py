"""What a pawn may hide, when a low camera sees it lean over the next tile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.grid import Grid
from models.channels import Kind
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import SURE

HIDING_LEAN, SLIGHT_LEAN = 0.42, 0.15
"""In cells, from a pawn's foot to its top. A stack is wide, and hides a tile with less."""
TRACE_OF_A_PAWN = 0.01
HIDDEN_SIDE = -1.5
"""The logit of a stroke there, at the least."""
_OUTWARD = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def allowing_for_pawns(known: Sightings, grid: Grid, shape: Sequence[int]) -> Sightings:
    """A side that has only ever been behind a pawn is not known to be bare, however it reads."""
    doubted = dict(known)
    for pawn in (cell for cell, seen in known.items() if seen.may_stand):
        toward = _OUTWARD @ grid.lean(pawn, shape)
        for side in np.flatnonzero(-toward > SLIGHT_LEAN):
            seen = doubted.get(behind := pawn.shifted(*(-_OUTWARD[side]).tolist()))
            if seen and seen.obscured:
                flank = max((side + 1) % 4, (side - 1) % 4, key=toward.__getitem__)
                shows = seen.chances[Kind.ONE_PAWN] > TRACE_OF_A_PAWN or seen.confidence < SURE
                hidden = [side, flank] if shows else [side] * int(-toward[side] > HIDING_LEAN)
                strokes = np.array(seen.strokes)
                strokes[hidden] = strokes[hidden].clip(HIDDEN_SIDE)
                doubted[behind] = replace(seen, strokes=tuple(strokes.tolist()))
    return doubted
