from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.stills import hidden_by_pawns, mark, random_stacks
from calibration.grid import Grid
from models.synthetic import lookalikes, mats, strokes
from models.synthetic.hands import random_hand
from referee.pieces import Cell, Colour, Sides, Tile, extent_of
from tests.rooms import clear_room
from vision.still import read_picture
from vision.tiles.cell_reader import read_cells


def assert_read_whole(room, rng, stacks, loose=()):
    marked = mark(read_picture(room.photograph(rng, stacks, loose)), room, stacks)
    in_sight = len(stacks) - len(hidden_by_pawns(room, stacks))
    assert (marked.right, marked.wrong, marked.unknown) == (in_sight, 0, 0) and in_sight


@pytest.mark.parametrize("family", strokes.HELD_OUT)
@pytest.mark.parametrize(("cells", "printed"), [((5, 5), True), ((5, 5), None), ((10, 7), True)])
def test_stroke_shapes_that_were_never_trained_on_are_read(family, cells, printed):
    rng, room = clear_room(cells, (800, 600), printed=printed, family=family)
    assert_read_whole(room, rng, random_stacks(rng, *cells))


def test_walls_and_pawns_are_read_on_a_maze():
    rng, room = clear_room((7, 7), (800, 600), family=strokes.dagger)
    assert_read_whole(room, rng, random_stacks(rng, 7, 7))


@pytest.mark.parametrize("pitch", [35, 200])
def test_small_and_large_tiles_with_crosses_are_read_whole(pitch):
    rng, room = clear_room((3, 2), (1024, 768))
    room = replace(room, stage=replace(room.stage, view=replace(room.stage.view, pitch=pitch)))
    stacks = {
        Cell(x, y): [Tile(list(Colour)[x % 2], Sides(15 - x * y))]
        for x in range(3)
        for y in range(2)
    }
    assert_read_whole(room, rng, stacks)


def test_one_tile_is_a_board_and_a_loose_one_beside_two_is_not():
    rng, room = clear_room((5, 5))
    tile = [Tile(Colour.WHITE, Sides.N | Sides.E)]
    assert_read_whole(room, rng, {Cell(2, 2): tile})
    assert_read_whole(room, rng, {Cell(1, 1): tile, Cell(1, 2): tile}, [np.array([3.6, 3.2])])


def test_an_empty_printed_grid_has_a_size_and_no_tiles():
    rng, room = clear_room((5, 5), printed=True)
    board = read_picture(room.photograph(rng, {})).board
    assert (board.pieces, board.grid.columns, board.grid.rows) == ({}, 5, 5)


@pytest.mark.parametrize(
    "other", dict.fromkeys([*mats.OTHER_GAMES, *lookalikes.SHEETS]), ids=lambda f: f.__name__
)
def test_other_games_hold_no_tiles_in_a_room_where_tiles_are_read(other):
    for seed in range(3):
        rng, room = clear_room((8, 8), (640, 480), seed)
        stage = replace(room.stage, mat=other(rng, room.stage.view.pitch))
        assert read_picture(replace(room, stage=stage).photograph(rng, {})).board.pieces == {}
    assert_read_whole(room, rng, random_stacks(rng, 4, 4))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (40, 40)])
def test_a_scrap_of_a_picture_holds_no_tiles(shape):
    assert read_picture(np.full((*shape, 3), 128, np.uint8)).board.pieces == {}


def full_board(room, rng):
    stacks = {
        Cell(x, y): [Tile(Colour.BLACK, Sides(1 + (x + 5 * y) % 15))]
        for x in range(5)
        for y in range(5)
    }
    return stacks, room.photograph(rng, stacks), Grid(room.stage.view.plane(0.2))


def test_white_bars_from_edge_to_edge_are_not_taken_for_pawns():
    rng, room = clear_room((5, 5), family=strokes.bar)
    assert_read_whole(room, rng, full_board(room, rng)[0])


def test_what_a_hand_hides_is_unknown_and_never_empty():
    rng, room = clear_room((5, 5))
    stacks, picture, grid = full_board(room, rng)
    picture, _ = random_hand(rng).over(picture, grid.to_picture((2, 2)), 0.0, grid.pitch())
    still = read_picture(picture)
    marked = mark(still, room, stacks)
    assert marked.wrong == 0 and marked.right >= 10 and len(still.board.covered) >= 2


def test_blurred_strokes_are_read_while_they_can_be_and_then_not_guessed():
    rng, room = clear_room((5, 5), family=strokes.dash)
    stacks, picture, grid = full_board(room, rng)
    counts = []
    for cells in (0.03, 0.06, 0.12, 0.25, 0.5):
        blurred = cv2.GaussianBlur(picture, (0, 0), grid.pitch() * cells)
        seen = read_cells(blurred, grid, extent_of(stacks))
        sure = {
            c: [each.piece] for c, each in seen.items() if each.piece and each.confidence > 0.95
        }
        assert sure == {cell: stacks[cell] for cell in sure}
        counts.append(len(sure))
    assert (counts[0], counts[-1]) == (25, 0)


@pytest.mark.parametrize("turns", range(8))
def test_a_turned_window_gives_the_same_strokes_and_the_true_centres(turns):
    rng, room = clear_room((5, 5), family=strokes.dash)
    stacks, picture, grid = full_board(room, rng)
    seen = read_cells(picture, grid.renamed(0, (0.15, -0.1)), extent_of(stacks), (turns,))
    assert {cell: [each.piece] for cell, each in seen.items()} == stacks
    slips = grid.to_cells([each.centre for each in seen.values()]) - list(seen)
    assert np.abs(slips.mean(axis=0)).max() < 0.05
