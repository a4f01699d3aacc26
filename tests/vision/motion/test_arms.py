import cv2
import numpy as np
import pytest

from vision.motion.arms import Reaches


def from_the_left(columns):
    mask = np.zeros((100, 140), np.uint8)
    mask[40:60, :columns] = 255
    return mask


@pytest.mark.parametrize(("step", "arms"), [(1, 0), (20, 1)])
def test_the_creeping_edge_of_a_patch_of_sun_is_no_arm(step, arms):
    reaches = Reaches()
    for frame in range(1, 4):
        now, before = from_the_left(30 + frame * step), from_the_left(30 + (frame - 1) * step)
        reaches.follow(now, now ^ before, frame / 10)
    assert len(reaches.take()) == arms


@pytest.mark.parametrize("degrees", [150, 180, 205])
def test_fingers_that_only_just_come_into_view_point_back_to_the_shoulder(degrees):
    mask, reaches = np.zeros((100, 140), np.uint8), Reaches()
    back = np.array([np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))])
    for column in (40, 58, 76, 94):
        tip = np.array([column, 70])
        cv2.line(mask, tip.tolist(), np.rint(tip + 99 * back).astype(int).tolist(), 255, 9)
    mask[-1, 20:120] = 255
    reaches.follow(mask, mask, 0)
    assert reaches.take()[0].bearing == pytest.approx(degrees, abs=10)


def test_fingers_that_touch_another_edge_of_the_picture_are_no_second_arm():
    arm, reaches = np.zeros((100, 140), np.uint8), Reaches()
    arm[60:95, 60:] = 255
    hand = np.zeros_like(arm)
    hand[60:, 50:100] = 255
    for frame, shape in enumerate((arm, hand, arm)):
        reaches.follow(shape, shape, frame / 10)
    [reach] = reaches.take()
    assert reach.bearing == pytest.approx(90, abs=10)


def test_an_arm_that_runs_along_the_top_of_the_picture_still_comes_from_the_left():
    reaches = Reaches()
    for frame, columns in enumerate((15, 100, 100, 15)):
        shape = np.zeros((100, 140), np.uint8)
        shape[12:36, :columns] = shape[:36, 40:columns] = 255
        reaches.follow(shape, shape, frame / 10)
    [reach] = reaches.take()
    assert reach.bearing == pytest.approx(270, abs=10)


def test_a_hand_has_swept_its_cells_though_its_wrist_is_the_colour_of_the_table():
    mask, reaches = from_the_left(90), Reaches()
    mask[:, 50:56], mask[80:90, 120:130] = 0, 255
    reaches.follow(mask, mask, 0)
    [reach] = reaches.take()
    assert reach.swept[50, 80] and not reach.swept[85, 125]


def test_the_edge_of_a_patch_of_sun_does_not_turn_the_hand_that_it_runs_into():
    mask, reaches = from_the_left(30), Reaches()
    cv2.line(mask, (25, 50), (100, 99), 255, 2)
    reaches.follow(mask, mask, 0)
    assert reaches.take()[0].bearing == pytest.approx(270, abs=5)


def test_a_plain_sleeve_is_an_arm_though_few_of_its_edges_are_seen_to_move():
    reaches, speck = Reaches(), np.zeros((100, 140), np.uint8)
    speck[50, 2:6] = 255
    for frame, columns in enumerate((8, 40, 60)):
        reaches.follow(from_the_left(columns), speck, frame / 10)
    assert len(reaches.take()) == 1


def test_an_arm_goes_on_though_a_hand_that_rests_at_the_edge_hides_its_elbow():
    fingers, hand, reaches = from_the_left(10), from_the_left(90), Reaches()
    hand[:, :30] = 0
    for frame, shape in enumerate((fingers, hand)):
        reaches.follow(shape, shape, frame / 10)
    assert reaches.take()[0].swept[50, 80]


@pytest.mark.parametrize(("glances", "bearings"), [(1, []), (2, [270])])
def test_a_hand_that_never_shows_at_the_edge_is_an_arm_if_it_moves_twice(glances, bearings):
    reaches = Reaches()
    for frame in range(glances):
        hand = from_the_left(60 + 30 * frame)
        hand[:, :12] = 0
        reaches.follow(hand, hand, frame / 10)
    assert [round(reach.bearing, -1) for reach in reaches.take()] == bearings


def test_a_second_arm_has_not_laid_what_the_first_one_left():
    reaches, wall = Reaches(), np.zeros((100, 140), np.uint8)
    wall[45:55, 60:70] = 255
    masks = [from_the_left(80), from_the_left(20)[:, ::-1] | wall, from_the_left(100)[:, ::-1]]
    for frame, mask in enumerate(masks):
        reaches.follow(np.ascontiguousarray(mask), np.ascontiguousarray(mask), frame / 5)
    assert [bool(reach.swept[50, 65]) for reach in reaches.take()] == [True, False]


def test_a_hand_that_touches_the_bottom_is_not_cut_off_at_a_wrist_that_hardly_shows():
    sleeve, reaches = from_the_left(30), Reaches()
    arm = sleeve.copy()
    arm[40:42, :50] = arm[40:, 50:90] = 255
    for frame, shape in enumerate((sleeve, arm)):
        reaches.follow(shape, shape, frame / 10)
    assert len(reaches.take()) == 1


def test_a_hand_in_a_corner_of_the_picture_is_from_where_it_came_and_went():
    reaches = Reaches()
    for frame, depth in enumerate((10, 30, 45, 30, 10)):
        shape = np.zeros((100, 140), np.uint8)
        cv2.circle(shape, (165 - depth, 8), 28, 255, -1)
        reaches.follow(shape, shape, frame / 10)
    [reach] = reaches.take()
    assert reach.bearing == pytest.approx(90, abs=30)
