"""Films generated games as H.264, referees each unasked, and counts the wrong verdicts."""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.gemmea.filming import GemmeaFilming, Tempo
from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import script_of
from benchmarks.refereeing import refereed_film
from benchmarks.scoring import Score, score, summary
from models.synthetic.film import write_film

QUALITIES = range(23, 31)
"""x264's CRF."""


def trial(seed: int) -> Score:
    rng, tempo = np.random.default_rng(seed), Tempo()
    scene = KitScene(rng, paper=("a4", "letter")[seed % 2])
    filming = GemmeaFilming(script_of(seed), scene, rng, tempo)
    with TemporaryDirectory() as folder:
        film = Path(folder) / "game.mp4"
        write_film(film, filming.frames(), tempo.rate, int(rng.choice(QUALITIES)), "ultrafast")
        return score(refereed_film(film), filming.due, "gemmea")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=300, help="the first game's seed")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    scores = []
    for seed in range(options.first, options.first + options.games):
        scores.append(trial(seed))
        print(f"game {seed}: {scores[-1]}", flush=True)
    print(summary(scores))
    if delays := [delay for each in scores for delay in each.delays]:
        print(f"delay: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")


if __name__ == "__main__":
    main()
