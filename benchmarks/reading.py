"""How well pictures are read, on stroke shapes and table tops that training never used."""

import argparse
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from benchmarks.stills import LAYOUTS, Marked, loose_spots, mark, random_stacks
from gemji.displays.overlay import overlaid
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES
from models.synthetic.paint import pick, spread
from models.synthetic.rooms import random_room
from vision.still import read_picture

SEED = 2026
TILE_PIXELS = (35, 200)
BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1.01)


def _one(number: int, finishes: tuple[str, ...], held_out: bool, failures: Path | None) -> Marked:
    rng = np.random.default_rng([SEED, number, len(finishes)])
    columns, rows = LAYOUTS[number % len(LAYOUTS)]
    height = min(round(spread(rng, *TILE_PIXELS) * np.hypot(columns, rows) * 1.2), 1500)
    printed = (columns, rows) == LAYOUTS[2] or (
        (columns, rows) == LAYOUTS[0] and rng.random() < 0.6
    )
    finish = pick(rng, finishes)
    room = random_room(
        rng, (height * 4 // 3, height), (columns, rows), finish, printed=printed, held_out=held_out
    )
    stacks = random_stacks(rng, columns, rows)
    picture = room.photograph(rng, stacks, loose_spots(rng, columns, rows))
    still = read_picture(picture)
    marked = mark(still, room, stacks)
    if failures and marked.wrong + marked.unknown:
        failures.mkdir(parents=True, exist_ok=True)
        drawn = overlaid(picture, still.grid, still.board) if still.grid else picture
        cv2.imwrite(
            str(failures / f"{finish}-{number}-{marked.wrong}-{marked.unknown}.png"),
            np.hstack([picture, drawn]),
        )
    return marked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=90, help="for each finish")
    parser.add_argument(
        "--trained", action="store_true", help="use the families of training instead"
    )
    parser.add_argument("--failures", type=Path, help="save each imperfect reading in this folder")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    chances: list[tuple[float, bool]] = []
    for name, finishes in (("contrast", CONTRAST_FINISHES), ("relief", RELIEF_FINISHES)):
        marks = [
            _one(number, finishes, not options.trained, options.failures)
            for number in range(options.pictures)
        ]
        right, wrong, unknown = np.sum(
            [(each.right, each.wrong, each.unknown) for each in marks], axis=0
        )
        total, perfect = (
            right + wrong + unknown,
            sum(not each.wrong + each.unknown for each in marks),
        )
        print(
            f"{name}: {total} tiles, {wrong / total:.2%} wrong, {unknown / total:.2%} unknown; "
            f"{perfect} of {len(marks)} boards perfect",
            flush=True,
        )
        chances += [chance for each in marks for chance in each.chances]
    for low, high in pairwise(BANDS):
        if band := [chance for chance in chances if low <= chance[0] < high]:
            stated, right = np.mean(band, axis=0)
            print(
                f"confidence from {low}: {len(band)} cells, stated {stated:.1%}, right {right:.1%}"
            )


if __name__ == "__main__":
    main()
