"""Why tiles are plainly there, and their strokes can only be guessed."""

from collections import defaultdict

import numpy as np

from calibration.grid import Grid
from referee.pieces import BLANK, Board, Colour, Odds, Sides, Tile
from vision.aiming import BURNT_LEVEL, Problem, levels_across, want_of_light
from vision.frames import Picture

SURELY_FLAT, UNREADABLE = 0.8, 0.45
"""The chances of a tile, and of its likeliest face."""
FEWEST_UNREAD, UNREAD_SHARE = 2, 0.2


def hinders_reading(picture: Picture, board: Board, grid: Grid | None) -> Problem | None:
    unread = [cell for cell, odds in board.doubts.items() if _is_unreadable(odds)]
    tiles = len(board.pieces) + len(board.doubts)
    if grid is None or len(unread) < max(FEWEST_UNREAD, UNREAD_SHARE * tiles):
        return None
    return want_of_light(picture, grid, unread)


def burns_out_strokes(picture: Picture, board: Board, grid: Grid) -> bool:
    """Whether a tile that is in doubt, or seems blank, is as white as the camera can show."""
    blanks = (cell for cell, piece in board.pieces.items() if piece == Tile(Colour.WHITE, BLANK))
    unsure = (cell for cell, odds in board.doubts.items() if sum(_faces(odds)) > SURELY_FLAT)
    green = picture[..., 1]
    return any(np.median(levels_across(green, grid, c)) >= BURNT_LEVEL for c in (*blanks, *unsure))


def _is_unreadable(odds: Odds) -> bool:
    faces = _faces(odds)
    return sum(faces) > SURELY_FLAT and max(faces) < UNREADABLE


def _faces(odds: Odds) -> list[float]:
    """The chance of each, whatever its colour."""
    faces = defaultdict[Sides, float](float)
    for piece, chance in odds.items():
        if isinstance(piece, Tile):
            faces[piece.strokes] += chance
    return list(faces.values())
