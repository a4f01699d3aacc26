"""Draws a reading over the picture that it came from."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.grid import Grid
from referee.pieces import STEPS, Board, Cell, Colour, Piece, Standing
from vision.frames import Picture

# Blue, green, red.
_GRID, _PAWN, _UNKNOWN = (120, 220, 90), (220, 80, 230), (60, 60, 255)
_SHADE = (0, 0, 0)
_STROKES = {Colour.BLACK: (60, 210, 255), Colour.WHITE: (230, 120, 20)}


def overlaid(picture: Picture, grid: Grid, board: Board) -> Picture:
    drawn = picture.copy()
    for cell in {*(board.grid or ()), *board.pieces, *board.unknown}:
        _line(
            drawn,
            grid,
            cell,
            [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)],
            _GRID,
            0.02,
        )
        _write(drawn, grid, cell, (-0.3, -0.33), cell.name, _GRID, 0.16)
    for cell, piece in board.pieces.items():
        _piece(drawn, grid, cell, piece)
    for cell in board.unknown:
        _write(drawn, grid, cell, (0, 0), "?", _UNKNOWN, 0.5)
    return drawn


def _piece(drawn: Picture, grid: Grid, cell: Cell, piece: Piece) -> None:
    if isinstance(piece, Standing):
        _write(drawn, grid, cell, (0, 0), str(piece.count), _PAWN, 0.5)
        return
    _line(drawn, grid, cell, [(0, 0), (0, 0)], _STROKES[piece.colour], 0.14)
    for side in piece.strokes:
        _line(
            drawn,
            grid,
            cell,
            [(0, 0), np.multiply(STEPS[side], 0.38)],
            _STROKES[piece.colour],
            0.05,
        )


def _line(
    drawn: Picture,
    grid: Grid,
    cell: Cell,
    offsets: list[ArrayLike],
    colour: tuple[int, ...],
    width: float,
) -> None:
    points = np.rint(grid.to_picture(np.add(cell, np.array(offsets)))).astype(np.int32)
    cv2.polylines(
        drawn, [points], False, colour, max(1, round(width * grid.pitch(cell))), cv2.LINE_AA
    )


def _write(
    drawn: Picture,
    grid: Grid,
    cell: Cell,
    offset: ArrayLike,
    text: str,
    colour: tuple[int, ...],
    height: float,
) -> None:
    font, pixels = cv2.FONT_HERSHEY_SIMPLEX, max(8, round(height * grid.pitch(cell)))
    weight = max(1, pixels // 9)
    scale = cv2.getFontScaleFromHeight(font, pixels, weight)
    (width, tall), _ = cv2.getTextSize(text, font, scale, weight)
    x, y = grid.to_picture(np.add(cell, offset))
    left, bottom = round(x - width / 2), round(y + tall / 2)
    cv2.putText(drawn, text, (left + 1, bottom + 1), font, scale, _SHADE, weight, cv2.LINE_AA)
    cv2.putText(drawn, text, (left, bottom), font, scale, colour, weight, cv2.LINE_AA)
