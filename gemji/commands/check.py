"""`gemji check`: judge typed records and logs."""

import json
from collections.abc import Iterator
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


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Records or logs.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Judge every move of typed records and logs. The status is 1 if any is illegal."""

    any_illegal = False
    for path in paths:
        judged = list(_judge(path))
        for line in _as_json(path, judged) if as_json else _for_people(path, judged):
            print(line)
        any_illegal |= any(isinstance(verdict, Fouled) for _, verdict in judged)
    if any_illegal:
        raise typer.Exit(ILLEGAL_STATUS)


def _judge(path: Path) -> Iterator[Judged]:
    games = log_format.read_log_or_record(path)
    if isinstance(games, str):
        try:
            yield from judge_record(corrected(parse_record(games)))
        except RefereeError as error:
            raise BadInput(f"{path}, {error}.") from error
        return
    for game in games:
        try:
            yield from ((game.lines[at][0], verdict) for at, verdict in judge_events(game.events))
        except EventError as error:
            raise game.refusal(error) from error


def _as_json(path: Path, judged: list[Judged]) -> Iterator[str]:

    for number, verdict in judged:
        event = to_event(verdict)
        if event["type"] == "game":
            yield json.dumps(
                {"type": "game", "format": log_format.FORMAT, **event, "file": str(path)}
            )
        else:
            yield json.dumps(event | {"line": number})


def _for_people(path: Path, judged: list[Judged]) -> Iterator[str]:

    game = ""
    for number, verdict in judged:
        if isinstance(verdict, Started):
            game = verdict.setup.game
            yield one_line(f"{path}: {written_with_reason(verdict, game)}")
        else:
            yield f"{number:5}  {one_line(written_with_reason(verdict, game))}"
    legal, illegal = (sum(isinstance(v, kind) for _, v in judged) for kind in (Moved, Fouled))
    yield f"{legal} legal, {illegal} illegal."
