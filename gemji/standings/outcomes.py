"""What a logged game counts for: who played, and in which place each came."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gemji.errors import BadInput, warn
from gemji.history import log_format
from gemji.history.log_format import LoggedGame
from referee.events import EventError, from_event
from referee.rules import Forfeit
from referee.verdicts import Finished, Learnt, Moved, Named, Seated, Started, Verdict

REMEMBERED_LOGS = 20_000
_STEPS = ("move", "corrected", "undone")
_TELLING = ("game", "names", "learnt", "solo", "result")


@dataclass(frozen=True)
class GameOutcome:
    game: str
    names: tuple[str, ...]
    """One for each player. Empty for one who gave none, and for the referee."""
    winner: int | None
    forfeited_by: int | None = None

    @property
    def places(self) -> list[int]:
        """Lower is better. The rules name only a winner, so the others share a place."""
        players = range(1, len(self.names) + 1)
        return [0 if n == self.winner else 2 if n == self.forfeited_by else 1 for n in players]


def outcome_of(game: LoggedGame) -> GameOutcome | None:
    """None while it has no result. Raises BadInput."""
    kinds = [event["type"] for event in game.events]
    if "result" not in kinds:
        return None
    last_step = max((index for index, kind in enumerate(kinds) if kind in _STEPS), default=0)
    if "result" not in kinds[last_step:]:
        # Only the rules can say whether a result outlives a later undo or correction.
        _, _, history = deque(game.replayed(), 1)[0]
        if not history.finished:
            return None
    last_move = max((index for index, kind in enumerate(kinds) if kind == "move"), default=0)
    telling = [index for index, kind in enumerate(kinds) if kind in _TELLING or index == last_move]
    return _outcome_among(game, [_verdict(game, index) for index in telling])


def _verdict(game: LoggedGame, index: int) -> Verdict | None:
    try:
        return from_event(game.lines[index][1])
    except EventError as error:
        raise game.refusal(EventError(str(error), index)) from error


def _outcome_among(game: LoggedGame, verdicts: Sequence[Verdict | None]) -> GameOutcome:
    forfeit: Forfeit | None = None
    referees_seat: int | None = None
    for verdict in verdicts:
        match verdict:
            case Started(setup=setup, names=names):
                pass
            case Learnt(setup=learnt) if learnt:
                setup = learnt
            case Named(names):
                pass
            case Seated(referees_seat):
                pass
            case Moved(player, move):
                forfeit = Forfeit.named(move, player)
            case Finished(winner):
                pass
    players = range(1, min(setup.players, log_format.MOST_NAMES) + 1)
    if len(players) < 2 or winner not in (None, *players):
        raise game.refusal(EventError("the result does not fit this game's players"))
    given = dict(enumerate(log_format.tidy_names(list(names)), 1))
    seats = tuple("" if n == referees_seat else given.get(n, "").strip() for n in players)
    return GameOutcome(setup.game, seats, winner, forfeit.player if forfeit else None)


def outcomes_in(path: Path) -> list[GameOutcome]:
    """Raises BadInput."""
    return [each for game in log_format.read_games(path) if (each := outcome_of(game))]


def saved_outcomes(folder: Path, after: int = 0) -> list[GameOutcome]:
    """Oldest first, of the games numbered above `after`. A damaged log is named once."""
    found: list[GameOutcome] = []
    for path in log_format.saved_games(folder):
        if log_format.counter_of(path) > after and path.is_file():
            state = path.stat()
            found += _remembered(path, state.st_mtime_ns, state.st_size)
    return found


@lru_cache(maxsize=REMEMBERED_LOGS)
def _remembered(path: Path, *version: int) -> list[GameOutcome]:
    try:
        return outcomes_in(path)
    except BadInput as error:
        warn(f"{error} The standings leave that game out.")
        return []
