"""Draws tables with faint strokes, to see what the magnifier adds to the reader."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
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
from models.synthetic.film import Shoot, write_film
from models.synthetic.paint import Rng, pick
from models.synthetic.sensor import through_jpeg
from referee.pieces import Sides
from vision.frames import Picture
from vision.tiles.board_cells import SMALLEST_FLOOR, on_board
from vision.tiles.cell_reader import SIDES, Sightings, read_groups
from vision.tiles.cell_reading import SURE, SURE_STROKE
from vision.tiles.detector import find_marks
from vision.tiles.faint_strokes import magnified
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
    """The four sides of a tile that the reader is unsure of."""

    truth: Sequence[bool]
    read: Sequence[float]
    magnified: Sequence[float]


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


def hear_table(seed: int, number: int, held_out: bool = False) -> list[Heard]:
    rng = np.random.default_rng([seed, number, SIDES])
    picture, shoot = _photographed(rng, held_out)
    if not (found := likeliest(picture, find_marks(picture), None, lambda board: board.claim)):
        return []
    tiles = _read(rng, picture, found.grid, found.sightings)
    faces = faces_on(found.grid, shoot)
    return [
        Heard([side in faces[cell] for side in Sides], tiles[cell].strokes, closer.strokes)
        for among in _in_view_together(tiles, number)
        for cell, closer in magnified(picture, found.grid, among, faces).items()
        if min(map(abs, tiles[cell].strokes)) < SURE_STROKE
    ]


def measure(tables: Sequence[list[Heard]]) -> dict[str, dict[str, float]]:
    """For each opinion, the shares of the tiles that are misread, in doubt, and wrong for sure."""
    truth, read, closer = map(np.array, zip(*chain(*tables), strict=True))
    shares = {}
    for name, logits in (("reader", read), ("magnifier", closer)):
        wrong = ((logits > 0) != truth).any(axis=1)
        sure = np.prod(1 / (1 + np.exp(-np.abs(logits))), axis=1) >= SURE
        faults = {"misread": wrong, "in doubt": ~sure, "wrong for sure": wrong & sure}
        shares[name] = {fault: float(tiles.mean()) for fault, tiles in faults.items()}
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=800, help="one table each")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    tables = [hear_table(SEED, number, held_out=True) for number in range(options.scenes)]
    print(f"{sum(map(len, tables))} unsure tiles")
    for name, shares in measure(tables).items():
        print(f"{name}: {', '.join(f'{share:.2%} {fault}' for fault, share in shares.items())}")


if __name__ == "__main__":
    main()
