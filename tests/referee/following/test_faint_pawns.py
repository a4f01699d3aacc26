"""Pawns and walls of Maze that hardly show: what is still told, and what is not made up."""

from dataclasses import replace

import pytest

from referee.commands import Correct
from referee.notation import parse_cell
from referee.pieces import Arm, Standing
from referee.placement import Placement
from tests.referee.following.test_maze import (
    WALLS,
    arranged,
    black,
    laid_out,
    lifted,
    put,
    walk,
    walled,
)
from tests.referee.simulated import Table, brief, cells, tile


def faintly(name, chance):
    return {parse_cell(name): {Standing(): chance, black("NS"): 1 - chance}}


def test_a_pawn_that_is_half_seen_has_come_from_the_stack_that_changed():
    table, miscounted = walled(), {parse_cell("g1"): Standing(3)}
    assert walk(table, 1, "g1-g3", doubts=faintly("g3", 0.47), misread=miscounted) == ["1 g1-g3"]


def test_a_faint_pawn_is_not_moved_on_for_the_sake_of_a_better_fit():
    table, faint = walled(), faintly("g3", 0.47)
    walk(table, 1, "g1-g3", doubts=faint)
    walk(table, 2, "a7-a5", doubts=faint)
    miscounted = {parse_cell("g1"): Standing(2)}
    assert walk(table, 1, "g1-f2", doubts=faint, misread=miscounted) == ["1 g1-f2"]


@pytest.mark.parametrize(("chance", "told"), [(0.85, ["no-path d7-d4"]), (0.6, [])])
def test_a_pawn_that_has_surely_left_and_can_be_nowhere_else_need_not_show_for_sure(chance, told):
    assert walk(arranged("d7 g1", "c5 a7"), 1, "d7-d4", doubts=faintly("d4", chance)) == told


@pytest.mark.parametrize(("move", "told"), [("c5-c3", ["turn c5-c3"]), ("g1-c3", [])])
def test_only_a_move_out_of_turn_is_a_foul_wherever_the_pawn_came_down(move, told):
    assert walk(arranged("d7 g1", "c5 a7"), 1, move, doubts=faintly("c3", 0.65)) == told


def test_no_win_is_told_later_for_a_pawn_that_was_all_but_seen_to_foul():
    table, faint = arranged("b7", "c5 f2"), faintly("e3", 0.9)
    assert walk(table, 1, "b7-e3", doubts=faint) == []
    assert brief(table.look(doubts=faint, arms=[table.arm(2, cells("c5"))])) == ["cannot-see"]


def test_no_walk_is_made_of_a_mere_trace_while_the_pawn_all_but_shows_on_a_wall():
    on_wall = {parse_cell("a2"): {Standing(): 0.8, tile("EW"): 0.2}}
    table, unsure = walled(), on_wall | faintly("f2", 0.1)
    stack = {"g1": (black("NS"), Standing(2)), "f2": table.piles[parse_cell("f2")]}
    changes = stack | {"a2": (*table.piles[parse_cell("a2")], Standing())}
    assert brief(table.reach(1, changes, doubts=unsure, also_changed=cells("f2"))) == []


def test_a_count_that_was_changed_to_excuse_one_walk_accuses_no_later_one():
    table, unsure = walled(), {parse_cell("f1"): {black("N"): 0.9, black("NS"): 0.1}}
    table.look(doubts=unsure)
    assert walk(table, 1, "g1-f1") == ["1 g1-f1"]


def test_a_foul_is_put_right_though_the_tile_that_it_stood_on_now_reads_otherwise():
    table = arranged("d4 g1", "c5 a7")
    assert walk(table, 2, "c5-c3") == ["turn c5-c3"]
    assert walk(table, 2, "c3-c5", misread={parse_cell("c3"): black("NES")}) == ["restored"]


def test_a_pawn_that_fell_out_of_sight_and_is_stood_up_again_was_not_taken_back():
    table = arranged("d4 g1", "c5 a7")
    table.command(Correct("e4", "1"))
    assert walk(table, 1, "d4-e4") == ["1 d4-e4"]
    table.reach(
        2,
        {"e4": table.piles[parse_cell("e4")]},
        misread={parse_cell("e4"): black("N")},
        changed=cells("e4"),
    )
    assert brief(table.reach(2, {"e4": table.piles[parse_cell("e4")]}, changed=cells("e4"))) == []


def test_a_pawn_that_is_likely_two_tiles_away_has_not_fallen_there_though_no_arm_was_seen():
    table = walled()
    assert walk(table, 1, "g1-g3") + walk(table, 2, "a7-a5") == ["1 g1-g3", "2 a7-a5"]
    assert walk(table, None, "g3-e3", doubts=faintly("e3", 0.9)) == ["1 g3-e3"]


def test_a_pawn_whose_shadow_stays_behind_has_not_come_back_when_it_leaves_by_its_exit():
    table, shadow = arranged("c5 g1", "e4 a4"), {"misread": {parse_cell("c5"): Standing()}}
    assert walk(table, 1, "c5-b6", **shadow) == ["1 c5-b6"]
    assert walk(table, 2, "e4-e2", **shadow) == ["2 e4-e2"]
    assert walk(table, 1, "b6-", **shadow) == ["1 b6-out"]


@pytest.mark.parametrize(("amiss", "told"), [("c3 d5", ["no-path a7-a4"]), ("c3 d5 e3", [])])
def test_nobody_is_accused_while_three_cells_are_unlike_the_game(amiss, told):
    table, phantoms = walled(), dict.fromkeys(cells(amiss), Standing())
    table.look(misread=phantoms, changed=())
    walk(table, 1, "g1-g3", misread=phantoms, changed=cells("g1 g3"))
    assert walk(table, 2, "a7-a4", misread=phantoms, changed=cells("a7 a4")) == told


def test_a_pawn_that_stands_elsewhere_has_not_fallen_on_the_misread_tile_that_it_left():
    table = arranged("d4 g1", "c5 a7")
    assert walk(table, 2, "c5-c3", misread={parse_cell("c5"): black("N")}) == ["turn c5-c3"]


def test_a_move_out_of_turn_is_called_though_the_rest_of_its_stack_is_missed():
    table, missed = walled(), {parse_cell("a7"): black("NS")}
    assert walk(table, 2, "a7-a5", misread=missed) == ["turn a7-a5"]


def test_a_foul_is_put_right_though_the_pawn_is_then_hard_to_see():
    table = walled()
    assert walk(table, 1, "g1-d3") == ["no-path g1-d3"]
    glare = {parse_cell("g1"): {tile("W"): 0.9, Standing(3): 0.1}}
    assert walk(table, 1, "d3-g1", doubts=glare) == ["restored"]


def test_a_white_tile_that_an_arm_brings_is_not_the_glare_of_a_pawn():
    misread = {parse_cell("b7"): {tile("W"): 0.9, tile("SW"): 0.1}}
    assert put(walled(), 1, "b7", doubts=misread) == ["nest wall b7"]


def test_one_move_is_not_told_as_two_that_leave_the_same_table():
    table = arranged("d4 e5", "c1")
    for name in ("c2", "d1"):  # Player 2 can only pass.
        table.command(Correct(name, "wall"))
        put(table, None, name)
    table.look(covered=cells("e5"))
    table.piles |= {parse_cell("d4"): (black("NS"),), parse_cell("f4"): (black("NS"), Standing())}
    arms = [table.arm(1, cells("d4 e5 f4")) for _ in range(2)]
    assert brief(table.look(arms=arms)) == ["1 d4-f4"]


@pytest.mark.parametrize(("other", "told"), [(0.01, "no-path g1-g4"), (0.03, "1 g1-g4")])
def test_a_count_that_was_sure_once_accuses_nobody_while_it_is_in_doubt(other, told):
    unsure = {parse_cell("g2"): {black("NS"): 1 - other, black("NES"): other}}
    assert walk(walled(), 1, "g1-g4", doubts=unsure) == [told]


@pytest.mark.parametrize(("chance", "told"), [(0.47, "1 b6-out"), (0.9, "1 b6-b4")])
def test_a_pawn_that_may_leave_has_left_unless_it_is_seen_elsewhere(chance, told):
    table = arranged("b6 g1", "d4")
    assert walk(table, 1, "b6-", doubts=faintly("b4", chance), also_changed=cells("b4")) == [told]


def test_a_map_tile_that_looks_blank_may_have_any_count():
    washed_out = {parse_cell("g2"): {black(""): 0.8, black("N"): 0.1, black("S"): 0.1}}
    table = walled(doubts=washed_out)
    assert walk(table, 1, "g1-g4", doubts=washed_out) == ["1 g1-g4"]


@pytest.mark.parametrize(
    ("other", "told"),
    [(0.001, ["played-on"]), (0.01, ["restored", "revised", "1 g1-g4", "2 a7-a5"])],
)
def test_a_count_in_any_doubt_yields_to_players_who_play_on(other, told):
    table, unsure = walled(), {parse_cell("g2"): {black("NS"): 1 - other, black("NES"): other}}
    assert walk(table, 1, "g1-g4", doubts=unsure) == ["no-path g1-g4"]
    assert walk(table, 2, "a7-a5", doubts=unsure) == told


def test_a_pawn_that_was_never_seen_on_its_tile_can_still_leave():
    table, unseen = arranged("b4 g1", "d4"), {parse_cell("b6"): black("NS")}
    told = walk(table, 1, "b4-b6", misread=unseen) + walk(table, 2, "d4-d2", misread=unseen)
    told += walk(table, 1, "b6-", changed=()) + walk(table, 2, "d2-f2", changed=cells("d2 f2"))
    assert told == ["1 b4-b6", "2 d4-d2", "1 b6-out", "2 d2-f2"]


def test_a_pawn_that_was_half_seen_may_leave_unseen_and_the_next_move_is_in_turn():
    table, faint = arranged("b4 g1", "d4"), faintly("b6", 0.38)
    told = walk(table, 1, "b4-b6", doubts=faint) + walk(table, 2, "d4-d2", doubts=faint)
    told += walk(table, 1, "b6-", doubts=faint, changed=())
    told += walk(table, 2, "d2-f2", doubts=faint, changed=cells("d2 f2"))
    assert told == ["1 b4-b6", "2 d4-d2", "1 b6-out", "2 d2-f2"]


def test_a_pawn_that_was_half_seen_may_move_on_without_its_tile_looking_changed():
    table, faint = arranged("d4 g1", "c5 a7"), faintly("f4", 0.44)
    told = walk(table, 1, "d4-f4", doubts=faint) + walk(table, 2, "a7-a5", doubts=faint)
    told += walk(table, 1, "f4-f2", doubts=faint, changed=cells("f2"))
    assert told == ["1 d4-f4", "2 a7-a5", "1 f4-f2"]


def test_a_pawn_that_falls_toward_the_next_tile_and_is_stood_up_again_has_not_moved():
    table, beside = arranged("c2 g1", "c5 a7"), faintly("c1", 0.15)
    told = table.look(doubts=faintly("c2", 0.07) | beside, changed=cells("c1 c2"))
    told += table.look(doubts=beside, changed=cells("c2"), arms=[table.arm(1, cells("c2"))])
    assert brief(told, ["move", "illegal"]) == []


def test_a_pawn_that_walks_back_while_the_other_player_passes_has_moved():
    table = arranged("b4", "c1")
    for name in ("c2", "d1"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    assert put(table, 1, "e6") + put(table, 2, "d6") == ["1 wall e6", "2 wall d6"]
    assert walk(table, 1, "b4-b6") == ["1 b4-b6", "2 pass"]
    table.seats = [bearing + 45 for bearing in table.seats]
    assert walk(table, 1, "b6-b4") == ["1 b6-b4", "2 pass"]


def test_a_new_pawn_beside_a_stack_that_looks_untouched_is_not_its_shadow():
    table, same = walled(), {parse_cell("a7"): Standing(3)}
    assert walk(table, 2, "a7-a6", misread=same, changed=cells("a6")) == ["turn a7-a6"]


def test_a_pawn_that_is_all_but_seen_next_door_has_not_fallen_on_a_misread_tile():
    table, misread = arranged("d4 g1", "c5 a7"), {parse_cell("d4"): black("N")}
    table.command(Correct("d3", "1"))
    landed = {parse_cell("d3"): {Standing(): 0.9, black("N"): 0.1}}
    assert walk(table, 1, "d4-d3", misread=misread, doubts=landed) == ["1 d4-d3"]


def test_the_first_wall_counts_though_the_map_was_not_made_out_before_it():
    table = Table(None, {}, grid=False)
    table.look()
    table.piles = laid_out()
    assert put(table, 1, "d4") == ["1 wall d4"]


def test_a_count_that_is_misread_after_a_restart_accuses_nobody():
    table, misread = walled(), {parse_cell("f3"): black("NES")}
    clear, table.board = table.board, lambda **faults: clear(**{"misread": misread, **faults})
    table.restart()
    table.look()
    told = walk(table, 1, "g1-g3") + walk(table, 2, "a7-a5") + walk(table, 1, "g3-e3")
    assert told == ["1 g1-g3", "2 a7-a5", "1 g3-e3"]


def test_a_shadow_that_reads_as_a_pawn_at_first_sight_is_nobodys_foul():
    table = Table(piles=laid_out(), grid=False)
    shadow = {parse_cell("f2"): Standing()}
    assert brief(table.look(misread=shadow, also_changed=cells("f2"))) == []
    assert put(table, 1, "a1", misread=shadow) == ["1 wall a1"]


def test_a_wall_in_a_nest_is_no_fallen_pawn_of_a_stack_that_was_never_seen():
    unseen = {parse_cell("a7"): {black("NS"): 0.6, Standing(3): 0.4}}
    table = Table(piles=laid_out(), grid=False)
    table.look(doubts=unseen)
    put(table, 1, "a1", doubts=unseen), put(table, 2, "b1", doubts=unseen)
    misread = {parse_cell("b7"): tile("NES")}
    assert put(table, 1, "b7", doubts=unseen, misread=misread) == ["nest wall b7"]


def test_a_move_out_of_turn_is_called_though_a_stack_has_never_shown():
    unseen = {parse_cell("g1"): black("NS")}
    table = Table(piles=laid_out(), grid=False)
    table.look(misread=unseen)
    for number, name in enumerate(WALLS):
        put(table, number % 2 + 1, name, misread=unseen)
    assert walk(table, 2, "a7-a5", misread=unseen) == ["turn a7-a5"]


def test_a_move_is_taken_back_though_a_trace_of_its_pawn_stays():
    table = arranged("d4 g1", "c5 a7")
    walk(table, 1, "d4-f4")
    assert walk(table, 1, "f4-d4", doubts=faintly("f4", 0.55)) == ["undone d4-f4"]


def test_a_count_that_is_only_all_but_sure_yields_to_players_who_play_on():
    table = walled()
    odds, board = {parse_cell("g2"): {black("NS"): 0.98, black("NES"): 0.02}}, table.board
    table.board = lambda **faults: replace(board(**faults), slight_doubts=odds)
    assert walk(table, 1, "g1-g4") == ["no-path g1-g4"]
    assert walk(table, 2, "a7-a5") == ["restored", "revised", "1 g1-g4", "2 a7-a5"]


@pytest.mark.parametrize(("arm", "chance"), [(None, 0.2), (2, 0.3)])
def test_a_pawn_that_shows_on_two_cells_side_by_side_is_not_accused_of_moving(arm, chance):
    table = arranged("d4 g1", "c5 a7")
    assert walk(table, arm, "c5-c4", doubts=faintly("c5", chance)) == []


def test_the_arm_of_a_legal_move_is_not_blamed_for_a_shadow_that_came_with_it():
    table, shadow = Table(piles=laid_out(), grid=False), parse_cell("c2")
    table.look()
    put(table, 1, "a1")
    faults = {"misread": {shadow: Standing()}}
    assert put(table, 2, "c1", also_changed=[shadow], **faults) == ["2 wall c1"]
    assert brief(table.look(**faults)) == []


def test_a_walk_that_only_an_unread_tile_forbids_counts_once_the_players_play_on():
    unread = {parse_cell("g2"): {black("NS"): 0.6, black("N"): 0.4}}
    table = walled(doubts=unread)
    assert walk(table, 1, "g1-g4", doubts=unread) == ["no-path g1-g4"]
    assert walk(table, 2, "a7-a5", doubts=unread) == ["restored", "revised", "1 g1-g4", "2 a7-a5"]
    assert table.follower.in_step


def test_a_doubtful_pawn_next_door_that_no_arm_brought_has_only_fallen():
    table = arranged("c2 g1", "c5 a7")
    assert walk(table, None, "c2-c1", doubts=faintly("c1", 0.6)) == []


def test_a_player_may_have_passed_whose_only_way_is_over_an_unread_tile():
    table = arranged("e3", "c1")
    for name in ("c2", "d2", "e1"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    table.command(Correct("d1", "?"))
    unread = {parse_cell("d1"): {black(face): 0.25 for face in ("N", "NS", "NES", "NESW")}}
    assert walk(table, 1, "e3-e5", doubts=unread) == ["1 e3-e5"]
    assert walk(table, 1, "e5-c5", doubts=unread) == ["2 pass", "1 e5-c5"]


def test_a_shadow_that_was_long_read_as_a_pawn_does_not_excuse_a_move_out_of_turn():
    table, shadow = walled(), {parse_cell("d6"): Standing()}
    assert brief(table.look(misread=shadow)) == []
    assert walk(table, 1, "g1-g3", misread=shadow) == ["1 g1-g3"]
    assert walk(table, 1, "g3-g5", misread=shadow) == ["turn g3-g5"]


def test_a_foul_with_two_arms_is_not_told_as_a_move_and_a_foul_onto_the_tile_that_it_left():
    table = arranged("d2 e4", "b5")
    table.piles |= {parse_cell("e4"): (black("NS"),), parse_cell("d1"): (black("N"), Standing())}
    arms = [Arm(bearing, cells("d1 d2 e4")) for bearing in (180, 181)]
    assert brief(table.look(arms=arms)) == ["no-path e4-d1"]


def test_a_fallen_pawn_that_is_stood_up_late_in_a_clean_game_has_not_been_away():
    table = arranged("b4", "c1")
    for name in ("c2", "d1"):  # Player 2 can only pass.
        table.command(Correct(name, "wall"))
        put(table, None, name)
    put(table, 1, "e6"), put(table, 2, "d6")
    for move in ("b4-d4", "d4-d2", "d2-f2", "f2-f4", "f4-d4", "d4-b4") * 6:
        walk(table, 1, move)
    fallen = {parse_cell("b4"): black("NS")}
    told = table.look(misread=fallen, changed=cells("b4"))
    told += table.look(changed=cells("b4"), arms=[table.arm(1, cells("b4 b5 b6 c5"))])
    assert brief(told, ["move", "illegal"]) == []


def test_a_wall_counts_on_a_map_tile_that_looked_white_in_the_sun_and_then_black():
    table, cell = Table(piles=laid_out(), grid=False), parse_cell("d7")
    table.look(misread={cell: tile("NES")})
    dulled = {cell: {black("NES"): 0.9, Standing(): 0.1}}
    assert put(table, 1, "c3", doubts=dulled) == ["1 wall c3"]
    assert put(table, 2, "d7") == ["2 wall d7"]


def test_a_pawn_has_left_though_its_tile_is_then_misread_as_no_pawn_could_be():
    table, misread = arranged("b6 g1", "d4"), {parse_cell("b6"): black("NES")}
    assert walk(table, 1, "b6-", misread=misread) == ["1 b6-out"]


def test_playing_on_from_a_single_step_recalls_the_doubt_about_the_tile_under_the_pawn():
    table = arranged("d4 g1", "c5 a7")
    table.look(doubts={parse_cell("e4"): {black("N"): 0.01, black("NS"): 0.99}})
    assert walk(table, 1, "d4-e4") == ["no-path d4-e4"]
    assert walk(table, 2, "c5-c3")[-2:] == ["1 d4-e4", "2 c5-c3"]


def test_a_pawn_that_shows_only_on_the_cell_that_it_leans_over_does_not_cost_the_game():
    table = arranged("d4 g1", "c5 a7")
    leaning = {parse_cell("e4"): Standing(), parse_cell("f4"): black("NS")}
    walk(table, 1, "d4-f4", misread=leaning, changed=cells("d4 e4"))
    walk(table, 2, "c5-c3", misread=leaning, changed=cells("c5 c3"))
    walk(table, 1, "f4-f2", changed=cells("e4 f4 f2"))
    moves = [each.move for each in table.follower.history.moves]
    assert moves[-3:] == ["d4-f4", "c5-c3", "f4-f2"]


def stack_faintly(name, chance, count=3):
    return {parse_cell(name): {Standing(count): chance, black("NS"): 1 - chance}}


@pytest.mark.parametrize("still_seen", [0.3, 0.04])
def test_a_stack_that_hardly_shows_is_not_missed_anew_when_a_pawn_leaves_it(still_seen):
    table = walled()
    table.look(doubts=stack_faintly("g1", 0.04))
    doubts = stack_faintly("g1", still_seen) | faintly("g3", 0.85)
    assert walk(table, 1, "g1-g3", doubts=doubts) == ["1 g1-g3"]


def test_a_pawn_has_not_come_from_a_stack_that_no_arm_went_near():
    table, unsure = walled(), {parse_cell("a7"): {Standing(3): 0.5, Standing(2): 0.5}}
    table.look(doubts=unsure | stack_faintly("g1", 0.05))
    told = walk(table, 1, "g1-g5", doubts=unsure | stack_faintly("g1", 0.04))
    assert told == ["no-path g1-g5"]


def test_a_pawn_that_goes_to_the_next_tile_with_no_arm_has_fallen_there():
    table = walled()
    walk(table, None, "g1-g3"), walk(table, 2, "a7-a5"), walk(table, 1, "g3-e3")
    assert walk(table, None, "e3-d3") == []
    assert walk(table, 1, "d3-e3") == []
    assert walk(table, 2, "a5-c5") == ["2 a5-c5"]


def test_no_move_is_lost_when_a_count_comes_into_doubt_long_after_it_forbade_a_walk():
    table, unsure = walled(), {parse_cell("g2"): {black("NS"): 0.99, black("NES"): 0.01}}
    walk(table, 1, "g1-g4"), walk(table, 2, "a7-a5"), walk(table, 1, "g4-e4")
    told = walk(table, 2, "a5-c5", doubts=unsure)
    assert told == ["restored", "revised", "1 g1-g4", "2 a7-a5", "1 g4-e4", "2 a5-c5"]


@pytest.mark.parametrize(("other", "told"), [(0.05, "no-path g1-g2"), (0.1, "1 g1-g2")])
def test_a_detour_takes_more_doubt_of_the_count_than_a_direct_walk_does(other, told):
    unsure = {parse_cell("f1"): {black("NS"): 1 - other, black("NES"): other}}
    assert walk(walled(), 1, "g1-g2", doubts=unsure) == [told]


def test_a_stack_that_is_always_read_one_short_makes_up_no_move():
    table, g1 = Table(None, laid_out(), grid=False), parse_cell("g1")
    one, two = ({"misread": {g1: Standing(count)}} for count in (1, 2))
    table.look(**two)
    for number, name in enumerate(WALLS):
        put(table, number % 2 + 1, name, **two)
    assert walk(table, 1, "g1-g3", **one) == ["1 g1-g3"]
    assert walk(table, 1, "g3-g1", **two) == ["undone g1-g3"]
    for _ in range(2):
        assert walk(table, 1, "g1-g5", **one) == ["no-path g1-g5"]
        assert walk(table, 1, "g5-g1", **two) == ["restored"]
    assert walk(table, 1, "g1-e1", **one) == ["1 g1-e1"]


def test_a_pawn_that_goes_from_sight_with_no_arm_has_not_left_by_its_exit():
    table = arranged("b6 g1", "c5 e4")
    assert walk(table, None, "b6-") == []


def test_a_wall_in_a_nest_is_no_pawn_from_a_stack_that_has_long_been_hard_to_see():
    table, missed = walled(), {"misread": {parse_cell("g1"): black("")}}
    table.look(changed=(), **missed)
    assert put(table, 1, "f2", **missed) == ["nest wall f2"]


def test_a_step_out_of_turn_is_called_though_the_pawn_leaves_a_trace_of_itself_behind():
    table = arranged("d4 g1", "c5 a7")
    assert walk(table, 2, "c5-c4", doubts=faintly("c5", 0.2)) == ["turn c5-c4"]


def test_a_pawn_leaves_from_a_tile_that_was_misread_beside_the_stack():
    table = arranged("b7 g1", "c5 e4")
    assert walk(table, 1, "b7-", misread={parse_cell("b7"): black("N")}) == ["1 b7-out"]


@pytest.mark.parametrize("turns", range(4))
def test_stacks_that_read_as_a_blank_and_a_gap_still_show_which_corners_are_nests(turns):
    table = Table(None, laid_out(), grid=False, placement=Placement(turns), north=90)
    unseen = {"misread": {parse_cell("g1"): black(""), parse_cell("a7"): None}}
    table.look(**unseen)
    table.seats = (270, 90)
    assert put(table, 1, "b1", **unseen) in (["1 wall b1"], ["1 wall f7"])
    assert not any(event.get("news") for event in table.log)


def test_a_dark_pawn_that_is_half_read_on_the_wall_beside_it_is_no_foul():
    table = arranged("c2 g1", "c5 a7")
    wall, missed = {Standing(): 0.82, tile("EW"): 0.18}, {parse_cell("c1"): black("N")}
    faults = {"doubts": {parse_cell("b1"): wall}, "misread": missed, "changed": cells("c2 b1")}
    assert walk(table, 1, "c2-c1", **faults) in ([], ["1 c2-c1"])


def test_nobody_moves_out_of_turn_after_a_pawn_has_surely_left_its_stack_unseen():
    table, unseen = walled(), {"misread": {parse_cell("g3"): black("NS")}}
    assert walk(table, 1, "g1-g3", changed=cells("g1"), **unseen) == []
    assert "turn a7-a5" not in walk(table, 2, "a7-a5", changed=cells("a7 a5"), **unseen)


def test_a_pawn_that_falls_from_sight_untouched_has_not_gone_back_to_its_stack():
    table, miscounted = walled(), {parse_cell("g1"): Standing(3)}
    assert walk(table, 1, "g1-g3", misread=miscounted) == ["1 g1-g3"]
    fallen = miscounted | {parse_cell("g3"): black("NS")}
    assert brief(table.look(misread=fallen, changed=cells("g3 g1"))) == []


def hemmed_in():
    """Player 2 can leave `c1` only by `c2`, and not at all if that counts three."""
    table = arranged("e5", "c1")
    table.command(Correct("walls 2", "0"))
    for name in ("d1", "e2", "c4", "b3", "d3"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    return table, {"doubts": {parse_cell("c2"): {black("NS"): 0.7, black("NES"): 0.3}}}


def test_a_player_who_has_passed_sooner_than_cross_an_unread_tile_passes_again_at_once():
    table, unsure = hemmed_in()
    table.command(Correct("c2", "?"))
    assert walk(table, 1, "e5-e3", **unsure) == ["1 e5-e3"]
    assert walk(table, 1, "e3-g3", **unsure) == ["2 pass", "1 e3-g3", "2 pass"]


def test_nobody_is_out_of_turn_if_one_doubtful_count_shuts_the_other_player_in():
    table, unsure = hemmed_in()
    assert walk(table, 1, "e5-e3", **unsure) == ["1 e5-e3"]
    assert walk(table, 1, "e3-g3", **unsure) == ["2 pass", "1 e3-g3", "2 pass"]


def test_a_pawn_that_shows_on_the_next_tile_with_no_arm_has_fallen_there_and_not_stepped():
    table = arranged("c2 g1", "c5 a7")
    assert walk(table, None, "c2-c1") == []
    assert walk(table, 2, "c5-e5") == ["1 c2-c1", "2 c5-e5"]


def test_a_pawn_that_is_lost_from_sight_has_not_joined_a_stack_that_was_miscounted_before():
    table, miscounted = arranged("g1 g1 d4", "c5 a7"), {parse_cell("g1"): Standing(2)}
    walk(table, 1, "g1-g3", misread={parse_cell("g1"): Standing(1)})
    table.look(misread=miscounted, changed=cells("g1"))
    walk(table, 2, "a7-a5", misread=miscounted)
    unseen = miscounted | {parse_cell("e3"): black("NS")}
    told = walk(table, 1, "g3-e3", misread=unseen, changed=cells("g3"))
    assert not brief(table.log, ["illegal"]), told


def test_a_wall_whose_strokes_do_not_show_is_told_though_its_arm_was_missed():
    assert put(walled(), None, "d4", misread={parse_cell("d4"): tile("")}) == ["1 wall d4"]


def test_a_hand_that_taps_its_way_along_has_made_one_move():
    table = arranged("d4 c3 g1", "b6 c5")
    table.piles |= {parse_cell("d4"): (black("NS"),), parse_cell("e3"): (black("NS"), Standing())}
    taps = [table.arm(1 + tap % 2, table.piles) for tap in range(12)]
    assert brief(table.look(arms=taps, also_changed=cells("c3"))) == ["1 d4-e3"]


def test_a_first_wall_counts_though_the_map_was_made_out_only_after_it():
    table = Table(None, laid_out(), grid=False)
    unseen = dict.fromkeys(cells("d1 d2 d3 d4"))
    table.look(misread=unseen)
    put(table, 1, "c3", misread=unseen, changed=cells("c3 a1 a2 a3 a4 a5 a6 b1"))
    assert brief(table.look()) == ["1 wall c3"]


def test_an_exit_does_not_wait_because_another_pawn_looks_like_two():
    table = arranged("b6 a5", "c2 d2")
    seeming = {"b6": (black("NS"),), "a5": (black("NS"), Standing(2))}
    assert brief(table.reach(1, seeming)) == ["1 b6-out"]


def test_nobody_is_out_of_turn_after_a_move_whose_pawn_was_never_seen_to_land():
    table, lost = arranged("d4 g1", "c5 a7"), {"misread": {parse_cell("d4"): black("NS")}}
    lost |= {"doubts": faintly("d2", 0.07)}
    piles = {"d4": table.piles[parse_cell("d4")]}
    assert brief(table.reach(1, piles, changed=cells("d4 d2"), **lost)) == ["1 d4-d2"]
    assert "turn g1-g3" not in walk(table, 1, "g1-g3", **lost)


def test_nobody_is_shut_in_to_excuse_a_wall_that_the_other_player_has_no_more_than_they():
    table, unsure = hemmed_in()
    table.command(Correct("walls 1", "0"))
    walk(table, 1, "e5-e3", **unsure)
    assert put(table, 2, "f5", **unsure) == ["no-wall-left wall f5"]


def test_a_count_that_a_walk_has_borne_out_shuts_nobody_in():
    table, unsure = hemmed_in()
    for player, move in ((1, "e5-g5"), (2, "c1-c3"), (1, "g5-e5"), (2, "c3-c1"), (1, "e5-e3")):
        assert walk(table, player, move, **unsure) == [f"{player} {move}"]
    assert walk(table, 1, "e3-g3", **unsure) == ["turn e3-g3"]


@pytest.mark.parametrize(("player", "told"), [(1, ["1 a5-out"]), (None, [])])
def test_a_pawn_that_an_arm_took_out_may_leave_half_a_sign_behind(player, told):
    table, shadow = arranged("a5 g1", "c3 e5"), {Standing(): 0.65, black("NS"): 0.35}
    assert walk(table, player, "a5-", doubts={parse_cell("a5"): shadow}, wait=2) == told


@pytest.mark.parametrize(("stirred", "told"), [("f1 g1", ["walls-first g1-f1"]), ("f1", [])])
def test_a_pawn_that_is_fairly_sure_has_come_from_the_stack_that_looks_changed(stirred, told):
    table, miscounted = Table(None, laid_out(), grid=False), {parse_cell("g1"): Standing(1)}
    table.look(), put(table, 1, "d4"), put(table, 2, "c5", misread=miscounted)
    faint = {
        parse_cell("f1"): {Standing(): 0.85, black("NS"): 0.15},
        parse_cell("g1"): {Standing(2): 0.55, Standing(1): 0.37, Standing(3): 0.08},
    }
    assert walk(table, 1, "g1-f1", doubts=faint, changed=cells(stirred)) == told


def test_a_wall_that_is_under_a_finger_may_have_been_taken_back():
    table, finger = walled(), {"covered": cells("d4"), "also_changed": cells("d4")}
    assert put(table, 1, "d4") == ["1 wall d4"]
    table.reach(1, {"d4": lifted(table, "d4")}, **finger)
    walk(table, 1, "g1-g3", **finger), walk(table, 2, "a7-a5", **finger)
    assert brief(table.log, ["move", "illegal", "undone"])[-4:] == [
        "1 wall d4",
        "undone wall d4",
        "1 g1-g3",
        "2 a7-a5",
    ]


def test_a_lone_pawn_that_was_read_as_two_is_not_called_occupied():
    table, doubled = arranged("f2 g1", "c1 a7"), {parse_cell("d2"): Standing(2)}
    assert walk(table, 1, "f2-d2", misread=doubled) == ["1 f2-d2"]
    faint = {"doubts": faintly("e2", 0.38), "also_changed": cells("d2"), "misread": doubled}
    # The arm passes over that pawn.
    assert walk(table, 2, "d2-d2", "c1-e2", **faint) == []


def test_the_first_wall_counts_though_it_is_unreadable_and_a_shadow_lay_there():
    table, d5 = Table(None, laid_out(), grid=False), parse_cell("d5")
    table.look(misread={d5: Standing()})
    glare = {d5: {tile(""): 0.5, tile("EW"): 0.3, tile("E"): 0.2}}
    assert put(table, 1, "d5", doubts=glare, wait=3) == ["1 wall d5"]
