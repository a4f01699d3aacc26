"""How long a thousand saved games take to list: `python -m benchmarks.library`."""

import tempfile
import time
from pathlib import Path

from gemji.history import log_format, saved_games

GAMES = 1000
SAMPLE = Path(__file__).parents[1] / "tests" / "samples" / "log-1.jsonl"
LINES = 100
"""About a long game of Maze. The list does not judge moves, so repeated ones cost the same."""


def main() -> None:
    opening, *middle, result = SAMPLE.read_text().splitlines(keepends=True)
    text = "".join([opening, *(middle * LINES)[: LINES - 2], result])
    with tempfile.TemporaryDirectory() as name:
        for number in range(1, GAMES + 1):
            (Path(name) / f"{number:05}-roots.jsonl").write_text(text)
        began = time.process_time()
        listed = [saved_games.summary(path) for path in log_format.saved_games(Path(name))]
        seconds = time.process_time() - began
    results = ", ".join({each.result for each in listed})
    print(f"{len(listed)} games of {LINES} lines ({results}): {seconds:.2f} s of processor time")


if __name__ == "__main__":
    main()
