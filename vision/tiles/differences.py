"""Measures how each cell of a window differs from its earlier picture, with no network.

The comparer says what a change looks like, and these say how large it is. The arbiter has learnt
to tell a piece from a shadow better with both.
"""

import cv2
import numpy as np

from models.channels import CELL_PIXELS, MARGIN_PIXELS, log_light
from models.inference import Floats
from vision.frames import Picture

SIDE, MARGIN = CELL_PIXELS // 2, MARGIN_PIXELS // 2
JOINT, RIM = 2, 6
"""In pixels of the halved window: what is left out of a cell, and out of its middle."""
FAINT = 0.05
"""In log light. Detail is flattened beyond this, so that a faint stroke counts beside a sunbeam."""
LEAST = 0.004


def differences(now: Picture, before: Picture) -> Floats:
    """Several measures in logarithms, for each row and column of two of the reader's windows."""
    new, old = map(_light, (now, before))
    details, gain = (_detail(new), _detail(old)), new - old
    gap = _cells(gain - np.median(gain[::4, ::4]), JOINT)
    spread = gap.std(axis=2)
    measures = (
        _unlike(new, old, JOINT),
        _unlike(*details, JOINT),
        _unlike(*details, RIM),
        spread,
        np.abs(gap).mean(axis=2),
        np.full_like(spread, spread.min()),
    )
    return np.log(np.stack(measures) + LEAST)


def _light(window: Picture) -> Floats:
    small = cv2.resize(cv2.cvtColor(window, cv2.COLOR_BGR2GRAY), None, fx=0.5, fy=0.5)
    return np.asarray(cv2.GaussianBlur(log_light(small), (3, 3), 0))


def _detail(light: Floats) -> Floats:
    return np.asarray(np.tanh((light - cv2.blur(light, (7, 7))) / FAINT))


def _cells(plane: Floats, rim: int) -> Floats:
    rows, columns = ((length - 2 * MARGIN) // SIDE for length in plane.shape)
    cut = plane[MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(rows, SIDE, columns, SIDE)
    return cut[:, rim:-rim, :, rim:-rim].swapaxes(1, 2).reshape(rows, columns, -1)


def _unlike(one: Floats, other: Floats, rim: int) -> Floats:
    """One less their correlation."""
    a, b = (cut - cut.mean(axis=2, keepdims=True) for cut in (_cells(one, rim), _cells(other, rim)))
    both = np.sqrt((a * a).sum(axis=2) * (b * b).sum(axis=2))
    return np.asarray(1 - ((a * b).sum(axis=2) + LEAST) / (both + LEAST)).clip(0)
