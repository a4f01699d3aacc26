"""The loop that owns the game: one synchronous step for each frame, with the time passed in."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gemji.cameras import Stall
from gemji.config.damage import Damage
from gemji.config.settings import Settings
from gemji.controls.presses import Presses
from gemji.controls.requests import Action, Listen, PlayerRequest, Read, Solo
from gemji.errors import warn
from gemji.history.log_format import tidy_names
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.assistant import Assistant
from gemji.live.obstacles import ObstacleFinder
from gemji.live.resting_screen import lasting_words
from gemji.live.snapshot import Snapshot, snapshot_of
from gemji.live.timekeeper import Timekeeper
from gemji.live.trouble_teller import TroubleTeller
from gemji.live.watchers import AutoWatcher, OpenWatcher
from gemji.opponent.seat import Response
from gemji.setup.lesson import LessonMode
from gemji.wording import common, refusals
from gemji.wording.announce import explain, tell
from gemji.wording.announcements import Announcement
from gemji.wording.lines import Line
from referee.clock import parse_control
from referee.commands import Accept, Command, Declare, Name, NewGame, Pause, Repeat
from referee.following import Follower
from referee.pieces import Board
from referee.rules import News, RefereeError
from referee.verdicts import Moved, Notice, RefusedMoveError, Started, Verdict
from referee.view import View
from vision.frames import Frame, Picture
from vision.poor_light import burns_out_strokes, hinders_reading

RESTING_AFTER_SECONDS = 0.8


class Loop:
    def __init__(
        self,
        open_watcher: OpenWatcher,
        follower: Follower,
        recorder: Recorder,
        announcer: Announcer,
        seconds: float = 0.0,
        assistant: Assistant | None = None,
        find_damage: Callable[[], tuple[Damage, ...]] = tuple,
        timekeeper: Timekeeper | None = None,
        expose_less: Callable[[], None] = lambda: None,
    ) -> None:
        self._watcher = AutoWatcher(open_watcher, lambda: follower.expected)
        self._follower = follower
        self._recorder = recorder
        self._announcer = announcer
        self._assistant = assistant or Assistant(follower)
        self._timekeeper = timekeeper or Timekeeper(follower, recorder)
        self._expose_less = expose_less
        self._presses = Presses(follower)
        self._obstacles = ObstacleFinder(seconds)
        self._troubles = TroubleTeller(find_damage)
        self._seconds = self._stirred_at = seconds
        self._picture: Picture | None = None
        self._board = Board()
        self._lesson: LessonMode | None = None
        self._set_up_news: News | None = None
        self._has_begun = False
        self._standing: Snapshot | None = None
        """Kept until something happens, as a view is too dear to make for every frame."""
        self._on_screens: Snapshot | None = None

    def step(self, sight: Frame | Stall) -> None:
        self._seconds = sight.seconds
        self._picture = None if isinstance(sight, Stall) else sight.picture
        if not self._has_begun:
            self._has_begun = True
            self._tell(self._troubles.about_files())
        if self._timekeeper.is_needed:
            self._keep_time()
        if isinstance(sight, Stall):
            self._obstacles.stall(sight.seconds, sight.lasted)
            self._tell_obstacle(sight)
            self._publish(self._follower.tick(sight.seconds, busy=True))
        elif self._lesson and self._lesson.under_way:
            self._lesson.see(sight)
            self._stirred_at = sight.seconds
        else:
            self._watch(sight)
            self._pass_on(self._assistant.step(sight.seconds))
            self._keep_screens_true()

    @property
    def resting(self) -> bool:
        """Whether few frames will do, as when the table has been still for a while."""
        return self._seconds - self._stirred_at > RESTING_AFTER_SECONDS

    def obey(self, request: PlayerRequest, aloud: bool = True) -> str:
        """Gives any refusal in plain words. Unless `aloud`, that is all that is made of it."""
        self._standing = None
        try:
            if self._lesson and self._lesson.under_way and self._lesson.obey(request):
                return ""
            return self._carry_out(self._presses.meaning(request, self._seconds))
        except RefereeError as error:
            if aloud:
                self._refuse(error)
            return refusals.refusal_in_words(error, self._game)

    def retune(self, settings: Settings) -> None:
        self._standing = None
        self._announcer.speech = settings.speech
        self._follower.wait_before_fouls(settings.foul_wait_seconds)
        self._recorder.retune(settings)
        self._assistant.retune(settings)
        self._timekeeper.set_control(parse_control(settings.clock))

    def snapshot(self) -> Snapshot:
        return replace(
            self._how_things_stand(),
            picture=self._picture,
            grid=self._watcher.grid,
            lesson=self._lesson.progress if self._lesson else None,
        )

    def _keep_time(self) -> None:
        keeper, watcher = self._timekeeper, self._watcher
        shown, seeing = keeper.shown, self._picture is not None and not watcher.blind
        due = keeper.step(self._seconds, self._how_things_stand(), seeing, watcher.busy)
        if keeper.shown != shown:
            self._standing = None
        if isinstance(due, Declare):
            self._command(due)
        else:
            self._tell(due)

    def _watch(self, frame: Frame) -> None:
        watcher, follower, now = self._watcher, self._follower, frame.seconds
        if not watcher.is_open:
            self._greet()
        self._recorder.look(frame)
        board = watcher.see(frame)
        self._obstacles.see(frame, watcher.blind)
        if (board is not None or watcher.busy) and not watcher.unhurried:
            self._stirred_at = now
        if board is None:
            self._publish(follower.tick(now, busy=watcher.busy or watcher.blind))
        else:
            self._board, self._standing = board, None
            self._timekeeper.see(board)
            self._recorder.follow_grid(now, watcher.grid, board.layout)
            self._judge(frame, board)
        self._tell_obstacle()

    def _judge(self, frame: Frame, board: Board) -> None:
        """A mirror image must start no game, so until one is found the view is examined first."""
        standing, grid = self._how_things_stand(), self._watcher.grid
        self._obstacles.count_laid(self._watcher.tiles_laid, board, standing.seeks_a_game)
        if standing.view is None or standing.seeks_a_game:
            self._obstacles.examine(frame, board, grid, None)
        if grid and burns_out_strokes(frame.picture, board, grid):
            self._expose_less()
        if not self._obstacles.misleads:
            self._publish(self._follower.see(board, frame.seconds))
            self._standing = None  # A game can be found again with no verdict.
        if (standing := self._how_things_stand()).view and not standing.seeks_a_game:
            self._obstacles.examine(frame, board, grid, standing.needed_cells)
            poor_light = hinders_reading(frame.picture, board, grid)
            self._tell(self._troubles.about_light(poor_light, frame.seconds))

    def _carry_out(self, request: PlayerRequest) -> str:
        match request:
            case Action.TEACH:
                self._begin_lesson()
            case Action.LOOK_AFRESH:
                self._tell(self._troubles.about_files())
                self._watcher.reopen()
            case Action.EXPLAIN:
                self._tell(explain(self._game))
            case Action.SHUT_DOWN:
                self._say(common.SHUTTING_DOWN)
            case Action.QUIT | Action.TAKE | Action.STOP_TEACHING:
                pass
            case Solo() | Read() | Listen() | Action():
                self._pass_on(self._assistant.obey(request, self._seconds))
            case Repeat():
                self._command(request)
                self._announcer.repeat(self._seconds, self._view())
            case Name(names):
                return self._command(Name(tidy_names(list(names))))
            case _:
                return self._command(request)
        return ""

    def _command(self, command: Command) -> str:
        # To accept a foul, or say yes to a question, is to agree that this is the board.
        agrees = isinstance(command, Accept) and (self._follower.foul or self._follower.question)
        verdicts = self._follower.command(command, self._seconds)
        if isinstance(command, NewGame | Accept) and not agrees:
            self._watcher.look_afresh()
            self._obstacles.forget_view()
        self._publish(verdicts)
        return refusals.refusal_among(verdicts)

    def _pass_on(self, response: Response) -> None:
        if isinstance(response, Announcement):
            self._tell(response)
        else:
            self._publish(response)

    def _publish(self, verdicts: Sequence[Verdict]) -> None:
        """The log comes first, so that whatever was announced survives a power cut."""
        if not verdicts:
            return
        self._recorder.write(self._seconds, verdicts)
        self._timekeeper.hear(verdicts)
        self._standing = None
        news = [verdict.news for verdict in verdicts if isinstance(verdict, Notice)]
        self._set_up_news = next((each for each in news if each.kind not in common.NOTICES), None)
        if any(isinstance(verdict, Started | Moved) for verdict in verdicts):
            self._obstacles.forget_laid()
        view, facing = self._view(), self._assistant.facing()
        asides = self._troubles.about_disk(self._recorder.log_writer.failing)
        self._announcer.verdicts(self._seconds, verdicts, self._game, view, asides, facing)
        self._recorder.keep_evidence(self._seconds, verdicts)
        self._recorder.cut_film(self._seconds, verdicts, self._follower.choices)

    def _refuse(self, error: RefereeError) -> None:
        if isinstance(error, RefusedMoveError):
            self._tell(refusals.slip(error, self._game))
        else:
            warn(f"{str(error).rstrip('.')}.")
            self._say(common.REFUSED)

    def _begin_lesson(self) -> None:
        """The game is left paused, since the lesson's tiles are still there afterwards."""
        if not self._follower.paused:
            self._command(Pause())
        self._watcher.reopen()
        self._lesson = LessonMode(lambda told, view: self._announcer.say(self._seconds, told, view))
        self._lesson.obey(Action.TEACH)

    def _greet(self) -> None:
        self._obstacles, self._troubles.obstacle = ObstacleFinder(self._seconds), None
        view = self._follower.view()
        if self._follower.paused:
            self._say(common.NOTICES["paused"])
        elif view and not view.result:
            self._say(common.RESUMED, view.to_move)
        else:
            self._say(common.READY)

    def _tell_obstacle(self, stall: Stall | None = None) -> None:
        if (obstacle := self._obstacles.obstacle) == self._troubles.obstacle:
            return
        why = {"obstacle": obstacle.kind} if obstacle else {}
        self._recorder.note(self._seconds, "sight", seeing=obstacle is None, **why)
        if stall:
            warn(stall.reason)
        self._standing = None
        self._tell(self._troubles.about(obstacle, self._seconds))

    def _keep_screens_true(self) -> None:
        standing = self._how_things_stand()
        if standing is not self._on_screens:
            self._on_screens = standing
            view = standing.view or standing.swept_off or standing.watched
            self._announcer.rest_on(lasting_words(standing), view)
        self._announcer.step(self._seconds)

    def _say(self, line: Line, player: int | None = None) -> None:
        """Vital, since a verdict often follows within the same second."""
        self._tell(tell(line, player=player, vital=True))

    def _tell(self, announcement: Announcement | None) -> None:
        if announcement:
            self._standing = None
            view = self._view() or self._how_things_stand().watched
            self._announcer.say(self._seconds, announcement, view)

    def _view(self) -> View | None:
        view = self._assistant.view()
        clocks = self._timekeeper.shown
        return view and replace(view, names=tidy_names(list(view.names)), clocks=clocks)

    def _how_things_stand(self) -> Snapshot:
        self._standing = self._standing or replace(
            snapshot_of(self._follower, self._view(), self._board),
            set_up_news=self._set_up_news,
            solo=self._assistant.solo,
            obstacle=self._troubles.obstacle,
            not_saving=self._troubles.not_saving,
            damaged=self._troubles.damaged,
        )
        return self._standing

    @property
    def _game(self) -> str | None:
        setup = self._follower.setup
        return setup.game if setup else self._follower.choices.game
