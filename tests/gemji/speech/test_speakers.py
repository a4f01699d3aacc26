"""Plays through the real miniaudio, libasound and aplay, into ALSA's file plug-in."""

import ctypes.util
import shutil
import subprocess
import sys
import wave
from unittest.mock import Mock

import miniaudio
import numpy as np
import pytest

from gemji.box.power import POWER_OFF_VARIABLE
from gemji.errors import BadInput
from gemji.speech import open_speaker, outputs, playing
from gemji.speech.sound import RATE_HZ, silence, to_pcm
from gemji.speech.tones import tone_sound
from gemji.wording.announcements import Announcement, Tone

FOUL = Announcement(tone=Tone.FOUL)
PI_4_CARDS = """\
 0 [Headphones     ]: bcm2835_headpho - bcm2835 Headphones
                      bcm2835 Headphones
 1 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0
                      vc4-hdmi-0
 2 [UACDemoV10     ]: USB-Audio - UACDemoV1.0
                      Jieli Technology UACDemoV1.0 at usb-0000:01:00.0-1.3, full speed
"""
needs_alsa = pytest.mark.skipif(
    not (ctypes.util.find_library("asound") and shutil.which("aplay")),
    reason="alsa-utils is not installed",
)


def never():
    return False


@pytest.fixture(autouse=True)
def cards(tmp_path, monkeypatch):
    """No test may reach the machine's own speakers."""
    monkeypatch.setattr(outputs, "CARDS", tmp_path / "cards")
    monkeypatch.setattr(outputs, "SOUND_SERVERS", (miniaudio.Backend.WEBAUDIO,))
    return tmp_path / "cards"


def say_in_own_process(tmp_path, steps):
    """libasound reads its configuration once for each process. Returns what was printed."""
    (tmp_path / "cards").write_text(PI_4_CARDS)
    (tmp_path / "alsa.conf").write_text(
        "pcm.sysdefault { @args [ CARD ] @args.CARD.type string\n"
        'type file slave.pcm { type null } file { @func concat strings [ "./" $CARD ".raw" ] } }'
    )
    script = f"""
import pathlib, miniaudio
from gemji.wording.announcements import Announcement, Tone
from gemji.speech import open_speaker, outputs
outputs.CARDS, outputs.SOUND_SERVERS = pathlib.Path("cards"), [miniaudio.Backend.WEBAUDIO]
def say(name, **options):
    open_speaker(name, warn=print, **options).say(Announcement(tone=Tone.FOUL), lambda: False)
{steps}
"""
    environment = {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "PATH": "/usr/bin:/bin"}
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


def peak_of(path):
    return np.abs(np.fromfile(path, "<i2")).max() / 32767


@needs_alsa
def test_real_alsa_gets_the_sound_and_is_quiet_about_absent_devices(tmp_path):
    steps = """
say("auto", volume=100)
def broken(*arguments):
    raise outputs.PlaybackError
say("alsa:absent")
outputs.play_with_miniaudio = broken
say("HDMI", volume=50)
say("headphones", lead_in_s=0.25)
"""
    printed = say_in_own_process(tmp_path, steps)
    assert printed.count("\n") == 1 and '"alsa:absent" is missing' in printed
    assert peak_of(tmp_path / "UACDemoV10.raw") == pytest.approx(0.75, abs=0.03)
    for card, lead_in_s, volume in (("vc4hdmi0", 1.5, 50), ("Headphones", 0.25, 80)):
        expected = to_pcm(silence(lead_in_s), 0) + to_pcm(tone_sound(Tone.FOUL), volume)
        assert (tmp_path / f"{card}.raw").read_bytes().startswith(expected)


@pytest.mark.skipif(sys.platform != "linux", reason="cards are ALSA's")
def test_auto_prefers_usb_and_leaves_hdmi_for_last(cards):
    cards.write_text(PI_4_CARDS)
    names = [getattr(each, "alsa_name", "desktop") for each in outputs.outputs_named("auto")]
    assert [name.removeprefix("sysdefault:CARD=") for name in names] == [
        *("desktop", "UACDemoV10", "Headphones", "vc4hdmi0", "default")
    ]


def test_each_absence_warns_once_and_a_return_is_noticed(cards, monkeypatch):
    played, warnings = [], []
    monkeypatch.setattr(outputs.AlsaOutput, "play", lambda *arguments: played.append(arguments))
    speaker = open_speaker("usb", warn=warnings.append)
    counts = []
    for is_plugged in (False, False, True, False, False):
        cards.write_text(PI_4_CARDS if is_plugged else PI_4_CARDS.partition(" 2 [")[0])
        speaker.say(FOUL, never)
        counts.append((len(played), len(warnings)))
    assert counts == [(0, 1), (0, 1), (1, 1), (1, 2), (1, 2)]
    assert "bcm2835 Headphones" in warnings[0]


def test_miniaudios_null_backend_does_not_pass_for_a_speaker():
    with pytest.raises(playing.PlaybackError):
        outputs.DesktopOutput("default").play(bytes(100), never)


def test_stale_speech_is_cut_short():
    answers = iter([False, False, True])
    ten_minutes = to_pcm(silence(600), 0)
    playing.play_with_miniaudio(ten_minutes, answers.__next__, [miniaudio.Backend.NULL])
    assert next(answers, "all asked") == "all asked"


@pytest.mark.skipif(sys.platform != "linux", reason="aplay is ALSA's")
def test_a_stalled_aplay_is_given_up(tmp_path, monkeypatch):
    (tmp_path / "aplay").write_text(f"#!/bin/sh\nexec {shutil.which('sleep')} 600\n")
    (tmp_path / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(playing, "OVERRUN_S", 0.1)
    with pytest.raises(playing.PlaybackError, match="stopped playing"):
        playing.play_with_aplay(bytes(100), never, "default")


def test_the_wav_file_is_whole_after_every_sentence(tmp_path):
    path = tmp_path / "new folder" / "said: all.wav"
    speaker = open_speaker(f"WAV:{path}", volume=100, warn=pytest.fail)
    tone = to_pcm(tone_sound(Tone.FOUL), 100)
    for said in (1, 2):
        speaker.say(FOUL, lambda: True)
        with wave.open(str(path)) as sound:
            assert sound.getparams()[:3] == (1, 2, RATE_HZ)
            assert sound.readframes(sound.getnframes()).count(tone) == said
    speaker.close()


def test_a_run_with_nothing_said_leaves_an_empty_wav_file(tmp_path):
    open_speaker(f"wav:{tmp_path / 'a.wav'}", warn=pytest.fail).close()
    with wave.open(str(tmp_path / "a.wav")) as sound:
        assert sound.getnframes() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_warns_once():
    warnings = []
    speaker = open_speaker("wav:/dev/full", warn=warnings.append)
    speaker.say(FOUL, never)
    speaker.say(FOUL, never)
    speaker.close()
    assert len(warnings) == 1 and "/dev/full" in warnings[0]


@pytest.mark.parametrize("name", ["wav", "wav:", "wav:."])
def test_wav_needs_a_file(name):
    with pytest.raises(BadInput, match=r"(?i)file"):
        open_speaker(name, warn=pytest.fail)


@pytest.mark.parametrize(("power_off_file", "turned_up"), [("/run/off", ["2"]), ("", [])])
def test_only_a_box_turns_its_card_up_and_only_once(cards, monkeypatch, power_off_file, turned_up):
    cards.write_text(PI_4_CARDS)
    cards.with_name("controlC2").touch()
    monkeypatch.setenv(POWER_OFF_VARIABLE, power_off_file)
    monkeypatch.setattr(outputs, "CONTROLS", cards.parent)
    monkeypatch.setattr(outputs, "play_with_miniaudio", Mock())
    monkeypatch.setattr(subprocess, "run", run := Mock())
    for _ in range(2):
        open_speaker("USB", warn=pytest.fail).say(FOUL, never)
    assert [call.args[0][2] for call in run.call_args_list] == turned_up
