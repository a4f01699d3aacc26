"""One run of the referee: opens the source, the log and the devices, and turns the loop."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from queue import SimpleQueue
from typing import Any

from gemji.cameras import Source, Stall, open_source
from gemji.config import files, paths
from gemji.config.settings import PageAccess, Settings
from gemji.controls.requests import Action, PlayerRequest
from gemji.displays.terminal import with_progress
from gemji.errors import BadInput, warn
from gemji.history.log_format import LoggedGame
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder, logged_grid
from gemji.live.announcer import Announcer
from gemji.live.devices import Devices, open_devices
from gemji.live.loop import Loop
from gemji.live.options import WatchOptions
from gemji.live.systemd import Watchdog, power_off
from gemji.live.watchers import OpenWatcher, calibrated_watcher, plain_watcher
from gemji.opponent.player import Opponent
from gemji.threads import Capture
from referee.events import EventError
from referee.following import Choices, Follower
from vision.frames import Frame

Sights = Iterable[Frame | Stall | None]


def referee_table(run: WatchOptions, open_watcher: OpenWatcher = calibrated_watcher) -> None:
    """Returns when the film ends or someone says stop."""
    orders: SimpleQueue[PlayerRequest] = SimpleQueue()
    with ExitStack() as opened:
        log_writer = opened.enter_context(closing(LogWriter(paths.games_folder(), run.log)))
        follower, resumed = _pick_up(run, log_writer)
        events = resumed.events if resumed else []
        start = next((event["t"] for event in reversed(events) if "t" in event), 0.0)
        with ExitStack() as unless_handed_over:
            source = unless_handed_over.enter_context(_open_source(run.settings, start))
            if resumed:
                log_writer.carry_on(resumed.path)
            else:
                log_writer.start(resuming=run.resume)
            devices = opened.enter_context(open_devices(run.settings, run.batch, orders.put))
            unless_handed_over.pop_all()
        announcer = Announcer(devices.listeners, run.settings.speech)
        evidence_bytes = run.settings.evidence_megabytes * files.MEGABYTE
        loop = Loop(
            lambda picture, grid: open_watcher(picture, grid or logged_grid(events, picture)),
            follower,
            Recorder(log_writer, evidence_bytes, resumed.names if resumed else ()),
            announcer,
            start,
            opened.enter_context(closing(Opponent(follower, run.settings, run.batch))),
        )
        with (
            _quitting_on_sigterm(orders),
            _page(run, loop, announcer, devices, orders, resumed, open_watcher) as each_turn,
            _sights(source, run.batch) as sights,
        ):
            last_order = _turn(loop, sights, orders, each_turn)
        if last_order is Action.QUIT:
            devices.hush()
    if last_order is Action.SHUT_DOWN:
        power_off(warn)


def _turn(
    loop: Loop, sights: Sights, orders: SimpleQueue[PlayerRequest], each_turn: Callable[[], None]
) -> PlayerRequest | None:
    watchdog = Watchdog()
    watchdog.ready()
    for sight in sights:
        if sight:
            loop.step(sight)
            # Not fed without one: a camera driver that hangs is cured only by a restart.
            watchdog.feed()
        while not orders.empty():
            loop.obey(order := orders.get())
            if order in (Action.QUIT, Action.SHUT_DOWN):
                return order
        each_turn()
    return None


@contextmanager
def _page(
    run: WatchOptions,
    loop: Loop,
    announcer: Announcer,
    devices: Devices,
    orders: SimpleQueue[PlayerRequest],
    resumed: LoggedGame | None,
    open_watcher: OpenWatcher,
) -> Iterator[Callable[[], None]]:
    """Gives what the loop is to call on each turn."""
    if run.batch or run.settings.page is PageAccess.NONE:
        yield lambda: None
        return
    from gemji.page.serving import serving
    from gemji.page.shared_state import Controls, SharedState

    def retune(changes: dict[str, Any]) -> None:
        devices.settings = replace(devices.settings, **changes)
        announcer.speech = devices.settings.speech

    controls = Controls(
        orders.put, lambda: devices.settings, retune, open_watcher is not plain_watcher
    )
    table = SharedState(loop.snapshot, resumed)
    announcer.join(table.hear)
    with serving(table, controls) as devices.invite:
        yield table.look


def _pick_up(run: WatchOptions, log_writer: LogWriter) -> tuple[Follower, LoggedGame | None]:
    try:
        resumed = log_writer.last_game() if run.resume else None
        return _follower_of(resumed, run.choices), resumed
    except BadInput as error:
        if run.log:
            raise
        # A box with no keyboard must still come up, whatever became of its last game.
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
    is_service = "NOTIFY_SOCKET" in os.environ
    return open_source(
        settings.source,
        start=start,
        mains_hertz=settings.mains_hertz,
        wait=is_service,
        thinned=True,
    )


@contextmanager
def _sights(source: Source, batch: bool) -> Iterator[Sights]:
    if batch and not source.live:
        with source, with_progress(source) as frames:
            yield frames
    else:
        with closing(Capture(source)) as capture:
            yield capture


@contextmanager
def _quitting_on_sigterm(orders: SimpleQueue[PlayerRequest]) -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, lambda *_: orders.put(Action.QUIT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
