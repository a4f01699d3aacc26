"""A small picture of each move, foul, correction and result, kept beside the log."""

from __future__ import annotations

import re
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gemji.history.log_format import saved_games
from referee.verdicts import Corrected, Finished, Fouled, Moved, TookBack

if TYPE_CHECKING:
    from vision.frames import Picture

PICTURED = Moved | Fouled | Corrected | TookBack | Finished
LONGEST_SIDE_PIXELS = 960
ROUTINE_SIDE_PIXELS = 640
"""For a legal move, of which there are many."""
JPEG_QUALITY = 70
_OURS = re.compile(r"\d{8}\.\d{3}\.jpg")


def pictures_folder(log: Path) -> Path:
    return log.with_name(f"{log.name}.pictures")


def picture_path(log: Path, seconds: float) -> Path:
    """Named by the `t` of its event. Nothing is drawn on it, so `gemji read` can read it again."""
    return pictures_folder(log) / f"{seconds:012.3f}.jpg"


class PictureKeeper:
    """It measures the disk once a game, as a Pi takes too long to do so at every move."""

    def __init__(self) -> None:
        self._log: Path | None = None
        self._kept: deque[tuple[Path, int]] = deque()
        """Each with its size, oldest first."""

    def keep(
        self, picture: Picture, log: Path, seconds: float, cap_bytes: int, routine: bool = False
    ) -> None:
        """The log has already told of a disk that is full, so a failure here is silent."""
        if not cap_bytes or not log.is_file():
            return
        path = picture_path(log, seconds)
        with suppress(OSError):
            if log != self._log:
                self._kept, self._log = deque(_sharing_the_cap(log)), log
            jpeg = small_jpeg(picture, ROUTINE_SIDE_PIXELS if routine else LONGEST_SIDE_PIXELS)
            self._make_room(cap_bytes - len(jpeg))
            if len(jpeg) <= cap_bytes:
                path.parent.mkdir(exist_ok=True)
                try:
                    self._kept.append((path, path.write_bytes(jpeg)))
                except OSError:
                    path.unlink()

    def _make_room(self, room_bytes: int) -> None:
        used_bytes = sum(size for _, size in self._kept)
        while self._kept and used_bytes > room_bytes:
            oldest, size = self._kept.popleft()
            oldest.unlink(missing_ok=True)
            used_bytes -= size
            with suppress(OSError):  # It holds others yet.
                oldest.parent.rmdir()


def small_jpeg(picture: Picture, longest_side_pixels: int) -> bytes:
    import cv2

    scale = min(1, longest_side_pixels / max(picture.shape[:2]))
    # Averaging is slow but for whole ratios, and is needed only from a half down.
    method = cv2.INTER_AREA if scale <= 0.5 else cv2.INTER_LINEAR
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _sharing_the_cap(log: Path) -> list[tuple[Path, int]]:
    """Numbered games share one cap; a log that the user named has a cap of its own."""
    numbered = saved_games(log.parent)
    folders = map(pictures_folder, numbered if log in numbered else [log])
    paths = (path for folder in folders for path in sorted(folder.glob("*.jpg")))
    return [(path, path.stat().st_size) for path in paths if _OURS.fullmatch(path.name)]
