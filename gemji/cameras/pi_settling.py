"""Letting a Pi camera find its exposure, colour and focus, then holding them.

Left on automatic, all three would chase every hand, and the whole picture would seem to change.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from vision.frames import Picture

Metadata = dict[str, Any]

STEADY_FRAMES = 8
"""More than the few frames that new controls take to reach the sensor."""
STEADY_RATIO = 1.03
LONGEST_SETTLING_FRAMES = 40
LONGEST_FOCUS_FRAMES = 130
"""With nothing to lock on to, libcamera sweeps the lens for about a hundred."""
USUAL_LENS_POSITION = 1 / 0.6
"""In 1/metres. It is held over a bare table, since a lens left to search would follow hands."""
CHANGED_RATIO = 1.6
CHANGED_SECONDS = 3.0
"""The picture must be that much lighter or darker for this long: a reach is over sooner."""
STOPS_A_STEP, MOST_STOPS = 0.75, 2.25
NOISE_LEVELS = 8
"""Added to each brightness, so that noise in a dark room is no change."""
SAMPLE_STEP_PIXELS = 32
FOCUS_MANUAL, FOCUS_AUTO, FOCUS_CONTINUOUS = 0, 1, 2
START_SCAN = 0
SCANNING, FOCUSED = 1, 2


class Settling:
    def __init__(
        self, camera: Any, capture: Callable[[], tuple[Picture, Metadata]], hold: bool
    ) -> None:
        self._camera = camera
        self._capture = capture
        self._hold = hold
        self._offered = set(camera.camera_controls)
        self._held_brightness = 1.0
        self._usual_at = self._held_at = self._stops_less = 0.0
        self._lens_position = USUAL_LENS_POSITION
        self._is_due, self._is_burnt = True, False
        if not hold:
            self._set({"AfMode": FOCUS_CONTINUOUS})

    def settle_again(self) -> None:
        """Before the next picture. Any thread may ask."""
        self._is_due = True

    def expose_less(self) -> None:
        """Metered for a dark table, white tiles burn out. Any thread may ask."""
        self._is_burnt = "ExposureValue" in self._offered

    def steady_picture(self) -> Picture:
        """Takes a few seconds the first time, and when the room's light has changed."""
        picture, metadata = self._capture()
        if not self._hold:
            return picture
        # A complaint that comes at once is about a picture from before.
        burnt = self._is_burnt and _seconds(metadata) - self._held_at > CHANGED_SECONDS
        self._is_burnt = False
        if self._room_has_changed(picture, metadata):
            self._is_due, self._stops_less = True, 0.0
        if self._is_due:
            self._is_due = False
            self._hold_exposure()
            self._hold_focus()
        elif burnt and self._stops_less < MOST_STOPS:
            self._stops_less += STOPS_A_STEP
            self._hold_exposure()
        else:
            return picture
        picture, metadata = self._capture()
        self._held_brightness = _brightness(picture)
        self._usual_at = self._held_at = _seconds(metadata)
        return picture

    def _room_has_changed(self, picture: Picture, metadata: Metadata) -> bool:
        if abs(math.log(_brightness(picture) / self._held_brightness)) < math.log(CHANGED_RATIO):
            self._usual_at = _seconds(metadata)
        return _seconds(metadata) - self._usual_at > CHANGED_SECONDS

    def _hold_exposure(self) -> None:
        if not {"ExposureTime", "AnalogueGain"} <= self._offered:
            return
        automatic = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True}
        self._set(automatic | {"ExposureValue": -self._stops_less})
        recent: deque[float] = deque(maxlen=STEADY_FRAMES)
        for _ in range(LONGEST_SETTLING_FRAMES):
            _, metadata = self._capture()
            recent.append(metadata["ExposureTime"] * metadata["AnalogueGain"])
            if len(recent) == STEADY_FRAMES and max(recent) <= STEADY_RATIO * min(recent):
                break
        # The automatic exposure time is already a whole number of flickers, where it can be.
        self._set({name: metadata[name] for name in ("ExposureTime", "AnalogueGain")})
        if "ColourGains" in metadata:
            self._set({"AwbEnable": False, "ColourGains": metadata["ColourGains"]})

    def _hold_focus(self) -> None:
        if "AfMode" in self._offered:
            self._lens_position = self._sharp_position() or self._lens_position
            self._set({"AfMode": FOCUS_MANUAL, "LensPosition": self._lens_position})

    def _sharp_position(self) -> float | None:
        """Not by picamera2's `autofocus_cycle`, which breaks on a lens with no focus tuning."""
        self._set({"AfMode": FOCUS_AUTO, "AfTrigger": START_SCAN})
        has_begun = False
        for frame in range(LONGEST_FOCUS_FRAMES):
            _, metadata = self._capture()
            state = metadata.get("AfState")
            has_begun = has_begun or state == SCANNING
            # Until the trigger has reached the lens, the state is that of the last scan.
            if state != SCANNING and (has_begun or frame >= STEADY_FRAMES):
                return metadata.get("LensPosition") if state == FOCUSED else None
        return None

    def _set(self, controls: Metadata) -> None:
        """Leaves out what this camera lacks, which picamera2 would raise."""
        self._camera.set_controls({k: v for k, v in controls.items() if k in self._offered})


def _brightness(picture: Picture) -> float:
    return float(picture[::SAMPLE_STEP_PIXELS, ::SAMPLE_STEP_PIXELS].mean()) + NOISE_LEVELS


def _seconds(metadata: Metadata) -> float:
    return float(metadata["SensorTimestamp"]) / 1e9
