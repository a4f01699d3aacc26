"""Films games to train the arbiter on, or to see how often it is wrong.

It learns from what the watcher itself puts before it, so its scenes cannot be drawn in `models`.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.evening import FINISHES
from benchmarks.filming import TROUBLES, Filming
from benchmarks.habits.catalogue import made, mixed
from benchmarks.habits.scenes import random_plan, staged
from benchmarks.scripts import Mishaps
from benchmarks.what_lies import Top, tops_on
from calibration.grid import Grid
from models.channels import OUTCOMES, UNCHANGED, Kind
from models.inference import WEIGHTS, Floats, load_network
from models.synthetic.paint import Rng, pick
from models.synthetic.sensor import through_jpeg
from referee.pieces import Cell
from vision.frames import Frame
from vision.tiles.updating import Updater
from vision.tiles.witnesses import Witnesses
from vision.watcher import Watcher

SEED, RATE, SIZES = 52, 4, [(800, 600), (640, 480)]
HARD_HABITS = {
    "roots": ["paper", "shade", "sun", "dim"],
    "maze": ["dark", "low", "shade", "dim", "sun"],
}
MISHAPS = Mishaps(fouls=0.2, take_backs=0.08, disturbances=0.04)
MOST_ACTIONS, COMPRESSED = 30, 0.2


class Hearings(NamedTuple):
    """Of one game."""

    planes: Floats
    truth: NDArray[Any]
    """For each column, one of `OUTCOMES` or else `UNCHANGED`."""


def _staged(rng: Rng, held_out: bool) -> Filming:
    game = pick(rng, list(HARD_HABITS))
    plan, habits = random_plan(rng, game, MISHAPS), mixed(rng, game, 2)
    if {*habits}.isdisjoint(HARD_HABITS[game]) and rng.random() < 0.7:
        habits = [pick(rng, HARD_HABITS[game])]
    plan.pause_seconds, plan.troubles = (0.9, 1.3), [pick(rng, TROUBLES)]
    finish = pick(rng, pick(rng, list(FINISHES.values())))
    return staged(rng, plan, made(rng, habits), finish, pick(rng, SIZES), RATE, held_out)


def hear_game(seed: int, number: int, held_out: bool = False) -> Hearings:
    rng = np.random.default_rng([seed, number, len(OUTCOMES)])
    filming, watcher, summon = _staged(rng, held_out), Watcher(), Updater._witnesses
    planes, truth = list[Floats](), list[int]()
    last_seen: dict[tuple[Updater, Cell], Top | None] = {}

    def overheard(updater: Updater, grid: Grid, *others: Any) -> Witnesses:
        witnesses, tops = summon(updater, grid, *others), tops_on(grid, filming.shoot)
        in_view = (cell for cell, seen in witnesses.readings.items() if not seen.covered)
        now = {(updater, cell): tops.get(cell, (Kind.EMPTY, None)) for cell in in_view}
        columns = np.moveaxis(witnesses.planes(), -1, 0) if witnesses.cells else ()
        for cell, column in zip(witnesses.cells, columns, strict=True):
            if (top := now[updater, cell]) and (before := last_seen.get((updater, cell))):
                planes.append(column)
                truth.append(UNCHANGED if top == before else min(top[0], Kind.ONE_PAWN))
        last_seen.update(now)
        return witnesses

    quality = int(rng.integers(50, 90))
    compressed = rng.random() < COMPRESSED
    with patch.object(Updater, "_witnesses", overheard):
        for frame in filming.frames():
            if compressed:
                frame = Frame(through_jpeg(frame.picture, quality), frame.seconds)
            watcher.see(frame)
            if filming.done > MOST_ACTIONS:
                break
    return Hearings(np.moveaxis(np.array(planes), 0, -1), np.array(truth, np.int64))


def report(games: Sequence[Hearings], folder: Path) -> None:
    games = [game for game in games if len(game.truth)]
    planes, truth = (np.concatenate(parts, axis=-1) for parts in zip(*games, strict=True))
    logits = load_network(folder / "arbiter.onnx")(planes).mean(axis=0, dtype=float)
    odds = np.exp(np.pad(logits, ((0, 1), (0, 0))))
    right = odds[truth, np.arange(len(truth))] / odds.sum(axis=0)
    for index, name in enumerate(("a cell was bared", "black", "white", "pawns", "no change")):
        if len(own := right[truth == index]):
            print(
                f"{name}: {len(own)} cells; the truth got under a half in "
                f"{np.mean(own < 0.5):.2%}, and under a twentieth in {np.mean(own < 0.05):.2%}"
            )


def train_anew(games: int, work: Path, output: Path) -> None:
    from models.training import arbiter, scene_cache, train  # Late, as they need torch.

    recipe = arbiter.recipe(hear_game, shelves=-(-games // scene_cache.SHELF_SCENES))
    train.ship(recipe, train.train(recipe, work, seed=2), output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=WEIGHTS, help="of the network")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--train", type=Path, metavar="WORK", help="a folder to keep the games in")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.train:
        train_anew(options.games, options.train, options.folder)
    else:
        report([hear_game(SEED, n, held_out=True) for n in range(options.games)], options.folder)


if __name__ == "__main__":
    main()
