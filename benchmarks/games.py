"""Whole games from pixels to log, on stroke shapes and table tops that training never used."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.filming import TROUBLES, Filming, room_for
from benchmarks.refereeing import refereed
from benchmarks.scoring import Score, score
from benchmarks.scripts import maze_script, roots_script
from gemji.cameras import open_source
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES
from models.synthetic.film import write_film
from models.synthetic.paint import pick
from vision.frames import Frame

SEED = 2026
FINISHES = {"contrast": CONTRAST_FINISHES, "relief": RELIEF_FINISHES}


def random_filming(
    number: int, finish: str, size: tuple[int, int], rate: int, troubles: int = 0
) -> Filming:
    """Even numbers are Roots, on a printed grid or none by turns; odd ones are Maze."""
    rng = np.random.default_rng([SEED, number])
    script = maze_script(number) if number % 2 else roots_script(number, free=number % 4 == 2)
    room = room_for(script, rng, size, pick(rng, FINISHES[finish]))
    return Filming(script, room, rng, rate, rng.permutation(TROUBLES)[:troubles].tolist())


def summary(scores: Iterable[Score]) -> str:
    each = list(scores)
    right, missed, extra = np.sum(
        [(len(s.delays), len(s.missed), len(s.extra)) for s in each], axis=0
    )
    return (
        f"{sum(s.flawless for s in each)} of {len(each)} games flawless; verdicts: {right} right, "
        f"{missed} missed, {extra} extra, of which {sum(s.false_alarms for s in each)} false alarms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4, help="for each finish")
    parser.add_argument("--rate", type=int, default=5, help="frames a second")
    parser.add_argument(
        "--troubles", type=int, default=3, help=f"in each game, from: {', '.join(TROUBLES)}"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for finish in FINISHES:
        scores = []
        for number in range(options.games):
            filming = random_filming(number, finish, (800, 600), options.rate, options.troubles)
            with TemporaryDirectory() as folder:
                write_film(film := Path(folder) / "game.mp4", filming.pictures(), options.rate)
                with open_source(str(film), thinned=True) as source:
                    events = refereed(frame for frame in source if isinstance(frame, Frame))
            scores.append(found := score(events, filming.due))
            if not found.flawless:
                print(
                    f"  {finish} {number}: missed {found.missed[:1]}, extra {found.extra[:1]}",
                    flush=True,
                )
        print(f"{finish}: {summary(scores)}", flush=True)


if __name__ == "__main__":
    main()
