"""One game told step by step, with the board after each: for replays, exports and the page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from gemji.history.log_format import LoggedGame
from gemji.wording.written import written
from referee.events import EventError, from_event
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
        self.ledger = GameHistory(started)
        self.entries = [Entry(seconds, started, self.ledger.view())]

    @classmethod
    def of(cls, game: LoggedGame) -> Timeline:
        """Raises BadInput, naming the line."""
        for index, event in enumerate(game.events):
            try:
                verdict, seconds = from_event(event), event.get("t", 0.0)
                if isinstance(verdict, Started):
                    story = cls(verdict, seconds, game.names)
                elif verdict:
                    story.enter(seconds, verdict)
            except RefereeError as error:
                raise game.refusal(EventError(str(error), index)) from error
        return story

    def enter(self, seconds: float, verdict: Verdict) -> None:
        """Raises RefereeError."""
        self.ledger.enter(verdict)
        if written(verdict):
            self.entries.append(Entry(seconds, verdict, self.ledger.view(), self._tried(verdict)))

    def _tried(self, verdict: Verdict) -> Deed | None:
        if isinstance(verdict, Fouled) and not verdict.declared:
            with suppress(RefereeError):
                return self.ledger.position.move(verdict.move).deed
        return None
