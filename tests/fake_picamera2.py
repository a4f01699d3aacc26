"""A stand-in for picamera2 0.3.38 that keeps its traps.

Where the real one would block for ever, this raises Hang. tests/libcamera/ runs the real library.
"""

from contextlib import contextmanager
from types import SimpleNamespace

import cv2
import numpy as np

SENSORS = {
    "imx219": {
        (640, 480): (1000, 752, 1280, 960),
        (1640, 1232): (0, 0, 3280, 2464),
        (1920, 1080): (680, 692, 1920, 1080),
        (3280, 2464): (0, 0, 3280, 2464),
    },
    "imx708": {
        (1536, 864): (768, 432, 3072, 1728),
        (2304, 1296): (0, 0, 4608, 2592),
        (4608, 2592): (0, 0, 4608, 2592),
    },
    "ov5647": {
        (640, 480): (16, 0, 2560, 1920),
        (1296, 972): (0, 0, 2592, 1944),
        (1920, 1080): (348, 434, 1928, 1080),
        (2592, 1944): (0, 0, 2592, 1944),
    },
}
EXPOSURE_CONTROLS = ("ExposureTime", "AnalogueGain", "ExposureValue", "AwbEnable", "ColourGains")
TIMING_CONTROLS = ("FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod")
FOCUS_CONTROLS = ("AfMode", "AfTrigger", "LensPosition")
IDLE, SCANNING, FOCUSED, FAILED = range(4)
CONTROL_DELAY_FRAMES = 4
SCENE_BGR = np.array([60, 100, 160])
RIGHT_EXPOSURE = 20_000
"""Microseconds times gain, at a light of 1."""


class Hang(BaseException):
    pass


class Rig:
    """The Pi and its room, which tests change as they go."""

    def __init__(self, model="imx708"):
        self.model = model
        self.cameras = [{"Model": model, "Id": f"/base/soc/i2c0mux/i2c@1/{model}@1a", "Num": 0}]
        self.offered = EXPOSURE_CONTROLS + TIMING_CONTROLS + FOCUS_CONTROLS * (model == "imx708")
        self.forced_format = None
        self.light = 1.0
        self.sharp_at = 1.8
        """The lens position that focuses; None for a bare table, "never" for a scan that hangs."""
        self.scan_frames = 12
        self.has_focus_tuning = True
        self.loose = self.busy = False
        self.opened = []

    def library(self):
        rig = self

        class Picamera2(_Picamera2):
            def __init__(self, number=0):
                super().__init__(rig, number)
                rig.opened.append(self)

            @staticmethod
            def global_camera_info():
                return rig.cameras

        return SimpleNamespace(Picamera2=Picamera2)


class _Picamera2:
    def __init__(self, rig, number):
        if number >= len(rig.cameras):
            raise RuntimeError(f"No camera number {number} found")
        if rig.busy or any(camera.is_open for camera in rig.opened):
            busy = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from busy
        self._rig = rig
        self._exposure = 5_000.0
        self._nanoseconds = self._scanned = 0
        self._focus_state = IDLE
        self._job_waiting = self._started = False
        self.is_open = True
        self.controls = {}
        self.camera_controls = dict.fromkeys(rig.offered, (None, None, None))
        self.sensor_resolution = max(SENSORS[rig.model])

    @property
    def sensor_modes(self):
        self._must_be_stopped()
        return [
            {"size": size, "crop_limits": crop, "bit_depth": 10}
            for size, crop in SENSORS[self._rig.model].items()
        ]

    def create_video_configuration(self, main, controls, sensor, buffer_count=6):
        locked = {"FrameDurationLimits": (33333, 33333)} if self._rig.offered else {}
        return {"main": dict(main), "controls": locked | controls, "sensor": sensor}

    def configure(self, configuration):
        self._must_be_stopped()
        main, modes = configuration["main"], SENSORS[self._rig.model]
        main["format"] = self._rig.forced_format or main["format"]
        smallest = min(size for size in modes if np.all(np.array(size) >= main["size"]))
        self.crop = modes[configuration["sensor"].get("output_size", smallest)]
        self._configuration = configuration
        self.set_controls(configuration["controls"])

    def camera_configuration(self):
        return self._configuration

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.controls |= controls
        if "AfTrigger" in controls:
            self._scanned = 0

    def start(self):
        self._started = True

    @contextmanager
    def captured_request(self, wait=None):
        self._wait_for(not self._rig.loose, wait)
        self._nanoseconds += self.controls.get("FrameDurationLimits", [33333])[0] * 1000
        held = self.controls.get("ExposureTime", 0) * self.controls.get("AnalogueGain", 0)
        wanted = RIGHT_EXPOSURE / self._rig.light * 2 ** self.controls.get("ExposureValue", 0)
        self._exposure = held or (self._exposure + wanted) / 2
        metadata = {"SensorTimestamp": self._nanoseconds}
        if self._rig.offered:
            metadata |= {"ExposureTime": round(self._exposure / 2), "AnalogueGain": 2.0}
            metadata |= {"ColourGains": (1.9, 1.6)}
        if "LensPosition" in self._rig.offered:
            metadata |= self._focus()
        yield SimpleNamespace(make_array=self._pixels, get_metadata=lambda: metadata)

    def _focus(self):
        """A trigger takes some frames to arrive, and meanwhile the last outcome is reported."""
        self._scanned += 1
        sharp_at = self._rig.sharp_at
        if self.controls.get("AfMode") == 1 and self._scanned > CONTROL_DELAY_FRAMES:
            if sharp_at == "never" or self._scanned < self._rig.scan_frames:
                self._focus_state = SCANNING
            else:
                self._focus_state = FOCUSED if sharp_at else FAILED
                self.controls["LensPosition"] = sharp_at or 1.0
        position = {"LensPosition": self.controls.get("LensPosition", 1.0)}
        return position | {"AfState": self._focus_state} if self._rig.has_focus_tuning else position

    def cancel_all_and_flush(self):
        self._job_waiting = False

    def close(self):
        if self._job_waiting:
            raise Hang("stop() queued behind a job that timed out")
        self.is_open = self._started = False

    def _must_be_stopped(self):
        if self._started:
            raise RuntimeError("Camera must be stopped before configuring")

    def _wait_for(self, comes, wait):
        if comes and self._started and not self._job_waiting:
            return
        if wait is None or wait is True:
            raise Hang("no time limit")
        self._job_waiting = True
        raise TimeoutError

    def _pixels(self, stream):
        main = self._configuration[stream]
        (width, height), layout = main["size"], main["format"]
        colour = np.clip(SCENE_BGR * self._rig.light * self._exposure / RIGHT_EXPOSURE, 0, 255)
        blue, green, red = colour
        if layout == "YUV420":
            padded = np.zeros((height, width + 64, 3), np.uint8)
            padded[:, :width] = colour
            return cv2.cvtColor(padded, cv2.COLOR_BGR2YUV_I420)
        pixel = {
            "RGB888": (blue, green, red),
            "BGR888": (red, green, blue),
            "XBGR8888": (red, green, blue, 255),
            "XRGB8888": (blue, green, red, 255),
        }[layout]
        return np.repeat(np.full((1, width, len(pixel)), pixel).astype(np.uint8), height, axis=0)
