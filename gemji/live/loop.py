"""The loop that owns the game: one synchronous step for each frame, with the time passed in."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gemji.cameras import Stall
from gemji.controls.requests import Action, Listen, Names, OpponentAction, PlayerRequest, Read, Solo
from gemji.errors import BadInput, warn
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.snapshot import Snapshot
from gemji.live.watchers import AutoWatcher, BoardWatcher, OpenWatcher
from gemji.opponent.player import Answer, Opponent
from gemji.wording import common
from gemji.wording.announce import explain, tell
from gemji.wording.announcements import Announcement
from gemji.wording.lines import Line
from referee.commands import Accept, Command, Declare, NewGame, Pause, Repeat
from referee.following import Follower
from referee.games import GAMES
from referee.pieces import Board
from referee.rules import RefereeError
from referee.verdicts import Verdict
from vision.frames import Frame, Picture

if TYPE_CHECKING:
    from gemji.setup.lesson_mode import LessonMode

BLIND_SECONDS = 4.0
"""A shorter loss of sight, such as someone leaning over the table, is not worth a word."""
ADD_PLAYER_SECONDS = 10.0


class Loop:
    def __init__(
        self,
        open_watcher: OpenWatcher,
        follower: Follower,
        recorder: Recorder,
        announcer: Announcer,
        seconds: float = 0.0,
        companion: Opponent | None = None,
    ) -> None:
        """The eyes are opened on the first picture, since they depend on its size."""
        self._open_watcher = open_watcher
        self._follower = follower
        self._recorder = recorder
        self._announcer = announcer
        self._opponent = companion or Opponent(follower)
        self._watcher: BoardWatcher | None = None
        self._seconds = self._last_seen = seconds
        self._said_blind = False
        self._said_not_saving = False
        self._new_game_at = -math.inf
        self._picture: Picture | None = None
        self._stale_watcher = False
        self._first_layout = self._layout = 0
        self._lesson: LessonMode | None = None
        self._refusal = ""

    def step(self, sight: Frame | Stall) -> None:
        self._seconds = sight.seconds
        self._picture = None if isinstance(sight, Stall) else sight.picture
        if isinstance(sight, Stall):
            self._follow_sight(blind=True, stall=sight)
            self._publish(self._follower.tick(sight.seconds, busy=True))
            return
        if self._lesson and self._lesson.under_way:
            self._lesson.see(sight)
            return
        watcher = (
            self._watcher
            if self._watcher and not self._stale_watcher
            else self._wake(sight.picture)
        )
        self._recorder.look(sight.picture)
        board = watcher.see(sight)
        self._follow_sight(watcher.blind)
        if board is None:
            self._publish(self._follower.tick(sight.seconds, busy=watcher.busy or watcher.blind))
        else:
            self._judge(board, watcher)
        self._pass_on(self._opponent.step(sight.seconds))

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self._follower.choices,
            self._picture,
            self._watcher.grid if self._watcher and not self._stale_watcher else None,
            self._follower.placement,
            self._recorder.names,
            self._refusal,
            self._lesson.progress if self._lesson else None,
            self._follower.paused,
        )

    def obey(self, order: PlayerRequest) -> None:
        if not (self._lesson and self._lesson.under_way and self._lesson.obey(order)):
            self._carry_out(order)

    def _judge(self, board: Board, watcher: BoardWatcher) -> None:
        self._layout = self._first_layout + board.layout
        self._recorder.follow_grid(self._seconds, watcher.grid, self._layout)
        self._publish(self._follower.see(replace(board, layout=self._layout), self._seconds))

    def _carry_out(self, order: PlayerRequest) -> None:
        match order:
            case Names(names):
                self._recorder.names = names
            case Action.TEACH:
                self._begin_lesson()
            case Action.LOOK_AFRESH:
                self._stale_watcher = True
            case Action.EXPLAIN:
                self._announcer.say(self._seconds, explain(self._game), self._follower.view())
            case Action.DRAW_OR_ACCEPT:
                self._command(Accept() if self._follower.offering else Declare())
            case Action.NEW_GAME_OR_PLAYER:
                again = self._seconds - self._new_game_at < ADD_PLAYER_SECONDS
                self._new_game_at = self._seconds
                self._command(NewGame(players=self._one_more_player()) if again else NewGame())
            case Action.SHUT_DOWN:
                self._say(common.SHUTTING_DOWN)
            case Action.QUIT | Action.TAKE | Action.STOP_TEACHING:
                pass
            case Solo() | Read() | Listen() | OpponentAction():
                self._pass_on(self._opponent.obey(order, self._seconds))
            case Repeat():
                self._publish(self._follower.command(order, self._seconds))
                self._announcer.repeat(self._seconds, self._opponent.view())
            case _:
                self._command(order)

    def _pass_on(self, answer: Answer) -> None:
        if isinstance(answer, Announcement):
            self._announcer.say(self._seconds, answer, self._opponent.view())
        else:
            self._publish(answer)

    def _publish(self, verdicts: Sequence[Verdict]) -> None:
        """The log comes first, so that whatever was announced survives a power cut."""
        if not verdicts:
            return
        self._recorder.write(self._seconds, verdicts)
        view, facing, asides = self._opponent.view(), self._opponent.facing(), self._disk_news()
        self._announcer.verdicts(self._seconds, verdicts, self._game, view, asides, facing)
        self._recorder.keep_evidence(self._seconds, verdicts)

    def _disk_news(self) -> list[Announcement]:
        failing = self._recorder.log_writer.failing
        if failing == self._said_not_saving:
            return []
        self._said_not_saving = failing
        return [tell(common.NOT_SAVING if failing else common.SAVING, vital=True)]

    def _command(self, command: Command) -> None:
        try:
            verdicts = self._follower.command(command, self._seconds)
        except RefereeError as error:
            self._refuse(f"{error}.")
        else:
            self._publish(verdicts)

    def _refuse(self, why: str) -> None:
        warn(why)
        self._refusal = why
        self._say(common.REFUSED)
        self._refusal = ""

    def _begin_lesson(self) -> None:
        """The game is left paused, since the lesson's tiles are still there afterwards."""
        from gemji.setup.lesson_mode import LessonMode

        try:
            self._lesson = LessonMode(
                lambda told, view: self._announcer.say(self._seconds, told, view)
            )
        except BadInput as error:
            self._refuse(str(error))
            return
        if not self._follower.paused:
            self._command(Pause())
        self._stale_watcher = True
        self._lesson.obey(Action.TEACH)

    def _wake(self, picture: Picture) -> BoardWatcher:
        if self._watcher:
            # New eyes may name the cells otherwise, so the game is placed on them anew.
            self._first_layout = self._layout + 1
        grid = self._watcher.grid if self._watcher else None
        self._watcher = AutoWatcher(
            self._open_watcher, picture, grid, lambda: self._follower.expected
        )
        self._stale_watcher = False
        self._last_seen, self._said_blind = self._seconds, False
        view = self._follower.view()
        if self._follower.paused:
            self._say(common.NOTICES["paused"])
        elif view and not view.result:
            self._say(common.RESUMED, view.to_move)
        else:
            self._say(common.READY)
        return self._watcher

    def _follow_sight(self, blind: bool, stall: Stall | None = None) -> None:
        """Says once that it cannot see, and once that it can again."""
        if not blind:
            self._last_seen = self._seconds
        lost = self._seconds - self._last_seen >= BLIND_SECONDS
        if lost == self._said_blind:
            return
        self._said_blind = lost
        self._recorder.note(self._seconds, "sight", seeing=not lost)
        if stall:
            warn(stall.reason)
        self._say(common.NO_CAMERA if stall else common.BLIND if lost else common.SEEING)

    def _say(self, line: Line, player: int | None = None) -> None:
        """Vital, since a verdict often follows within the same second."""
        told = tell(line, player=player, vital=True)
        self._announcer.say(self._seconds, told, self._follower.view())

    def _one_more_player(self) -> int:
        """After the most that any game takes, it goes round to the fewest."""
        counts = sorted({count for game in GAMES.values() for count in game.players})
        return next((n for n in counts if n > self._follower.choices.players), counts[0])

    @property
    def _game(self) -> str | None:
        setup = self._follower.setup
        return setup.game if setup else self._follower.choices.game
