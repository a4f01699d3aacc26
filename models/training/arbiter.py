"""How the arbiter is trained. Its games come from `benchmarks.arbiter`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from models.channels import ARBITER_PLANES, MEASURED, OUTCOMES, UNCHANGED
from models.synthetic.paint import Rng
from models.training.losses import arbiter_losses
from models.training.networks import Jury
from models.training.samples import Sample
from models.training.train import Recipe

CELLS, WEIGHTIEST, STEPS = 24, 700, 3500
WITHHELD = 0.25
"""So that it does not lean on pixels alone, which a real camera will have otherwise."""


def recipe(hear_game: Callable[[int, int], Sample], shelves: int) -> Recipe:
    network = partial(Jury, ARBITER_PLANES)
    return Recipe("arbiter", network, hear_game, shelves, _sample, arbiter_losses, 24, STEPS)


def _sample(rng: Rng, game: Sample) -> Sample:
    """A hard game has more cells in question, and weighs more."""
    planes, truth = game
    if not len(truth):
        planes, truth = np.zeros((ARBITER_PLANES, len(OUTCOMES), 1), "f"), np.array([UNCHANGED])
    chosen = rng.integers(len(truth), size=CELLS)
    heard = planes[..., chosen]
    heard[MEASURED] *= rng.random(CELLS) > WITHHELD
    return heard, truth[chosen], np.full(CELLS, min(len(truth), WEIGHTIEST), "f")
