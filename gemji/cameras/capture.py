"""OpenCV's video capture, made quiet and given time limits."""

import os
import time
from collections.abc import Mapping
from typing import Any, cast

import cv2

from gemji.cameras.pace import Pace
from vision.frames import Picture

FRAME_LIMIT_SECONDS = 2
"""How long any live source may take over one frame before it counts as stalled."""


def open_capture(target: str | int, backend: int, options: Mapping[int, int]) -> cv2.VideoCapture:
    # Both libraries write straight to the terminal, and quote addresses with their passwords.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    logger: Any = getattr(cv2.utils, "logging", cv2)  # It moved after OpenCV 4.11.
    logger.setLogLevel(0)
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(FRAME_LIMIT_SECONDS))
    capture = cv2.VideoCapture(target, backend, [n for pair in options.items() for n in pair])
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # Off by default in OpenCV 4.11.
    return capture


def grabbed(capture: cv2.VideoCapture) -> bool:
    """Moves on by a frame, without the cost of making a picture of it."""
    try:
        return capture.grab()
    except cv2.error:
        return False


def retrieved(capture: cv2.VideoCapture) -> Picture | None:
    """The picture of the frame that was grabbed last."""
    try:
        found, picture = capture.retrieve()
    except cv2.error:  # A webcam's empty JPEG is raised instead of reported.
        return None
    return cast(Picture, picture) if found else None


def next_picture(capture: cv2.VideoCapture, pace: Pace) -> Picture | None:
    """Of a live capture. It unpacks only the frames that will be looked at."""
    while grabbed(capture):
        if pace.wants(now := time.monotonic()):
            if (picture := retrieved(capture)) is not None:
                pace.took(now)
            return picture
    return None
