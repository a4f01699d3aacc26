import cv2
import numpy as np
import pytest

from models.synthetic.tables import terrazzo
from vision.motion.knocks import knock_between

SHAPE = (600, 800)


def top(seed):
    return terrazzo(np.random.default_rng(seed), SHAPE, 50)


@pytest.mark.parametrize(("degrees", "light"), [(0, 1), (7, 1), (-4, 0.5)])
def test_a_knock_is_measured_even_under_another_lamp(degrees, light):
    knock = cv2.getRotationMatrix2D((400, 300), degrees, 1) + np.array([(0, 0, 60), (0, 0, -35)])
    now = cv2.convertScaleAbs(cv2.warpAffine(top(0), knock, SHAPE[::-1]), alpha=light)
    corner = (250, 450, 1)
    assert knock_between(top(0), now)[:2] @ corner == pytest.approx(knock @ corner, abs=2)


@pytest.mark.parametrize("now", [top(1), np.full((*SHAPE, 3), 90, np.uint8), top(0)[:300]])
def test_another_table_a_covered_lens_or_another_camera_is_no_knock(now):
    assert knock_between(top(0), now) is None
