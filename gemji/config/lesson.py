"""The saved lesson about the owner's tiles."""

from pathlib import Path
from typing import Any

import numpy as np

from gemji.config import files, paths
from gemji.errors import BadInput
from models.inference import Floats
from vision.lesson.model import SIDE_FEATURES, Lesson, StrokeJudge

FORMAT = 1
DECIMALS = 4


def _path() -> Path:
    return paths.data_file("lesson")


def save_lesson(lesson: Lesson) -> Path:
    arrays = {"colours": lesson.colours}
    if lesson.judge:
        arrays |= {"hidden": lesson.judge.hidden, "output": lesson.judge.output}
    fields = {name: array.astype(float).round(DECIMALS).tolist() for name, array in arrays.items()}
    files.save_json(_path(), FORMAT, fields)
    return _path()


def load_lesson(folder: Path | None = None) -> Lesson | None:
    fields = files.load_json(paths.data_file("lesson", folder), FORMAT)
    if fields is None:
        return None
    try:
        judge = None
        if "hidden" in fields:
            hidden = _array(fields["hidden"], SIDE_FEATURES + 1, -1)
            judge = StrokeJudge(hidden, _array(fields["output"], hidden.shape[1] + 1))
        return Lesson(_array(fields["colours"], 3, 3), judge)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(
            f"{_path()} is damaged. Run `gemji teach --reset`, and teach again."
        ) from None


def forget_lesson() -> bool:
    """Tells whether there was one."""
    try:
        _path().unlink()
    except FileNotFoundError:
        return False
    return True


def _array(numbers: Any, *shape: int) -> Floats:
    array = np.array(numbers, np.float32).reshape(shape)
    if not np.isfinite(array).all():
        raise ValueError("not finite")
    return array
