"""Makes the shipped networks again: `python -m models.training`."""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import torch

from models.inference import WEIGHTS
from models.training.recipes import COMPARER, FINDER, MAGNIFIER, READER, SIFTER
from models.training.train import ship, train


def main() -> None:
    courses = {recipe.name: recipe for recipe in (FINDER, READER, COMPARER, SIFTER, MAGNIFIER)}
    parser = argparse.ArgumentParser(prog="python -m models.training", description=__doc__)
    parser.add_argument("--only", choices=courses, help="train one network, not all")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--shelves", type=int, help="of 250 scenes each")
    parser.add_argument("--steps", type=int, help="in place of each network's usual number")
    parser.add_argument(
        "--start",
        type=lambda name: Path(name).with_suffix(".pt"),
        help="go on from this checkpoint, or from the one beside this ONNX file (with --only)",
    )
    parser.add_argument(
        "--hold", action="store_true", help="stay near the answers of --start, where they are right"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="scenes and checkpoints"
    )
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="for the finished networks")
    parser.add_argument(
        "--bfloat16", action="store_true", help="quicker on a processor that has it, else slower"
    )
    options = parser.parse_args()
    if options.start and not options.only:
        parser.error("a checkpoint is of one network: name it with --only")
    if options.hold and not options.start:
        parser.error("--hold needs a checkpoint to stay near: name it with --start")
    if options.start and not options.start.is_file():
        parser.error(f"there is no checkpoint {options.start}")
    # More threads would add sums in another order, and give other weights from the same seed.
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.output.mkdir(parents=True, exist_ok=True)
    for recipe in [courses[options.only]] if options.only else courses.values():
        recipe = replace(recipe, steps=options.steps or recipe.steps, bfloat16=options.bfloat16)
        recipe = replace(recipe, shelves=options.shelves or recipe.shelves)
        network = train(recipe, options.work, options.seed, options.start, options.hold)
        ship(recipe, network, options.output)


if __name__ == "__main__":
    main()
