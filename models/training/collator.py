"""How the collator is trained. Its tables come from `benchmarks.strokes`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from models.channels import (
    COLLATOR_PLANES,
    MAGNIFIED,
    OPINION_UNIT,
    OPINIONS,
    READ,
    prepare_opinions,
)
from models.synthetic.paint import Rng
from models.training.losses import collator_losses
from models.training.networks import Jury
from models.training.samples import Sample
from models.training.train import Recipe

TILES, STEPS = 6, 3000
AT_A_LOSS, NOISE = 0.3, 1.2
"""The share of tiles of which the magnifier is to make little, and a spread of logits."""


def recipe(hear_table: Callable[[int, int], Sample], shelves: int) -> Recipe:
    network = partial(Jury, COLLATOR_PLANES)
    return Recipe("collator", network, hear_table, shelves, _sample, collator_losses, 96, STEPS)


def _sample(rng: Rng, table: Sample) -> Sample:
    """A table weighs by its number of unsure tiles.

    Real tiles will suit the networks less well than drawn ones, so neither is to be leant on.
    """
    opinions, truth = table
    if not (count := truth.shape[-1]):
        opinions, truth = np.zeros((OPINIONS, 4, 1), "f"), np.zeros((4, 1), "f")
    chosen = rng.integers(max(count, 1), size=TILES)
    heard = opinions[..., chosen]
    heard[MAGNIFIED] *= np.where(rng.random(TILES) < AT_A_LOSS, rng.uniform(0, 0.3, TILES), 1)
    heard[[READ, MAGNIFIED]] += rng.normal(0, NOISE / OPINION_UNIT, (2, 4, TILES))
    return prepare_opinions(heard), truth[:, chosen], np.full(TILES, count, "f")
