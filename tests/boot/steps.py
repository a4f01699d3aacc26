"""What an owner does with a new box, in order. Each step yields what it has seen to be so."""

import json
import math
import re
import time

import httpx2

from benchmarks.filming import Due
from benchmarks.scoring import score
from gemji.box.wifi import HOTSPOT_ADDRESS
from gemji.wording.box import SPELLINGS
from tests.boot import radios
from tests.boot.guest import PATIENCE_S, STREAM, expect, until
from tests.terminal_qr import read_terminal_qr

HOME = "/var/lib/gemji"
VERDICT = r"Player \d: |Thank you"
MOVES_BEFORE_THE_CUT = 4
HOLD_APTS_LOCK = """
import fcntl, os, time
lock = open("/var/lib/apt/lists/lock", "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
open("/run/locked", "w")
while not os.path.exists("/run/install.log") or "Waiting" not in open("/run/install.log").read():
    time.sleep(1)
"""
COUNT_LOUD_SECONDS = """
import sys, numpy
while second := sys.stdin.buffer.read(48000 * 4):
    if numpy.frombuffer(second, "<i2").max() > 3000:
        print("loud", flush=True)
"""


def install(guest, table):
    guest.power_on()
    expect(not guest.run("command -v git", check=False), "the guest has git")
    printed = guest.run(f"""
        mount -o ro /dev/vdb /mnt && cd "$(mktemp -d)" && busybox unzip -q /mnt/gemji.zip
        python3 -c '{HOLD_APTS_LOCK}' &
        until [ -e /run/locked ]; do sleep 1; done
        export PIP_NO_INDEX=1 PIP_FIND_LINKS=/mnt/wheels LANG=C.UTF-8
        sh */deploy/install.sh >/run/install.log 2>&1 || status=$?
        cat /run/install.log && exit ${{status:-0}}
    """)
    expect("Waiting for another program" in printed, "it did not wait for apt's lock")
    yield "installed from an archive with no git, after waiting for apt's lock"
    link = read_terminal_qr(printed)
    expect(link == f"HTTP://10.0.2.15:8765/C/{_code(guest)}", f"it ends with:\n{printed[-2000:]}")
    yield "the QR code that it ends with opens the page"
    guest.hear("lost the camera")
    yield "with no camera the service runs, and says so"


def pair(guest, table):
    guest.power_on()
    address, code = map(_heard, guest.hear(r"browser at, (.*) The code is, (.*)"))
    expect(address == "10.0.2.15:8765", f"it says {address}")
    with _browser(guest) as browser:
        expect(browser.get("/").status_code == 401, "a stranger is let in")
        expect(browser.get(f"/?code={code}").status_code == 200, f"{code} is refused")
    yield "it speaks its address and code, and that code lets a phone in"


def restart(guest, table):
    guest.power_on()
    guest.run(f"echo 'source = \"http://{STREAM}/video\"' >>{HOME}/settings.toml")
    # An emulated processor takes about a minute over its first look at a table.
    guest.run("""
        mkdir -p /etc/systemd/system/gemji.service.d && cd /etc/systemd/system/gemji.service.d
        printf '[Service]\\nWatchdogSec=600\\n' >emulated.conf
    """)
    before = guest.boot_id()
    _post(guest, "/box/power", {"do": "restart"})
    until("a new boot", lambda: guest.boot_id() not in (None, before))
    guest.hear("The referee is ready")
    yield "restarted from the page, it comes up by itself and watches the stream"
    failed = guest.run("systemctl --failed --no-legend")
    expect("gemji" not in failed, failed)
    process = "/proc/$(systemctl show --property MainPID --value gemji)"
    rights = guest.run(f"cat {process}/status {process}/mounts")
    for limit in (r"Uid:\t[1-9]", r"CapBnd:\t0+$", r"NoNewPrivs:\t1", r"\S+ / ext4 ro,"):
        expect(re.search(f"^{limit}", rights, re.MULTILINE), f"not {limit} in:\n{rights}")
    yield "it is not root, can gain no rights, and sees the system read-only"


def referee(guest, table):
    guest.power_on()
    guest.hear("The referee is ready")
    guest.run(f"""
        cat >/run/count.py <<'END'{COUNT_LOUD_SECONDS}END
        systemd-run sh -c 'arecord -Dhw:Loopback,1 -fdat -traw | python3 /run/count.py >/run/loud'
    """)
    time.sleep(30)  # For a first look at the empty table.
    for verdicts in range(1, MOVES_BEFORE_THE_CUT + 1):
        table.reach()
        guest.hear(VERDICT, verdicts)
    loud = until("sound", lambda: guest.run("cat /run/loud").count("loud"))
    expect("browser at" not in guest.said(), "it still gives its code, though a phone has paired")
    yield f"{MOVES_BEFORE_THE_CUT} moves refereed, with {loud} s of sound out of snd-aloop"
    guest.cut_power()
    table.reach()
    guest.power_on()
    guest.hear(VERDICT)
    yield "after a power cut it resumed, and found the move that was made in the dark"
    for verdicts in range(2, len(table.script.actions) - MOVES_BEFORE_THE_CUT + 1):
        table.reach()
        guest.hear(VERDICT, verdicts)
    guest.hear("Result: ")
    events = [json.loads(line) for line in guest.run(f"cat {HOME}/games/*.jsonl").splitlines()]
    found = score(events, [Due(event, 0, math.inf) for event in table.script.events])
    expect((found.missed, found.extra) == ((), ()), f"the log is wrong: {found}")
    restarts = guest.run("systemctl show --property NRestarts --value gemji").strip()
    expect(restarts == "0", f"the service was restarted {restarts} times")
    yield f"the log holds all {len(table.script.events)} events of the game, and no others"


def shut_down(guest, table):
    guest.power_on()
    findings = {each["part"]: each for each in _post(guest, "/box/doctor", {})}
    is_well = all(each["health"] != "BAD" for each in findings.values())
    expect(is_well and "Loopback" in findings["sound"]["words"], f"the checks say {findings}")
    yield f"the page ran {len(findings)} checks, and none is bad"
    _post(guest, "/box/power", {"do": "shut-down"})
    until("the power to go off", lambda: not guest.is_on())
    expect("reboot: Power down" in guest.console(), "qemu ended, but not by a shutdown")
    yield "shut down from the page, it switched itself off"


def hotspot(guest, table):
    guest.power_on(cable=False)
    until("the speaker to be free", lambda: not guest.run("rmmod snd-aloop", check=False))
    guest.run("modprobe snd-dummy && udevadm settle && amixer sset Master playback -- -20dB")
    radios.fit_radios(guest)
    phone = radios.Phone(guest)
    number, password = map(_heard, guest.hear(r"called Gemji, (.*) The password is, (.*)"))
    address = phone.join(f"GEMJI-{number}", password)
    expect("pairwise_cipher=CCMP" in phone.link(), phone.link())
    yield f"with no network it offered its own; the spoken password got a phone {address}"
    until("the card to be turned up", lambda: "[0.00dB]" in guest.run("amixer sget Master"))
    yield "a sound card that was plugged in at -20 dB was turned up to 0 dB"
    _pair_by_ear(guest, phone, host := HOTSPOT_ADDRESS)
    offered = json.loads(phone.ask(host, "/box/wifi")[1])
    expect(radios.HOME_NAME in offered["networks"], f"the page offers {offered}")
    yield f"the phone opened the page at {host}, which lists the home network"

    phone.ask(host, "/box/wifi", {"name": radios.HOME_NAME, "password": "not the password"})
    guest.hear("could not join")
    phone.join(f"GEMJI-{number}", password)
    yield "given a wrong password it said so, and its own Wi-Fi came back"

    phone.ask(host, "/box/wifi", {"name": radios.HOME_NAME, "password": radios.HOME_PASSWORD})
    phone.join(radios.HOME_NAME, radios.HOME_PASSWORD, radios.PHONE_AT_HOME)
    _pair_by_ear(guest, phone, radios.BOX_AT_HOME)
    yield f"given the right one it went home, said {radios.BOX_AT_HOME}, and let the phone in"

    phone.leave()
    guest.run("systemctl stop router-radio")
    until("the hotspot", lambda: '"hotspot"' in guest.run("cat /run/gemji-wifi/status.json"))
    radios.start_router(guest)
    until("home", lambda: '"home"' in guest.run("cat /run/gemji-wifi/status.json"))
    yield "it offered its own Wi-Fi while the router was off, and went home by itself afterwards"


STEPS = {step.__name__: step for step in (install, pair, restart, referee, shut_down, hotspot)}


def _pair_by_ear(guest, phone, host):
    def code_for_host():
        for address, code in re.findall(r"browser at, (.*) The code is, (.*)", guest.said()):
            if _heard(address) == f"{host}:8765":
                return _heard(code)
        return None

    code = until(f"{host} to be spoken", code_for_host)
    expect(phone.ask(host, "/")[0] == 401, "a stranger is let in")
    expect(phone.ask(host, f"/?code={code}")[0] == 200, f"{code} is refused")


def _heard(spelling):
    """What somebody would write down on hearing it."""
    marks = {line.phrases[0][:-1].lower(): mark for mark, line in SPELLINGS.items()}
    return "".join(marks[name.strip()] for name in re.findall(r'([^,."]+)[,.]', spelling.lower()))


def _code(guest):
    return json.loads(guest.run(f"cat {HOME}/page.json"))["code"]


def _browser(guest):
    page = f"http://127.0.0.1:{guest.page_port}"
    return httpx2.Client(base_url=page, follow_redirects=True, timeout=PATIENCE_S, trust_env=False)


def _post(guest, path, body):
    guest.hear("The page is at")
    with _browser(guest) as browser:
        browser.get(f"/c/{_code(guest)}")
        answer = browser.post(path, json=body)
    expect(answer.status_code == 200, f"{path} answers {answer.status_code} {answer.text}")
    return answer.json()
