"""The opened parts of one run, and the turning of its loop."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from gemji.cameras import Source, Stall
from gemji.config.settings import Settings
from gemji.controls.requests import Action, PlayerRequest
from gemji.live.announcer import Announcer
from gemji.live.devices import Devices
from gemji.live.inbox import Inbox
from gemji.live.loop import Loop
from gemji.live.snapshot import Snapshot
from gemji.live.systemd import Watchdog
from vision.frames import Frame


@dataclass
class Session:
    settings: Settings
    source: Source
    devices: Devices
    announcer: Announcer
    loop: Loop
    inbox: Inbox
    calibrated: bool
    """Whether it sees through the owner's own camera and calibration."""
    each_turn: list[Callable[[], None]] = field(default_factory=list)
    """Called on the loop's thread, so each must return at once."""
    _retuning: threading.Lock = field(default_factory=threading.Lock)

    def turn(self, sights: Iterable[Frame | Stall | None]) -> PlayerRequest | None:
        """Until the sights end, or a request to stop comes, which it returns."""
        watchdog = Watchdog()
        watchdog.ready()
        for sight in sights:
            if sight:
                self.loop.step(sight)
                self.source.resting = self.loop.resting
            # A camera driver that hangs is cured only by a restart.
            if sight and not (isinstance(sight, Stall) and sight.blocked):
                watchdog.feed()
            for request in self.inbox.deliver(self.loop.obey, self.loop.retune):
                if request in (Action.QUIT, Action.SHUT_DOWN):
                    return request
            for job in self.each_turn:
                job()
        return None

    def snapshot(self) -> Snapshot:
        """On the loop's thread."""
        return replace(self.loop.snapshot(), device_faults=self.devices.faults)

    def retune(self, changes: dict[str, Any]) -> str:
        """From any other thread. Waits for the devices to be tried, and gives any fault."""
        with self._retuning:
            self.settings = settings = replace(self.settings, **changes)
            self.inbox.send(settings)
            if self.calibrated and settings.mirrored != self.source.mirrored:
                self.source.mirrored = settings.mirrored
                self.inbox.send(Action.LOOK_AFRESH)
            return self.devices.retune(settings)
