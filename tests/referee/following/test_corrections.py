"""Questions, answers and corrections do what the player meant."""

import pytest

from referee.commands import Accept, Answer, Correct, Declare, EndGame, NewGame, Reply, Undo
from referee.following import Choices
from referee.notation import parse_cell
from referee.pieces import Standing
from referee.rules import News, RefereeError
from referee.verdicts import RefusedMoveError
from tests.referee.following.test_maze import arranged, black, laid_out, lifted, walk, walled
from tests.referee.following.test_roots import facts, lay, opened
from tests.referee.simulated import Table, brief, cells, tile

WRONG = {parse_cell("b3"): tile("NE")}


def falsely_accused():
    table = opened()
    assert lay(table, 1, "b3 NW", misread=WRONG) == ["mismatch b3 NE"]
    return table


def won():
    table = opened()
    table.command(Correct("hand 1", "1"))
    assert lay(table, 1, "b3 NW") == ["1 b3 NW", "result 1"]
    return table


def test_a_draw_is_asked_about_only_when_no_arm_tells():
    table = opened()
    lay(table, 2, "b3 W")
    assert (table.follower.question, table.follower.replies) == (None, ())
    with pytest.raises(RefereeError):
        table.command(Answer(Reply.YES))

    table = opened()
    lay(table, None, "b3 W")
    assert table.follower.replies == (Reply.YES, Reply.NO)
    assert brief(table.command(Answer(Reply.YES))) == ["answered"]
    assert table.follower.question is None


def test_with_no_draw_the_tile_is_a_foul():
    table = opened()
    lay(table, None, "b3 W")
    told = table.command(Answer(Reply.NO)) + table.look(wait=9)
    assert brief(told) == ["undone b3 W", "parity b3 W"]
    assert lay(table, 1, "b3 -") == ["restored"]
    assert facts(table, 1)["tiles"] == "5"


def test_a_win_on_a_count_is_disputed_with_one_press():
    table = won()
    assert table.log[-1]["counted"]
    assert table.follower.replies == (Reply.TILES_LEFT,)
    assert brief(table.command(Answer(Reply.TILES_LEFT))) == ["corrected"]
    assert lay(table, 2, "d4 E") == ["2 d4 E"]
    assert lay(table, 1, "a3 NE") == ["1 a3 NE", "result 1"]


def test_lifting_tiles_never_erases_a_result_but_undo_does():
    table = won()
    assert lay(table, 1, "b3 -", wait=30) == []
    assert table.follower.view().result.winner == 1
    assert brief(table.command(Undo())) == ["undone b3 NW"]
    assert lay(table, 1, "b2 NW") == ["1 b2 NW", "result 1"]


@pytest.mark.parametrize("command", [Declare(), EndGame()])
def test_a_button_pressed_after_the_result_is_only_refused(command):
    table = won()
    with pytest.raises(RefusedMoveError):
        table.command(command)
    assert table.wait(2) == []


def test_correcting_the_cell_of_a_foul_counts_the_move():
    table = falsely_accused()
    assert brief(table.command(Correct("b3", "NW"))) == ["1 b3 NW"]
    assert facts(table, 1)["tiles"] == "4"
    assert lay(table, 2, "a3 E", misread=WRONG, wait=9) == ["2 a3 E"]


def test_correcting_the_pawn_of_a_foul_counts_the_move():
    table = walled()
    wrong = {parse_cell("g4"): Standing(), parse_cell("g3"): black("NS")}
    assert walk(table, 1, "g1-g3", misread=wrong, changed=cells("g1 g4")) == ["no-path g1-g4"]
    assert brief(table.command(Correct("pawns 1", "g1 g1 g3"))) == ["1 g1-g3"]
    assert walk(table, 2, "a7-a5", misread=wrong, wait=9) == ["2 a7-a5"]


@pytest.mark.parametrize(
    ("reply", "told", "to_move"),
    [(Reply.LEGAL, "1 b3 NE", 2), (Reply.MISREAD, "1 b3 ", 2), (Reply.TAKEN_BACK, "restored", 1)],
)
def test_each_reply_ends_a_foul(reply, told, to_move):
    table = falsely_accused()
    assert reply in table.follower.replies
    (only,) = brief(table.command(Answer(reply)) + table.look(misread=WRONG, wait=9))
    assert only.startswith(told)
    assert (table.follower.foul, table.follower.view().to_move) == (None, to_move)
    assert table.follower.history.moves[-1].forced == (reply is Reply.LEGAL)


def test_a_foul_that_is_lifted_after_the_reply_leaves_no_move_behind():
    table = opened()
    lay(table, 1, "b3 NE")
    table.command(Answer(Reply.TAKEN_BACK))
    assert lay(table, 1, "b3 -") == []
    assert lay(table, 1, "d4 E") == ["parity d4 E"]


def test_undo_during_a_foul_takes_back_the_foul():
    table = opened()
    lay(table, 1, "b3 NE")
    assert brief(table.command(Undo())) == ["undone b3 NE", "match-table"]
    assert len(table.follower.history.moves) == 4
    table.restart()
    assert brief(table.look(wait=9)) == []
    assert lay(table, 1, "b3 -") == ["table-matches"]
    (_, undone, *_) = table.command(Undo())
    assert (undone["by"], undone["deed"], undone["strokes"]) == (2, "tile", "W")


@pytest.mark.parametrize("yes", [Answer(Reply.YES), Accept()])
def test_a_pawn_moved_again_may_be_a_changed_mind(yes):
    table = walled()
    walk(table, 1, "g1-g3")
    assert walk(table, 1, "g3-f2") == ["turn g3-f2"]
    assert table.follower.question == News("changed-mind", 1, cells=(parse_cell("f2"),))
    assert brief(table.command(yes)) == ["undone g1-g3", "1 g1-f2"]
    assert walk(table, 2, "a7-a5") == ["2 a7-a5"]


def test_to_play_on_is_to_agree_that_it_was_a_changed_mind():
    table = walled()
    walk(table, 1, "g1-g3"), walk(table, 1, "g3-f2")
    assert walk(table, 2, "a7-a5") == ["undone g1-g3", "1 g1-f2", "2 a7-a5"]
    assert table.follower.in_step


def test_a_pawn_moved_on_beyond_its_first_reach_is_just_a_foul():
    table = walled()
    walk(table, 1, "g1-g3")
    assert walk(table, 1, "g3-g5") == ["turn g3-g5"]
    assert table.follower.question is None


@pytest.mark.parametrize("falls_on", ["b6", "c6"])
def test_a_pawn_that_topples_black_side_up_by_its_exit_is_not_out(falls_on):
    table = arranged("b6 g1", "d4")
    fallen = {"b6": lifted(table, "b6")} | {falls_on: (black("NS"), black("NESW"))}
    assert brief(table.reach(1, fallen, wait=9)) == ["pawn-fallen"]
    up = {falls_on: (black("NS"),)} | {"b6": (black("NS"), Standing())}
    assert brief(table.reach(1, up, wait=9)) == []
    assert walk(table, 1, "b6-") == ["1 b6-out"]


def test_a_choice_of_game_holds_for_one_game():
    table = Table()
    table.look()
    table.command(NewGame("roots")), table.command(NewGame(players=3))
    lay(table, 1, "c3 NS")
    assert (table.follower.choices.game, table.follower.setup.players) == ("roots", 3)
    table.command(EndGame())
    assert table.follower.choices == Choices()
    table.piles, table.grid = laid_out(), False
    assert [event["game"] for event in table.look(wait=9) if event["type"] == "game"] == ["maze"]


def test_a_maze_on_the_table_is_pointed_out_when_roots_was_chosen():
    table = Table(Choices("roots"), laid_out(), grid=False)
    told = table.look(wait=9) + table.look(wait=9)
    assert [(e["kind"], e["game"]) for e in told if "game" in e] == [("other-game", "maze")]
    assert table.follower.history is None


def test_tiles_that_leave_a_printed_grid_are_not_held_to_its_edge():
    table = opened()
    lay(table, 1, "e2 NE")
    table.grid = False
    assert lay(table, 2, "f2 W") == ["2 f2 W"]
    view = table.follower.view()
    table.restart()
    assert table.follower.view() == view


def test_a_start_on_the_wrong_tiles_is_dropped_and_no_move_is_lost():
    table = Table(Choices("roots"), grid=False)
    table.look()
    assert lay(table, 1, "a1 NESW") == ["1 e5 NESW"]
    table.piles = {parse_cell("c3"): (tile("NS"),), parse_cell("c4"): (tile("S"),)}
    table.layout, arms = 1, [table.arm(1, cells("c3")), table.arm(2, cells("c4"))]
    told = table.look(arms=arms, changed=cells("c3 c4"))
    assert brief(told) == ["undone e5 NESW", "setting-up", "1 e5 NS", "2 e6 S"]
    assert told[0]["revised"]
