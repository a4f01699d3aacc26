"""Scenes kept on disk in shelves, since drawing one costs far more than training on it."""

import pickle
from pathlib import Path

from models.training.scenes import Scene, make_scene

SHELF_SCENES = 250


def _shelf_file(folder: Path, seed: int, shelf: int) -> Path:
    return folder / f"scenes-{seed}-{shelf:04}.pickle"


def draw_shelves(folder: Path, seed: int, shelves: range) -> None:
    """Draws those that are not there yet."""
    folder.mkdir(parents=True, exist_ok=True)
    for shelf in shelves:
        file = _shelf_file(folder, seed, shelf)
        if not file.exists():
            first = shelf * SHELF_SCENES
            scenes = [make_scene(seed, first + index) for index in range(SHELF_SCENES)]
            file.with_suffix(".part").write_bytes(pickle.dumps(scenes))
            file.with_suffix(".part").replace(file)


def load_shelf(folder: Path, seed: int, shelf: int) -> list[Scene]:
    draw_shelves(folder, seed, range(shelf, shelf + 1))
    return list(pickle.loads(_shelf_file(folder, seed, shelf).read_bytes()))
