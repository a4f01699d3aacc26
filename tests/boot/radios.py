"""Simulated radios in the guest: a phone and a home router, each in a network namespace."""

import json
import shlex

from tests.boot.guest import PAGE_PORT, until

HOME_NAME, HOME_PASSWORD = "Müller's Wi-Fi: 2", " back\\slash; #1 "
ROUTER, BOX_AT_HOME, PHONE_AT_HOME = "192.168.77.1", "192.168.77.20", "192.168.77.9"


def fit_radios(guest):
    """The box keeps the first. Daemons start as units, so that they outlive their command."""
    guest.run(f"""
        modprobe mac80211_hwsim radios=3
        ip netns add phone && iw phy phy1 set netns name phone
        ip netns add router && iw phy phy2 set netns name router
        ip -n router address add {ROUTER}/24 dev wlan2
        systemd-run ip netns exec router dnsmasq --keep-in-foreground --port=0 --leasefile-ro \
            --pid-file --dhcp-range={BOX_AT_HOME},{BOX_AT_HOME}
    """)
    start_router(guest)


def start_router(guest):
    guest.run(_supplicant("router", "wlan2", HOME_NAME, HOME_PASSWORD, "mode=2", "frequency=2437"))


class Phone:
    def __init__(self, guest):
        self._guest = guest

    def join(self, name, password, address=None):
        """Without an address of its own, it asks for one. Gives the one that it has."""
        self.leave()
        self._guest.run(_supplicant("phone", "wlan1", name, password))
        until(f"the phone to join {name}", lambda: "wpa_state=COMPLETED" in self.link())
        if not address:
            lease = self._run("busybox udhcpc -i wlan1 -f -q -n -t 20 -s /bin/true")
            address = lease.partition("lease of ")[2].split()[0]
        self._run(f"ip address add {address}/24 dev wlan1")
        return address

    def leave(self):
        self._guest.run("systemctl stop phone-radio || true; ip -n phone address flush wlan1")

    def link(self):
        return self._guest.run("wpa_cli -p /run/phone -i wlan1 status", check=False)

    def ask(self, host, path, body=None):
        """Gives the status and the answer. The phone keeps its cookies."""
        words = ["curl", "-sSL", "-m", "120", "-b", "/run/jar", "-c", "/run/jar"]
        if body is not None:
            words += ["--json", json.dumps(body)]
        words += ["-w", "%{http_code}", f"http://{host}:{PAGE_PORT}{path}"]
        printed = self._run(shlex.join(words))
        return int(printed[-3:]), printed[:-3]

    def _run(self, command):
        return self._guest.run(f"ip netns exec phone {command}")


def _supplicant(host, radio, name, password, *more):
    network = [f"ssid={name.encode().hex()}", f'psk="{password}"', "proto=RSN", *more]
    lines = [f"ctrl_interface=/run/{host}", "network={", *network, "}"]
    return f"""
        printf '%s\\n' {shlex.join(lines)} >/run/{host}.conf
        systemd-run --collect --unit {host}-radio ip netns exec {host} \
            wpa_supplicant -i {radio} -c /run/{host}.conf
    """
