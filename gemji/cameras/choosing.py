"""From what the user typed to a source."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gemji.cameras.film import Film
from gemji.cameras.labels import ADDRESS, safe_label
from gemji.cameras.live import Camera, Live
from gemji.cameras.pi import NoPiCamera, PiCamera
from gemji.cameras.source import Source
from gemji.cameras.webcam import Webcam, first_webcam
from gemji.errors import BadInput
from vision.frames import GLANCE_SECONDS

_CAMERA = re.compile(r"(?P<kind>pi|picamera2?|webcam)(?::(?P<number>\d{1,3}))?", re.IGNORECASE)
SCHEMES = ("rtsp", "rtsps", "http", "https")
_FILM_SUFFIXES = frozenset({".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm"})


def open_source(
    name: str | None,
    *,
    start: float = 0.0,
    mains_hertz: int = 0,
    wait: bool = False,
    aiming: bool = False,
    thinned: bool = False,
) -> Source:
    """Opens a source, or raises BadInput. With no name, or `auto`, the first camera.

    A file goes on from `start` seconds, and a live source's clock begins there. With `wait`, a
    missing camera stalls instead of raising. With `aiming`, a Pi camera stays on automatic.
    With `thinned`, a film gives only the frames that will be looked at, as a webcam always does.
    """
    pi_camera = partial(PiCamera, mains_hertz=mains_hertz, aiming=aiming)
    if not name or name == "auto":
        return Live("the first camera", partial(_first_camera, pi_camera), start, wait)
    if os.path.isfile(name) or os.path.isdir(name):  # noqa: PTH112, PTH113 (Path's can raise)
        return _stored(Path(name), start, GLANCE_SECONDS if thinned else 0.0)
    return Live(safe_label(name), _connector(name.strip(), pi_camera), start, wait)


def _stored(path: Path, start: float, gap: float) -> Source:
    if path.is_file() and path.suffix.lower() in _FILM_SUFFIXES:
        return Film(path, start, gap)
    # Imported late, to spare a film the time and memory that Pillow takes.
    from gemji.cameras.folder import Pictures, pictures_in
    from gemji.cameras.picture_files import SUFFIXES

    if path.is_dir():
        return Pictures(str(path), pictures_in(path), start)
    if path.suffix.lower() in SUFFIXES:
        return Pictures(str(path), [path], start)
    return Film(path, start, gap)


def _connector(name: str, pi_camera: Callable[[int], Camera]) -> Callable[[], Camera]:
    if address := ADDRESS.fullmatch(name):
        scheme = address["scheme"].lower()
        if scheme not in SCHEMES:
            raise BadInput(f"Cannot watch {safe_label(name)}. Give an rtsp:// or http:// address.")
        from gemji.cameras.stream import Stream  # Late, to spare a camera the memory of PyAV.

        return partial(Stream, f"{scheme}://{address['rest']}")
    if camera := _CAMERA.fullmatch(f"webcam:{name}" if name.isdecimal() else name):
        if camera["kind"].lower() != "webcam":
            return partial(pi_camera, int(camera["number"] or 0))
        return partial(Webcam, int(camera["number"])) if camera["number"] else _first_webcam
    if name.startswith("/dev/"):
        return partial(Webcam, Path(name))
    raise BadInput(
        f"There is no file or folder {safe_label(name)}. Give a film, a folder of pictures,"
        " a stream's whole address, `webcam` or `picamera`."
    )


def _first_webcam() -> Camera:
    device = first_webcam()
    if device is None:
        raise BadInput("No webcam was found. Plug one in, or name another source.")
    return Webcam(device)


def _first_camera(pi_camera: Callable[[int], Camera]) -> Camera:
    try:
        return pi_camera(0)
    except BadInput as error:
        if (device := first_webcam()) is not None:
            return Webcam(device)
        if not isinstance(error, NoPiCamera):
            raise
    raise BadInput(
        "No camera was found. Plug in a webcam, or name a film, a folder of pictures or a"
        " stream; on a Pi, name `picamera` to learn why its camera is missing."
    )
