"""A phone's or a network camera's RTSP or MJPEG stream.

It is read with PyAV, as OpenCV would stretch each picture to the shape of the first.
"""

import time
from typing import cast

import av

from gemji.cameras.capture import FRAME_LIMIT_SECONDS
from gemji.cameras.labels import safe_label
from gemji.cameras.pace import Pace
from gemji.errors import BadInput
from vision.frames import Picture

OPEN_LIMIT_SECONDS = 8
"""FFmpeg may listen to a stream for five before it gives the first frame."""
MOST_DAMAGED_PACKETS = 100
"""In a row."""


class Stream:
    def __init__(self, address: str) -> None:
        self.label = safe_label(address)
        limits = OPEN_LIMIT_SECONDS, FRAME_LIMIT_SECONDS
        try:
            self._container = av.open(address, options={"rtsp_flags": "prefer_tcp"}, timeout=limits)
        except (av.FFmpegError, ValueError):
            raise self._silence() from None  # FFmpeg's words hold the password.
        if not self._container.streams.video:
            self.close()
            raise self._silence()
        video = self._container.streams.video[0]
        video.codec_context.thread_count = 1  # Each further thread holds a frame back.
        self._stands_alone = video.codec_context.codec.intra_only
        self._packets = self._container.demux(video)
        self.pace = Pace()

    def read(self) -> Picture:
        """Unpacks only the frames that will be looked at."""
        damaged = 0
        while damaged < MOST_DAMAGED_PACKETS and (packet := self._next_packet()):
            is_due = self.pace.wants(now := time.monotonic())
            if self._stands_alone and not is_due:
                continue
            try:
                frames = packet.decode()
            except av.FFmpegError:
                damaged += 1
                continue
            if is_due and frames:
                self.pace.took(now)
                return cast(Picture, frames[-1].to_ndarray(format="bgr24"))
        raise self._silence()

    def close(self) -> None:
        self._container.close()

    def _next_packet(self) -> "av.Packet[av.VideoStream] | None":
        try:
            return next((packet for packet in self._packets if packet.size), None)
        except av.FFmpegError:
            return None

    def _silence(self) -> BadInput:
        return BadInput(
            f"No video comes from {self.label}. Check that the camera is on and streaming,"
            " and check the address and password."
        )
