"""`python -m gemji.speech.render` records the phrases that have no clip, and drops unused clips.

Only for developers who change the wording. It needs the `voice` extra.
"""

import io
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from gemji.config import files
from gemji.speech.sound import RATE_HZ, Sound
from gemji.speech.voice import CLIPS, as_spoken, clip_name

VOICE_REPOSITORY = "rhasspy/piper-voices"
VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SLOWNESS = 1.15
VORBIS_COMPRESSION = 0.9

LOUDNESS_RMS = 0.17
HIGHEST_PEAK = 0.92
QUIET = 0.015
"""Share of a clip's peak below which its ends count as silence."""
MARGIN_S = 0.04


def update_clips(
    phrases: Iterable[str], record: Callable[[str], bytes], folder: Path = CLIPS
) -> tuple[int, int]:
    """Returns how many clips were made, and how many removed."""
    wanted = {folder / clip_name(phrase): phrase for phrase in phrases}
    present = set(folder.glob("*.ogg"))
    missing, unused = sorted(wanted.keys() - present), present - wanted.keys()
    for path in missing:
        files.save(path, record(as_spoken(wanted[path])))
    for path in unused:
        path.unlink()
    return len(missing), len(unused)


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
    from gemji.wording.announce import all_phrases

    try:
        record = piper_recorder()
    except ImportError as error:
        print(f"{error.name} is missing. Run: pip install -e '.[voice]'", file=sys.stderr)
        return 2
    except OSError as error:
        cause = str(error).partition("\n")[0]
        print(f"Cannot fetch the voice ({cause}). Check the network.", file=sys.stderr)
        return 2
    made, removed = update_clips(all_phrases(), record)
    print(f"{made} clips made, {removed} removed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
