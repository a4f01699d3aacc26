"""Draws tables to train the collator on, or to see what it adds to the reader.

It learns from what the vision itself puts before it, so its tables cannot be drawn in `models`.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.evening import FINISHES
from benchmarks.habits.catalogue import made
from benchmarks.habits.scenes import random_plan, staged
from benchmarks.scripts import CALM
from benchmarks.what_lies import faces_on
from calibration.grid import Grid
from gemji.cameras.film import Film
from models.channels import MAGNIFIED, OPINION_UNIT, OPINIONS, READ, prepare_opinions
from models.inference import WEIGHTS, Floats, load_network
from models.synthetic.film import Shoot, write_film
from models.synthetic.paint import Rng, pick
from models.synthetic.sensor import through_jpeg
from referee.pieces import Sides
from vision.frames import Picture
from vision.tiles.board_cells import SMALLEST_FLOOR, on_board
from vision.tiles.cell_reader import SIDES, Sightings, read_groups
from vision.tiles.cell_reading import SURE
from vision.tiles.detector import find_marks
from vision.tiles.faint_strokes import opinions
from vision.tiles.find_board import likeliest

SEED, RATE, SIZES = 61, 5, [(640, 480), (800, 600), (960, 720)]
HARD_HABITS = {
    "roots": ["shade", "shade", "dim", "dim", "sun", "low", "far", "roomy", "paper"],
    "maze": ["dark", "low", "shade", "dim", "sun"],
}
MAZE_MOVES, MOST_FRAMES, LONE_EVERY = 14, 6, 4
MAZE, HARD, RELIEF, LOGOS, STREAMED, COMPRESSED, READ_AGAIN = 0.2, 0.6, 0.65, 0.5, 0.3, 0.25, 0.7
"""Shares of the tables."""


class Heard(NamedTuple):
    """The unsure tiles of one table, each in a column."""

    opinions: Floats
    truth: Floats
    """Whether each side has a stroke."""


def _photographed(rng: Rng, held_out: bool) -> tuple[Picture, Shoot]:
    game = "maze" if rng.random() < MAZE else "roots"
    plan = random_plan(rng, game, CALM, MAZE_MOVES if game == "maze" else None)
    habits = [pick(rng, HARD_HABITS[game])] if rng.random() < HARD else []
    if with_logos := game == "roots" and rng.random() < LOGOS:
        plan.expect(jokers_after=(2, 3))
    finish = pick(rng, FINISHES["relief" if rng.random() < RELIEF else "contrast"])
    filming = staged(rng, plan, made(rng, habits), finish, pick(rng, SIZES), RATE, held_out)
    shoot, piles = filming.shoot, pick(rng, filming.script.actions[2:]).piles
    for manner in filming.manners:
        manner.set_out(filming)
    filming.lay(piles)
    for cell in piles if with_logos else ():
        shoot.alter(cell, lambda slab: replace(slab, logo=not slab.tile.strokes))
    # In a dim room the watcher adds frames together.
    frames = int(rng.integers(MOST_FRAMES)) + 1 if "dim" in habits else 1
    pictures = list(shoot.wait(frames / RATE))
    if rng.random() < STREAMED:
        hand = list(shoot.reach(filming.players[0], [pick(rng, list(piles))]))
        pictures = _streamed(rng, [*hand[len(hand) // 2 :], *pictures])[-frames:]
    elif rng.random() < COMPRESSED:
        quality = int(rng.integers(35, 90))
        pictures = [through_jpeg(each, quality) for each in pictures]
    return np.mean(pictures, axis=0).round().astype(np.uint8), shoot


def _streamed(rng: Rng, pictures: list[Picture]) -> list[Picture]:
    """Video takes away a tile's grain, and leaves a smear where a hand has been."""
    with TemporaryDirectory() as folder:
        write_film(file := Path(folder, "film.mp4"), pictures, RATE, int(rng.integers(20, 32)))
        with Film(file) as film:
            return [frame.picture for frame in film]


def _read(rng: Rng, picture: Picture, grid: Grid, first: Sightings) -> Sightings:
    tiles = {cell: first[cell] for cell in on_board(first)}
    unsure = {c for c, seen in tiles.items() if seen.on_grid and seen.confidence < 0.99}
    again = read_groups(picture, grid, unsure if rng.random() < READ_AGAIN else (), (1, 6), None)
    return tiles | {cell: tiles[cell].pooled(again[cell]) for cell in unsure & again.keys()}


def _in_view_together(tiles: Sightings, number: int) -> list[Sightings]:
    """A game's first tile has no others to be set beside."""
    alone = number % LONE_EVERY == 0 and len(tiles) < SMALLEST_FLOOR
    return [{cell: seen} for cell, seen in sorted(tiles.items())] if alone else [tiles]


def hear_table(seed: int, number: int, held_out: bool = False) -> Heard:
    rng = np.random.default_rng([seed, number, SIDES])
    picture, shoot = _photographed(rng, held_out)
    planes, truth = list[Floats](), list[list[bool]]()
    if found := likeliest(picture, find_marks(picture), None, lambda board: board.claim):
        tiles = _read(rng, picture, found.grid, found.sightings)
        faces, side = faces_on(found.grid, shoot), int(rng.integers(SIDES))
        for among in _in_view_together(tiles, number):
            heard = opinions(picture, found.grid, among, faces, (side, side + 5))
            planes += heard.values()
            truth += [[each in faces[cell] for each in Sides] for cell in heard]
    return Heard(
        np.moveaxis(np.array(planes, "f").reshape(-1, OPINIONS, 4), 0, -1),
        np.array(truth, "f").reshape(-1, 4).T,
    )


def measure(tables: Sequence[Heard], folder: Path = WEIGHTS) -> dict[str, dict[str, float]]:
    """For each opinion, the shares of the tiles that are misread, in doubt, and wrong for sure."""
    planes, truth = (np.concatenate(parts, axis=-1) for parts in zip(*tables, strict=True))
    read, magnified = planes[[READ, MAGNIFIED]] * OPINION_UNIT
    collated = load_network(folder / "collator.onnx")(prepare_opinions(planes)).mean(axis=0)
    shares = {}
    for name, logits in (("reader", read), ("magnifier", magnified), ("collator", collated)):
        wrong = ((logits > 0) != truth).any(axis=0)
        sure = np.prod(1 / (1 + np.exp(-np.abs(logits))), axis=0) >= SURE
        faults = {"misread": wrong, "in doubt": ~sure, "wrong for sure": wrong & sure}
        shares[name] = {fault: float(tiles.mean()) for fault, tiles in faults.items()}
    return shares


def train_anew(tables: int, work: Path, output: Path) -> None:
    from models.training import collator, scene_cache, train  # Late, as they need torch.

    recipe = collator.recipe(hear_table, shelves=-(-tables // scene_cache.SHELF_SCENES))
    train.ship(recipe, train.train(recipe, work, seed=2), output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=WEIGHTS, help="of the network")
    parser.add_argument("--scenes", type=int, default=800, help="one table each")
    parser.add_argument("--train", type=Path, metavar="WORK", help="a folder to keep the tables in")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.train:
        train_anew(options.scenes, options.train, options.folder)
        return
    tables = [hear_table(SEED, number, held_out=True) for number in range(options.scenes)]
    print(f"{sum(table.truth.shape[1] for table in tables)} unsure tiles")
    for name, shares in measure(tables, options.folder).items():
        print(f"{name}: {', '.join(f'{share:.2%} {fault}' for fault, share in shares.items())}")


if __name__ == "__main__":
    main()
