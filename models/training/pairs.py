"""Cuts the same cells from two pictures of a sequence, with what the comparer should answer."""

from functools import cache

import cv2
import numpy as np

from models.channels import Kind, prepare_pair, upright
from models.synthetic.paint import Array, Rng, blur, pick, spread, turning
from models.training.labels import FIELD, FIELD_MARGIN, UNLABELLED, LabelledLattice, affine, through
from models.training.samples import Sample, window_of
from models.training.sequences import PIXELS, TAKES, Sequence

WINDOW_CELLS = 4
LEAN_ERROR, LENS_ERROR = 0.12, 0.25
"""The watcher only estimates the lean, and through a lens that it does not know."""


def comparer_sample(rng: Rng, sequence: Sequence) -> Sample:
    takes = rng.permutation(TAKES)[:2]
    now, before = (sequence.labels[take] for take in takes)
    changed = (now.kinds != before.kinds) | (now.strokes != before.strokes)
    changed |= now.kinds == Kind.COVERED
    centre, last = _window_centre(rng, now, changed), WINDOW_CELLS - 1
    error = pick(rng, [0.4, 0.4, 1, 1, 2])
    bend = turning(rng.normal(0, 0.015 * error)) + rng.normal(0, 0.012 * error, (2, 2))
    slip = np.clip(rng.normal(0, 0.05 * error, 2), -0.22, 0.22)
    height = rng.uniform(0.3, 1)
    plane = now.planes[0] * (1 - height) + now.planes[1] * height
    to_picture = plane @ affine(bend, centre + slip) @ affine(np.eye(2), np.full(2, -last / 2))
    pictures = _disturbed(rng, [_decoded(sequence, take) for take in takes], now.pitch)
    # A steadied picture is a little off, and one whose board was found again, more so.
    astray = pick(rng, [0, 0, 0, 0.004, 0.01, 0.03])
    drift = affine(np.eye(2) + rng.normal(0, astray / 5, (2, 2)), rng.normal(0, astray, 2))
    frames = to_picture, to_picture @ drift
    windows = (window_of(*each, WINDOW_CELLS) for each in zip(pictures, frames, strict=True))
    own = np.stack(np.meshgrid(np.arange(WINDOW_CELLS), np.arange(last, -1, -1)), axis=-1)
    cells = np.rint(own - last / 2 + centre)
    index = tuple(np.moveaxis(np.clip(cells + FIELD_MARGIN, 0, FIELD - 1).astype(int), -1, 0))
    in_view = np.abs(through(now.planes[1], cells) - PIXELS / 2) < PIXELS / 2 - 0.35 * now.pitch
    known = in_view.all(-1) & (np.minimum(now.kinds, before.kinds)[index] != UNLABELLED)
    lean = (centre - sequence.eye[:2]) / sequence.eye[2]
    east, north = rng.normal(lean * rng.lognormal(0, LENS_ERROR), LEAN_ERROR)
    parts = (
        prepare_pair(next(windows), next(windows), (east, north)),
        np.where(known, changed[index], UNLABELLED).astype(np.float32),
        *(each.kinds[index].astype(np.int64) for each in (now, before)),
    )
    return tuple(upright(part, (east, north)) for part in parts)


@cache
def _decoded(sequence: Sequence, take: int) -> Array:
    """Decoding would take a third of the time. All the usual shelves come to 10 GB."""
    return np.asarray(cv2.imdecode(sequence.files[take], cv2.IMREAD_COLOR))


def _window_centre(rng: Rng, labels: LabelledLattice, changed: Array) -> Array:
    middle = through(np.linalg.inv(labels.planes[1]), np.full(2, PIXELS / 2))
    reach, half = max(0.5, PIXELS / labels.pitch / 2 - WINDOW_CELLS / 2), (WINDOW_CELLS - 1) / 2
    cells = np.argwhere(changed & (labels.kinds != Kind.COVERED)) - FIELD_MARGIN
    wanted = (rng.choice(cells) if len(cells) else middle) + rng.normal(0, 0.8, 2)
    return np.asarray(np.rint(np.clip(wanted, middle - reach, middle + reach) - half) + half)


def _disturbed(rng: Rng, pictures: list[Array], pitch: float) -> list[Array]:
    """What comes between two looks and changes no cell: exposure, focus, and creeping light."""
    level = 255 * (np.arange(256)[:, None] / 255) ** spread(rng, 0.8, 1.25)
    level = level * spread(rng, 0.7, 1.25) * rng.normal(1, 0.03, 3)
    pumping = pick(rng, [0, 0, 0.03, 0.12])
    if rng.random() < 0.22:
        pictures = _under_moving_light(rng, pictures, pitch)
    if rng.random() < 0.1:
        which = rng.integers(2)
        pictures[which] = blur(pictures[which], spread(rng, 0.01, 0.04) * pitch)
    curves = (level * np.exp(rng.normal(0, pumping)) + 0.5 for _ in pictures)
    tables = (np.clip(curve, 0, 255).astype(np.uint8)[None] for curve in curves)
    return list(map(cv2.LUT, pictures, tables))


def _under_moving_light(rng: Rng, pictures: list[Array], pitch: float) -> list[Array]:
    """The edge of a patch of sun that creeps, or of a shadow that comes."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * rng.uniform(1, 8, 2) * pitch
    corners = corners @ turning(rng.uniform(0, 2 * np.pi)) + rng.normal(PIXELS / 2, pitch, 2)
    gain, softness = rng.uniform(0.5, 1.9), pick(rng, [0.6, 0.6, 2, 6])
    step = rng.normal(0, pick(rng, [0.08, 0.25, 3]) * pitch, 2)
    lit = []
    for picture, shift in zip(pictures, (0, step), strict=True):
        light = np.full(picture.shape[:2], 128, np.uint8)
        cv2.fillConvexPoly(light, (corners + shift).astype(np.int32), (128 * gain,))
        lit.append(cv2.multiply(picture, cv2.merge([blur(light, softness)] * 3), scale=1 / 128))
    return lit
