"""What the referee tells the players, and the devices that it tells them through."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from referee.pieces import Cell
from referee.view import View


class Tone(StrEnum):
    LEGAL = "legal"
    FOUL = "foul"
    WIN = "win"
    NOTICE = "notice"


@dataclass(frozen=True)
class Announcement:
    phrases: tuple[str, ...] = ()
    """Spoken in order, after the tone. Each is one of `wording.all_phrases()`."""
    tone: Tone | None = None
    caption: str = ""
    """A few words for a small screen: up to three lines of ten letters."""
    cells: tuple[Cell, ...] = ()
    """To mark on the board."""
    vital: bool = False
    """Spoken to its end, even if there is newer news."""
    patient: bool = False
    """Waits for what is being said, and does not cut it short."""
    idle: bool = False
    """Nothing is being played, so the display may invite phones."""

    @property
    def sentence(self) -> str:
        text = ""
        for phrase in self.phrases:
            carries_on = text and not text.endswith((".", "!", "?"))
            text += " " + (phrase[0].lower() if carries_on else phrase[0].upper()) + phrase[1:]
        return text.lstrip()


@dataclass(frozen=True)
class Hotspot:
    """The box's own Wi-Fi."""

    name: str
    password: str


@dataclass(frozen=True)
class Invitation:
    """How a phone gets to the page."""

    address: str
    """Such as `192.168.1.20:8765`."""
    code: str
    hotspot: Hotspot | None = None
    """Set while a phone must first join this network."""

    @property
    def link(self) -> str:
        """In capitals, which a QR code packs tightly enough for 64 pixels."""
        return f"http://{self.address}/C/{self.code}".upper()

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"


@dataclass(frozen=True)
class Screen:
    """All that a display shows at one time."""

    view: View | None = None
    """None until a game has begun."""
    caption: str = ""
    tone: Tone | None = None
    cells: tuple[Cell, ...] = ()
    """To mark on the board."""
    invitation: Invitation | None = None
    """Shown in place of the board."""


class Display(Protocol):
    """Used from one thread. A missing device is its own affair: it warns once and tries again."""

    def show(self, screen: Screen) -> None: ...

    def close(self) -> None: ...


class Speaker(Protocol):
    """Used from one thread. A missing device is its own affair: it warns once and tries again."""

    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        """Returns when all is said, or soon after `stale()` turns true."""

    def close(self) -> None: ...
