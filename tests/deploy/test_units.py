import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gemji.box.power import POWER_OFF_VARIABLE, RESTART_VARIABLE

DEPLOY = Path(__file__).parents[2] / "deploy"
UNITS = [path.name for path in DEPLOY.glob("gemji*.*")]


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def verify(folder, edit=lambda text: text):
    for unit in UNITS:
        text = (DEPLOY / unit).read_text()
        # systemd-analyze insists that the program exists.
        text = re.sub(r"/opt/gemji/current/bin/\w+", "/bin/true", text)
        (folder / unit).write_text(edit(text))
    command = ["systemd-analyze", "verify", "--recursive-errors=no", "--man=no"]
    return subprocess.run(
        [*command, *(str(folder / unit) for unit in UNITS)], capture_output=True, text=True
    )


@needs("systemd-analyze")
def test_systemd_accepts_the_units_and_would_refuse_a_misspelling(tmp_path):
    result = verify(tmp_path)
    assert result.returncode == 0, result.stderr
    assert verify(tmp_path, lambda text: text.replace("WatchdogSec", "WatchDogSec")).returncode


@needs("shellcheck")
def test_shellcheck_accepts_the_scripts():
    scripts = [
        DEPLOY / "install.sh",
        DEPLOY / "gemji-admin",
        DEPLOY.parent / "tests/boot/build-image",
    ]
    result = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("variable", "unit"), [(POWER_OFF_VARIABLE, "power-off"), (RESTART_VARIABLE, "restart")]
)
def test_each_request_is_made_where_it_is_awaited(variable, unit):
    made = re.search(f"{variable}=(.*)", (DEPLOY / "gemji.service").read_text())[1]
    awaited = re.search("PathExists=(.*)", (DEPLOY / f"gemji-{unit}.path").read_text())[1]
    assert made.replace("%t", "/run") == awaited
