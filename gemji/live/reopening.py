"""A speaker and a display that follow their settings, when those change in mid-run.

Each is opened at once, so that a wrong name is refused, and opened anew by the thread that uses it.
"""

from collections.abc import Callable

from gemji.config.settings import Settings
from gemji.errors import warn
from gemji.wording.announcements import Announcement, Display, Screen, Speaker


class ReopeningSpeaker:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._opened_as = self._wanted()
        self._speaker = _open_speaker(*self._opened_as)

    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        # A recording would start again from nothing.
        recording = self._opened_as[0].lower().startswith("wav:")
        if (wanted := self._wanted()) != self._opened_as and not recording:
            self.close()
            self._speaker, self._opened_as = _open_speaker(*wanted), wanted
        if self._speaker:
            self._speaker.say(announcement, stale)

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()

    def _wanted(self) -> tuple[str, int, float]:
        settings = self._settings()
        return settings.speaker, settings.volume, settings.leading_silence_seconds


class ReopeningDisplay:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._opened_as = self._wanted()
        self._display = _open_display(*self._opened_as)

    def show(self, screen: Screen) -> None:
        if (wanted := self._wanted()) != self._opened_as:
            self.close()
            self._display, self._opened_as = _open_display(*wanted), wanted
        if self._display:
            self._display.show(screen)

    def close(self) -> None:
        if self._display:
            self._display.close()

    def _wanted(self) -> tuple[str, int]:
        settings = self._settings()
        return settings.display, settings.display_turn


def _open_speaker(name: str, volume: int, lead_in_s: float) -> Speaker | None:
    if name == "none":
        return None
    from gemji.speech import open_speaker

    return open_speaker(name, volume=volume, lead_in_s=lead_in_s, warn=warn)


def _open_display(name: str, turn: int) -> Display | None:
    if name == "none":
        return None
    from gemji.displays.choosing import open_display

    return open_display(name, turn=turn, warn=warn)
