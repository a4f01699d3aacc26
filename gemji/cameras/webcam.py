"""A USB or built-in camera."""

import os
import sys
from pathlib import Path

import cv2

from gemji.cameras.capture import next_picture, open_capture
from gemji.cameras.pace import Pace
from gemji.errors import BadInput
from vision.frames import Picture

DEVICES = Path("/dev")
DESCRIPTIONS = Path("/sys/class/video4linux")
WANTED_WIDTH, WANTED_HEIGHT = 1280, 720
WANTED_FRAMES_A_SECOND = 15
ON_LINUX = sys.platform == "linux"


class Webcam:
    def __init__(self, device: Path | int) -> None:
        if isinstance(device, int) and ON_LINUX:
            device = DEVICES / f"video{device}"
        if isinstance(device, int):
            self.label = f"webcam {device}"
            self._capture = open_capture(device, cv2.CAP_ANY, {})
        else:
            self.label = str(device)
            _check_access(device)
            self._capture = open_capture(str(device), cv2.CAP_V4L2, {})
        # Uncompressed video, which OpenCV prefers, fits USB 2 only when small or slow.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WIDTH)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_HEIGHT)
        self._capture.set(cv2.CAP_PROP_FPS, WANTED_FRAMES_A_SECOND)
        self.pace = Pace()

    def read(self) -> Picture:
        # Many webcams send a broken frame now and then, the first above all.
        for _ in range(2):
            if (picture := next_picture(self._capture, self.pace)) is not None:
                return picture
        raise BadInput(
            f"No picture comes from {self.label}. Check its cable, and close any other program"
            " that uses it."
        )

    def close(self) -> None:
        self._capture.release()


def first_webcam() -> Path | int | None:
    """Looked up on every opening, since a webcam plugged in again may get another number."""
    if not ON_LINUX:
        return 0
    # A Pi lists its codecs and its ribbon port as video devices too, but never under USB.
    # Of a webcam's own devices, the lowest gives the pictures.
    numbers = [
        int(description.name.removeprefix("video"))
        for description in DESCRIPTIONS.glob("video[0-9]*")
        if any(part.startswith(("usb", "virtual")) for part in description.resolve().parts)
    ]
    return DEVICES / f"video{min(numbers)}" if numbers else None


def _check_access(device: Path) -> None:
    if not device.exists():
        raise BadInput(f"There is no camera at {device}. Plug it in, or name another source.")
    if not os.access(device, os.R_OK | os.W_OK):
        raise BadInput(f"This user may not open {device}. Add the user to the group `video`.")
