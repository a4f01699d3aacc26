"""What a pawn may hide, when a low camera sees it lean over the next tile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.grid import Grid
from vision.tiles.cell_reader import Sightings

HIDING_LEAN = 0.42
"""In cells, from a pawn's foot to its top."""
HIDDEN_SIDE = -1.5
"""The logit of a stroke there, at the least."""
_OUTWARD = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def allowing_for_pawns(known: Sightings, grid: Grid, shape: Sequence[int]) -> Sightings:
    """A side that has only ever been behind a pawn is not known to be bare, however it reads."""
    doubted = dict(known)
    for pawn in (cell for cell, seen in known.items() if seen.may_stand):
        for side in np.flatnonzero(-_OUTWARD @ grid.lean(pawn, shape) > HIDING_LEAN):
            seen = doubted.get(behind := pawn.shifted(*(-_OUTWARD[side]).tolist()))
            if seen and seen.obscured:
                strokes = list(seen.strokes)
                strokes[side] = max(strokes[side], HIDDEN_SIDE)
                doubted[behind] = replace(seen, strokes=tuple(strokes))
    return doubted
