from dataclasses import replace

import cv2
import numpy as np

from models.channels import CELL_PIXELS, MARGIN_PIXELS, Kind
from tests.vision.tiles.test_weighing import compared, seen, witnesses
from tests.vision.tiles.test_witnesses import BARE, HERE
from vision.tiles.differences import differences


def window(seed, pawn=False, gain=1.0):
    """Two rows of three tiles with a stroke each. The pawn is on the last of the top row."""
    picture = np.full(np.multiply((2, 3), CELL_PIXELS) + 2 * MARGIN_PIXELS, 60, np.uint8)
    for row, column in np.ndindex(2, 3):
        x, y = (MARGIN_PIXELS + CELL_PIXELS * each + 24 for each in (column, row))
        cv2.line(picture, (x, y), (x + 18, y), 160, 5)
    if pawn:
        cv2.line(picture, (126, 24), (140, 56), 25, 14)
    noisy = gain * picture + np.random.default_rng(seed).normal(0, 1, picture.shape)
    return cv2.cvtColor(noisy.astype(np.uint8), cv2.COLOR_GRAY2BGR)


def test_only_the_cell_with_a_new_piece_differs_and_a_brighter_lamp_is_no_difference():
    *own, _ = np.exp(differences(window(1, pawn=True, gain=1.3), window(2)))
    for measure in own:
        assert measure[0, 2] > 3 * np.delete(measure, 2).max()


def test_a_pawn_that_the_reader_saw_there_before_too_is_less_of_a_sign():
    measured = differences(window(1), window(2))[:, 0, 0]
    sign = replace(compared(-1.5, Kind.ONE_PAWN), differences=tuple(measured))
    reading = seen(-2, Kind.BLACK, Kind.ONE_PAWN)
    heard = witnesses({HERE: reading}, {HERE: sign}, {HERE: BARE}, stacked=True)
    old, new = (replace(heard, read_before={HERE: each}).outcomes() for each in (reading, BARE))
    assert old[HERE][Kind.ONE_PAWN] < 0.75 * new[HERE][Kind.ONE_PAWN]
