"""Puts screens on a panel, and outlives its failures."""

from collections.abc import Callable
from contextlib import suppress

from PIL import Image

from gemji.displays import colour, invitation, mono
from gemji.displays.interface import Panel, PanelError, Size
from gemji.errors import cause_of
from gemji.wording.announcements import Screen


def draw_screen(screen: Screen, size: Size, mode: str, turn: int = 0) -> Image.Image:
    """`turn` is in degrees clockwise; the picture has the given size after turning."""
    upright = (size[1], size[0]) if turn % 180 else size
    if screen.invitation:
        picture = invitation.draw(screen.invitation, screen.caption, upright, mode)
        return picture.rotate(-turn, expand=True)
    draw = mono.draw if mode == "1" else colour.draw
    return draw(screen, upright).rotate(-turn, expand=True)


class NoDisplay:
    def show(self, screen: Screen) -> None:
        pass

    def close(self) -> None:
        pass


class PanelDisplay:
    """After a failure the panel is opened afresh for the next screen, since it may have reset."""

    def __init__(
        self, open_panel: Callable[[], Panel], turn: int, warn: Callable[[str], None]
    ) -> None:
        self._open_panel = open_panel
        self._turn = turn
        self._warn = warn
        self._panel: Panel | None = None
        self._shown: Screen | None = None
        self._is_absent = False

    def show(self, screen: Screen) -> None:
        if screen == self._shown:
            return
        try:
            self._panel = panel = self._panel or self._open_panel()
            panel.display(draw_screen(screen, panel.size, panel.mode, self._turn))
        except Exception as error:  # Each bus and GPIO library has errors of its own.
            self.close()
            if not self._is_absent:
                self._warn(f"No display: {_explain(error)}")
            self._is_absent = True
        else:
            self._shown, self._is_absent = screen, False

    def close(self) -> None:
        panel, self._panel, self._shown = self._panel, None, None
        if panel:
            with suppress(Exception):
                panel.cleanup()


def _explain(error: Exception) -> str:
    if isinstance(error, PanelError):
        return str(error)
    cause = cause_of(error) if isinstance(error, OSError) else str(error) or type(error).__name__
    return f"it has stopped answering ({cause}). Check its wires."
