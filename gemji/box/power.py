"""Switching the box off, or off and on.

The referee has no right to do either. It makes a file, for which a unit in deploy/ is waiting.
"""

import os
from pathlib import Path

from gemji.errors import BadInput, cause_of

POWER_OFF_VARIABLE, RESTART_VARIABLE = "GEMJI_POWER_OFF_FILE", "GEMJI_RESTART_FILE"


def is_box() -> bool:
    """Whether this is the installed service."""
    return bool(os.environ.get(POWER_OFF_VARIABLE))


def shut_down() -> None:
    _request(POWER_OFF_VARIABLE, "shut the machine down", "sudo poweroff")


def restart() -> None:
    _request(RESTART_VARIABLE, "restart the machine", "sudo reboot")


def _request(variable: str, wish: str, command: str) -> None:
    path = os.environ.get(variable)
    if not path:
        raise BadInput(f"Only the installed service can {wish}. Use: {command}")
    try:
        Path(path).touch()
    except OSError as error:
        raise BadInput(f"Cannot {wish} ({cause_of(error)}). Use: {command}") from error
