"""Thinking in another process, so that the camera never waits for it.

Each task gets a process of its own, which ends with its answer: none can be left behind.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from gemji.errors import warn
from referee.history import GameHistory, Step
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
class SearchTask:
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
        # A fork would copy the locks that the camera's and the speaker's threads hold.
        context = multiprocessing.get_context("spawn")
        self._answers, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(job, theirs), daemon=True)
        with theirs, suppress(OSError):
            self._process.start()

    @property
    def ready(self) -> bool:
        return self._answers.poll() or time.monotonic() > self._until

    def result(self) -> T:
        """Waits, unless it is `ready`."""
        try:
            with suppress(EOFError, OSError):
                if self._answers.poll(max(self._until - time.monotonic(), 0)):
                    answer: T = self._answers.recv()
                    return answer
        finally:
            self.drop()
        warn("The thinking process failed, so the referee does without it. Check the free memory.")
        return self._instead()

    def drop(self) -> None:
        self._answers.close()
        if self._process.is_alive():
            self._process.kill()
            self._process.join()


class Thinker:
    """At most one search, which lasts only as long as its position."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._position: Position[Any] | None = None
        self._job: SearchJob[Advice | Unsure] | None = None

    def turn_to(self, position: Position[Any] | None) -> bool:
        """Whether it is another than before."""
        if position is self._position:
            return False
        if self._job:
            self._job.drop()
        self._position, self._job = position, None
        return True

    def begin(self, history: GameHistory, level: Level) -> None:
        earlier = [step.before for step in history.steps]
        task = SearchTask(history.position, level, self._limit, earlier)
        self._job = self._job or start_search(task)

    def answer(self) -> Advice | Unsure | None:
        """Given once. Under a limit of nodes it is waited for, so that a film replays alike."""
        if not (job := self._job) or not (job.ready or self._limit.nodes is not None):
            return None
        self._job = None
        return job.result()


def start_search(task: SearchTask) -> SearchJob[Advice | Unsure]:
    task = replace(task, earlier=task.earlier[-REMEMBERED:])
    hasty = replace(task, level=min(task.level, Level.MEDIUM, key=list(Level).index))
    return SearchJob(task.answer, hasty.answer, task.limit.seconds)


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


def _serve(job: Callable[[], object], answers: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the referee, which ends this.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    answers.send(job())
