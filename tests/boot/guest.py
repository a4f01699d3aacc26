"""A Debian guest under qemu. It reaches one stream on this machine, and nothing else."""

import base64
import json
import re
import secrets
import socket
import subprocess
import time
from contextlib import suppress

STREAM = "10.0.2.100:80"
PAGE_PORT = 8765
PATIENCE_S = 600
AGENT_PATIENCE_S = 120
FOR_A_SLOW_HOST = "mitigations=off no_timer_check nowatchdog systemd.getty_auto=no"
PROCESSORS = {"tcg": "Nehalem", "kvm": "host"}
"""For each of qemu's accelerators."""


class StepFailedError(Exception):
    pass


def expect(condition, complaint):
    if not condition:
        raise StepFailedError(complaint)


def until(what, look, patience_s=PATIENCE_S):
    deadline = time.monotonic() + patience_s
    while not (found := look()):
        expect(time.monotonic() < deadline, f"waited {patience_s} s for {what}")
        time.sleep(5)
    return found


class Guest:
    def __init__(self, folder, stream_port, accelerator):
        self._folder, self._stream_port, self._accelerator = folder, stream_port, accelerator
        self._qemu = None
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.page_port = unused.getsockname()[1]

    def power_on(self, *, cable=True):
        """Does nothing if it is on."""
        if self.is_on():
            return
        network = (
            f"user,model=virtio-net-pci,restrict=on,ipv6=off,"
            f"hostfwd=tcp:127.0.0.1:{self.page_port}-:{PAGE_PORT},"
            f"guestfwd=tcp:{STREAM}-cmd:nc -N 127.0.0.1 {self._stream_port}"
        )
        options = [
            ("-accel", self._accelerator),
            ("-cpu", PROCESSORS[self._accelerator]),
            ("-m", "1024"),
            ("-display", "none"),
            ("-kernel", "kernel"),
            ("-initrd", "initrd"),
            ("-append", f"root=/dev/vda ro console=ttyS0 quiet net.ifnames=0 {FOR_A_SLOW_HOST}"),
            ("-serial", "file:console.log"),
            ("-drive", "file=card.qcow2,if=virtio"),
            ("-drive", "file=downloads.img,format=raw,if=virtio,readonly=on"),
            ("-nic", network if cable else "none"),
            ("-device", "virtio-rng"),
            ("-device", "virtio-serial"),
            ("-chardev", "socket,id=agent,path=agent,server=on,wait=off"),
            ("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
        ]
        words = [word for option in options for word in option]
        self._qemu = subprocess.Popen(
            ["qemu-system-x86_64", "-nodefaults", *words], cwd=self._folder
        )
        until("the guest to boot", self.boot_id)

    def is_on(self):
        return self._qemu is not None and self._qemu.poll() is None

    def cut_power(self):
        """Whatever the guest has not yet written to its disk is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def console(self):
        return (self._folder / "console.log").read_text(errors="replace")

    def boot_id(self):
        """None while it is not up."""
        expect(self.is_on(), "qemu has ended")
        with suppress(OSError, StepFailedError):
            return self.run("cat /proc/sys/kernel/random/boot_id")

    def run(self, script, *, check=True):
        """Runs it as root, and gives all that it printed."""
        arguments = ["-ec", f"exec 2>&1\n{script}"]
        job = self._ask("guest-exec", path="/bin/sh", arg=arguments, **{"capture-output": True})
        while not (status := self._ask("guest-exec-status", pid=job["pid"]))["exited"]:
            time.sleep(1)
        printed = base64.b64decode(status.get("out-data", "")).decode(errors="replace")
        expect(status.get("exitcode") == 0 or not check, f"`{script}` failed:\n{printed}")
        return printed

    def said(self):
        """What the referee has printed since this boot. Starting journalctl each time is slow."""
        return self.run("""
            [ -e /run/said ] || systemd-run -q -p StandardOutput=file:/run/said \
                journalctl --boot --unit gemji --output cat --follow --no-tail
            touch /run/said && cat /run/said
        """)

    def hear(self, pattern, count=1):
        """Waits until it has been said so many times, and gives the last."""
        return until(repr(pattern), lambda: re.findall(pattern, self.said())[count - 1 :])[-1]

    def _ask(self, command, **arguments):
        with socket.socket(socket.AF_UNIX) as agent:
            agent.settimeout(AGENT_PATIENCE_S)
            agent.connect(str(self._folder / "agent"))
            answers, mark = agent.makefile("rb"), secrets.randbelow(10**9)
            for name, given in (("guest-sync", {"id": mark}), (command, arguments)):
                agent.sendall(json.dumps({"execute": name, "arguments": given}).encode() + b"\n")
            # Answers meant for an earlier connection may come first.
            expect(any(str(mark).encode() in line for line in answers), "the guest has gone")
            answer = json.loads(answers.readline() or "{}")
        expect("return" in answer, f"the guest's agent says {answer}")
        return answer["return"]
