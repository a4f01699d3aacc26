"""Finds the sound devices that answer to a name. They are looked for anew for every sentence."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import miniaudio

from gemji.box.power import is_box
from gemji.speech.playing import PlaybackError, alsa_device_id, play_with_aplay, play_with_miniaudio

CARDS = Path("/proc/asound/cards")
CONTROLS = Path("/dev/snd")
LEVELS = ("Master", "PCM", "Speaker", "Headphone", "Digital", "Playback")
MIXER_PATIENCE_S = 3
SOUND_SERVERS = (
    miniaudio.Backend.WASAPI,
    miniaudio.Backend.COREAUDIO,
    miniaudio.Backend.PULSEAUDIO,  # PipeWire answers to this too.
)
# Such outputs wake when sound starts, and lose its beginning.
WAKING_TIMES_S = {"hdmi": 1.5, "bluetooth": 0.6, "bluez": 0.6, "bluealsa": 0.6}

_CARD = re.compile(
    r"^ *(?P<number>\d+) \[(?P<id>\S+) *\]: (?P<driver>.*?) - (?P<title>.*)$", re.MULTILINE
)


@dataclass(frozen=True)
class AlsaOutput:
    label: str
    alsa_name: str
    card_number: str = ""

    def play(self, pcm: bytes, stale: Callable[[], bool]) -> None:
        # On any other computer, the card's level is its owner's business.
        if self.card_number and is_box():
            with suppress(OSError, subprocess.TimeoutExpired):
                plugged_in = (CONTROLS / f"controlC{self.card_number}").stat().st_ctime_ns
                _turn_up(self.card_number, plugged_in)
        try:
            device_id = alsa_device_id(self.alsa_name)
            play_with_miniaudio(pcm, stale, [miniaudio.Backend.ALSA], device_id)
        except PlaybackError:
            play_with_aplay(pcm, stale, self.alsa_name)


@dataclass(frozen=True)
class DesktopOutput:
    label: str
    device_id: Any = None

    def play(self, pcm: bytes, stale: Callable[[], bool]) -> None:
        play_with_miniaudio(pcm, stale, SOUND_SERVERS, self.device_id)


Output = AlsaOutput | DesktopOutput


def outputs_named(name: str) -> Iterator[Output]:
    """Best first. Whether one works is known only by playing on it."""
    if name.lower() == "auto":
        yield from _usual_outputs()
    elif name.lower().startswith("alsa:"):
        yield AlsaOutput(name, name.partition(":")[2])
    else:
        yield from (each for each in all_outputs() if name.casefold() in each.label.casefold())


def all_outputs() -> list[Output]:
    return [*_desktop_outputs(), *_cards()]


def waking_time_s(output: Output) -> float:
    label = output.label.lower()
    return max((time for word, time in WAKING_TIMES_S.items() if word in label), default=0.0)


@cache
def _turn_up(card_number: str, plugged_in: int) -> None:
    """Once for each plugging in. A new card starts at -20 dB, which `volume` cannot make up."""
    # All the way, and then back to 0 dB on a card that goes beyond. amixer skips absent controls.
    commands = (f"sset {name} playback {to} unmute\n" for name in LEVELS for to in ("100%", "0dB"))
    subprocess.run(
        ["amixer", "--card", card_number, "--quiet", "--stdin"],
        input="".join(commands).encode(),
        capture_output=True,
        timeout=MIXER_PATIENCE_S,
    )


def _usual_outputs() -> Iterator[Output]:
    """ALSA's default is its first card, which on a Pi is an empty jack or HDMI socket as often
    as not. So cards are tried by how likely it is that someone fitted them on purpose."""
    yield DesktopOutput("the system's default")
    if sys.platform == "linux":
        yield from sorted(_cards(), key=_unlikeliness)
        yield AlsaOutput("ALSA's default", "default")


def _unlikeliness(card: AlsaOutput) -> tuple[bool, bool, bool]:
    label = card.label.lower()
    return "hdmi" in label, "headphones" in label, "usb" not in label


def _cards() -> list[AlsaOutput]:
    try:
        listing = CARDS.read_text(errors="replace")
    except OSError:
        return []
    # sysdefault, since HDMI on a Pi 4 refuses plughw.
    return [
        AlsaOutput(
            "{title} ({id}, {driver})".format_map(card),
            f"sysdefault:CARD={card['id']}",
            card["number"],
        )
        for card in map(re.Match.groupdict, _CARD.finditer(listing))
    ]


def _desktop_outputs() -> list[DesktopOutput]:
    try:
        devices = miniaudio.Devices(list(SOUND_SERVERS)).get_playbacks()
    except miniaudio.MiniaudioError:
        return []
    return [DesktopOutput(device["name"], device["id"]) for device in devices]
