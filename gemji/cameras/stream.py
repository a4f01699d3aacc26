"""A phone's or a network camera's RTSP or MJPEG stream."""

import cv2

from gemji.cameras.capture import FRAME_LIMIT_SECONDS, Thinned, open_capture
from gemji.cameras.labels import safe_label
from gemji.errors import BadInput
from vision.frames import Picture

SCHEMES = ("rtsp", "rtsps", "http", "https")
OPEN_LIMIT_SECONDS = 8
"""FFmpeg may listen to a stream for five before it gives the first frame."""


class Stream:
    def __init__(self, address: str) -> None:
        self.label = safe_label(address)
        limits = {
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: OPEN_LIMIT_SECONDS * 1000,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: FRAME_LIMIT_SECONDS * 1000,
            cv2.CAP_PROP_N_THREADS: 1,  # Each further thread holds a frame back.
        }
        self._capture = open_capture(address, cv2.CAP_FFMPEG, limits)
        self._frames = Thinned(self._capture)

    def read(self) -> Picture:
        picture = self._frames.next_picture()
        if picture is None:
            raise BadInput(
                f"No video comes from {self.label}. Check that the camera is on and streaming,"
                " and check the address and password."
            )
        return picture

    def close(self) -> None:
        self._capture.release()
