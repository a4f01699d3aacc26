"""What really lies on each cell of a grid that the vision has found in a drawn scene."""

import numpy as np

from calibration.grid import Grid
from models.channels import Kind
from models.synthetic.film import Shoot
from referee.pieces import Cell, Colour, Sides
from vision.cells import around, cells_at

OFF_ITS_CELL = 0.36
Top = tuple[int, Sides | None]
"""The `Kind` of what is uppermost on a cell, and a tile's strokes."""


def tops_on(grid: Grid, shoot: Shoot) -> dict[Cell, Top | None]:
    """None where a spare tile lies near, or one that fits no cell. Bare cells are left out."""
    tops: dict[Cell, Top | None] = {}
    unclear = [shoot.pixel(slab.at) for slab in shoot.spares]
    for slab in sorted(shoot.slabs, key=lambda slab: (slab.standing, slab.layer)):
        pixel = shoot.pixel(slab.at)
        (cell,) = cells_at(grid, pixel[None])
        if slab.standing:
            below, _ = tops.get(cell) or (Kind.EMPTY, None)
            tops[cell] = max(below + 1, Kind.ONE_PAWN), None
        elif np.abs(grid.to_cells(pixel) - cell).max() > OFF_ITS_CELL:
            unclear.append(pixel)
        else:
            kind = Kind.WHITE if slab.tile.colour is Colour.WHITE else Kind.BLACK
            tops[cell] = kind, slab.tile.strokes
    return tops | dict.fromkeys(around(cells_at(grid, np.reshape(unclear, (-1, 2)))))


def faces_on(grid: Grid, shoot: Shoot) -> dict[Cell, Sides]:
    """Of the tiles that are uppermost on a cell of this grid, as its north has them."""
    faces: dict[Cell, Sides | None] = {}
    for slab in sorted(shoot.slabs, key=lambda slab: (slab.standing, slab.layer)):
        pixels = np.array([shoot.pixel(np.add(slab.at, (0, north))) for north in (0, 1)])
        (cell, _), (at, beyond) = cells_at(grid, pixels), grid.to_cells(pixels)
        fits = np.abs(at - cell).max() < OFF_ITS_CELL and 0.6 < np.hypot(*beyond - at) < 1.3
        turns = round(np.arctan2(*beyond - at) / (np.pi / 2))
        faces[cell] = slab.tile.strokes.turned(turns) if fits and not slab.standing else None
    return {cell: face for cell, face in faces.items() if face is not None}
