"""`python -m gemji.speech.render` records the phrases that have no clip.

It lists the clips that no phrase uses, and removes them with `--prune`.
Only for developers who change the wording. It needs the `voice` extra.
"""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from gemji.config import files
from gemji.speech.sound import RATE_HZ, Sound
from gemji.speech.voice import CLIPS, as_spoken, clip_name
from gemji.wording.catalogue import all_phrases

VOICE_REPOSITORY = "rhasspy/piper-voices"
VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SLOWNESS = 1.15
VORBIS_COMPRESSION = 0.9

LOUDNESS_RMS = 0.17
HIGHEST_PEAK = 0.92
QUIET = 0.015
"""Share of a clip's peak below which its ends count as silence."""
MARGIN_S = 0.04


def missing_clips(phrases: Iterable[str], folder: Path = CLIPS) -> dict[Path, str]:
    """Each with the text for the voice to read."""
    wanted = {folder / clip_name(phrase): as_spoken(phrase) for phrase in phrases}
    return {path: text for path, text in wanted.items() if not path.exists()}


def unused_clips(phrases: Iterable[str], folder: Path = CLIPS) -> list[Path]:
    return sorted(set(folder.glob("*.ogg")) - {folder / clip_name(each) for each in phrases})


def trimmed_and_levelled(sound: Sound) -> Sound:
    """Clips must join without gaps or jumps in loudness."""
    peak = float(np.abs(sound).max())
    heard = np.flatnonzero(np.abs(sound) > QUIET * peak)
    margin = round(MARGIN_S * RATE_HZ)
    sound = sound[max(heard[0] - margin, 0) : heard[-1] + margin]
    gain = min(LOUDNESS_RMS / float(np.sqrt(np.mean(sound**2))), HIGHEST_PEAK / peak)
    from_nearer_end = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    return np.asarray(sound * gain * np.minimum(from_nearer_end / (margin / 8), 1), np.float32)


def piper_recorder() -> Callable[[str], bytes]:
    """Fetches the voice, 63 MB, the first time."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import soundfile
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    model, config = (hf_hub_download(VOICE_REPOSITORY, VOICE_FILE + end) for end in ("", ".json"))
    voice = PiperVoice.load(model, config)

    def record(text: str) -> bytes:
        sentences = voice.synthesize(text, SynthesisConfig(length_scale=SLOWNESS))
        sound = trimmed_and_levelled(np.concatenate([each.audio_float_array for each in sentences]))
        packed = io.BytesIO()
        soundfile.write(packed, sound, RATE_HZ, format="OGG", compression_level=VORBIS_COMPRESSION)
        return packed.getvalue()

    return record


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prune", action="store_true", help="remove the clips that are unused")
    prune, phrases = parser.parse_args().prune, all_phrases()
    for path in unused_clips(phrases):
        print("removed" if prune else "unused", path.name)
        if prune:
            path.unlink()
    if not (missing := missing_clips(phrases)):
        return 0
    try:
        record = piper_recorder()
    except ImportError as error:
        print(f"{error.name} is missing. Run: pip install -e '.[voice]'", file=sys.stderr)
        return 2
    except OSError as error:
        cause = str(error).partition("\n")[0]
        print(f"Cannot fetch the voice ({cause}). Check the network.", file=sys.stderr)
        return 2
    for path, text in missing.items():
        files.save(path, record(text))
        print("recorded", path.name)
    return 0


if __name__ == "__main__":
    sys.exit(main())
