from dataclasses import replace

import pytest

from referee.commands import Accept, Correct, Declare, EndGame, NewGame, Pause, Repeat, Undo
from referee.following import Choices
from referee.notation import parse_cell
from referee.pieces import Arm, Colour, Extent
from referee.placement import Placement
from referee.rules import News, RefereeError
from tests.referee.simulated import Table, brief, cells, tile


def lay(table, player, *moves, colour=Colour.WHITE, **faults):
    """Such as `c3 NS`; `c3` alone is a blank, and `c3 -` takes the tile off."""
    pairs = (move.partition(" ")[::2] for move in moves)
    piles = {cell: () if face == "-" else (tile(face, colour),) for cell, face in pairs}
    return brief(table.reach(player, piles, **faults))


def opened(**choices):
    """Player 1, who plays even, is to move."""
    table = Table(Choices("roots", **choices))
    table.look()
    told = [lay(table, 1, "c3 NS"), lay(table, 2, "c4 S"), lay(table, 1, "c2 NE")]
    assert [*told, lay(table, 2, "d2 W")] == [["1 c3 NS"], ["2 c4 S"], ["1 c2 NE"], ["2 d2 W"]]
    return table


def facts(table, player):
    return {fact.name: fact.value for fact in table.follower.view().facts[player - 1]}


def doubt(name, **faces):
    return {parse_cell(name): {tile(face): chance for face, chance in faces.items()}}


def test_a_legal_move_is_told_on_the_board_that_shows_it():
    assert lay(opened(), 1, "b3 NW", wait=0) == ["1 b3 NW"]


def test_a_first_tile_that_comes_clear_on_a_second_look_opens_the_game():
    table = Table(Choices("roots"))
    table.look()
    assert lay(table, 1, "c3 NS", doubts={parse_cell("c3"): {tile("NS"): 0.9, None: 0.1}}) == []
    assert brief(table.look()) == ["1 c3 NS"]


def test_the_arm_tells_a_draw_from_a_foul():
    assert lay(opened(), 2, "b3 W") == ["1 draw", "2 b3 W"]
    assert lay(opened(), 1, "b3 W") == ["parity b3 W"]
    assert lay(opened(), None, "b3 W") == ["1 draw", "2 b3 W"]
    assert lay(opened(), 2, "b3") == ["1 draw", "2 b3 joker"]


def test_players_side_by_side_get_the_legal_reading():
    table = Table(Choices("roots"))
    table.seats = (175, 190)
    lay(table, 1, "c3 NS"), lay(table, 2, "c4 S")
    assert lay(table, 1, "b3 W") == ["1 draw", "2 b3 W"]
    assert table.log[-3]["inferred"]
    assert table.follower.question == News("drew", 1)


def test_a_bad_tile_after_a_draw_is_blamed_on_the_arm_that_laid_it():
    table = opened()
    assert lay(table, 2, "b3 E") == ["mismatch b3 E"]
    assert [table.log[-1][k] for k in ("player", "by", "seat", "sides")] == [1, 2, "N", "E"]
    assert lay(table, 2, "b3 W") == ["1 draw", "2 b3 W"]


def test_a_foul_is_called_once_and_anyone_may_restore_it():
    table = opened()
    assert lay(table, 1, "b3 W") == ["parity b3 W"]
    assert table.follower.view().marked == (parse_cell("b3"),)
    assert brief(table.look(arms=[table.arm(2, cells("b3"))], wait=9)) == []
    assert brief(table.look(covered=cells("b3"), wait=9)) == []
    table.restart()
    assert brief(table.look(wait=9)) == []
    assert lay(table, 2, "b3 -") == ["restored"]


def test_going_straight_to_a_legal_move_needs_no_restoring():
    table = opened()
    lay(table, 1, "a5 NE")
    assert lay(table, 1, "a5 -", "b3 NW") == ["1 b3 NW"]


def test_the_wait_before_a_foul_lets_a_child_try_places():
    table = opened(foul_wait=5)
    assert lay(table, 1, "b3 NE", wait=4) == []
    assert table.follower.tick(table.time + 2, busy=True) == []
    assert lay(table, 1, "b3 -", "d3 NW", wait=4) == []
    assert brief(table.wait(1.2)) == ["mismatch d3 NW"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (["c3 EW"], "turned"),
        (["c3 -"], "gone"),
        (["c3 -", "b4 NS"], "moved"),
        (["c3 E"], "changed"),
    ],
)
def test_an_earlier_tile_must_stay(changes, reason):
    table = opened()
    assert lay(table, 1, *changes) == ["disturbed c3"]
    assert table.log[-1]["reason"] == reason
    assert lay(table, 2, "b4 -", "c3 NS") == ["restored"]


def test_a_misreading_is_no_disturbance():
    table = opened()
    assert brief(table.look(misread={parse_cell("c3"): tile("EW")}, wait=9)) == []
    assert brief(table.look(misread={parse_cell("c3"): None}, wait=9)) == []
    assert brief(table.look(misread={parse_cell("c3"): None}, changed=cells("c3"))) == []
    assert brief(table.look(misread={parse_cell("c3"): tile("N")}, changed=cells("c3"))) == []


def test_a_tile_misread_when_it_was_laid_does_not_spoil_its_neighbour():
    table = opened()
    assert lay(table, 1, "b3 NW", misread={parse_cell("b3"): tile("SW")}) == ["1 b3 SW"]
    assert lay(table, 2, "b4 S") == ["corrected", "2 b4 S"]


def test_nobody_is_accused_over_a_neighbour_whose_face_was_a_guess():
    table, hazy = opened(), doubt("b3", SW=0.25, NW=0.2, W=0.2, S=0.2, NSW=0.15)
    assert lay(table, 1, "b3 NW", doubts=hazy) == ["1 b3 SW"]
    assert lay(table, 2, "b4 S", doubts=hazy) == ["undone b3 SW", "1 b3 NW", "revised", "2 b4 S"]


def test_lifting_the_last_tile_takes_it_back_with_the_draw_that_it_implied():
    table = opened()
    lay(table, None, "b3 W")
    assert lay(table, 1, "b3 -") == ["undone b3 W"]
    assert facts(table, 1)["tiles"] == "5"
    lay(table, 1, "b3 NW")
    assert lay(table, 1, "b3 -", "b4 NW") == ["undone b3 NW", "1 b4 NW"]
    assert lay(table, 1, "b4 SW") == ["undone b4 NW", "1 b4 SW"]


def test_rules_settle_a_doubt_but_never_overrule_a_clear_sight():
    assert lay(opened(), 1, "b3 NW", doubts=doubt("b3", NEW=0.7, NW=0.3)) == ["1 b3 NW"]
    assert lay(opened(), 1, "b3 NE", doubts=doubt("b3", NE=0.98, NW=0.02)) == ["mismatch b3 NE"]
    assert lay(opened(), 1, "a5 NE", doubts=doubt("a5", NE=0.5, N=0.5)) == ["disconnected a5 NE"]


def test_cannot_see_is_said_once_and_only_after_some_seconds():
    table, unsure = opened(), {parse_cell("a5"): {tile("NE"): 0.7, None: 0.3}}
    assert lay(table, 1, "a5 NE", doubts=unsure, wait=3) == []
    assert brief(table.wait(2)) == ["cannot-see"]
    assert brief(table.look(doubts=unsure, wait=9)) == []
    assert brief(table.look()) == ["disconnected a5 NE"]


def test_a_resting_hand_holds_up_nothing_elsewhere():
    table, hand = opened(), cells("c4 c5 d4 d5")
    assert brief(table.look(covered=hand)) == []
    assert lay(table, 1, "b2 NW", covered=hand, wait=0) == ["1 b2 NW"]
    assert lay(table, 2, "a1 N", covered=hand) == ["disconnected a1 N"]


@pytest.mark.parametrize("name", ["c3", "d2"])
def test_a_tile_at_the_edge_of_a_sleeve_has_not_gone(name):
    table, sleeve = opened(), cells("d3 e3 d4 e4")
    table.look(covered=sleeve)
    told = table.look(covered=sleeve, misread={parse_cell(name): None}, changed=cells(name), wait=9)
    assert brief(told + table.look()) == []


def test_a_tile_that_can_only_be_guessed_is_not_called_as_turned():
    guess = doubt("c3", EW=0.4, ESW=0.3, NEW=0.3)
    assert "disturbed c3" not in lay(opened(), 1, "c3 EW", doubts=guess, wait=9)


def test_a_tile_taken_back_beside_a_hand_that_stays_is_told_once_play_goes_on():
    table, hand = opened(), cells("e3 e4")
    table.look(covered=hand)
    assert lay(table, 2, "d2 -", covered=hand) == []
    assert lay(table, 2, "b3 NSW", covered=hand) == ["undone d2 W", "2 b3 NSW"]


def test_no_draw_is_inferred_while_a_hand_may_hide_the_missing_tile():
    table = opened()
    assert lay(table, 1, "b3 NW", covered=cells("b3")) == []
    assert lay(table, 2, "d4 E", covered=cells("b3")) == []
    assert brief(table.look()) == ["1 b3 NW", "2 d4 E"]


def test_three_moves_at_once_are_ordered_by_what_is_legal():
    assert lay(opened(), None, "a4 NS", "a3 NES", "b3 NW") == ["1 b3 NW", "2 a3 NES", "1 a4 NS"]


def test_the_order_of_the_arms_shows_a_draw_before_two_quick_moves():
    table = opened()
    table.piles |= {parse_cell("d4"): (tile("E"),), parse_cell("b2"): (tile("NW"),)}
    arms = [table.arm(2, cells("d4")), table.arm(1, cells("b2"))]
    assert brief(table.look(arms=arms)) == ["1 draw", "2 d4 E", "1 b2 NW"]


def test_a_legal_move_and_a_foul_at_once():
    assert lay(opened(), None, "b3 NW", "e5 N") == ["1 b3 NW", "disconnected e5 N"]


def test_a_bare_table_or_a_large_map_is_a_free_grid():
    table = Table(grid=False, placement=Placement(0, -7, 3))
    table.look()
    assert lay(table, 1, "e5 EW") == []  # it may be any tile
    assert lay(table, 2, "f5 NEW") == ["1 e5 EW", "2 f5 NEW"]
    assert table.follower.setup.options == {"grid": "free"}
    assert lay(table, 2, "e9 N", wait=9) == []  # well clear, so loose
    for player, name in zip((1, 2, 1), ("g5 EW", "h5 NEW", "i5 EW"), strict=True):
        assert lay(table, player, name) == [f"{player} {name}"]
    assert lay(table, 2, "j5 EW") == ["off-board j5 EW"]

    mapped = Table(Choices("roots"))
    mapped.piles = {parse_cell("b2"): (tile("NS"),)}
    board = replace(mapped.board(), grid=Extent(parse_cell("a1"), 10, 7))
    assert brief(mapped.record(mapped.follower.see(board, 0))) == ["1 e5 NS"]


def test_a_first_tile_on_a_bare_table_may_be_tried_elsewhere():
    table = Table(Choices("roots"), grid=False)
    table.look()
    assert lay(table, 1, "b2") == ["joker-opening e5 joker"]
    assert lay(table, 1, "b2 -", "g7 NS") == ["1 e5 NS"]
    assert lay(table, 1, "g7 -", "a1 NS") == ["undone e5 NS", "1 e5 NS"]
    assert lay(table, 2, "a2 S") == ["2 e6 S"]


def test_a_stock_that_is_put_down_near_a_game_on_a_bare_table_does_not_hold_it_up():
    table = Table(Choices("roots"), grid=False)
    table.look()
    lay(table, 1, "c3 NS"), lay(table, 2, "c4 S")
    assert lay(table, 1, "e3 NEW", "e4 NW", "e2 W", wait=9) == []
    assert lay(table, 1, "c2 NW") == ["1 e4 NW"]


@pytest.mark.parametrize(("chance", "told"), [(0.6, ["1 d4 joker"]), (0.9, [])])
def test_a_blank_counts_where_a_patch_of_sun_had_half_passed_for_one(chance, told):
    table, patch = Table(Choices("roots")), {parse_cell("d4"): {tile(""): chance, None: 1 - chance}}
    table.look(doubts=patch)
    moves = lay(table, 1, "e5 SW", doubts=patch) + lay(table, 2, "e4 N", doubts=patch)
    assert moves == ["1 e5 SW", "2 e4 N"] and table.follower.history.loose == cells("d4")
    assert lay(table, 1, "d4") == told


def test_tiles_away_from_a_printed_grid_are_loose():
    table = opened()
    assert lay(table, 1, "h3 NS", wait=9) == []
    assert lay(table, 1, "f2 NE") == ["off-board f2 NE"]


@pytest.mark.parametrize("new_layout", [True, False])
def test_the_game_is_found_again_when_the_board_is_turned(new_layout):
    table = opened()
    table.placement, table.layout = Placement(1, 9, 2), int(new_layout)
    assert brief(table.look(changed=set(table.piles), wait=9)) == []
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_a_game_hidden_for_a_while_goes_on():
    table = opened()
    piles, table.piles = table.piles, {}
    assert brief(table.look(wait=9)) == ["cleared", "upset"]
    table.piles = piles
    assert brief(table.look()) == ["table-matches"]
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_joining_a_game_under_way():
    table = Table(piles=opened().piles)
    assert brief(table.look()) == ["corrected", "joined"]
    assert facts(table, 1) == {"plays": "even", "tiles": "5", "joker": "held"}
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_playing_on_past_a_foul_is_asked_about_once_and_can_be_accepted():
    table = opened()
    lay(table, 1, "b3 NE")
    assert lay(table, 2, "d4 E", wait=9) == ["played-on"]
    assert lay(table, 1, "e4 NW", wait=9) == []
    assert table.follower.offering
    assert brief(table.command(Accept())) == ["1 b3 NE", "2 d4 E", "1 e4 NW"]
    assert lay(table, 2, "d1 S") == ["2 d1 S"]


def test_a_third_move_past_a_foul_accepts_it():
    table = opened()
    lay(table, 1, "b3 NE"), lay(table, 2, "d4 E"), lay(table, 1, "e4 NW")
    assert lay(table, 2, "d1 S") == ["1 b3 NE", "2 d4 E", "1 e4 NW", "2 d1 S", "joined"]
    assert table.follower.in_step and not table.follower.offering


def test_accepting_a_disturbed_tile():
    table = opened()
    lay(table, 1, "c4 E")
    assert brief(table.command(Accept())) == ["corrected"]
    assert lay(table, 1, "d4 NW") == ["1 d4 NW"]
    assert brief(table.command(Accept())) == ["nothing-to-accept"]


def test_a_declared_draw_answers_a_wrong_call_of_parity():
    table = opened()
    lay(table, 1, "b3 W")
    assert not table.follower.offering
    assert brief(table.command(Declare())) == ["1 draw", "2 b3 W"]


def test_a_game_can_open_with_a_declared_draw():
    table = Table(grid=False)
    table.look()
    assert brief(table.command(Declare())) == ["1 draw"]
    assert lay(table, 2, "a1 N") == ["2 e5 N"]


def test_a_second_joker_offers_the_house_rule():
    table = opened()
    lay(table, 1, "b3"), lay(table, 2, "d4 NE")
    assert lay(table, 1, "b4") == ["joker-spent b4 joker", "offer-extra-jokers"]
    assert brief(table.command(Accept())) == ["1 b4 joker"]
    assert table.follower.setup.rules == {"extra-jokers"}


def test_a_joker_whose_arm_was_missed_is_held_against_nobody():
    table = opened()
    lay(table, None, "b3"), lay(table, 2, "d4 NE")
    assert lay(table, 1, "b4") == ["corrected", "1 b4 joker"]


def test_undo_waits_for_the_tile_to_go():
    table = opened()
    assert brief(table.command(Undo())) == ["undone d2 W", "match-table"]
    assert brief(table.command(Undo())) == ["undone c2 NE", "match-table"]
    table.restart()
    assert brief(table.look(wait=9)) == []
    assert lay(table, 2, "d2 -", wait=9) == []
    assert lay(table, 1, "c2 -") == ["table-matches"]
    assert lay(table, 1, "c2 NE") == ["1 c2 NE"]


def test_a_win_on_a_wrong_count_can_be_taken_back():
    table = opened()
    table.command(Correct("Hand 1", "1"))
    assert lay(table, 1, "b3 NW") == ["1 b3 NW", "result 1"]
    assert lay(table, 2, "d4 E") == ["game-over d4 E"]
    assert brief(table.command(Correct("hand 1", "2"))) == ["corrected", "2 d4 E"]


def test_undoing_a_result():
    table = opened()
    assert brief(table.command(EndGame())) == ["1 end", "result None"]
    assert brief(table.command(Undo())) == ["undone end"]
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]


def test_clearing_up_after_a_result_is_no_move():
    table = opened()
    table.command(Correct("hand 1", "1"))
    lay(table, 1, "b3 NW")
    told = [lay(table, 1, f"{name} -") for name in ("b3", "c3", "c4", "d2", "c2")]
    assert [each for each in told if each] == [["cleared", "spare-blanks"]]
    assert lay(table, 2, "a1 NE") == ["1 a1 NE"]


def test_a_corrected_cell_overrules_the_camera():
    table, wrong = opened(), {parse_cell("b3"): tile("NE")}
    assert lay(table, 1, "b3 NW", misread=wrong) == ["mismatch b3 NE"]
    assert brief(table.command(Declare("B3 wn"))) == ["1 b3 NW"]
    assert lay(table, 2, "a3 E", misread=wrong, wait=9) == ["2 a3 E"]

    ghost = wrong | {parse_cell("e5"): tile("N")}
    assert brief(table.look(misread=ghost, changed=cells("e5"))) == ["disconnected e5 N"]
    assert brief(table.command(Correct("e5", "empty"))) == ["corrected"]
    assert lay(table, 1, "d4 NE", misread=ghost, wait=9) == ["1 d4 NE"]


def test_nothing_is_judged_during_a_pause():
    table = opened()
    assert brief(table.command(Pause())) == ["paused"]
    assert lay(table, 1, "c3 -", wait=9) == []
    assert lay(table, 1, "c3 NS", "b3 NW") == []
    table.restart()
    assert table.follower.view().paused
    assert brief(table.look()) == []
    assert brief(table.command(Pause())) == ["unpaused", "1 b3 NW"]


def test_a_new_game_waits_for_a_first_tile():
    table = opened()
    told = table.command(NewGame(players=3, rules=frozenset({"stroke-link"})))
    assert brief(told) == ["new-game", "spare-blanks"]
    assert brief(table.look(wait=9) + table.command(Undo())) == ["no-game"]
    table.piles = {}
    table.look()
    assert lay(table, 1, "a1 NE") == ["1 a1 NE"]
    assert (table.follower.setup.players, table.follower.setup.rules) == (3, {"stroke-link"})


@pytest.mark.parametrize(
    "command", [Correct("c9", "N"), Correct("c3", "X"), Declare("jump"), NewGame("chess")]
)
def test_a_senseless_command_changes_nothing(command):
    table = opened()
    view = table.follower.view()
    with pytest.raises(RefereeError):
        table.command(command)
    assert table.follower.view() == view
    assert table.command(Repeat()) == [{"type": "command", "command": "repeat"}]


@pytest.mark.parametrize(
    "tiles", [("a1 NE", "b1 NSW", "c1 NW", "d1 NEW", "e1 S"), ("a1 E", "b1 ESW", "c1 N", "d1 E")]
)
def test_laying_out_a_maze_map_logs_nothing(tiles):
    table = Table(grid=False)
    table.look()
    for move in tiles:
        lay(table, 1, move, colour=Colour.BLACK, wait=9)
    assert table.log == []


def test_nobody_is_accused_over_the_first_row_of_a_map():
    table = Table(grid=False)
    table.look()
    for index, move in enumerate(("a1 NE", "b1 NEW", "c1 EW", "d1 S", "e1 NS")):
        told = lay(table, index % 2 + 1, move, colour=Colour.BLACK)
    assert "setting-up" in told and not brief(table.log, ["illegal"])


def test_nobody_is_accused_over_a_row_of_a_map_that_fits_and_that_one_of_two_goes_on_with():
    table = Table(grid=False)
    table.look()
    for player, move in ((1, "a1 NE"), (2, "a2 NSW"), (2, "a3 ES"), (2, "a4 NW")):
        told = lay(table, player, move, colour=Colour.BLACK)
    assert told == [] and not brief(table.log, ["illegal"])


def test_a_map_whose_first_tiles_were_a_legal_game_is_still_a_map():
    table, black = Table(grid=False), Colour.BLACK
    table.look()
    for index, move in enumerate(("a1 NE", "b1 NEW", "c1 NW", "a2 S")):
        lay(table, index % 2 + 1, move, colour=black)
    assert len(table.follower.history.moves) == 4
    rest = [f"{column}{row} N" for column in "abcde" for row in range(3, 8)]
    assert "setting-up" in lay(table, 1, *rest, colour=black)


def test_a_foul_after_a_take_back_is_not_the_same_tile_disturbed():
    table = opened()
    assert lay(table, 2, "b3 N") == ["1 draw", "2 b3 N"]
    assert lay(table, 2, "b3 -") == ["undone b3 N"]
    assert lay(table, 1, "b3 E") == ["mismatch b3 E"]


def test_a_row_of_black_tiles_from_one_seat_is_a_map_though_they_fit():
    table = Table(grid=False)
    table.look()
    for move in ("c1 EW", "c2 E", "c3 NE", "c4 NES"):
        assert lay(table, 1, move, colour=Colour.BLACK) == []


def test_a_row_of_white_tiles_from_one_seat_is_a_hand_though_they_fit():
    table = Table(grid=False)
    table.look()
    for move in ("c1 EW", "c2 E", "c3 NE", "c4 NES"):
        assert lay(table, 1, move) == []


@pytest.mark.parametrize("moves", [("c3 NS", "c4 S"), ("c4 NS", "c3 N"), ("c3 EW", "d3 W")])
def test_two_black_tiles_that_are_first_seen_together_under_both_arms_are_a_game(moves):
    table = Table(grid=False)
    table.look()
    for name, face in map(str.split, moves):
        table.piles[parse_cell(name)] = (tile(face, Colour.BLACK),)
    arms = [table.arm(player, table.piles) for player in (1, 2)]
    assert [told[0] for told in brief(table.look(arms=arms))] == ["1", "2"]


def test_a_first_tile_that_was_not_seen_to_come_is_still_the_first():
    table = Table(grid=False)
    table.piles = {parse_cell("d3"): (tile("SW", Colour.BLACK),)}
    table.shown = dict(table.piles)
    assert lay(table, 2, "d2 NES", colour=Colour.BLACK) == []
    table.piles[parse_cell("c3")] = (tile("NE"),)
    told = brief(table.look(arms=[Arm(180, cells("c3 d3"))]))
    assert [each.split()[::2] for each in told] == [["1", "SW"], ["2", "NES"], ["1", "NE"]]


def test_a_shadow_that_looks_rather_like_a_blank_does_not_hold_up_the_first_move():
    table, shadow = Table(), {parse_cell("d3"): {tile("", Colour.BLACK): 0.85, None: 0.15}}
    table.look()
    assert lay(table, 1, "c3 EW", doubts=shadow, also_changed=cells("d3")) == ["1 c3 EW"]


def test_a_tile_that_is_drawn_into_a_hand_beside_the_grid_is_no_foul():
    table = opened()
    assert lay(table, 1, "g5 NE") == lay(table, 1, "f5 S") == []
    assert lay(table, 1, "b3 NW") == ["1 b3 NW"]
