"""An HDMI or DSI screen, through the Linux framebuffer.

luma's own driver for it ignores the padding at the end of each row, which shears the picture.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from gemji.displays.interface import Panel, PanelError

DESCRIPTIONS = Path("/sys/class/graphics")
DEVICES = Path("/dev")


def opener(which: str) -> Callable[[], Panel]:
    return partial(Framebuffer, which)


class Framebuffer:
    mode = "RGB"

    def __init__(self, which: str) -> None:
        """`which` is a number, or part of the driver's name, since numbers shift at plugging."""
        description = _find(which)
        self._device = DEVICES / description.name
        self.size = _visible_size(description)
        self._bits = int((description / "bits_per_pixel").read_text())
        self._row_bytes = int((description / "stride").read_text())
        if self._bits not in (16, 24, 32):
            raise PanelError(f"{self._device} has {self._bits} bits a pixel. Set 16, 24 or 32.")

    def display(self, image: Image.Image) -> None:
        width, height = self.size
        rows = np.zeros((height, self._row_bytes), np.uint8)
        packed = np.frombuffer(_packed(image, self._bits), np.uint8)
        rows[:, : width * self._bits // 8] = packed.reshape(height, -1)
        try:
            with self._device.open("r+b") as device:
                device.write(rows.tobytes())
        except PermissionError as error:
            raise PanelError(
                f"this user may not use {self._device}. Add it to the group video."
            ) from error

    def cleanup(self) -> None:
        self.display(Image.new("RGB", self.size))


def _find(which: str) -> Path:
    wanted = which.lower().removeprefix("/dev/").removeprefix("fb")
    for description in sorted(DESCRIPTIONS.glob("fb[0-9]*")):
        if wanted.isdecimal():
            if description.name == f"fb{wanted}":
                return description
        elif wanted in (description / "name").read_text().lower():
            return description
    missing = f"framebuffer {which}".strip()
    raise PanelError(f"there is no {missing}. Plug the screen in, then restart the machine.")


def _visible_size(description: Path) -> tuple[int, int]:
    """The virtual size may be taller than the screen, so the mode comes first."""
    modes = description / "modes"
    text = modes.read_text() if modes.exists() else ""
    size = re.search(r"(\d+)[x,](\d+)", text + (description / "virtual_size").read_text())
    if not size:
        raise PanelError(f"{description.name} has no size. Plug the screen in, then restart.")
    return int(size[1]), int(size[2])


def _packed(image: Image.Image, bits: int) -> bytes:
    if bits == 32:
        return image.convert("RGBA").tobytes("raw", "BGRA")
    if bits == 24:
        return image.tobytes("raw", "BGR")
    red, green, blue = (np.asarray(band, np.uint16) for band in image.split())
    return (red >> 3 << 11 | green >> 2 << 5 | blue >> 3).astype("<u2").tobytes()
