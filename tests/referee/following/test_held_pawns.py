"""A pawn that is held out of sight while its owner thinks, or that goes with no arm."""

from referee.notation import parse_cell
from referee.pieces import Standing
from tests.referee.following.test_faint_pawns import faintly
from tests.referee.following.test_maze import arranged, black, walk
from tests.referee.simulated import brief

SHADOW = faintly("d6", 0.35)


def test_it_has_not_come_down_on_a_shadow_that_was_there_before():
    table = arranged("d4 g1", "a7")
    table.look(doubts=SHADOW)
    assert walk(table, 1, "d4-", doubts=SHADOW, wait=15) == []
    assert walk(table, 1, "-f4", doubts=SHADOW) == ["1 d4-f4"]


def test_it_may_go_back_where_it_stood_and_another_be_moved():
    table = arranged("d4 g1", "a7")
    assert walk(table, 1, "d4-", wait=9) + walk(table, 1, "-d4", wait=9) == []
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]


def test_a_foul_is_still_called_when_it_comes_down():
    table = arranged("d4 g1", "a7")
    assert walk(table, 1, "d4-", wait=9) == []
    assert walk(table, 1, "-d5") == ["no-path d4-d5"]


def long_game():
    """Arms have shown at every move, and Player 1's last pawn can leave."""
    table = arranged("b4", "g5")
    for _ in range(6):
        for player, move in ((1, "b4-d4"), (2, "g5-g3"), (1, "d4-b4"), (2, "g3-g5")):
            assert walk(table, player, move) == [f"{player} {move}"]
    assert walk(table, 1, "b4-b6") + walk(table, 2, "g5-g3") == ["1 b4-b6", "2 g5-g3"]
    return table


def test_the_last_pawn_has_won_if_it_goes_with_no_arm_and_stays_away():
    table = long_game()
    assert walk(table, None, "b6-", wait=5) == []
    assert brief(table.wait(5), ["move", "result"]) == ["1 b6-out", "result 1"]


def test_but_not_if_it_is_stood_up_again():
    table = long_game()
    assert walk(table, None, "b6-", wait=5) == []
    table.piles[parse_cell("b6")] = (black("NS"),)
    assert brief(table.reach(1, {"b6": (black("NS"), Standing())}, wait=20)) == []
