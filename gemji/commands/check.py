"""`gemji check`: judge typed records and logs."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from gemji.config.game_options import corrected
from gemji.errors import BadInput, one_line
from gemji.history import log_format
from gemji.wording.written import written_with_reason
from referee.events import EventError, to_event
from referee.judging import judge_events, judge_record
from referee.records import parse_record
from referee.rules import RefereeError
from referee.verdicts import Fouled, Moved, Started, Verdict

Judged = tuple[int | None, Verdict]
"""With the number of its line."""

ILLEGAL_STATUS = 1
LINES_AT_ONCE = 200
"""Judging and printing are each quicker for not taking turns at every line."""


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Records or logs.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Judge every move of typed records and logs. The status is 1 if any is illegal."""
    any_illegal = False
    for path in paths:
        game, counts, verdicts = "", Counter[type](), _judge(path)
        while batch := list(islice(verdicts, LINES_AT_ONCE)):
            lines = []
            for number, verdict in batch:
                game = verdict.setup.game if isinstance(verdict, Started) else game
                lines.append(
                    _json(path, number, verdict) if as_json else _words(path, number, verdict, game)
                )
            counts.update(type(verdict) for _, verdict in batch)
            print("\n".join(lines))
        if not as_json:
            print(f"{counts[Moved]} legal, {counts[Fouled]} illegal.")
        any_illegal |= Fouled in counts
    if any_illegal:
        raise typer.Exit(ILLEGAL_STATUS)


def _judge(path: Path) -> Iterator[Judged]:
    """Bad input is refused before the first verdict."""
    games = log_format.read_log_or_record(path)
    if isinstance(games, str):
        try:
            yield from judge_record(corrected(parse_record(games)))
        except RefereeError as error:
            raise BadInput(f"{path}, {error}.") from error
        return
    judged: list[Judged] = []
    for game in games:
        try:
            judged += ((game.lines[at][0], verdict) for at, verdict in judge_events(game.events))
        except EventError as error:
            raise game.refusal(error) from error
    yield from judged


def _json(path: Path, number: int | None, verdict: Verdict) -> str:
    event = to_event(verdict)
    if isinstance(verdict, Started):
        return json.dumps({"type": "game", "format": log_format.FORMAT, **event, "file": str(path)})
    return json.dumps(event | {"line": number})


def _words(path: Path, number: int | None, verdict: Verdict, game: str) -> str:
    words = one_line(written_with_reason(verdict, game))
    return one_line(f"{path}: {words}") if isinstance(verdict, Started) else f"{number:5}  {words}"
