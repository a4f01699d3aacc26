"""A video file, upright and with the true time of each frame."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from gemji.cameras.capture import grabbed, open_capture, retrieved
from gemji.cameras.pace import Pace
from gemji.cameras.source import SameSize, Source
from gemji.errors import BadInput
from vision.frames import Frame

USUAL_FRAMES_A_SECOND = 25
MOST_DAMAGED_FRAMES = 100
"""In a row. OpenCV reports a damaged frame and the end of the film alike."""
SEEK_MARGIN_SECONDS = 1.0
TEXT_CODEC = int.from_bytes(b"ansi", "little")
"""FFmpeg will play a text file as a film of a terminal."""


class Film(Source):
    def __init__(self, path: Path, start: float = 0.0, gap: float = 0.0) -> None:
        """A frame that comes less than `gap` seconds after the last one given is passed over."""
        self.label = str(path)
        self._path = path
        self._start = start
        self._gap = gap
        self._capture = self._opened()
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._usual_gap = 1 / (rate if rate > 0 else USUAL_FRAMES_A_SECOND)
        frames = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.duration = frames * self._usual_gap if frames > 0 else None
        plays = self._advance() and retrieved(self._capture) is not None
        if not plays or self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            self.close()
            raise BadInput(
                f"{path} is not a film that can be played: it is empty, damaged or another kind"
                " of file. Give an H.264 or HEVC video, or a folder of pictures."
            )

    def __iter__(self) -> Iterator[Frame]:
        same_size, pace = SameSize(), Pace(self._gap)
        at_frame, seconds = self._seek(), -self._usual_gap
        while at_frame:
            # Some containers give no times, or none for their last frames.
            stamped = self._stamp()
            seconds = stamped if stamped > seconds else seconds + self._usual_gap
            pace.resting = self.resting
            is_wanted = seconds >= self._start and pace.wants(seconds)
            if is_wanted and (picture := retrieved(self._capture)) is not None:
                pace.took(seconds)
                yield self._frame(same_size(picture), seconds)
            at_frame = self._advance()

    def close(self) -> None:
        self._capture.release()

    def _opened(self) -> cv2.VideoCapture:
        try:
            with self._path.open("rb") as file:
                # Absolute, or FFmpeg takes `12:30.mp4` for an address.
                name = str(self._path.absolute())
                if os.fsencode(name) != name.encode(errors="replace"):
                    name = f"/dev/fd/{file.fileno()}"  # OpenCV takes only names in UTF-8.
                # More threads would cost more in all, and hold more frames in memory.
                return open_capture(name, cv2.CAP_FFMPEG, {cv2.CAP_PROP_N_THREADS: 1})
        except OSError as error:
            raise BadInput(f"Cannot open {self._path}: {error.strerror}. Check the file.") from None

    def _advance(self) -> bool:
        return any(grabbed(self._capture) for _ in range(MOST_DAMAGED_FRAMES))

    def _stamp(self) -> float:
        return self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    def _seek(self) -> bool:
        """To a frame no later than the start. OpenCV seeks by the mean rate, and can overshoot."""
        margin = SEEK_MARGIN_SECONDS
        if self._start <= margin:
            return True
        while margin < self._start:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, (self._start - margin) * 1000)
            if self._advance() and 0 < self._stamp() <= self._start:
                return True
            margin *= 4
        self.close()
        self._capture = self._opened()
        return self._advance()
