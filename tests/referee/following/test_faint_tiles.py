"""Tiles of Roots that hardly show: what is still told, and what is not made up."""

import pytest

from referee.commands import Correct
from referee.events import to_event
from referee.following import Choices
from referee.games.roots.rules import FACES
from referee.notation import parse_cell
from referee.pieces import Colour, Tile
from referee.verdicts import Corrected
from tests.referee.following.test_maze import black, laid_out, put
from tests.referee.following.test_roots import doubt, lay, opened
from tests.referee.simulated import SEATS, Table, brief, cells, tile


def test_one_tile_that_stays_misread_does_not_stop_the_game():
    table, b3 = opened(), parse_cell("b3")
    unsure, misread = {b3: {tile("ES"): 0.55, tile("NW"): 0.45}}, {b3: tile("ES")}
    assert lay(table, 1, "b3 NW", doubts=unsure) == ["1 b3 NW"]
    assert lay(table, 2, "b4 S", misread=misread) == ["2 b4 S"]
    assert lay(table, 1, "a1 NS", misread=misread) == ["disconnected a1 NS"]
    assert lay(table, 1, "a1 -", misread=misread) == ["restored"]
    assert lay(table, 1, "c1 EW", misread=misread) == ["1 c1 EW"]


def test_a_doubtful_blank_is_given_up_before_anybody_is_accused():
    table = opened()
    unread = {parse_cell("b3"): {tile(""): 0.9, tile("N"): 0.05, tile("W"): 0.05}}
    lay(table, 1, "b3 NW", doubts=unread)
    assert lay(table, 2, "d3 N", doubts=unread)[-1] == "2 d3 N"


def test_a_foul_that_may_be_either_of_two_tiles_is_named_as_the_players_own():
    table, a1 = opened(), parse_cell("a1")
    unsure = {a1: {tile("NSW"): 0.75, tile("NS"): 0.25}}
    assert lay(table, 1, "a1 NS", doubts=unsure) == ["disconnected a1 NS"]


def test_a_fourth_player_is_counted_though_the_first_tile_cannot_be_read():
    table = Table()
    table.seats = SEATS[4]
    table.look()
    unread = {parse_cell("c3"): {Tile(Colour.WHITE, face): 1 / 16 for face in FACES}}
    for player, move in enumerate(("c3 NS", "c4 S", "c2 NE", "d2 W"), 1):
        lay(table, player, move, doubts=unread)
    assert table.follower.setup.players == 4
    assert not brief(table.log, ["illegal"])


def test_the_first_wall_counts_though_the_last_game_was_never_finished():
    table = Table()
    table.look()
    for player, move in zip((1, 2, 1, 2), ("c3 NS", "c4 S", "c2 NE", "d2 W"), strict=True):
        lay(table, player, move)
    table.piles, table.grid, table.layout = laid_out(), False, 1
    table.look(wait=0)
    assert put(table, 1, "d4", tile("NEW"), wait=0) == ["1 wall d4"]


def test_the_one_arm_that_was_seen_may_have_made_the_second_of_two_moves():
    table = opened()
    assert lay(table, 2, "b3 NW", "d4 E") == ["1 b3 NW", "2 d4 E"]


def test_a_tile_that_can_hardly_be_read_is_given_time_to_come_clear():
    table, b3 = opened(), parse_cell("b3")
    assert lay(table, 1, "b3 NW", doubts={b3: {tile(""): 0.5, tile("NW"): 0.5}}, wait=1) == []
    assert brief(table.look()) == ["1 b3 NW"]


def test_a_last_tile_that_cannot_be_read_wins_if_it_does_so_with_any_face():
    table, unread = opened(), {parse_cell("c5"): {tile(""): 0.73, tile("N"): 0.14, tile("E"): 0.13}}
    for fact in (("turn", "2"), ("hand 2", "1"), ("joker 2", "spent")):
        table.command(Correct(*fact))
    lay(table, 2, "c5 N", doubts=unread, wait=3)
    assert table.follower.view().result.winner == 2


def test_a_tile_that_comes_where_the_table_passed_for_a_blank_disturbs_nothing():
    table, b3 = opened(), parse_cell("b3")
    phantom = {b3: {black(""): 0.77, black("S"): 0.21, None: 0.02}}
    table.look(doubts=phantom, arms=[table.arm(1, [b3])], wait=0)
    assert lay(table, 2, "b3 W") == ["1 draw", "2 b3 W"]


def test_a_fleck_that_came_with_no_arm_does_not_keep_a_foul_from_being_put_right():
    table, fleck = opened(), parse_cell("c5")
    faint = {fleck: {black("S"): 0.8, None: 0.2}}
    table.look(doubts=faint, also_changed=[fleck])
    assert lay(table, 1, "b3 NW", doubts=faint) == ["1 b3 NW"]
    plain = {fleck: black("S")}
    assert lay(table, 2, "e2 N", misread=plain) == ["2 e2 N"]
    assert lay(table, 1, "d3 NS", misread=plain) == ["mismatch d3 NS"]
    assert lay(table, 1, "d3 -", misread=plain) == ["restored"]


@pytest.mark.parametrize(("likeliest", "told"), [(0.53, []), (0.9, ["mismatch d3 NESW"])])
def test_a_tile_that_is_hardly_read_must_be_a_foul_by_a_wide_margin(likeliest, told):
    odds = {tile("NESW"): likeliest, tile("NE"): 0.01, tile("NEW"): 0.99 - likeliest}
    assert lay(opened(), 1, "d3 NE", doubts={parse_cell("d3"): odds}) == told


def test_a_tile_that_is_as_likely_to_be_table_is_not_told():
    table = Table(Choices("roots"))
    table.look()
    for move in ("c3 NS", "c4 S", "c2 NE", "d2 W"):
        assert len(lay(table, None, move)) == 1
    toss_up = {parse_cell("b3"): {tile("NW"): 0.55, None: 0.45}}
    assert brief(table.look(doubts=toss_up, changed=cells("b3"))) == []


def test_a_tile_that_touches_no_other_is_called_though_its_strokes_are_a_guess():
    guess = {tile("E"): 0.42, tile("NE"): 0.32, tile("ES"): 0.245, None: 0.015}
    told = lay(opened(), 1, "a5 NE", doubts={parse_cell("a5"): guess}, wait=2)
    assert [each.split()[:2] for each in told] == [["disconnected", "a5"]]


def test_a_tile_that_one_look_cannot_make_out_is_not_taken_back():
    table, smear = opened(), {None: 0.3, tile("W"): 0.01} | {tile(face): 0.23 for face in "NES"}
    told = table.look(wait=0, doubts={parse_cell("d2"): smear}, changed=cells("d2"))
    table.time -= 0.6
    assert brief(told + table.look()) == []


@pytest.mark.parametrize(("bare", "told"), [(0.75, []), (0.99, ["disturbed c3"])])
def test_a_tile_is_not_called_missing_while_its_cell_may_hold_any(bare, told):
    table = Table(Choices("roots"))
    table.look()
    assert lay(table, 1, "c3 NS") + lay(table, 2, "c4 S") + lay(table, 1, "d4 NS")
    odds = {None: bare} | {Tile(Colour.WHITE, face): (1 - bare) / len(FACES) for face in FACES}
    assert brief(table.reach(2, {"c3": ()}, doubts={parse_cell("c3"): odds})) == told


@pytest.mark.parametrize(("faint", "told"), [("c3", ["parity b3 N"]), ("c3 c2", [])])
def test_nobody_is_accused_while_two_tiles_can_only_be_guessed(faint, told):
    table = opened()
    doubts = {c: {table.piles[c][0]: 0.55, tile("NES"): 0.45} for c in cells(faint)}
    table.look(doubts=doubts)
    assert lay(table, 1, "b3 N", doubts=doubts) == told


def test_a_tile_is_told_at_once_though_it_may_be_either_of_two_legal_faces():
    unsure = doubt("b3", N=0.5, NW=0.3, NS=0.2)
    assert lay(opened(), 1, "b3 NW", doubts=unsure, wait=2) == ["1 b3 NW"]


def test_a_blank_that_is_all_but_sure_is_not_taken_for_any_face_that_would_fit():
    unsure = doubt("d3", **{"": 0.95, "N": 0.02, "E": 0.02, "S": 0.01})
    table = opened()
    lay(table, 1, "d4 ES"), lay(table, 2, "b3 W")
    assert lay(table, 1, "d3", doubts=unsure) == ["mismatch d3 joker"]


def test_a_tile_that_plainly_lies_apart_is_a_foul_though_two_others_cannot_be_read():
    unread = doubt("c4", S=0.5, NS=0.5) | doubt("d2", W=0.5, EW=0.5)
    assert lay(opened(), 1, "a1 NS", doubts=unread) == ["disconnected a1 NS"]
    assert lay(opened(), 1, "b3 W", doubts=unread) == []


def test_a_doubtful_neighbour_does_not_make_a_stock_of_a_foul():
    table = Table(Choices("roots"), grid=False)
    table.look()
    lay(table, 1, "c3 NS"), lay(table, 2, "c4 S")
    shadow = {parse_cell("f3"): {tile(""): 0.6, None: 0.4}}
    assert lay(table, 1, "e3 NE", doubts=shadow, also_changed=cells("f3")) == ["disconnected g5 NE"]


@pytest.mark.parametrize(
    ("move", "told"), [("d3 N", ["corrected", "2 d3 N"]), ("e5 N", ["game-over e5 N"])]
)
def test_a_win_by_a_count_that_was_only_guessed_gives_way_to_further_legal_play(move, told):
    table = opened()
    table.command(Correct("hand 1", "1"))
    guessed = Corrected({"turn": "1", "hand 1": "1", "hand 2": "4"})
    table.log += [to_event(guessed)]
    table.restart(), table.look()
    assert lay(table, 1, "b3 NW") == ["1 b3 NW", "result 1"]
    assert lay(table, 2, move) == told


def test_nobody_is_accused_of_the_wrong_parity_while_a_tile_is_unaccounted_for():
    table = opened()
    lay(table, 1, "b3 NW")
    missing = {parse_cell("c4"): None}
    table.look(misread=missing)
    assert lay(table, 2, "d3 NE", misread=missing) == []
    assert lay(opened(), 1, "d3 N") == ["parity d3 N"]


def test_quick_players_do_not_put_off_the_verdicts_on_faint_tiles():
    table, faint = opened(), doubt("b3", NW=0.55, SW=0.45)
    assert lay(table, 1, "b3 NW", doubts=faint, wait=0.3) == []
    faint |= doubt("d3", N=0.55, E=0.45)
    assert lay(table, 2, "d3 N", doubts=faint, wait=0) == ["1 b3 NW", "2 d3 N"]


def test_a_likely_tile_is_told_though_its_arm_was_missed():
    likely = {parse_cell("b3"): {tile("NW"): 0.94, None: 0.06}}
    table = Table(Choices("roots"))
    table.look(), lay(table, 1, "c3 NS"), lay(table, 2, "c4 S")
    assert lay(table, None, "b3 NW", doubts=likely) == ["1 b3 NW"]


def test_a_tile_is_told_at_once_though_only_its_face_could_say_whether_somebody_drew():
    unsure = doubt("b3", NW=0.8, W=0.2)
    assert lay(opened(), 2, "b3 W", doubts=unsure, wait=2) == ["1 draw", "2 b3 W"]


@pytest.mark.parametrize(("chance", "told"), [(0.96, ["disturbed c4"]), (0.8, [])])
def test_a_tile_is_called_changed_only_if_its_new_face_is_sure(chance, told):
    assert lay(opened(), 1, "c4 NEW", doubts=doubt("c4", NEW=chance, NE=1 - chance)) == told


@pytest.mark.parametrize(("colour", "told"), [(Colour.WHITE, ["parity d3 N"]), (Colour.BLACK, [])])
def test_a_blank_accuses_nobody_until_strokes_have_shown_on_its_colour(colour, told):
    table = opened()
    assert lay(table, 1, "b3", colour=colour) == ["1 b3 joker"]
    assert lay(table, 2, "d3 N", wait=2) == told


def test_a_hair_across_a_tile_is_not_called_a_change():
    assert (
        lay(opened(), 1, "c3 NS", misread={parse_cell("c3"): tile("NESW")}, changed=cells("c3"))
        == []
    )


@pytest.mark.parametrize(("chance", "told"), [(0.75, ["parity b3 N"]), (0.9, [])])
def test_a_foul_waits_for_a_stray_tile_but_not_for_a_fleck(chance, told):
    table, stray = opened(), {parse_cell("c5"): {black("S"): chance, None: 1 - chance}}
    table.look(doubts=stray, also_changed=cells("c5"))
    assert lay(table, 1, "b3 N", doubts=stray) == told


@pytest.mark.parametrize(("other", "told"), [("W", ["1 b3 NW"]), ("SW", [])])
def test_a_verdict_waits_for_another_face_only_if_that_would_fit_as_well(other, told):
    unsure = doubt("b3", NW=0.6, **{other: 0.4})
    assert lay(opened(), 1, "b3 NW", doubts=unsure, wait=0) == told


def test_a_finger_that_rests_on_a_doubtful_tile_holds_up_no_later_move():
    table, unsure = opened(), doubt("b3", NW=0.52, SW=0.48)
    assert lay(table, 1, "b3 NW", doubts=unsure, wait=3) == ["1 b3 NW"]
    table.look(covered=cells("b3"))
    assert lay(table, 2, "d4 E", covered=cells("b3")) == ["2 d4 E"]


def test_play_goes_on_past_a_tile_that_a_finger_covered_as_soon_as_it_was_laid():
    table, finger = opened(), cells("b3")
    assert lay(table, 1, "b3 NW", covered=finger) == []
    lay(table, 2, "d4 E", covered=finger)
    assert lay(table, 1, "e4 EW", covered=finger)[-2:] == ["2 d4 E", "1 e4 EW"]


def test_a_game_begins_on_a_bare_table_though_its_second_tile_may_be_of_the_first_ones_parity():
    table = Table(grid=False)
    table.look()
    lay(table, 1, "c3 NS")
    unsure = {parse_cell("c4"): {tile("ES"): 0.55, tile("ESW"): 0.45}}
    assert [told.split()[2] for told in lay(table, 2, "c4 ESW", doubts=unsure)] == ["NS", "ESW"]


def test_two_who_sit_shoulder_to_shoulder_begin_a_game_with_a_white_tile():
    table = Table(grid=False)
    table.seats, table.sway = (170, 190), 0
    table.look()
    lay(table, 1, "c3 NS")
    assert [told[0] for told in lay(table, 2, "c4 S")] == ["1", "2"]


def test_a_tile_that_reads_as_turned_is_no_foul_if_nobody_has_touched_it():
    turned = {parse_cell("c3"): tile("EW")}
    assert not brief(opened().look(misread=turned), ["illegal"])
    assert brief(opened().look(misread=turned, also_changed=turned), ["illegal"])
