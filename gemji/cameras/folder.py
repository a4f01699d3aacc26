"""Pictures of a game, one after each move, played as a film."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gemji.cameras.picture_files import SUFFIXES, check_picture, load_picture
from gemji.cameras.source import SameSize, Source
from gemji.errors import BadInput
from vision.frames import Frame

SECONDS_A_PICTURE = 2.0
FRAMES_A_PICTURE = 10
"""Each picture is a settled view, so it is held until anything that waits for calm has seen it."""


class Pictures(Source):
    def __init__(self, label: str, paths: Sequence[Path], start: float = 0.0) -> None:
        for path in paths:
            check_picture(path)
        self.label = label
        self.duration = len(paths) * SECONDS_A_PICTURE
        self._paths = paths
        self._start = start

    def __iter__(self) -> Iterator[Frame]:
        same_size = SameSize()
        first = int(self._start / SECONDS_A_PICTURE)
        if first > 0:
            same_size(load_picture(self._paths[0]))  # A resumed game keeps its size of frame.
        for number, path in enumerate(self._paths[first:], first):
            picture = same_size(load_picture(path))
            for held in range(FRAMES_A_PICTURE):
                seconds = (number + held / FRAMES_A_PICTURE) * SECONDS_A_PICTURE
                if seconds >= self._start:
                    yield self._frame(picture, seconds)

    def close(self) -> None:
        """No file stays open between frames."""


def pictures_in(folder: Path) -> list[Path]:
    """In the order that people count, `2.jpg` before `10.jpg`, and without hidden files."""
    try:
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()
        ]
    except OSError as error:
        raise BadInput(f"Cannot open {folder}: {error.strerror}. Check the folder.") from None
    if not paths:
        raise BadInput(f"There are no pictures in {folder}. Give JPEG, PNG, WebP or HEIC files.")
    return sorted(paths, key=_counting_order)


def _counting_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
