"""Dealing, clearing up, and what else goes on at the table apart from play."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from models.synthetic.film import Stop
from referee.pieces import Cell, Extent, extent_of
from tests.referee.following.test_maze import laid_out
from tests.vision.motion.test_steadying import plain
from tests.vision.tiles.test_board_choice import MOVES, faces, faces_after, play, played
from tests.vision.tiles.test_weighing import seen
from tests.watched import Table, confetti
from vision.motion.gate import MotionGate
from vision.motion.look import Look
from vision.tiles import census, claims, relocate
from vision.tiles.beliefs import Beliefs
from vision.tiles.cutting import is_cut_wrongly
from vision.tiles.find_board import survey_grid
from vision.tiles.rivals import Rival, RivalSearch
from vision.tiles.spots import Laying, Spot, cells_of
from vision.tiles.visits import note_handfuls
from vision.watcher import Watcher


def put_down(table, player, places):
    def put():
        for at in places:
            table.put(at)

    return table.after(table.shoot.visit(player, [Stop(places[-1], 0.25, put)]), 1)


@pytest.mark.parametrize(("count", "dealers"), [(7, 2), (4, 1)])
def test_a_hand_that_was_dealt_gives_way_to_the_first_move_made_from_it(count, dealers):
    table = Table({}, wide=True)
    for column in range(count):
        put_down(table, (table.south, table.north)[column % dealers], [(column - 1, -1.4)])
    spare = table.shoot.spares[3]
    stops = [
        Stop(spare.at, 0.25, lambda: table.shoot.spares.remove(spare)),
        Stop(table.shoot.spot(MOVES[0][0]), 0.25, lambda: table.shoot.lay(played(1))),
    ]
    assert faces(table.after(table.shoot.visit(table.south, stops), 1)) == faces_after(1)
    assert faces(play(table, [2])) == faces_after(2)


def test_tiles_that_come_two_at_a_time_are_no_moves():
    arms = [object(), object()]
    spots = [Spot(np.zeros(2), 40, 0, Laying(n, arms[n // 2], 180.0 * (n // 2))) for n in range(4)]
    note_handfuls(spots)
    row = {Cell(n, 0): spot.laying for n, spot in enumerate(spots)}
    assert claims.claim_by_play(row, np.inf) < claims.FIRST_MOVE


def test_what_a_child_builds_beside_the_game_does_not_oust_it():
    table = Table({}, wide=True)
    before = play(table, [1, 2])
    for at in ((8, 1), (9, 1), (8, 2), (9, 2), (8, 3), (9, 3)):
        after = put_down(table, table.south, [at])
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


def test_nor_does_what_two_build_between_its_moves():
    table = Table({}, wide=True)
    layout = play(table, [1, 2, 3]).layout
    put_down(table, table.south, [(-4, 1)]), put_down(table, table.north, [(-5, 1)])
    before = play(table, [4])
    after = put_down(table, table.south, [(-5, 2)])
    assert (after.pieces, after.layout) == (before.pieces, layout)


def test_a_handful_that_is_dropped_anyhow_was_not_laid():
    table = Table({}, wide=True)

    def drop():
        for at, angle in (((7, 1), 0.1), ((8.5, 1.6), 0.75)):
            table.put(at)
            table.shoot.spares[-1] = replace(table.shoot.spares[-1], angle=angle)

    table.after(table.shoot.visit(table.south, [Stop((8, 1.3), 0.25, drop)]), 1)
    assert table.watcher.tiles_laid == 0


def test_a_game_that_is_swept_to_the_edge_of_the_picture_leaves_the_table_bare():
    table = Table({})
    table.spread_cloth(0, plain(120))
    table.after()
    play(table, range(1, 6))

    def sweep():
        table.shoot.lay({})
        for row in np.arange(0, 5, 0.7):
            table.put((3 + row % 0.6, 4.2 + row))

    board = table.after(table.shoot.visit(table.north, [Stop((3, 2), 0.25, sweep)]), 3)
    assert not board.covered


def test_what_seems_to_lean_over_tiles_that_still_show_hides_nothing(monkeypatch):
    block = {cell: [MOVES[0][1]] for cell in Extent(Cell(0, 1), 4, 3)}
    table = Table(block)
    table.spread_cloth(0, plain(120))
    table.shoot.lay(block)
    table.after()
    monkeypatch.setattr(MotionGate, "_looming", lambda gate: ~gate.latest.blank())
    left = dict(list(block.items())[2:])
    board = table.after(table.shoot.reach(table.south, [Cell(0, 1)], left), 3)
    assert len(board.pieces) == len(left) and not board.covered


def test_rows_that_two_people_deal_in_turn_are_hands_and_no_sign_of_play():
    table = Table({}, wide=True)
    for column in range(3):
        put_down(table, table.south, [(column, -1.4)])
        board = put_down(table, table.north, [(column, 5.4)])
    assert board.spare and (table.watcher.tiles_laid, table.watcher.tiles_set_out) == (6, 5)
    assert not play(table, [1]).spare and not play(table, [2]).spare
    assert table.watcher.tiles_laid - table.watcher.tiles_set_out == 2


def test_a_draw_between_the_first_two_moves_does_not_make_them_a_hand():
    table = Table({}, wide=True)
    play(table, [1])
    put_down(table, table.south, [(-3, -1.4)])
    board = play(table, [2])
    assert faces(board) == faces_after(2) and not board.spare


def test_a_map_that_is_cleared_away_beside_a_resting_hand_leaves_the_table_bare():
    stacks = laid_out()
    table = Table(stacks, wide=True)
    table.after(table.shoot.rest(table.north, (6, 6.3)), 3)
    for row in range(7):
        stacks = {cell: pile for cell, pile in stacks.items() if cell.row != 6 - row}
        board = table.after(table.shoot.reach(table.south, [Cell(5, 6 - row)], stacks), 3)
    assert len(board.covered) < 10 and not board.pieces


def plain_but_for_one_side(rng, shape, pitch):
    top = confetti(rng, shape, pitch)
    top[:, shape[1] // 4 :] = 130
    return top


def test_a_knock_that_is_first_seen_under_a_hand_is_made_up_for_when_it_goes(monkeypatch):
    table = Table({})
    table.spread_cloth(0, plain_but_for_one_side)
    table.after()
    before = play(table, range(1, 6))
    monkeypatch.setattr(relocate, "find_marks", lambda *_: [])
    monkeypatch.setattr(relocate, "slid", lambda *_: None)
    stops = [Stop((3.3, 3.6), 0.2, lambda: table.shoot.knock_camera(0.7)), Stop((3.3, 3.6), 5)]
    board = table.after(table.shoot.visit(table.south, stops), 3)
    assert (board.pieces, board.layout) == (before.pieces, before.layout)


def test_a_head_that_passes_for_bare_table_over_most_of_a_map_takes_no_tile_away():
    def sure(kind):
        return replace(seen(9, kind), ruled=-9)

    memory, cells = Beliefs(), set(Extent(Cell(0, 0), 7, 7))
    memory.absorb(dict.fromkeys(cells, sure(Kind.BLACK)), cells, cells)
    hidden = {cell for cell in cells if cell.row > 1}
    head = dict.fromkeys(hidden, sure(Kind.EMPTY)) | {Cell(3, 2): sure(Kind.COVERED)}
    for changed in (hidden, ()):
        memory.absorb(head, changed, changed)
        assert memory.covered == hidden and memory.occupied == cells


def test_one_who_deals_is_known_though_the_other_stands_their_tiles_on_edge():
    table = Table({}, wide=True)
    put_down(table, table.south, [(0, -1.4)])
    table.after(table.shoot.reach(table.north, [Cell(0, 5)]))
    assert put_down(table, table.south, [(1, -1.4)]).spare


def test_the_first_move_may_be_made_from_a_hand_that_lies_in_two_rows():
    table = Table({}, wide=True)
    for at in ((-3, -1), (-2, -1), (-2, 0)):
        put_down(table, table.south, [at])
    spare = table.shoot.spares[0]
    stops = [
        Stop(spare.at, 0.25, lambda: table.shoot.spares.remove(spare)),
        Stop(table.shoot.spot(MOVES[0][0]), 0.25, lambda: table.shoot.lay(played(1))),
    ]
    table.after(table.shoot.visit(table.south, stops), 1)
    assert faces(play(table, [2])) == faces_after(2)


@pytest.mark.parametrize("printed", [(5, 5), None])
def test_the_table_is_looked_at_anew_when_a_map_is_cleared_off_it(printed):
    table = Table({}, printed=printed, wide=True)
    table.shoot.pose[:2, 2] = -0.6
    stacks = laid_out()
    before = table.after(table.shoot.reach(table.south, [Cell(3, 3)], stacks), 3)
    for row in range(7):
        stacks = {cell: pile for cell, pile in stacks.items() if cell.row != row}
        board = table.after(table.shoot.reach(table.south, [Cell(3, row)], stacks), 3)
    assert len(before.pieces) > 45 and not board.pieces
    assert (board.grid and (board.grid.columns, board.grid.rows)) == printed
    assert board.layout > before.layout


@pytest.mark.parametrize(("row", "spare"), [(-1.8, True), (1, False), (5.8, False)])
def test_a_first_tile_that_is_laid_right_in_front_of_oneself_begins_a_hand(row, spare):
    table = Table({}, wide=True)
    board = put_down(table, table.south, [(2, row)])
    assert len(board.pieces) == 1 and board.spare == spare


def test_a_tile_that_comes_among_old_ones_is_spare_until_another_seat_answers_it():
    table = Table({}, spares=[(0.2, 0.4), (3.6, 0.3)], wide=True)
    board = play(table, [1])
    assert faces(board) == faces_after(1) and board.spare
    assert not play(table, [2]).spare


def test_fingers_that_rest_on_a_map_when_it_is_found_are_not_learnt_as_bare_table():
    table = Table(laid_out(), wide=True)
    table.after(table.shoot.rest(table.north, (3, 6.3)), 3)
    table.watcher = Watcher()
    assert table.after().covered
    board = table.after(table.shoot.reach(table.south, [Cell(3, 5)]), 3)
    assert len(board.pieces) + len(board.unknown) >= 49


def test_an_arm_is_not_credited_with_a_first_tile_that_was_overlooked(monkeypatch):
    table = Table({}, wide=True)
    with monkeypatch.context() as patched:
        patched.setattr(census.Census, "_confirmed", lambda *_, **__: [])
        patched.setattr(RivalSearch, "_laid_out", lambda *_: None)
        assert not play(table, [1]).pieces
    table.seen.clear()
    table.after(table.shoot.reach(table.north, [MOVES[0][0], MOVES[1][0]], played(2)), 1)
    board = next(each for each in table.seen if each.arms)
    assert len(board.pieces) == 2 and len(board.arms[0].cells & board.pieces.keys()) == 1


def test_a_first_tile_that_a_head_hides_has_not_moved_to_its_like_among_the_spares(monkeypatch):
    table = Table({}, wide=True)
    twin = table.room.stage.loose(np.random.default_rng(0), np.array([7, 2.0]), MOVES[0][1])
    table.shoot.spares.append(replace(twin, angle=0))
    table.after()
    play(table, [1])
    place = table.watcher.grid.to_picture([Cell(0, 0)])
    with monkeypatch.context() as patched:
        patched.setattr(Look, "new_surroundings", True)
        patched.setattr(Look, "new_table", False)
        table.after(table.shoot.rest(table.north, (2, 1)), 3)
    assert np.abs(table.watcher.grid.to_picture([Cell(0, 0)]) - place).max() < 5


@pytest.mark.parametrize(("cell_tiles", "wrongly"), [(1.0, False), (1.45, True)])
def test_a_grid_is_too_coarse_if_its_cells_hold_two_tiles_each(cell_tiles, wrongly):
    spots = [Spot(np.array(cell) * 40.0, 40, 0) for cell in Extent(Cell(0, 0), 7, 2)]
    grid = Grid.square(np.array([0.0, 0.0]), 40 * cell_tiles, 0)
    occupied = set(cells_of(grid, spots))
    memory = Mock(printed=None, occupied=occupied, playing_area=occupied)
    assert is_cut_wrongly(Mock(grid=grid, memory=memory), [], spots) == wrongly


@pytest.mark.parametrize(
    ("seats", "one"),
    [
        ((0, None), True),
        ((None, None), False),
        ((0, None, 180), False),
        ((88, 99, 93, 93, 143), True),
        ((88, 143, 93, 140), False),
    ],
)
def test_an_arm_that_did_not_show_or_went_astray_is_no_second_person(seats, one):
    assert claims.is_one_persons([Laying(n, None, seat) for n, seat in enumerate(seats)]) == one


def test_tiles_that_are_added_to_a_hand_under_a_head_leave_it_spare():
    table = Table({}, wide=True)
    assert put_down(table, table.south, [(2, -1.8)]).spare
    table.put((3, -1.8))
    board = table.after(seconds=3)
    assert len(board.pieces) == 2 and board.spare


def test_a_tile_that_seems_to_stay_does_not_keep_the_grid_of_a_map_that_has_gone():
    table = Table(stacks := laid_out(), wide=True)
    before = table.first
    for row in range(7):
        stacks = {c: pile for c, pile in stacks.items() if c.row != row or c == Cell(0, 0)}
        board = table.after(table.shoot.reach(table.south, [Cell(3, row)], stacks), 3)
    assert board.layout > before.layout and not board.pieces


def test_a_game_that_two_have_played_stays_one_though_who_laid_its_tiles_is_forgotten():
    table = Table({}, wide=True)
    play(table, [1, 2])
    choice = table.watcher._choice
    first, second = choice._census.spots
    first.laying, second.laying = None, replace(second.laying, among_old=True)
    assert not choice.holds_spares


@pytest.mark.parametrize(("column", "spare"), [(1, False), (2, True)])
def test_two_who_draw_from_one_heap_do_not_answer_each_other(column, spare):
    tiles = {Cell(n * column, 0): Laying(n, None, 180.0 * n, among_old=True) for n in (0, 1)}
    assert claims.are_spare(tiles, []) == spare


def test_a_tile_that_is_laid_before_oneself_does_not_oust_a_first_move():
    table = Table({}, wide=True)
    before = play(table, [1])
    after = put_down(table, table.south, [(7, -1.8)])
    assert (after.pieces, after.layout) == (before.pieces, before.layout)


def test_a_row_that_one_person_leads_onto_the_printed_grid_is_no_first_move():
    table = Table({}, printed=(5, 5), wide=True)
    put_down(table, table.south, [(-1, 2)])
    assert put_down(table, table.south, [(0, 2)]).spare


def test_a_tile_beside_the_printed_grid_is_no_play_on_it():
    table = Table({}, printed=(5, 5), wide=True)
    put_down(table, table.south, [(-1, 2)])
    assert table.watcher._choice._claim == claims.PRINTED_GRID


def test_a_board_keeps_no_more_of_its_claim_than_it_has_tiles_left():
    table = Table({}, wide=True)
    play(table, [1, 2, 3])
    table.after(table.shoot.reach(table.south, [MOVES[2][0]], played(2)))
    assert table.watcher._choice._claim == claims.SECOND_MOVE


def test_a_tile_that_is_drawn_into_a_hand_ousts_no_young_game(monkeypatch):
    monkeypatch.setattr(claims, "most_for", lambda *_: claims.PROVEN)  # The hand happens to fit.
    table = Table({}, wide=True)
    for column in range(4):
        put_down(table, table.south, [(column, -1.4)])
    table.play(table.south, played(1))
    before = table.play(table.south, played(2))
    table.play(table.south, played(3))
    after = put_down(table, table.south, [(3, -0.4)])
    assert after.layout == before.layout and faces(after) == faces_after(3)


@pytest.mark.parametrize(("at", "spare"), [((2, 2), False), ((2.3, 2.1), True)])
def test_a_first_tile_that_pays_a_printed_grid_no_heed_is_no_move(at, spare):
    table = Table({}, printed=(5, 5))
    board = put_down(table, table.south, [at])
    assert board.grid and len(board.pieces | board.doubts) and board.spare == spare


@pytest.mark.parametrize("places", [[(2, 2), (3, 2)], [(2, 2), (2, -0.5)], [(-11.2, 2)]])
def test_tiles_that_come_together_or_at_the_edge_of_the_picture_are_spare(places):
    table = Table({}, wide=True)
    assert put_down(table, table.south, places).spare


def test_one_stray_arm_does_not_make_a_game_of_a_dealt_row():
    row = {Cell(n, 0): Laying(n, None, seat) for n, seat in enumerate((200, 190, 195, 115))}
    assert claims.claim_by_play(row, np.inf) < claims.FIRST_MOVE


def test_a_printed_grid_that_was_overlooked_is_found_while_hands_are_dealt(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(RivalSearch, "_laid_out", lambda *_: None)
        table = Table({}, printed=(5, 5), wide=True)
    monkeypatch.setattr(RivalSearch, "_worth_a_search", lambda search, *_: search.afresh)
    assert table.first.grid is None
    put_down(table, table.south, [(-3, -1.6), (-2, -1.6)])
    board = table.after(table.shoot.reach(table.south, [Cell(2, 2)]))
    assert (board.grid.columns, board.grid.rows) == (5, 5)


@pytest.fixture
def seeming_covered(monkeypatch):
    """A game whose tiles were cleared away, and are thought to lie under something."""
    table = Table({}, wide=True)
    play(table, range(1, 6))
    memory, under_hand = table.watcher._choice.tracker.memory, Beliefs._under_hand
    tiles = set(memory.occupied)
    monkeypatch.setattr(
        Beliefs,
        "_under_hand",
        lambda own, *rest: tiles if own is memory else under_hand(own, *rest),
    )
    monkeypatch.setattr(MotionGate, "_looming", lambda gate: gate.latest.blank())
    assert not table.after(table.shoot.reach(table.south, [Cell(3, 3)], {}), 3).pieces
    return table


def test_a_game_that_only_seems_covered_gives_way_to_the_next(seeming_covered):
    board = play(seeming_covered, [1, 2])
    assert faces(board) == faces_after(2) and not board.covered


def test_but_not_to_what_one_person_lays_beside_it(seeming_covered, monkeypatch):
    monkeypatch.setattr(claims, "most_for", lambda *_: claims.PROVEN)
    layout = seeming_covered.latest.layout
    for at in ((-2, 3), (-2, 4), (-1, 4), (-1, 3)):
        assert put_down(seeming_covered, seeming_covered.south, [at]).layout == layout


@pytest.mark.parametrize(
    ("seat", "toward", "spare"), [(240, 5, True), (240, 1, False), (0, 5, False)]
)
def test_a_hand_at_the_edge_stays_one_persons_though_a_short_arm_points_astray(seat, toward, spare):
    row = {Cell(n, 0): Laying(n, None, each, toward) for n, each in enumerate((180, seat))}
    assert claims.are_spare(row, []) == spare


def test_a_map_is_known_to_have_gone_though_it_was_found_anew_when_half_cleared(monkeypatch):
    def found_anew(held, look, _changes):
        monkeypatch.undo()
        return Rival(survey_grid(look.picture, held.tracker.grid, whole, None), claims.BLOCK)

    table = Table(stacks := laid_out(), wide=True)
    choice, whole = table.watcher._choice, extent_of(table.first.pieces, ring=1)
    for row in range(7):
        stacks = {cell: pile for cell, pile in stacks.items() if cell.row != row}
        if row == 4:
            monkeypatch.setattr(choice._rivals, "better_than", found_anew)
        board = table.after(table.shoot.reach(table.south, [Cell(3, row)], stacks), 3)
        assert board.layout == table.first.layout + (row == 6)
