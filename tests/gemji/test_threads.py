import threading
import time

import pytest

from gemji.cameras import Source, Stall
from gemji.errors import BadInput
from gemji.threads import BackgroundDisplay, Capture, SpeechQueue
from gemji.wording.announcements import Announcement, Screen
from vision.frames import Frame

WAIT_SECONDS = 20


class Reel(Source):
    def __init__(self, times, live=True, error=None):
        self.times, self.live, self.error = times, live, error
        self.closed = threading.Event()

    def __iter__(self):
        yield from (Frame(None, seconds) for seconds in self.times)
        if self.error:
            raise self.error

    def close(self):
        self.closed.set()


class SlowDevice:
    """Stays busy with the first thing that it is given until it is let go."""

    def __init__(self):
        self.begun, self.let_go = threading.Event(), threading.Event()
        self.done, self.closed = [], False

    def say(self, announcement, stale):
        self.show(announcement)
        self.done[-1] = announcement.caption + (" (cut)" if stale() else "")

    def show(self, screen):
        self.begun.set()
        self.let_go.wait(WAIT_SECONDS)
        if screen.caption == "broken":
            raise OSError("unplugged")
        self.done.append(screen.caption)

    def close(self):
        self.closed = True


def spoken(*captions):
    speaker = SlowDevice()
    queue = SpeechQueue(speaker)
    for caption in captions:
        told = Announcement(caption=caption, vital=caption.isupper(), patient=caption[0] == "+")
        queue.say(told, lambda: False)
        assert speaker.begun.wait(WAIT_SECONDS)
    speaker.let_go.set()
    queue.close()
    assert speaker.closed
    return speaker.done


def test_patient_words_wait_their_turn_and_go_stale_like_any_others():
    assert spoken("your move", "news", "+my move") == ["your move (cut)", "news", "+my move"]
    assert spoken("your move", "+my move") == ["your move", "+my move"]
    assert spoken("FOUL", "+my move", "made") == ["FOUL", "made"]


def test_newer_words_replace_stale_ones_but_never_a_foul_or_a_result():
    assert spoken("a", "b", "FOUL", "c", "WIN", "d") == ["a (cut)", "FOUL", "WIN", "d"]
    assert spoken("FOUL", "a", "b") == ["FOUL", "b"]


def test_speech_goes_on_after_the_speaker_fails(capsys):
    assert spoken("broken", "FOUL") == ["FOUL"]
    assert "unplugged" in capsys.readouterr().err


def test_a_slow_or_failing_display_skips_to_the_newest_screen():
    device = SlowDevice()
    display = BackgroundDisplay(device)
    for caption in ("broken", "b", "c"):
        display.show(Screen(caption=caption))
        assert device.begun.wait(WAIT_SECONDS)
    device.let_go.set()
    display.close()
    assert (device.done, device.closed) == (["c"], True)


def test_a_slow_loop_gets_only_the_newest_frame():
    reel = Reel(range(100))
    capture = Capture(reel)
    assert reel.closed.wait(WAIT_SECONDS)
    assert [frame.seconds for frame in capture if frame] == [99]


def test_a_film_is_held_to_its_own_pace_from_wherever_it_starts():
    began = time.monotonic()
    assert [frame for frame in Capture(Reel([5000, 5000.2], live=False)) if frame]
    assert time.monotonic() - began >= 0.2


def test_a_sources_error_reaches_the_loop():
    with pytest.raises(BadInput, match="damaged"):
        list(Capture(Reel([0], error=BadInput("damaged"))))


def test_time_goes_on_while_a_live_source_blocks(monkeypatch):
    released = threading.Event()

    class Blocking(Source):
        live, label = True, "the phone"

        def __iter__(self):
            yield Frame(None, 7.0)
            released.wait()

        def close(self):
            pass

    monkeypatch.setattr("gemji.threads.SILENCE_SECONDS", 0.1)
    capture = Capture(Blocking())
    stall = next(sight for sight in capture if isinstance(sight, Stall))
    released.set()
    capture.close()
    assert stall.blocked
    assert "the phone" in stall.reason
    assert stall.seconds == pytest.approx(7 + stall.lasted)
