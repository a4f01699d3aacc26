from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from referee.pieces import BLANK, Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from vision.tiles.faint_strokes import brought_out
from vision.tiles.own_frames import read_alone

HERE = Cell(2, 2)


def pictured(face, contrast):
    """A white tile whose strokes keep only this share of their contrast, and its frame."""
    rng, room = clear_room((5, 5), (480, 360), printed=False)
    room = replace(room, sensor=replace(room.sensor, noise=0.3))
    stroked = room.photograph(rng, {HERE: [Tile(Colour.WHITE, face)]}, [])
    frame = Grid(room.stage.view.plane()).renamed(0, np.negative(HERE))
    x, y = frame.to_picture((0, 0)).astype(int)
    half, picture = int(0.42 * frame.pitch((0, 0))), stroked.astype(float)
    part = picture[y - half : y + half, x - half : x + half]
    body = np.median(part, axis=(0, 1))
    part[:] = body + (part - body) * contrast
    return picture.round().astype(np.uint8), frame


def margin(seen, face):
    sides = (Sides.N, Sides.E, Sides.S, Sides.W)
    return min(x if side in face else -x for x, side in zip(seen.strokes, sides, strict=True))


@pytest.mark.parametrize("face", [Sides.N, Sides.N | Sides.S | Sides.W])
def test_strokes_that_are_all_but_washed_out_are_read_more_surely(face):
    picture, frame = pictured(face, 0.02)
    seen = read_alone(picture, frame, None)
    closer = brought_out(picture, frame, seen, (1, 6), None)
    assert closer.piece == Tile(Colour.WHITE, face)
    assert margin(closer, face) > margin(seen, face) + 1


def test_a_blank_gains_no_strokes():
    picture, frame = pictured(BLANK, 1)
    seen = replace(read_alone(picture, frame, None), strokes=(-1.0,) * 4)
    assert margin(brought_out(picture, frame, seen, (1, 6), None), BLANK) > 1
