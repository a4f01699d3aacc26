"""One game told step by step, with the board after each: for replays, exports and the page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from gemji.history.log_format import LoggedGame
from gemji.wording.written import written
from referee.history import GameHistory
from referee.rules import Deed, RefereeError
from referee.verdicts import Fouled, Started, Verdict
from referee.view import View


@dataclass(frozen=True)
class Entry:
    seconds: float
    verdict: Verdict
    view: View
    """After the verdict."""
    tried: Deed | None = None
    """What a foul put on the table, where that was a move at all."""


class Timeline:
    def __init__(self, started: Started, seconds: float, names: tuple[str, ...] = ()) -> None:
        """Raises SetupError."""
        self.game, self.names = started.setup.game, names
        self.history = GameHistory(started)
        self.entries = [Entry(seconds, started, self.history.view())]

    @classmethod
    def of(cls, game: LoggedGame) -> Timeline:
        """Raises BadInput, naming the line."""
        for seconds, verdict, history in game.replayed():
            if isinstance(verdict, Started):
                timeline = cls(verdict, seconds, game.names)
                timeline.history = history
            else:
                timeline._note(seconds, verdict)
        return timeline

    def enter(self, seconds: float, verdict: Verdict) -> None:
        """Raises RefereeError."""
        self.history.enter(verdict)
        self._note(seconds, verdict)

    def _note(self, seconds: float, verdict: Verdict) -> None:
        if written(verdict):
            self.entries.append(Entry(seconds, verdict, self.history.view(), self._tried(verdict)))

    def _tried(self, verdict: Verdict) -> Deed | None:
        if isinstance(verdict, Fouled) and not verdict.declared:
            with suppress(RefereeError):
                return self.history.position.move(verdict.move).deed
        return None
