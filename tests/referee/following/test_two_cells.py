"""A pawn that shows on two cells, or on none for sure."""

import pytest

from referee.notation import parse_cell
from referee.pieces import Standing
from tests.referee.following.test_faint_pawns import faintly
from tests.referee.following.test_maze import WALLS, arranged, black, laid_out, put, walk, walled
from tests.referee.simulated import Table, brief, cells, tile


@pytest.mark.parametrize(("foot", "top"), [(0.15, 0.75), (0.55, 1.0)])
def test_a_pawn_that_also_shows_on_the_next_tile_is_told_on_the_legal_one(foot, top):
    both = {"doubts": faintly("c4", foot) | faintly("c5", top), "also_changed": cells("c4 c5")}
    assert walk(arranged("c2 g1", "e7 a7"), 1, "c2-c5", **both) == ["1 c2-c4"]


@pytest.mark.parametrize(("player", "told"), [(2, ["turn c5-c3"]), (1, [])])
def test_half_a_sign_of_a_pawn_that_has_surely_left_is_enough_only_out_of_turn(player, told):
    move = {1: "d7-c3", 2: "c5-c3"}[player]
    assert walk(arranged("d7 g1", "c5 a7"), player, move, doubts=faintly("c3", 0.4)) == told


def test_a_wall_that_is_read_as_a_pawn_has_not_come_from_a_stack_that_looks_untouched():
    table = Table(None, laid_out(), grid=False)
    table.look(), put(table, 1, "d4")
    put(table, 2, "g5", misread={parse_cell("g5"): Standing()}, wait=5)
    assert brief(table.log, ["illegal"]) == []


def test_a_move_out_of_turn_is_called_though_what_is_left_of_the_other_stack_does_not_show():
    table, unseen = walled(), {"misread": {parse_cell("g1"): black("NS")}}
    told = walk(table, 1, "g1-g3", **unseen) + walk(table, 2, "a7-a5", **unseen)
    assert told == ["1 g1-g3", "2 a7-a5"]
    assert walk(table, 2, "a5-c5", **unseen) == ["turn a5-c5"]


def test_walls_whose_strokes_can_only_be_guessed_hold_up_no_call():
    table = walled()
    half = {tile("EW"): 0.6, black("NS"): 0.4}
    guessed = dict.fromkeys(map(parse_cell, WALLS[:2]), half)
    table.look(doubts=guessed)
    assert walk(table, 2, "a7-a5", doubts=guessed) == ["turn a7-a5"]


@pytest.mark.parametrize(("player", "told"), [(1, ["turn a5-c5"]), (2, [])])
def test_a_phantom_may_be_a_turn_that_was_overlooked_unless_the_arm_is_on_turn(player, told):
    table, phantom = walled(), {"misread": {parse_cell("f3"): Standing()}}
    walk(table, 1, "g1-g3", also_changed=cells("f3"), **phantom)
    walk(table, 2, "a7-a5", changed=cells("a7 a5"), **phantom)
    assert walk(table, player, "a5-c5", changed=cells("a5 c5"), **phantom) == told


@pytest.mark.parametrize(("top", "foot"), [("f5", 0.45), ("g6", 0.45), ("g6", 0.6)])
def test_nobody_is_accused_of_the_top_of_a_pawn_whose_foot_half_shows(top, foot):
    """There is a wall on g6."""
    table, over = arranged("g3 c1", "e7 a7"), parse_cell(top)
    piles = {"g3": (black("NS"),), "g5": (black("NS"), Standing()), top: table.piles[over]}
    faults = {"doubts": faintly("g5", foot), "misread": {over: Standing()}, "also_changed": [over]}
    table.reach(1, piles, wait=5, **faults)
    assert brief(table.log, ["illegal"]) == []


def test_a_pawn_that_was_told_on_the_wrong_one_of_two_cells_may_walk_on_from_the_right_one():
    table, both = walled(f1="N"), {"doubts": faintly("f2", 0.48) | faintly("f1", 0.9)}
    assert walk(table, 1, "g1-f2", also_changed=cells("f1 e1 g2"), wait=3, **both) == ["1 g1-f1"]
    assert walk(table, 2, "a7-c7", **both) == ["2 a7-c7"]
    told = walk(table, 1, "f2-f4", also_changed=cells("f1"), doubts=faintly("f1", 0.17))
    assert told[-1] == "1 f2-f4" and brief(table.log, ["illegal"]) == []


@pytest.mark.parametrize("counted", [1, 3])
def test_a_miscounted_stack_that_nobody_touched_is_not_where_a_pawn_came_from(counted):
    table = arranged("g1 g1 g5", "e7 a7")
    stack, g5 = {parse_cell("g1"): Standing(counted)}, parse_cell("g5")
    table.look(misread=stack, also_changed=cells("g1"))
    table.look(misread=stack, doubts=faintly("g5", 0.1), also_changed=[g5], wait=3)
    stood_up = {"arms": [table.arm(1, [g5])], "also_changed": [g5]}
    table.look(misread=stack | {g5: Standing(2)}, wait=5, **stood_up)
    assert brief(table.log, ["illegal"]) == []


def test_a_stack_that_was_counted_short_all_along_is_not_blamed_for_anothers_move():
    table, short = arranged("g1 g1 c2", "c5 a7"), {parse_cell("g1"): Standing()}
    table.look(misread=short, also_changed=cells("g1"))
    assert walk(table, 1, "c2-c4", misread=short) == ["1 c2-c4"]
    lingering = {"misread": short | {parse_cell("c5"): Standing()}, "changed": cells("c5 e5")}
    walk(table, 2, "c5-e5", wait=5, **lingering)
    assert brief(table.log, ["illegal"]) == []
