from itertools import combinations

import numpy as np
import pytest

from gemji.speech.render import missing_clips, trimmed_and_levelled, unused_clips
from gemji.speech.sound import RATE_HZ, silence
from gemji.speech.tones import tone_sound
from gemji.speech.voice import CLIPS, Voice, clip_name, load_clip
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.catalogue import all_phrases


def test_every_phrase_has_a_clip_and_every_clip_a_phrase():
    wanted = {clip_name(phrase) for phrase in all_phrases()}
    present = {path.name for path in CLIPS.glob("*.ogg")}
    assert present == wanted, "run: python -m gemji.speech.render --prune"
    assert len(wanted) == len(all_phrases())


def test_each_clip_is_audible_and_about_as_long_as_its_words():
    for phrase in all_phrases():
        clip = load_clip(phrase)
        assert 0.03 * len(phrase) < len(clip) / RATE_HZ < 0.7 + 0.11 * len(phrase), phrase
        assert 0.07 < np.sqrt(np.mean(clip**2)) < 0.2, phrase


def test_an_announcement_is_its_tone_and_then_its_phrases_in_order():
    phrases = tuple(all_phrases()[:2])
    sound = Voice(pytest.fail).sound_of(Announcement(phrases, Tone.FOUL)).tobytes()
    parts = [tone_sound(Tone.FOUL), *map(load_clip, phrases)]
    starts = [sound.index(part.tobytes()) for part in parts]
    assert starts == sorted(starts) and starts[0] == 0


def test_missing_and_damaged_clips_warn_once_and_the_tone_still_sounds(tmp_path):
    (tmp_path / clip_name("Damaged.")).write_bytes(b"OggS and nothing more")
    warnings = []
    sound = Voice(warnings.append, tmp_path).sound_of(
        Announcement(("Damaged.", "../Missing."), Tone.WIN)
    )
    assert len(warnings) == 1 and "Damaged." in warnings[0]
    assert sound.tobytes().startswith(tone_sound(Tone.WIN).tobytes())


def pitch_hz(sound):
    return np.abs(np.fft.rfft(sound)).argmax() * RATE_HZ / len(sound)


def test_good_news_rises_a_foul_falls_and_no_two_tones_are_alike():
    for tone, rises in ((Tone.LEGAL, True), (Tone.WIN, True), (Tone.FOUL, False)):
        sound = tone_sound(tone)
        assert (pitch_hz(sound[:1200]) < pitch_hz(sound[len(sound) // 2 :])) == rises
    for one, other in combinations(map(tone_sound, Tone), 2):
        assert abs(len(one) - len(other)) > 0.1 * RATE_HZ
    assert np.abs(tone_sound(Tone.LEGAL)).max() < np.abs(tone_sound(Tone.FOUL)).max() / 2


def test_only_missing_clips_are_to_be_recorded_and_only_unused_ones_to_go(tmp_path):
    for name in ("README.md", clip_name("Kept."), clip_name("Dropped.")):
        (tmp_path / name).touch()
    phrases = ["Kept.", "Kept?"]
    assert missing_clips(phrases, tmp_path) == {tmp_path / clip_name("Kept?"): "Kept?"}
    assert unused_clips(phrases, tmp_path) == [tmp_path / clip_name("Dropped.")]


@pytest.mark.parametrize("peak", [0.05, 1.0])
def test_clips_come_out_trimmed_and_equally_loud(peak):
    second = peak * np.sin(np.arange(RATE_HZ, dtype=np.float32))
    clip = trimmed_and_levelled(np.concatenate([silence(1), second, silence(2)]))
    assert len(clip) / RATE_HZ == pytest.approx(1.08, abs=0.01)
    assert np.sqrt(np.mean(clip**2)) == pytest.approx(0.17, abs=0.005)
