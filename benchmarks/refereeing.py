"""Runs the whole referee on frames, in this process, and reads back its log."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from gemji.cameras import Source, open_source
from gemji.config.settings import Speech
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.loop import Loop
from gemji.live.watchers import plain_watcher
from referee.commands import Command
from referee.events import Event
from referee.following import Choices, Follower
from vision.frames import Frame


def read_log(log: Path) -> list[Event]:
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def refereed(
    frames: Iterable[Frame],
    follower: Follower | None = None,
    source: Source | None = None,
    expose_less: Callable[[], None] = lambda: None,
    pressed: Callable[[], Iterable[Command]] = tuple,
) -> list[Event]:
    """By default the referee is told nothing: not the game, nor how many play."""
    with TemporaryDirectory() as folder:
        log = Path(folder) / "game.jsonl"
        log_writer = LogWriter(log.parent, log)
        log_writer.start(resuming=False)
        follower, announcer = follower or Follower(Choices()), Announcer([], Speech.BRIEF)
        recorder = Recorder(log_writer, 0)
        loop = Loop(plain_watcher, follower, recorder, announcer, expose_less=expose_less)
        for frame in frames:
            loop.step(frame)
            for command in pressed():
                loop.obey(command)
            if source:
                source.resting = loop.resting
        log_writer.close()
        return read_log(log)


def refereed_film(
    film: Path, through: Callable[[Iterable[Frame]], Iterable[Frame]] = iter
) -> list[Event]:
    """On the frames that `gemji watch` would look at."""
    with open_source(str(film), thinned=True) as source:
        frames = (frame for frame in source if isinstance(frame, Frame))
        return refereed(through(frames), source=source)
