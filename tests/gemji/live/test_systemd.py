import socket
import sys
import tempfile
from contextlib import suppress

import pytest

from gemji.live.systemd import Watchdog, power_off

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd runs only on Linux")


@pytest.fixture(params=["", "@"], ids=["file", "abstract"])
def systemd(request, monkeypatch):
    # Not tmp_path: a socket's name must be short.
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        address = f"{request.param}{folder}/notify"
        listener.bind(address.replace("@", "\0", 1) if request.param else address)
        listener.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        monkeypatch.setenv("WATCHDOG_USEC", "60000000")
        yield listener


def received(listener):
    messages = []
    with suppress(BlockingIOError):
        while True:
            messages.append(listener.recv(100))
    return messages


def test_the_watchdog_is_fed_four_times_within_its_limit(systemd):
    now = 0
    watchdog = Watchdog(lambda: now)
    watchdog.ready()
    for _ in range(60):
        watchdog.feed()
        now += 1
    assert received(systemd) == [b"READY=1"] + [b"WATCHDOG=1"] * 4


def test_a_listener_that_reads_nothing_does_not_hold_up_the_loop(systemd):
    watchdog = Watchdog()
    for _ in range(2000):
        watchdog.ready()
    assert set(received(systemd)) == {b"READY=1"}


def test_the_service_asks_for_a_shutdown_by_making_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_POWER_OFF_FILE", str(tmp_path / "power-off"))
    power_off(pytest.fail)
    assert (tmp_path / "power-off").exists()


@pytest.mark.parametrize("request_file", ["", "absent/power-off"])
def test_elsewhere_the_owner_is_told_how_to_shut_down(tmp_path, monkeypatch, request_file):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEMJI_POWER_OFF_FILE", request_file)
    warnings = []
    power_off(warnings.append)
    assert len(warnings) == 1 and "sudo poweroff" in warnings[0]
