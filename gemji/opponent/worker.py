"""Thinking in another process, so that the camera never waits for it.

Each question gets a process of its own, which ends with its answer: none can be left behind.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from gemji.errors import warn
from referee.history import Step
from referee.opponent import Advice, Level, TurningPoint, Unsure, adviser_for
from referee.rules import Position

T = TypeVar("T")

REMEMBERED = 40  # earlier positions; enough to notice going in circles, and to fit in a pipe
GRACE_SECONDS = 20.0  # for a busy Pi to start Python
REVIEW_SECONDS = 120.0
NICENESS = 5


@dataclass(frozen=True)
class Limit:
    seconds: float = 1.0
    nodes: int | None = None
    """In place of the clock, where the same film must always bring the same moves."""


@dataclass(frozen=True)
class Question:
    position: Position[Any]
    level: Level
    limit: Limit
    earlier: Sequence[Position[Any]] = ()

    def answer(self) -> Advice | Unsure:
        """In this process. The game must have an opponent, and no result yet."""
        choose, nodes = adviser_for(self.position.setup.game).choose, self.limit.nodes
        assert choose
        until = time.monotonic() + self.limit.seconds

        def stop(searched: int) -> bool:
            return time.monotonic() >= until if nodes is None else searched >= nodes

        return choose(self.position, self.level, stop, self.earlier[-REMEMBERED:])


class SearchJob(Generic[T]):
    """`job` runs elsewhere. Should that fail, `instead` runs here, so it has to be quick."""

    def __init__(self, job: Callable[[], T], instead: Callable[[], T], seconds: float) -> None:
        self._instead = instead
        self._until = time.monotonic() + seconds + GRACE_SECONDS
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            # -P keeps files in the current folder from standing in for modules.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            assert self._process.stdin
            self._process.stdin.write(pickle.dumps(job))
            self._process.stdin.flush()

    @property
    def ready(self) -> bool:
        running = self._process is not None and self._process.poll() is None
        return not running or time.monotonic() > self._until

    def result(self) -> T:
        """Waits, unless it is `ready`. An answer is far smaller than a pipe holds."""
        output = b""
        if process := self._process:
            with suppress(subprocess.TimeoutExpired, OSError):
                process.wait(self._until - time.monotonic())
                output = process.communicate()[0]
            self.drop()
        if process and process.returncode == 0 and output:
            answer: T = pickle.loads(output)
            return answer
        warn("The thinking process failed, so the referee does without it. Check the free memory.")
        return self._instead()

    def drop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def start_search(question: Question) -> SearchJob[Advice | Unsure]:
    question = replace(question, earlier=question.earlier[-REMEMBERED:])
    hasty = replace(question, level=min(question.level, Level.MEDIUM, key=list(Level).index))
    return SearchJob(question.answer, hasty.answer, question.limit.seconds)


def turning_points(steps: Sequence[Step]) -> list[TurningPoint]:
    """Of a finished game that can be reviewed. It waits for them, so keep it off the loop."""
    if not steps or not steps[-1].after.result:
        return []
    review = adviser_for(steps[0].before.setup.game).review
    if review is None:
        return []
    return SearchJob[list[TurningPoint]](
        partial(review, list(steps)), list, REVIEW_SECONDS
    ).result()


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
