"""Limits on the magnifier, since drawn light and video may be kinder than real ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models.channels import BURNT, LEVEL, READ, boldness_of
from models.inference import Floats
from vision.tiles.cell_reading import SURE_STROKE

EXEMPLARY = 0.5
"""The sign from which a side shows its stroke."""
OTHER_LIGHT = 0.21
"""In log light."""
GHOSTLY, NO_STROKE = 0.15, -2.0
"""A share of the faintest example that no drawn one fell below, and the logit of a ghost."""


def within_reason(logits: Floats, read: Floats, tile: Floats, others: Sequence[Floats]) -> Floats:
    """`tile` and the `others` of its colour are as prepared for the magnifier."""
    examples = [each for each in others if each[:, READ].max() > EXEMPLARY]
    wary = np.maximum(logits, _least_in_glare(read, tile, examples))
    lit_alike = [each for each in examples if abs(each[0, LEVEL] - tile[0, LEVEL]) < OTHER_LIGHT]
    doubted = (wary > NO_STROKE) & (read < SURE_STROKE)
    return np.where(doubted & _ghosts(tile, lit_alike), NO_STROKE, wary) if doubted.any() else wary


def _least_in_glare(read: Floats, tile: Floats, examples: Sequence[Floats]) -> Floats:
    """A side is no surer to be bare there, unless other strokes are seen to outlast the glare."""
    lighter = min((tile[0, LEVEL] - each[0, LEVEL] for each in examples), key=abs, default=0)
    in_glare = np.full(4, lighter > OTHER_LIGHT and read.max() < 0)
    outlasted = any(np.any((e[:, BURNT] > 0.5) & (e[:, READ] > EXEMPLARY)) for e in examples)
    burnt = (tile[:, BURNT] > 0.5) & (read > -SURE_STROKE) & (not outlasted)
    return np.select([burnt, in_glare], [read / 2, read], -np.inf).clip(max=0)


def _ghosts(tile: Floats, examples: Sequence[Floats]) -> NDArray[np.bool_]:
    """The sides that are far fainter than any stroke which runs the same way in the same light."""
    shown = np.reshape([each[:, READ] > EXEMPLARY for each in examples], (-1, 4))
    boldness = np.reshape([boldness_of(each) for each in examples], (-1, 4))
    faintest = np.where(shown, boldness, np.inf).min(axis=0, initial=np.inf)
    return np.asarray((shown.sum(axis=0) > 1) & (boldness_of(tile) < GHOSTLY * faintest))
