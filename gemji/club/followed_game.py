"""One table's game, replayed at the club as its lines arrive."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from gemji.history.clock_lines import last_clock_line, read_clock
from gemji.history.log_format import LoggedGame, tidy_names
from gemji.page.to_json import Json, names_json, view_json
from gemji.standings.outcomes import outcome_of
from referee.events import Event, from_event
from referee.history import GameHistory
from referee.rules import RefereeError
from referee.verdicts import Finished, Started
from referee.view import Result


class FollowedGame:
    def __init__(self, game_id: str, events: Sequence[Event], seconds: float) -> None:
        """Raises RefereeError or BadInput for lines that are not a game."""
        if not isinstance(started := from_event(events[0]), Started):
            raise RefereeError("it comes before any `game` line")
        self.id, self.events = game_id, list(events[:1])
        self._history = GameHistory(started)
        self._clock: Json | None = None
        self.extend(events[1:], seconds)

    def extend(self, events: Sequence[Event], seconds: float) -> None:
        """After an error, only `events` and what is shown are still sound."""
        history = self._history
        for verdict in filter(None, map(from_event, events)):
            if isinstance(verdict, Started):
                raise RefereeError("it holds a second game")
            if isinstance(verdict, Finished) and history.position.result != Result(verdict.winner):
                raise RefereeError("its moves do not lead to its result")
            history.enter(verdict)
        if line := last_clock_line(events):
            self._clock = _clock_json(line, seconds)
        whole = [*self.events, *events]
        outcome = outcome_of(LoggedGame(Path("the log"), tuple(enumerate(whole, 1))))
        view = history.view()
        self.summary: Json = {
            "game": history.opening.setup.game,
            "title": view.title,
            "names": names_json(view, tidy_names(list(history.names))),
            "moves": len(history.moves),
            "to_move": None if view.result else view.to_move,
            "finished": view.result is not None,
            "winner": view.result.winner if view.result else None,
            "foul": history.foul is not None,
        }
        self.picture: Json = {"view": view_json(view), "clock": self._clock}
        self.events, self.outcome = whole, outcome


def _clock_json(line: Event, heard_at: float) -> Json | None:
    if (clock := read_clock(line)) is None:
        return None
    running = clock.player if line.get("running") is True else None
    return {"left": clock.left, "running": running, "heard_at": heard_at}
