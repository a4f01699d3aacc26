"""All the threads. Each keeps one slow device from holding up the loop, which alone owns the game.

They are daemons, joined for a bounded time: a driver that hangs must not keep the process alive.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

from gemji.cameras import Source, Stall
from gemji.errors import warn
from gemji.wording.announcements import Announcement, Display, Screen, Speaker
from vision.frames import Frame

PATIENCE_SECONDS = 0.25
"""The longest that the loop waits for a frame before it turns without one."""
SILENCE_SECONDS = 1.0
JOIN_SECONDS = 2.0
LAST_WORDS_SECONDS = 20.0


def in_background(job: Callable[[], None], name: str) -> threading.Thread:
    thread = threading.Thread(target=job, name=name, daemon=True)
    thread.start()
    return thread


class Capture:
    """Keeps only the newest frame, so that a slow machine drops frames and never lags.

    A film's frames are each held back until their time. It takes over closing the source.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        self._newest: Frame | Stall | None = None
        self._ended = False
        self._error: Exception | None = None
        self._thread = in_background(self._capture, "capture")

    def __iter__(self) -> Iterator[Frame | Stall | None]:
        """Gives None now and then while nothing comes, so that orders are still obeyed."""
        latest, came_at = None, 0.0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._ended, PATIENCE_SECONDS)
                newest, self._newest, ended = self._newest, None, self._ended
            if ended and not newest:
                break
            if newest:
                latest, came_at = newest, time.monotonic()
            yield newest or self._silence(latest, time.monotonic() - came_at)
        if self._error:
            raise self._error

    def close(self) -> None:
        self._stopped.set()
        self._thread.join(JOIN_SECONDS)

    def _silence(self, latest: Frame | Stall | None, waited: float) -> Stall | None:
        """Opening a silent stream again takes seconds, and the players must hear of it sooner."""
        if latest is None or not self._source.live or waited < SILENCE_SECONDS:
            return None
        if isinstance(latest, Stall):
            return Stall(latest.seconds + waited, latest.lasted + waited, latest.reason, True)
        reason = f"No picture comes from {self._source.label}. Check the camera."
        return Stall(latest.seconds + waited, waited, reason, True)

    def _capture(self) -> None:
        try:
            with self._source:
                for sight in self._source if self._source.live else self._on_time():
                    if self._stopped.is_set():
                        break
                    with self._changed:
                        self._newest = sight
                        self._changed.notify()
        except Exception as error:
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()

    def _on_time(self) -> Iterator[Frame | Stall]:
        origin = None
        for frame in self._source:
            if origin is None:
                origin = time.monotonic() - frame.seconds
            self._stopped.wait(origin + frame.seconds - time.monotonic())
            yield frame


class SpeechQueue:
    """A speaker that returns at once. Newer words replace stale ones, but never vital ones."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._changed = threading.Condition()
        self._waiting: deque[Announcement] = deque()
        self._closing = False
        self._hushed = False
        self._thread = in_background(self._speak, "speech")

    def say(self, announcement: Announcement, stale: Callable[[], bool]) -> None:
        with self._changed:
            # Pressing "repeat" ten times is one request.
            others = (each for each in self._waiting if each != announcement)
            kept = (each for each in others if each.vital or announcement.patient)
            self._waiting = deque([*kept, announcement])
            self._changed.notify()

    def hush(self) -> None:
        """Stops in mid-word, for an owner who has asked to quit."""
        self._hushed = True

    def close(self) -> None:
        """Lets the last words, such as the winner's name, be said."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(LAST_WORDS_SECONDS)
        self.hush()
        self._thread.join(JOIN_SECONDS)

    def _speak(self) -> None:
        while announcement := self._next():
            self._say_now(announcement)
        self._speaker.close()

    def _next(self) -> Announcement | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing)
            return self._waiting.popleft() if self._waiting and not self._hushed else None

    def _say_now(self, announcement: Announcement) -> None:
        def stale() -> bool:
            with self._changed:
                overtaken = not all(each.patient for each in self._waiting)
            return self._hushed or (overtaken and not announcement.vital)

        try:
            self._speaker.say(announcement, stale)
        except Exception as error:
            warn(f"The speaker failed ({error}). Play goes on; try `gemji doctor`.")


class BackgroundDisplay:
    """A display that returns at once, and skips to the newest screen when it is slow."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._changed = threading.Condition()
        self._newest: Screen | None = None
        self._closing = False
        self._thread = in_background(self._draw, "display")

    def show(self, screen: Screen) -> None:
        with self._changed:
            self._newest = screen
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(JOIN_SECONDS)

    def _draw(self) -> None:
        warned = False
        while screen := self._next():
            try:
                self._display.show(screen)
            except Exception as error:
                if not warned:
                    warn(f"The display failed ({error}). Play goes on; try `gemji doctor`.")
                warned = True
        self._display.close()

    def _next(self) -> Screen | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closing)
            screen, self._newest = self._newest, None
            return screen
