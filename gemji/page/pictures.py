"""The camera's view for the page. Nothing is encoded or read until a viewer asks."""

import base64
import threading
import time
from collections.abc import Callable

import cv2

from calibration.lens import Lens
from gemji.live.snapshot import Snapshot
from gemji.page.to_json import Json
from gemji.setup.aiming import guidance
from referee.pieces import Cell
from vision.frames import Picture

LONGEST_SIDE_PIXELS = 800
JPEG_QUALITY = 75
PICTURE_SECONDS, ADVICE_SECONDS = 0.2, 1.5
"""However many ask, each is made no more often than this."""


class Shared:
    """An answer that all viewers share while it is fresh."""

    def __init__(self, fresh_seconds: float) -> None:
        self._fresh_seconds = fresh_seconds
        self._lock = threading.Lock()
        self._answer: Json = {}
        self._until = 0.0

    def get(self, make: Callable[[], Json]) -> Json:
        with self._lock:
            if time.monotonic() >= self._until:
                self._answer = make()
                self._until = time.monotonic() + self._fresh_seconds
            return self._answer


def picture_shape(snapshot: Snapshot, cells: list[Cell], lens: Lens | None) -> Json:
    """With the outline of each of the game's `cells`, in pixels of the whole picture."""
    if snapshot.picture is None:
        return {}
    picture = lens.straighten(snapshot.picture) if lens else snapshot.picture
    grid, placement, outlines = snapshot.grid, snapshot.placement, []
    if grid and placement:
        outlines = [
            {"at": list(cell), "corners": grid.outline(placement.to_camera(cell)).round(1).tolist()}
            for cell in cells
        ]
    return {"picture": _data_url(picture), "size": picture.shape[1::-1], "cells": outlines}


def advice_shape(picture: Picture | None, lens: Lens | None) -> Json:
    if picture is None:
        return {"summary": "No picture.", "advice": ["Check the camera's cable."]}
    summary, advice = guidance(picture, lens)
    return {"summary": summary, "advice": advice}


def _data_url(picture: Picture) -> str:
    scale = min(1, LONGEST_SIDE_PIXELS / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()
