"""The referee's voice: recorded phrases and tones, joined and played."""

from collections.abc import Callable
from pathlib import Path

from gemji.errors import BadInput
from gemji.speech.speakers import Loudspeaker, Silence, WavFile
from gemji.wording.announcements import Speaker

__all__ = ["open_speaker"]


def open_speaker(
    name: str, *, volume: int = 80, lead_in_s: float = 0.0, warn: Callable[[str], None]
) -> Speaker:
    """`name` is `auto`, `none`, `wav:FILE`, `alsa:PCM`, or part of a sound device's name.

    A `lead_in_s` of 0 leaves the length of the opening silence to the kind of device.
    """
    name = name.strip()
    kind, colon, rest = name.partition(":")
    if name.lower() == "none":
        return Silence()
    if kind.lower() == "wav":
        if not (colon and rest):
            raise BadInput("The speaker wav needs a file. Write it as wav:FILE.")
        return WavFile(Path(rest).expanduser(), volume, warn)
    return Loudspeaker(name or "auto", volume, lead_in_s, warn)
