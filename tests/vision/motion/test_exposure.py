from functools import partial
from itertools import count

import numpy as np

from vision.frames import Frame
from vision.motion.exposure import Exposure
from vision.motion.gate import MotionGate
from vision.motion.thumbnail import Thumbnail


def look_after(pictures):
    frames = [Frame(picture, index / 10) for index, picture in enumerate(pictures)]
    gate = MotionGate(frames[0])
    for frame in frames[1:]:
        gate.wants_a_look(frame)
    return gate.look()


def noisy(table, frames):
    noise = np.random.default_rng(0).normal(0, 3, (frames, *table.shape))
    return list(np.rint(table + noise).astype(np.uint8))


def test_the_frames_of_a_still_and_noisy_table_are_averaged():
    table = np.full((240, 320, 3), 60)
    look = look_after(noisy(table, 3))
    assert look.frames == 3 and np.std(look.picture - table) < 2


def test_nothing_from_before_a_move_is_in_the_picture():
    before, after = np.full((2, 240, 320, 3), 60)
    after[100:140, 100:140] = 200
    look = look_after([*noisy(before, 3), *noisy(after, 2)])
    assert look.frames == 2 and look.picture[105:135, 105:135].mean() > 199


def test_a_clean_camera_is_spared_the_work():
    assert look_after([np.full((240, 320, 3), 60, np.uint8)] * 3).frames == 1


def waits(noise, pauses):
    """For the look after each move: how many frames it waited, and how many it is made of."""
    table, rng, waited = np.full((240, 320, 3), 30.0), np.random.default_rng(0), []
    table[::40] = table[:, ::40] = 70
    gate, clock = MotionGate(Frame(table.astype(np.uint8), 0)), count(0.1, 0.1001)
    for move, pause in enumerate(pauses):
        table[90:130, 50 * move + 10 : 50 * move + 50] = 200
        for still in range(round(10 * pause)):
            picture = np.rint(rng.normal(table, noise)).clip(0, 255).astype(np.uint8)
            if gate.wants_a_look(Frame(picture, next(clock))):
                waited.append((still, gate.look().frames))
                gate.settle(None, clear=True, in_doubt=False)
    return waited


def test_the_noisier_the_camera_the_longer_a_look_waits_and_it_uses_every_frame():
    assert waits(0, [3]) == [(2, 1)]
    assert waits(6, [3]) == [(5, 6)]


def test_quick_players_are_not_kept_waiting_for_a_long_exposure():
    assert [still for still, _ in waits(6, [0.7, 0.4, 0.4])] == [5, 2, 2]


def test_a_hand_that_moves_in_one_part_of_the_picture_is_not_noise():
    table = np.full((240, 320, 3), 60, np.uint8)
    with_hand = table.copy()
    with_hand[:80, :80] = 200
    assert Thumbnail(with_hand).noise(Thumbnail(table)) == 0


def test_every_frame_of_a_long_exposure_counts_though_it_adds_less_than_a_grey_level():
    exposure = Exposure()
    for index, level in enumerate([40] * 6 + [42] * 6):
        exposure.add(partial(np.full, (4, 4, 3), level, np.uint8), index, noise=1)
        picture = exposure.developed()
    assert picture.dtype == np.uint8 and (picture == 41).all()
