"""`gemji hint`: what to play next in a record or a log."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gemji.errors import BadInput, warn

if TYPE_CHECKING:
    from referee.history import GameHistory
    from referee.opponent import Advice

MOST_SECONDS = 600


def hint(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, or a log's last game.")],
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to think, at most.")] = 1.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Suggest a Maze move for the player whose turn it is, or list the Roots tiles that fit."""
    from referee.opponent import adviser_for

    if math.isnan(seconds) or not 0 <= seconds <= MOST_SECONDS:
        raise BadInput(f"Cannot think for {seconds:g} s. Give --seconds from 0 to {MOST_SECONDS}.")
    ledger = _last_game(file)
    position, title = ledger.position, ledger.position.view().title
    counsel = adviser_for(position.setup.game)
    if position.result:
        raise BadInput(f"The game in {file} is over. For a hint, cut it short before its end.")
    if counsel.choose:
        advice = _best(ledger, seconds, file)
        path = [cell.name for cell in advice.path]
        fields: dict[str, object] = {"move": advice.move, "path": path}
        text = advice.move + (f" (by {' '.join(path[1:])})" if len(path) > 2 else "")
    elif counsel.fits:
        fits = {kind: [way.move for way in ways] for kind, ways in counsel.fits(position).items()}
        fields = {"move": None, "fits": fits}
        rows = (f"\n{kind:>10}  {', '.join(ways) or 'nowhere'}" for kind, ways in fits.items())
        text = "what fits where" + "".join(rows)
    else:
        raise BadInput(f"There are no hints for {title}. Name a file of another game.")
    player = position.to_move
    print(json.dumps(fields | {"player": player}) if as_json else f"Player {player}: {text}")


def _best(ledger: GameHistory, seconds: float, file: Path) -> Advice:
    from gemji.opponent.worker import Limit, Question
    from referee.opponent import Level, Unsure

    earlier = [step.before for step in ledger.steps]
    answer = Question(ledger.position, Level.HARD, Limit(seconds), earlier).answer()
    if isinstance(answer, Unsure):
        cells = " and ".join(cell.name for cell in answer.cells)
        raise BadInput(f"{file}: every move hangs on the count of {cells}. Put it in the map.")
    return answer


def _last_game(path: Path) -> GameHistory:
    from gemji.config import files
    from gemji.history import log_format
    from gemji.history.timeline import Timeline

    content = files.read_bytes(path, log_format.LIMIT_BYTES)
    if not log_format.is_log(text := files.decode(content)):
        files.check_size(path, len(content))
        return _recorded(files.as_text(content, path), path)
    if not (games := log_format.parse(text, path)):
        raise BadInput(f"{path} ends before its first game begins. Name another file.")
    return Timeline.of(games[-1]).ledger


def _recorded(text: str, path: Path) -> GameHistory:
    from gemji.opponent.worker import REMEMBERED
    from referee.history import GameHistory
    from referee.judging import judge_record
    from referee.records import parse_record
    from referee.rules import RefereeError
    from referee.verdicts import Fouled, Started

    skipped = []
    try:
        for number, verdict in judge_record(parse_record(text)):
            if isinstance(verdict, Started):
                ledger = GameHistory(verdict)
            elif isinstance(verdict, Fouled):
                skipped.append(number)
            else:
                ledger.enter(verdict)
                del ledger.steps[:-REMEMBERED]
    except RefereeError as error:
        raise BadInput(f"{path}, {error}.") from error
    if skipped and not ledger.position.result:
        warn(f"{path}: illegal moves are skipped, from line {skipped[0]}. See `gemji check`.")
    return ledger
