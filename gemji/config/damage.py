"""The owner's files that cannot be used: finding them, doing without them, and resetting one."""

import itertools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from gemji.config import calibration, game_options, lesson, paths, settings
from gemji.errors import BadInput, cause_of

Loaded = TypeVar("Loaded")

SEEING_KINDS = ("lens", "corners", "lesson")
KINDS = ("settings", *SEEING_KINDS, *game_options.CORRECTABLE)


@dataclass(frozen=True)
class Damage:
    kind: str
    """One of `KINDS`."""
    cause: str = field(default="", compare=False)
    """With the file's path and the cure, for a terminal."""


def find_damage(kinds: Iterable[str] = KINDS) -> tuple[Damage, ...]:
    found = []
    for kind in kinds:
        _, load = _file(kind)
        try:
            load()
        except BadInput as error:
            found.append(Damage(kind, str(error)))
    return tuple(found)


def unless_damaged(load: Callable[[], Loaded]) -> Loaded | None:
    try:
        return load()
    except BadInput:
        return None


def reset(kind: str) -> None:
    """Moves a damaged file aside. Those lines of the settings that can be read stay in force."""
    if kind not in KINDS or not find_damage([kind]):
        raise BadInput("That file is not damaged, so it is left as it is.")
    path, _ = _file(kind)
    sound = settings.sound_settings() if kind == "settings" else {}
    names = (path.with_name(f"{path.name}.damaged-{count}") for count in itertools.count(1))
    try:
        path.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError as error:
        raise BadInput(f"The {kind} file cannot be reset: {cause_of(error)}.") from error
    if sound:
        settings.save_settings(sound)


def _file(kind: str) -> tuple[Path, Callable[[], object]]:
    match kind:
        case "settings":
            return paths.settings_file(), settings.load_settings
        case "lens":
            return paths.data_file(kind), calibration.load_lens
        case "corners":
            return paths.data_file(kind), calibration.load_corners
        case "lesson":
            return paths.data_file(kind), lesson.load_lesson
    return paths.options_file(kind), partial(game_options.load_corrections, kind)
