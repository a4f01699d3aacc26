"""Boards, time and commands in; verdicts out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from referee.commands import Accept, Command, Declare, NewGame, Pause, Repeat, Reply
from referee.following.commands import Commands
from referee.following.decisions import Decider
from referee.following.findings import Plays
from referee.following.interface import Choices
from referee.following.registry import setups
from referee.following.seats import Seats, side_of
from referee.following.state import FollowState
from referee.history import GameHistory, replay
from referee.pieces import Board, Cell, Sides
from referee.placement import Placement
from referee.rules import News, RefereeError, Setup
from referee.verdicts import Chose, Commanded, Fouled, Notice, NoticeKind, Seated, Started, Verdict
from referee.view import View


class Follower:
    """Follows game after game on one table. Times are in seconds, from any start."""

    def __init__(self, choices: Choices) -> None:
        """Raises SetupError."""
        setups(choices)
        self._state = FollowState(choices)
        self._decider = Decider(self._state)
        self._commands = Commands(self._state, self._decider)
        self.paused = False

    def resume(self, events: Iterable[Mapping[str, Any]]) -> None:
        """Carry on from a log's events, before any board is seen. Raises EventError."""
        for _, verdict, history in replay(events):
            self._state.note(verdict)
            match verdict:
                case Started():
                    self._state.take_up(history)
                case Commanded(command):
                    self._commands.recall(command)
                    self.paused = self.paused and not isinstance(command, NewGame)
                case Notice(News(kind=NoticeKind.PAUSED | NoticeKind.UNPAUSED as kind)):
                    self.paused = kind == NoticeKind.PAUSED

    def wait_before_fouls(self, seconds: float) -> None:
        """Even with no wait asked for, a foul must stand long enough to be sure of."""
        state, seconds = self._state, max(seconds, Choices.foul_wait)
        state.standing = replace(state.standing, foul_wait=seconds)
        state.choices = replace(state.choices, foul_wait=seconds)

    def see(self, board: Board, time: float) -> list[Verdict]:
        self._state.look(board)
        return self._judged(time)

    def tick(self, time: float, busy: bool = False) -> list[Verdict]:
        """For each frame that gives no board. `busy`: the latest board may be out of date."""
        due = self._decider.due
        return [] if busy or due is None or time < due else self._judged(time)

    def command(self, command: Command, time: float) -> list[Verdict]:
        """Raises RefereeError, with nothing changed, for one that makes no sense or is a foul."""
        meant = Accept() if command == Declare() and self._turn_begun() else command
        self._commands.check(meant)
        self._state.say(Commanded(command))
        if isinstance(command, Pause):
            self.paused = not self.paused
            self._state.notice(NoticeKind.PAUSED if self.paused else NoticeKind.UNPAUSED)
        elif not isinstance(command, Repeat):
            self.paused = self.paused and not isinstance(command, NewGame)
            self._commands.obey(meant, time)
        return self._judged(time)

    def _turn_begun(self) -> bool:
        """Whether the table shows a turn that only the players can say is over."""
        finding = None if self._state.lost else self._state.explain()
        return isinstance(finding, Plays) and finding.wait == math.inf

    def enter(self, verdict: Seated | Chose, time: float) -> list[Verdict]:
        """The referee's own part in a solo game."""
        self._state.say(verdict)
        self._state.reconsider()
        return self._judged(time)

    def _judged(self, time: float) -> list[Verdict]:
        if not self.paused:
            self._decider.judge(time)
        elif self.history:
            self._state.say(*self.history.owed())
        return self._state.said()

    def view(self) -> View | None:
        history = self._state.history
        return replace(history.view(), paused=self.paused, names=history.names) if history else None

    def seat(self, player: int) -> Sides:
        """The side of the game's board at which the player sits; south until that is known."""
        history, sight = self._state.history, self._state.sight
        if not (history and sight) or history.opening_view.labelled:
            return Sides.S
        return side_of(history, player, sight.board.north)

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
        return self._state.history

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
        return self._commands.replies

    @property
    def names(self) -> tuple[str, ...]:
        """In the order of turns of the game in hand, or else as they were last given."""
        return self._state.last_game.names if self._state.last_game else self.choices.names

    @property
    def in_step(self) -> bool:
        """Whether a game is in view and waits for a move, with nothing to put right first."""
        state, history = self._state, self._state.history
        if history is None or state.sight is None or state.lost or self.paused:
            return False
        return not (history.foul or history.asked or history.awaiting or history.position.result)

    @property
    def choices(self) -> Choices:
        return self._state.choices

    @property
    def expected(self) -> tuple[str, ...]:
        """The games that can be on the table: the one under way, or else all that may begin."""
        history = self._state.history
        if history and not history.is_over:
            return (history.opening.setup.game,)
        return tuple(setup.game for setup in setups(self.choices))

    @property
    def setup(self) -> Setup | None:
        return self._state.history.position.setup if self._state.history else None

    @property
    def placement(self) -> Placement | None:
        return self._state.history.placement if self._state.history else None

    @property
    def offering(self) -> bool:
        """Whether a button that means both should mean Accept, and not Declare."""
        if (history := self._state.history) is None:
            return False
        table, position = self._state.table, history.position
        if history.asked or self._commands.offer(history):
            return True
        if history.foul is None:
            return False
        # "The other player drew" is the likelier answer to a foul that a draw would excuse.
        with contextlib.suppress(RefereeError):
            excused = position.play(position.parse(table.unseen_move))
            return excused.foul(excused.move(history.foul.move)) is not None
        return True
