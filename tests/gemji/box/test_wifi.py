"""The keeper and its requests, over a stand-in for nmcli. tests/boot tries the real one."""

import configparser
import json
from pathlib import Path

import pytest

from gemji.box import network_manager, wifi, wifi_service
from gemji.box.network_manager import HOTSPOT_UUID, NetworkManager
from gemji.box.wifi import Link
from gemji.box.wifi_keeper import WifiKeeper
from gemji.errors import BadInput

HOME, PASSWORD = "Müller's: [5G] #1", " back\\slash; and %s "


class Box:
    def __init__(self, profiles, folder):
        self.profiles, self.folder = profiles, folder
        self.on_air = {HOME: PASSWORD}
        self.has_radio, self.is_wired = True, False
        self.active, self.phones, self.seconds = "", 0, 0
        self.commands = []
        self.boot()

    def boot(self):
        self.active = ""
        self.keeper = WifiKeeper(
            NetworkManager(self.profiles),
            lambda status: wifi_service.publish(self.folder, status),
            lambda: self.seconds,
        )

    def after(self, seconds):
        for _ in range(0, seconds, 5):
            self.seconds += 5
            self.keeper.look()
        return wifi.status()

    def join(self, name, password):
        with wifi_service.listen(self.folder) as requests:
            wifi.join(name, password)
            wifi_service.obey(self.keeper, requests.recv(wifi.LONGEST_REQUEST_BYTES))
        return wifi.status()

    def saved(self):
        """The name and password in each profile, by its uuid."""
        found = {}
        for path in filter(Path.read_bytes, self.profiles.iterdir()):
            assert path.stat().st_mode & 0o077 == 0
            (profile := configparser.RawConfigParser()).read(path, "utf-8")
            name = profile["wifi"]["ssid"]
            if name.endswith(";"):
                name = bytes(map(int, name.split(";")[:-1])).decode()
            password = profile.get("wifi-security", "psk", fallback="")
            parts = (part.replace("\\s", " ") for part in password.split("\\\\"))
            found[profile["connection"]["uuid"]] = name, "\\".join(parts)
        return found

    def run(self, *command):
        self.commands.append(command)
        match command:
            case ("iw", *_):
                return "Station\n\tauthorized:\tyes\n" * self.phones
            case (*_, "device"):
                cable = "connected" if self.is_wired else "unavailable"
                radio = "connected" if self.active else "disconnected"
                radio = radio if self.has_radio else "unavailable"
                return f"ethernet:{cable}::eth0\nwifi:{radio}:{self.active}:wlan0\n"
            case (*_, "--rescan", "yes"):
                assert self.active != HOTSPOT_UUID
                others = "90::WPA2\n80:576f726b:WPA2 802.1X\n20:ff:WPA2\n"
                return others + "".join(f"70:{name.encode().hex()}:WPA2\n" for name in self.on_air)
            case (*_, "connection", "show"):
                return "".join(f"802-11-wireless:{profile}\n" for profile in self.saved())
            case (*_, "show", "uuid", profile):
                return self.saved()[profile][0] + "\n"
            case (*_, "up", "uuid", profile, "ifname", "wlan0"):
                self.active = ""
                if profile != HOTSPOT_UUID and self.saved()[profile] not in self.on_air.items():
                    raise BadInput("nmcli: Secrets were required, but not provided.")
                self.active = profile
            case (*_, "down", "uuid", _):
                self.active = ""
        return ""


@pytest.fixture
def box(tmp_path, wifi_folder, monkeypatch):
    (tmp_path / "profiles").mkdir()
    box = Box(tmp_path / "profiles", wifi_folder)
    monkeypatch.setattr(network_manager, "_run", box.run)
    monkeypatch.setattr(wifi_service, "ANSWERING_SECONDS", 0)
    return box


def test_with_no_known_network_it_offers_its_own_under_a_lasting_password(box):
    assert box.after(25).link is Link.SEARCHING
    offered = box.after(5)
    assert (offered.link, offered.networks) == (Link.HOTSPOT, (HOME,))
    assert len(offered.password) == 15
    box.boot()
    assert box.after(1000) == offered
    assert not any("down" in command for command in box.commands)


def test_each_box_makes_up_its_own_password(box):
    first = box.after(30).password
    for path in box.profiles.iterdir():
        path.write_text("")
    box.boot()
    assert box.after(30).password not in (first, "")


def test_a_cable_or_a_switched_off_radio_means_no_hotspot(box):
    box.has_radio = False
    assert box.after(300).link is Link.NONE
    box.has_radio = True
    assert box.after(35).link is Link.HOTSPOT
    box.is_wired = True
    assert box.after(5).link is Link.WIRED and box.after(300).link is Link.WIRED


def test_a_wrong_password_brings_the_hotspot_back_and_the_right_one_joins(box):
    box.after(30)
    refused = box.join(HOME, "not the password")
    assert (refused.link, refused.refused) == (Link.HOTSPOT, HOME)
    assert list(box.saved()) == [HOTSPOT_UUID]
    joined = box.join(HOME, PASSWORD)
    assert (joined.link, joined.name, joined.password, joined.refused) == (Link.HOME, HOME, "", "")
    assert not any(PASSWORD in word for command in box.commands for word in command)


def test_a_mistake_made_at_home_does_not_lose_the_home_network(box):
    box.join(HOME, PASSWORD)
    status = box.join(HOME, "not the password")
    assert (status.link, status.refused) == (Link.HOME, HOME)


def test_a_new_password_replaces_the_old(box):
    box.join(HOME, PASSWORD)
    box.on_air[HOME] = "changed today"
    box.join(HOME, "changed today")
    assert list(box.saved().values()) == [(HOME, "changed today")]


def test_it_goes_home_when_the_router_is_back_but_not_from_under_a_phone(box):
    box.join(HOME, PASSWORD)
    box.active, box.on_air = "", {}
    assert box.after(30).link is Link.HOTSPOT
    box.on_air, box.phones = {HOME: PASSWORD}, 1
    assert box.after(1000).link is Link.HOTSPOT
    box.phones = 0
    assert box.after(175).link is Link.HOTSPOT and box.after(5).link is Link.HOME


@pytest.mark.parametrize(
    ("name", "password"),
    [("", "12345678"), ("ü" * 17, ""), ("Home", "short"), ("Home\n[ipv4]", ""), ("a", "b\n" * 5)],
)
def test_what_no_network_could_be_called_is_refused_on_both_sides(box, name, password):
    with pytest.raises(BadInput):
        wifi.join(name, password)
    with pytest.raises(BadInput):
        request = {"do": "join", "name": name, "password": password}
        wifi_service.obey(box.keeper, json.dumps(request).encode())
    assert box.commands == []


@pytest.mark.parametrize("request_", [b"", b"\xff", b"[" * 2000, b'{"do": "join", "name": 1}'])
def test_a_garbled_request_does_nothing(box, request_):
    with pytest.raises(BadInput, match="ignored"):
        wifi_service.obey(box.keeper, request_)
    assert box.commands == []


def test_without_the_service_there_is_no_status_and_one_line_for_a_request():
    assert wifi.status() is None
    with pytest.raises(BadInput, match="does not answer"):
        wifi.scan()
