"""The status screen, and the devices that show it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gemji.displays import framebuffer, luma_panels
from gemji.displays.interface import Panel
from gemji.displays.panels import NoDisplay, PanelDisplay
from gemji.displays.png import PngFolder
from gemji.errors import BadInput
from gemji.wording.announcements import Display

__all__ = ["open_display"]

# For each kind: given what follows the colon, checks it and returns the way to open the panel.
_KINDS: dict[str, Callable[[str], Callable[[], Panel]]] = {
    **{driver: partial(luma_panels.opener, driver) for driver in luma_panels.DRIVERS},
    "framebuffer": framebuffer.opener,
}
_PNG = re.compile(r"png(@(?P<width>\d{2,4})x(?P<height>\d{2,4}))?")


def open_display(name: str, *, turn: int = 0, warn: Callable[[str], None]) -> Display:
    """A wrong name is BadInput. The device itself is first touched when a screen is shown."""
    kind, _, detail = name.strip().partition(":")
    kind = kind.lower()
    if kind in ("", "none"):
        return NoDisplay()
    if png := _PNG.fullmatch(kind):
        if not detail:
            raise BadInput("The display png needs a folder. Write it as png:FOLDER.")
        size = int(png["width"] or 240), int(png["height"] or 240)
        folder = PngFolder(Path(detail).expanduser(), size)
        return PanelDisplay(lambda: folder, turn, warn)
    if kind not in _KINDS:
        raise BadInput(
            f"There is no display called {name[:40]}. "
            f"Choose from {', '.join(_KINDS)}, png:FOLDER and none."
        )
    return PanelDisplay(_KINDS[kind](detail.strip()), turn, warn)
