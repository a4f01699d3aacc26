"""`gemji hint`: what to play next in a record or a log."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from gemji.errors import BadInput, warn
from gemji.history.log_format import read_log_or_record
from gemji.history.timeline import Timeline
from gemji.opponent.worker import REMEMBERED, Limit, SearchTask
from referee.history import GameHistory
from referee.judging import judge_record
from referee.opponent import Advice, Level, Unsure, adviser_for
from referee.records import parse_record
from referee.rules import RefereeError
from referee.verdicts import Fouled, Started

MOST_SECONDS = 600


def hint(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, or a log's last game.")],
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to think, at most.")] = 1.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Suggest a move for the player whose turn it is, or list the tiles that fit."""
    if math.isnan(seconds) or not 0 <= seconds <= MOST_SECONDS:
        raise BadInput(f"Cannot think for {seconds:g} s. Give --seconds from 0 to {MOST_SECONDS}.")
    history = _last_game(file)
    position, title = history.position, history.position.view().title
    adviser = adviser_for(position.setup.game)
    if position.result:
        raise BadInput(f"The game in {file} is over. For a hint, cut it short before its end.")
    if adviser.choose:
        advice = _best(history, seconds, file)
        path = [cell.name for cell in advice.path]
        fields: dict[str, object] = {"move": advice.move, "path": path}
        text = advice.move + (f" (by {' '.join(path[1:])})" if len(path) > 2 else "")
    elif adviser.fits:
        fits = {kind: [way.move for way in ways] for kind, ways in adviser.fits(position).items()}
        fields = {"move": None, "fits": fits}
        rows = (f"\n{kind:>10}  {', '.join(ways) or 'nowhere'}" for kind, ways in fits.items())
        text = "what fits where" + "".join(rows)
    else:
        raise BadInput(f"There are no hints for {title}. Name a file of another game.")
    player = position.to_move
    print(json.dumps(fields | {"player": player}) if as_json else f"Player {player}: {text}")


def _best(history: GameHistory, seconds: float, file: Path) -> Advice:
    earlier = [step.before for step in history.steps]
    answer = SearchTask(history.position, Level.HARD, Limit(seconds), earlier).answer()
    if isinstance(answer, Unsure):
        cells = " and ".join(cell.name for cell in answer.cells)
        raise BadInput(f"{file}: every move hangs on the count of {cells}. Put it in the map.")
    return answer


def _last_game(path: Path) -> GameHistory:
    games = read_log_or_record(path)
    return _recorded(games, path) if isinstance(games, str) else Timeline.of(games[-1]).history


def _recorded(text: str, path: Path) -> GameHistory:
    skipped = []
    try:
        for number, verdict in judge_record(parse_record(text)):
            if isinstance(verdict, Started):
                history = GameHistory(verdict)
            elif isinstance(verdict, Fouled):
                skipped.append(number)
            else:
                history.enter(verdict)
                del history.steps[:-REMEMBERED]
    except RefereeError as error:
        raise BadInput(f"{path}, {error}.") from error
    if skipped and not history.position.result:
        warn(f"{path}: illegal moves are skipped, from line {skipped[0]}. See `gemji check`.")
    return history
