"""A camera's picture for the page, with where the game's cells lie in it."""

import base64
from collections.abc import Sequence

import numpy as np

from calibration.grid import Grid, bearing
from gemji.history.step_pictures import small_jpeg
from gemji.page.to_json import Json
from referee.pieces import Cell
from referee.placement import Placement
from vision.frames import Picture

LONGEST_SIDE_PIXELS = 960


def picture_json(picture: Picture) -> Json:
    jpeg = base64.b64encode(small_jpeg(picture, LONGEST_SIDE_PIXELS)).decode()
    return {"picture": f"data:image/jpeg;base64,{jpeg}", "size": picture.shape[1::-1], "cells": []}


def cells_json(cells: Sequence[Cell], grid: Grid | None, placement: Placement | None) -> Json:
    """Their outlines in pixels, and the game's north in degrees clockwise from the top."""
    if not (cells and grid and placement):
        return {}
    middle = sorted(cells)[len(cells) // 2]
    ends = grid.to_picture([placement.to_camera(middle.shifted(0, rows)) for rows in (-1, 1)])
    outlines = (grid.outline(placement.to_camera(cell)).round(1).tolist() for cell in cells)
    return {
        "cells": [
            {"at": list(cell), "corners": corners}
            for cell, corners in zip(cells, outlines, strict=True)
        ],
        "north": round(bearing(np.subtract(ends[1], ends[0])), 1),
    }
