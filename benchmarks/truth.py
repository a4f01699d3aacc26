"""The file beside a kept film that says what was really played."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.scoring import Due
from referee.events import Event

FORMAT = 1


def write_truth(film: Path, games: Sequence[Sequence[Due]], **about: object) -> None:
    truth = {"format": FORMAT, **about, "games": [list(map(_timed, game)) for game in games]}
    film.with_suffix(".json").write_text(json.dumps(truth))


def has_truth(film: Path) -> bool:
    """The truth is written last, so the film is whole."""
    return film.with_suffix(".json").exists()


def read_truth(film: Path) -> list[list[Due]]:
    games = json.loads(film.with_suffix(".json").read_text())["games"]
    return [[Due(each, each.pop("placed"), each.pop("clear")) for each in game] for game in games]


def _timed(due: Due) -> Event:
    rules = {"rules": [due.event["rule"]]} if "rule" in due.event else {}
    return {**due.event, **rules, "placed": round(due.placed, 3), "clear": round(due.clear, 3)}
