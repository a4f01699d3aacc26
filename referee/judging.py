"""Judging a whole record or log afresh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from referee.games import opening
from referee.history import GameHistory, fouled, judged, replay
from referee.records import Record
from referee.rules import End
from referee.verdicts import (
    Corrected,
    Finished,
    Fouled,
    Learnt,
    Moved,
    Named,
    Started,
    TookBack,
    Verdict,
)


def judge_record(record: Record) -> Iterator[tuple[int | None, Verdict]]:
    """`Started`, then each verdict with the number of its line."""
    position = opening(record.setup)
    yield None, Started(record.setup)
    fouls: dict[str, Fouled] = {}  # of this position, where a long record may stay for good
    for line, text in record.moves:
        if text in fouls:
            yield line, fouls[text]
            continue
        move = position.move(text)
        if foul := fouled(position, move):
            fouls[text] = foul
            yield line, foul
            continue
        player = position.to_move
        if isinstance(move, End):
            position, news = move.outcome(position), move.news
        else:
            position, news = position.play_with_news(move)
        yield line, Moved(player, str(move), move.deed, news)
        fouls.clear()
        if position.result:
            yield line, Finished(position.result.winner)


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
