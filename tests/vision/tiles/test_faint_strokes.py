from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import face_of, prepare_tile
from models.inference import run_magnifier
from referee.pieces import BLANK, Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from tests.watched import Table
from vision.tiles.cell_reader import ONE_CELL, read_groups, straighten
from vision.tiles.faint_strokes import magnified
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
    return magnified(picture, frame, {OWN: seen, **dict(others)}, [OWN]).get(OWN, seen)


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
    face, (mirrored, turns) = face_of(straighten(picture, frame, ONE_CELL)), divmod(side, 4)
    shown = np.rot90(face[:, ::-1] if mirrored else face, -turns)
    (strokes,) = run_magnifier([prepare_tile(shown, np.zeros(4), np.zeros(3))])
    assert np.flatnonzero(strokes > 0).tolist() == [(1 + 2 * mirrored + turns) % 4]


def test_a_tile_beside_a_pawn_is_looked_at_closely_too():
    picture, frame = pictured(Sides.E, 0.3)
    seen = replace(read_alone(picture, frame, None), strokes=(0.5,) * 4)
    pawn = replace(seen, kinds=(0, 0, 0, 9, 0, 0, 0))
    assert brought_out(picture, frame, seen, {Cell(1, 0): pawn}).piece.strokes is Sides.E


def test_a_tile_that_is_read_for_sure_is_left_as_it_is():
    picture, frame = pictured(Sides.E, 1)
    assert magnified(picture, frame, {OWN: read_alone(picture, frame, None)}, [OWN]) == {}


def black_on(contrast, read):
    """The logit for the north side of a blank, among tiles whose strokes keep so much contrast."""
    rng, room = clear_room((5, 5), (480, 360), printed=False)
    laid = {Cell(n, 2): [Tile(Colour.BLACK, Sides.E | Sides.W)] for n in (0, 1, 3, 4)}
    design = room.stage.design
    inks = {c: body + (design.inks[c] - body) * contrast for c, body in design.bodies.items()}
    room = replace(room, stage=replace(room.stage, design=replace(design, inks=inks)))
    picture = room.photograph(rng, laid | {HERE: [Tile(Colour.BLACK, BLANK)]}, [])
    grid = Grid(room.stage.view.plane())
    tiles = read_groups(picture, grid, [*laid, HERE], (0,), None)
    tiles[HERE] = replace(tiles[HERE], strokes=(read, -6, -6, -6))
    return magnified(picture, grid, tiles, [HERE])[HERE].strokes[0]


def test_the_reader_is_believed_on_a_clear_table():
    assert black_on(1, -5) < -3


def test_a_slight_reading_counts_for_more_where_strokes_show_well():
    assert black_on(1, -3) < black_on(0.01, -3) - 0.5


@pytest.mark.parametrize("read", [-3, -2.2, -1.6])
def test_a_side_is_not_called_bare_where_there_is_a_trace_that_the_reader_missed(read):
    picture, frame = pictured(Sides.N | Sides.E, 0.008)
    seen = replace(read_alone(picture, frame, None), strokes=(read, 6, -6, -6))
    assert brought_out(picture, frame, seen).strokes[0] > -2


def test_the_magnifier_overrules_the_reader_where_it_sees_plainly():
    picture, frame = pictured(Sides.N | Sides.E, 0.3)
    seen = replace(read_alone(picture, frame, None), strokes=(-2, 6, 2, -6))
    north, _, south, _ = brought_out(picture, frame, seen).strokes
    assert north > 3 and south < -3


def test_a_blank_that_may_be_bare_paper_has_its_sides_looked_at_all_the_same():
    table = Table(
        {Cell(1, 2): [Tile(Colour.WHITE, Sides.E)], HERE: [Tile(Colour.WHITE, BLANK)]},
        printed=(5, 5),
    )
    tracker = table.watcher._choice.tracker
    (cell,) = (c for c, piece in tracker.memory.pieces.items() if not piece.strokes)
    faint = replace(
        tracker.memory.beliefs[cell],
        kinds=(5, 0, 4, 0, 0, 0, 0),
        strokes=(-2,) * 4,
        on_grid=False,
        frame=tracker.grid,
    )
    closer = tracker._reader.with_second_opinions(next(table.shoot.wait(1)), {cell: faint}, [cell])
    assert closer[cell].kinds == faint.kinds and margin(closer[cell], BLANK) > 4
