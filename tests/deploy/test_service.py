"""The unit's own command line and environment, in a real process that watches a real stream."""

import json
import math
import re
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import wave
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.scoring import Due, score
from tests.deploy.box import REPEAT_PIN
from tests.deploy.table import Table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd runs only on Linux")

ROOT = Path(__file__).parents[2]
UNIT = (ROOT / "deploy/gemji.service").read_text()
PATIENCE_S = 90
VERDICT = r"Player \d: |Thank you"


class Service:
    def __init__(self, process, systemd):
        self.process, self._systemd = process, systemd

    def hear(self, pattern):
        limit = threading.Timer(PATIENCE_S, self.process.kill)
        limit.start()
        try:
            for line in self.process.stdout:
                print(line, end="")
                if found := re.search(pattern, line):
                    return found
        finally:
            limit.cancel()
        pytest.fail(f"It never said {pattern}")

    def let_it_look(self):
        """The watchdog is fed as frames are seen, so fresh feeds show that it has had a look."""
        while select.select([self._systemd], [], [], 0)[0]:
            self._systemd.recv(99)
        assert [self._systemd.recv(99) for _ in range(3)] == [b"WATCHDOG=1"] * 3

    def referee(self, table, reaches):
        for _ in range(reaches):
            table.reach()
            self.hear(VERDICT)


@contextmanager
def service(folder):
    """Does systemd's part: the folders, the variables, and waiting until it is ready."""
    variables = dict(re.findall(r"^Environment=(\w+)=(.*)", UNIT, re.MULTILINE))
    variables = {name: re.sub("%[St]", str(folder), value) for name, value in variables.items()}
    arguments = re.search(r"^ExecStart=\S+ (.*)", UNIT, re.MULTILINE)[1].split()
    with (
        tempfile.TemporaryDirectory() as short_folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{short_folder}/notify")
        systemd.settimeout(PATIENCE_S)
        variables |= {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "1000000"}
        with subprocess.Popen(
            [sys.executable, "-m", "tests.deploy.box", *arguments],
            cwd=folder / "gemji",
            env={**variables, "PYTHONPATH": str(ROOT)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                assert systemd.recv(99) == b"READY=1"
                yield Service(process, systemd)
            finally:
                process.kill()


def test_a_game_outlasts_a_dropped_stream_and_a_kill_and_ends_with_the_shutdown_button(tmp_path):
    home = tmp_path / "gemji"
    home.mkdir()
    with Table() as table:
        actions = table.script.actions
        foul = [action.kind for action in actions].index("foul")
        (home / "settings.toml").write_text(
            f"source = {table.url}\nspeaker = wav:said.wav\npage_port = 0\n"
            f"display = ssd1306\nrepeat_pin = {REPEAT_PIN}\n"
        )
        with service(tmp_path) as first:
            first.hear("The referee is ready")
            first.let_it_look()
            first.referee(table, 3)
            table.drop(math.inf)
            table.reach()  # A move is made while the stream is away,
            table.drop()
            first.hear(VERDICT)
            first.referee(table, 2)
        table.reach()  # and another while the referee is.
        with service(tmp_path) as second:
            second.hear(VERDICT)
            second.referee(table, foul - 6)
            second.hear("take it back")
            second.process.send_signal(signal.SIGUSR1)
            second.hear("take it back")
            second.referee(table, len(actions) - foul - 1)
            assert not (home / "power-off").exists()
            second.process.send_signal(signal.SIGUSR2)
            screens = int(second.hear(r"screens sent: (\d+)")[1])
            assert second.process.wait(PATIENCE_S) == 0
    assert table.connections >= 3 and screens > 3 and (home / "power-off").exists()
    with wave.open(str(home / "said.wav")) as said:
        assert said.getnframes() > said.getframerate()
    [log] = (home / "games").glob("*.jsonl")
    events = [json.loads(line) for line in log.read_text().splitlines()]
    found = score(events, [Due(event, 0, math.inf) for event in table.script.events])
    assert (found.missed, found.extra) == ((), ())
    assert not [event for event in events if event["type"] == "corrected"]
