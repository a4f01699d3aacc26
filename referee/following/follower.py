"""Boards, time and commands in; verdicts out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from referee.commands import Accept, Command, Declare, NewGame, Pause, Repeat, Reply
from referee.events import EventError, from_event
from referee.following import commands
from referee.following.decisions import Decider
from referee.following.findings import Choices, Plays
from referee.following.registry import setups
from referee.following.seats import Seats, side_of
from referee.history import GameHistory
from referee.pieces import Board, Cell, Sides
from referee.placement import Placement
from referee.rules import News, RefereeError, Setup, SetupError
from referee.verdicts import Chose, Commanded, Fouled, Notice, Seated, Verdict
from referee.view import View


class Follower:
    """Follows game after game on one table. Times are in seconds, from any start."""

    def __init__(self, choices: Choices) -> None:
        """Raises SetupError."""
        setups(choices)
        self._decider = Decider(choices)
        self.paused = False

    def resume(self, events: Iterable[Mapping[str, Any]]) -> None:
        """Carry on from a log's events, before any board is seen. Raises EventError."""
        for index, event in enumerate(events):
            try:
                if verdict := from_event(event):
                    self._replay(verdict)
            except RefereeError as error:
                raise EventError(str(error), index) from error

    def _replay(self, verdict: Verdict) -> None:
        decider = self._decider
        decider.enter(verdict)
        match verdict:
            case Commanded(NewGame() as new):
                decider.forget_game()
                self.paused = False
                # It may not go with what has been chosen for this run.
                with contextlib.suppress(SetupError):
                    decider.choices = commands.chosen(decider.choices, new)
            case Notice(news) if news.kind in ("paused", "unpaused"):
                self.paused = news.kind == "paused"

    def wait_before_fouls(self, seconds: float) -> None:
        """Even with no wait asked for, a foul must stand long enough to be sure of."""
        self._decider.choices = replace(self.choices, foul_wait=max(seconds, Choices.foul_wait))

    def see(self, board: Board, time: float) -> list[Verdict]:
        self._decider.look(board)
        return self._judged(time)

    def tick(self, time: float, busy: bool = False) -> list[Verdict]:
        """For each frame that gives no board. `busy`: the latest board may be out of date."""
        due = self._decider.due
        return [] if busy or due is None or time < due else self._judged(time)

    def command(self, command: Command, time: float) -> list[Verdict]:
        """Raises RefereeError, with nothing changed, for one that makes no sense."""
        decider = self._decider
        commands.check(decider, command)
        decider.say(Commanded(command))
        if isinstance(command, Pause):
            self.paused = not self.paused
            decider.notice("paused" if self.paused else "unpaused")
        elif not isinstance(command, Repeat):
            self.paused = self.paused and not isinstance(command, NewGame)
            ends_turn = command == Declare() and self._turn_begun()
            commands.obey(decider, Accept() if ends_turn else command, time)
        return self._judged(time)

    def _turn_begun(self) -> bool:
        """Whether the table shows a turn that only the players can say is over."""
        finding = None if self._decider.lost else self._decider.explain()
        return isinstance(finding, Plays) and finding.wait == math.inf

    def enter(self, verdict: Seated | Chose, time: float) -> list[Verdict]:
        """The referee's own part in a solo game."""
        self._decider.say(verdict)
        return self._judged(time)

    def _judged(self, time: float) -> list[Verdict]:
        decider = self._decider
        if not self.paused:
            decider.judge(time)
        elif decider.ledger:
            decider.say(*decider.ledger.owed())
        return decider.said()

    def view(self) -> View | None:
        ledger = self._decider.ledger
        return replace(ledger.view(), paused=self.paused) if ledger else None

    def seat(self, player: int) -> Sides:
        """The side of the game's board at which the player sits; south until that is known."""
        ledger, sight = self._decider.ledger, self._decider.sight
        if not (ledger and sight) or ledger.opening.view().labelled:
            return Sides.S
        return side_of(ledger, player, sight.board.north)

    @property
    def seats(self) -> Mapping[int, Sides]:
        """The same, for those players whose arms have shown it."""
        known = Seats.of(self.history).bearings if self.history else ()
        return {player: self.seat(player) for player in known}

    @property
    def must_match(self) -> tuple[Cell, ...]:
        """After an undo, the cells that have yet to be put as the game has them."""
        return self.history.must_match if self.history else ()

    @property
    def history(self) -> GameHistory | None:
        """To be read, never changed."""
        return self._decider.ledger

    ledger = history

    @property
    def foul(self) -> Fouled | None:
        """Called, and not yet put right."""
        return self.history.foul if self.history else None

    @property
    def question(self) -> News | None:
        return self.history.question if self.history else None

    @property
    def replies(self) -> tuple[Reply, ...]:
        """What `Answer` takes just now."""
        return (Reply.YES, Reply.NO) if self.question else ()

    @property
    def names(self) -> tuple[str, ...]:
        """In the order of turns of the game in hand, or else as they were last given."""
        return self.history.names if self.history else self.choices.names

    @property
    def in_step(self) -> bool:
        """Whether a game is in view and waits for a move, with nothing to put right first."""
        decider, ledger = self._decider, self._decider.ledger
        if ledger is None or decider.sight is None or decider.lost or self.paused:
            return False
        return not (ledger.foul or ledger.asked or ledger.awaiting or ledger.position.result)

    @property
    def choices(self) -> Choices:
        return self._decider.choices

    @property
    def expected(self) -> tuple[str, ...]:
        """The games that can be on the table: the one under way, or else all that may begin."""
        ledger = self._decider.ledger
        if ledger and not (ledger.finished or ledger.cleared):
            return (ledger.opening.setup.game,)
        return tuple(setup.game for setup in setups(self.choices))

    @property
    def setup(self) -> Setup | None:
        return self._decider.ledger.position.setup if self._decider.ledger else None

    @property
    def placement(self) -> Placement | None:
        return self._decider.ledger.placement if self._decider.ledger else None

    @property
    def offering(self) -> bool:
        """Whether a button that means both should mean Accept, and not Declare."""
        if (ledger := self._decider.ledger) is None:
            return False
        table, position = self._decider.table, ledger.position
        if ledger.asked or table.offer(ledger):
            return True
        if ledger.foul is None:
            return False
        # "The other player drew" is the likelier answer to a foul that a draw would excuse.
        with contextlib.suppress(RefereeError):
            excused = position.play(position.parse(table.unseen_move))
            return excused.foul(excused.move(ledger.foul.move)) is not None
        return True
