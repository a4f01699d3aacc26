"""Scenes kept on disk in shelves, since drawing one costs far more than training on it."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

SHELF_SCENES = 250
Drawn = TypeVar("Drawn")


def load_shelf(
    folder: Path, draw: Callable[[int, int], Drawn], seed: int, shelf: int
) -> list[Drawn]:
    """Draws it, if it is not there yet."""
    file = folder / f"{draw.__name__}-{seed}-{shelf:04}.pickle"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        first = shelf * SHELF_SCENES
        scenes = [draw(seed, first + index) for index in range(SHELF_SCENES)]
        file.with_suffix(".part").write_bytes(pickle.dumps(scenes))
        file.with_suffix(".part").replace(file)
    return list(pickle.loads(file.read_bytes()))
