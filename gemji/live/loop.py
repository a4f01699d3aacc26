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
from gemji.live.snapshot import Snapshot
from gemji.live.watchers import AutoWatcher, OpenWatcher
from gemji.opponent.seat import Response
from gemji.setup.lesson import LessonMode
from gemji.wording import common, obstacles, refusals
from gemji.wording.announce import explain, joined, tell
from gemji.wording.announcements import Announcement
from gemji.wording.lines import Line
from gemji.wording.obstacles import Obstacle
from referee.commands import Command, Name, Pause, Repeat
from referee.following import Follower
from referee.pieces import Board
from referee.rules import News, RefereeError
from referee.verdicts import Notice, RefusedMoveError, Verdict
from referee.view import View, watched
from vision.frames import Frame, Picture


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
    ) -> None:
        self._watcher = AutoWatcher(open_watcher, lambda: follower.expected)
        self._follower = follower
        self._recorder = recorder
        self._announcer = announcer
        self._assistant = assistant or Assistant(follower)
        self._find_damage = find_damage
        self._presses = Presses(follower)
        self._obstacles = ObstacleFinder(seconds)
        self._seconds = seconds
        self._picture: Picture | None = None
        self._board = Board()
        self._lesson: LessonMode | None = None
        self._set_up_news: News | None = None
        self._said_damage: tuple[Damage, ...] | None = None
        self._said_obstacle: Obstacle | None = None
        self._said_not_saving = False
        self._standing: Snapshot | None = None
        """Kept until something happens, as a view is too dear to make for every frame."""

    def step(self, sight: Frame | Stall) -> None:
        self._seconds = sight.seconds
        self._picture = None if isinstance(sight, Stall) else sight.picture
        if self._said_damage is None:
            self._tell_damage()
        if isinstance(sight, Stall):
            self._obstacles.stall(sight.seconds)
            self._tell_obstacle(sight)
            self._publish(self._follower.tick(sight.seconds, busy=True))
        elif self._lesson and self._lesson.under_way:
            self._lesson.see(sight)
        else:
            self._watch(sight)
            self._pass_on(self._assistant.step(sight.seconds))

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

    def snapshot(self) -> Snapshot:
        self._standing = self._standing or self._how_things_stand()
        return replace(
            self._standing,
            picture=self._picture,
            grid=self._watcher.grid,
            lesson=self._lesson.progress if self._lesson else None,
        )

    def _watch(self, frame: Frame) -> None:
        watcher = self._watcher
        if not watcher.is_open:
            self._greet()
        self._recorder.look(frame.picture)
        board = watcher.see(frame)
        self._obstacles.see(frame.seconds, watcher.blind)
        self._tell_obstacle()
        if board is None:
            self._publish(self._follower.tick(frame.seconds, busy=watcher.busy or watcher.blind))
            return
        self._board, self._standing = board, None
        self._recorder.follow_grid(frame.seconds, watcher.grid, board.layout)
        self._publish(self._follower.see(board, frame.seconds))

    def _carry_out(self, request: PlayerRequest) -> str:
        match request:
            case Action.TEACH:
                self._begin_lesson()
            case Action.LOOK_AFRESH:
                self._tell_damage()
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
        verdicts = self._follower.command(command, self._seconds)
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
        self._standing = None
        news = [verdict.news for verdict in verdicts if isinstance(verdict, Notice)]
        self._set_up_news = next((each for each in news if each.kind not in common.NOTICES), None)
        view, facing, asides = self._view(), self._assistant.facing(), self._disk_news()
        self._announcer.verdicts(self._seconds, verdicts, self._game, view, asides, facing)
        self._recorder.keep_evidence(self._seconds, verdicts)

    def _disk_news(self) -> list[Announcement]:
        failing = self._recorder.log_writer.failing
        if failing == self._said_not_saving:
            return []
        self._said_not_saving = failing
        return [tell(common.NOT_SAVING if failing else common.SAVING, vital=True)]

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
        self._obstacles, self._said_obstacle = ObstacleFinder(self._seconds), None
        view = self._follower.view()
        if self._follower.paused:
            self._say(common.NOTICES["paused"])
        elif view and not view.result:
            self._say(common.RESUMED, view.to_move)
        else:
            self._say(common.READY)

    def _tell_damage(self) -> None:
        said, self._said_damage = self._said_damage or (), self._find_damage()
        if new := [damage for damage in self._said_damage if damage not in said]:
            for damage in new:
                warn(damage.cause)
            self._tell(joined(obstacles.damage_in_words(damage.kind) for damage in new))

    def _tell_obstacle(self, stall: Stall | None = None) -> None:
        """Says once that it cannot see, and once that it can again."""
        if (obstacle := self._obstacles.obstacle) == self._said_obstacle:
            return
        self._said_obstacle = obstacle
        self._recorder.note(self._seconds, "sight", seeing=obstacle is None)
        if stall:
            warn(stall.reason)
        self._tell(obstacle.told if obstacle else tell(common.SEEING, vital=True))

    def _say(self, line: Line, player: int | None = None) -> None:
        """Vital, since a verdict often follows within the same second."""
        self._tell(tell(line, player=player, vital=True))

    def _tell(self, announcement: Announcement) -> None:
        self._standing = None
        self._announcer.say(self._seconds, announcement, self._view())

    def _view(self) -> View | None:
        view = self._assistant.view()
        return view and replace(view, names=tidy_names(list(view.names)))

    def _how_things_stand(self) -> Snapshot:
        follower, board = self._follower, self._board
        standing = Snapshot(
            follower.choices,
            placement=follower.placement,
            game=follower.choices.game,
            names=tidy_names(list(follower.names)),
            solo=self._assistant.solo,
            paused=follower.paused,
            obstacle=self._said_obstacle,
            not_saving=self._said_not_saving,
            damaged=self._said_damage or (),
        )
        if (history := follower.history) is None or history.cleared:
            cells = tuple(sorted({*board.pieces, *board.doubts, *(board.grid or ())}))
            news = self._set_up_news
            return replace(standing, watched=watched(board), watched_cells=cells, set_up_news=news)
        return replace(
            standing,
            game=self._game,
            view=self._view(),
            seats=follower.seats,
            foul=follower.foul,
            played_on=history.asked,
            must_match=follower.must_match,
            question=follower.question,
            replies=follower.replies,
            chosen=history.chosen,
        )

    @property
    def _game(self) -> str | None:
        setup = self._follower.setup
        return setup.game if setup else self._follower.choices.game
