"""Writing the log, so that each line is on disk before its verdict is spoken."""

import errno
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from io import FileIO
from pathlib import Path

from gemji.config import files
from gemji.config.encoding import decode
from gemji.errors import BadInput, cause_of, warn
from gemji.history.log_format import (
    LoggedGame,
    as_text,
    counter_of,
    intact,
    read_last_game,
    read_log,
    read_tail,
    saved_games,
)
from referee.events import Event


class LogFile:
    """Lines that the disk refuses are kept, and go out with the next ones."""

    def __init__(self, path: Path, *, maybe_torn: bool = False) -> None:
        self.path = path
        self._maybe_torn = maybe_torn
        self.unsaved = b""
        self._file: FileIO | None = None

    def append(self, events: Iterable[Event]) -> None:
        """Raises OSError, with no half line left behind, if the lines are not on disk."""
        self.unsaved += as_text(events).encode()
        if self._maybe_torn:
            self.mend()
        file = self.open()
        size = os.fstat(file.fileno()).st_size
        try:
            written = 0
            while written < len(self.unsaved):
                written += file.write(self.unsaved[written:])
            _sync(file)
        except OSError:
            with suppress(OSError):
                file.truncate(size)
            raise
        self.unsaved = b""

    def open(self) -> FileIO:
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            file = FileIO(self.path, "a")
            if self.path.is_file() and not _lock(file):
                file.close()
                raise BlockingIOError(errno.EAGAIN, "another referee is writing to it")
            files.sync_folder(self.path.parent)
            self._file = file
        return self._file

    def mend(self) -> None:
        """Makes the file fit to add to: no torn line, and UTF-8 if an editor changed that."""
        tail = read_tail(self.path)
        sound = intact(decode(tail.content, self.path)).encode()
        file = self.open()
        if tail.content.startswith(sound):
            file.truncate(tail.offset + len(sound))
        else:
            self.close()
            files.save(self.path, intact(read_log(self.path)).encode())
        self._maybe_torn = False

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


def _sync(file: FileIO) -> None:
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # A pipe has nothing to sync.
            raise


def _lock(file: FileIO) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


class LogWriter:
    """Where a run's events go: one named file, or a new file in `folder` for each game."""

    def __init__(self, folder: Path, named: Path | None = None) -> None:
        self.failing = False
        self.listeners: list[Callable[[list[Event]], None]] = []
        """Each is given the events once they are written, and must return at once."""
        self._game_begun = False
        self.folder, self.named = folder, named
        self._files = [LogFile(named)] if named else []

    @property
    def path(self) -> Path | None:
        return self._files[-1].path if self._files else None

    def start(self, *, resuming: bool = False) -> None:
        """Refuses a named file that cannot be written, or that holds something.

        When `resuming`, all that it can hold is a torn first line.
        """
        if self.named is None:
            return
        if self.named.is_file() and self.named.stat().st_size:
            if resuming:
                self._files = [LogFile(self.named, maybe_torn=True)]
                return
            raise BadInput(
                f"{self.named} already holds something. "
                "Add --resume to carry on its last game, or name another file."
            )
        try:
            self._files[0].open()
        except OSError as error:
            raise BadInput(
                f"Cannot write {self.named}: {cause_of(error)}. Name another file."
            ) from error

    def last_game(self) -> LoggedGame | None:
        """The game that `carry_on` would add to. Changes nothing."""
        for path in [self.named] if self.named else saved_games(self.folder)[::-1]:
            if path.is_file() and (game := read_last_game(path)):
                return game
        return None

    def carry_on(self, path: Path) -> None:
        self._files = [LogFile(path, maybe_torn=True)]
        self._game_begun = True
        try:
            self._files[0].mend()
        except BlockingIOError as error:
            raise BadInput(f"{path} is in use by another referee. Stop that one first.") from error
        except (OSError, BadInput) as error:
            self._fail(error)

    def write(self, events: Iterable[Event]) -> None:
        """Never raises, since a game matters more than its log: see `failing`.

        Events from before the first game belong to no log, and are left out.
        """
        batches: dict[LogFile, list[Event]] = {file: [] for file in self._files}
        for event in events:
            if event["type"] == "game":
                self._game_begun = True
                if not self.named:
                    self._files.append(LogFile(self._next_path(event["game"])))
            if self._game_begun:
                batches.setdefault(self._files[-1], []).append(event)
        errors = []
        for file, batch in batches.items():
            try:
                file.append(batch)
            except (OSError, BadInput) as error:
                errors.append(error)
            for listener in self.listeners if batch else ():
                listener(batch)
        for finished in [file for file in self._files[:-1] if not file.unsaved]:
            finished.close()
            self._files.remove(finished)
        if errors:
            self._fail(errors[0])
        self.failing = bool(errors)

    def close(self) -> None:
        if self.failing:
            self.write([])
        for file in self._files:
            file.close()

    def _next_path(self, game: str) -> Path:
        known = [file.path for file in self._files]
        with suppress(OSError):
            known += saved_games(self.folder)
        counter = max(map(counter_of, known), default=0) + 1
        return self.folder / f"{counter:05}-{date.today()}-{game}.jsonl"

    def _fail(self, error: OSError | BadInput) -> None:
        cause = error if isinstance(error, OSError) else error.__cause__
        if not self.failing and isinstance(cause, OSError):
            warn(
                f"Cannot save to {self.path}: {cause_of(cause)}. Play goes on, "
                "and the moves will be saved as soon as the disk takes them."
            )
        self.failing = True
