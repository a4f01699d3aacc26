"""One run of the referee: opens the source, the log and the devices, and turns the loop."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from queue import SimpleQueue
from typing import Any

from gemji import home, storage
from gemji.appliance import Watchdog, power_off
from gemji.audience import Audience
from gemji.cameras import Source, Stall, open_source
from gemji.companion import Companion
from gemji.devices import Devices, open_devices
from gemji.errors import BadInput, warn
from gemji.eyes import OpenEyes, owners_eyes, plain_eyes
from gemji.log import LoggedGame
from gemji.logbook import Logbook
from gemji.loop import Loop
from gemji.orders import Order, Request
from gemji.planning import Run
from gemji.scribe import Scribe, logged_grid
from gemji.settings import Reach, Settings
from gemji.terminal import with_progress
from gemji.threads import Capture
from referee.events import EventError
from referee.following import Choices, Follower
from vision.frames import Frame

Sights = Iterable[Frame | Stall | None]


def referee(run: Run, open_eyes: OpenEyes = owners_eyes) -> None:
    """Returns when the film ends or someone says stop."""
    orders: SimpleQueue[Order] = SimpleQueue()
    with ExitStack() as opened:
        logbook = opened.enter_context(closing(Logbook(home.games_folder(), run.log)))
        follower, resumed = _pick_up(run, logbook)
        events = resumed.events if resumed else []
        start = next((event["t"] for event in reversed(events) if "t" in event), 0.0)
        with ExitStack() as unless_handed_over:
            source = unless_handed_over.enter_context(_open_source(run.settings, start))
            if resumed:
                logbook.carry_on(resumed.path)
            else:
                logbook.start(resuming=run.resume)
            devices = opened.enter_context(open_devices(run.settings, run.batch, orders.put))
            unless_handed_over.pop_all()
        audience = Audience(devices.listeners, run.settings.speech)
        evidence_bytes = run.settings.evidence_megabytes * storage.MEGABYTE
        loop = Loop(
            lambda picture, grid: open_eyes(picture, grid or logged_grid(events, picture)),
            follower,
            Scribe(logbook, evidence_bytes, resumed.names if resumed else ()),
            audience,
            start,
            opened.enter_context(closing(Companion(follower, run.settings, run.batch))),
        )
        with (
            _quitting_on_sigterm(orders),
            _page(run, loop, audience, devices, orders, resumed, open_eyes) as each_turn,
            _sights(source, run.batch) as sights,
        ):
            last_order = _turn(loop, sights, orders, each_turn)
        if last_order is Request.QUIT:
            devices.hush()
    if last_order is Request.SHUT_DOWN:
        power_off(warn)


def _turn(
    loop: Loop, sights: Sights, orders: SimpleQueue[Order], each_turn: Callable[[], None]
) -> Order | None:
    watchdog = Watchdog()
    watchdog.ready()
    for sight in sights:
        if sight:
            loop.step(sight)
            # Not fed without one: a camera driver that hangs is cured only by a restart.
            watchdog.feed()
        while not orders.empty():
            loop.obey(order := orders.get())
            if order in (Request.QUIT, Request.SHUT_DOWN):
                return order
        each_turn()
    return None


@contextmanager
def _page(
    run: Run,
    loop: Loop,
    audience: Audience,
    devices: Devices,
    orders: SimpleQueue[Order],
    resumed: LoggedGame | None,
    open_eyes: OpenEyes,
) -> Iterator[Callable[[], None]]:
    """Gives what the loop is to call on each turn."""
    if run.batch or run.settings.page is Reach.NONE:
        yield lambda: None
        return
    from gemji.page.serving import serving
    from gemji.page.table import Controls, Table

    def retune(changes: dict[str, Any]) -> None:
        devices.settings = replace(devices.settings, **changes)
        audience.speech = devices.settings.speech

    controls = Controls(orders.put, lambda: devices.settings, retune, open_eyes is not plain_eyes)
    table = Table(loop.outlook, resumed)
    audience.join(table.hear)
    with serving(table, controls) as devices.invite:
        yield table.look


def _pick_up(run: Run, logbook: Logbook) -> tuple[Follower, LoggedGame | None]:
    try:
        resumed = logbook.last_game() if run.resume else None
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
def _quitting_on_sigterm(orders: SimpleQueue[Order]) -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, lambda *_: orders.put(Request.QUIT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
