"""Pieces that are swept off the table, and put back."""

from itertools import permutations

import pytest

from referee.commands import Accept, NewGame
from referee.notation import parse_cell
from referee.pieces import Standing
from referee.placement import Placement
from tests.referee.following.test_maze import WALLS, arranged, put, walk, walled
from tests.referee.following.test_roots import lay, opened
from tests.referee.simulated import brief, cells

TILES = ("c3 NS", "c4 S", "c2 NE", "d2 W")


def swept(table, names, wait=9):
    return lay(table, 2, *(f"{name} -" for name in names.split()), wait=wait)


@pytest.mark.parametrize("order", [*permutations(TILES)])
def test_a_whole_game_is_put_back_in_any_order_by_anybody(order):
    table = opened()
    assert swept(table, "c3 c4 c2 d2") == ["cleared", "upset"]
    told = [lay(table, 2, each, wait=9) for each in order]
    assert told == [[], [], [], ["table-matches"]]
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]
    assert brief(table.log, ["game"]) == ["game"]


def test_or_in_another_place_and_after_a_restart():
    table = opened()
    swept(table, "c3 c4 c2 d2")
    table.restart()
    table.placement, table.layout = Placement(1, 9, 3), 1
    table.look()
    assert [told for each in TILES[::-1] for told in lay(table, 1, each)] == ["table-matches"]
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_a_new_game_that_opens_like_the_last_is_told_once_it_differs():
    table = opened()
    swept(table, "c3 c4 c2 d2")
    assert lay(table, 1, "c3 NS") == []
    assert lay(table, 2, "b3 W") == ["1 c3 NS", "2 b3 W"]


def test_or_at_once_if_a_new_game_was_asked_for():
    table = opened()
    swept(table, "c3 c4 c2 d2")
    table.command(NewGame())
    assert lay(table, 1, "c3 NS") == ["1 c3 NS"]


@pytest.mark.parametrize("order", [*permutations(["c4 S", "d2 W"])])
def test_the_latest_tile_is_not_taken_back_if_an_older_one_went_with_it(order):
    table = opened()
    assert swept(table, "c4 d2") == ["upset"]
    assert set(table.follower.must_match) == cells("c4 d2")
    assert [lay(table, 1, each, wait=9) for each in order] == [[], ["table-matches"]]
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_a_tile_that_was_pushed_onto_another_cell_is_no_foul():
    table = opened()
    assert lay(table, 2, "c4 -", "d2 -", "e5 S", wait=9) == ["upset"]
    assert lay(table, 2, "d2 W", wait=9) == []
    assert lay(table, 2, "e5 -", "c4 S") == ["table-matches"]


@pytest.mark.parametrize("order", [*permutations(["c4 E", "d2 W"])])
def test_one_that_is_put_back_turned_is_pointed_out_once_all_are_there(order):
    table = opened()
    swept(table, "c4 d2")
    assert [lay(table, 1, each) for each in order] == [[], ["disturbed c4"]]
    assert lay(table, 1, "c4 S") == ["restored", "table-matches"]


def test_players_who_cannot_find_a_tile_play_on_without_it():
    table = opened()
    swept(table, "c4 d2")
    lay(table, 1, "d2 W")
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]
    assert not table.follower.must_match


def test_or_accept_the_table_as_it_is():
    table = opened()
    swept(table, "c4 d2")
    assert brief(table.command(Accept())) == ["corrected"]
    assert set(table.follower.history.position.tiles) == cells("c3 c2")


def test_walls_and_a_stack_are_put_back_in_any_order():
    table = walled()
    lying = {name: table.piles[parse_cell(name)] for name in (*WALLS[-3:], "g1")}
    assert brief(table.reach(1, {name: pile[:1] for name, pile in lying.items()}, wait=9)) == [
        "upset"
    ]
    for name in (WALLS[-1], WALLS[-3], WALLS[-2]):
        assert put(table, 1, name, wait=9) == []
    assert put(table, 2, "g1", Standing(3)) == ["table-matches"]
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]


def test_traces_of_stacks_that_were_swept_off_with_the_walls_are_no_new_set_up():
    table, homes = walled(), ("g1", "a7")
    swept = {name: table.piles[parse_cell(name)][:1] for name in (*WALLS, *homes)}
    traces = {parse_cell(name): {swept[name][0]: 0.6, Standing(3): 0.4} for name in homes}
    assert brief(table.reach(1, swept, doubts=traces, wait=9)) == ["upset"]


def test_pawns_that_fade_from_sight_one_after_another_have_not_been_swept_off():
    table = arranged("d4 e2 g1", "b5 c3 a7")
    told = walk(table, 1, "d4-", wait=25) + walk(table, 1, "e2-", wait=25)
    assert told and "upset" not in told


def test_a_pawn_that_could_leave_is_not_out_for_being_the_last_to_come_back():
    table = arranged("b6 d4 g1", "c3 e5 a7")
    assert walk(table, 1, "b6-", "d4-", "c3-", wait=9) == ["upset"]
    assert walk(table, 1, "-d4", wait=9) + walk(table, 1, "-c3", wait=9) == []
    assert walk(table, 1, "-b6") == ["table-matches"]
