import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.synthetic import cutouts
from models.synthetic.film import Stop
from models.synthetic.heads import random_head
from models.synthetic.tables import terrazzo
from referee.pieces import Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from tests.watched import Table
from vision.motion.arms import Reaches

TILES = {
    Cell(2, 2): [Tile(Colour.BLACK, Sides.N | Sides.E)],
    Cell(3, 2): [Tile(Colour.WHITE, Sides.W)],
    Cell(2, 1): [Tile(Colour.WHITE, Sides.E | Sides.W)],
}
MORE = TILES | {Cell(1, 2): [Tile(Colour.BLACK, Sides.S)]}


@pytest.mark.parametrize("printed", [None, True])
def test_a_new_tile_comes_with_the_side_of_its_arm(printed):
    table = Table(TILES, printed)
    before = table.first
    for player, stacks in ((table.south, MORE), (table.north, TILES)):
        during = table.boards(table.shoot.reach(player, [Cell(1, 2)], stacks))
        board, *_ = during + table.boards(table.shoot.wait(1))
        [cell], [arm], before = board.pieces.keys() ^ before.pieces.keys(), board.arms, board
        assert len(board.pieces) == len(stacks) and cell in board.changed and cell in arm.cells
        assert abs((arm.bearing - player.heading * 57.3 - 90 + 180) % 360 - 180) < 45


def test_a_still_table_gives_no_more_boards_even_as_the_lamp_flickers():
    table = Table(TILES)
    table.shoot.flicker = 0.08
    assert table.boards(table.shoot.wait(4)) == [] and not table.watcher.busy


@pytest.mark.parametrize("printed", [None, True])
@pytest.mark.parametrize(
    "mishap",
    [
        lambda shoot: shoot.knock_camera(0.5),
        lambda shoot: shoot.knock_camera(1.0),
        lambda shoot: shoot.slide_board((0.5, 0.2), 100),
        lambda shoot: shoot.switch_lamp(),
    ],
    ids=["knock", "knock by a whole cell", "board turned", "lamp"],
)
def test_cells_keep_their_names(printed, mishap):
    table = Table(TILES, printed)
    mishap(table.shoot)
    board = table.after()
    assert (board.pieces, board.grid, board.layout) == (table.first.pieces, table.first.grid, 0)


def test_a_blackout_is_blindness_and_not_an_empty_table():
    table = Table(TILES)
    assert table.boards(table.shoot.blackout(3)) == [] and table.watcher.blind
    assert table.after().pieces == table.first.pieces and not table.watcher.blind


def test_a_lone_tile_is_loose_unless_it_is_seen_to_arrive():
    table = Table({}, loose=(0.2, 0.4))
    assert table.first.pieces == {}
    assert table.after(table.shoot.reach(table.south, [Cell(0, 1)], linger=3)).pieces == {}
    first = {Cell(3, 3): TILES[Cell(2, 2)]}
    [tile] = table.after(table.shoot.reach(table.north, [Cell(3, 3)], first)).pieces.values()
    assert (tile.colour, len(tile.strokes)) == (Colour.BLACK, 2)


@pytest.mark.parametrize("pinned", [False, True])
def test_a_given_grid_names_the_cells(pinned):
    grid = Grid(clear_room((5, 5))[1].stage.view.plane(0.2))
    lone = {Cell(2, 2): TILES[Cell(2, 2)]}
    for stacks in (TILES, lone):
        board = Table(stacks, grid=grid, pinned=pinned).first
        assert {cell: [piece] for cell, piece in board.pieces.items()} == stacks


def test_a_first_tile_that_is_like_one_of_the_last_game_starts_a_new_layout():
    table = Table(MORE)
    table.shoot.lay({})
    table.shoot.knock_camera(1.5)
    table.after(seconds=3)
    board = table.after(
        table.shoot.reach(table.south, [Cell(1, 3)], {Cell(1, 3): MORE[Cell(1, 2)]})
    )
    assert (len(board.pieces), board.layout, table.watcher.blind) == (1, 1, False)


@pytest.mark.parametrize("cell", list(TILES))
def test_a_hand_held_over_a_small_board_changes_nothing(cell):
    table = Table(TILES)
    board = table.after(table.shoot.reach(table.south, [cell], linger=3))
    assert (board.pieces, board.layout) == (table.first.pieces, 0)


def chequered(cells):
    return {
        Cell(column, row): [Tile(list(Colour)[(column + row) % 2], Sides(1 + column + 2 * row))]
        for column, row in cells
    }


@pytest.mark.parametrize("seed", range(4))
def test_a_board_is_sought_when_the_whole_picture_changes(seed):
    table = Table(TILES)
    table.after(table.shoot.blackout(1), seconds=0)
    table.spread_cloth(seed)
    table.shoot.slide_board((0.5, 0.5), 30)
    table.shoot.lay(chequered(np.ndindex(4, 4)))
    board = table.after()
    assert (len(board.pieces), board.layout) == (16, 1)


@pytest.mark.parametrize("tiles", [5, 13, 20])
def test_a_printed_grid_that_is_cleared_stays_in_sight_though_the_table_changes(tiles):
    table = Table(chequered(list(np.ndindex(5, 5))[:tiles]), printed=True)
    table.spread_cloth(0)
    board = table.after()
    assert (board.pieces, len(list(board.grid)), table.watcher.blind) == ({}, 25, False)


@pytest.mark.parametrize("seed", range(4))
def test_a_first_tile_shows_on_a_flecked_table_after_the_last_board_was_lost(seed):
    table = Table(MORE)
    table.spread_cloth(seed, terrazzo)
    table.after(seconds=3)
    assert table.watcher.blind
    first = {Cell(1, 3): MORE[Cell(1, 2)]}
    board = table.after(table.shoot.reach(table.south, [Cell(1, 3)], first))
    assert (len(board.pieces), board.layout) == (1, 1)


@pytest.mark.parametrize("printed", [None, True])
@pytest.mark.parametrize("seed", range(2))
def test_a_head_that_leans_over_the_board_lifts_no_tile(printed, seed):
    table, head = Table(MORE, printed), cutouts.head(random_head(np.random.default_rng(seed)))
    boards = table.boards(table.shoot.visit(table.south, [Stop((2, 2.5), 3)], head))
    assert all(table.first.pieces.keys() <= b.pieces.keys() | b.unknown for b in boards)
    assert (table.after().pieces, table.latest.layout) == (table.first.pieces, 0)


def test_the_first_arm_on_a_new_table_is_told_from_the_table():
    table = Table(MORE)
    table.spread_cloth(0, terrazzo)
    table.after(seconds=3)
    board = table.play(table.south, {Cell(1, 3): MORE[Cell(1, 2)]})
    board = next(each for each in table.seen if each.layout == board.layout)
    [arm] = board.arms
    assert abs((arm.bearing - table.south.heading * 57.3 - 90 + 180) % 360 - 180) < 30


def test_a_tile_is_seen_to_come_and_go_beside_a_hand_that_rests():
    table, beside_the_hand = Table(TILES, printed=True), TILES | {Cell(2, 3): MORE[Cell(1, 2)]}
    resting = table.after(table.shoot.rest(table.north, (2.5, 3.5)), seconds=3)
    assert resting.covered and resting.pieces == table.first.pieces
    laid = table.after(table.shoot.reach(table.south, [Cell(2, 3)], beside_the_hand), seconds=3)
    lifted = table.after(table.shoot.reach(table.south, [Cell(2, 3)], TILES), seconds=3)
    assert len(laid.pieces) == len(beside_the_hand)
    assert (lifted.pieces, lifted.covered) == (resting.pieces, resting.covered)


def test_a_finger_on_a_dark_mat_is_no_tile():
    table = Table(TILES, printed=True)
    assert table.after(table.shoot.rest(table.north, (3.4, 4.2)), 3).pieces == table.first.pieces


@pytest.mark.parametrize("seed", range(3))
def test_a_head_that_has_come_nearer_and_gone_hides_no_tile_that_was_lifted(seed):
    table, head = Table(TILES, wide=True), cutouts.head(random_head(np.random.default_rng(seed)))
    east, fewer = table.shoot.seat((1, 0)), {c: TILES[c] for c in TILES if c != Cell(3, 2)}
    stops = [Stop((4.6, 2), 2.5), Stop((3.2, 2), 0.3, lambda: table.shoot.lay(fewer))]
    board = table.after(table.shoot.visit(east, stops, head), seconds=3)
    assert (len(board.pieces), board.covered) == (2, frozenset())


def test_a_finger_that_has_hidden_a_cell_does_not_become_a_tile_there():
    table, rng = Table(TILES, printed=True), np.random.default_rng(59)
    shoot = table.shoot
    shoot._rng = rng
    hand, at = shoot.seat((0, 1)), (rng.uniform(0.5, 4.5), rng.uniform(3.2, 4.8))
    table.after(shoot.rest(hand, at), seconds=3)
    assert all(board.pieces == table.first.pieces for board in table.seen[-3:])


def test_an_arm_that_shows_only_as_far_as_the_next_cell_has_laid_the_tile(monkeypatch):
    table, take = Table({}, printed=(5, 5)), Reaches.follow

    def short_of_the_tile(reaches, intruders, moving, seconds):
        x, y = np.rint(table.shoot.pixel((2, 2)) * intruders.shape[1] / 480).astype(int)
        radius = round(0.6 * table.shoot.tile_pixels * intruders.shape[1] / 480)
        take(reaches, cv2.circle(intruders.copy(), (x, y), radius, 0, -1), moving, seconds)

    monkeypatch.setattr(Reaches, "follow", short_of_the_tile)
    table.play(table.south, {Cell(2, 2): [Tile(Colour.WHITE, Sides.N | Sides.S)]})
    board = next(board for board in table.seen if board.arms)
    assert board.pieces and board.pieces.keys() <= board.arms[0].cells


@pytest.mark.parametrize("lifted", [Cell(2, 2), Cell(3, 2)])
def test_one_tile_of_two_keeps_the_board_in_sight_though_all_around_has_changed(lifted):
    two = {cell: TILES[cell] for cell in (Cell(2, 2), Cell(3, 2))}
    table = Table(two, wide=True)
    table.spread_cloth(1, terrazzo)
    table.shoot.lay({cell: two[cell] for cell in two.keys() - {lifted}})
    board = table.after()
    assert (len(board.pieces), board.layout, table.watcher.blind) == (1, 0, False)


def test_a_knock_is_followed_by_the_whole_picture_where_the_finder_would_see_no_tile(monkeypatch):
    table = Table(MORE)
    table.spread_cloth(0, terrazzo)
    table.shoot.lay(MORE)
    before = table.after()
    monkeypatch.setattr("vision.tiles.relocate.find_marks", lambda *_: ())
    table.shoot.knock_camera(1.0)
    board = table.after()
    assert (len(board.pieces), table.watcher.blind) == (len(MORE), False)
    assert (board.pieces, board.layout) == (before.pieces, before.layout)
