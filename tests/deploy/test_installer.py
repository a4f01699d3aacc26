"""The real scripts, with their files under a temporary root and stand-ins for system commands."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gemji.config.settings import PageAccess, Settings, load_settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")

DEPLOY = Path(__file__).parents[2] / "deploy"
STAND_IN = Path(__file__).with_name("stand-in")
STARTED = "gemji-power-off.path gemji-restart.path gemji-wifi.service gemji.service"
SYSTEM_COMMANDS = [
    *("apt-cache", "apt-get", "chown", "dpkg", "getent", "id", "raspi-config", "runuser"),
    *("sleep", "sync", "systemctl", "useradd", "userdel", "usermod"),
]


class Machine:
    def __init__(self, folder):
        self.state = folder
        self.root = folder / "a root"
        self.home = self.root / "var/lib/gemji"
        self.program = self.root / "opt/gemji"
        (folder / "bin").mkdir()
        for command in SYSTEM_COMMANDS:
            (folder / "bin" / command).symlink_to(STAND_IN)
        (self.root / "usr/bin").mkdir(parents=True)
        (self.root / "usr/bin/python3").symlink_to(STAND_IN)
        (self.root / "run/systemd/system").mkdir(parents=True)

    def run(self, *arguments, script=DEPLOY / "install.sh", **variables):
        (self.state / "calls").write_text("")
        path = f"{self.state / 'bin'}:{os.environ['PATH']}"
        variables |= {"PATH": path, "STATE": str(self.state), "GEMJI_ROOT": str(self.root)}
        return subprocess.run([script, *arguments], env=variables, capture_output=True, text=True)

    def calls(self, containing=""):
        lines = (self.state / "calls").read_text().splitlines()
        return [line for line in lines if containing in line]

    def play(self):
        (self.home / "games").mkdir()
        (self.home / "games/1.jsonl").write_text("a game")
        (self.home / "settings.toml").write_text("volume = 3")

    def has_kept_its_owners_files(self):
        texts = [(self.home / name).read_text() for name in ("games/1.jsonl", "settings.toml")]
        return texts == ["a game", "volume = 3"]


@pytest.fixture
def fresh(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def used(fresh):
    assert fresh.run().returncode == 0
    fresh.play()
    return fresh


def test_a_fresh_pi_gets_a_running_service(fresh):
    result = fresh.run()
    assert (result.returncode, result.stderr) == (0, "")
    assert (fresh.root / "usr/local/bin/gemji").exists()
    assert (fresh.program / "current").stat().st_mode & 0o777 == 0o755
    assert load_settings(fresh.home / "settings.toml") == Settings(page=PageAccess.NETWORK)
    units = {path.name for path in (fresh.root / "etc/systemd/system").iterdir()}
    assert units == {path.name for path in DEPLOY.glob("gemji*.*")}
    assert "python3-picamera2" in fresh.calls("apt-get install")[0]
    assert fresh.calls("import picamera2")
    groups = [call.split()[3] for call in fresh.calls("usermod")]
    assert groups == ["audio", "gpio", "i2c", "spi", "video"]
    assert fresh.calls("restart")[-1] == f"systemctl --no-block restart {STARTED}"
    assert fresh.calls("find_display") and not fresh.calls("do_wifi_country")
    assert result.stdout.endswith("the QR code\n")


@pytest.mark.parametrize(("tries", "waits", "warns"), [(3, 3, False), (999, 60, True)])
def test_it_waits_for_apt_but_not_for_ever(fresh, tries, waits, warns):
    result = fresh.run(LOCKED_FOR=str(tries))
    assert (result.returncode, "old ones" in result.stderr) == (0, warns)
    assert len(fresh.calls("sleep")) == waits
    assert "DPkg::Lock::Timeout=300" in fresh.calls("apt-get install")[0]


@pytest.mark.parametrize(("zone", "countries"), [("Europe/Berlin", ["DE"]), ("Etc/UTC", [])])
def test_wifi_with_no_country_gets_that_of_the_time_zone(fresh, zone, countries):
    zones = fresh.root / "usr/share/zoneinfo"
    zones.mkdir(parents=True)
    (zones / "zone.tab").write_text("GB\t+51-0\tEurope/London\nDE\t+52+13\tEurope/Berlin\tmost\n")
    (fresh.root / "etc").mkdir()
    (fresh.root / "etc/localtime").symlink_to(zones / zone)
    result = fresh.run(NO_COUNTRY="yes")
    assert [call.split()[-1] for call in fresh.calls("do_wifi_country")] == countries
    assert (result.returncode, "Wi-Fi stays off" in result.stderr) == (0, not countries)


@pytest.mark.parametrize(("numpy", "is_pinned"), [("1.24.2", True), ("2.2.4", False)])
def test_numpy_is_held_at_the_version_that_picamera2_was_built_for(fresh, numpy, is_pinned):
    fresh.run(NUMPY=numpy)
    assert ("numpy1-constraints.txt" in fresh.calls("pip install")[0]) == is_pinned


def test_an_upgrade_replaces_the_program_and_nothing_else(used):
    old = (used.program / "current").resolve()
    assert used.run().returncode == 0
    assert list(used.program.glob("venv.*")) == [(used.program / "current").resolve()] != [old]
    assert used.has_kept_its_owners_files()


@pytest.mark.parametrize("step", ["apt-get install", "-m venv", "pip install", "import picamera2"])
def test_a_failed_upgrade_leaves_the_old_version_running(used, step):
    old = (used.program / "current").resolve()
    result = used.run(FAILING=step)
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert list(used.program.glob("venv.*")) == [(used.program / "current").resolve()] == [old]
    assert used.calls("systemctl") == []


def test_uninstalling_twice_leaves_only_games_and_settings(used):
    for _ in range(2):
        assert used.run("--uninstall").returncode == 0
    left = {path.name for path in used.root.rglob("*") if path.is_symlink() or path.is_file()}
    assert left == {"1.jsonl", "settings.toml", "python3"}
    assert not (used.state / "user").exists()
    assert used.run().returncode == 0 and used.has_kept_its_owners_files()


def test_a_plain_debian_chroot_will_do(fresh):
    (fresh.root / "run/systemd/system").rmdir()
    result = fresh.run(PLAIN_DEBIAN="yes")
    assert result.returncode == 0 and "apt has no python3-picamera2" in result.stderr
    assert fresh.calls("systemctl") == [f"systemctl enable {STARTED}"]
    assert len(fresh.calls("usermod")) == 2
    assert not fresh.calls("import picamera2")


@pytest.mark.parametrize(
    ("arguments", "variables", "cure"),
    [
        ([], {"USER_ID": "1000"}, "sudo"),
        (["--uninstall"], {"USER_ID": "1000"}, "sudo"),
        ([], {"ARCHITECTURE": "armhf"}, "64-bit"),
        (["--remove"], {}, "--uninstall"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(fresh, arguments, variables, cure):
    result = fresh.run(*arguments, **variables)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and cure in result.stderr
    assert not fresh.calls("apt-get") and not fresh.program.exists()


@pytest.mark.parametrize("state", ["active", "activating", "inactive"])
def test_gemji_admin_leaves_the_service_as_it_found_it(used, state):
    admin = used.root / "usr/local/bin/gemji-admin"
    result = used.run("doctor", script=admin, SERVICE_STATE=state, FAILING="runuser")
    variables = f"GEMJI_HOME={used.home} GEMJI_WIFI_FOLDER={used.root}/run/gemji-wifi"
    command = f"runuser -u gemji -- env {variables} {used.program}/current/bin/gemji"
    expected = [f"{command} doctor"]
    if state != "inactive":
        stop, start = "systemctl stop gemji.service", "systemctl --no-block start gemji.service"
        expected = [stop, *expected, start]
    assert used.calls()[2:] == expected
    assert result.returncode == 1


def test_the_code_is_printed_with_the_page_still_up(used):
    result = used.run(
        "pair", script=used.root / "usr/local/bin/gemji-admin", SERVICE_STATE="active"
    )
    assert result.stdout == "the QR code\n" and not used.calls("systemctl")
