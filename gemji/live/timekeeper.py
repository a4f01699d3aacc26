"""Runs the game's clock from what the referee sees, so that nobody has to press it."""

import math
from collections.abc import Sequence

from gemji.history.clock_lines import clock_fields, last_clock_line, read_clock, shown_seconds
from gemji.history.recorder import Recorder
from gemji.live.snapshot import NextStep, Snapshot
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement
from gemji.wording.clock import WARNINGS
from referee.clock import Clock, TimeControl
from referee.commands import Declare
from referee.events import Event
from referee.following import Follower
from referee.pieces import Board
from referee.rules import End, Forfeit, Loss
from referee.verdicts import Commanded, Moved, Started, TookBack, Verdict

READING_SECONDS = 1.5
"""The longest from a move to the board that shows it. The mover gets this back."""
JUDGING_SECONDS = 4.5
"""The longest that the referee weighs a board before it counts the move."""
LONGEST_STEP_SECONDS = 1.0
"""A longer gap between two frames is the referee's own hold-up."""
LOG_EVERY_SECONDS = 15.0
"""A power cut gives the player on turn back this much at most."""


class Timekeeper:
    def __init__(
        self,
        follower: Follower,
        recorder: Recorder,
        control: TimeControl | None = None,
        resumed: Sequence[Event] = (),
    ) -> None:
        """A game that is `resumed` keeps the clock that it had."""
        self._follower, self._recorder, self._control = follower, recorder, control
        logged = last_clock_line(resumed)
        self._clock = read_clock(logged) if logged else self._fresh_clock()
        self._running = False
        self._seconds = self._logged_at = 0.0
        self._is_logged = logged is not None or self._clock is None
        self._board, self._stirred_at = Board(), -math.inf
        self._spent_at_change: float | None = None

    @property
    def is_needed(self) -> bool:
        return self._clock is not None or not self._is_logged

    @property
    def shown(self) -> tuple[int, ...]:
        return shown_seconds(self._clock) if self._clock else ()

    def set_control(self, control: TimeControl | None) -> None:
        """A new one starts every player's time afresh, in the game in hand too."""
        if control != self._control:
            self._control = control
            self._clock, self._is_logged = self._fresh_clock(), False

    def see(self, board: Board) -> None:
        """Before it is judged."""
        before, self._board = self._board, board
        if self._clock and (
            board.changed or (board.pieces, board.kit) != (before.pieces, before.kit)
        ):
            self._stirred_at, self._spent_at_change = self._seconds, self._clock.spent

    def hear(self, verdicts: Sequence[Verdict]) -> None:
        if any(isinstance(verdict, Started) for verdict in verdicts):
            self._clock = self._fresh_clock()
        if not (self._clock and (history := self._follower.history)):
            return
        position = history.position
        clock = self._clock.seating(position.setup.players)
        moves = [verdict for verdict in verdicts if isinstance(verdict, Moved)]
        if any(isinstance(verdict, TookBack) for verdict in verdicts):
            clock = clock.taken_back_to(position.to_move)
        elif moves and moves[0].deed != End().deed:
            took = self._time_taken(clock, verdicts, moves)
            for move in moves:
                clock, took = clock.moved(min(move.player, len(clock.banked)), took), 0.0
        if clock.player != position.to_move and not position.result:
            clock = clock.turned_to(position.to_move)
        if clock != self._clock or moves:
            # The next player's time starts at the next frame, once the verdict has been given.
            self._clock, self._spent_at_change = clock, None
            self._running = self._is_logged = False

    def step(
        self, seconds: float, standing: Snapshot, seeing: bool, busy: bool
    ) -> Announcement | Declare | None:
        """Before each frame is judged. Gives any warning, or the move that ends the game."""
        before, passed = self._clock, min(seconds - self._seconds, LONGEST_STEP_SECONDS)
        was_running, self._seconds = self._running, seconds
        self._running = seeing and before is not None and self._may_run(standing)
        self._stirred_at = seconds if busy else self._stirred_at
        if before and was_running and self._running:
            self._clock = before.ran(max(passed, 0.0))
        is_stale = self._running and seconds - self._logged_at >= LOG_EVERY_SECONDS
        if is_stale or was_running != self._running or not self._is_logged:
            self._log()
        if not (before and self._clock and self._running):
            return None
        if self._has_run_out(self._clock):
            return Declare(str(Forfeit(Loss.TIMEOUT, before.player)))
        crossed = (line for at, line in WARNINGS.items() if self._clock.to_go <= at < before.to_go)
        return next((tell(line, player=before.player) for line in crossed), None)

    def close(self) -> None:
        if self._running:
            self._running = False
            self._log()

    def _fresh_clock(self) -> Clock | None:
        history = self._follower.history
        if not (self._control and history):
            return None
        position = history.position
        return Clock.start(self._control, position.setup.players).turned_to(position.to_move)

    def _may_run(self, standing: Snapshot) -> bool:
        """From the first move on, while all that the referee waits for is a person's move."""
        history, view = self._follower.history, standing.view
        if not (history and history.steps and view) or standing.obstacle:
            return False
        is_referees_turn = standing.solo is not None and standing.solo.player == view.to_move
        return standing.next_step is NextStep.MOVE and standing.in_step and not is_referees_turn

    def _time_taken(self, clock: Clock, verdicts: Sequence[Verdict], moves: list[Moved]) -> float:
        if any(not move.inferred for move in moves[1:]):
            return 0.0  # The turn passed unseen, so nobody knows whose time it was.
        if any(isinstance(verdict, Commanded) for verdict in verdicts):
            return clock.spent
        spent = clock.spent if self._spent_at_change is None else self._spent_at_change
        return max(spent - READING_SECONDS, 0.0)

    def _has_run_out(self, clock: Clock) -> bool:
        """Not while a move that was made in time could still be on its way to a verdict."""
        may_be_coming = self._seconds - self._stirred_at < JUDGING_SECONDS
        return -clock.to_go > READING_SECONDS + (JUDGING_SECONDS if may_be_coming else 0)

    def _log(self) -> None:
        self._is_logged, self._logged_at = True, self._seconds
        self._recorder.note(self._seconds, "clock", **clock_fields(self._clock, self._running))
