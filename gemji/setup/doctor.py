"""Tries each thing that the referee depends on, for `gemji doctor`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from gemji.box import wifi
from gemji.box.address import own_address
from gemji.cameras import Stall, open_source
from gemji.cameras.pi import libcamera_errors
from gemji.config import paths
from gemji.config.damage import KINDS, find_damage
from gemji.config.files import MEGABYTE
from gemji.config.settings import Settings, load_settings
from gemji.controls.buttons import Press, open_buttons
from gemji.displays.choosing import open_display
from gemji.errors import BadInput, cause_of
from gemji.speech import open_speaker
from gemji.speech.outputs import all_outputs
from gemji.speech.speakers import Loudspeaker
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.announcements import Screen
from vision.frames import Picture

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


BLACK_PICTURE = Finding(Health.BAD, "Its picture is black. Uncover the lens, and light the table.")


def attempt(check: Callable[[], Finding]) -> Finding:
    """One broken part must not hide the state of the rest."""
    try:
        return check()
    except BadInput as error:
        return Finding(Health.BAD, str(error))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        return Finding(Health.BAD, f"It cannot be tried ({cause}). Install gemji again.")


def examine_in_use(
    settings: Settings, picture: Picture | None, faults: Mapping[str, str]
) -> dict[str, Finding]:
    """For the page, while the referee itself holds the devices. It takes a few seconds.

    `picture` is the latest, if any comes. `faults` is what the referee has found wrong with its
    `camera`, `speaker`, `display` or `buttons`, in words.
    """

    def as_found(device: str, otherwise: Callable[[], Finding]) -> Callable[[], Finding]:
        return lambda: Finding(Health.BAD, faults[device]) if faults.get(device) else otherwise()

    checks = {
        "settings": check_settings,
        "files": check_files,
        "camera": lambda: _camera_in_use(picture, faults.get("camera")),
        "sound": lambda: _sound_in_use(settings),
        "display": as_found("display", lambda: _display_in_use(settings)),
        "buttons": as_found("buttons", lambda: _buttons_in_use(settings)),
        "model": check_model,
        "disk": lambda: check_disk(paths.games_folder()),
        "network": check_network,
        "permissions": check_permissions,
    }
    return {part: attempt(check) for part, check in checks.items()}


def check_settings() -> Finding:
    load_settings()
    path = paths.settings_file()
    return Finding(Health.GOOD, f"{path}" if path.exists() else f"The defaults: no {path}")


def check_files() -> Finding:
    """All that the referee reads when it starts, but for the settings."""
    if damaged := find_damage(kind for kind in KINDS if kind != "settings"):
        return Finding(Health.BAD, " ".join(damage.cause for damage in damaged))
    return Finding(Health.GOOD, "Nothing that is saved is damaged.")


def check_network() -> Finding:
    """Never bad, since a game needs none."""
    status, address = wifi.status(), own_address()
    if status and status.link is wifi.Link.HOTSPOT:
        return Finding(Health.GOOD, f"It offers its own Wi-Fi, {status.name}.")
    if address:
        return Finding(Health.GOOD, f"Its address is {address}.")
    if status and status.link is wifi.Link.NONE:
        return Finding(Health.NOTE, "Wi-Fi is off. Run the installer again, to set its country.")
    return Finding(Health.NOTE, "There is none, so no phone can open the page.")


def _camera_in_use(picture: Picture | None, fault: str | None) -> Finding:
    if picture is None:
        return _no_camera(fault or "No picture comes. Check the camera's cable.")
    if picture.mean() <= DARKEST_MEAN:
        return BLACK_PICTURE
    return Finding(Health.GOOD, f"It gives pictures of {picture.shape[1]} by {picture.shape[0]}.")


def _no_camera(reason: str) -> Finding:
    errors = libcamera_errors()
    return Finding(Health.BAD, f"{reason} libcamera says: {errors}" if errors else reason)


def _sound_in_use(settings: Settings) -> Finding:
    # Opening it again would empty the recording.
    if settings.speaker.lower().startswith("wav:"):
        return Finding(Health.NOTE, "Speech goes to a file.")
    return check_sound(settings)


def _display_in_use(settings: Settings) -> Finding:
    if settings.display.lower() == "none":
        return Finding(Health.NOTE, "None is set.")
    return Finding(Health.GOOD, f"Screens go to {settings.display.partition(':')[0]}.")


def _buttons_in_use(settings: Settings) -> Finding:
    wired = [f"{name} on GPIO {pin}" for name, pin in settings.pins.items() if pin]
    if not wired:
        return Finding(Health.NOTE, "None are set.")
    return Finding(Health.GOOD, ", ".join(wired) + ".")


def check_camera(settings: Settings) -> Finding:

    try:
        source = open_source(settings.source, mains_hertz=settings.mains_hertz)
    except BadInput as error:
        return _no_camera(str(error))
    with source:
        for number, item in enumerate(source):
            if isinstance(item, Stall):
                if item.lasted > CAMERA_PATIENCE_S:
                    return _no_camera(item.reason)
            elif item.picture.mean() > DARKEST_MEAN:
                height, width = item.picture.shape[:2]
                return Finding(Health.GOOD, f"{source.label}, {width} by {height}.")
            elif number >= WARMING_FRAMES:
                break
    return BLACK_PICTURE


def check_sound(settings: Settings) -> Finding:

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

    others = "; ".join(each.label for each in all_outputs() if each.label != used)
    return f"turn it up, or set speaker to one of: {others}" if others else "turn it up"


def check_display(settings: Settings) -> Finding:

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
    return _buttons_in_use(settings)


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
