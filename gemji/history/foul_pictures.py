"""A small picture of each foul and correction, kept beside the log."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gemji.history.log_format import saved_games

if TYPE_CHECKING:
    from vision.frames import Picture

LONGEST_SIDE_PIXELS = 960
JPEG_QUALITY = 80
_OURS = re.compile(r"\d{8}\.\d{3}\.jpg")


def pictures_folder(log: Path) -> Path:
    return log.with_name(f"{log.name}.pictures")


def picture_path(log: Path, seconds: float) -> Path:
    """Named by the `t` of its event. Nothing is drawn on it, so `gemji read` can read it again."""
    return pictures_folder(log) / f"{seconds:012.3f}.jpg"


def keep(picture: Picture, log: Path, seconds: float, cap_bytes: int) -> None:
    """The log has already told of a disk that is full, so a failure here is silent."""
    if not cap_bytes or not log.is_file():
        return
    path = picture_path(log, seconds)
    with suppress(OSError):
        jpeg = _small_jpeg(picture)
        path.parent.mkdir(exist_ok=True)
        _make_room(log, cap_bytes - len(jpeg))
        if len(jpeg) <= cap_bytes:
            try:
                path.write_bytes(jpeg)
            except OSError:
                path.unlink()


def _small_jpeg(picture: Picture) -> bytes:
    import cv2

    scale = min(1, LONGEST_SIDE_PIXELS / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _make_room(log: Path, room_bytes: int) -> None:
    """Numbered games share one cap; a log that the user named has a cap of its own."""
    numbered = saved_games(log.parent)
    logs = numbered if log in numbered else [log]
    for folder in map(pictures_folder, reversed(logs)):
        for path in sorted(folder.glob("*.jpg"), reverse=True):
            if _OURS.fullmatch(path.name):
                room_bytes -= path.stat().st_size
                if room_bytes < 0:
                    path.unlink()
        if room_bytes < 0 and folder != pictures_folder(log):
            with suppress(OSError):
                folder.rmdir()
