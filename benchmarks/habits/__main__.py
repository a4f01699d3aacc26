"""Films a short scene of each habit as H.264, referees it unasked, and counts wrong verdicts."""

import argparse
import re
from pathlib import Path

import cv2
import numpy as np

from benchmarks.habits.catalogue import (
    DISTRACTED_SCENES,
    LISTINGS,
    SCENES,
    crowded_scenes,
    parse_scene,
)
from benchmarks.habits.scenes import short_scene
from benchmarks.refereeing import refereed_film
from benchmarks.scoring import score_games, summary
from benchmarks.truth import has_truth, read_truth, write_truth
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES
from models.synthetic.film import write_film

SIZE, RATE = (800, 600), 10
QUALITY = 24
"""x264's CRF."""
FINISHES = (*CONTRAST_FINISHES, *RELIEF_FINISHES)


def filmed(folder: Path, name: str, seed: int) -> Path:
    film = folder / f"{name}-{seed}.mp4"
    if has_truth(film):
        return film
    rng = np.random.default_rng([seed, *name.encode()])
    finish, held_out = str(rng.choice(FINISHES)), bool(rng.random() < 0.5)
    filming = short_scene(name, seed, finish, SIZE, RATE, held_out)
    game, habits = parse_scene(name)
    folder.mkdir(parents=True, exist_ok=True)
    write_film(film, filming.pictures(), RATE, QUALITY, "ultrafast")
    write_truth(
        film,
        filming.games,
        habit=name,
        what="; ".join(LISTINGS[habit].what for habit in habits),
        game=game,
        flags=[],
        look=f"{'unseen' if held_out else 'trained'} {finish}",
    )
    return film


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help=f"a regex over: {', '.join(SCENES)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--films", type=Path, default=Path("build/habits"), help="kept between runs"
    )
    parser.add_argument("--film-only", action="store_true", help="do not referee them")
    parser.add_argument(
        "--distractions", action="store_true", help=f"instead: {', '.join(DISTRACTED_SCENES)}"
    )
    parser.add_argument(
        "--together", type=int, metavar="N", help="instead: N of a habit and two distractions"
    )
    options = parser.parse_args()
    scenes = list(DISTRACTED_SCENES if options.distractions else SCENES)
    if options.together:
        scenes = crowded_scenes(np.random.default_rng(options.seed), options.together)
    if not (names := [name for name in scenes if re.search(options.only, name)]):
        parser.error(f"no scene's name matches {options.only}")
    cv2.setNumThreads(1)
    scores = []
    for name in names:
        film = filmed(options.films, name, options.seed)
        if not options.film_only:
            found = score_games(refereed_film(film), read_truth(film))
            print(f"{name}:", " | ".join(map(str, found)), flush=True)
            scores += found
    if scores:
        print(summary(scores))


if __name__ == "__main__":
    main()
