"""Finds what looks like tiles and ruled cells anywhere in a picture."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.fitting import Marks
from models.channels import FINDER_PITCH, FINDER_STRIDE, HEADING, HEAT, LOG_PITCH, NUDGE
from models.inference import run_finder
from vision.frames import Picture

FIRST_TRY_PIXELS = 120_000
MOST_PIXELS = 1_300_000
SIDE_MULTIPLE = 16
FAINTEST = 0.3
FAINTEST_ARRIVAL = 0.05
"""Where something is known to have arrived, a mere hint of a tile is worth reading."""
SCALE_STEP = 2.2
SAME_SCALE = 0.2
SMALLEST_TILE, SMALLEST_PITCH = 35, 11
"""Pixels: in the picture, and as the finder can still make it out."""
COMFORTABLE_PITCH = (16, 38)
MOST_MARKS = 300
BOX_MARGIN = 1.2
"""In tiles."""


def find_marks(picture: Picture, pitch: float | None = None) -> Iterator[Marks]:
    """One attempt after another, each at its own scale; a guess at the `pitch` is tried first.

    No scale is trusted over the rest: seen too large, a tile with a cross passes for four tiles.
    """
    area = picture.shape[0] * picture.shape[1]
    usual, largest = np.sqrt(FIRST_TRY_PIXELS / area), np.sqrt(MOST_PIXELS / area)
    scales = [*([FINDER_PITCH / pitch] if pitch else []), usual, usual / SCALE_STEP]
    if usual * SMALLEST_TILE < SMALLEST_PITCH:
        scales.append(usual * SCALE_STEP)
    tried: list[float] = []
    for scale in scales:
        scale = min(scale, largest)
        if any(abs(np.log(scale / other)) < SAME_SCALE for other in tried):
            continue
        tried.append(scale)
        marks = marks_at(picture, scale)
        if not len(marks.pitches):
            continue
        typical = np.exp(np.average(np.log(marks.pitches), weights=marks.strengths**2))
        if not COMFORTABLE_PITCH[0] <= typical * scale <= COMFORTABLE_PITCH[1]:
            tried.append(min(FINDER_PITCH / typical, largest))
            yield marks_at(picture, tried[-1])
        yield marks


def marks_within(picture: Picture, box: ArrayLike, pitch: float, faintest: float) -> Marks:
    """For tiles of a known size whose centres lie in a box: its left, top, width and height."""
    left, top, width, height = np.asarray(box)
    margin = BOX_MARGIN * pitch
    x, y = max(0, int(left - margin)), max(0, int(top - margin))
    part = picture[y : int(top + height + margin), x : int(left + width + margin)]
    marks = marks_at(part, FINDER_PITCH / pitch, faintest)
    return replace(marks, centres=marks.centres + np.array([x, y]))


def shrink(picture: Picture, size: tuple[int, int]) -> Picture:
    """As good as averaging by area, and several times quicker."""
    smaller = picture
    while smaller.shape[1] >= 2 * size[0] and smaller.shape[0] >= 2 * size[1]:
        smaller = np.asarray(cv2.resize(smaller, (smaller.shape[1] // 2, smaller.shape[0] // 2)))
    return np.asarray(cv2.resize(smaller, size))


def marks_at(picture: Picture, scale: float, faintest: float = FAINTEST) -> Marks:
    whole = np.array(picture.shape[1::-1])
    width, height = (max(1, round(side * scale)) for side in whole)
    below, right = (-height % SIDE_MULTIPLE, -width % SIDE_MULTIPLE)
    small = cv2.copyMakeBorder(
        shrink(picture, (width, height)), 0, below, 0, right, cv2.BORDER_REPLICATE
    )
    answers = run_finder(small)
    heats = 1 / (1 + np.exp(-np.clip(answers[HEAT], -30, 30)))
    heat = heats.max(axis=0)
    rows, columns = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > faintest))
    strongest = np.argsort(-heat[rows, columns])[:MOST_MARKS]
    rows, columns = rows[strongest], columns[strongest]
    found = answers[:, rows, columns].astype(float)
    centres = (np.stack([columns, rows]) + 0.5 + found[NUDGE]).T * FINDER_STRIDE
    centres = centres * whole / (width, height) - 0.5
    pitches = np.exp(found[LOG_PITCH]) * FINDER_PITCH / scale
    overlapping = np.linalg.norm(centres[:, None] - centres, axis=2) < 0.55 * pitches
    kept = ~np.triu(overlapping, 1).any(axis=0)
    cos, sin = found[HEADING]
    return Marks(
        centres[kept],
        pitches[kept],
        np.arctan2(sin, cos)[kept] / 4,
        heat[rows, columns][kept].astype(float),
        (heats[0] > heats[1])[rows, columns][kept],
    )
