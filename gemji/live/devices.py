"""Opens what the players hear, see and press, follows their settings, and closes them again."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Generic, TypeVar

from gemji.config.settings import Settings
from gemji.controls import keyboard
from gemji.controls.buttons import open_buttons
from gemji.controls.presses import PRESSES
from gemji.controls.requests import PlayerRequest
from gemji.displays.terminal import Terminal
from gemji.errors import BadInput, warn
from gemji.live.announcer import showing, speaking
from gemji.threads import BackgroundDisplay, SpeechQueue
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement, Display, Invitation, Screen, Speaker
from gemji.wording.updates import Listener

Device = TypeVar("Device", Speaker, Display)
Warn = Callable[[str], None]

TRIAL_SECONDS = 8.0
SPEAKER_SETTINGS = ("speaker", "volume", "leading_silence_seconds")
DISPLAY_SETTINGS = ("display", "display_turn")


class _Reopening(Generic[Device]):
    """Opened anew, by the thread that uses it, after a failure or a change of its settings."""

    def __init__(
        self,
        open_device: Callable[[Settings, Warn], Device | None],
        names: tuple[str, ...],
        settings: Settings,
        forgiving: bool,
    ) -> None:
        """A wrong name raises BadInput, unless `forgiving`."""
        self.fault = ""
        self._open_device: Callable[[Settings, Warn], Device | None] = open_device
        self._names, self._wanted, self._opened_as = names, settings, settings
        self._tried = threading.Event()
        self._complaint = ""
        self._device: Device | None = None
        self._reopen(settings, forgiving)

    def retune(self, settings: Settings, use: Callable[[], None]) -> str:
        """Tries the device with `use`, if its settings have changed. Gives any fault in words."""
        if all(getattr(settings, name) == getattr(self._wanted, name) for name in self._names):
            return ""
        self._wanted = settings
        self._tried.clear()
        use()
        self._tried.wait(TRIAL_SECONDS)
        return self.fault

    def close(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()

    def _use(self, act: Callable[[Device], None]) -> None:
        wanted = self._wanted
        # A recording would start again from nothing.
        is_recording = getattr(self._opened_as, self._names[0]).lower().startswith("wav:")
        if (self.fault or wanted is not self._opened_as) and not is_recording:
            self._reopen(wanted, forgiving=True)
        if self._device:
            act(self._device)
        if self._complaint not in ("", self.fault):
            warn(self._complaint)
        self.fault = self._complaint
        if wanted is self._wanted:
            self._tried.set()

    def _reopen(self, settings: Settings, forgiving: bool) -> None:
        self.close()
        self._opened_as, self._complaint = settings, ""
        try:
            self._device = self._open_device(settings, self._complain)
        except BadInput as error:
            if not forgiving:
                raise
            self._complain(str(error))

    def _complain(self, words: str) -> None:
        self._complaint = words


class ReopeningSpeaker(_Reopening[Speaker]):
    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        if announcement.phrases or announcement.tone:
            self._use(lambda speaker: speaker.say(announcement, stale))


class ReopeningDisplay(_Reopening[Display]):
    latest = Screen()

    def show(self, screen: Screen) -> None:
        self.latest = screen
        self._use(lambda display: display.show(screen))


def _open_speaker(settings: Settings, complain: Warn) -> Speaker | None:
    if settings.speaker == "none":
        return None
    from gemji.speech import open_speaker  # Late, as a silent run is spared its libraries.

    volume, lead_in_s = settings.volume, settings.leading_silence_seconds
    return open_speaker(settings.speaker, volume=volume, lead_in_s=lead_in_s, warn=complain)


def _open_display(settings: Settings, complain: Warn) -> Display | None:
    if settings.display == "none":
        return None
    from gemji.displays.choosing import open_display  # Likewise.

    return open_display(settings.display, turn=settings.display_turn, warn=complain)


class _Buttons:
    def __init__(self, send: Callable[[PlayerRequest], None]) -> None:
        self.fault = ""
        self._send = send
        self._pins: Mapping[str, int] = {}
        self._opened = ExitStack()

    def retune(self, settings: Settings) -> str:
        if settings.pins == self._pins:
            return ""
        self.close()
        self._pins = settings.pins
        cures: list[str] = []
        self._opened.enter_context(
            open_buttons(self._pins, lambda press: self._send(PRESSES[press]), cures.append)
        )
        for cure in cures:
            warn(cure)
        self.fault = " ".join(cures)
        return self.fault

    def close(self) -> None:
        self._opened.close()


class Devices:
    def __init__(
        self,
        opened: ExitStack,
        settings: Settings,
        batch: bool,
        forgiving: bool,
        send: Callable[[PlayerRequest], None],
    ) -> None:
        self.invite: Callable[[], Invitation | None] = lambda: None
        """Gives the way to the page, for the display to show between games."""
        self._screen = ReopeningDisplay(_open_display, DISPLAY_SETTINGS, settings, forgiving)
        self._display: Display = self._screen if batch else BackgroundDisplay(self._screen)
        opened.callback(self._display.close)
        self._voice = ReopeningSpeaker(_open_speaker, SPEAKER_SETTINGS, settings, forgiving)
        self._speaker: Speaker = self._voice if batch else SpeechQueue(self._voice)
        opened.callback(self._speaker.close)
        self._buttons = opened.enter_context(closing(_Buttons(send)))
        if not batch:
            self._buttons.retune(settings)
        self.listeners: tuple[Listener, ...] = (
            speaking(self._speaker),
            showing(self._display, lambda: self.invite()),
        )
        """The terminal is the last."""

    @property
    def faults(self) -> dict[str, str]:
        faults = {
            "speaker": self._voice.fault,
            "display": self._screen.fault,
            "buttons": self._buttons.fault,
        }
        return {name: fault for name, fault in faults.items() if fault}

    def retune(self, settings: Settings) -> str:
        """Waits until each device whose settings have changed is tried. Gives any fault."""
        greeting = replace(tell(common.READY), patient=True, vital=True)
        faults = (
            self._voice.retune(settings, lambda: self._speaker.say(greeting, lambda: False)),
            self._screen.retune(settings, lambda: self._display.show(self._screen.latest)),
            self._buttons.retune(settings),
        )
        return " ".join(filter(None, faults))

    def hush(self) -> None:
        if isinstance(self._speaker, SpeechQueue):
            self._speaker.hush()


@contextmanager
def open_devices(
    settings: Settings,
    batch: bool,
    send: Callable[[PlayerRequest], None],
    terminal: Terminal | None = None,
    enter: PlayerRequest | None = None,
    forgiving: bool = False,
) -> Iterator[Devices]:
    """A `batch` takes no requests, and waits for its devices, so that they miss nothing."""
    terminal = terminal or Terminal()
    with ExitStack() as opened:
        devices = Devices(opened, settings, batch, forgiving, send)
        devices.listeners += (terminal.hear,)
        if not batch:
            opened.enter_context(terminal.live())
            opened.enter_context(keyboard.listening(send, terminal.echo, enter))
        try:
            yield devices
        except KeyboardInterrupt:
            devices.hush()
            raise
