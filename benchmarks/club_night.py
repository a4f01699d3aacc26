"""A real broker and a real club on loopback, for the club's benchmark and its tests."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

HOST = "127.0.0.1"
MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ.get('PATH')}{os.pathsep}/usr/sbin")
PATIENCE_SECONDS = 300
_OPENER = build_opener(ProxyHandler({}))


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.1)


class Server:
    def __init__(self, command: list[str], port: int, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._command, self.port, self.folder = command, port, folder
        self.output = folder / "output.txt"
        self.start()

    def start(self) -> None:
        variables = {**os.environ, "GEMJI_HOME": str(self.folder)}
        with self.output.open("a") as output:
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=output, env=variables
            )
        wait_until(self._is_listening)

    def kill(self) -> None:
        """As a power cut would."""
        self.process.kill()
        self.process.wait()

    def _is_listening(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(self.output.read_text())
        with suppress(OSError), socket.create_connection((HOST, self.port)):
            return True
        return False


class Mosquitto(Server):
    """It keeps nothing on disk, so a restart loses every retained message."""

    def __init__(self, folder: Path, *settings: str) -> None:
        port, config = free_port(), folder / "mosquitto.conf"
        folder.mkdir(parents=True, exist_ok=True)
        lines = (f"user {getpass.getuser()}", f"listener {port} {HOST}")
        config.write_text("\n".join((*lines, *(settings or ["allow_anonymous true"]), "")))
        super().__init__([str(MOSQUITTO), "-c", str(config)], port, folder)


class ClubProcess(Server):
    def __init__(self, folder: Path, *options: str) -> None:
        port, run = free_port(), "import sys, gemji.cli; sys.exit(gemji.cli.main())"
        command = [sys.executable, "-c", run, "club", "--port", str(port), *options]
        super().__init__(command, port, folder)

    def get(self, path: str) -> Any:
        with _OPENER.open(f"http://{HOST}:{self.port}{path}", timeout=PATIENCE_SECONDS) as answer:
            return json.load(answer)

    def copies(self) -> list[str]:
        return sorted(path.read_text() for path in (self.folder / "club/games").glob("*.jsonl"))
