"""`gemji read`: the board in a picture."""

import json
from pathlib import Path
from typing import Annotated, Any

import cv2
from typer import Argument, Option

from gemji.cameras.picture_files import load_picture
from gemji.config import files
from gemji.config.calibration import load_corners, load_lens
from gemji.config.lesson import load_lesson
from gemji.displays.overlay import overlaid
from gemji.displays.text_board import board_text
from gemji.errors import BadInput, one_line
from referee.pieces import Board, Cell, Piece, Standing
from vision.still import read_picture


def read(
    pictures: Annotated[
        list[Path], Argument(metavar="PICTURE...", help="JPEG, PNG, WebP or HEIC.")
    ],
    as_json: Annotated[bool, Option("--json", help="One line of JSON for each picture.")] = False,
    draw: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save each picture there with its reading drawn on."),
    ] = None,
) -> None:
    """Print the board that a picture shows."""

    cv2.setNumThreads(1)
    lens, corners, lesson = load_lens(), load_corners(), load_lesson()
    troubles = []
    for path in pictures:
        try:
            picture = load_picture(path)
        except BadInput as trouble:
            troubles.append(str(trouble))
            continue
        picture = lens.straighten(picture) if lens else picture
        still = read_picture(picture, lesson=lesson)
        if corners and still.grid is None:
            still = read_picture(picture, lesson=lesson, grid=corners.grid(picture))
        if as_json:
            print(json.dumps({"file": str(path), **_fields(still.board, dict(still.confidence))}))
        else:
            print(
                f"{one_line(str(path))}: {_summary(still.board)}\n{board_text(still.board)}".strip()
            )
        if draw:
            drawn = overlaid(picture, still.grid, still.board) if still.grid else picture
            files.save(draw / f"{path.name}.read.png", cv2.imencode(".png", drawn)[1].tobytes())
    if troubles:
        more = f" ({len(troubles) - 1} more could not be opened.)" if troubles[1:] else ""
        raise BadInput(troubles[0] + more)


def _fields(board: Board, confidence: dict[Cell, float]) -> dict[str, Any]:
    return {
        "cells": {
            cell.name: {**_piece(piece), "confidence": round(confidence[cell], 3)}
            for cell, piece in sorted(board.pieces.items())
        },
        "unknown": [cell.name for cell in sorted(board.unknown)],
    }


def _piece(piece: Piece) -> dict[str, Any]:
    if isinstance(piece, Standing):
        return {"standing": piece.count}
    return {"colour": piece.colour.value, "strokes": piece.strokes.letters}


def _summary(board: Board) -> str:
    count = len(board.pieces)
    found = f"{count or 'no'} {'cell with a tile' if count == 1 else 'cells with tiles'}"
    return f"{found}, {len(board.unknown)} unknown" if board.unknown else found
