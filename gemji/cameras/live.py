"""Keeping a camera or a stream going, whatever happens to it."""

import time
from collections.abc import Callable, Iterator
from typing import Protocol

from gemji.cameras.pace import Paced
from gemji.cameras.pi import PiCamera
from gemji.cameras.source import SameSize, Source, Stall
from gemji.errors import BadInput
from vision.frames import Frame, Picture

RETRY_SECONDS = 0.5


class Camera(Protocol):
    """An open device. Opening one, like reading it, raises BadInput with the cause and cure."""

    label: str

    def read(self) -> Picture:
        """The next picture, within a time limit."""

    def close(self) -> None: ...


class Live(Source):
    """Yields a Stall for each failure, and reopens the camera until it works again."""

    live = True

    def __init__(
        self, label: str, connect: Callable[[], Camera], start: float = 0.0, wait: bool = False
    ) -> None:
        self.label = label
        self._connect = connect
        self._camera: Camera | None = None
        self._closed = False
        if not wait:
            try:
                self._read()
            except BaseException:
                self.close()
                raise
        self._start = start
        self._began = time.monotonic()

    def __iter__(self) -> Iterator[Frame | Stall]:
        same_size = SameSize()
        last_seen = self._seconds()
        while not self._closed:
            try:
                picture = self._read()
            except BadInput as error:
                self._disconnect()
                now = self._seconds()
                yield Stall(now, now - last_seen, str(error))
                time.sleep(RETRY_SECONDS)
            else:
                last_seen = self._seconds()
                yield self._frame(same_size(picture), last_seen)

    def settle_again(self) -> None:
        if isinstance(camera := self._camera, PiCamera):
            camera.settle_again()

    def expose_less(self) -> None:
        if isinstance(camera := self._camera, PiCamera):
            camera.expose_less()

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def _seconds(self) -> float:
        return self._start + time.monotonic() - self._began

    def _read(self) -> Picture:
        if self._camera is None:
            self._camera = self._connect()
            self.label = self._camera.label
        if isinstance(self._camera, Paced):
            self._camera.pace.resting = self.resting
        return self._camera.read()

    def _disconnect(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            camera.close()
