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
