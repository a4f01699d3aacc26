from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import OPINION_UNIT, OPINIONS
from models.inference import run_collator
from referee.pieces import BLANK, Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from vision.tiles.cell_reader import read_groups
from vision.tiles.faint_strokes import collated
from vision.tiles.magnifying import face_in, magnified
from vision.tiles.own_frames import read_alone

HERE, OWN = Cell(2, 2), Cell(0, 0)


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


def brought_out(picture, frame, seen, others=()):
    return collated(picture, frame, {OWN: seen, **dict(others)}, [OWN], (1, 6)).get(OWN, seen)


def margin(seen, face):
    sides = (Sides.N, Sides.E, Sides.S, Sides.W)
    return min(x if side in face else -x for x, side in zip(seen.strokes, sides, strict=True))


@pytest.mark.parametrize("face", [Sides.N, Sides.N | Sides.S | Sides.W])
def test_strokes_that_are_all_but_washed_out_are_read_more_surely(face):
    picture, frame = pictured(face, 0.02)
    seen = read_alone(picture, frame, None)
    closer = brought_out(picture, frame, seen)
    assert closer.piece == Tile(Colour.WHITE, face)
    assert margin(closer, face) > margin(seen, face) + 1


def test_a_blank_gains_no_strokes():
    picture, frame = pictured(BLANK, 1)
    seen = replace(read_alone(picture, frame, None), strokes=(-1.0,) * 4)
    assert margin(brought_out(picture, frame, seen), BLANK) > 1


@pytest.mark.parametrize("side", range(8))
def test_the_magnifier_names_the_same_stroke_from_every_side(side):
    picture, frame = pictured(Sides.E, 0.3)
    face = face_in(picture, frame, read_alone(picture, frame, None))
    assert (magnified(face, [side]) > 0).tolist() == [False, True, False, False]


def test_a_tile_beside_a_pawn_is_looked_at_closely_too():
    picture, frame = pictured(Sides.E, 0.3)
    seen = replace(read_alone(picture, frame, None), strokes=(0.5,) * 4)
    pawn = replace(seen, kinds=(0, 0, 0, 9, 0, 0, 0))
    assert brought_out(picture, frame, seen, {Cell(1, 0): pawn}).piece.strokes is Sides.E


def test_a_tile_that_is_read_for_sure_is_left_as_it_is():
    picture, frame = pictured(Sides.E, 1)
    assert collated(picture, frame, {OWN: read_alone(picture, frame, None)}, [OWN], (0,)) == {}


def black_on(others, read, closer, monkeypatch):
    """The logit for the north side of a blank, among tiles whose strokes are read so surely."""
    rng, room = clear_room((5, 5), (480, 360), printed=False)
    laid = {Cell(n, 2): [Tile(Colour.BLACK, Sides.E | Sides.W)] for n in (0, 1, 3, 4)}
    picture = room.photograph(rng, laid | {HERE: [Tile(Colour.BLACK, BLANK)]}, [])
    grid = Grid(room.stage.view.plane())
    tiles = read_groups(picture, grid, [*laid, HERE], (0,), None)
    tiles |= {cell: replace(tiles[cell], strokes=(-others, others) * 2) for cell in laid}
    tiles[HERE] = replace(tiles[HERE], strokes=(read, -6, -6, -6))
    monkeypatch.setattr("vision.tiles.faint_strokes.magnified", lambda *_: (closer, -6, -6, -6))
    return collated(picture, grid, tiles, [HERE], (0,))[HERE].strokes[0]


def test_the_reader_is_believed_on_a_clear_table_where_the_magnifier_is_at_a_loss(monkeypatch):
    assert black_on(12, -5, -0.5, monkeypatch) < -3


def test_a_slight_reading_counts_for_more_where_strokes_show_well(monkeypatch):
    assert black_on(12, -3, -1, monkeypatch) < black_on(3, -3, -1, monkeypatch) - 0.5


def north_by(read, closer):
    """The collator's logit for one side of a lone tile that plainly has a stroke to the east."""
    opinions = np.zeros((OPINIONS, 4, 1), "f")
    opinions[:2, :, 0] = np.divide([(read, 6, -6, -6), (closer, 6, -6, -6)], OPINION_UNIT)
    return run_collator(opinions)[0, 0]


@pytest.mark.parametrize(("read", "closer"), [(-3, 1.7), (-2.2, 1.3), (-1.6, 1.5), (-2, 2.2)])
def test_a_side_is_in_doubt_where_the_magnifier_sees_a_trace_that_the_reader_missed(read, closer):
    assert north_by(read, closer) > -2


def test_the_magnifier_overrules_the_reader_where_it_sees_plainly():
    assert north_by(-2, 6) > 3 and north_by(2, -6) < -3
