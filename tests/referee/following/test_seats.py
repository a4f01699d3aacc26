import pytest

from benchmarks.scripts import CALM, roots_script
from referee.commands import Answer, Name, NewGame, Reply
from referee.following import Choices
from referee.following.seats import Seats
from referee.notation import parse_cell
from referee.pieces import Arm, Colour
from referee.rules import News
from tests.referee.following.test_maze import laid_out, put, walled
from tests.referee.following.test_roots import facts, lay, opened
from tests.referee.simulated import SEATS, Table, assert_logged, brief, cells, tile


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_third_and_fourth_player_need_no_flag(players, seed):
    script, table = roots_script(seed, players, mishaps=CALM), Table(seed=seed)
    table.seats = SEATS[players]
    table.look()
    for action in script.actions:
        table.act(action)
    assert_logged(table.log, script.events)
    assert table.follower.setup.players == players
    table.restart()
    assert table.follower.setup.players == players


def test_a_third_player_is_counted_though_the_first_arm_was_missed():
    script, table = roots_script(0, 3, mishaps=CALM), Table()
    table.seats = SEATS[3]
    table.look()
    for number, action in enumerate(script.actions):
        table.act(action, arms=number > 0)
    assert brief(table.log, ["illegal", "result"]) == brief(script.events, ["result"])
    assert table.follower.setup.players == 3


def test_two_who_sit_side_by_side_are_told_apart_by_their_arms():
    def played():
        table = Table(Choices("roots"))
        table.seats, table.sway = (160, 195), 4
        for player, move in zip((1, 2, 1, 2), ("c3 NS", "c4 S", "c2 NE", "d2 W"), strict=True):
            lay(table, player, move)
        return table

    assert lay(played(), 1, "b3 W") == ["parity b3 W"]
    table = played()
    assert lay(table, 2, "b3 W") == ["1 draw", "2 b3 W"]
    assert table.follower.question is None


def test_a_move_from_another_seat_is_counted_and_asked_about():
    table = opened()
    assert lay(table, 2, "b3 NW") == ["1 b3 NW"]
    assert (table.follower.question.kind, table.follower.question.player) == ("whose-move", 1)
    assert brief(table.look(wait=9), ["asked"]) == []
    assert lay(table, 2, "d4 E") == ["2 d4 E"]
    assert table.follower.question is None


def test_a_parent_who_helps_in_the_first_round_and_after_a_foul_is_no_third_player():
    table = Table()
    table.seats, table.sway = (0, 164), 0
    table.look()
    lay(table, 1, "e5 NS"), lay(table, 2, "d5")
    assert lay(table, 1, "d4 SW") == ["parity d4 SW"]
    lay(table, 2, "d4 -")
    table.seats = (0, 181)
    assert lay(table, 2, "d4 E") == ["1 d4 E"]


@pytest.mark.parametrize(("second", "asked"), [(194, True), (215, False)])
def test_a_first_move_from_the_other_players_chair_is_asked_about(second, asked):
    table = Table(Choices("roots"))
    table.seats, table.sway = (182, second), 0
    assert lay(table, 1, "c3 NS") + lay(table, 2, "c4 S") == ["1 c3 NS", "2 c4 S"]
    assert (table.follower.question is not None) == asked


def test_one_who_helped_with_a_move_is_not_taken_to_sit_there_too():
    arms = Seats(((180, 2, 182), (358, 3, 0)))
    assert arms.owner(0) == 2


def test_a_wall_laid_out_of_turn_is_taken_back_at_a_no():
    table = walled()
    assert put(table, 2, "d4") == ["1 wall d4"]
    assert brief(table.command(Answer(Reply.NO))) == ["undone wall d4", "match-table"]


def test_a_joker_that_a_parent_lays_is_asked_about():
    table = opened()
    assert lay(table, 2, "b3") == ["1 draw", "2 b3 joker"]
    assert table.follower.question == News("drew", 1)
    table.restart()
    table.look()
    assert brief(table.command(Answer(Reply.NO))) == ["undone b3 joker", "1 b3 joker", "answered"]
    assert facts(table, 1) == {"plays": "odd", "tiles": "5", "joker": "spent"}
    assert lay(table, 2, "d4 NE") == ["2 d4 NE"]


def rematch(table, opener):
    table.piles = {}
    table.look(wait=9)
    lay(table, opener, "a1 NE")
    return table.follower.names


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(("opener", "names"), [(1, ("Ada", "Bo")), (2, ("Bo", "Ada"))])
def test_names_stay_with_seats(restart, opener, names):
    table = opened(names=("Ada", "Bo"))
    assert table.follower.view().names == ("Ada", "Bo")
    if restart:
        table.restart()
        table.look()
    assert rematch(table, opener) == names
    table.restart()
    assert table.follower.names == names
    table.look()
    lay(table, 3 - opener, "a2 S")
    assert rematch(table, 2) == ("Bo", "Ada")


def test_names_that_the_players_give_are_not_rearranged():
    table = opened(names=("Ada", "Bo"))
    rematch(table, 2)
    table.command(Name(("Ada", "Bo")))
    lay(table, 1, "a2 S")
    assert table.follower.names == ("Ada", "Bo")

    table.command(NewGame())
    table.command(Name(("Bo", "Ada")))
    assert rematch(table, 2) == ("Bo", "Ada")


def test_a_child_who_has_made_one_move_and_been_helped_with_one_keeps_their_own_chair():
    seats = Seats(((98, 103, 86, 109), (287, 119)))
    assert (seats.owner(280), seats.owner(110), seats.owner(167)) == (2, 1, 1)


def test_of_two_arms_a_new_player_is_given_the_one_from_across_the_table():
    table = Table(Choices("roots"))
    lay(table, 1, "c3 NS")
    table.piles[parse_cell("c4")] = (tile("S"),)
    arms = [Arm(bearing, cells("c4")) for bearing in (215, 10)]
    assert [event["bearing"] for event in table.look(arms=arms)] == [10]


def found_together(*players):
    """On a table where the first tiles did not show until the last was laid."""
    table = Table(Choices("roots"))
    table.sway = 0
    table.look()
    faces = {"c3": "NS", "c4": "S"}
    table.piles |= {parse_cell(name): (tile(face),) for name, face in faces.items()}
    return table, [table.arm(player, cells("c3 c4")) for player in players]


def test_a_lone_arm_for_the_first_two_tiles_brought_the_second():
    table, arms = found_together(2)
    assert brief(table.look(arms=arms)) == ["1 c3 NS", "2 c4 S"]
    assert Seats.of(table.follower.history).bearings == {2: 0}


def test_an_arm_that_fell_short_of_the_first_tile_does_not_leave_the_second_without_one():
    table, (first, second) = found_together(1, 2)
    table.look(arms=[Arm(first.bearing, cells("c1 c2")), second])
    assert Seats.of(table.follower.history).bearings[2] == 0


def test_two_black_tiles_laid_in_turn_are_a_game_though_one_arm_was_missed():
    table = Table(grid=False)
    table.look()
    lay(table, 1, "c3 NS", colour=Colour.BLACK)
    assert lay(table, None, "c4 S", colour=Colour.BLACK) == ["1 e5 NS", "2 e6 S"]


def test_seats_that_were_learnt_wrongly_do_not_undo_a_wall_that_plainly_lies_there():
    table = Table(None, laid_out(), grid=False)
    table.look()
    # A head is taken for the first arm, and another for the second.
    reaches = {"b2": 277, "g3": 141, "c3": 98, "a3": 292, "g4": 100}
    for name, bearing in reaches.items():
        table.piles[parse_cell(name)] += (tile("EW"),)
        table.look(arms=[Arm(bearing, cells("d1" if name == "g3" else name))])
    assert "revised" not in brief(table.log)
    assert len(table.follower.history.position.walls) == len(reaches)


def test_a_second_joker_from_one_seat_is_asked_about_and_rewrites_no_draw():
    table = opened()
    assert lay(table, 2, "b3") == ["1 draw", "2 b3 joker"]
    assert lay(table, 2, "d4", wait=3) == ["1 d4 joker"]
    assert table.follower.question.kind == "whose-move"


def test_nobody_is_accused_of_the_wrong_parity_on_a_draw_that_is_still_in_question():
    table = opened()
    assert lay(table, None, "b3 W") == ["1 draw", "2 b3 W"]
    assert table.follower.question.kind == "drew"
    assert "parity d3 N" not in lay(table, 1, "d3 N", wait=3)


def test_a_helper_who_takes_back_the_tile_that_they_laid_is_followed_at_once():
    table = opened()
    assert lay(table, 2, "b3 NW") == ["1 b3 NW"]
    assert lay(table, 2, "b3 -") == ["undone b3 NW"]


def test_a_third_player_may_sit_round_the_corner_from_the_first():
    table = Table(Choices())
    table.sway = 0
    table.look(), lay(table, 1, "c3 NS"), lay(table, 2, "c4 S")
    table.seats = (180, 0, 255)
    assert lay(table, 3, "c2 NE") == ["players", "3 c2 NE"]


def test_nobody_is_accused_of_a_parity_while_it_is_in_question_whose_move_the_last_was():
    table = opened()
    assert lay(table, 2, "b3 NW") == ["1 b3 NW"]
    assert lay(table, 2, "d4 NE", wait=3) == ["2 draw", "1 d4 NE"]


def played_from(turns):
    """A bare table after these moves, each with the bearing of its arm."""
    table = Table(Choices("roots"), grid=False)
    table.sway = 0
    table.look()
    for turn in turns.split(", "):
        bearing, move = turn.split(" ", 1)
        table.seats = (int(bearing),)
        lay(table, 1, move)
    return table


def test_a_child_who_goes_round_the_table_does_not_change_who_laid_an_early_joker():
    table = played_from(
        "257 e5 ES, 302 e6, 315 d5 NS, 259 e7 W, 328 c5 SW, 260 c6 NEW, 336 b6 ES, 260 b7 W, "
        "62 d7 ES, 244 a7 E, 48 e4 NESW, 271 e3 NSW, 58 b5 NEW, 70 c4 N"
    )
    assert brief(table.log, ["undone", "illegal", "result"]) == ["result 2"]


def test_nor_is_that_child_a_third_player_who_has_drawn_at_every_turn():
    table = played_from(
        "175 e5 EW, 232 f5 NSW, 181 e4 ES, 224 d5 NES, 175 d4 NS, 225 e3 NES, 178 c5 NS, "
        "187 c6 NESW, 273 e6 NE, 242 c7 NSW, 284 g5 NS"
    )
    assert table.follower.setup.players == 2
    assert brief(table.log, ["undone", "illegal", "result"]) == ["result 1"]
