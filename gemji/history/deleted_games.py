"""Deleting a saved game with all that lies beside it. The latest deleted can be brought back."""

import shutil
from pathlib import Path

from gemji.config import paths
from gemji.errors import BadInput


def delete(log: Path) -> None:
    empty_bin()
    _bin().mkdir()
    for part in _parts(log.parent, log.name):
        part.rename(_bin() / part.name)


def restore(name: str) -> None:
    parts = _parts(_bin(), name) if _bin().is_dir() else []
    if name not in (part.name for part in parts):
        raise BadInput("That game is gone for good.")
    if _parts(paths.games_folder(), name):
        raise BadInput("A new game has taken its number, so that game cannot come back.")
    for part in parts:
        part.rename(paths.games_folder() / part.name)


def empty_bin() -> None:
    shutil.rmtree(_bin(), ignore_errors=True)


def _bin() -> Path:
    return paths.games_folder() / ".deleted"


def _parts(folder: Path, name: str) -> list[Path]:
    """The log, and its folders of pictures and film."""
    return [part for part in folder.iterdir() if f"{part.name}.".startswith(f"{name}.")]
