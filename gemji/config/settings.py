"""The owner's settings: one commented file of `name = value` lines."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import StrEnum
from importlib import resources
from pathlib import Path
from typing import Any

from gemji.config import files, paths
from gemji.config.encoding import decode
from gemji.errors import BadInput
from referee.clock import parse_control

FORMAT = 1


class Speech(StrEnum):
    """How much is said."""

    TONES = "tones"
    BRIEF = "brief"
    FULL = "full"


class PageAccess(StrEnum):
    """Who may open the page."""

    NONE = "none"
    LOCAL = "local"
    NETWORK = "network"


@dataclass(frozen=True)
class Settings:
    """Each is explained in `settings.toml`, beside this file."""

    source: str = "auto"
    mains_hertz: int = 0
    mirrored: bool = False
    speaker: str = "auto"
    volume: int = 80
    speech: Speech = Speech.BRIEF
    leading_silence_seconds: float = 0.0
    display: str = "none"
    display_turn: int = 0
    draw_pin: int = 0
    undo_pin: int = 0
    repeat_pin: int = 0
    hint_pin: int = 0
    read_pin: int = 0
    solo: str = "none"
    solo_player: int = 2
    think_seconds: float = 1.0
    listener: int = 0
    foul_wait_seconds: float = 0.0
    clock: str = "none"
    evidence_megabytes: int = 50
    keep_film: bool = False
    film_megabytes: int = 500
    page: PageAccess = PageAccess.LOCAL
    page_port: int = 8765
    spectators_see_camera: bool = False
    mqtt: str = field(default="none", repr=False)
    mqtt_ca: str = "auto"
    table: str = "auto"

    @property
    def pins(self) -> dict[str, int]:
        """By the name of the button."""
        names = (each.name for each in fields(self) if each.name.endswith("_pin"))
        return {name.removesuffix("_pin"): getattr(self, name) for name in names}


_KINDS: dict[str, Any] = {"format": int} | {each.name: each.type for each in fields(Settings)}
_CHOICES: dict[str, tuple[object, ...]] = {
    "mains_hertz": (0, 50, 60),
    "speech": tuple(Speech),
    "page": tuple(PageAccess),
    "solo": ("none", "easy", "medium", "hard"),
    "solo_player": (1, 2),
    "display_turn": (0, 90, 180, 270),
}
_HIGHEST = {
    "format": 1_000_000,
    "volume": 100,
    "leading_silence_seconds": 5,
    "draw_pin": 27,
    "undo_pin": 27,
    "repeat_pin": 27,
    "hint_pin": 27,
    "read_pin": 27,
    "think_seconds": 60,
    "listener": 4,
    "foul_wait_seconds": 60,
    "evidence_megabytes": 100_000,
    "film_megabytes": 100_000,
    "page_port": 65_535,
}
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)
_ASSIGNMENT = re.compile(r"""["']?(?P<name>\w[\w -]{0,60})["']?\s*[=:](?P<value>.*)""")
_QUOTES = "\"'\u201c\u201d\u201e\u2018\u2019"


def template() -> str:
    """The file for a new owner: every setting explained, none changed."""
    return resources.files("gemji.config").joinpath("settings.toml").read_text("utf-8")


def load_settings(path: Path | None = None) -> Settings:
    path = path or paths.settings_file()
    return _parse(files.read_text(path), path) if os.path.lexists(path) else Settings()


def sound_settings() -> dict[str, Any]:
    """What a damaged file still says plainly. A service keeps its page, to be mended from."""
    values: dict[str, Any] = {"page": PageAccess.NETWORK} if is_service() else {}
    with suppress(BadInput):
        path = paths.settings_file()
        for line in decode(files.read_bytes(path), path).split("\n"):
            with suppress(ValueError):
                name, written = _split(line)
                values[name] = _value(name, written)
    values.pop("format", None)
    return values


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def save_settings(changes: Mapping[str, str | float], path: Path | None = None) -> Settings:
    """Changes the named settings, and keeps the rest of the file with its comments."""
    path = path or paths.settings_file()
    text = files.read_text(path) if path.exists() else template()
    lines = text.rstrip("\n").split("\n")
    for name, value in changes.items():
        setting = f"{name} = {json.dumps(value, ensure_ascii=False)}"
        in_force = [n for n, line in enumerate(lines) if _split(line)[0] == name]
        examples = [n for n, line in enumerate(lines) if _split(line.lstrip("# "))[0] == name]
        place = (in_force or examples or [len(lines)])[0]
        lines[place : place + 1] = [setting]
    text = "\n".join(lines) + "\n"
    settings = _parse(text, path)
    files.save(path, text.encode())
    return settings


def _parse(text: str, path: Path) -> Settings:
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1)]
    entries = [(n, *_split(line)) for n, line in lines if line and line[0] not in "#;`"]
    values: dict[str, Any] = {}
    # The format comes first: a newer file's new settings are not misspellings.
    for number, name, written in sorted(entries, key=lambda entry: entry[1] != "format"):
        if not name and number == entries[0][0] and len(entries) > 1 and _is_title(written):
            continue
        try:
            if name in values:
                raise ValueError(f"{name} is set twice. Keep one of the lines")
            values[name] = _value(name, written)
        except ValueError as error:
            raise BadInput(f"{path}, line {number}: {error}.") from error
        files.check_format(path, values.get("format", FORMAT), FORMAT)
    values.pop("format", None)
    return Settings(**values)


def _is_title(line: str) -> bool:
    return not difflib.get_close_matches(line.split()[0].lower(), _KINDS, cutoff=0.8)


def _split(line: str) -> tuple[str, str]:
    """A line's setting and its value as written; no name if it sets nothing."""
    match = _ASSIGNMENT.fullmatch(line.strip())
    if not match:
        return "", line
    return re.sub(r"[ -]+", "_", match["name"].strip().lower()), match["value"].strip()


def _value(name: str, written: str) -> object:
    if not name:
        raise ValueError("this is not a setting. Write name = value, or begin the line with #")
    if name not in _KINDS:
        nearest = difflib.get_close_matches(name, _KINDS, n=1, cutoff=0)[0]
        raise ValueError(f"there is no setting {name[:40]}; the nearest is {nearest}")
    text, kind = _unquoted(written), _KINDS[name]
    if name == "clock":
        return str(parse_control(text) or "none")
    if kind is str and name not in _CHOICES:
        text = text or getattr(Settings(), name)
        return text.lower() if text.lower() in ("auto", "none") else text
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError(f"{name} must be true or false")
        return _TRUTHS[text.lower()]
    if name in _CHOICES:
        choices = {str(choice): choice for choice in _CHOICES[name]}
        if text.lower() not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}")
        return choices[text.lower()]
    return _number(name, text, kind)


def _unquoted(written: str) -> str:
    """Takes TOML, and what people type in its place: no quotes, or backslashes in a path."""
    is_windows_path = re.match(r'"[A-Za-z]:\\[^\\]', written)
    if not is_windows_path:
        with suppress(ValueError, RecursionError):
            return str(tomllib.loads(f"value = {written}")["value"])
    return re.split(r"\s#", written)[0].strip().strip(_QUOTES)


def _number(name: str, text: str, kind: type[float]) -> float:
    if re.fullmatch(r"\d{1,9}(\.\d*|,\d\d?)?|\.\d+", text):
        number = float(text.replace(",", "."))
        if number <= _HIGHEST[name] and kind(number) == number:
            return kind(number)
    wanted = "a whole number" if kind is int else "a number"
    raise ValueError(f"{name} must be {wanted} from 0 to {_HIGHEST[name]}")
