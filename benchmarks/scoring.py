"""Compares a log with what was really played."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Protocol

from benchmarks.filming import Due
from referee.events import Event
from referee.pieces import Cell, Sides

JUDGED = ("move", "illegal", "restored", "undone", "result")
LATEST_SECONDS = 3.0
_CELL = re.compile(r"\b([a-z])(\d+)\b")
_STROKES = re.compile(r"\b[NESW]+\b")


class Timed(Protocol):
    """A verdict that falls due, in any game."""

    @property
    def placed(self) -> float: ...
    @property
    def clear(self) -> float: ...


@dataclass(frozen=True)
class Score:
    delays: tuple[float, ...]
    """For each right verdict, the seconds from the hand leaving the picture."""
    missed: tuple[Timed, ...]
    extra: tuple[Event, ...]

    @property
    def flawless(self) -> bool:
        return not (self.missed or self.extra)

    @property
    def false_alarms(self) -> int:
        return sum(event["type"] == "illegal" for event in self.extra)


def score(events: Sequence[Event], due: Sequence[Due]) -> Score:
    """The referee may name a Roots board from any side, so the best of the four counts."""
    judged = [event for event in events if event["type"] in JUDGED]
    return max(
        (_score(judged, due, turns) for turns in range(4)), key=lambda each: len(each.delays)
    )


def score_games(events: Sequence[Event], games: Sequence[Sequence[Due]]) -> list[Score]:
    """Games that follow one another. Each owns the time until the next one's first move."""
    bounds = pairwise([-math.inf, *(game[0].placed - 1e-3 for game in games[1:]), math.inf])
    return [
        score([event for event in events if start <= event.get("t", 0) < end], game)
        for game, (start, end) in zip(games, bounds, strict=True)
    ]


def faults(found: Score) -> str:
    """How many verdicts were missed and extra, with the first of each."""
    kinds = {"missed": found.missed, "extra": found.extra}
    return "; ".join(f"{len(each)} {kind}, from {each[0]}" for kind, each in kinds.items() if each)


def summary(scores: Sequence[Score]) -> str:
    return (
        f"{sum(s.flawless for s in scores)} of {len(scores)} games flawless; verdicts: "
        f"{sum(len(s.delays) for s in scores)} right, {sum(len(s.missed) for s in scores)} missed, "
        f"{sum(len(s.extra) for s in scores)} extra, of which "
        f"{sum(s.false_alarms for s in scores)} false accusations"
    )


def _score(judged: list[Event], due: Sequence[Due], turns: int) -> Score:
    return matched(judged, _gists(judged, turns), due, _gists([each.event for each in due], 0))


def matched(
    judged: Sequence[Event],
    got: Sequence[Hashable],
    due: Sequence[Timed],
    wanted: Sequence[Hashable],
) -> Score:
    """`got` is the gist of each verdict given, and `wanted` that of each one due."""
    pairs = [
        (block.a + step, block.b + step)
        for block in SequenceMatcher(None, got, wanted, autojunk=False).get_matching_blocks()
        for step in range(block.size)
    ]
    timely = {
        i: j
        for i, j in pairs
        if due[j].placed <= judged[i]["t"] + 1e-3 <= due[j].clear + LATEST_SECONDS
    }
    return Score(
        tuple(judged[i]["t"] - due[j].clear for i, j in timely.items()),
        tuple(each for j, each in enumerate(due) if j not in timely.values()),
        tuple(event for i, event in enumerate(judged) if i not in timely),
    )


def _column(letter: str) -> int:
    """The column before `a` is written `z`."""
    return -1 if letter == "z" else ord(letter) - ord("a")


def _gists(events: Sequence[Event], turns: int) -> list[str]:
    """What each event says, with cells turned and counted from the first that is named."""
    origin: list[Cell] = []

    def cell(name: re.Match[str]) -> str:
        turned = Cell(_column(name[1]), int(name[2]) - 1).turned(turns)
        origin.append(turned)
        return f"{turned.column - origin[0].column},{turned.row - origin[0].row}"

    def gist(event: Event) -> str:
        move = _STROKES.sub(
            lambda face: Sides.from_letters(face[0]).turned(turns).letters, event.get("move", "")
        )
        detail = {"move": "player", "illegal": "rule", "result": "winner"}.get(event["type"])
        return (
            f"{event['type']} {event[detail]} {_CELL.sub(cell, move)}" if detail else event["type"]
        )

    return [gist(event) for event in events]
