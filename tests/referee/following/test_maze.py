import pytest

from referee.commands import Accept, Correct, Declare, Undo
from referee.following import Choices
from referee.games.maze.paths import CELLS
from referee.notation import parse_cell
from referee.pieces import Colour, Standing
from referee.placement import Placement
from referee.verdicts import RefusedMoveError
from tests.referee.simulated import Table, brief, cells, tile

WALLS = ("a1", "b1", "a2", "g7", "f7", "g6")


def black(letters):
    return tile(letters, Colour.BLACK)


def laid_out(stacks=("g1", "a7"), **faces):
    """A map of twos, so that it tells its turn only by the three on `a4` and the ones on row 1."""
    faces = {"a4": "NES", **{f"{column}1": "N" for column in "abcd"}, **faces}
    piles = {cell: (black(faces.get(cell.name, "NS")),) for cell in CELLS}
    return piles | {cell: (*piles[cell], Standing(3)) for cell in map(parse_cell, stacks)}


def put(table, player, name, piece=None, **faults):
    pile = table.piles[parse_cell(name)]
    return brief(table.reach(player, {name: (*pile, piece or tile("EW"))}, **faults))


def lifted(table, name):
    *below, top = table.piles[parse_cell(name)]
    more = isinstance(top, Standing) and top.count > 1
    return (*below, Standing(top.count - 1)) if more else tuple(below)


def walk(table, player, *moves, **faults):
    """Such as `g1-g3`; `g3-` lifts a pawn off, and `-g3` puts one down."""
    changes = {}
    for start, end in (move.split("-") for move in moves):
        if start:
            changes[start] = table.piles[parse_cell(start)] = lifted(table, start)
        if end:
            changes[end] = (*table.piles[parse_cell(end)], Standing())
            table.piles[parse_cell(end)] = changes[end]
    return brief(table.reach(player, changes, **faults))


def walled(arms=True, placement=None, choices=None, doubts=None, **faces):
    table = Table(choices, laid_out(**faces), grid=False, placement=placement)
    table.look(doubts=doubts)
    for number, name in enumerate(WALLS):
        assert len(put(table, number % 2 + 1 if arms else None, name, doubts=doubts)) == 1
    return table


def arranged(first, second, **choices):
    """Player 1 is to move."""
    table = walled(choices=Choices(**choices))
    table.piles = {
        cell: pile[:1] if len(pile) > 1 and cell.name not in WALLS else pile
        for cell, pile in table.piles.items()
    }
    for name in {*first.split(), *second.split()}:
        count = f"{first} {second}".split().count(name)
        table.piles[parse_cell(name)] += (Standing(count),)
    table.follower.paused = True
    table.command(Correct("pawns 1", first)), table.command(Correct("pawns 2", second))
    table.look()
    table.follower.paused = False
    assert brief(table.look()) == []
    return table


@pytest.mark.parametrize("turns", range(4))
def test_cells_are_named_from_the_seat_of_whoever_lays_the_first_wall(turns):
    table = walled(placement=Placement(turns, 3, -2))
    assert brief(table.log)[:2] == ["1 wall a1", "2 wall b1"]
    assert walk(table, 1, "g1-f2", wait=0) == ["1 g1-f2"]


def test_with_no_arms_the_first_pawn_shows_whose_corner_is_whose():
    table = walled(arms=False, placement=Placement(2))
    assert brief(table.log)[0] == "1 wall g7"
    assert walk(table, None, "g1-f2") == ["1 a7-b6"]
    assert walk(table, None, "a7-a5") == ["2 g1-g3"]


def test_a_wrong_first_arm_is_outvoted():
    table = Table(None, laid_out(), grid=False)
    table.look()
    for player, name in zip((2, 2, 1, 2, 1, 2), WALLS, strict=True):
        put(table, player, name)
    assert walk(table, 1, "g1-f2") == ["1 a7-b6"]


def test_the_wrong_pawn_first_is_a_foul_when_the_seats_are_known():
    assert walk(walled(), 1, "a7-b6") == ["turn a7-b6"]


@pytest.mark.parametrize("turns", [0, 1])
@pytest.mark.parametrize("column", "cd")
def test_two_walls_within_one_look_go_to_the_arms_that_stopped_over_them(column, turns):
    table = Table(None, laid_out(), grid=False, placement=Placement(turns))
    table.look()
    put(table, 1, "a1"), put(table, 2, "b1")
    walls = [parse_cell(f"{column}6"), parse_cell(f"{column}2")]
    table.piles |= {cell: (*table.piles[cell], tile("EW")) for cell in walls}
    arms = [table.arm(player, [cell]) for player, cell in enumerate(walls, 1)]
    assert brief(table.look(arms=arms)) == [f"1 wall {column}6", f"2 wall {column}2"]


def test_a_pawn_before_the_first_wall():
    table = Table(None, laid_out(), grid=False)
    table.look()
    assert walk(table, 1, "g1-g3") == ["walls-first g1-g3"]
    assert walk(table, 1, "g3-") == ["restored"]


def test_laying_out_the_map_is_not_play():
    table, whole = Table(Choices("maze"), grid=False), laid_out(stacks=())
    for count in (1, 2, 9, 30, 48, 49):
        table.piles = dict(list(whole.items())[:count])
        assert table.look(arms=[table.arm(1, table.piles)], wait=9) == []
    table.piles = laid_out(stacks=("g1", "g7"))
    assert brief(table.look(wait=9)) == ["pawns-misplaced"]
    table.piles = laid_out()
    assert [event["type"] for event in table.look()] == ["game"]
    assert brief(table.reach(1, {"d4": (black("N"),)}, wait=9)) == []
    assert table.follower.view().squares[parse_cell("d4")].number == 1


def test_blank_and_white_map_tiles_are_pointed_out():
    table = Table(None, laid_out(d4="") | {parse_cell("c5"): (tile("NES"),)}, grid=False)
    (started, *_) = table.look()
    assert [(n["kind"], n["cells"]) for n in started["news"]] == [
        ("map-blank", [[3, 3]]),
        ("map-white", [[2, 4]]),
    ]
    assert brief(table.reach(1, {"c5": (black("N"),), "d4": (black("NS"),)})) == []
    assert put(table, 1, "c5") == ["1 wall c5"]


def test_a_grey_tile_with_two_strokes_is_no_first_wall_where_others_pass_for_white_too():
    faces = {"a1": "N", "c7": "NES", "g7": "NS"}
    grey = {parse_cell(name): {tile(face): 0.7, black(face): 0.3} for name, face in faces.items()}
    table = Table(None, laid_out(), grid=False)
    assert brief(table.look(doubts=grey, changed=(), wait=5), ["move"]) == []
    assert put(table, 1, "c5", doubts=grey) == ["1 wall c5"]


def test_a_foul_says_what_the_path_needs():
    table = walled()
    assert walk(table, 1, "g1-g4") == ["no-path g1-g4"]
    assert (table.log[-1]["reason"], table.log[-1]["number"]) == ("count", 2)


def test_a_stack_that_reads_as_before_still_lost_its_pawn():
    table, full = walled(), {parse_cell("g1"): Standing(3)}
    assert walk(table, None, "g1-g3", misread=full, changed=cells("g3")) == ["1 g1-g3"]


def test_a_pawn_that_hardly_shows_is_believed_before_anyone_is_accused():
    table, faint = walled(), {parse_cell("f2"): {Standing(): 0.1, black("NS"): 0.9}}
    assert walk(table, 1, "g1-f2", doubts=faint) == ["1 g1-f2"]
    assert walk(table, 2, "a7-a5", doubts=faint) == ["2 a7-a5"]
    assert walk(table, 1, "f2-f4") == ["1 f2-f4"]


def test_a_faint_pawn_off_a_stack_that_reads_as_before_is_believed_too():
    table, faint = walled(), {parse_cell("f2"): {Standing(): 0.1, black("NS"): 0.9}}
    faults = {"doubts": faint, "misread": {parse_cell("g1"): Standing(3)}}
    assert walk(table, 1, "g1-f2", **faults) == []
    assert walk(table, 2, "a7-a5", **faults) == ["1 g1-f2", "2 a7-a5"]


def test_nobody_is_out_of_turn_after_a_move_that_did_not_show():
    table, unseen = walled(), {parse_cell("f2"): black("NS"), parse_cell("g1"): Standing(3)}
    assert walk(table, 1, "g1-f2", misread=unseen) == []
    assert walk(table, 2, "a7-a5", misread=unseen) == ["1 g1-f2", "2 a7-a5"]


@pytest.mark.parametrize(("first", "told"), [("g1-g3", "1 g1-g3"), ("g1-g4", "no-path g1-g4")])
def test_a_move_that_was_put_back_excuses_nobody(first, told):
    table = walled()
    assert walk(table, 1, first) == [told]
    table.piles = walled().piles
    spilt = cells(f"g1 f2 {first[-2:]}")
    table.look(arms=[table.arm(1, spilt)], changed=spilt)
    assert walk(table, 2, "a7-a5") == ["turn a7-a5"]


@pytest.mark.parametrize("end", ["g4", "g2"])
@pytest.mark.parametrize("chance", [0.8, 0.94, 0.96])
def test_nobody_is_accused_on_a_pawn_less_likely_than_nineteen_in_twenty(end, chance):
    likely = {parse_cell(end): {Standing(): chance, black("NS"): 1 - chance}}
    told = walk(walled(), 1, f"g1-{end}", doubts=likely, wait=9)
    assert told == [f"no-path g1-{end}" if chance > 0.95 else "cannot-see"]


def test_a_pawn_that_is_misread_as_a_tile_spoils_no_later_move():
    table, unseen = arranged("d3 g1", "a7 a7"), {parse_cell("a7"): black("NESW")}
    walk(table, 1, "d3-d5")
    assert walk(table, 2, "a7-a5", misread=unseen) == ["2 a7-a5"]
    assert walk(table, 1, "d5-d7", misread=unseen, changed=cells("d5 d7 a7")) == ["1 d5-d7"]
    assert walk(table, 2, "a7-c7") == ["2 a7-c7"]


def test_a_doubtful_count_may_be_any_that_it_could_be():
    unsure = {parse_cell("g2"): {black("NS"): 0.7, black("NES"): 0.3}}
    table = walled(doubts=unsure, g2="NES")
    assert table.follower.view().squares[parse_cell("g2")].unread
    assert walk(table, 1, "g1-g4", doubts=unsure) == ["1 g1-g4"]
    table.look()
    assert table.follower.view().squares[parse_cell("g2")].number == 3


@pytest.mark.parametrize(("other", "told"), [(0.01, "no-path g1-g4"), (0.03, "1 g1-g4")])
def test_a_count_that_is_never_sure_allows_only_what_it_may_well_be(other, told):
    odds = {black("NS"): 0.92, black("NES"): other, black("N"): 0.08 - other}
    unsure = {parse_cell("g2"): odds}
    table = walled(doubts=unsure)
    assert walk(table, 1, "g1-g4", doubts=unsure) == [told]


def test_a_single_step_onto_a_tile_in_doubt_is_judged_by_how_it_read_without_the_pawn():
    unsure = {parse_cell("g2"): {black("NS"): 0.84, black("N"): 0.16}}
    table = walled(doubts=unsure)
    stood_on = {parse_cell("g2"): {Standing(): 0.87, black("NEW"): 0.13}}
    assert walk(table, 1, "g1-g2", doubts=stood_on) == ["1 g1-g2"]


def test_a_count_misread_beside_a_pawn_is_put_right_when_the_pawn_leaves():
    table = arranged("d4", "a7")
    table.command(Correct("c4", "2"))
    wrong = {parse_cell("d5"): black("N")}
    assert brief(table.look(misread=wrong, changed=cells("d5"), wait=9)) == []
    assert walk(table, 1, "d4-d6", changed=cells("d4 d5 d6")) == ["1 d4-d6"]


def test_what_a_pawn_makes_its_neighbours_look_like_is_no_move():
    table = walled()
    ghosts = {parse_cell("g4"): Standing(), parse_cell("f3"): tile("NES")}
    told = walk(table, 1, "g1-g3", misread=ghosts, changed=cells("g1 g3 g4 f3"), wait=9)
    assert told == ["1 g1-g3"]


def test_a_map_tile_is_disturbed_only_by_a_clear_change_of_count():
    table = walled()
    assert brief(table.reach(1, {"d4": (black("EW"),)}, wait=9)) == []
    assert brief(table.look(misread={parse_cell("c3"): black("N")}, wait=9)) == []
    hand, lamp = [table.arm(1, cells("e3"))], set(CELLS)
    assert brief(table.look(misread={parse_cell("e3"): black("N")}, changed=lamp, arms=hand)) == []
    assert brief(table.look(misread={parse_cell("c5"): black("E")}, changed=lamp, wait=9)) == []
    assert brief(table.reach(1, {"d4": (black("N"),)})) == ["disturbed d4"]
    table.restart()
    assert brief(table.look(wait=9)) == []
    assert brief(table.reach(2, {"d4": (black("NE"),)})) == ["restored"]


def test_walls_stay_but_the_last_may_be_taken_back():
    table = walled()
    assert brief(table.reach(1, {"a2": lifted(table, "a2")})) == ["disturbed a2"]
    assert put(table, 1, "a2") == ["restored"]
    table.piles[parse_cell("g6")] = lifted(table, "g6")
    assert put(table, 2, "d4") == ["undone wall g6", "2 wall d4"]


def test_things_put_on_other_things():
    assert walk(arranged("b2 g1", "a7"), 1, "b2-a1") == ["on-wall b2-a1"]
    assert put(walled(), 1, "a2", tile("NE")) == ["occupied wall a2"]
    table = arranged("d4 d2", "a7")
    heaped = {"d4": lifted(table, "d4"), "d2": (black("NS"), Standing(2))}
    assert brief(table.reach(1, heaped)) == ["occupied d4-d2"]


def test_a_pawn_leaves_by_being_lifted_or_by_way_of_the_exit():
    assert walk(arranged("b6 g1", "d4"), 1, "b6-", wait=0) == ["1 b6-out"]
    table = arranged("b6 g1", "d4")
    assert walk(table, 1, "b6-a7", wait=0) == ["1 b6-out"]
    assert walk(table, 2, "d4-d2") == ["2 d4-d2"]
    assert walk(table, 1, "a7-", wait=9) == []
    assert walk(table, 1, "-a7", wait=9) == []


@pytest.mark.parametrize(
    ("move", "told"), [("d4-d5", "1 d4-d5"), ("d4-d6", "1 d4-d6"), ("d4-f6", "no-path d4-f6")]
)
def test_a_tile_in_doubt_has_any_count_that_it_may_have_but_no_other(move, told, monkeypatch):
    def doubts(_, lying, __):
        return {c: {black("NS"): 0.3, black("N"): 0.7} for c in lying if c.name == "d5"}

    monkeypatch.setattr(Table, "_doubts", doubts)
    assert walk(arranged("d4 g1", "a7"), 1, move) == [told]


def test_nobody_is_accused_of_playing_out_of_turn_while_a_pawn_is_lost_from_sight():
    table, unseen = arranged("d4 g1", "c5 a7"), {parse_cell("d4"): black("NS")}
    table.look(misread=unseen, wait=9)
    assert walk(table, 1, "c5-c3", misread=unseen, wait=9) == ["cannot-see"]
    assert walk(arranged("d4 g1", "c5 a7"), 1, "c5-c3") == ["turn c5-c3"]


def test_a_wall_on_an_exit_that_a_pawn_has_left_by_is_still_a_foul():
    table = arranged("b6 g1", "d4")
    assert walk(table, 1, "b6-") == ["1 b6-out"]
    assert put(table, 2, "a7") == ["nest wall a7"]


def test_a_wall_whose_strokes_are_lost_in_glare_is_still_judged():
    table, faces = arranged("d4 g1", "c5"), ("", "N", "E", "NS", "NES")
    glare = {parse_cell("b7"): {tile(face, Colour.WHITE): 0.2 for face in faces}}
    assert put(table, 1, "b7", doubts=glare) == ["nest wall b7"]


def test_a_pawn_that_vanishes_with_no_arm_in_sight_was_not_taken_back():
    table = walled()
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]
    fallen = {parse_cell("g3"): black("NS"), parse_cell("g1"): Standing(2)}
    assert brief(table.reach(None, {}, misread=fallen, changed=cells("g3"), wait=3)) == []


def test_a_pawn_set_on_an_exit_that_it_cannot_reach():
    assert walk(arranged("d4 g1", "e6"), 1, "d4-a7") == ["no-path d4-out"]


def test_a_pawn_that_could_not_leave_is_in_a_hand():
    table = arranged("d4 g1", "a7")
    assert walk(table, 1, "d4-", wait=15) == []
    assert brief(table.wait(9)) == ["pawn-missing"]
    assert walk(table, 1, "-d6") == ["1 d4-d6"]


def test_a_pawn_that_seemed_to_leave_may_come_back():
    table = arranged("b6", "d4")
    assert walk(table, 1, "b6-") == ["1 b6-out", "result 1"]
    assert walk(table, 1, "-b6") == ["undone b6-out"]
    assert walk(table, 1, "b6-") == ["1 b6-out", "result 1"]
    assert walk(table, 1, "-b4") == ["undone b6-out", "1 b6-b4"]


def test_a_pawn_put_back_beside_another_is_still_seen():
    table = arranged("b6 c6", "d4")
    assert walk(table, 1, "b6-") == ["1 b6-out"]
    assert walk(table, 1, "-b6") == ["undone b6-out"]


def test_a_foul_beside_a_stack_still_stands_after_a_power_cut():
    table = walled()
    assert walk(table, 1, "g1-g2") == ["no-path g1-g2"]
    table.restart()
    assert brief(table.look(wait=9)) == []


@pytest.mark.parametrize(
    ("chance", "told"), [(0.96, "no-path b6-c6"), (0.9, "cannot-see"), (0.6, "cannot-see")]
)
def test_a_pawn_that_probably_stands_elsewhere_has_not_left(chance, told):
    unsure = {parse_cell("c6"): {Standing(): chance, black("NS"): 1 - chance}}
    assert walk(arranged("b6 g1", "e2"), 1, "b6-c6", doubts=unsure, wait=9) == [told]


def test_a_faint_pawn_beside_a_sure_one_does_not_hold_up_an_exit():
    table, ghost = arranged("b6 g1", "e6"), {parse_cell("d6"): {Standing(): 0.4, black("NS"): 0.6}}
    assert walk(table, 1, "b6-", doubts=ghost, changed=cells("b6 d6 e6")) == ["1 b6-out"]


def test_a_pawn_under_the_hand_has_not_moved_yet():
    table = arranged("b6 g1", "e2")
    assert walk(table, 1, "b6-b5", covered=cells("b5 b4 b3")) == []
    assert walk(table, 1, "b5-c5") == ["1 b6-c5"]


def test_a_resting_hand_holds_up_nothing_elsewhere():
    table, hand = arranged("d4 g1 g1", "a7"), cells("g1 f1 g2 f2")
    table.look(covered=hand)
    assert walk(table, 1, "d4-d6", covered=hand, wait=0) == ["1 d4-d6"]
    assert walk(table, 2, "a7-a5", covered=hand, wait=0) == ["2 a7-a5"]
    assert walk(table, 1, "g1-g3", covered=hand, wait=0) == ["1 g1-g3"]


@pytest.mark.parametrize("falls_on", ["d4", "e4"])
def test_a_pawn_knocked_flat_is_no_wall_and_stops_nothing(falls_on):
    table = arranged("d4 g1", "a7")
    table.piles[parse_cell("d4")] = lifted(table, "d4")
    assert put(table, 1, falls_on, tile("N"), wait=9) == ["pawn-fallen"]
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]
    assert walk(table, 2, "a7-a5") == ["2 a7-a5"]
    assert walk(table, 1, f"{falls_on}-d2") == ["1 d4-d2"]


def test_a_pass_is_announced_at_once_or_with_the_next_move():
    table = arranged("e3", "c1")
    for name in ("c2", "d1"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    assert walk(table, 1, "e3-e5") == ["1 e3-e5"]
    assert walk(table, 1, "e5-e3") == ["2 pass", "1 e5-e3"]
    assert put(table, 2, "d6") == ["2 wall d6"]
    assert walk(table, 1, "e3-e5") == ["1 e3-e5", "2 pass"]
    assert brief(table.command(Undo())) == ["undone e3-e5", "match-table"]


def test_when_neither_can_move_the_end_is_offered():
    table = arranged("e7", "c1")
    for name in ("c2", "d1", "d7"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    put(table, 1, "e6")
    assert table.log[-1]["news"] == [{"kind": "offer-end"}]
    assert brief(table.command(Accept())) == ["2 end", "result None"]


def test_a_pawn_taking_the_place_of_another_is_two_moves():
    table = arranged("d4 g1", "d6 a7")
    table.piles[parse_cell("d6")] = lifted(table, "d6")
    table.piles[parse_cell("f4")] += (Standing(),)
    arms = [table.arm(1, cells("d4 f4")), table.arm(2, cells("d6 d4"))]
    assert brief(table.look(arms=arms)) == ["1 d4-f4", "2 d6-d4"]


def test_one_reach_is_not_two_moves():
    table = arranged("d4 g1", "d6 a7")
    assert walk(table, 1, "d6-f4", changed=cells("d6 d4 f4")) == ["turn d6-f4"]


@pytest.mark.parametrize("owned", ["c5", "e3"])
def test_pawns_that_crossed_unseen_are_told_apart_by_the_next_move(owned):
    table = arranged("c3 g1", "e5 a7")
    assert len(walk(table, None, "c3-c5", "e5-e3")) == 2
    end = {"c5": "d6", "e3": "f4"}[owned]
    assert walk(table, 1, f"{owned}-{end}")[-1] == f"1 {owned}-{end}"


def test_playing_on_past_a_foul():
    table = walled()
    assert walk(table, 1, "g1-g4") == ["no-path g1-g4"]
    assert walk(table, 2, "a7-a5", wait=9) == ["played-on"]
    assert brief(table.command(Accept())) == ["1 g1-g4", "2 a7-a5"]
    assert walk(table, 1, "g4-e4") == ["1 g4-e4"]


def test_players_who_play_on_and_on_have_accepted_the_foul():
    table = walled()
    told = walk(table, 1, "g1-g4") + walk(table, 2, "a7-a5") + walk(table, 1, "g4-e4")
    assert told == ["no-path g1-g4", "played-on"]
    assert walk(table, 2, "a5-c5") == ["1 g1-g4", "2 a7-a5", "1 g4-e4", "2 a5-c5", "joined"]
    assert [move.forced for move in table.follower.history.moves[-4:]] == [True, *[False] * 3]
    table.restart()
    assert walk(table, 1, "e4-e7") == ["no-path e4-e7"]


def test_a_foul_that_is_ignored_to_the_end_of_the_game_costs_nobody_the_result():
    table = arranged("d4", "f2")
    assert walk(table, 1, "d4-d7") == ["no-path d4-d7"]
    assert walk(table, 2, "f2-", wait=6)[-3:] == ["1 d4-d7", "2 f2-out", "result 2"]


def test_accepting_a_table_that_no_moves_explain():
    table = arranged("d4 e2 g1", "b5 c6 a7")
    assert walk(table, 1, "d4-d3", "e2-f2", "b5-b4", "c6-d6", wait=9) == ["played-on"]
    assert brief(table.command(Accept())) == ["corrected"]
    assert walk(table, 1, "d3-d5") == ["1 d3-d5"]


def test_a_declared_pass_must_be_legal():
    table = walled()
    logged = len(table.log)
    with pytest.raises(RefusedMoveError, match="must-move"):
        table.command(Declare())
    assert table.wait(1) == [] and len(table.log) == logged
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]


def test_the_map_is_found_again_under_new_names():
    table = walled(e4="NESW", f4="NESW", **{f"{c}{r}": "N" for c in "bcde" for r in "23"})
    table.placement, table.layout = Placement(3, 5, 5), 1
    assert brief(table.look(wait=9)) == []
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]


def test_joining_a_game_under_way():
    table = Table(None, arranged("g1 g1 e3", "a7 b5 d5").piles, grid=False)
    assert brief(table.look()) == ["corrected", "joined"]
    assert walk(table, 2, "b5-b3") == ["corrected", "2 b5-b3"]
    assert walk(table, 1, "e3-e1") == ["1 e3-e1"]


def test_setting_up_again_on_the_same_map_starts_the_next_game():
    table = arranged("b6", "d4")
    walk(table, 1, "b6-")
    table.piles = laid_out()
    assert [event["type"] for event in table.look()] == ["notice", "game"]
    assert put(table, 1, "c3") == ["1 wall c3"]
    for player, name in ((2, "c4"), (1, "c5")):
        put(table, player, name)
    table.piles = laid_out()
    assert [event["type"] for event in table.look(wait=9)] == ["notice", "game"]


def test_a_foul_that_was_put_right_leaves_no_pawn_behind_to_excuse_another():
    """The stack on g1 is read as one pawn, and its last is not seen at all."""
    table, g1 = Table(None, laid_out(), grid=False), cells("g1")
    table.piles[parse_cell("g1")] = (black("NS"), Standing())
    table.look()
    for number, name in enumerate(WALLS):
        if number == 3:
            assert walk(table, 2, "-e3") == ["walls-first g1-e3"]
            assert walk(table, 2, "e3-") == ["restored"]
        put(table, number % 2 + 1, name)
    assert walk(table, 1, "-g3", also_changed=g1) == ["1 g1-g3"]
    assert walk(table, 2, "a7-a5") == ["2 a7-a5"]
    assert walk(table, 1, "g1-e1") == ["1 g1-e1"]
    assert walk(table, 2, "a5-c5") == ["2 a5-c5"]
    assert walk(table, 1, "-c3", also_changed=g1) == ["no-path g1-c3"]


def test_a_map_takes_over_from_a_game_of_roots_in_which_nothing_was_played():
    table = Table()
    table.look()
    table.reach(1, {"c3": (tile("NS"),)}), table.reach(1, {"c3": ()})
    assert table.follower.setup.game == "roots" and not table.follower.history.steps
    table.piles, table.layout, table.grid = laid_out(), 1, False
    table.look()
    assert put(table, 1, "a1") == ["1 wall a1"]


def test_a_player_who_keeps_a_wall_may_pass_for_many_turns():
    table = arranged("e3", "c1")
    for name in ("c2", "d1"):
        table.command(Correct(name, "wall"))
        put(table, None, name)
    walk(table, 1, "e3-e5")
    table.look(arms=[table.arm(2, cells("g4"))], changed=cells("g4"))  # It may have been laid.
    for move in ("e5-c5", "c5-c3", "c3-e3", "e3-e5") * 12:
        assert walk(table, 1, move) == ["2 pass", f"1 {move}"]


def test_a_foul_is_not_put_right_by_a_head_that_hides_the_pawn():
    table = Table(None, laid_out(), grid=False)
    table.look()
    put(table, 1, "a1"), put(table, 2, "g7")
    assert "walls-first" in walk(table, 1, "g1-e2")[0]
    head = {"covered": cells("e2 d2 e3 d3"), "arms": [table.arm(1, cells("e2 g1"))]}
    miscounted = {"misread": {parse_cell("g1"): Standing(3)}, "changed": cells("g1")}
    assert brief(table.look(**miscounted, **head)) == []
    assert brief(table.look()) == []
