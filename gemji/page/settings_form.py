"""The settings that the page offers. None of them can name a file or an address."""

from collections.abc import Mapping
from dataclasses import dataclass

from gemji.config.settings import Settings, Speech
from gemji.displays.luma_panels import DRIVERS
from gemji.errors import BadInput
from gemji.page.to_json import Json
from gemji.speech.outputs import all_outputs
from referee.verdicts import Level

USABLE_PINS = range(2, 28)


@dataclass(frozen=True)
class Field:
    """A choice among `options`, a number up to `highest`, or else on or off."""

    name: str
    label: str
    note: str = ""
    options: Mapping[str | int, str] | None = None
    highest: float | None = None
    step: float = 1
    slider: bool = False
    device: str = ""
    """The one that is opened anew when this changes."""
    needs_restart: bool = False

    def check(self, value: object) -> None:
        if self.options is not None:
            if isinstance(value, bool) or value not in list(self.options):
                raise BadInput("The page cannot set that. Edit the settings file instead.")
        elif self.highest is None:
            if not isinstance(value, bool):
                raise BadInput("That is either on or off.")
        elif not _is_number(value, self.highest, whole=self.step >= 1):
            kind = "a whole number" if self.step >= 1 else "a number"
            raise BadInput(f"That must be {kind} from 0 to {self.highest:g}.")

    def as_json(self) -> Json:
        return {**vars(self), "options": self.options and list(self.options.items())}


def form(now: Settings) -> dict[str, list[Field]]:
    """By heading. A device that only the file can name is offered while it is in use."""
    return {
        "Play": [*_play(), _clock(now)],
        "Sound": _sound(now),
        "Display": _display(now),
        "Buttons": _buttons(now),
        "Camera": _camera(),
        "What is kept": _kept(),
    }


def _play() -> list[Field]:
    levels: dict[str | int, str] = {"none": "No", **{each: each.title() for each in Level}}
    return [
        Field(
            "foul_wait_seconds",
            "Wait before a foul",
            "In seconds, for children who try a tile in several places.",
            highest=60,
            step=0.5,
        ),
        Field("solo", "Always play the referee", "In each game that it can play.", levels),
        Field("solo_player", "The referee is", "Player 1 begins.", {1: "Player 1", 2: "Player 2"}),
        Field("think_seconds", "Time to think", "In seconds, for a move or a hint.", None, 60, 0.5),
    ]


def _clock(now: Settings) -> Field:
    clocks: dict[str | int, str] = {"none": "None"}
    clocks |= {f"{seconds}/move": f"{seconds} s a move" for seconds in (15, 30, 60, 120)}
    totals = ((3, 2), (5, 3), (10, 5), (15, 10), (30, 20))
    clocks |= {f"{minutes}+{more}": f"{minutes} min + {more} s" for minutes, more in totals}
    clocks.setdefault(now.clock, now.clock)
    return Field("clock", "Clock", "Nobody presses it. Whoever runs out of time loses.", clocks)


def _sound(now: Settings) -> list[Field]:
    speech: dict[str | int, str] = {
        Speech.TONES: "Fouls and results",
        Speech.BRIEF: "The news too",
        Speech.FULL: "Every move",
    }
    speakers: dict[str | int, str] = {"auto": "Automatic", "none": "None"}
    speakers |= {output.label: output.label for output in all_outputs()}
    speakers.setdefault(now.speaker, now.speaker)
    seats: dict[str | int, str] = {0: "Whoever asks", **{n: f"Player {n}" for n in range(1, 5)}}
    return [
        Field("speech", "What is said", options=speech),
        Field("volume", "Volume", highest=100, slider=True, device="speaker"),
        Field("speaker", "Speaker", options=speakers, device="speaker"),
        Field(
            "leading_silence_seconds",
            "Silence before words",
            "In seconds, if the first word is lost: 0.6 for Bluetooth, 1.5 for a television.",
            highest=5,
            step=0.1,
            device="speaker",
        ),
        Field("listener", "Read the board for", "Left and right are as this player sits.", seats),
    ]


def _display(now: Settings) -> list[Field]:
    displays: dict[str | int, str] = {"none": "None", **{each: each.upper() for each in DRIVERS}}
    displays |= {"framebuffer": "HDMI, or a panel on the Pi"}
    displays.setdefault(now.display, now.display)
    turns: dict[str | int, str] = {degrees: f"{degrees}°" for degrees in (0, 90, 180, 270)}
    return [
        Field("display", "Display", "By the chip named on its board.", displays, device="display"),
        Field("display_turn", "Turn its picture", "Clockwise.", turns, device="display"),
    ]


def _buttons(now: Settings) -> list[Field]:
    pins: dict[str | int, str] = {0: "None", **{pin: f"GPIO {pin}" for pin in USABLE_PINS}}
    return [
        Field(f"{name}_pin", f"{name.title()} button", options=pins, device="buttons")
        for name in now.pins
    ]


def _camera() -> list[Field]:
    mains: dict[str | int, str] = {0: "Unknown", 50: "50 Hz", 60: "60 Hz"}
    return [
        Field("spectators_see_camera", "Spectators see the picture", "On a television too."),
        Field("mirrored", "The picture is mirrored", "As from a phone's front camera."),
        Field(
            "mains_hertz",
            "Mains frequency",
            "So that lamps do not flicker in the picture.",
            mains,
            needs_restart=True,
        ),
    ]


def _kept() -> list[Field]:
    return [
        Field(
            "evidence_megabytes",
            "Pictures of moves",
            "In megabytes. The oldest go first, and 0 keeps none.",
            highest=100_000,
        ),
        Field("keep_film", "Keep the film", "So that a report can show what the referee saw."),
        Field("film_megabytes", "Room for films", "In megabytes.", highest=100_000),
    ]


def _is_number(value: object, highest: float, whole: bool) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return 0 <= value <= highest and (value == int(value) or not whole)
