"""The referee with its page, on loopback, watching a film that the test winds on."""

import socket
import threading
import time
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from gemji.config import paths
from gemji.config.settings import Settings
from gemji.history import log_format
from gemji.live import run
from gemji.live.options import WatchOptions
from referee.events import to_event
from referee.following import Choices
from referee.judging import judge_record
from referee.records import parse_record
from vision.frames import Frame

PATIENCE_SECONDS = 120
MAZE = """game: maze
map: 3233432 / 2342132 / 3344321 / 3443113 / 1314223 / 2214343 / 1434431
wall b5; wall g6; wall c3; wall e4; wall d6; wall d2
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def save_record(record, number=1, names=()):
    """As a saved game."""
    events = [to_event(verdict) for _, verdict in judge_record(parse_record(record))]
    opening = {"type": "game", "format": 1, "started": "2026-12-25T18:02:11+01:00"}
    events[0] = opening | events[0] | {"names": list(names)}
    path = paths.games_folder() / f"{number:05}-2026-12-25-{events[0]['game']}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(log_format.as_text(events))
    return path


class Reel:
    """Gives the loop every frame while `going()`, so that a slow machine loses none."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.going = lambda: False
        self.started, self.stopping = threading.Event(), threading.Event()

    def frames(self, source):
        for frame in source:
            yield Frame(frame.picture, frame.seconds)
            self.started.set()
            yield from self._while(lambda: not self.going())
            if self.stopping.is_set():
                return
        yield from self._while(lambda: True)

    def _while(self, waiting):
        while waiting() and not self.stopping.is_set():
            time.sleep(0.03)
            yield None


@contextmanager
def served(film, open_watcher, port=None, resume=False, game=None, open_reel=Reel, **settings):
    port = port or free_port()
    reel = open_reel(port)
    settings = Settings(source=str(film), speaker="none", page_port=port, **settings)

    @contextmanager
    def sights(source, batch):
        with source:
            yield reel.frames(source)

    options = WatchOptions(settings, Choices(game), resume=resume)
    thread = threading.Thread(target=run.referee_table, args=(options, open_watcher))
    # Only the main thread may handle signals.
    with (
        patch.object(run, "_sights", sights),
        patch.object(run, "_quitting_on_sigterm", nullcontext),
    ):
        thread.start()
        try:
            assert reel.started.wait(PATIENCE_SECONDS)
            yield reel
        finally:
            reel.stopping.set()
            thread.join()
