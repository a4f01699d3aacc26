"""Turns an announcement into sound, from one recorded clip for each phrase."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

import miniaudio
import numpy as np

from gemji.speech.sound import RATE_HZ, Sound, silence
from gemji.speech.tones import tone_sound
from gemji.wording.announcements import Announcement

CLIPS = Path(__file__).with_name("clips")

PAUSE_AFTER_TONE_S = 0.08
PAUSES_S = {".": 0.3, "!": 0.3, "?": 0.35, ":": 0.18, ";": 0.18, ",": 0.12}
PAUSE_WITHIN_SENTENCE_S = 0.03

RESPELLINGS = {
    # The voice is American but reads British phonemes, so it puts an R into these.
    r"(?<=\b[Pp])awn": "on",
    r"(?<=\b[Pp])aused": "ozzed",
    r"\bfarthest\b": "furthest",
    # Without a comma, these run into the word before.
    r"\bplays odd\b": "plays, odd",
    r"\b([Cc]olumn) ([A-Z])\b": r"\1, \2",
}
"""Patterns that the voice would say wrongly, and what it is given to read in their place."""


def as_spoken(phrase: str) -> str:
    for pattern, respelling in RESPELLINGS.items():
        phrase = re.sub(pattern, respelling, phrase)
    return phrase


def clip_name(phrase: str) -> str:
    """Its first words, and a digest so that any change of wording asks for a new clip."""
    words = re.findall("[a-z0-9]+", phrase.lower())[:5]
    digest = hashlib.sha256(as_spoken(phrase).encode()).hexdigest()[:6]
    return "-".join([*words, digest]) + ".ogg"


def load_clip(phrase: str, folder: Path = CLIPS) -> Sound:
    """Raises OSError or miniaudio.DecodeError."""
    packed = (folder / clip_name(phrase)).read_bytes()
    decoded = miniaudio.decode(packed, miniaudio.SampleFormat.FLOAT32, 1, RATE_HZ)
    return np.frombuffer(decoded.samples, np.float32)


class Voice:
    def __init__(self, warn: Callable[[str], None], folder: Path = CLIPS) -> None:
        self._warn = warn
        self._folder = folder
        self._has_warned = False

    def sound_of(self, announcement: Announcement) -> Sound:
        """The tone, then the phrases. A phrase with no clip is left out."""
        parts = [silence(0)]
        if announcement.tone:
            parts += [tone_sound(announcement.tone), silence(PAUSE_AFTER_TONE_S)]
        for phrase in announcement.phrases:
            try:
                clip = load_clip(phrase, self._folder)
            except (OSError, miniaudio.DecodeError):
                self._note_missing(phrase)
                continue
            parts += [clip, silence(PAUSES_S.get(phrase[-1:], PAUSE_WITHIN_SENTENCE_S))]
        return np.concatenate(parts)

    def _note_missing(self, phrase: str) -> None:
        if not self._has_warned:
            self._warn(f'The recording of "{phrase}" is missing or damaged. Install gemji again.')
        self._has_warned = True
