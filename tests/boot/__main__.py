"""Installs the last commit in a Debian guest with a real systemd, and uses it as an owner would.

Run it as root from the project's root, on x86-64 Debian with the `test` extra and the packages
qemu-system-x86, qemu-utils, mmdebstrap, apt-utils and netcat-openbsd. It is not part of CI.
"""

import argparse
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

from tests.boot.guest import PROCESSORS, Guest, StepFailedError
from tests.boot.steps import STEPS
from tests.deploy.table import Table

PROJECT = Path(__file__).parents[2]
FRAMES_A_SECOND = 1
"""An emulated processor cannot decode many more."""


def run(*command):
    subprocess.run([str(word) for word in command], check=True, cwd=PROJECT)


def prepare(folder):
    """A blank card, and a second disk with all that the guest would otherwise download."""
    if not (folder / "debian.img").exists():
        run(Path(__file__).with_name("build-image"), folder)
    run("qemu-img", "create", "-qfqcow2", "-Fraw", "-bdebian.img", folder / "card.qcow2")
    downloads = folder / "downloads"
    shutil.rmtree(downloads, ignore_errors=True)
    described = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    run(
        *(sys.executable, "-m", "pip", "download", "--quiet", "--dest", downloads / "wheels"),
        *("--only-binary=:all:", "--python-version=3.11", "-cdeploy/numpy1-constraints.txt"),
        *described["build-system"]["requires"],
        *described["project"]["dependencies"],
        *described["project"]["optional-dependencies"]["pi"],
    )
    run("git", "archive", "--prefix=gemji/", "--output", downloads / "gemji.zip", "HEAD")
    run("mke2fs", "-qF", "-text4", "-d", downloads, folder / "downloads.img", "1G")


def take(name, guest, table):
    began = time.monotonic()
    try:
        for seen in STEPS[name](guest, table):
            print(f"ok      {name}, {time.monotonic() - began:.0f} s: {seen}", flush=True)
    except (StepFailedError, OSError) as error:
        print(f"FAILED  {name}: {error}", flush=True)
        if guest.is_on():
            print(guest.run("journalctl --boot --lines 100"))
        return False
    return True


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.boot", description=__doc__)
    parser.add_argument("folder", type=Path, help="for 3 GB of disks; Debian's is built once")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    parser.add_argument("--accelerator", choices=PROCESSORS, default="tcg")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if "install" in options.steps:
        prepare(folder)
    with Table(FRAMES_A_SECOND) as table:
        guest = Guest(folder, table.port, options.accelerator)
        try:
            return 0 if all(take(name, guest, table) for name in options.steps) else 1
        finally:
            guest.cut_power()


if __name__ == "__main__":
    sys.exit(main())
