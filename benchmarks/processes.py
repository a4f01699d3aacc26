"""What a command costs, run with an empty home."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

GEMJI = Path(sys.executable).with_name("gemji")
VISIT_SECONDS = 1.0
# A child's peak memory starts from its parent's, so a small process stands between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    megabytes: float
    last_line: str


def cost_of(*command: object, meanwhile: Callable[[], None] = lambda: None) -> Cost:
    """`meanwhile` is called every second while it runs."""
    with TemporaryDirectory() as home, (out := Path(home, "output")).open("w") as output:
        variables = {**os.environ, "GEMJI_HOME": home, "ORT_DISABLE_TELEMETRY": "1"}
        metered = [sys.executable, "-c", METER, *map(str, command)]
        process = subprocess.Popen(metered, env=variables, stdin=subprocess.DEVNULL, stdout=output)
        while process.poll() is None:
            meanwhile()
            with suppress(subprocess.TimeoutExpired):
                process.wait(VISIT_SECONDS)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, metered[3:])
        *lines, used = out.read_text().splitlines()
    cpu_seconds, megabytes = map(float, used.split())
    return Cost(cpu_seconds, megabytes, "".join(lines[-1:]))
