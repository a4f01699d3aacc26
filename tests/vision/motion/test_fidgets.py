import cv2
import numpy as np
import pytest

from vision.frames import Frame
from vision.motion.fidgets import Fidgets
from vision.motion.gate import MotionGate


def stirred(seconds, width=20):
    blank = np.zeros((90, 160), np.uint8)
    fidgets, moving = Fidgets(blank), blank.copy()
    moving[30:80, :width] = 255
    for time in seconds:
        fidgets.note(moving, blank, time)
    return fidgets


def test_a_place_that_keeps_moving_is_left_out_until_it_has_calmed_down():
    fidgets = stirred(np.arange(0, 9, 0.2))
    calm = fidgets.calm(9)
    assert not calm[50, 10] and calm[50, 80]
    assert fidgets.calm(12) is None


def test_neither_a_slow_move_nor_one_move_after_another_is_fidgeting():
    assert stirred(np.arange(0, 7, 0.2)).calm(7) is None
    moves = [start + step for start in range(0, 30, 3) for step in np.arange(0, 1.5, 0.2)]
    assert stirred(moves).calm(moves[-1]) is None


def test_nor_is_a_picture_that_moves_nearly_everywhere():
    assert stirred(np.arange(0, 9, 0.2), width=160).calm(9) is None


def test_nor_are_a_few_edges_far_apart_under_a_camera_that_trembles():
    edges = np.zeros((90, 160), np.uint8)
    fidgets, edges[:, 10], edges[:, 150] = Fidgets(edges), 255, 255
    for time in np.arange(0, 9, 0.2):
        fidgets.note(edges, edges, time, adrift=True)
    assert fidgets.calm(9) is None


def test_a_screen_is_restless_as_a_whole_though_now_one_part_moves_and_now_another():
    screen = np.zeros((90, 160), np.uint8)
    fidgets, screen[10:80, :40] = Fidgets(screen), 255
    for time in np.arange(0, 9, 0.2):
        moving = np.zeros_like(screen)
        moving[10 + 60 * (int(time / 2) % 2) :][:5, 10:15] = 255
        fidgets.note(moving, screen, time)
    assert not (fidgets.calm(9) & screen).any()


def test_a_move_is_looked_at_and_its_arm_known_while_another_hand_drums_on_the_table():
    def table(seconds):
        picture = np.full((360, 480, 3), 90, np.uint8)
        drumming, reach = round(70 + 14 * np.sin(7 * seconds)), 1 - abs(seconds - 11.5) / 0.6
        cv2.rectangle(picture, (0, drumming), (drumming, drumming + 70), (130, 160, 220), -1)
        if reach > 0:
            cv2.rectangle(picture, (300, round(360 - 200 * reach)), (370, 360), (90, 120, 190), -1)
        return Frame(picture, seconds)

    gate, looks = MotionGate(table(0)), {}
    for seconds in np.arange(0.1, 13, 0.1):
        if gate.wants_a_look(table(seconds)) and not gate.mid_move():
            looks[seconds] = [round(reach.bearing, -1) for reach in gate.reaches.take()]
            gate.settle(None, clear=True, in_doubt=False)
    assert [bearings for at, bearings in looks.items() if at > 11] == [[180]]


def test_heads_that_rock_on_both_sides_are_not_taken_for_a_camera_that_trembles():
    heads = np.zeros((90, 160), np.uint8)
    fidgets, heads[10:80, :8], heads[10:80, -8:] = Fidgets(heads), 255, 255
    for time in np.arange(0, 9, 0.2):
        fidgets.note(heads, heads, time, adrift=True)
    calm = fidgets.calm(9)
    assert calm[45, 80] and not (calm & heads).any()


def looks_past_an_arm_that_waves(start, end):
    flecks = np.random.default_rng(1).integers(40, 140, (18, 24, 3), np.uint8)
    bare = cv2.resize(flecks, (480, 360), interpolation=cv2.INTER_NEAREST)

    def table(seconds):
        picture, x = bare.copy(), round(180 + 170 * np.sin(5 * seconds))
        if seconds > start:
            cv2.rectangle(picture, (x, 100), (x + 120, 360), (130, 160, 220), -1)
        return Frame(picture, seconds)

    gate, looks = MotionGate(table(0)), []
    for seconds in np.arange(0.1, end, 0.1):
        if gate.wants_a_look(table(seconds)) and not gate.mid_move():
            looks.append(seconds)
            gate.settle(None, clear=True, in_doubt=False)
    return [at - start for at in looks if at > start]


def test_an_arm_that_never_stops_holds_up_the_looks_only_for_so_long():
    first, *later = looks_past_an_arm_that_waves(1, 31)
    assert 14 < first < 16 and np.diff([first, *later, 30]).max() < 4


@pytest.mark.parametrize("start", np.arange(20, 21.2, 0.2))
def test_a_long_think_before_a_move_does_not_count_toward_that(start):
    assert not looks_past_an_arm_that_waves(start, start + 7)
