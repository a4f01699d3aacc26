"""Quick hands, arms from odd sides, and pawns that fall over."""

from referee.notation import parse_cell
from referee.pieces import Arm, Standing
from tests.referee.following.test_faint_pawns import faintly
from tests.referee.following.test_maze import arranged, black, laid_out, put, walk, walled
from tests.referee.simulated import Table, brief, cells, tile


def test_a_child_who_counts_the_steps_is_not_accused_once_the_hand_moves_on():
    table = walled()
    assert walk(table, 1, "g1-g2", wait=0) == []
    assert table.follower.tick(table.time + 0.4, busy=True) == []
    assert walk(table, 1, "g2-g3") == ["1 g1-g3"]


def test_a_pawn_has_left_by_its_exit_though_the_arm_seems_to_come_from_nobodys_seat():
    table = arranged("b6 g1", "c3 e5")
    table.piles[parse_cell("b6")] = (black("NS"),)
    assert brief(table.look(arms=[Arm(table.seats[1] + 60, cells("b6"))])) == ["1 b6-out"]


def test_a_pawn_that_falls_after_a_hand_has_hovered_was_not_moved_by_that_hand():
    table = arranged("c2 g1", "c5 a7")
    table.look(arms=[table.arm(1, cells("c1 c2"))])
    assert walk(table, None, "c2-c1", doubts=faintly("c1", 0.45)) == []


def test_a_fallen_pawn_that_is_stood_up_and_then_missed_has_not_walked():
    table, c2 = arranged("c2 g1", "c5 a7"), parse_cell("c2")
    table.look(misread={c2: tile("W")}, doubts=faintly("c1", 0.2), changed=cells("c1 c2"))
    hand = [table.arm(1, cells("c1 c2"))]
    told = table.look(misread={c2: black("NS")}, changed=cells("c1 c2"), arms=hand)
    assert brief(told, ["move", "illegal"]) == []


def test_a_pawn_that_is_lost_from_sight_has_not_gone_back_to_a_stack_that_looks_untouched():
    table, miscounted = walled(), {parse_cell("g1"): Standing(1)}
    assert walk(table, 1, "g1-g3", misread=miscounted) == ["1 g1-g3"]
    lost, hand = miscounted | {parse_cell("g3"): black("NS")}, [table.arm(1, cells("g3"))]
    assert brief(table.look(misread=lost, changed=cells("g3"), arms=hand)) == []


def test_a_wall_that_is_laid_under_a_finger_that_has_long_rested_there_is_counted():
    table, finger = Table(None, laid_out(), grid=False), cells("d7")
    table.look(covered=finger)
    for player, name in ((1, "a1"), (2, "b1"), (1, "a2")):
        assert put(table, player, name, covered=finger) == [f"{player} wall {name}"]
    assert put(table, 2, "d7", covered=finger) == []
    assert put(table, 1, "f3", covered=finger, wait=5)[-2:] == ["2 wall d7", "1 wall f3"]


def test_play_is_followed_on_from_a_wall_under_a_hand_that_stays():
    table, hand = walled(), cells("e4 e5 f4 f5")
    told = put(table, 1, "f5", covered=hand, also_changed=cells("f5"))
    for player, move in ((2, "a7-a5"), (1, "g1-g3"), (2, "a5-c5"), (1, "g3-e3")):
        told += walk(table, player, move, covered=hand, wait=3)
    first, *rest = (each for each in told if each != "cannot-see")
    assert first.startswith("1 wall") and rest == ["2 a7-a5", "1 g1-g3", "2 a5-c5", "1 g3-e3"]
