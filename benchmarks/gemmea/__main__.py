"""Films generated games as H.264, referees each unasked, and counts the wrong verdicts."""

import argparse
import statistics
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.gemmea.filming import GemmeaFilming, Tempo
from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import script_of
from benchmarks.refereeing import refereed_film
from benchmarks.scoring import Score, score, summary
from models.synthetic import effects
from models.synthetic.film import write_film
from models.synthetic.paint import Rng
from models.synthetic.view import CameraView

QUALITIES = range(23, 31)
"""x264's CRF."""
UNHURRIED = Tempo(rate=6, travel=0.35, between=2.4, patient=3, foul=3)
"""Time for a webcam to find its focus between two touches."""
TROUBLES: dict[str, Callable[[Rng, CameraView], effects.Effect]] = {
    "sway": lambda rng, _: effects.sway(rng),
    "swing": lambda rng, view: effects.swing(rng, view.pitch),
    "focus": lambda rng, view: effects.refocusing(rng, view.pitch),
    "bands": lambda rng, _: effects.banding(rng),
    "sun": lambda rng, view: effects.sun_patch(rng, np.divide(view.shape[::-1], 2), view.pitch),
}


def trial(seed: int, trouble: str | None = None) -> Score:
    rng, tempo = np.random.default_rng(seed), UNHURRIED if trouble else Tempo()
    scene = KitScene(rng, paper=("a4", "letter")[seed % 2])
    lasting = [TROUBLES[trouble](rng, scene.view)] if trouble else []
    filming = GemmeaFilming(script_of(seed), scene, rng, tempo, effects=lasting)
    with TemporaryDirectory() as folder:
        film = Path(folder) / "game.mp4"
        write_film(film, filming.frames(), tempo.rate, int(rng.choice(QUALITIES)), "ultrafast")
        return score(refereed_film(film), filming.due, "gemmea")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=300, help="the first game's seed")
    parser.add_argument("--troubles", action="store_true", help=f"in turn: {', '.join(TROUBLES)}")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    scores = []
    for seed in range(options.first, options.first + options.games):
        trouble = [*TROUBLES][seed % len(TROUBLES)] if options.troubles else None
        scores.append(trial(seed, trouble))
        print(f"game {seed}{f' ({trouble})' if trouble else ''}: {scores[-1]}", flush=True)
    print(summary(scores))
    if delays := [delay for each in scores for delay in each.delays]:
        print(f"delay: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")


if __name__ == "__main__":
    main()
