"""Nobody is ruled against for clearing up, or for dealing."""

import re
from dataclasses import replace
from random import Random

import pytest

from referee.commands import Accept
from referee.following import Choices
from referee.games.maze.paths import CELLS
from referee.notation import parse_cell
from referee.pieces import Arm, Cell, Extent, Standing
from referee.placement import Placement
from tests.referee.following.test_maze import WALLS, arranged, black, laid_out, put, walk
from tests.referee.following.test_roots import lay
from tests.referee.simulated import JUDGED, Table, brief, cells, tile


def won():
    table = arranged("b6", "d4 e5")
    assert walk(table, 1, "b6-")[0] == "1 b6-out" and table.follower.view().result.winner == 1
    return table


def taken_up(table, cells, left=0, at_once=5):
    """The events, as so many cells at a time are stripped to their lowest `left` pieces."""
    handfuls = (cells[first : first + at_once] for first in range(0, len(cells), at_once))
    return [
        event
        for number, handful in enumerate(handfuls)
        for event in table.reach(
            number % 2 + 1, {cell.name: table.piles[cell][:left] for cell in handful}, wait=2
        )
    ]


def rulings(events):
    return [event for event in events if event["type"] in JUDGED]


def from_each_side():
    by_rows = sorted(CELLS, key=lambda cell: cell[::-1])
    return [sorted(CELLS), sorted(CELLS)[::-1], by_rows, by_rows[::-1]]


@pytest.mark.parametrize("cells", from_each_side())
def test_a_map_that_is_taken_up_in_handfuls_takes_no_result_back(cells):
    events = taken_up(won(), cells)
    assert rulings(events) == [] and [event["kind"] for event in events] == ["cleared"]


@pytest.mark.parametrize("seed", range(6))
def test_nor_do_its_walls_and_pawns_and_the_next_game_begins_on_it(seed):
    table, pieces = won(), [parse_cell(name) for name in (*WALLS, "d4", "e5")]
    Random(seed).shuffle(pieces)
    events = taken_up(table, pieces, left=1, at_once=seed % 3 + 1)
    for player, home in enumerate(("g1", "a7"), 1):
        events += table.reach(player, {home: laid_out()[parse_cell(home)]}, wait=2)
    assert rulings(events) == [] and put(table, 1, "c3") == ["1 wall c3"]


def test_nor_does_a_child_who_walks_the_pawns_about():
    table = won()
    assert walk(table, 2, "d4-c1", "e5-g4", wait=2) == []
    assert rulings(table.reach(2, {"b4": (*table.piles[parse_cell("b4")], Standing())})) == []
    assert table.follower.view().result.winner == 1


def test_a_game_that_is_given_up_gains_no_move_as_its_map_is_taken_up():
    table, handful = arranged("g1 g3", "a7"), "g3 g4 g5 f3 f4"
    assert rulings(taken_up(table, [*map(parse_cell, handful.split())])) == []


def test_a_winning_pawn_that_is_stood_on_the_map_once_the_walls_are_going_stays_out():
    table = won()
    taken_up(table, [parse_cell(name) for name in WALLS[:2]], left=1)
    assert walk(table, 1, "-b4", wait=5) == []


def dealt(table, *faces, seats):
    """Side by side, and each with an arm from that bearing, if one shows."""
    events = []
    for column, (face, seat) in enumerate(zip(faces, seats, strict=True)):
        table.seats, name = (seat, seat), f"{'abcdefg'[column]}1"
        events += table.reach(seat and 1, {name: (tile(face),)})
    return [event["type"] for event in events]


@pytest.mark.parametrize(
    ("faces", "seats"),
    [
        (("EW", "N"), (180, 130)),
        (("NS", "N", "NW"), (None, 180, 190)),
        (("NS", "N", "NS", "S", "NS", "N"), (180, 160, 180, 190, 170, 180)),
    ],
)
def test_nobody_is_accused_of_the_row_that_they_deal_themselves(faces, seats):
    table = Table(grid=False)
    table.sway = 0
    table.look()
    assert "illegal" not in dealt(table, *faces, seats=seats)


def test_but_a_misfit_from_across_the_table_is_a_foul():
    table = Table(grid=False)
    table.look()
    assert dealt(table, "EW", "N", seats=(180, 1))[-1] == "illegal"


def test_tiles_of_a_dark_map_that_only_seem_to_have_gone_hold_up_no_move():
    table, unseen = arranged("g1 g3", "a7"), dict.fromkeys(map(parse_cell, ("c3", "c4", "c5")))
    assert rulings(table.look(misread=unseen)) == []
    assert walk(table, 1, "g3-g5", misread=unseen) == ["1 g3-g5"]


def test_the_doubtful_ghost_of_a_pawn_does_not_keep_the_next_game_from_beginning():
    table, ghost = won(), {parse_cell("d4"): {Standing(): 0.8, black("NS"): 0.2}}
    table.piles = laid_out()
    table.look(doubts=ghost)
    assert put(table, 1, "c3", doubts=ghost) == ["1 wall c3"]


def test_two_tiles_that_fit_are_no_game_if_one_arm_brought_both():
    table = Table(grid=False)
    table.look()
    assert table.reach(1, {"a1": (tile("EW"),), "b1": (tile("W"),)}, wait=5) == []


def test_nor_are_two_black_ones():
    table = Table(grid=False)
    table.look()
    assert table.reach(1, {"a1": (black("EW"),), "b1": (black("W"),)}, wait=5) == []


def test_nor_are_four_that_came_two_at_a_time():
    table = Table(grid=False)
    table.look()
    table.reach(1, {"a1": (tile("EW"),), "b1": (tile("W"),)})
    assert table.reach(1, {"c1": (tile("NS"),), "d1": (tile("N"),)}, wait=5) == []


def test_an_arm_that_only_passes_over_a_hand_does_not_make_it_a_game():
    table = Table(grid=False)
    table.look()
    assert dealt(table, "EW", "W", seats=(180, 180)) == []
    passing = Arm(0, cells("a1"))
    assert table.look(arms=[passing], wait=5) == []


def test_a_row_that_was_seen_to_be_dealt_is_no_game_unless_the_players_say_so():
    table = Table(Choices("roots"), {parse_cell("a1"): (tile("EW"),)}, grid=False)
    board = replace(table.board(changed=cells("a1")), spare=True)
    assert "game" not in [each["type"] for each in table.record(table.follower.see(board, 1))]
    assert "game" in [each["type"] for each in table.command(Accept())]


def test_a_game_that_is_given_up_makes_way_for_a_rematch_that_begins_at_once():
    table = arranged("g1 g3", "a7")
    taken_up(table, [parse_cell(name) for name in (*WALLS, "g3")], left=1, at_once=4)
    table.reach(1, {"g1": laid_out()[parse_cell("g1")]}, wait=0.5)
    assert put(table, 1, WALLS[-1])[-1] == f"1 wall {WALLS[-1]}"


@pytest.mark.parametrize("stacks", [("g1", "a7"), ("a1", "g7")])
def test_a_rematch_begins_though_its_stacks_look_like_white_tiles(stacks):
    table = won()
    taken_up(table, [parse_cell(name) for name in (*WALLS, "d4", "e5")], left=1)
    white = {parse_cell(name): {tile(""): 0.85, Standing(3): 0.1, None: 0.05} for name in stacks}
    table.piles = laid_out(stacks)
    table.look(doubts=white)
    assert re.fullmatch("1 wall [ce][35]", put(table, 1, "c3", doubts=white)[-1])
    assert table.follower.placement.turns % 2 == (stacks != ("g1", "a7"))
    assert "undone" not in [event["type"] for event in table.log]


def test_the_last_tiles_of_a_map_that_lay_on_the_printed_grid_start_no_game():
    table = Table()
    left = {f"e{row}": (black(face),) for row, face in enumerate(("S", "EW", "N", "NS"), 1)}
    assert table.reach(1, left, wait=5) == []


def test_nor_do_they_when_roots_has_been_chosen_and_one_comes_out_from_under_a_pawn():
    table = Table(Choices("roots"), laid_out(), grid=False)
    table.look()
    left = {parse_cell(name): (black("NS"),) for name in ("a5", "a6", "a7")}
    table.piles = left
    assert "game" not in [event["type"] for event in table.look() + table.look(wait=5)]


def test_nobody_is_accused_of_a_map_that_they_lay_on_the_printed_grid():
    table = Table()
    table.sway = 0
    table.look()
    events = table.reach(1, {"a1": (black("EW"),)}) + table.reach(1, {"b1": (black("N"),)})
    assert [event["type"] for event in rulings(events)] == ["move", "undone"]


def test_a_game_of_maze_takes_over_from_any_game_that_lay_there():
    table = Table()
    table.look()
    for player, name, face in ((1, "d4", "NS"), (2, "d5", "S")):
        assert rulings(table.reach(player, {name: (black(face),)}))
    table.piles = laid_out(d5="S")
    table.look()
    assert put(table, 1, "c3")[-1] == "1 wall c3"


def test_a_handful_off_a_map_is_known_for_one_though_two_of_its_gaps_are_in_doubt():
    table, half = arranged("g1 g3", "a7"), {None: 0.5, black("NS"): 0.5}
    doubts = {parse_cell(name): half for name in ("d3", "d4")}
    gone = dict.fromkeys(("c3", "c4", "d3", "d4"), ())
    (told,) = table.reach(1, gone, doubts=doubts, wait=5)
    assert (told["kind"], len(told["cells"])) == ("played-on", 4)


def test_a_handful_that_happens_to_fit_is_no_game_just_after_clearing_up():
    table = Table(piles={cell: (tile("NESW"),) for cell in cells("a1 b1 c1")}, grid=False)
    table.look()
    events = table.reach(1, {"c1": ()})
    faces = {"e5": "NESW", "e6": "NES", "f5": "NESW", "f4": "NSW"}
    table.piles |= {parse_cell(name): (tile(face),) for name, face in faces.items()}
    events += table.look(arms=[table.arm(1, cells("f4"))], wait=5)
    assert rulings(events) == []


def test_a_stock_that_dwindles_does_not_become_a_game():
    table = Table(Choices("roots"), grid=False)
    table.look()
    table.piles = {cell: (tile("NESW"),) for cell in Extent(Cell(0, 0), 2, 5)}
    table.piles[parse_cell("a1")] = table.piles[parse_cell("b1")] = (tile(""),)
    events = table.look(changed=cells("a3 a4 a5 b4 b5"), arms=[table.arm(1, cells("a5"))])
    for name in ("a1", "b1", "a2", "a3", "a4"):
        events += table.reach(1, {name: ()})
    assert "game" not in [event["type"] for event in events]


def test_a_map_that_overruns_the_printed_grid_is_no_game_though_its_tiles_fit():
    table = Table()
    table.look()
    for column, face in (("e", "NS"), ("d", "NSW")):
        table.reach(1, {f"{column}{row}": (black(face),) for row in range(1, 8)})
    assert "game" not in [event["type"] for event in table.log]


def test_tiles_that_are_dropped_beside_a_map_as_it_is_cleared_are_no_first_moves():
    table = Table(Choices("roots"), laid_out(), grid=False)
    table.look()
    handful = dict.fromkeys(("c7", "d7", "e7", "f7"), ())
    events = table.reach(1, handful | {"i3": (tile("NS"),)})
    events += table.look(also_changed=cells("i3"), wait=5)
    assert "game" not in [event["type"] for event in events]


@pytest.mark.parametrize(("spare", "ruling"), [(True, "undone"), (False, "illegal")])
def test_a_first_tile_of_a_chosen_game_is_taken_back_if_it_proves_to_be_dealt(spare, ruling):
    table = Table(Choices("roots"), grid=False)
    table.look()
    assert dealt(table, "EW", seats=(180,))[-1] == "move"
    table.piles[parse_cell("b1")] = (tile("N"),)
    board = replace(table.board(arms=[table.arm(1, cells("b1"))]), spare=spare)
    events = table.record(table.follower.see(board, table.time)) + table.wait(3)
    assert [event["type"] for event in rulings(events)] == [ruling]


@pytest.mark.parametrize(("face", "told"), [("NS", ["1 c3 NS"]), ("N", [])])
def test_a_lone_black_tile_on_the_printed_grid_is_a_move_only_if_it_can_open_a_game(face, told):
    table = Table()
    table.look()
    assert brief(table.reach(1, {"c3": (black(face),)})) == told


def test_but_it_is_one_as_soon_as_another_player_answers_it():
    table = Table()
    table.look()
    table.reach(2, {"c3": (black("N"),)})
    assert brief(table.reach(1, {"c4": (black("NS"),)})) == ["1 draw", "2 c3 N", "1 c4 NS"]


def test_two_arms_over_one_tile_of_a_heap_are_not_two_moves():
    table = Table(None, {parse_cell("a2"): (black("S"),)}, grid=False)
    table.look()
    table.piles[parse_cell("a1")] = (tile("NE"),)
    arms = [Arm(seat, cells("a1")) for seat in table.seats]
    assert table.look(arms=arms) == []


def test_nobody_is_accused_of_tiles_that_turn_up_among_the_old_ones_of_a_heap():
    old = {parse_cell("b2"): (tile("NS"),), parse_cell("c2"): (tile("NSW"),)}
    table = Table(None, old, grid=False)
    table.look()
    events = table.reach(1, {"b1": (tile("NE"),)}) + table.reach(2, {"b3": (tile("S"),)})
    assert events == []


def after_a_deal(seconds):
    table = Table(Choices("roots"), grid=False)
    table.look()
    table.piles[parse_cell("a1")] = (tile("N"),)
    table.follower.see(replace(table.board(arms=[table.arm(2, cells("a1"))]), spare=True), 1)
    table.wait(seconds)
    table.piles, table.shown, table.layout = {}, {}, 1
    return table


@pytest.mark.parametrize("face", ["NS", "N", ""])
def test_while_hands_are_being_dealt_a_lone_tile_opens_no_game_though_one_was_chosen(face):
    table = after_a_deal(3)
    assert brief(table.reach(1, {"c3": (tile(face),)}, wait=9), JUDGED) == []


def test_it_is_told_with_the_answer_to_it_and_by_the_arm_that_brought_it():
    table = after_a_deal(3)
    table.reach(1, {"c3": (tile("NS"),)}, wait=9)
    table.look(arms=[table.arm(2, cells("c3"))], covered=cells("c3 c4"), wait=9)
    assert brief(table.look()) == []
    assert brief(table.reach(2, {"c4": (tile("S"),)})) == ["1 e5 NS", "2 e6 S"]
    assert table.follower.question is None


def test_or_at_once_if_the_deal_is_long_over():
    assert brief(after_a_deal(60).reach(1, {"c3": (tile("NS"),)})) == ["1 e5 NS"]


def test_a_little_one_whose_first_four_tiles_happen_to_fit_is_not_accused_of_the_next():
    table = Table(grid=False)
    table.sway, events = 5, table.look()
    for move in ("c3 NE", "d3 W", "c4 NS", "b3 N", "d4 S", "b4 E"):
        events += table.reach(1, {move[:2]: (tile(move[3:]),)}, wait=9)
    assert "illegal" not in [event["type"] for event in events]
    assert brief(events)[-1] == "setting-up"


def test_a_wall_that_goes_with_the_tile_beneath_it_was_not_disturbed_but_cleared_away():
    table, half = arranged("g1 g3", "a7"), {None: 0.3, black("NS"): 0.7}
    doubts = {parse_cell(name): half for name in ("f6", "e6")}
    table.reach(1, dict.fromkeys(("g6", "f6", "e6"), ()), doubts=doubts, wait=5)
    assert brief(table.log, ["illegal"]) == []


def test_a_handful_that_is_put_down_is_no_game_though_its_tiles_fit():
    table = Table(grid=False)
    table.look()
    handful = {"a2": (black("SW"),), "b1": (tile("EW"),), "b2": (tile("N"),), "b3": (tile("NES"),)}
    assert table.reach(1, handful, wait=5) == []


def test_a_young_game_is_not_found_again_in_a_hand_that_holds_its_like():
    table = Table(Choices("roots"), grid=False)
    table.look()
    assert lay(table, 1, "c3 EW") + lay(table, 2, "d3 W") == ["1 e5 EW", "2 f5 W"]
    placement, table.layout, table.piles = table.follower.placement, 1, {}
    table.placement = Placement(0, 7, 3)
    hand = ["a1 NE", "b1 EW", "c1 W", "d1 NSW", "e1 SW"]
    lay(table, 1, *hand, wait=0)
    assert table.follower.placement == placement


def test_a_tile_that_is_put_back_beside_three_that_fit_joins_no_game():
    stock = {"b2": "NE", "c2": "W", "b3": "NS"}
    table = Table(piles={parse_cell(c): (tile(face),) for c, face in stock.items()}, grid=False)
    table.look()
    assert lay(table, 1, "b4 S") == []


def test_three_gaps_that_are_likelier_than_not_accuse_nobody():
    table, likely = arranged("g1 g3", "a7"), {None: 0.7, black("NS"): 0.3}
    doubts = {parse_cell(name): likely for name in ("f3", "f4", "g4")}
    gone = dict.fromkeys(("f3", "f4", "g4"), ()) | {"g3": (black("NS"),)}
    events = table.reach(1, gone, doubts=doubts, wait=5)
    assert [event.get("kind") for event in events] == ["played-on"]


def test_a_wall_counts_on_a_tile_of_the_map_that_only_seemed_white():
    table, pale = Table(piles=laid_out(), grid=False), {tile(""): 0.7, black("NS"): 0.3}
    table.look(doubts={parse_cell("c3"): pale})
    assert table.follower.history.loose
    assert put(table, 1, "c3") == ["1 wall c3"]


def test_two_moves_elsewhere_end_a_game_of_maze_that_was_put_away_unseen():
    table = arranged("g1 g3", "a7")
    table.layout += 1
    table.piles = {parse_cell("a1"): (tile("EW"),), parse_cell("b1"): (tile("W"),)}
    events = table.look(arms=[table.arm(1, cells("a1")), table.arm(2, cells("b1"))], wait=0)
    assert [(each["player"], each["strokes"]) for each in rulings(events)] == [(1, "EW"), (2, "W")]


def test_just_after_clearing_up_two_black_tiles_are_no_game_if_only_one_came_with_an_arm():
    table = Table(piles={parse_cell("e5"): (tile("N"),)}, grid=False)
    table.look()
    table.reach(1, {"e5": ()})
    table.reach(None, {"a1": (black("EW"),)})
    assert table.reach(1, {"b1": (black("W"),)}, wait=5) == []


def test_a_stock_that_happens_to_fit_is_no_game_under_way_while_hands_are_dealt():
    table = Table(Choices("roots"), {parse_cell("a1"): (tile("EW"),)}, grid=False)
    dealing = replace(
        table.board(arms=[table.arm(1, cells("a1"))], changed=cells("a1")), spare=True
    )
    table.follower.see(dealing, table.time)
    table.layout += 1
    table.piles = {cell: (tile("NESW"),) for cell in Extent(Cell(0, 0), 2, 3)}
    table.piles[parse_cell("a4")] = (tile("S"),)
    assert "game" not in [event["type"] for event in table.look(changed=(), wait=5)]
