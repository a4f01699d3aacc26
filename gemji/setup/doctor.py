"""Tries each thing that the referee depends on, for `gemji doctor`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from gemji.config.files import MEGABYTE
from gemji.config.settings import Settings
from gemji.controls.buttons import Press, open_buttons
from gemji.errors import BadInput, cause_of
from gemji.wording.announcements import Screen

DEVICES = Path("/dev")
DEVICE_GROUPS = {
    "video": ("video*", "media*", "dma_heap/*", "fb*"),
    "audio": ("snd/pcm*p",),
    "gpio": ("gpiochip*",),
    "i2c": ("i2c-1",),
    "spi": ("spidev0.*",),
}
CAMERA_PATIENCE_S = 5.0
# Webcams begin with black frames.
WARMING_FRAMES = 30
DARKEST_MEAN = 12
TEST_SCREEN_S = 2.0
MODEL_PATIENCE_S = 120
LEAST_FREE_MEGABYTES = 100

_MODEL_TRIAL = """
import numpy
from vision.still import read_picture
read_picture(numpy.zeros((240, 320, 3), numpy.uint8))
"""


class Health(StrEnum):
    GOOD = "ok"
    NOTE = "note"
    """Worth knowing, but a game can be refereed."""
    BAD = "BAD"


class Finding(NamedTuple):
    health: Health
    words: str
    """What was found; for anything wrong, with its cure."""


def attempt(check: Callable[[], Finding]) -> Finding:
    """One broken part must not hide the state of the rest."""
    try:
        return check()
    except BadInput as error:
        return Finding(Health.BAD, str(error))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        return Finding(Health.BAD, f"It cannot be tried ({cause}). Install gemji again.")


def check_camera(settings: Settings) -> Finding:
    from gemji.cameras import Stall, open_source

    with open_source(settings.source, mains_hertz=settings.mains_hertz) as source:
        for number, item in enumerate(source):
            if isinstance(item, Stall):
                if item.lasted > CAMERA_PATIENCE_S:
                    return Finding(Health.BAD, item.reason)
            elif item.picture.mean() > DARKEST_MEAN:
                height, width = item.picture.shape[:2]
                return Finding(Health.GOOD, f"{source.label}, {width} by {height}.")
            elif number >= WARMING_FRAMES:
                break
    return Finding(Health.BAD, "Its picture is black. Uncover the lens, and light the table.")


def check_sound(settings: Settings) -> Finding:
    from gemji.speech import open_speaker
    from gemji.speech.speakers import Loudspeaker
    from gemji.wording import common
    from gemji.wording.announce import tell

    name = settings.speaker
    if name.lower() == "none":
        return Finding(Health.NOTE, "Switched off. Set speaker to auto to hear the referee.")
    troubles: list[str] = []
    speaker = open_speaker(
        name,
        volume=settings.volume,
        lead_in_s=settings.leading_silence_seconds,
        warn=troubles.append,
    )
    with closing(speaker):
        speaker.say(greeting := tell(common.READY), lambda: False)
    if troubles:
        return Finding(Health.NOTE if name.lower() == "auto" else Health.BAD, troubles[0])
    if not settings.volume:
        return Finding(Health.NOTE, "The volume is 0. Raise it in the settings.")
    if isinstance(speaker, Loudspeaker) and speaker.last_output:
        return Finding(
            Health.GOOD,
            f'Said "{greeting.sentence}" on {speaker.last_output.label}. '
            f"If you did not hear it, {_other_speakers(speaker.last_output.label)}.",
        )
    return Finding(Health.GOOD, f"Written to {name}.")


def _other_speakers(used: str) -> str:
    from gemji.speech.outputs import all_outputs

    others = "; ".join(each.label for each in all_outputs() if each.label != used)
    return f"turn it up, or set speaker to one of: {others}" if others else "turn it up"


def check_display(settings: Settings) -> Finding:
    from gemji.displays.choosing import open_display

    if settings.display.lower() == "none":
        return Finding(Health.NOTE, "None is set.")
    troubles: list[str] = []
    display = open_display(settings.display, turn=settings.display_turn, warn=troubles.append)
    with closing(display):
        display.show(Screen(caption="This way up"))
        if troubles:
            return Finding(Health.BAD, troubles[0])
        time.sleep(TEST_SCREEN_S)
    return Finding(
        Health.GOOD,
        f'Sent "This way up" to {settings.display}. If it was not upright, set display_turn.',
    )


def check_buttons(
    settings: Settings, listen_s: float, show_press: Callable[[Press], None]
) -> Finding:
    pins = settings.pins
    if not any(pins.values()):
        return Finding(Health.NOTE, "None are set.")
    troubles: list[str] = []
    with open_buttons(pins, show_press, troubles.append) as buttons:
        troubles += [
            f"The {name} button is held down. Wire GPIO {pins[name]} and ground to opposite "
            "corners of it."
            for name, button in buttons.items()
            if button.is_pressed
        ]
        if troubles:
            return Finding(Health.BAD, " ".join(troubles))
        time.sleep(listen_s)
    return Finding(Health.GOOD, ", ".join(f"{name} on GPIO {pins[name]}" for name in buttons) + ".")


def check_model() -> Finding:
    """In a process of its own, because a wrong onnxruntime dies in a way that cannot be caught."""
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-c", _MODEL_TRIAL],
            capture_output=True,
            timeout=MODEL_PATIENCE_S,
            env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
        )
    except subprocess.TimeoutExpired:
        return Finding(Health.BAD, "The networks gave no answer. Stop other heavy programs.")
    if trial.returncode == -signal.SIGILL:
        return Finding(
            Health.BAD,
            "This onnxruntime does not suit the processor. Run: pip install onnxruntime==1.22.1",
        )
    if trial.returncode:
        lines = trial.stderr.decode(errors="replace").strip().splitlines() or ["a crash"]
        return Finding(Health.BAD, f"The networks do not run ({lines[-1]}). Install gemji again.")
    return Finding(Health.GOOD, "The networks load and run.")


def check_disk(games: Path) -> Finding:
    existing = next(folder for folder in (games, *games.absolute().parents) if folder.exists())
    try:
        with tempfile.TemporaryFile(dir=existing) as trial:
            trial.write(b"gemji")
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        return Finding(
            Health.BAD,
            f"Games cannot be saved in {existing}: {cause_of(error)}. "
            "Mend that, or set GEMJI_HOME to another folder.",
        )
    free = shutil.disk_usage(existing).free // MEGABYTE
    if free < LEAST_FREE_MEGABYTES:
        return Finding(Health.BAD, f"Only {free} MB are free for {games}. Make room.")
    return Finding(Health.GOOD, f"{free:,} MB are free for {games}.")


def check_permissions() -> Finding:
    """Only a note: a device that is really needed fails its own check."""
    shut_out = list(_groups_needed())
    if not shut_out:
        return Finding(Health.GOOD, "Nothing that is plugged in is closed to this user.")
    return Finding(
        Health.NOTE,
        "Some devices are closed to this user. If one is needed, run "
        f"`sudo usermod -aG {','.join(shut_out)} USER` and log in again.",
    )


def _groups_needed() -> Iterator[str]:
    for group, patterns in DEVICE_GROUPS.items():
        devices = (device for pattern in patterns for device in DEVICES.glob(pattern))
        if not all(os.access(device, os.R_OK | os.W_OK) for device in devices):
            yield group
