"""The box's Wi-Fi, as the referee sees it.

The referee may not change the network. It reads the status that `wifi_service` publishes, and
sends it one of two requests.
"""

import json
import os
import re
import socket
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from gemji.errors import BadInput, cause_of

FOLDER_VARIABLE = "GEMJI_WIFI_FOLDER"
STATUS_FILE, REQUEST_SOCKET = "status.json", "requests"
HOTSPOT_ADDRESS = "10.42.0.1"
LONGEST_NAME_BYTES = 32
LONGEST_REQUEST_BYTES = 2048


class Link(StrEnum):
    NONE = "none"
    """There is no radio, or it is switched off."""
    SEARCHING = "searching"
    WIRED = "wired"
    HOME = "home"
    HOTSPOT = "hotspot"
    JOINING = "joining"


@dataclass(frozen=True)
class WifiStatus:
    link: Link
    name: str = ""
    """Of the network that it is on, is joining, or offers."""
    password: str = ""
    """The hotspot's, while that is up. Never a home network's."""
    phones: int = 0
    """How many are on the hotspot."""
    networks: tuple[str, ...] = ()
    """In range at the last scan, strongest first."""
    refused: str = ""
    """The network that the last request failed to join."""


@dataclass(frozen=True)
class Credentials:
    name: str
    password: str
    """Empty for an open network."""

    def __post_init__(self) -> None:
        if not 0 < len(_encoded(self.name)) <= LONGEST_NAME_BYTES:
            raise BadInput("A network's name has 1 to 32 letters. Choose one from the list.")
        is_raw_key = re.fullmatch("[0-9a-fA-F]{64}", self.password)
        if self.password and not (8 <= len(_encoded(self.password)) <= 63 or is_raw_key):
            raise BadInput("A Wi-Fi password has 8 to 63 letters. Type it again.")


def status() -> WifiStatus | None:
    """None where nothing looks after the Wi-Fi, as on a laptop."""
    try:
        fields = json.loads((Path(os.environ[FOLDER_VARIABLE]) / STATUS_FILE).read_bytes())
        fields |= {"link": Link(fields["link"]), "networks": tuple(fields["networks"])}
        return WifiStatus(**fields)
    except (KeyError, OSError, TypeError, ValueError):
        return None


def scan() -> None:
    """Asks for a fresh list of networks. The hotspot keeps the list from just before it began."""
    _send({"do": "scan"})


def join(name: str, password: str) -> None:
    """Returns at once, and a few seconds before the hotspot goes. `status` tells the outcome."""
    _send({"do": "join", **asdict(Credentials(name, password))})


def _encoded(text: str) -> bytes:
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise BadInput("That has a character that Wi-Fi does not take. Type it again.")
    return text.encode()


def _send(request: dict[str, str]) -> None:
    folder = os.environ.get(FOLDER_VARIABLE)
    if not folder:
        raise BadInput("Only the installed box can change its Wi-Fi. Use this computer's settings.")
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(json.dumps(request).encode(), str(Path(folder) / REQUEST_SOCKET))
    except OSError as error:
        raise BadInput(
            f"The box's Wi-Fi does not answer ({cause_of(error)}). Restart the box."
        ) from error
