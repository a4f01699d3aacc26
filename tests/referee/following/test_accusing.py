"""A foul is no surer than the position in which it is judged."""

import pytest

from referee.commands import Correct
from referee.games.maze.paths import INDEX
from referee.notation import parse_cell
from referee.pieces import Standing
from tests.referee.following.test_maze import WALLS, arranged, black, laid_out, put, walk, walled
from tests.referee.following.test_roots import doubt, lay, opened
from tests.referee.simulated import Table, brief, cells, tile


def accusations(table):
    return brief(table.log, ["illegal"])


def test_a_misreading_is_owned_up_to_before_anybody_is_accused():
    table = opened()
    unsure = doubt("b3", NW=0.9, NS=0.1)
    assert lay(table, 1, "b3 NS", doubts=unsure) == ["1 b3 NW"]
    told = lay(table, 2, "b2 N", doubts=unsure)
    assert told == ["undone b3 NW", "1 b3 NS", "revised", "2 b2 N"]


def revised():
    """Player 1 is to move."""
    table = opened()
    lay(table, 1, "b3 NS", doubts=doubt("b3", NW=0.6, NS=0.4))
    assert "revised" in lay(table, 2, "b2 N")
    return table


def test_a_referee_that_was_just_wrong_asks_about_a_draw_and_calls_no_parity():
    table = revised()
    assert lay(table, 1, "d3 N") == ["1 draw", "2 d3 N"]
    assert table.follower.question.kind == "drew"


def test_it_is_as_wary_after_a_restart():
    table = revised()
    table.restart(), table.look()
    assert lay(table, 1, "d3 N") == ["1 draw", "2 d3 N"]


def test_its_count_of_the_hands_then_gives_way_to_further_legal_play():
    table = revised()
    table.command(Correct("hand 1", "1"))
    assert lay(table, 1, "e2 NS") == ["1 e2 NS", "result 1"]
    assert lay(table, 2, "d3 N") == ["corrected", "2 d3 N"]


def test_it_still_calls_what_does_not_hang_on_the_turn():
    assert lay(revised(), 1, "d3 NW") == ["mismatch d3 NW"]


def test_a_tile_is_not_called_disconnected_from_one_that_the_game_has_left_out():
    table = opened()
    lay(table, 1, "a5 ES", "b5 NSW", doubts=doubt("b5", NSW=1.0), changed=cells("a5"), wait=5)
    assert accusations(table) == []


def test_a_reach_that_left_no_mark_may_have_laid_a_blank_for_the_next_player_to_build_on():
    table = opened()
    table.look(arms=[table.arm(1, cells("b4"))])
    assert lay(table, 2, "a4 W", wait=5) == ["cannot-see"]


@pytest.mark.parametrize(("reached", "by"), [(True, 1), (False, 2)])
def test_neither_a_hovering_hand_nor_another_s_arm_alone_excuses_a_foul(reached, by):
    table = opened()
    table.look(arms=[table.arm(1, cells("b4"))] * reached)
    assert lay(table, by, "a4 W" if by == 2 else "a4 NW")[0].startswith("disconnected")


def test_no_mismatch_is_called_against_a_tile_that_now_reads_as_one_that_matches():
    table = opened()
    reread = doubt("d2", NW=0.6, W=0.4)
    assert lay(table, 1, "d3 NES", doubts=reread, wait=5) == ["cannot-see"]


def test_a_move_is_not_out_of_turn_after_a_stir_at_the_other_player_s_stack():
    table = walled()
    walk(table, 1, "g1-g3")
    unseen = {parse_cell("a5"): black("NS"), parse_cell("a7"): Standing(1)}
    assert walk(table, None, "a7-a5", misread=unseen, changed=cells("a7")) == []
    walk(table, 1, "g3-g5", misread=unseen, changed=cells("g3 g5"), wait=5)
    assert accusations(table) == []


def test_a_stir_at_their_own_stack_does_not_excuse_a_player_who_moves_the_other_s_pawn():
    table, miscounted = walled(), {parse_cell("a7"): Standing(1)}
    walk(table, 1, "g1-g3")
    table.look(misread=miscounted, changed=cells("a7"))
    assert walk(table, 2, "g3-g5", misread=miscounted, changed=cells("g3 g5")) == ["turn g3-g5"]


def test_a_pawn_that_was_already_missing_is_not_accused_of_going_too_far():
    table = arranged("g3", "a7 c5")
    table.shown[parse_cell("g3")] = table.piles[parse_cell("g3")] = (black("NS"),)
    table.look()
    walk(table, 1, "-b3", wait=5)
    assert accusations(table) == []


def test_a_wall_in_a_nest_that_looks_more_like_a_pawn_is_called_as_a_wall():
    table = Table(None, laid_out(), grid=False)
    table.look(), put(table, 1, "c4")
    edge = {parse_cell("a6"): {Standing(): 0.6, tile("EW"): 0.38, black("NS"): 0.02}}
    assert put(table, 2, "a6", doubts=edge) == ["nest wall a6"]


def from_the_stack(move, **odds):
    """With the tiles beside it read by these odds from the start."""
    doubts = {parse_cell(name): each for name, each in odds.items()}
    table = walled(doubts=doubts, g2="NES")
    return walk(table, 1, move, doubts=doubts)


def test_a_tile_over_which_a_stack_leans_may_have_one_more_stroke():
    assert from_the_stack("g1-g4", g2={black("NS"): 0.85, Standing(): 0.15}) == ["1 g1-g4"]
    assert from_the_stack("g1-g4", g2={black("NS"): 0.85, black("N"): 0.15}) == ["no-path g1-g4"]


def test_a_slight_doubt_on_one_tile_excuses_a_walk_though_another_is_unread():
    slight, unread = {black("NS"): 0.96, black("NES"): 0.04}, {black("N"): 0.7, black(""): 0.3}
    assert from_the_stack("g1-f3", g2=slight, f1=unread) == ["1 g1-f3"]


def test_a_faint_tile_in_the_wrong_place_is_not_logged_as_a_joker():
    faint = doubt("a5", N=0.6, **{"": 0.4})
    assert lay(opened(), 1, "a5 N", doubts=faint) == ["disconnected a5 N"]


@pytest.mark.parametrize("move", ["b3 NW", "b3 NE"])
def test_a_tile_with_a_finger_at_its_corner_is_only_being_tried(move):
    table = opened()
    assert lay(table, 1, move, covered=cells("a2"), wait=1.5) == []
    assert len(brief(table.wait(1))) == 1


def test_even_a_plain_foul_waits_for_the_second_look_that_may_clear_it():
    table = opened()
    assert lay(table, 1, "b3 NW", misread={parse_cell("b3"): tile("W")}, wait=0.2) == []
    assert brief(table.look()) == ["1 b3 NW"]


def test_a_call_that_the_players_ignore_does_not_make_the_next_move_the_offender_s():
    table = opened()
    assert lay(table, 1, "d3 EW") == ["mismatch d3 EW"]
    assert lay(table, 2, "b3 NW") == ["played-on"]


def test_a_mismatch_is_not_called_while_the_side_at_fault_is_in_doubt():
    assert lay(opened(), 1, "d3 EW", doubts=doubt("d3", EW=0.9, E=0.1), wait=5) == ["cannot-see"]
    assert lay(opened(), 1, "d3 EW", doubts=doubt("d3", EW=0.9, NEW=0.1)) == ["mismatch d3 EW"]


@pytest.mark.parametrize(("move", "told"), [("c5-c6", "1 c5-c6"), ("g1-g2", "no-path g1-g2")])
def test_a_call_that_was_ignored_is_not_made_again_of_the_same_pawn(move, told):
    table = arranged("c4 g1", "e5 a7")
    assert walk(table, 1, "c4-c5") == ["no-path c4-c5"]
    for player, each in ((2, "e5-e3"), (1, "g1-g3"), (2, "e3-e5"), (1, "g3-g1"), (2, "e5-e3")):
        walk(table, player, each)
    assert walk(table, 1, move) == [told]


def test_a_pawn_that_shows_on_two_tiles_is_not_accused_if_one_is_legal():
    table, foot = arranged("c2 g1", "e7 a7"), {Standing(): 0.53, black("NS"): 0.47}
    leaning = {"doubts": {parse_cell("c4"): foot}, "also_changed": cells("c4")}
    walk(table, 1, "c2-c5", **leaning)
    assert accusations(table) == []


@pytest.mark.parametrize(("chance", "told"), [(0.4, []), (0.1, ["disconnected a5 N"])])
def test_no_tile_is_called_disconnected_on_a_table_that_half_hides_another(chance, told):
    table, faint = opened(), {parse_cell("e5"): {tile(""): chance, None: 1 - chance}}
    table.look(doubts=faint)
    assert lay(table, 1, "a5 N", doubts=faint) == told


def test_a_referee_that_was_just_wrong_accuses_nobody_until_the_table_matches_its_game():
    table, amiss = revised(), doubt("b3", NW=0.8, NS=0.2)
    table.look(doubts=amiss)
    assert lay(table, 1, "d3 NW", doubts=amiss) == []


@pytest.mark.parametrize(("chance", "count"), [(0.97, 3), (0.999, 1)])
def test_a_known_count_gives_way_to_a_lower_one_only_if_that_is_very_plain(chance, count):
    table, d4 = Table(None, laid_out(d4="NES"), grid=False), parse_cell("d4")
    table.look()
    put(table, 1, WALLS[0])
    for odds in (
        {black("NES"): 0.6, black("N"): 0.4},
        {black("N"): chance, black("NE"): 1 - chance},
    ):
        table.look(doubts={d4: odds})
    assert table.follower.history.position.counts[INDEX[d4]] == count
