from unittest.mock import patch

import cv2
import numpy as np
import pytest

from vision.frames import Frame
from vision.motion.gate import MotionGate, Zone
from vision.motion.thumbnail import Thumbnail


def cloth(degrees):
    rows, columns = np.indices((360, 480))
    turned = (columns + 1j * rows) * np.exp(1j * np.radians(degrees))
    stripes = turned.real // 20 % 2 + turned.imag // 20 % 2
    return np.dstack([(60 + 85 * stripes).astype(np.uint8)] * 3)


def test_an_arm_shows_on_a_cloth_that_has_been_pulled_round():
    gate = MotionGate(Frame(cloth(0), 0))
    gate.wants_a_look(Frame(cloth(12), 0.2))
    gate.settle(None, clear=False, in_doubt=False)
    gate.reaches.take()
    for step in range(1, 4):
        picture = cloth(12)
        cv2.rectangle(picture, (200, 360 - 70 * step), (270, 360), (120, 120, 120), -1)
        gate.wants_a_look(Frame(picture, 0.2 + 0.2 * step))
    assert [round(reach.bearing, -1) for reach in gate.reaches.take()] == [180]


def test_an_arm_shows_in_a_dark_room_whose_noise_is_alike_in_every_colour():
    rng = np.random.default_rng(0)

    def dark(reach):
        table = np.full((180, 240), 14.0)
        table[::30] = table[:, ::30] = 50
        table[180 - reach :, 100:135] = 70
        grey = rng.normal(table, 3).clip(0, 255).astype(np.uint8)
        return np.dstack([grey.repeat(2, axis=0).repeat(2, axis=1)] * 3)

    gate = MotionGate(Frame(dark(0), 0))
    for step, reach in enumerate([0, 0, 0, 35, 70, 105], 1):
        gate.wants_a_look(Frame(dark(reach), 0.2 * step))
        assert reach or gate.moved_at < 0
    assert [round(reach.bearing, -1) for reach in gate.reaches.take()] == [180]


def test_a_hand_that_is_no_lighter_than_a_noisy_table_is_seen_to_move_by_its_colour():
    rng = np.random.default_rng(0)

    def dim(reach):
        table = np.full((180, 240, 3), 25.0)
        table[180 - reach :, 100:135] = (18, 25, 32)
        noisy = (table + rng.normal(0, 6, (180, 240, 1))).clip(0, 255).astype(np.uint8)
        return noisy.repeat(2, axis=0).repeat(2, axis=1)

    gate = MotionGate(Frame(dim(0), 0))
    for step, reach in enumerate([0, 0, 0, 35, 70, 105], 1):
        gate.wants_a_look(Frame(dim(reach), 0.2 * step))
        assert (gate.moved_at > 0) == bool(reach)
    assert [round(reach.bearing, -1) for reach in gate.reaches.take()] == [180]


def test_an_arm_shows_though_something_else_leans_in_and_the_table_before_it_would_hide_arms():
    gate, table = MotionGate(Frame(cloth(0), 0)), cloth(0)
    gate.wants_a_look(Frame(cloth(0), 0.1))
    gate.settle(None, clear=True, in_doubt=False)
    table[:100, :80] = (40, 90, 200)
    gate.wants_a_look(Frame(table, 0.3))
    gate.settle(None, clear=True, in_doubt=False)
    gate.reaches.take()
    blind, intruding_on = gate._unattended, Thumbnail.intruding_on
    with patch.object(
        Thumbnail,
        "intruding_on",
        lambda now, then: intruding_on(now, now if then is blind else then),
    ):
        for step in range(1, 4):
            picture = table.copy()
            cv2.rectangle(picture, (200, 360 - 70 * step), (270, 360), (120, 120, 120), -1)
            gate.wants_a_look(Frame(picture, 0.2 + 0.2 * step))
    assert [round(reach.bearing, -1) for reach in gate.reaches.take()] == [180]


def test_the_first_frame_after_the_dark_is_not_looked_at_as_nothing_tells_its_noise():
    gate = MotionGate(Frame(cloth(0), 0))
    gate.wants_a_look(Frame(cloth(0) // 40, 1))
    gate.miss()
    with patch.object(Thumbnail, "moved_from", return_value=None):
        assert [gate.wants_a_look(Frame(cloth(30), now)) for now in (2, 2.2)] == [False, True]


def looks_at(gate, pictures, start):
    """When it asks for one, at ten frames a second."""
    times = (round(start + step / 10, 1) for step in range(len(pictures)))
    frames = map(Frame, pictures, times)
    return [frame.seconds for frame in frames if gate.wants_a_look(frame) and not gate.mid_move()]


def with_an_arm(picture, column=200, width=70):
    return cv2.rectangle(picture.copy(), (column, 100), (column + width, 360), (90, 120, 190), -1)


@pytest.mark.parametrize(("blurred_frames", "earliest", "latest"), [(10, 1.5, 2), (60, 2.5, 3)])
def test_a_look_waits_a_while_for_the_camera_to_find_its_focus(blurred_frames, earliest, latest):
    sharp = cloth(7)
    gate, soft = MotionGate(Frame(sharp, 0)), cv2.GaussianBlur(sharp, (0, 0), 2.5)
    gate.settle(None, clear=True, in_doubt=False)
    pictures = [*[with_an_arm(soft)] * 3, *[soft] * blurred_frames, *[sharp] * 10]
    assert earliest <= looks_at(gate, pictures, 0.3)[0] <= latest


def test_the_board_is_in_the_dark_though_a_screen_beside_it_stays_lit():
    lit, night = cloth(0), cloth(0) // 30
    lit[:120, :100] = night[:120, :100] = 220
    gate = MotionGate(Frame(lit, 0))
    board = gate.latest.blank()
    board[40:, 60:] = 255
    gate.settle(Zone(board, board, 100), clear=True, in_doubt=False)
    for seconds, picture in enumerate([night, night, lit], 1):
        gate.wants_a_look(Frame(picture, seconds))
        assert gate.dark == (picture is night) and not gate.latest.dark
        gate.miss()


def test_a_slow_hand_that_hides_all_the_edges_of_a_plain_table_never_becomes_part_of_it():
    table = np.full((360, 480, 3), 150, np.uint8)
    table[150:250, 200:300] = cloth(0)[:100, :100]
    gate = MotionGate(Frame(table, 0))
    gate.settle(None, clear=True, in_doubt=False)
    hovering = [with_an_arm(table, round(160 + 20 * np.sin(step)), 180) for step in range(60)]
    assert 6.2 <= looks_at(gate, [*hovering, *[table] * 10], 0.2)[0] < 6.6
    assert [round(reach.bearing, -1) for reach in gate.reaches.take()] == [180]


def test_a_picture_that_seems_soft_and_never_rests_is_looked_at_all_the_same():
    gate = MotionGate(Frame(cloth(7), 0))
    gate.settle(None, clear=True, in_doubt=False)
    stirring = [cv2.circle(cloth(7), (x, 180), 12, (255, 255, 255), -1) for x in (220, 232)]
    with patch.object(Thumbnail, "is_softer_than", return_value=True):
        looks = looks_at(gate, [*[with_an_arm(cloth(7))] * 3, *stirring * 60], 0.3)
    assert looks and looks[0] < 10


@pytest.mark.parametrize("seed", [1, 3])
def test_an_arm_that_leaves_a_patterned_table_out_of_focus_is_no_second_arm(seed):
    rng = np.random.default_rng(seed)
    patches = rng.integers(20, 235, (9, 12, 3), np.uint8)
    patches[rng.random((9, 12)) < 0.7] = 128
    table = patches.repeat(40, axis=0).repeat(40, axis=1)
    gate = MotionGate(Frame(table, 0))
    gate.settle(None, clear=True, in_doubt=False)
    for step, length in enumerate([60, 120, 180, 180, 120, 60, 0], 1):
        picture = table.copy()
        picture[360 - length :, 200:270] = (90, 120, 200)
        picture = cv2.GaussianBlur(picture, (0, 0), 5) if step > 3 else picture
        gate.wants_a_look(Frame(picture, 0.2 * step))
    (reach,) = gate.reaches.take()
    assert abs(reach.bearing - 180) < 25
