"""How each shipped network is trained."""

from functools import partial

from models.channels import MAGNIFIER_PLANES
from models.training.close_up_samples import magnifier_sample
from models.training.close_ups import make_close_ups
from models.training.losses import (
    comparer_losses,
    finder_losses,
    magnifier_losses,
    reader_losses,
    sifter_losses,
)
from models.training.magnifier import Magnifier
from models.training.networks import Comparer, Finder, Reader
from models.training.pairs import comparer_sample
from models.training.samples import finder_sample, reader_practice
from models.training.scenes import make_scene
from models.training.sequences import make_littered, make_sequence
from models.training.train import Recipe

SHELVES = 69
FINDER = Recipe(
    "finder", Finder, make_scene, SHELVES, finder_sample, finder_losses, batch=16, steps=6500
)
READER = Recipe(
    "reader",
    Reader,
    make_scene,
    SHELVES,
    reader_practice,
    reader_losses,
    batch=16,
    steps=15000,
    small_samples=(partial(reader_practice, alone=True),),
)
COMPARER = Recipe(
    "comparer", Comparer, make_sequence, 48, comparer_sample, comparer_losses, batch=20, steps=24000
)
SIFTER = Recipe(
    "sifter", Comparer, make_littered, 48, comparer_sample, sifter_losses, batch=20, steps=22000
)
MAGNIFIER = Recipe(
    "magnifier",
    Magnifier,
    make_close_ups,
    100,
    magnifier_sample,
    magnifier_losses,
    batch=8,
    steps=40000,
    example=(MAGNIFIER_PLANES, 4, 3),
)
