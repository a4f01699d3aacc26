"""Compares a log with what was really played, in any game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from benchmarks.gists import Gist, gemmea_gists, tile_gists
from referee.events import Event

RULINGS = ("move", "illegal", "restored", "undone", "corrected", "result")
LATEST_SECONDS = 3.0
ROUNDING_SECONDS = 1e-3


class Due(NamedTuple):
    """A verdict that the referee owes."""

    event: Event
    """Some of its fields. `asked` names a question that must come with it."""
    placed: float
    clear: float
    """When the table changed, and when the hand had left the picture."""

    def in_time(self, event: Event) -> bool:
        return bool(self.placed <= event["t"] + ROUNDING_SECONDS <= self.clear + LATEST_SECONDS)


@dataclass(frozen=True)
class Score:
    delays: tuple[float, ...]
    """For each right verdict, the seconds from the hand leaving the picture."""
    missed: tuple[Due, ...]
    extra: tuple[Event, ...]
    moves: int
    questions: int

    @property
    def flawless(self) -> bool:
        return not (self.missed or self.extra)

    @property
    def missed_the_result(self) -> bool:
        return any(due.event["type"] == "result" for due in self.missed)

    @property
    def false_accusations(self) -> int:
        """A real foul counts too, if it is called late, or with the wrong cell, face or rule."""
        return sum(event["type"] == "illegal" for event in self.extra)

    def __str__(self) -> str:
        kinds = {"missed": self.missed, "extra": self.extra}
        faults = (f"{len(each)} {kind}, from {each[0]}" for kind, each in kinds.items() if each)
        return "; ".join(faults) or "flawless"


def score(events: Sequence[Event], due: Sequence[Due], game: str = "") -> Score:
    """Tiles may be named from any side and any cell, so the naming that fits best counts."""
    owed = [each.event for each in due]
    if game == "gemmea":
        # Its markers leave no cause for doubt, so a notice is a fault too.
        given = [event for event in events if event["type"] in (*RULINGS, "notice", "sight")]
        wanted, namings = gemmea_gists(owed), [gemmea_gists(given)]
    else:
        given = [event for event in events if event["type"] in RULINGS]
        wanted, namings = tile_gists(owed), [tile_gists(given, turns) for turns in range(4)]
    timely = [
        (i, j) for i, event in enumerate(given) for j, each in enumerate(due) if each.in_time(event)
    ]
    questions = [event for event in events if event["type"] == "asked"]
    right = {
        i: j
        for i, j in max((_agreeing(got, wanted, timely) for got in namings), key=len)
        if _was_asked(due[j], questions)
    }
    return Score(
        tuple(given[i]["t"] - due[j].clear for i, j in right.items()),
        tuple(each for j, each in enumerate(due) if j not in right.values()),
        tuple(event for i, event in enumerate(given) if i not in right),
        moves=sum(event["type"] == "move" for event in owed),
        questions=len(questions),
    )


def score_games(events: Sequence[Event], games: Sequence[Sequence[Due]]) -> list[Score]:
    """Games that follow one another. Each owns the time until the next one's first move."""
    starts = (game[0].placed - ROUNDING_SECONDS for game in games[1:])
    return [
        score([event for event in events if start <= event.get("t", 0) < end], game)
        for game, (start, end) in zip(games, pairwise([-math.inf, *starts, math.inf]), strict=True)
    ]


def summary(scores: Sequence[Score]) -> str:
    return (
        f"{sum(s.flawless for s in scores)} of {len(scores)} games flawless; verdicts: "
        f"{sum(len(s.delays) for s in scores)} right, {sum(len(s.missed) for s in scores)} missed, "
        f"{sum(len(s.extra) for s in scores)} extra; "
        f"{sum(s.false_accusations for s in scores)} false accusations and "
        f"{sum(s.questions for s in scores)} questions in {sum(s.moves for s in scores)} moves"
    )


def _was_asked(due: Due, questions: Sequence[Event]) -> bool:
    kind = due.event.get("asked")
    return not kind or any(each["kind"] == kind and due.in_time(each) for each in questions)


Pairs = list[tuple[int, int]]


def _agreeing(got: Sequence[Gist], wanted: Sequence[Gist], timely: Pairs) -> Pairs:
    """The most verdicts that agree, in order, under one shift of the cells."""
    alike = [(i, j) for i, j in timely if got[i].words == wanted[j].words]
    shifts = {(i, j): got[i].shifts_to(wanted[j]) for i, j in alike}
    return max(
        (
            _longest_in_order([pair for pair in alike if shifts[pair] <= {shift}])
            for shift in sorted({(0, 0)}.union(*shifts.values()))
        ),
        key=len,
    )


def _longest_in_order(pairs: Pairs) -> Pairs:
    runs: list[Pairs] = [[]]
    for i, j in pairs:
        earlier = (run for run in runs if not run or (run[-1][0] < i and run[-1][1] < j))
        runs.append([*max(earlier, key=len), (i, j)])
    return max(runs, key=len)
