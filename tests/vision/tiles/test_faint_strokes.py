from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from referee.pieces import BLANK, Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from vision.tiles.faint_strokes import all_brought_out, brought_out
from vision.tiles.magnifying import magnified, together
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


@pytest.mark.parametrize("side", range(8))
def test_the_magnifier_names_the_same_stroke_from_every_side(side):
    picture, frame = pictured(Sides.E, 0.3)
    unsure = replace(read_alone(picture, frame, None), strokes=(0.5, -0.5, 0.5, 0.5))
    assert magnified(picture, frame, unsure, [side]).piece == Tile(Colour.WHITE, Sides.E)


def test_the_magnifier_overrules_the_reader_only_on_more_than_a_trace():
    read, closer = np.array([(-4, -0.5), (-2, 2), (-2, 6), (2, -6)]).T
    bare, trace, stroke, phantom = together(read, closer)
    assert (bare, trace) == (-4, -2) and stroke > 3 and phantom < -3


def test_a_tile_beside_a_pawn_is_left_as_it_was_read():
    picture, frame = pictured(Sides.E, 0.3)
    seen = replace(read_alone(picture, frame, None), strokes=(0.5,) * 4)
    pawn, here = replace(seen, kinds=(0, 0, 0, 9, 0, 0, 0)), Cell(0, 0)
    beside, apart = (
        all_brought_out(picture, frame, {here: seen, Cell(n, 0): pawn}, [here], (0,), None)[here]
        for n in (1, 2)
    )
    assert beside == seen and apart.piece.strokes is Sides.E
