"""How each shipped network is trained."""

from functools import partial

from models.training.losses import finder_losses, reader_losses
from models.training.networks import Finder, Reader
from models.training.samples import finder_sample, reader_practice
from models.training.train import Recipe

SHELVES = 69
FINDER = Recipe("finder", Finder, finder_sample, finder_losses, batch=16, steps=6500)
READER = Recipe(
    "reader",
    Reader,
    reader_practice,
    reader_losses,
    batch=16,
    steps=15000,
    small_samples=(partial(reader_practice, alone=True),),
)
