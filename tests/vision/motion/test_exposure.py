import numpy as np

from vision.frames import Frame
from vision.motion.gate import MotionGate


def look_after(pictures):
    frames = [Frame(picture, index / 10) for index, picture in enumerate(pictures)]
    gate = MotionGate(frames[0])
    for frame in frames[1:]:
        gate.wants_a_look(frame)
    return gate.look()


def noisy(table, count):
    noise = np.random.default_rng(0).normal(0, 3, (count, *table.shape))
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
