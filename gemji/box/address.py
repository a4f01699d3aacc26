"""Where a phone finds the page just now."""

import ipaddress
import socket
from contextlib import suppress

import ifaddr

from gemji.box import wifi
from gemji.wording.announcements import Hotspot, Invitation

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "tun", "wg", "tailscale")


def invitation(port: int, code: str) -> Invitation:
    """It names the box's own Wi-Fi until a phone is on that, since joining comes first."""
    status, hotspot = wifi.status(), None
    if status and status.link is wifi.Link.HOTSPOT:
        hotspot = None if status.phones else Hotspot(status.name, status.password)
        return Invitation(f"{wifi.HOTSPOT_ADDRESS}:{port}", code, hotspot)
    host = own_address()
    # The radio has the hotspot's address a few seconds before the status tells how to join it.
    if host is None or (status and host == wifi.HOTSPOT_ADDRESS):
        host = _local_name()
    return Invitation(f"{host}:{port}", code)


def own_address() -> str | None:
    """A number, as not every phone can look up a `.local` name. None with no network."""
    with suppress(OSError):
        for adapter in ifaddr.get_adapters():
            numbers = (each.ip for each in adapter.ips if isinstance(each.ip, str))
            for address in map(ipaddress.ip_address, numbers):
                unreachable = address.is_loopback or address.is_link_local
                if not (unreachable or adapter.name.startswith(_VIRTUAL_ADAPTERS)):
                    return str(address)
    return None


def _local_name() -> str:
    return socket.gethostname().lower().partition(".")[0] + ".local"
