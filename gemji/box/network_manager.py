"""The radio, through NetworkManager's `nmcli`. It needs root."""

import configparser
import os
import secrets
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gemji.box.wifi import HOTSPOT_ADDRESS, Credentials
from gemji.config import files
from gemji.errors import BadInput, one_line

PROFILES = Path("/etc/NetworkManager/system-connections")
HOTSPOT_ID = "gemji-hotspot"
HOTSPOT_UUID = "5d0c1f0e-6a52-4f0b-9d55-0b7e6e6d6a69"
PASSWORD_DIGITS = 15
"""Digits are easy to say, and this many just fit a QR code that an OLED can show."""
JOINING_SECONDS = 45
COMMAND_SECONDS = 60

_HOTSPOT_PROFILE = f"""\
[connection]
id={HOTSPOT_ID}
uuid={HOTSPOT_UUID}
type=wifi
autoconnect=false

[wifi]
mode=ap
band=bg
ssid={{name}}

# With WPA1 on offer, or protected management frames, phones fail to join a Pi's radio.
[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
pmf=1
psk={{password}}

[ipv4]
method=shared
address1={HOTSPOT_ADDRESS}/24

[ipv6]
method=disabled
"""


class Adapters(NamedTuple):
    radio: str
    """Empty if there is none that is switched on."""
    connected_to: str
    """The uuid of the radio's profile, once it is fully up."""
    is_connecting: bool
    is_wired: bool


class NetworkManager:
    """Every method raises BadInput with nmcli's own words."""

    def __init__(self, profiles: Path = PROFILES) -> None:
        self._profiles = profiles

    def adapters(self) -> Adapters:
        rows = _rows("TYPE,STATE,CON-UUID,DEVICE", "device")
        is_wired = any(row[:2] == ["ethernet", "connected"] for row in rows)
        for kind, state, profile, name in rows:
            if kind == "wifi" and state not in ("unavailable", "unmanaged"):
                connected_to = profile if state.startswith("connected") else ""
                return Adapters(name, connected_to, state.startswith("connecting"), is_wired)
        return Adapters("", "", False, is_wired)

    def scan(self, radio: str) -> dict[str, str]:
        """The security of each network that a password can open, by its name, strongest first."""
        listing = ("device", "wifi", "list", "ifname", radio, "--rescan", "yes")
        found: dict[str, str] = {}
        rows = _rows("SIGNAL,SSID-HEX,SECURITY", *listing)
        for _, coded_name, security in sorted(rows, key=lambda row: -int(row[0])):
            with suppress(ValueError):
                name = bytes.fromhex(coded_name).decode()
                if name.strip("\0") and "802.1X" not in security and "WEP" not in security:
                    found.setdefault(name, security)
        return found

    def known_networks(self) -> dict[str, str]:
        """The name of the network in each saved profile, by its uuid."""
        return {
            profile: self.network_name(profile)
            for kind, profile in _rows("TYPE,UUID", "connection", "show")
            if kind == "802-11-wireless" and profile != HOTSPOT_UUID
        }

    def network_name(self, profile: str) -> str:
        return _rows("802-11-wireless.ssid", "connection", "show", "uuid", profile)[0][0]

    def connect(self, profile: str, radio: str) -> None:
        _nmcli("--wait", str(JOINING_SECONDS), "connection", "up", "uuid", profile, "ifname", radio)

    def stop_hotspot(self) -> None:
        _nmcli("connection", "down", "uuid", HOTSPOT_UUID)

    def phones(self, radio: str) -> int:
        return _run("iw", "dev", radio, "station", "dump").count("authorized:\tyes")

    def hotspot(self) -> Credentials:
        """Made up on first use and then kept, so that phones can remember it."""
        path, saved = self._profiles / f"{HOTSPOT_ID}.nmconnection", configparser.RawConfigParser()
        try:
            saved.read(path)
            return Credentials(saved["wifi"]["ssid"], saved["wifi-security"]["psk"])
        except (KeyError, ValueError, configparser.Error, BadInput):
            password = f"{secrets.randbelow(10**PASSWORD_DIGITS):0{PASSWORD_DIGITS}}"
            fresh = Credentials(f"GEMJI-{10 + secrets.randbelow(90)}", password)
        _install(path, _HOTSPOT_PROFILE.format(name=fresh.name, password=fresh.password))
        return fresh

    def join(self, network: Credentials, security: str | None, radio: str) -> None:
        """Keeps the profile only if it works. `security` is None for a network not seen."""
        profile, stem = str(uuid.uuid4()), f"gemji-{network.name.encode().hex()}"
        earlier = list(self._profiles.glob(f"{stem}-*.nmconnection"))
        path = self._profiles / f"{stem}-{profile}.nmconnection"
        try:
            _install(path, home_profile(network, security, profile))
            self.connect(profile, radio)
        except BadInput:
            _remove([path])
            raise
        _remove(earlier)


def home_profile(network: Credentials, security: str | None, profile: str) -> str:
    """A file, since a password on a command line can be read by every user."""
    lines = ["[connection]", f"id={_escaped(network.name)}", f"uuid={profile}", "type=wifi"]
    lines += ["[wifi]", "ssid=" + "".join(f"{byte};" for byte in network.name.encode())]
    lines += [f"hidden={'true' if security is None else 'false'}"]
    if network.password:
        key_management = "sae" if security == "WPA3" else "wpa-psk"
        lines += ["[wifi-security]", f"key-mgmt={key_management}"]
        lines += [f"psk={_escaped(network.password)}"]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace(" ", "\\s")


def _install(path: Path, profile: str) -> None:
    # NetworkManager ignores a profile that others can read, and saving keeps the mode.
    path.touch(mode=0o600)
    files.save(path, profile.encode())
    _nmcli("connection", "load", str(path))


def _remove(profiles: list[Path]) -> None:
    for path in profiles:
        path.unlink(missing_ok=True)
    _nmcli("connection", "reload")


def _rows(fields: str, *command: str) -> list[list[str]]:
    """Only the last field may hold a colon."""
    listing = _nmcli("--escape", "no", "--get-values", fields, *command)
    return [line.split(":", fields.count(",")) for line in listing.split("\n") if line]


def _nmcli(*arguments: str) -> str:
    return _run("nmcli", *arguments)


def _run(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=COMMAND_SECONDS,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(f"{command[0]} did not run: {error}") from error
    if done.returncode:
        raise BadInput(f"{command[0]}: {one_line(done.stderr.decode(errors='replace'))}")
    return done.stdout.decode(errors="replace")
