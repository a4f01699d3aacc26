"""A finger or a head hides some cells from the camera, and play goes on there."""

import pytest

from tests.referee.following.test_maze import WALLS, laid_out, put, walk, walled
from tests.referee.following.test_roots import lay, opened
from tests.referee.simulated import Table, brief, cells


def uncovered(table, player, hand):
    """What is told when the hand goes."""
    return brief(table.look(arms=[table.arm(player, hand)]))


@pytest.mark.parametrize("move", ["g1-g3", "wall g3"])
def test_a_foul_that_follows_a_hidden_move_is_not_called_as_out_of_turn(move):
    table, finger = walled(), cells("g3")
    table.look(covered=finger)
    make = put if move.startswith("wall") else walk
    told = make(table, 1, move.removeprefix("wall "), covered=finger)
    assert told + walk(table, 2, "a7-a6", covered=finger, wait=5) == ["cannot-see"]
    assert brief(table.look()) == [f"1 {move}", "no-path a7-a6"]


def test_a_finger_that_only_rests_there_excuses_no_foul_out_of_turn():
    table, finger = walled(), cells("g3")
    table.look(covered=finger)
    assert walk(table, 2, "a7-a6", covered=finger) == ["turn a7-a6"]


def first_wall_hidden(walls_seen):
    table, finger = Table(None, laid_out(), grid=False), cells("c3")
    table.look()
    for number, name in enumerate(("c3", *WALLS[1:])):
        if number == walls_seen + 1:
            uncovered(table, 1, finger)
        put(table, number % 2 + 1, name, covered=finger if number <= walls_seen else ())
    return table, finger


@pytest.mark.parametrize("walls_seen", range(5))
def test_whoever_laid_the_first_wall_under_a_finger_still_moves_first(walls_seen):
    table, _ = first_wall_hidden(walls_seen)
    told = walk(table, 1, "g1-g3") + walk(table, 2, "a7-a5")
    assert [each.split()[0] for each in told] == ["1", "2"]


def test_no_pawn_is_called_early_while_the_first_wall_may_lie_under_a_finger():
    table, finger = first_wall_hidden(5)
    assert walk(table, 1, "g1-g3", covered=finger, wait=5) == ["cannot-see"]
    # The cells were named from the seat of the first wall that was seen.
    assert uncovered(table, 1, finger)[-2:] == ["revised", "1 a7-a5"]
    assert walk(table, 2, "a7-a5") == ["2 g1-g3"]


def test_one_finger_hides_no_two_walls():
    table, finger = Table(None, laid_out(), grid=False), cells("c3")
    table.look()
    for number, name in enumerate(WALLS[:4]):
        put(table, number % 2 + 1, name, covered=finger)
    assert walk(table, 1, "g1-g3", covered=finger) == ["walls-first g1-g3"]


def test_a_pawn_that_is_taken_back_from_under_a_finger_has_not_moved_out_of_turn():
    table, finger = walled(), cells("g3")
    assert walk(table, 1, "g1-g3") == ["1 g1-g3"]
    told = walk(table, 1, "g3-g1", covered=finger) + uncovered(table, 1, finger)
    assert told == ["undone g1-g3"]


@pytest.mark.parametrize(
    "moves",
    [
        [(1, "b3 NW"), (1, "e2 NS")],
        [(2, "b3 N"), (1, "e2 NS")],
        [(1, "b3 NW"), (1, "a3 NE")],
        [(1, "b3 NW"), (2, "a3 NES"), (1, "a4 NS")],
    ],
    ids=["then a draw", "after a draw", "built on after a draw", "built on twice"],
)
@pytest.mark.parametrize("owner", [1, 2])
def test_a_hidden_tile_leaves_the_turn_and_the_hands_right(moves, owner):
    table, plain, head = opened(), opened(), cells("b3")
    for player, move in moves:
        lay(plain, player, move)
        lay(table, player, move, covered=head)
    uncovered(table, owner, head)
    # The hand may as well have laid it as it went, so only the outcome can be known.
    assert lay(plain, 2, "d4 E") == ["2 d4 E"]
    lay(table, 2, "d4 E")
    assert table.follower.history.position == plain.follower.history.position
    assert brief(table.log, ["illegal"]) == []


def test_a_tile_that_is_laid_as_a_resting_hand_goes_was_not_laid_when_it_came():
    table, hand = opened(), cells("b3")
    table.look(covered=hand, arms=[table.arm(1, hand)])
    assert lay(table, 1, "e2 NS", covered=hand) == ["1 e2 NS"]
    assert lay(table, 2, "b3 N") == ["2 b3 N"]


def test_a_tile_that_was_taken_back_under_a_head_is_not_called_as_gone():
    table, head = opened(), cells("d2")
    lay(table, 2, "d2 -", covered=head)
    lay(table, 2, "d4 E", covered=head)
    uncovered(table, 2, head)
    assert [move.move for move in table.follower.history.moves[3:]] == ["d4 E"]
    assert brief(table.log, ["illegal"]) == []


def test_no_tile_is_called_disconnected_while_its_link_to_the_game_is_covered():
    table, head = opened(), cells("b3")
    table.look(covered=head)
    assert lay(table, 1, "a3 NE", covered=head, wait=5) == ["cannot-see"]
    assert uncovered(table, 2, head) == ["disconnected a3 NE"]
