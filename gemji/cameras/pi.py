"""A Raspberry Pi camera module, through picamera2."""

import importlib
import logging
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gemji.cameras.capture import FRAME_LIMIT_SECONDS
from gemji.cameras.pi_settling import Settling
from gemji.errors import BadInput
from vision.frames import Picture

DMA_HEAPS = Path("/dev/dma_heap")
NARROWEST_PIXELS, WIDEST_PIXELS = 1280, 1600
WIDTH_STEP_PIXELS = 64
"""Rows of such a width need no padding on a Pi 4 or 5."""
WHOLE_FIELD = 0.97
"""Of the sensor's area: binned modes lose a few rows."""
FRAME_MICROSECONDS = (66_666, 100_000)
"""15 frames a second, or 10 in a dim room. Video is otherwise locked to 30."""
FLICKER_MANUAL = 1
TO_BGR = {
    # libcamera names a format by its bits from high to low, the reverse of the bytes.
    "RGB888": None,
    "BGR888": cv2.COLOR_RGB2BGR,
    "XBGR8888": cv2.COLOR_RGBA2BGR,
    "XRGB8888": cv2.COLOR_BGRA2BGR,
    "YUV420": cv2.COLOR_YUV2BGR_I420,
    "NV12": cv2.COLOR_YUV2BGR_NV12,
    "NV21": cv2.COLOR_YUV2BGR_NV21,
}
LISTING_PATIENCE_S = 30
MOST_ERRORS = 3
_LISTING = "import picamera2; picamera2.Picamera2.global_camera_info()"
_LOGGED_ERROR = re.compile(r" (?:ERROR|FATAL) \S+ \S+:\d+ (.+)")


class NoPiCamera(BadInput):
    """None is fitted, or picamera2 is not installed: a webcam may do instead."""


class PiCamera:
    def __init__(self, number: int = 0, mains_hertz: int = 0, aiming: bool = False) -> None:
        self._camera, model = _opened(number)
        self.label = f"Pi camera {number} ({model})"
        try:
            self._camera.configure(_configuration(self._camera, mains_hertz))
            # What was asked for may have been changed without a word.
            self._stream = self._camera.camera_configuration()["main"]
            if self._stream["format"] not in TO_BGR:
                raise RuntimeError(f"it gives only {self._stream['format']}")
            self._camera.start()
            self._settling = Settling(self._camera, self._capture, hold=not aiming)
        except (RuntimeError, OSError) as error:
            self.close()
            raise BadInput(
                f"{self.label} would not start: {_root_cause(error)}. Try it with `rpicam-hello`."
            ) from None

    def read(self) -> Picture:
        try:
            return self._settling.steady_picture()
        except (RuntimeError, OSError):  # TimeoutError is an OSError.
            raise BadInput(
                f"No picture comes from {self.label}. Switch off, then press both ends of the"
                " ribbon cable home, or try a shorter one."
            ) from None

    def settle_again(self) -> None:
        self._settling.settle_again()

    def expose_less(self) -> None:
        self._settling.expose_less()

    def close(self) -> None:
        with suppress(RuntimeError, OSError):
            # Stopping queues behind any capture that timed out, and would wait for ever.
            self._camera.cancel_all_and_flush()
            self._camera.close()

    def _capture(self) -> tuple[Picture, dict[str, Any]]:
        # Without a limit, a loose ribbon blocks here for ever and raises nothing.
        with self._camera.captured_request(wait=float(FRAME_LIMIT_SECONDS)) as request:
            pixels, metadata = request.make_array("main"), request.get_metadata()
        if (conversion := TO_BGR[self._stream["format"]]) is not None:
            pixels = cv2.cvtColor(pixels, conversion)
        width, height = self._stream["size"]
        return np.ascontiguousarray(pixels[:height, :width]), metadata


def libcamera_errors() -> str:
    """What it complains of while it looks for cameras, such as a helper that may not start.

    In a process of its own, since libcamera reads its log level only once.
    """
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-c", _LISTING],
            capture_output=True,
            timeout=LISTING_PATIENCE_S,
            env={**os.environ, "LIBCAMERA_LOG_LEVELS": "*:ERROR", "LIBCAMERA_LOG_NO_COLOR": "1"},
        )
    except subprocess.TimeoutExpired:
        return "nothing, and hangs."
    errors = _LOGGED_ERROR.findall(trial.stderr.decode(errors="replace"))
    return "; ".join(list(dict.fromkeys(errors))[:MOST_ERRORS])


def _library() -> Any:
    # Their complaints reach the user as one line of ours.
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:FATAL")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)
    try:
        return importlib.import_module("picamera2")
    except (ImportError, ValueError, AttributeError, OSError, RuntimeError) as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            raise NoPiCamera(
                "picamera2 is not installed. Run `sudo apt install python3-picamera2`, and make"
                " the environment with `--system-site-packages`."
            ) from None
        cure = (
            "Run `pip install 'numpy<2' opencv-python-headless==4.11.0.86`"
            if "numpy" in str(error)
            else "Take it from apt (python3-picamera2), not from pip"
        )
        raise BadInput(f"picamera2 does not load: {_root_cause(error)}. {cure}.") from None


def _opened(number: int) -> tuple[Any, str]:
    camera_class = _library().Picamera2
    try:
        # libcamera lists webcams too, after the modules; OpenCV handles those better.
        modules = [info for info in camera_class.global_camera_info() if "/usb" not in info["Id"]]
        if number < len(modules):
            return _constructed(camera_class, number), modules[number]["Model"]
    except IndexError:
        pass  # How older releases say that there is no camera.
    except (RuntimeError, OSError) as error:
        _check_access()
        raise BadInput(
            f"The Pi camera would not open: {_root_cause(error)}. Stop whatever else uses it,"
            " such as the gemji service."
        ) from None
    _check_access()
    raise NoPiCamera(
        f"There is no Pi camera {number}. Switch off and check the ribbon cable;"
        " `rpicam-hello --list-cameras` should list it."
    )


def _constructed(camera_class: Any, number: int) -> Any:
    """A failed constructor leaks a pipe, and waiting for a busy camera would use up all files."""
    camera = camera_class.__new__(camera_class)
    try:
        camera.__init__(number)
    except RuntimeError:
        if hasattr(camera, "notifyme_w") and not camera.is_open:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


def _check_access() -> None:
    """Without access to these, a fitted camera looks like none."""
    heaps = list(DMA_HEAPS.glob("*"))
    if heaps and not any(os.access(heap, os.R_OK | os.W_OK) for heap in heaps):
        raise BadInput(f"This user may not open {DMA_HEAPS}. Add the user to the group `video`.")


def _root_cause(error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    return " ".join(str(error).split()).rstrip(".")


def _configuration(camera: Any, mains_hertz: int) -> Any:
    mode = _whole_field_mode(camera.sensor_modes)
    sensor_width, sensor_height = mode["size"] if mode else camera.sensor_resolution
    width = min(sensor_width, WIDEST_PIXELS) // WIDTH_STEP_PIXELS * WIDTH_STEP_PIXELS
    height = round(width * sensor_height / sensor_width / 2) * 2
    wanted: dict[str, object] = {"FrameDurationLimits": FRAME_MICROSECONDS}
    if mains_hertz:
        wanted["AeFlickerMode"] = FLICKER_MANUAL
        wanted["AeFlickerPeriod"] = round(1e6 / (2 * mains_hertz))  # Lamps peak twice a cycle.
    return camera.create_video_configuration(
        main={"size": (width, height), "format": "RGB888"},
        # Left to itself, picamera2 picks a mode by size alone, and most of those are cropped.
        sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]} if mode else {},
        controls={name: value for name, value in wanted.items() if name in camera.camera_controls},
        buffer_count=4,
    )


def _whole_field_mode(modes: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The smallest that sees everything in enough detail: binning halves the noise."""

    def area(mode: dict[str, Any]) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    raw = [mode for mode in modes if "crop_limits" in mode]
    whole = [mode for mode in raw if area(mode) >= WHOLE_FIELD * max(map(area, raw))]
    whole.sort(key=lambda mode: (mode["size"], -mode["bit_depth"]))
    detailed = (mode for mode in whole if mode["size"][0] >= NARROWEST_PIXELS)
    return next(detailed, whole[-1] if whole else None)
