"""Films generated games as H.264, referees each unasked, and counts the wrong verdicts."""

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.gemmea.filming import Due, Filming, Pace
from benchmarks.gemmea.scene import Scene
from benchmarks.gemmea.scoring import score
from benchmarks.gemmea.script import script_of
from benchmarks.refereeing import refereed
from benchmarks.scoring import Score
from gemji.cameras import open_source
from models.synthetic.film import write_film
from referee.verdicts import Fouled, Moved
from vision.frames import Frame

QUALITIES = range(23, 31)
"""x264's CRF."""


def trial(seed: int) -> tuple[Score, list[Due], float]:
    """With the CPU seconds that decoding and refereeing took."""
    rng, pace = np.random.default_rng(seed), Pace()
    scene = Scene(rng, paper=("a4", "letter")[seed % 2])
    filming = Filming(script_of(seed), scene, rng, pace)
    with TemporaryDirectory() as folder:
        film = Path(folder) / "game.mp4"
        write_film(film, filming.frames(), pace.rate, int(rng.choice(QUALITIES)), "ultrafast")
        began = time.process_time()
        with open_source(str(film), thinned=True) as source:
            events = refereed(sight for sight in source if isinstance(sight, Frame))
    return score(events, filming.due), filming.due, time.process_time() - began


def _kind(due: Due) -> str:
    if isinstance(due.verdict, Moved):
        return "skips" if due.verdict.move == "skip" else "other turns"
    return "fouls" if isinstance(due.verdict, Fouled) else type(due.verdict).__name__.lower()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=300, help="the first game's seed")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    scores, kinds = [], Counter[str]()
    for seed in range(options.first, options.first + options.games):
        result, due, cpu = trial(seed)
        scores.append(result)
        kinds.update(map(_kind, due))
        counts = f"{len(result.delays)} of {len(due)} right, {len(result.extra)} extra"
        print(
            f"game {seed}: {counts}; {due[-1].clear:.0f} s of film, {cpu:.1f} s of CPU", flush=True
        )
        for fault in (*result.missed, *result.extra):
            print("   ", fault)
    delays = [delay for each in scores for delay in each.delays] or [float("nan")]
    missed, extra = sum(len(s.missed) for s in scores), sum(len(s.extra) for s in scores)
    print(f"{sum(each.flawless for each in scores)} of {len(scores)} games flawless")
    print(f"{kinds.total()} verdicts due {dict(kinds)}: {missed} missed, {extra} extra")
    print(f"delay: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")
    print(f"{time.process_time():.0f} s of CPU in all")


if __name__ == "__main__":
    main()
