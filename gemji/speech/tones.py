"""The four tones. They differ in rhythm and direction, not only in pitch."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gemji.speech.sound import RATE_HZ, Sound, silence
from gemji.wording.announcements import Tone

ATTACK_S = 0.005
CHIME = (1.0, 0.2, 0.05)
# Rich in overtones, because a small speaker cannot play the low note itself.
BUZZ = (1.0, 0.6, 0.6, 0.3, 0.3)


class Beep(NamedTuple):
    start_s: float
    length_s: float
    pitch_hz: float


class Tune(NamedTuple):
    beeps: tuple[Beep, ...]
    harmonics: tuple[float, ...]
    peak: float


TUNES = {
    Tone.LEGAL: Tune((Beep(0, 0.12, 659), Beep(0.07, 0.2, 880)), CHIME, 0.3),
    Tone.FOUL: Tune((Beep(0, 0.26, 311), Beep(0.24, 0.42, 233)), BUZZ, 0.75),
    Tone.WIN: Tune(
        (Beep(0, 0.3, 523), Beep(0.13, 0.3, 659), Beep(0.26, 0.3, 784), Beep(0.39, 0.8, 1047)),
        CHIME,
        0.65,
    ),
    Tone.NOTICE: Tune((Beep(0, 0.4, 587),), CHIME, 0.4),
}


@cache
def tone_sound(tone: Tone) -> Sound:
    tune = TUNES[tone]
    beeps = [(round(beep.start_s * RATE_HZ), _struck(beep, tune.harmonics)) for beep in tune.beeps]
    sound = silence(max(start + len(beep) for start, beep in beeps) / RATE_HZ)
    for start, beep in beeps:
        sound[start : start + len(beep)] += beep
    sound *= tune.peak / np.abs(sound).max()
    return sound


def _struck(beep: Beep, harmonics: tuple[float, ...]) -> Sound:
    """Starts and ends at zero, so that it never clicks."""
    times = np.arange(round(beep.length_s * RATE_HZ)) / RATE_HZ
    wave = np.zeros_like(times)
    for multiple, strength in enumerate(harmonics, 1):
        wave += strength * np.sin(2 * np.pi * beep.pitch_hz * multiple * times)
    envelope = np.minimum(times / ATTACK_S, 1) * (1 - times / beep.length_s) ** 2
    return np.asarray(wave * envelope, np.float32)
