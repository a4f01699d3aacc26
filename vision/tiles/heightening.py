"""The reader's second opinion on a pale face, with its contrast raised."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.channels import MARGIN_PIXELS, STROKES, Kind
from models.inference import Floats
from vision.frames import Picture
from vision.tiles.cell_reader import answers_from
from vision.tiles.cell_reading import Sighting

PLAIN_STROKE = 2.5
"""A logit that needs no more contrast. A true blank would only have its noise raised."""
GOOD_SPREAD, LEAST_GAIN, MOST_GAIN = 12, 3, 5
"""Grey levels over a tile's face, and the gains that may bring a face up to that."""
ROOM = (70, 190)
"""Grey levels between which a face is put, so that its strokes are not clipped."""
SOFTENING = 0.7
_FACE = np.s_[MARGIN_PIXELS + 6 : -MARGIN_PIXELS - 6, MARGIN_PIXELS + 6 : -MARGIN_PIXELS - 6]


def heightened(window: Picture, seen: Sighting, sides: Sequence[int]) -> Floats:
    """Logits for its strokes, or noughts. The reader sees light as a logarithm, which already
    does as much for a black tile."""
    silent = np.zeros(4, np.float32)
    if seen.kind is not Kind.WHITE or min(map(abs, seen.strokes)) > PLAIN_STROKE:
        return silent
    soft = cv2.GaussianBlur(window.astype("f"), (0, 0), SOFTENING)
    face = soft[_FACE]
    gain = min(GOOD_SPREAD / (float(face.mean(axis=2).std()) + 0.5), MOST_GAIN)
    if gain < LEAST_GAIN:
        return silent
    colour = np.median(face, axis=(0, 1))
    level = colour + np.clip(colour.mean(), *ROOM) - colour.mean()
    shown = np.clip((soft - colour) * gain + level, 0, 255).astype(np.uint8)
    return answers_from(shown, sides)[STROKES, 0, 0]
