"""Moves that are taken back, toys, pointing fingers, and people and maps that change sides."""

import pytest

from referee.notation import parse_cell
from referee.pieces import Arm, Colour, Standing
from tests.referee.following.test_maze import WALLS, laid_out, put, walk, walled
from tests.referee.following.test_roots import lay, opened
from tests.referee.simulated import Table, brief, cells, tile


def test_the_last_two_tiles_are_taken_back_in_one_handful():
    table = opened()
    assert lay(table, 2, "d2 -", "c2 -") == ["undone d2 W", "undone c2 NE"]
    assert lay(table, 1, "c2 NW") == ["1 c2 NW"]


def test_an_earlier_tile_is_still_disturbed_if_the_last_stays():
    assert lay(opened(), 1, "c2 -") == ["disturbed c2"]


def test_a_parent_takes_back_one_wall_after_another_and_is_followed_at_once():
    table = walled()
    for name in WALLS[:-4:-1]:
        assert walk(table, 1, f"{name}-", wait=0.5) == [f"undone wall {name}"]


def test_on_a_bare_table_two_tiles_that_a_parent_lifts_quickly_are_no_mistake_of_the_referees():
    table = Table(grid=False)
    table.look()
    for number, move in enumerate(("c3 NS", "c4 S", "c2 NE", "d2 W", "b3 NW")):
        lay(table, number % 2 + 1, move)
    told = lay(table, 2, "b3 -", wait=0) + lay(table, 2, "d2 -", wait=3)
    assert told == ["undone d5 NW", "undone f4 W"]


@pytest.mark.parametrize("player", [1, 2])
def test_a_toy_that_stands_on_the_map_is_no_pawn_while_none_has_left_its_place(player):
    table = walled()
    assert put(table, player, "a3", Standing()) == []
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]
    assert walk(table, 2, "a7-a5") == ["2 a7-a5"]
    assert walk(table, player, "a3-") == []


@pytest.mark.parametrize("pawn", ["g1-g3", "a7-a5"])
def test_either_corner_may_open_once_the_map_has_been_turned_half_round(pawn):
    table = walled()
    table.north, table.seats = 180, (0, 180)
    table.look()
    assert walk(table, 1, pawn) == [f"1 {pawn}"]


def test_two_who_swap_chairs_among_the_walls_keep_their_pawns():
    table = Table(None, laid_out(), grid=False)
    table.look()
    for number, name in enumerate(WALLS):
        table.seats = (0, 180) if number >= 4 else table.seats
        put(table, number % 2 + 1, name)
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]


def test_two_who_swap_chairs_are_known_by_their_arms_after_a_move_each():
    table = opened()
    table.seats = table.seats[::-1]
    assert lay(table, 1, "b3 NW") + lay(table, 2, "b4 S") == ["1 b3 NW", "2 b4 S"]
    assert table.follower.question is None
    assert lay(table, 2, "d4 N") == ["1 draw", "2 d4 N"]
    assert lay(table, 1, "a4 N") == ["parity a4 N"]


def test_the_first_wall_is_not_laid_by_the_finger_that_points_at_its_place():
    table, d4 = Table(None, laid_out(), grid=False), cells("d4")
    table.look()
    table.piles[parse_cell("d4")] += (tile("EW"),)
    table.look(arms=[table.arm(player, d4) for player in (2, 1, 2)])
    assert put(table, 2, "a1") == ["2 wall a1"]
    assert table.follower.question is None


def test_nor_is_a_first_tile_that_shows_only_when_the_finger_goes():
    table, c3 = Table(), cells("c3")
    table.look()
    for player in (2, 1):
        table.look(arms=[table.arm(player, c3)], covered=cells("c3 c4"))
    assert lay(table, 2, "c3 NS") == ["1 c3 NS"]
    assert abs(table.log[-1]["bearing"] - table.seats[0]) < 20


def test_black_tiles_laid_in_turn_are_a_game_though_the_first_showed_only_with_the_second():
    table = Table(piles={parse_cell("c3"): (tile("NS", Colour.BLACK),)}, grid=False)
    table.piles[parse_cell("c4")] = (tile("S", Colour.BLACK),)
    table.look(changed=cells("c4"), arms=[Arm(0, cells("c4 c5"))])
    told = brief(table.reach(1, {"c2": (tile("NE", Colour.BLACK),)}))
    assert told == ["1 e5 NS", "2 e6 S", "1 e4 NE"]


def test_three_tiles_of_five_are_taken_back_in_one_handful():
    table = opened()
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]
    told = lay(table, 2, "b3 -", "d2 -", "c2 -", wait=9)
    assert told == ["undone b3 NW", "undone d2 W", "undone c2 NE"]


def test_the_latest_tiles_may_have_been_swept_off_and_come_back_in_another_order():
    table = opened()
    assert lay(table, 2, "d2 -", "c2 -") == ["undone d2 W", "undone c2 NE"]
    assert lay(table, 1, "d2 W", wait=3) == []
    assert lay(table, 1, "c2 NE") == ["1 c2 NE", "2 d2 W"]


@pytest.mark.parametrize(("white", "told"), [(0.55, []), (0.99, ["disconnected e5 N"])])
def test_what_is_neither_black_nor_white_is_a_toy(white, told):
    odds = {tile("N"): white, tile("N", Colour.BLACK): 1 - white}
    assert lay(opened(), 1, "e5 N", doubts={parse_cell("e5"): odds}) == told


def test_the_corner_of_a_pad_has_not_changed_a_tile_into_a_blank():
    assert lay(opened(), 1, "c3") == []
    assert lay(opened(), 1, "c3", colour=Colour.BLACK) == ["disturbed c3"]
