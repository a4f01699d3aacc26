"""What gemji-wifi.service runs as root: a `WifiKeeper`, its status file and its requests."""

import json
import os
import socket
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from gemji.box import wifi
from gemji.box.network_manager import NetworkManager
from gemji.box.wifi_keeper import WifiKeeper
from gemji.config import files
from gemji.errors import BadInput, warn

LOOK_SECONDS = 5.0
ANSWERING_SECONDS = 3.0
"""Time for the page's answer to reach the phone, before its network is taken away."""


def listen(folder: Path) -> socket.socket:
    """Only the group, which is the referee's, may send to it."""
    path = folder / wifi.REQUEST_SOCKET
    path.unlink(missing_ok=True)
    requests = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    requests.bind(str(path))
    path.chmod(0o660)
    requests.settimeout(LOOK_SECONDS)
    return requests


def publish(folder: Path, status: wifi.WifiStatus) -> None:
    files.save(folder / wifi.STATUS_FILE, json.dumps(asdict(status)).encode())


def obey(keeper: WifiKeeper, request: bytes) -> None:
    """The sender has fewer rights than this process, so all is checked again."""
    fields = None
    with suppress(ValueError, RecursionError):
        fields = json.loads(request)
    match fields:
        case {"do": "scan"}:
            keeper.scan()
        case {"do": "join", "name": str(name), "password": str(password)}:
            network = wifi.Credentials(name, password)
            time.sleep(ANSWERING_SECONDS)
            keeper.join(network)
        case _:
            raise BadInput("A request was neither to scan nor to join, and is ignored.")


def main() -> None:
    folder = Path(os.environ[wifi.FOLDER_VARIABLE])
    keeper = WifiKeeper(NetworkManager(), lambda status: publish(folder, status))
    complaint = ""
    with listen(folder) as requests:
        while True:
            try:
                with suppress(TimeoutError):
                    obey(keeper, requests.recv(wifi.LONGEST_REQUEST_BYTES))
                keeper.look()
            except (BadInput, OSError) as error:
                if str(error) != complaint:
                    warn(complaint := str(error))


if __name__ == "__main__":
    main()
