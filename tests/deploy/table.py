"""The sample film as a live stream, from players who wait for the referee after each reach."""

import threading
import time
from itertools import accumulate

import cv2

from benchmarks.filming import OPENING_SECONDS
from benchmarks.sample_film import FILM, PAUSE_SECONDS, RATE, _script
from tests.stream_server import StreamServer

MARGIN_SECONDS = 0.3
"""So much of the still table is kept on each side of a reach."""


class Table(StreamServer):
    """Reaches take their filmed time. Between them one frame is held for as long as is needed."""

    def __init__(self, rate=RATE):
        """At a lower `rate` of frames, reaches are thinned out."""
        super().__init__(FILM)
        self._rate = rate
        self.script = _script()
        self._frames = iter(self._film)
        self._showing = threading.Lock()
        self._jpeg = _jpeg(next(self._frames))
        self._reaches = self._time_reaches()

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self._film.close()

    def reach(self):
        """Plays the next reach, and gives the script's action."""
        action, start, end = next(self._reaches)
        jpegs = []
        for frame in self._frames:
            if frame.seconds > end + MARGIN_SECONDS:
                break
            if frame.seconds > start - MARGIN_SECONDS:
                jpegs.append(_jpeg(frame))
        with self._showing:
            for jpeg in [*jpegs[: -1 : RATE // self._rate], jpegs[-1]]:
                self._publish(jpeg)
                time.sleep(1 / self._rate)
        return action

    def _time_reaches(self):
        """In Roots a hand visits one cell, so all reaches are equally long."""
        actions = self.script.actions
        pauses = [PAUSE_SECONDS[action.kind] for action in actions]
        length = (self._film.duration - OPENING_SECONDS - sum(pauses)) / len(actions)
        starts = accumulate((length + pause for pause in pauses), initial=OPENING_SECONDS)
        return ((action, at, at + length) for action, at in zip(actions, starts, strict=False))

    def _play(self):
        while not self._closing.wait(1 / self._rate):
            with self._showing:
                self._publish(self._jpeg)


def _jpeg(frame):
    return cv2.imencode(".jpg", frame.picture)[1].tobytes()
