"""The film in a report, as a source of frames."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import av

from gemji.cameras import Source
from gemji.errors import warn
from gemji.history.bug_report import FILM
from gemji.history.film_keeper import STILL_GAP_SECONDS
from gemji.history.kept_film import PART
from vision.frames import GLANCE_SECONDS, Frame, Picture

HELD_GAP_SECONDS = 0.1
LEFT_OUT_SECONDS = 0.3
"""After a longer gap, the frames between were all alike."""


class PackedFilm(Source):
    def __init__(self, report: Path) -> None:
        self.label = str(report)
        self._archive = zipfile.ZipFile(report)
        names = (name for name in self._archive.namelist() if name.startswith(FILM))
        parts = ((PART.fullmatch(name.removeprefix(FILM)), name) for name in names)
        self._parts = sorted((float(part["start"]), name) for part, name in parts if part)

    def __iter__(self) -> Iterator[Frame]:
        before: Frame | None = None
        for frame in self._kept_frames():
            if before is None or before.picture.shape != frame.picture.shape:
                yield (before := frame)
            elif frame.seconds > before.seconds:
                if frame.seconds - before.seconds > LEFT_OUT_SECONDS:
                    yield from _held(before, frame.seconds - GLANCE_SECONDS)
                yield (before := frame)

    def close(self) -> None:
        self._archive.close()

    def _kept_frames(self) -> Iterator[Frame]:
        for start, name in self._parts:
            try:
                with self._archive.open(name) as file, av.open(file, "r", "matroska") as part:
                    for frame in part.decode(video=0):
                        picture = cast(Picture, frame.to_ndarray(format="bgr24"))
                        yield Frame(picture, start + (frame.time or 0.0))
            except (av.FFmpegError, zipfile.BadZipFile, zlib.error, EOFError, IndexError):
                warn(f"The film in {self.label} is damaged after {start:.0f} s. Going on.")


def _held(frame: Frame, until: float) -> Iterator[Frame]:
    """Time must go on meanwhile, as some verdicts wait for it. A longer gap was a restart."""
    seconds = frame.seconds
    while (seconds := seconds + HELD_GAP_SECONDS) < min(until, frame.seconds + STILL_GAP_SECONDS):
        yield Frame(frame.picture, seconds)
