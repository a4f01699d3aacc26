import cv2
import numpy as np

from vision.frames import Frame
from vision.motion.gate import MotionGate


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
