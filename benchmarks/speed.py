"""The referee's own work, above a floor that only grabs frames: CPU, delay and memory."""

import argparse
import socket
import statistics
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch
from urllib.request import urlopen

import cv2
import numpy as np

from benchmarks.gemmea import filming as gemmea
from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import script_of
from benchmarks.habits.catalogue import made
from benchmarks.habits.habit import ScenePlan
from benchmarks.habits.scenes import staged
from benchmarks.processes import GEMJI, cost_of
from benchmarks.refereeing import refereed_film
from benchmarks.scoring import Due, Score, score
from benchmarks.scripts import Mishaps
from benchmarks.truth import has_truth, read_truth, write_truth
from gemji.cameras import capture
from gemji.cli import reuse_freed_memory
from models.synthetic.film import write_film
from vision.frames import Frame

GAMES = ("roots", "maze", "gemmea")
RATE, SIZE = 15, (1280, 720)
SPARE_TILES = {"roots": ["racks", "stock"], "maze": ["rows"]}
TILE_MOVES, GEMMEA_VERDICTS = 20, 14
PAUSE_SECONDS = 2.5
SETTLING_SECONDS, STILL_SECONDS = 4, 16
"""Each film ends on a still table."""
NOISE = 1.0
"""Grey levels. A noisy film is slow to decode, which would flatter the referee."""
SLOWDOWN = 10
STARTING_SECONDS = 1.0
"""The players wait for the referee to start: its work on this much film takes no time."""
FLOOR = """
import sys, cv2
cv2.setNumThreads(1)
film = cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
subtractors = [cv2.createBackgroundSubtractorKNN() for _ in range(int(sys.argv[2]))]
while film.grab():
    for subtractor in subtractors:
        subtractor.apply(cv2.resize(film.retrieve()[1], (480, 480)))
"""


def filmed(folder: Path, game: str) -> tuple[Path, list[Due]]:
    if not has_truth(film := folder / f"{game}.mp4"):
        folder.mkdir(parents=True, exist_ok=True)
        due = _film_gemmea(film) if game == "gemmea" else _film_tiles(film, game)
        write_truth(film, [due], game=game)
    return film, read_truth(film)[0]


def _film_tiles(film: Path, game: str) -> list[Due]:
    plan = ScenePlan(game, (5, 5) if game == "roots" else None, Mishaps(), TILE_MOVES)
    plan.pause_seconds = (PAUSE_SECONDS, PAUSE_SECONDS)
    rng = np.random.default_rng(0)
    filming = staged(rng, plan, made(rng, SPARE_TILES[game]), "print", SIZE, RATE, False)
    filming.room = replace(filming.room, sensor=replace(filming.room.sensor, noise=NOISE))
    still = filming.shoot.wait(SETTLING_SECONDS + STILL_SECONDS)
    write_film(film, chain(filming.pictures(), still), RATE)
    return filming.due


def _film_gemmea(film: Path) -> list[Due]:
    """At 1080 lines, which its markers need."""
    rng, script = np.random.default_rng(0), script_of(0)
    verdicts = np.cumsum([len(touch.verdicts) for touch in script.touches])
    del script.touches[np.searchsorted(verdicts, GEMMEA_VERDICTS) + 1 :]
    tempo = gemmea.Tempo(RATE, travel=0.5, between=1, patient=PAUSE_SECONDS, foul=PAUSE_SECONDS)
    filming = gemmea.GemmeaFilming(script, KitScene(rng), rng, tempo, mishaps=())
    write_film(film, chain(filming.frames(), filming.still(SETTLING_SECONDS + STILL_SECONDS)), RATE)
    return filming.due


@dataclass
class Meter:
    """Times the grabbing and all else in one run, so that a busy machine slows both alike."""

    grabbing: float = 0.0
    marks: list[tuple[float, float]] = field(default_factory=list)
    """After each frame: its time, and the CPU so far that was not grabbing."""

    def timed(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        with patch("gemji.cameras.film.grabbed", self._grabbed):
            for frame in frames:
                yield frame
                self.marks.append((frame.seconds, time.process_time() - self.grabbing))

    def milliseconds_a_second(self, start: float, end: float) -> float:
        seconds, work = np.transpose(self.marks)
        before, after = np.interp([start, end], seconds, work)
        return float(1000 * (after - before) / (end - start))

    def _grabbed(self, film: cv2.VideoCapture) -> bool:
        began, found = time.process_time(), capture.grabbed(film)
        self.grabbing += time.process_time() - began
        return found


def on_a_slow_machine(film: Path, due: list[Due], game: str) -> Score:
    """Work takes SLOWDOWN times its CPU, and frames that come meanwhile are dropped.

    Decoding is free, as a Pi's camera needs none. Each verdict is timed at the end of its step.
    """
    done: dict[int, float] = {}

    def newest(frames: Iterable[Frame]) -> Iterator[Frame]:
        clock = 0.0
        for frame, following in pairwise(frames):
            if following.seconds > clock:
                began = time.process_time()
                yield frame
                work = time.process_time() - began if frame.seconds > STARTING_SECONDS else 0
                clock = max(clock, frame.seconds) + SLOWDOWN * work
                done[round(frame.seconds * RATE)] = clock

    events = [event for event in refereed_film(film, newest) if "t" in event]
    return score([{**event, "t": done[round(event["t"] * RATE)]} for event in events], due, game)


def megabytes_with_page(film: Path) -> float:
    """The film plays at its own pace, and a phone shows the camera's view all the while."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    views = []

    def visit() -> None:
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/camera", timeout=5) as answer:
            views.append(len(answer.read()))

    devices = ("--port", port, "--speaker", f"wav:{film.with_suffix('.wav')}", "--display", "none")
    cost = cost_of(GEMJI, "watch", film, *devices, meanwhile=visit)
    if not views:
        raise SystemExit("The page never showed the camera's view.")
    return cost.megabytes


def _delays(found: Score) -> str:
    if not found.delays:
        return str(found)
    return (
        f"median {statistics.median(found.delays):.2f} s, worst {max(found.delays):.2f} s; {found}"
    )


def report_cpu(film: Path, due: list[Due], game: str) -> None:
    meter = Meter()
    found = score(refereed_film(film, meter.timed), due, game)
    end, _ = meter.marks[-1]
    floor = 1000 * meter.grabbing / end
    in_play = meter.milliseconds_a_second(STARTING_SECONDS, end - STILL_SECONDS)
    print(f"{game}: {len(due)} verdicts in {end:.0f} s; the floor takes {floor:.0f} ms a second")
    print(
        f"  above it, in play: {in_play:.1f} ms a second, or {1 + in_play / floor:.2f} times in all"
    )
    print(f"  with a still table: {meter.milliseconds_a_second(end - STILL_SECONDS, end):.1f} ms")
    print(f"  hand gone to verdict: {_delays(found)}", flush=True)


def report_delay(film: Path, due: list[Due], game: str) -> None:
    print(f"  on 1/{SLOWDOWN} of a core: {_delays(on_a_slow_machine(film, due, game))}", flush=True)


def report_command(film: Path, baseline: bool) -> None:
    floor = cost_of(sys.executable, "-c", FLOOR, film, 0).cpu_seconds
    ours = cost_of(GEMJI, "watch", film, "--batch").cpu_seconds
    print(
        f"  the whole command, with its start-up: {ours:.1f} s, {ours / floor:.2f} times the floor"
    )
    if baseline:
        theirs = cost_of(sys.executable, "-c", FLOOR, film, 2).cpu_seconds
        print(f"  the baseline: {theirs:.1f} s, {theirs / floor:.2f} times the floor")
    print(f"  peak memory, with the page and a voice: {megabytes_with_page(film):.0f} MB")


def _tune_as_the_command_does() -> None:
    reuse_freed_memory()
    cv2.setNumThreads(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAMES, help="by default, each in turn")
    parser.add_argument("--films", type=Path, default=Path("build/films"), help="kept between runs")
    parser.add_argument("--quick", action="store_true", help="do not run the command itself")
    parser.add_argument(
        "--baseline", action="store_true", help="time a webcam chess watcher's idle work too"
    )
    options = parser.parse_args()
    _tune_as_the_command_does()
    for game in [options.game] if options.game else GAMES:
        film, due = filmed(options.films, game)
        for report in (report_cpu, report_delay):
            # A new process for each, or the first would warm the caches of the next.
            with ProcessPoolExecutor(1, get_context("spawn"), _tune_as_the_command_does) as process:
                process.submit(report, film, due, game).result()
        if not options.quick:
            report_command(film, options.baseline)


if __name__ == "__main__":
    main()
