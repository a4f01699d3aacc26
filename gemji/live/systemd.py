"""What the referee tells systemd when it runs as the service in deploy/. Elsewhere, nothing."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from gemji.box import power
from gemji.errors import BadInput

FEEDS_PER_TIME_LIMIT = 4
MICROSECONDS_PER_SECOND = 1_000_000


class Watchdog:
    """Fed from the refereeing loop itself, so that a hung loop gets the service restarted."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        limit_s = int(os.environ.get("WATCHDOG_USEC") or 0) / MICROSECONDS_PER_SECOND
        self._interval_s = limit_s / FEEDS_PER_TIME_LIMIT
        self._next_feed = clock()

    def ready(self) -> None:
        """Start-up is over; systemd counts from now."""
        self._send(b"READY=1")

    def feed(self) -> None:
        """Cheap enough to call for every frame."""
        if self._interval_s and self._clock() >= self._next_feed:
            self._next_feed = self._clock() + self._interval_s
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if not self._address:
            return
        is_abstract = self._address.startswith("@")
        address = "\0" + self._address[1:] if is_abstract else self._address
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message, address)


def power_off(warn: Callable[[str], None]) -> None:
    try:
        power.shut_down()
    except BadInput as error:
        warn(str(error))
