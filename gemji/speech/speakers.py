"""Where the voice goes: a loudspeaker, a file, or nowhere."""

import wave
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gemji.errors import BadInput
from gemji.speech.outputs import Output, all_outputs, outputs_named, waking_time_s
from gemji.speech.playing import PlaybackError
from gemji.speech.sound import BYTES_PER_SAMPLE, RATE_HZ, silence, to_pcm
from gemji.speech.voice import Voice
from gemji.wording.announcements import Announcement

PAUSE_IN_FILE_S = 0.4
LARGEST_WAV_BYTES = 2**32 - 64


class Silence:
    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        pass

    def close(self) -> None:
        pass


class Loudspeaker:
    """Opens its device for each announcement, so one that is plugged in later is simply found."""

    def __init__(
        self, name: str, volume: int, lead_in_s: float, warn: Callable[[str], None]
    ) -> None:
        self._name = name
        self._volume = volume
        self._lead_in_s = lead_in_s
        self._warn = warn
        self._voice = Voice(warn)
        self._is_absent = False
        self.last_output: Output | None = None

    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        pcm = to_pcm(self._voice.sound_of(announcement), self._volume)
        if not pcm or stale():
            return
        self.last_output = self._play(pcm, stale)
        if self.last_output is None and not self._is_absent:
            self._warn(self._absence())
        self._is_absent = self.last_output is None

    def close(self) -> None:
        pass

    def _play(self, pcm: bytes, stale: Callable[[], bool]) -> Output | None:
        for output in outputs_named(self._name):
            lead_in = silence(self._lead_in_s or waking_time_s(output))
            with suppress(PlaybackError):
                output.play(to_pcm(lead_in, 0) + pcm, stale)
                return output
        return None

    def _absence(self) -> str:
        if self._name.lower() == "auto":
            return "No sound: no speaker works. Plug one in at any time; USB is simplest."
        found = "; ".join(output.label for output in all_outputs())
        cure = f"set speaker to part of one of these: {found}" if found else "set speaker to auto"
        return f'No sound: the speaker "{self._name}" is missing or busy. Plug it in, or {cure}.'


class WavFile:
    """All that is said, in order and never cut short. The file is whole after every sentence."""

    def __init__(self, path: Path, volume: int, warn: Callable[[str], None]) -> None:
        self._path = path
        self._volume = volume
        self._warn = warn
        self._voice = Voice(warn)
        self._has_failed = False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb")
            self._wav = wave.Wave_write(self._file)
            self._wav.setparams((1, BYTES_PER_SAMPLE, RATE_HZ, 0, "NONE", ""))
        except OSError as error:
            raise BadInput(
                f"Cannot write sound to {path}: {error.strerror}. Choose another file."
            ) from error

    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        pcm = to_pcm(self._voice.sound_of(announcement), self._volume)
        if not pcm or self._has_failed:
            return
        pcm += to_pcm(silence(PAUSE_IN_FILE_S), 0)
        if self._wav.tell() * BYTES_PER_SAMPLE + len(pcm) > LARGEST_WAV_BYTES:
            self._give_up("a WAV file holds no more than 4 GB")
            return
        try:
            self._wav.writeframes(pcm)
            self._file.flush()
        except OSError as error:
            self._give_up(error.strerror or "it cannot be written")

    def close(self) -> None:
        for opened in (self._wav, self._file):
            with suppress(OSError):
                opened.close()

    def _give_up(self, cause: str) -> None:
        self._has_failed = True
        self._warn(f"No more sound goes to {self._path}: {cause}.")
