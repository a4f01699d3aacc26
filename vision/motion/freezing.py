"""Tells a camera that repeats one picture from one that looks at a still table."""

import math
from collections import deque

import cv2

from vision.frames import Frame, Picture

FROZEN_SECONDS = 20.0
SAMPLE_SECONDS = 1.0
SAMPLE_STEP_PIXELS = 12
KEY_FRAMES, KEY_FRAME_LEVELS = 2, 12
"""A live sensor's noise never repeats. A frozen picture changes only, and slightly, when it is
compressed afresh, which may happen so often in that time."""


class FreezeDetector:
    def __init__(self) -> None:
        self._sample: Picture | None = None
        self._sampled_at = self._moved_at = -math.inf
        self._flickers: deque[float] = deque([-math.inf], KEY_FRAMES + 1)

    def see(self, frame: Frame) -> bool:
        """Whether the picture is frozen. Cheap enough for every frame."""
        now = frame.seconds
        if not 0 <= now - self._sampled_at < SAMPLE_SECONDS:
            self._compare(frame.picture[::SAMPLE_STEP_PIXELS, ::SAMPLE_STEP_PIXELS].copy(), now)
        return now - max(self._moved_at, self._flickers[0]) >= FROZEN_SECONDS

    def _compare(self, sample: Picture, now: float) -> None:
        before, self._sample, self._sampled_at = self._sample, sample, now
        is_covered = (sample == sample[0, 0]).all()
        if before is None or before.shape != sample.shape or is_covered:
            self._moved_at = now
            return
        change = cv2.norm(sample, before, cv2.NORM_INF)
        if change > KEY_FRAME_LEVELS:
            self._moved_at = now
        elif change:
            self._flickers.append(now)
