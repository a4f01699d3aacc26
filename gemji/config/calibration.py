"""The owner's saved lens model and corners. Both are optional."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from calibration.corners import Corners
from calibration.lens import Lens
from gemji.config import files, paths
from gemji.errors import BadInput

FORMAT = 1
Saved = TypeVar("Saved", Lens, Corners)


def save_lens(lens: Lens) -> Path:
    return _save("lens", lens)


def save_corners(corners: Corners) -> Path:
    return _save("corners", corners)


def load_lens(folder: Path | None = None) -> Lens | None:
    return _load("lens", _lens, folder)


def load_corners(folder: Path | None = None) -> Corners | None:
    return _load("corners", _corners, folder)


def forget(name: str) -> bool:
    """Deletes `lens` or `corners`, and tells whether there was any."""
    try:
        paths.data_file(name).unlink()
    except FileNotFoundError:
        return False
    return True


def _lens(fields: dict[str, Any]) -> Lens:
    fx, fy, cx, cy = (float(fields[name]) for name in ("fx", "fy", "cx", "cy"))
    bends = tuple(map(float, fields["bends"]))
    return Lens(int(fields["width"]), int(fields["height"]), fx, fy, cx, cy, bends)


def _corners(fields: dict[str, Any]) -> Corners:
    width, height, columns, rows = (int(fields[n]) for n in ("width", "height", "columns", "rows"))
    pixels = tuple((float(x), float(y)) for x, y in fields["pixels"])
    return Corners(width, height, pixels, columns, rows)


def _save(name: str, value: Lens | Corners) -> Path:
    files.save_json(paths.data_file(name), FORMAT, asdict(value))
    return paths.data_file(name)


def _load(name: str, build: Callable[[dict[str, Any]], Saved], folder: Path | None) -> Saved | None:
    fields = files.load_json(path := paths.data_file(name, folder), FORMAT)
    try:
        return None if fields is None else build(fields)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(
            f"{path} is damaged. Run `gemji calibrate reset {name}`, and make it again."
        ) from None
