"""Judging a whole record or log afresh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from referee.events import EventError, from_event
from referee.history import GameHistory, judged
from referee.records import Record
from referee.rules import RefereeError
from referee.verdicts import Corrected, Fouled, Learnt, Moved, Started, TookBack, Verdict


def judge_record(record: Record) -> Iterator[tuple[int | None, Verdict]]:
    """`Started`, then each verdict with the number of its line."""
    started = Started(record.setup)
    ledger = GameHistory(started)
    yield None, started
    for line, text in record.moves:
        move = ledger.position.move(text)
        for verdict in _entered(ledger, judged(ledger.position, move)):
            yield line, verdict
        # A record cannot take a move back, so a long one need not fill the memory.
        del ledger.steps[:-1]


def judge_events(events: Iterable[Mapping[str, Any]]) -> Iterator[tuple[int, Verdict]]:
    """Each verdict with the index of its event. Raises EventError.

    Moves and results are judged again. Fouls that the camera called are passed on as they are.
    """
    ledger: GameHistory | None = None
    for index, event in enumerate(events):
        try:
            logged = from_event(event)
            if isinstance(logged, Started):
                ledger = GameHistory(logged)
                yield index, logged
            elif isinstance(logged, Moved | Fouled | TookBack | Corrected | Learnt):
                if ledger is None:
                    raise RefereeError("this event comes before any `game` line")
                for verdict in _entered(ledger, _afresh(ledger, logged)):
                    if not isinstance(verdict, Learnt):
                        yield index, verdict
        except RefereeError as error:
            raise EventError(str(error), index) from error


def _afresh(ledger: GameHistory, logged: Verdict) -> Verdict:
    if not isinstance(logged, Moved) or logged.forced:
        return logged
    verdict = judged(ledger.position, ledger.position.move(logged.move))
    return replace(verdict, inferred=logged.inferred) if isinstance(verdict, Moved) else verdict


def _entered(ledger: GameHistory, verdict: Verdict) -> Iterator[Verdict]:
    ledger.enter(verdict)
    yield verdict
    for result in ledger.owed():
        ledger.enter(result)
        yield result
