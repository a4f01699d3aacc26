"""What the networks take and give: the contract between training and running them."""

from enum import IntEnum
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

CELL_PIXELS = 48
"""The reader sees a straightened window of whole cells at this scale..."""
MARGIN_PIXELS = 16
"""...with this much of the surroundings on every side."""
FACE_PIXELS = 56
"""The magnifier sees the middle of such a window of one tile."""
FINDER_STRIDE = 4
FINDER_PITCH = 24
"""The finder is at its best with about this many pixels to a cell."""


class Kind(IntEnum):
    EMPTY = 0
    BLACK = 1
    WHITE = 2
    ONE_PAWN = 3
    TWO_PAWNS = 4
    THREE_PAWNS = 5
    COVERED = 6


# The reader's channels for each cell. Strokes run north, east, south, west.
KINDS, STROKES, OFFSET, RULED = slice(0, 7), slice(7, 11), slice(11, 13), 13
READER_CHANNELS = 14
# The finder's channels. A heading is the cosine and sine of four times the angle.
HEAT, NUDGE, LOG_PITCH, HEADING = slice(0, 2), slice(2, 4), 4, slice(5, 7)
FINDER_CHANNELS = 7
# The comparer's channels for each cell: whether its top piece is another, and its kind in each.
CHANGED, KINDS_NOW, KINDS_BEFORE = 0, slice(1, 8), slice(8, 15)
COMPARER_CHANNELS, COMPARER_PLANES = 15, 10
# The magnifier has a row for each side and a column for each tile. Its planes begin with signs:
# the setting is whether the tile is black, on a map and beside a pawn, and tiles are set beside
# each other only if their `TABLE` is the same. Its last channel is its best opinion.
READ, SETTING, LEVEL, GRAIN, BURNT, TABLE, SIGNS = 0, slice(1, 4), 4, 5, 6, 7, 8
BLACK = SETTING.start
SIDE_PIXELS, SIDE_PLANES = 32, 6
MAGNIFIER_PLANES = SIGNS + SIDE_PIXELS**2 * SIDE_PLANES
PLAIN_STROKE = 8.0
"""A logit that only the reader gives, and that no greater one adds to."""
BURNT_OUT = 245
"""A grey level."""
# The arbiter has a row for each thing that a cell may have changed to, and a column for each cell.
# Its channels are separate opinions, each the logit of that change against none.
OUTCOMES = (Kind.EMPTY, Kind.BLACK, Kind.WHITE, Kind.ONE_PAWN)
UNCHANGED = len(OUTCOMES)
JURORS, ARBITER_PLANES = 4, 34
MEASURED = slice(25, ARBITER_PLANES)
"""Its planes that set a cell beside its earlier picture and reading, or are all 0."""

Lean = tuple[float, float]
"""From a pawn's foot to its top, east and north, in cells for each cell of its height."""
STEEPEST_LEAN = 1.5

_LOG_LIGHT = (np.log((np.arange(256) + 12) / 110) * 1.2).astype(np.float32)
_NORTH, _STROKE = np.s_[2:34, 12:44], np.s_[7:26, 9:23]
_DAMPING = (0.3, 0.2, 0.2, 0.1, 0.1, 0.06)


def log_light(picture: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(cv2.LUT(picture, _LOG_LIGHT), np.float32)


def prepare(picture: NDArray[Any]) -> NDArray[np.float32]:
    """Four channels first: log colour, and local contrast, which brings out faint relief."""
    # Worked in place: fresh memory for each step would cost more than the arithmetic.
    planes = np.empty((4, *picture.shape[:2]), np.float32)
    light, blue, red, detail = planes
    for channel, plane in zip(cv2.split(picture), (blue, detail, red), strict=True):
        cv2.LUT(channel, 2 * _LOG_LIGHT, plane)
    planes[1:3] -= detail
    cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _LOG_LIGHT, light)
    np.subtract(light, cv2.blur(light, (9, 9), detail), out=detail)
    damping = np.abs(detail)
    damping += 1 / 12
    detail /= damping
    detail *= 2
    return planes


def prepare_pair(now: NDArray[Any], before: NDArray[Any], lean: Lean) -> NDArray[np.float32]:
    """From two of the reader's windows, at half their size: each alone, and how they differ.

    With how far pawns lean: a hard shadow seen from above is much like a dark pawn seen aslant.
    """
    small = (cv2.resize(each, None, fx=0.5, fy=0.5) for each in (now, before))
    new, old = map(log_light, small)
    # The camera's exposure and white balance are no change on the table.
    gain = np.median((new[::6, ::6] - old[::6, ::6]).reshape(-1, 3), axis=0)
    old = np.asarray(cv2.add(old, (*gain.tolist(), 0)))
    planes = np.empty((COMPARER_PLANES, *new.shape[:2]), np.float32)
    planes[0], planes[1] = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (new, old))
    planes[2] = planes[0] - planes[1]
    blue, green, red = cv2.split(new - old)
    planes[3], planes[4] = blue - green, red - green
    for plane, detail in zip(planes[:3], planes[5:8], strict=True):
        np.subtract(plane, cv2.blur(plane, (5, 5)), out=detail)
    for plane, damping in zip(planes[2:8], _DAMPING, strict=True):
        plane *= 2 / (np.abs(plane) + damping)
    planes[8], planes[9] = (3 * min(each, STEEPEST_LEAN) - 1 for each in sorted(map(abs, lean)))
    return planes


def no_piece_in(answers: NDArray[Any]) -> NDArray[np.float32]:
    """From the sifter's answers, which are laid out as the comparer's: the logit of a new thing."""
    kinds = answers[KINDS_NOW]
    lead = kinds[Kind.COVERED] - np.logaddexp.reduce(kinds[: Kind.COVERED])
    return np.asarray(np.where(answers[CHANGED] > 0, lead, -np.inf), np.float32)


def face_of(window: NDArray[Any]) -> NDArray[Any]:
    """From the reader's window of one cell."""
    rim = (len(window) - FACE_PIXELS) // 2
    return window[rim:-rim, rim:-rim]


def prepare_tile(face: NDArray[Any], read: ArrayLike, setting: ArrayLike) -> NDArray[np.float32]:
    """A row for each side: its signs, and then its pixels, turned to run north.

    `read` has the logits of its strokes so far, and `setting` its signs of that name.
    """
    planes, level, grain = _against_its_grain(face)
    rows = np.zeros((4, MAGNIFIER_PLANES), np.float32)
    rows[:, READ], rows[:, SETTING] = np.clip(read, -PLAIN_STROKE, PLAIN_STROKE) / 5, setting
    rows[:, LEVEL], rows[:, GRAIN] = np.log((level + 12) / 110), np.log(grain / 4)
    for side, row in enumerate(rows):
        patch = row[SIGNS:].reshape(SIDE_PIXELS, SIDE_PIXELS, SIDE_PLANES)
        patch[:] = np.rot90(planes, side)[_NORTH]
        patch[..., :2].view(np.complex64)[:] *= (-1j) ** side  # The slopes turn with it.
        row[BURNT] = np.mean(patch[_STROKE][..., -1] > BURNT_OUT / 64 - 2)
    return rows


def boldness_of(tile: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each side of a prepared tile, about how steep the light is where its stroke would be."""
    patches = tile[:, SIGNS:].reshape(4, SIDE_PIXELS, SIDE_PIXELS, SIDE_PLANES)
    slopes = patches[:, *_STROKE, :2]
    return np.asarray(np.square(slopes).mean(axis=(1, 2, 3)) * np.exp(tile[:, GRAIN]))


def _against_its_grain(face: NDArray[Any]) -> tuple[NDArray[np.float32], float, float]:
    """So that a faint stroke looks as plain as it is sure. With its grey level and that grain.

    The colours count alike, since in glare only one of them may still show anything.
    """
    blue, green, red = cv2.split(cv2.GaussianBlur(face.astype(np.float32), (5, 5), 0.7))
    light = (blue + green + red) / 3
    planes = np.empty((SIDE_PLANES, *light.shape), np.float32)
    planes[0], planes[1] = cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)
    planes[2], planes[3], planes[4] = light, blue - green, red - green
    inner = planes[:5, 11:-11:2, 11:-11:2].reshape(5, -1)
    middle = inner.shape[1] // 2
    grain = np.partition(np.abs(inner[:2]).ravel(), middle)[middle] + 0.25
    levels = np.partition(inner[2:], middle)[:, middle]
    planes[2:5] -= levels[:, None, None]
    planes[:3] /= np.array([6 * grain, 6 * grain, 2 * grain + 1], np.float32)[:, None, None]
    planes[3:5] /= 12
    planes[:5] /= np.sqrt(np.abs(planes[:5]) + 0.5)
    np.clip(planes[:5], -6, 6, planes[:5])
    planes[5] = light / 64 - 2
    return cv2.merge([*planes]).astype(np.float32, copy=False), float(levels[0]), float(grain)


def upright(planes: NDArray[Any], lean: Lean, back: bool = False) -> NDArray[Any]:
    """Mirrors rows and columns so that pawns always lean one way, or undoes that."""
    east, north = lean
    swapped = abs(east) > abs(north)
    if back and swapped:
        planes = planes.swapaxes(-1, -2)
    planes = planes[..., :: -1 if north > 0 else 1, :: 1 if east > 0 else -1]
    return np.ascontiguousarray(planes.swapaxes(-1, -2) if swapped and not back else planes)


def window_to_cells(left: float, top: float) -> NDArray[np.float64]:
    """From a reader window's pixels to cells, given the cell at its top left."""
    inset = (MARGIN_PIXELS - 0.5) / CELL_PIXELS + 0.5
    step = 1 / CELL_PIXELS
    return np.array([[step, 0, left - inset], [0, -step, top + inset], [0, 0, 1]])
