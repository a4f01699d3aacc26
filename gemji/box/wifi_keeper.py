"""Keeps the box within reach of a phone: on a cable or a known Wi-Fi, or else on its own."""

import time
from collections.abc import Callable
from dataclasses import replace

from gemji.box.network_manager import HOTSPOT_UUID, Adapters, NetworkManager
from gemji.box.wifi import Credentials, Link, WifiStatus
from gemji.errors import BadInput, warn

OFFLINE_SECONDS = 30.0
"""Time for NetworkManager to find a network by itself."""
CONNECTING_SECONDS = 120.0
"""The same, while it is still trying one."""
UNUSED_SECONDS = 180.0
"""One radio cannot look while it is a hotspot, so an unused one pauses to look for home."""


class WifiKeeper:
    def __init__(
        self,
        manager: NetworkManager,
        publish: Callable[[WifiStatus], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._manager, self._publish, self._clock = manager, publish, clock
        self._status = WifiStatus(Link.SEARCHING)
        self._in_range: dict[str, str] = {}
        self._reachable_at = self._used_at = clock()

    def look(self) -> None:
        """Call it every few seconds."""
        adapters = self._manager.adapters()
        self._note(adapters)
        if self._status.link is Link.SEARCHING:
            patience = CONNECTING_SECONDS if adapters.is_connecting else OFFLINE_SECONDS
            if self._clock() - self._reachable_at >= patience:
                self._get_in_reach(adapters)
        elif self._status.link is Link.HOTSPOT and not self._status.phones:
            is_unused = self._clock() - self._used_at >= UNUSED_SECONDS
            if adapters.is_wired or (is_unused and self._manager.known_networks()):
                self._manager.stop_hotspot()
                self._get_in_reach(adapters)

    def scan(self) -> None:
        adapters = self._manager.adapters()
        if adapters.radio and adapters.connected_to != HOTSPOT_UUID:
            self._in_range = self._manager.scan(adapters.radio)
        self._note(adapters)

    def join(self, network: Credentials) -> None:
        adapters = self._manager.adapters()
        self._status = WifiStatus(Link.JOINING, network.name, networks=self._status.networks)
        self._publish(self._status)
        try:
            if adapters.connected_to == HOTSPOT_UUID:
                self._manager.stop_hotspot()
            self._in_range = self._manager.scan(adapters.radio)
            self._manager.join(network, self._in_range.get(network.name), adapters.radio)
        except BadInput as error:
            warn(f"Could not join {network.name}. {error}")
            self._status = replace(self._status, refused=network.name)
            self._get_in_reach(adapters)
        else:
            self._note(self._manager.adapters())

    def _get_in_reach(self, adapters: Adapters) -> None:
        # Set first, so that a failure is not tried again at once.
        self._reachable_at = self._used_at = self._clock()
        if adapters.radio and not self._rejoin(adapters.radio) and not adapters.is_wired:
            self._manager.hotspot()
            self._manager.connect(HOTSPOT_UUID, adapters.radio)
            self._used_at = self._clock()
        self._note(self._manager.adapters())

    def _rejoin(self, radio: str) -> bool:
        try:
            self._in_range = self._manager.scan(radio)
        except BadInput as error:
            warn(str(error))
        for profile, name in self._manager.known_networks().items():
            if name in self._in_range:
                try:
                    self._manager.connect(profile, radio)
                except BadInput as error:
                    warn(f"Could not rejoin {name}. {error}")
                else:
                    return True
        return False

    def _note(self, adapters: Adapters) -> None:
        status = self._status_of(adapters)
        if status.link is not Link.SEARCHING:
            self._reachable_at = self._clock()
        if status.phones:
            self._used_at = self._clock()
        self._status = replace(status, networks=tuple(self._in_range), refused=self._status.refused)
        self._publish(self._status)

    def _status_of(self, adapters: Adapters) -> WifiStatus:
        if adapters.connected_to == HOTSPOT_UUID:
            own, phones = self._manager.hotspot(), self._manager.phones(adapters.radio)
            return WifiStatus(Link.HOTSPOT, own.name, own.password, phones)
        if adapters.connected_to:
            return WifiStatus(Link.HOME, self._manager.network_name(adapters.connected_to))
        if adapters.is_wired:
            return WifiStatus(Link.WIRED)
        return WifiStatus(Link.SEARCHING if adapters.radio else Link.NONE)
