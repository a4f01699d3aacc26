"""CPU, delay, memory and start-up, beside a bare decode and a webcam chess watcher's idle work."""

import argparse
import os
import pickle
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import cv2

from benchmarks.filming import Due
from benchmarks.games import random_filming, summary
from benchmarks.refereeing import read_log, refereed
from benchmarks.scoring import score
from gemji.cameras import open_source
from gemji.speech import speakers
from gemji.threads import SpeechQueue
from gemji.wording.announce import all_phrases
from gemji.wording.announcements import Announcement, Tone
from models.synthetic.film import write_film
from referee.following import Follower
from vision.frames import Frame
from vision.tiles import cell_reader, detector
from vision.watcher import Watcher

RATE, SIZE = 15, (1280, 720)
FILMS = {"roots": 0, "maze": 1}
PAUSE_SECONDS = 2.5
COLD_READS = 21
GEMJI = str(Path(sys.executable).with_name("gemji"))
DECODE = """
import sys, cv2
cv2.setNumThreads(1)
film = cv2.VideoCapture(sys.argv[1])
subtractors = [cv2.createBackgroundSubtractorKNN() for _ in range(int(sys.argv[2]))]
while film.grab():
    picture = film.retrieve()[1]
    for subtractor in subtractors:
        subtractor.apply(cv2.resize(picture, (480, 480)))
"""
COLD_READ = """
import sys, time, cv2, onnxruntime
from vision.still import read_picture
cv2.setNumThreads(1)
picture, began = cv2.VideoCapture(sys.argv[1]).read()[1], time.thread_time()
board = read_picture(picture).board
print(time.thread_time() - began, len(board.pieces) + len(board.doubts))
"""
HEAVY_IMPORTS = """
import sys
from gemji.cli import main
main(["--help"])
print(sorted({"cv2", "numpy", "onnxruntime"} & sys.modules.keys()))
"""
# A child's peak memory starts from its parent's, so a small process stands between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    megabytes: float
    last_line: str


def cost_of(*command: object) -> Cost:
    with TemporaryDirectory() as home:
        variables = {**os.environ, "GEMJI_HOME": home, "ORT_DISABLE_TELEMETRY": "1"}
        metered = [sys.executable, "-c", METER, *map(str, command)]
        lines = subprocess.run(
            metered, env=variables, capture_output=True, text=True, check=True
        ).stdout.splitlines()
    cpu_seconds, megabytes = map(float, lines[-1].split())
    return Cost(cpu_seconds, megabytes, "".join(lines[-2:-1]))


def filmed(folder: Path, game: str) -> tuple[Path, list[Due]]:
    film, truth = folder / f"{game}.mp4", folder / f"{game}.pickle"
    if not truth.exists():
        folder.mkdir(parents=True, exist_ok=True)
        filming = random_filming(FILMS[game], "contrast", SIZE, RATE)
        filming.pause = lambda _: PAUSE_SECONDS
        write_film(film, filming.pictures(), RATE)
        truth.write_bytes(pickle.dumps(filming.due))
    return film, pickle.loads(truth.read_bytes())


def time_stages(film: Path, spent: defaultdict[str, float]) -> None:
    """Adds each stage's own CPU time, without that of the stages which it calls."""
    under_way: list[str] = []

    def timed(stage: str, job: Callable[..., Any]) -> Callable[..., Any]:
        def wrapped(*arguments: Any, **options: Any) -> Any:
            under_way.append(stage)
            began = time.process_time()
            result = job(*arguments, **options)
            took = time.process_time() - began
            spent[under_way.pop()] += took
            if under_way:
                spent[under_way[-1]] -= took
            return result

        return wrapped

    def frames() -> Iterator[Frame]:
        with open_source(str(film), thinned=True) as source:
            decode = timed("decoding", next)
            sights = iter(source)
            while isinstance(frame := decode(sights, None), Frame):
                yield frame

    stages = [
        ("watching for change", Watcher, "see"),
        ("straightening and judging cells", Watcher, "_look"),
        ("finder network", detector, "run_finder"),
        ("reader network", cell_reader, "run_reader"),
        ("rules", Follower, "see"),
        ("rules", Follower, "tick"),
    ]
    with ExitStack() as patched:
        for stage, owner, name in stages:
            patched.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        timed("log and loop", refereed)(frames())


def seconds_to_first_sound() -> float:
    """From a long verdict, on a cold voice, until its sound is handed to a device."""
    heard: list[float] = []
    longest = tuple(sorted(all_phrases(), key=len)[-3:])

    def play(*_: object) -> object:
        heard.append(time.monotonic())
        return "a device"

    with patch.object(speakers.Loudspeaker, "_play", play):
        queue = SpeechQueue(speakers.Loudspeaker("auto", 80, 0, print))
        began = time.monotonic()
        queue.say(Announcement(longest, Tone.FOUL, vital=True), lambda: False)
        queue.close()
    return heard[0] - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--films", type=Path, default=Path("build/films"), help="kept between runs")
    folder = parser.parse_args().films
    cv2.setNumThreads(1)
    cpu, stages, scores, megabytes = (
        defaultdict[str, float](float),
        defaultdict[str, float](float),
        [],
        0.0,
    )
    for game in FILMS:
        film, due = filmed(folder, game)
        with TemporaryDirectory() as scratch:
            log = Path(scratch) / "game.jsonl"
            ours = cost_of(GEMJI, "watch", film, "--game", game, "--batch", "--log", log)
            scores.append(score(read_log(log), due))
        bare, peer = (
            cost_of(sys.executable, "-c", DECODE, film, count).cpu_seconds for count in (0, 2)
        )
        for name, seconds in (("ours", ours.cpu_seconds), ("decode", bare), ("baseline", peer)):
            cpu[name] += seconds
        time_stages(film, stages)
        megabytes = max(megabytes, ours.megabytes)
    delays = [delay for each in scores for delay in each.delays]
    print(summary(scores))
    print(
        "CPU:", "; ".join(f"{name} {s:.1f} s ({s / cpu['decode']:.2f}x)" for name, s in cpu.items())
    )
    print("stages:", "; ".join(f"{name} {seconds:.2f} s" for name, seconds in stages.items()))
    print(
        f"hand gone to verdict: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s"
    )
    print(
        f"verdict to first sound: {seconds_to_first_sound():.3f} s; peak memory: {megabytes:.0f} MB"
    )
    colds = [
        cost_of(sys.executable, "-c", COLD_READ, folder / "maze.mp4").last_line.split()
        for _ in range(COLD_READS)
    ]
    seconds_cold = sorted(float(seconds) for seconds, _ in colds)
    print(
        f"a Maze map of {colds[0][1]} cells found and read from cold, {COLD_READS} times: median "
        f"{statistics.median(seconds_cold):.3f} s, {seconds_cold[0]:.3f} to {seconds_cold[-1]:.3f}"
    )
    helping = cost_of(sys.executable, "-c", HEAVY_IMPORTS)
    print(f"gemji --help: {helping.cpu_seconds:.2f} s, heavy imports {helping.last_line}")
    cv2.imwrite(
        str(still := folder / "still.png"), cv2.VideoCapture(str(folder / "maze.mp4")).read()[1]
    )
    print(
        f"start-up to a first board: {cost_of(GEMJI, 'watch', still, '--batch').cpu_seconds:.2f} s"
    )


if __name__ == "__main__":
    main()
