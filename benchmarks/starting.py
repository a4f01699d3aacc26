"""How soon things begin: the help, a first board, and the voice."""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cv2

from benchmarks.habits.scenes import short_scene
from benchmarks.processes import GEMJI, cost_of
from benchmarks.speed import RATE, SIZE
from gemji.speech import speakers
from gemji.threads import SpeechQueue
from gemji.wording.announce import all_phrases
from gemji.wording.announcements import Announcement, Tone

COLD_READS = 21
COLD_READ = """
import sys, time, cv2, onnxruntime
from vision.still import read_picture
cv2.setNumThreads(1)
picture, began = cv2.imread(sys.argv[1]), time.thread_time()
board = read_picture(picture).board
print(time.thread_time() - began, len(board.pieces) + len(board.doubts))
"""
HEAVY_IMPORTS = """
import sys
from gemji.cli import main
main(["--help"])
print(sorted({"cv2", "numpy", "onnxruntime"} & sys.modules.keys()))
"""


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
    helping = cost_of(sys.executable, "-c", HEAVY_IMPORTS)
    print(f"gemji --help: {helping.cpu_seconds:.2f} s, heavy imports {helping.last_line}")
    with TemporaryDirectory() as folder:
        still = str(Path(folder, "maze.png"))
        cv2.imwrite(still, next(short_scene("plain-maze", 0, "print", SIZE, RATE).pictures()))
        first_board = cost_of(GEMJI, "watch", still, "--batch")
        reads = [cost_of(sys.executable, "-c", COLD_READ, still) for _ in range(COLD_READS)]
    print(f"start-up to a first board: {first_board.cpu_seconds:.2f} s")
    seconds = sorted(float(read.last_line.split()[0]) for read in reads)
    print(
        f"a Maze map of {reads[0].last_line.split()[1]} cells found and read from cold: median "
        f"{statistics.median(seconds):.3f} s, from {seconds[0]:.3f} to {seconds[-1]:.3f}"
    )
    print(f"verdict to first sound: {seconds_to_first_sound():.3f} s")


if __name__ == "__main__":
    main()
