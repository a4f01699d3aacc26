from unittest.mock import patch

import cv2
import numpy as np

from vision.frames import Frame
from vision.motion.gate import MotionGate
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
