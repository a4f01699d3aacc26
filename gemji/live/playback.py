"""Plays a logged game back, through the same speech and displays as when it was played."""

import itertools
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from gemji.config import paths
from gemji.controls.requests import Action, PlayerRequest
from gemji.errors import BadInput
from gemji.history import bug_report
from gemji.history.log_format import LoggedGame
from gemji.history.log_writer import LogWriter
from gemji.live.announcer import Announcer
from gemji.live.devices import open_devices
from gemji.live.options import WatchOptions
from referee.verdicts import Verdict
from referee.view import View

LONGEST_WAIT_SECONDS = 6.0
"""Nobody wants to sit through the players' thinking again."""


def replay(report: Path, run: WatchOptions) -> None:
    if run.resume:
        raise BadInput("A report is replayed from its start. Leave out --resume.")
    play_back(bug_report.unpack(report), run)


def play_back(game: LoggedGame, run: WatchOptions) -> None:
    moments = list(_moments(game))
    if run.log:
        with closing(LogWriter(paths.games_folder(), run.log)) as log_writer:
            log_writer.start()
            log_writer.write(game.events)
    requests: SimpleQueue[PlayerRequest] = SimpleQueue()
    with open_devices(run.settings, run.batch, requests.put) as devices:
        announcer = Announcer(devices.listeners, run.settings.speech)
        before = moments[0][0]
        for seconds, verdicts, view in moments:
            if not run.batch and _told_to_quit(requests, seconds - before):
                devices.hush()
                return
            announcer.verdicts(seconds, verdicts, game.events[0]["game"], view)
            before = seconds


def _moments(game: LoggedGame) -> Iterator[tuple[float, list[Verdict], View]]:
    entered = ((seconds, verdict, history.view()) for seconds, verdict, history in game.replayed())
    for seconds, group in itertools.groupby(entered, key=lambda each: each[0]):
        _, verdicts, views = zip(*group, strict=True)
        yield seconds, list(verdicts), views[-1]


def _told_to_quit(requests: SimpleQueue[PlayerRequest], wait_seconds: float) -> bool:
    until = time.monotonic() + min(wait_seconds, LONGEST_WAIT_SECONDS)
    with suppress(Empty):
        while requests.get(timeout=max(0, until - time.monotonic())) is not Action.QUIT:
            pass
        return True
    return False
