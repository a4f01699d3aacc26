"""Sets a side that hardly shows beside the same side of the other tiles, in the same light.

The networks must allow for any design. The tiles that are read for sure show which one this is.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from models.inference import Floats
from vision.frames import Picture

HALF_SAY_EXAMPLES = 2
BURNT_OUT = 245
"""A grey level."""
_DARK = 12
_NORTH, _WITHIN = np.s_[9:28, 21:35], np.s_[1:-1, 1:-1]


class Texture(NamedTuple):
    light: float
    """The logarithm of its grey level."""
    sides: list[Floats]
    """The fine detail of the light where each stroke would be, turned to run north."""
    boldness: list[float]
    """The logarithm of how much detail each side has, between about -1 and 1."""
    burnt: list[float]
    """The share of each side on which the camera is blinded."""

    @classmethod
    def of(cls, face: Picture) -> Self:
        grey = face.mean(axis=2, dtype=np.float32)
        light = np.log(grey + _DARK)
        detail = cv2.GaussianBlur(light, (0, 0), 0.9) - cv2.GaussianBlur(light, (0, 0), 3)
        burnt = [float(np.mean(side > BURNT_OUT)) for side in _sides_of(grey)]
        sides = _sides_of(detail)
        boldness = [float(np.log(side.std() + 1e-3)) / 2 + 2 for side in sides]
        return cls(float(np.median(light)), sides, boldness, burnt)


class Match(NamedTuple):
    """Each is between about -1 and 1, and 0 where there is nothing to go by."""

    shape: float = 0.0
    strength: float = 0.0
    examples: float = 0.0
    lighter: float = 0.0
    """Than the example that is lit most alike. Glare or shade takes all the strokes at once."""


def match(face: Texture, side: int, stroked: Sequence[Texture], bare: Sequence[Texture]) -> Match:
    """How like a stroke one side is, by faces that surely have one there, and that have none."""
    if not stroked:
        return Match()
    own = face.sides[side]
    ground = sum((each.sides[side] for each in bare), np.zeros_like(own)) / (len(bare) + 1)
    stroke = (np.mean([each.sides[side] for each in stroked], axis=0) - ground)[_WITHIN]
    shapes = cv2.matchTemplate(own - ground, stroke, cv2.TM_CCORR_NORMED)
    overlap = cv2.matchTemplate(own - ground, stroke, cv2.TM_CCORR).flat[shapes.argmax()]
    strength = np.clip(overlap / (np.square(stroke).sum() + 1e-9), 0, 1.3)
    lighter = min((face.light - each.light for each in stroked), key=abs)
    say = len(stroked) / (len(stroked) + HALF_SAY_EXAMPLES)
    return Match(
        say * (3 * shapes.max() - 1.2), say * (2 * strength - 1), say, np.tanh(2 * lighter)
    )


def _sides_of(face: Floats) -> list[Floats]:
    return [np.rot90(face, side)[_NORTH] for side in range(4)]
