from dataclasses import replace
from itertools import product
from unittest.mock import Mock

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from models.synthetic.film import Stop
from referee.pieces import Cell, Colour, Extent, Sides, Standing, Tile
from tests.referee.following.test_maze import laid_out
from tests.vision.tiles.test_weighing import compared, seen
from tests.watched import Table
from vision.frames import Frame
from vision.motion.arms import Reach
from vision.motion.gate import MotionGate
from vision.motion.look import Look
from vision.tiles import census, claims, find_board, relocate, tracker
from vision.tiles.beliefs import Beliefs
from vision.tiles.board_cells import floor_of, on_board
from vision.tiles.board_choice import BoardChoice
from vision.tiles.bystanders import bystanders
from vision.tiles.find_board import BoardCandidate
from vision.tiles.rivals import _as_witnessed
from vision.tiles.spots import Laying, Spot

MOVES = [
    (Cell(2, 2), Tile(Colour.BLACK, Sides.N | Sides.E)),
    (Cell(3, 2), Tile(Colour.WHITE, Sides.W)),
    (Cell(3, 3), Tile(Colour.BLACK, Sides.E | Sides.W)),
    (Cell(4, 3), Tile(Colour.WHITE, Sides.W | Sides.N | Sides.E)),
    (Cell(5, 3), Tile(Colour.BLACK, Sides.W | Sides.S)),
]
STOCK = list(product((-5, -4, -3), range(5)))
HANDS = [(column, row) for row in (-1.6, 5.6) for column in range(-1, 5)]


def played(count):
    return {cell: [tile] for cell, tile in MOVES[:count]}


def play(table, moves):
    for move in moves:
        board = table.play((table.north, table.south)[move % 2], played(move))
    return board


def faces(board):
    return sorted((tile.colour, len(tile.strokes)) for tile in board.pieces.values())


def faces_after(count):
    return sorted((tile.colour, len(tile.strokes)) for _, tile in MOVES[:count])


@pytest.mark.parametrize("spares", [STOCK, HANDS, STOCK + HANDS], ids=["stock", "hands", "both"])
def test_the_first_tile_is_the_board_whatever_else_lies_there(spares):
    board = play(Table({}, spares=spares, wide=True), [1])
    assert faces(board) == faces_after(1) and len(board.arms) == 1


@pytest.mark.parametrize("degrees", [0, 20, -35])
def test_a_first_tile_that_the_finder_overlooks_is_known_by_its_outline(monkeypatch, degrees):
    table = Table({}, wide=True)
    table.shoot.slide_board((0, 0), degrees)
    table.after()
    monkeypatch.setattr(census, "_marks_in", lambda *_: ([], False))
    assert faces(play(table, [1])) == faces_after(1)


def test_a_first_tile_is_looked_for_where_the_arm_went_though_the_last_board_is_lost(monkeypatch):
    table = Table(played(5), wide=True)
    table.spread_cloth(1)
    table.after()
    assert table.watcher.blind
    monkeypatch.setattr(census, "_marks_in", lambda *_: ([], True))
    assert faces(play(table, [1])) == faces_after(1)


def test_half_a_tile_in_the_gap_does_not_join_the_stock_to_the_game():
    memory, stock = Beliefs(), {Cell(2, 0): seen(-12), Cell(2, 1): seen(-12)}
    memory.absorb({Cell(0, 0): seen(-12)}, (), ())
    reader = Mock(glance=lambda *_: stock)
    assert bystanders(None, stock | {Cell(1, 0): seen(-1)}, memory, reader) == stock.keys()


def test_hands_in_rows_are_no_board():
    assert Table({}, spares=HANDS, wide=True).first.pieces == {}


def test_an_empty_grid_is_found_though_the_hands_line_up_with_it():
    rows = [(column, row) for row in (-2, 6) for column in range(-1, 6)]
    grid = Table({}, printed=(5, 5), spares=rows, wide=True).first.grid
    assert (grid.columns, grid.rows) == (5, 5)


@pytest.mark.parametrize(("was", "now"), [((5, 5), (7, 5)), ((7, 5), (5, 5)), ((5, 5), (5, 4))])
def test_an_empty_grid_on_another_table_is_not_taken_for_the_last(was, now):
    table, other = (Table({}, printed=size, wide=True) for size in (was, now))
    other.spread_cloth(1)
    table.shoot, other.shoot.frames = other.shoot, table.shoot.frames
    board = table.after()
    assert sorted((board.grid.columns, board.grid.rows)) == sorted(now)
    assert board.layout != table.first.layout


def test_a_pawn_is_seen_to_move_though_only_the_cells_that_it_leans_over_look_changed(monkeypatch):
    home, end = Cell(6, 0), Cell(4, 2)
    table = Table(piles := laid_out(), wide=True)
    landing = min(table.first.pieces).shifted(*end)
    monkeypatch.setattr(Look, "touched", lambda *_: set())
    monkeypatch.setattr(Look, "changed", lambda *_: {landing.shifted(1, 0)})
    moved = piles | {home: (piles[home][0], Standing(2)), end: (*piles[end], Standing())}
    board = table.after(table.shoot.reach(table.south, [home, end], moved))
    assert isinstance(board.pieces[landing], Standing)


def test_a_block_of_stock_near_a_map_is_no_part_of_it():
    floor = Extent(Cell(0, 0), 7, 7)
    block = [Cell(-2, 2), *Extent(Cell(-6, 0), 4, 5), Cell(-1, 2)]
    assert floor_of(dict.fromkeys([*floor, *block], Tile(Colour.BLACK, Sides.N))) == floor


def test_a_map_keeps_the_edge_along_which_an_arm_lay_when_it_was_found():
    floor, arm = Extent(Cell(0, 0), 7, 7), set(Extent(Cell(0, 0), 4, 1))
    sightings = {cell: seen(-9, over=Kind.COVERED if cell in arm else Kind.BLACK) for cell in floor}
    sightings[Cell(6, 0)] = seen(-9, over=Kind.THREE_PAWNS)
    memory = Beliefs()
    memory.absorb(sightings, (), ())
    assert on_board(sightings) == memory.occupied == set(floor) - arm
    assert memory.floor == set(floor)


def test_a_laid_tile_that_the_tracker_places_better_is_not_sought_where_it_was(monkeypatch):
    follow = BoardChoice._follow

    def and_replace_the_spots(choice, look, changes):
        in_sight = follow(choice, look, changes)
        for spot in changes.new:
            choice._census.note_laid(look, replace(spot))
        return in_sight

    table = Table({}, wide=True)
    before = play(table, [1, 2])
    monkeypatch.setattr(BoardChoice, "_follow", and_replace_the_spots)
    assert table.put_aside(table.north, (8.5, 4.4)).pieces == before.pieces


def test_a_tile_drawn_into_a_hand_does_not_take_the_game_away():
    table = Table({}, spares=HANDS, wide=True)
    before = play(table, [1])
    after = table.put_aside(table.north, (5, 5.6))
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


def test_a_wrong_choice_mends_itself_at_the_next_move_with_the_arms_of_both():
    table = Table({}, wide=True)
    play(table, [1])
    astray = table.put_aside(table.north, (8.5, 4.4))
    board = play(table, [2])
    assert faces(board) == faces_after(2) and board.layout > astray.layout
    first, second = (arm.bearing for arm in board.arms)
    assert board.changed >= board.pieces.keys() and 120 < (first - second) % 360 < 240


def test_a_hand_that_is_dealt_tile_by_tile_gives_way_to_the_first_move():
    table = Table({}, wide=True)
    for column in range(4):
        table.put_aside(table.south, (column + 6, -1.4))
    assert faces(play(table, [1])) == faces_after(1)


def test_a_game_under_way_outweighs_tiles_put_aside_until_told_to_look_afresh():
    table = Table({}, wide=True)
    game = play(table, [1, 2, 3])
    table.put_aside(table.north, (-4, 2))
    board = table.put_aside(table.south, (-4, 1))
    assert (board.pieces, board.layout) == (game.pieces, game.layout)
    table.watcher.look_afresh()
    assert table.after().pieces == game.pieces
    assert len(table.put_aside(table.north, (-5, 1)).pieces) == 3


def test_a_game_that_grows_up_to_the_stock_does_not_take_it_in():
    table = Table({}, spares=list(product((6, 7, 8), (4, 5))), wide=True)
    play(table, range(1, 6))
    board = table.after(table.shoot.reach(table.north, [Cell(5, 3)]))
    assert faces(board) == faces_after(5)


def test_a_tile_laid_off_the_grid_is_a_move_though_a_spare_lies_beyond_it():
    table, row = Table({}, printed=True, loose=(6.3, 2), wide=True), {}
    for column in range(2, 6):
        row[Cell(column, 2)] = [Tile(Colour.BLACK, Sides.E | Sides.W)]
        board = table.play((table.south, table.north)[column % 2], dict(row))
    assert len(board.pieces) == 4


def test_a_tile_off_the_grid_is_seen_where_another_was_taken_back():
    table, row = Table({}, printed=True, wide=True), {}
    for column in range(1, 6):
        row[Cell(column, 2)] = [Tile(Colour.BLACK, Sides.E | Sides.W)]
        table.play((table.south, table.north)[column % 2], dict(row))
    within = {cell: row[cell] for cell in list(row)[:-1]}
    board = table.after(table.shoot.reach(table.north, [Cell(5, 2)], within))
    assert len(board.pieces) == 4
    within[Cell(2, 3)] = [Tile(Colour.WHITE, Sides.E)]
    table.play(table.north, dict(within))
    assert len(table.play(table.south, within | {Cell(5, 2): row[Cell(5, 2)]}).pieces) == 6


def test_after_a_knock_the_board_is_found_again_among_the_spares():
    table = Table({}, spares=STOCK + HANDS, wide=True)
    before = play(table, [1, 2])
    table.shoot.knock_camera(0.8)
    after = table.after()
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


def test_a_doubtful_tile_counts_if_it_was_seen_to_be_laid_and_a_fleck_beside_it_does_not():
    grid, laid, fleck = Grid.square((100, 100), 50, 0), Cell(0, 0), Cell(1, 0)
    spot = Spot(grid.to_picture(laid), 50, 0, Laying(0, None))
    board = BoardCandidate(grid, {laid: seen(1), fleck: seen(-1)})
    assert _as_witnessed(board, {laid: spot}).occupied == [laid]


def test_a_tile_that_is_drawn_into_a_gap_in_a_hand_stays_out_of_the_game():
    table = Table({}, spares=[(2, 4.9), (4, 4.9), (6, 4.9)], wide=True)
    play(table, [1, 2, 3])
    table.shoot.spares.pop(1)
    table.after(table.shoot.visit(table.north, [Stop((4, 4.9), 0.25)]), 1)
    assert faces(table.put_aside(table.north, (4, 4.9))) == faces_after(3)


def test_a_tile_that_only_its_arrival_vouches_for_is_not_read_away_again():
    grid, cell = Grid.square((100, 100), 40, 0), Cell(0, 0)
    spot = Spot(grid.to_picture(cell), 40, 0, Laying(0, None))
    doubted, plain = (
        _as_witnessed(BoardCandidate(grid, {cell: seen(lead)}), {cell: spot}).sightings[cell]
        for lead in (3, -3)
    )
    assert doubted.piece and not doubted.on_grid and plain.on_grid


@pytest.mark.parametrize(("strength", "empty"), [(0.89, 0.5), (0.2, -1)])
def test_a_cross_on_a_table_of_its_colour_is_one_tile_and_not_its_quarters(
    strength, empty, monkeypatch
):
    whole = Spot(np.array([100.0, 100]), 80, 0)
    quarters = [Spot(whole.centre + step, 40, 0) for step in ((20, 20), (-20, 20), (20, -20))]

    def read_alone(picture, frame, lesson):
        return seen(empty if frame.pitch((0, 0)) > 60 else -2)

    monkeypatch.setattr(census, "read_alone", read_alone)
    monkeypatch.setattr(census, "compare_alone", lambda *_: compared(9))
    marks = [(strength, whole), *((0.58, each) for each in quarters)]
    picture = np.zeros((200, 200, 3), np.uint8)
    assert census.Census(None)._confirmed(picture, picture, marks, clear_of=()) == [whole]


def test_a_knocked_grid_is_found_again_though_the_finder_misses_its_tiles(monkeypatch):
    table = Table(played(3), printed=(5, 5))
    monkeypatch.setattr(find_board, "_is_gemji", lambda *_: False)
    table.shoot.knock_camera(0.6)
    board = table.after()
    assert not table.watcher.blind and table.seen[-1] is not table.first
    assert (board.pieces, board.layout) == (table.first.pieces, table.first.layout)


@pytest.mark.parametrize(("cells", "degrees"), [((0.5, -0.4), 12), ((-2.3, 0.6), -24)])
def test_tiles_that_were_pushed_are_followed_though_the_finder_misses_them(
    monkeypatch, cells, degrees
):
    table = Table({}, wide=True)
    table.spread_cloth(1)
    table.after()
    before = play(table, [1, 2, 3, 4])
    monkeypatch.setattr(find_board, "_is_gemji", lambda *_: False)
    table.shoot.slide_board(cells, degrees)
    after = table.after()
    assert len(before.pieces) == 4 and after is not before
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


def test_tiles_that_were_turned_together_are_followed_though_they_still_read_alike(monkeypatch):
    table = Table({}, wide=True)
    before = play(table, [1, 2, 3, 4])
    monkeypatch.setattr(tracker, "_still_there", lambda held, _: set(held))
    table.shoot.slide_board((0.3, 0.3), 15)
    after = table.after()
    assert after is not before and after.pieces == before.pieces


def test_a_pushed_map_whose_strokes_read_anyhow_is_known_by_its_walls_and_pawns(monkeypatch):
    piles = laid_out()
    piles |= {cell: (*piles[cell], MOVES[1][1]) for cell in (Cell(2, 2), Cell(3, 5), Cell(5, 3))}
    table = Table(piles, wide=True)
    monkeypatch.setattr(relocate, "best_naming", lambda *_: None)
    table.shoot.slide_board((0.5, -0.4), 12)
    after = table.after()
    assert after is not table.first and after.pieces == table.first.pieces


def test_a_pushed_map_is_followed_though_only_its_walls_and_pawns_look_changed(monkeypatch):
    piles = laid_out()
    piles |= {cell: (*piles[cell], MOVES[1][1]) for cell in (Cell(2, 2), Cell(3, 5))}
    table = Table(piles, wide=True)
    pieces = table.first.pieces.items()
    plain = {c for c, piece in pieces if isinstance(piece, Standing) or piece == MOVES[1][1]}
    monkeypatch.setattr(Look, "changed", lambda _, grid, cells, share=0: plain & {*cells})
    monkeypatch.setattr(tracker, "knock_between", lambda *_: None)
    table.shoot.slide_board((0.5, -0.4), 12)
    after = table.after()
    assert after is not table.first and after.pieces == table.first.pieces


def test_tiles_that_have_slid_with_their_cloth_are_not_taken_to_be_under_a_head(monkeypatch):
    table = Table({}, wide=True)
    before = play(table, [1, 2, 3])
    monkeypatch.setattr(Look, "overhung", lambda _, grid, cells, deeply=False: set(cells))
    monkeypatch.setattr(Look, "new_surroundings", True)
    monkeypatch.setattr(Look, "new_table", False)
    table.shoot.slide_board((-3.4, 1.3), 15)
    after = table.after(seconds=3)
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


@pytest.mark.parametrize("stretch", [1.17, 1.25, 1.4])
def test_a_map_is_not_cut_by_the_grid_of_the_tile_that_lay_there_before(stretch):
    table = Table({}, wide=True)
    play(table, [1])
    reader = table.watcher._choice.tracker._reader
    reader.grid = Grid(reader.grid.homography @ np.diag([stretch, 1, 1]))
    table.shoot.lay(laid_out())
    assert len(table.after(seconds=3).pieces) == 49


@pytest.mark.parametrize(("strength", "tiles"), [(0.4, 0), (0.9, 1)])
def test_a_fleck_that_reads_as_a_stroke_is_no_tile_unless_the_finder_is_sure(
    monkeypatch, strength, tiles
):
    fleck = replace(seen(-2.5), strokes=(5, -5, -5, -5))
    monkeypatch.setattr(census, "read_alone", lambda *_: fleck)
    marks, picture = [(strength, Spot(np.zeros(2), 50, 0))], np.zeros((9, 9, 3), np.uint8)
    assert len(census.Census(None)._confirmed(picture, None, marks, clear_of=())) == tiles


def test_a_first_move_far_from_the_stock_is_waited_for_like_any_other():
    table = Table({}, spares=STOCK, wide=True)
    during = table.shoot.reach(table.south, [Cell(2, 2)], played(1), linger=0.4)
    assert table.first.pieces and not table.boards(during) and table.watcher.busy
    assert faces(table.after()) == faces_after(1)


@pytest.mark.parametrize(
    ("likeness", "came", "bared", "left"),
    [
        (Kind.BLACK, Kind.EMPTY, 1, 3),
        (Kind.BLACK, Kind.EMPTY, 6, 0),
        (Kind.COVERED, Kind.COVERED, 1, 3),
        (Kind.COVERED, Kind.EMPTY, 1, 0),
        (Kind.COVERED, Kind.EMPTY, 6, 0),
    ],
)
def test_a_faint_tile_goes_when_many_are_swept_away_and_one_stays_hidden_only_if_a_hand_came(
    likeness, came, bared, left, monkeypatch
):
    readings = [seen(-1, over=likeness)] * 3 + [seen(9)] * bared
    spots = [Spot(np.array([30.0 * (1 + n), 100]), 30, 0) for n in range(len(readings))]
    monkeypatch.setattr(census, "read_alone", lambda *_: readings.pop(0))
    monkeypatch.setattr(census, "compare_alone", lambda *_: compared(9, came))
    look = MotionGate(Frame(np.full((240, 320, 3), 40, np.uint8), 0)).look()
    assert census.Census(None)._gone(look, spots, look.picture) == spots[left:]


def test_a_map_that_is_still_being_laid_has_no_claim_against_the_whole_of_it():
    table = Table({}, wide=True)
    play(table, range(1, 4))
    piles = played(3)
    for row in (2, 3, 1, 4, 0):
        piles = {Cell(column, row): [MOVES[0][1]] for column in range(7)} | piles
        table.after(table.shoot.reach(table.south, [Cell(0, row), Cell(6, row)], piles), 1)
    choice = table.watcher._choice
    assert len(choice.tracker.memory.occupied) > 25 and choice._claim < claims.FLOOR


def test_a_map_that_lacks_an_edge_is_still_sought_though_two_have_laid_it_and_pawns_stand():
    table, whole, piles = Table({}, wide=True), laid_out(), {}
    table.shoot.pose[:2, 2] = (-1.4, -0.6)
    for turn, cell in enumerate([Cell(3, 2), Cell(4, 2), Cell(4, 3)]):
        piles[cell] = whole[cell]
        table.play((table.north, table.south)[turn % 2], dict(piles))
    for row in (2, 3, 1, 4, 5, 0):
        piles = {cell: whole[cell] for cell in whole if cell.row == row} | piles
        table.after(table.shoot.reach(table.south, [Cell(0, row), Cell(6, row)], piles), 1)
    table.after(table.shoot.reach(table.north, [Cell(3, 3)]))
    choice = table.watcher._choice
    assert len(choice.tracker.memory.floor) == 42 and choice._claim < claims.FLOOR


def test_a_map_that_is_put_where_a_game_lay_does_not_inherit_its_claim():
    table = Table({}, wide=True)
    play(table, range(1, 6))
    piles = laid_out()
    table.shoot.pose[:2, 2] = (-1.4, -0.6)
    board = table.after(table.shoot.reach(table.south, [Cell(3, 3)], piles), seconds=3)
    board = table.after(table.shoot.reach(table.north, [Cell(3, 3)]))
    assert len(board.pieces.keys() | board.doubts.keys()) == len(piles)


def test_a_map_that_the_census_overlooks_is_sought_when_many_tiles_turn_up(monkeypatch):
    table, piles = Table({}, wide=True), laid_out()
    play(table, [1])
    monkeypatch.setattr(census, "_marks_in", lambda *_: ([], False))
    table.shoot.lay(piles | played(1))
    board = table.after(seconds=0.4)
    assert len(board.pieces.keys() | board.doubts.keys()) == len(piles)


def test_a_map_that_the_census_overlooks_is_sought_on_another_table(monkeypatch):
    table, piles = Table({}, wide=True), laid_out()
    play(table, [1, 2, 3])
    monkeypatch.setattr(census, "_marks_in", lambda *_: ([], False))
    table.spread_cloth(0)
    table.shoot.pose[:2, 2] = (-4.4, -0.6)
    table.shoot.lay(piles)
    board = table.after(seconds=4)
    assert len(board.pieces.keys() | board.doubts.keys()) == len(piles)


@pytest.mark.parametrize(("change", "tiles"), [(-6, 0), (-1, 1)])
def test_a_plain_square_that_was_there_before_the_arm_came_is_no_new_tile(
    monkeypatch, change, tiles
):
    monkeypatch.setattr(census, "read_alone", lambda *_: replace(seen(-4), strokes=(5, -5, -5, -5)))
    monkeypatch.setattr(census, "compare_alone", lambda *_: compared(change, Kind.BLACK))
    marks, picture = [(0.9, Spot(np.zeros(2), 50, 0))], np.zeros((9, 9, 3), np.uint8)
    assert len(census.Census(None)._confirmed(picture, picture, marks, clear_of=())) == tiles


def test_a_map_that_is_swept_away_with_the_hands_beside_it_is_not_under_a_head(monkeypatch):
    table = Table(laid_out(), wide=True)
    monkeypatch.setattr(Look, "overhung", lambda _, grid, cells, deeply=False: set(cells))
    monkeypatch.setattr(Look, "new_surroundings", False)
    table.shoot.clear()
    board = table.after(seconds=3)
    assert len(table.first.pieces) == 49 and not (board.covered or board.pieces)


def test_a_printed_grid_is_given_up_on_another_table_though_few_of_its_cells_look_changed(
    monkeypatch,
):
    table = Table({}, printed=(5, 5), wide=True)
    monkeypatch.setattr(Look, "changed", lambda *_: set())
    monkeypatch.setattr(tracker, "knock_between", lambda *_: None)
    monkeypatch.setattr(Look, "new_view", False)
    table.room = replace(table.room, stage=replace(table.room.stage, mat=None))
    table.spread_cloth(0)
    assert table.first.grid and not table.boards(table.shoot.wait(3)) and table.watcher.blind


def test_a_lost_map_is_not_back_because_no_change_stands_out(monkeypatch):
    table = Table(laid_out(), wide=True)
    table.spread_cloth(0)
    table.after(seconds=3)
    assert table.watcher.blind
    for sign in ("new_view", "new_table", "new_surroundings"):
        monkeypatch.setattr(Look, sign, False)
    monkeypatch.setattr(Look, "changed", lambda *_: set())
    table.shoot.lay({Cell(3, 3): [Tile(Colour.WHITE, Sides.N)]})
    assert all(len(board.pieces) <= 1 for board in table.boards(table.shoot.wait(3)))


def test_a_printed_grid_is_not_turned_to_fit_the_cells_that_a_hand_leaves_in_view(monkeypatch):
    table = Table({Cell(2, 1): [Tile(Colour.WHITE, Sides.N | Sides.E)]}, printed=True)
    beliefs = table.watcher._choice.tracker.memory.beliefs
    ruled = {cell: each for cell, each in beliefs.items() if not each.piece}
    turned = BoardCandidate(table.watcher.grid.renamed(1, (0, 0)), ruled)
    with monkeypatch.context() as under_the_hand:
        under_the_hand.setattr(tracker.Tracker, "_askew", lambda *_: {Cell(0, 0)})
        under_the_hand.setattr(tracker, "relocated", lambda *_: turned)
        assert table.after(table.shoot.rest(table.south, (2, 2)), seconds=3).covered
    assert table.watcher.grid.farthest_from(turned.grid, [Cell(2, 2)]) > 1


@pytest.mark.parametrize(("columns", "rows", "found"), [(3, 2, False), (5, 4, True)])
def test_a_lost_map_is_not_found_in_a_stock_that_is_like_a_small_part_of_it(columns, rows, found):
    piles = laid_out()
    whole = Table(piles, wide=True).watcher._choice.tracker
    part = Table({cell: piles[cell] for cell in Extent(Cell(1, 1), columns, rows)}, wide=True)
    picture, held = next(part.shoot.wait(1)), whole.memory.contents()
    board = relocate.relocated(picture, whole.grid, held, 0, None, None, np.zeros_like(picture))
    assert (board is not None) == found


def test_tiles_that_one_arm_tipped_out_are_one_deed():
    reach = Reach(1, 0, 1, np.zeros((1, 1), np.uint8), 0, 0)
    heap = [Cell(0, 0), Cell(1, 0), Cell(1, 1), Cell(2, 1)]
    layings = {cell: Laying(order, reach) for order, cell in enumerate(heap)}
    assert claims.claim_by_play(layings, np.inf) == claims.FIRST_MOVE


def test_a_tile_is_found_under_the_arm_though_its_cell_seemed_neither_stirred_nor_changed(
    monkeypatch,
):
    table = Table({}, printed=(5, 5))
    play(table, [1, 2])
    for sign in ("touched", "changed"):
        monkeypatch.setattr(Look, sign, lambda *_: set())
    monkeypatch.setattr(census.Census, "update", lambda *_: census.Changes())
    assert faces(play(table, [3])) == faces_after(3)


def test_a_grid_that_fits_only_a_quarter_of_the_first_tile_is_given_up_at_the_second(monkeypatch):
    table = Table({}, wide=True)
    monkeypatch.setattr(tracker, "relocated", lambda *_: None)
    play(table, [1])
    held = table.watcher._choice.tracker
    quarter = Grid(held.grid.homography @ [[0.5, 0, 0.2], [0, 0.5, 0.2], [0, 0, 1]])
    held._reader.grid = quarter
    table.watcher._choice._earned = 2.5
    assert faces(play(table, [2])) == faces_after(2)
    assert table.watcher.grid.pitch((0, 0)) > 1.8 * quarter.pitch((0, 0))


def test_a_spare_tile_that_went_from_sight_in_one_game_is_not_expected_in_the_next():
    table = Table({}, wide=True)
    counted = table.watcher._choice._census
    place = table.shoot.pixel(table.shoot.spot(MOVES[0][0]))
    counted._unaccounted.append(Spot(place, table.shoot.tile_pixels, 0))
    table.after(table.shoot.reach(table.north, [Cell(2, 2)]))
    table.after(table.shoot.reach(table.south, [Cell(2, 2)], played(1), linger=3))
    assert table.watcher.tiles_laid == 1


def test_a_plain_first_tile_counts_though_little_of_its_place_looks_different(monkeypatch):
    table = Table({}, wide=True)
    monkeypatch.setattr(census, "FRESH", 1.0)
    monkeypatch.setattr(census, "square_in", lambda *_: None)
    places = census._changed_places
    monkeypatch.setattr(census, "_changed_places", lambda *given: places(*given[:-1], 0.15))
    assert faces(play(table, [1])) == faces_after(1)


def test_a_tile_is_seen_against_the_game_where_a_spare_one_was_wrongly_thought_to_lie(monkeypatch):
    table, follow = Table({}, wide=True), tracker.Tracker.follow
    play(table, [1, 2, 3, 4])
    ghost = table.shoot.pixel(MOVES[4][0])[None]
    monkeypatch.setattr(
        tracker.Tracker, "follow", lambda own, look, _, new: follow(own, look, ghost, new)
    )
    assert faces(play(table, [5])) == faces_after(5)


def test_an_empty_grid_is_sought_afresh_after_the_dark(monkeypatch):
    table = Table({}, printed=(5, 5), wide=True)
    assert table.after(table.shoot.blackout(2)).grid
    table.boards(table.shoot.blackout(2))
    monkeypatch.setattr(Look, "changed", lambda *_: set())
    for sign in ("new_view", "new_table"):
        monkeypatch.setattr(Look, sign, False)
    table.room = replace(table.room, stage=replace(table.room.stage, mat=None))
    table.spread_cloth(0)
    assert table.after().grid is None


def test_a_sheet_may_have_slid_if_all_its_tiles_look_changed_and_more_cells_than_by_a_move():
    held = Table({Cell(1, 2): [MOVES[0][1]], Cell(2, 2): [MOVES[1][1]]}, printed=(5, 5))
    following = held.watcher._choice.tracker
    tiles, bare = (
        following.memory.occupied,
        sorted(following.memory.board - following.memory.occupied),
    )
    assert following._has_slid({*tiles, *bare[:5]})
    assert not following._has_slid({*tiles, *bare[:2]})
    assert not following._has_slid({min(tiles), *bare[:6]})


@pytest.mark.parametrize("printed", [None, (5, 5)])
def test_a_pattern_that_a_little_one_has_built_gives_way_to_the_first_move(printed):
    table = Table({}, printed=printed, wide=True)
    little_one = table.shoot.seat((-1, 0))
    for at in product((-3, -4, -5), (1, 2, 3)):
        table.put_aside(little_one, at)
    assert faces(play(table, [1])) == faces_after(1)


def test_tiles_that_were_slid_are_found_by_their_looks_if_the_finder_has_only_some(monkeypatch):
    table, surveys, adopted = Table({}), relocate.surveys, []
    before = play(table, range(1, 6))

    def only_some(*arguments, **options):
        for found in surveys(*arguments, **options):
            kept = found.sightings.keys() - sorted(found.occupied)[:2]
            yield replace(found, sightings={cell: found.sightings[cell] for cell in kept})

    def noted(*arguments):
        adopted.append(relocate.relocated(*arguments))
        return adopted[-1]

    monkeypatch.setattr(relocate, "surveys", only_some)
    monkeypatch.setattr(tracker, "knock_between", lambda *_: None)
    monkeypatch.setattr(tracker, "relocated", noted)
    table.shoot.drag((0.5, 0.5), 0.2)
    assert table.after().pieces == before.pieces
    assert len(adopted[0].occupied) == len(before.pieces)
