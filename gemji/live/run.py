"""One run of the referee: opens the source, the log and the devices, and turns the loop."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from gemji.cameras import Source, Stall, open_source
from gemji.config import damage, paths
from gemji.config.damage import Damage
from gemji.config.settings import PageAccess, Settings, is_service
from gemji.controls.requests import Action, PlayerRequest
from gemji.displays.terminal import with_progress
from gemji.errors import BadInput, warn
from gemji.history.log_format import LoggedGame
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder, logged_grid
from gemji.live.announcer import Announcer, refocusing
from gemji.live.assistant import Assistant
from gemji.live.devices import open_devices
from gemji.live.inbox import Inbox
from gemji.live.loop import Loop
from gemji.live.options import WatchOptions, correctable_games
from gemji.live.session import Session
from gemji.live.systemd import power_off
from gemji.live.timekeeper import Timekeeper
from gemji.live.watchers import OpenWatcher, calibrated_watcher, plain_watcher
from gemji.threads import Capture
from referee.clock import parse_control
from referee.events import EventError
from referee.following import Choices, Follower
from vision.frames import Frame

Sights = Iterable[Frame | Stall | None]


@dataclass(frozen=True)
class Rerun:
    """What takes the place of the camera and of the players, for a game that was played before."""

    open_film: Callable[[], Source]
    open_assistant: Callable[[Follower, Callable[[PlayerRequest], None]], Assistant]


def referee_table(
    run: WatchOptions, open_watcher: OpenWatcher = calibrated_watcher, rerun: Rerun | None = None
) -> None:
    """Returns when the film ends or someone says stop."""
    inbox, settings = Inbox(), run.settings
    calibrated = open_watcher is not plain_watcher and not rerun
    find_damage = _damage_finder(run, calibrated)
    with ExitStack() as opened:
        opened.enter_context(_quitting_on_sigterm(inbox))
        log_writer = opened.enter_context(closing(LogWriter(paths.games_folder(), run.log)))
        follower, resumed = _pick_up(run, log_writer)
        events = resumed.events if resumed else []
        start = next((event["t"] for event in reversed(events) if "t" in event), 0.0)
        with ExitStack() as unless_handed_over:
            source = rerun.open_film() if rerun else _open_source(settings, start)
            unless_handed_over.enter_context(source)
            source.mirrored = calibrated and settings.mirrored
            if resumed:
                log_writer.carry_on(resumed.path)
            else:
                log_writer.start(resuming=run.resume)
            devices = opened.enter_context(
                open_devices(settings, run.batch, inbox.send, forgiving=run.unattended)
            )
            unless_handed_over.pop_all()
        announcer = Announcer(devices.listeners, settings.speech)
        recorder = opened.enter_context(closing(Recorder(log_writer, 0, resumed)))
        recorder.retune(settings)
        assistant = (
            rerun.open_assistant(follower, inbox.send)
            if rerun
            else Assistant(follower, settings, run.batch)
        )
        timekeeper = Timekeeper(follower, recorder, parse_control(settings.clock), events)
        loop = Loop(
            lambda picture, grid: open_watcher(picture, grid or logged_grid(events, picture)),
            follower,
            recorder,
            announcer,
            start,
            opened.enter_context(closing(assistant)),
            find_damage,
            timekeeper,
            source.expose_less,
        )
        announcer.join(refocusing(source))
        session = Session(settings, source, devices, announcer, loop, inbox, calibrated)
        if calibrated and settings.mqtt != "none":
            from gemji.live.publishing import publishing  # Late, as few tables have a broker.

            opened.enter_context(publishing(session, log_writer, events, run.unattended))
        opened.callback(timekeeper.close)
        if not run.batch and settings.page is not PageAccess.NONE:
            from gemji.page.joining import serve_page  # Late, as its libraries take 15 MB.

            opened.enter_context(serve_page(session, resumed))
        with _sights(source, run.batch) as sights:
            last_request = session.turn(sights)
        if last_request is Action.QUIT:
            devices.hush()
    if last_request is Action.SHUT_DOWN:
        power_off(warn)


def _damage_finder(run: WatchOptions, calibrated: bool) -> Callable[[], tuple[Damage, ...]]:
    """Raises BadInput for a file that is damaged now, if someone is there to mend it."""
    seeing = damage.SEEING_KINDS if calibrated else ()
    games = (game for game in correctable_games(run) if calibrated)
    find = partial(damage.find_damage, ("settings", *seeing, *games))
    if not run.unattended and (found := find()):
        raise BadInput(found[0].cause)
    return find


def _pick_up(run: WatchOptions, log_writer: LogWriter) -> tuple[Follower, LoggedGame | None]:
    try:
        resumed = log_writer.last_game() if run.resume else None
        return _follower_of(resumed, run.choices), resumed
    except BadInput as error:
        if not run.unattended:
            raise
        warn(f"{error} Waiting for a new game instead.")
        return Follower(run.choices), None


def _follower_of(game: LoggedGame | None, choices: Choices) -> Follower:
    follower = Follower(choices)
    if game:
        try:
            follower.resume(game.events)
        except EventError as error:
            raise game.refusal(error) from error
    return follower


def _open_source(settings: Settings, start: float) -> Source:
    opened = partial(
        open_source, start=start, mains_hertz=settings.mains_hertz, wait=is_service(), thinned=True
    )
    try:
        return opened(settings.source)
    except BadInput as error:
        if not is_service():
            raise
        warn(f"{error} Trying the first camera instead.")
        return opened(None)


@contextmanager
def _sights(source: Source, batch: bool) -> Iterator[Sights]:
    if batch and not source.live:
        with source, with_progress(source) as frames:
            yield frames
    else:
        with closing(Capture(source)) as capture:
            yield capture


@contextmanager
def _quitting_on_sigterm(inbox: Inbox) -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, lambda *_: inbox.send(Action.QUIT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
