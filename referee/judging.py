"""Judging a whole record or log afresh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from referee.history import GameHistory, judged, replay
from referee.records import Record
from referee.verdicts import Corrected, Fouled, Learnt, Moved, Named, Started, TookBack, Verdict


def judge_record(record: Record) -> Iterator[tuple[int | None, Verdict]]:
    """`Started`, then each verdict with the number of its line."""
    started = Started(record.setup)
    history = GameHistory(started)
    yield None, started
    for line, text in record.moves:
        move = history.position.move(text)
        for verdict in _entered(history, judged(history.position, move)):
            yield line, verdict
        # A record cannot take a move back, so a long one need not fill the memory.
        del history.steps[:-1]


def judge_events(events: Iterable[Mapping[str, Any]]) -> Iterator[tuple[int, Verdict]]:
    """Each verdict with the index of its event. Raises EventError.

    Moves and results are judged again. Fouls that the camera called are passed on as they are.
    """
    return ((index, verdict) for index, verdict, _ in replay(events, _afresh))


def _afresh(history: GameHistory, logged: Verdict) -> Iterator[Verdict]:
    if isinstance(logged, Moved) and not logged.forced:
        verdict = judged(history.position, history.position.move(logged.move))
        yield replace(verdict, inferred=logged.inferred) if isinstance(verdict, Moved) else verdict
    elif isinstance(logged, Moved | Fouled | TookBack | Corrected | Named):
        yield logged
    elif isinstance(logged, Learnt):
        history.enter(logged)
    yield from history.owed()


def _entered(history: GameHistory, verdict: Verdict) -> Iterator[Verdict]:
    history.enter(verdict)
    yield verdict
    for result in history.owed():
        history.enter(result)
        yield result
