"""A report: one game's log, pictures and any film, and what judged it, in a ZIP file."""

import json
import platform
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from gemji.config import files, paths
from gemji.config.damage import SEEING_KINDS
from gemji.config.encoding import decode
from gemji.config.settings import Settings
from gemji.errors import BadInput
from gemji.history import kept_film, log_format, step_pictures
from referee.following import Choices

FORMAT = 1
MANIFEST = "report.json"
LOG = "game.jsonl"
FILM = "film/"
FILM_CHOICES = "film/choices.json"
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, LookupError),
    *(AttributeError, OverflowError, TypeError, ValueError, RuntimeError),
)
_LIBRARIES = ("gemji-referee", "numpy", "onnxruntime", "opencv-python-headless", "picamera2")
# Not the source, which may hold an address or a password.
_TELLING_SETTINGS = ("mains_hertz", "speech", "foul_wait_seconds")


def pack(game: log_format.LoggedGame, settings: Settings, output: Path) -> int:
    """Returns how many pictures went in."""
    times = sorted({event["t"] for event in game.events if "t" in event})
    pictures = [path for t in times if (path := step_pictures.picture_path(game.path, t)).is_file()]
    manifest = {
        "format": FORMAT,
        "versions": _versions(),
        "settings": {name: asdict(settings)[name] for name in _TELLING_SETTINGS},
    }
    with files.saving(output) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(LOG, log_format.as_text(game.events))
        for path in pictures:
            archive.writestr(f"pictures/{path.name}", files.read_bytes(path))
        for name, path in _film_files(game).items():
            with path.open("rb") as kept, archive.open(name, "w") as member:
                shutil.copyfileobj(kept, member)
    return len(pictures)


def has_film(game: log_format.LoggedGame) -> bool:
    return bool(_film_files(game))


def _film_files(game: log_format.LoggedGame) -> dict[str, Path]:
    """By their names in the report, with the calibration that the film needs."""
    stamp = kept_film.stamp(game.events[0].get("t", 0))
    choices = kept_film.choices_path(game.path, stamp)
    parts = kept_film.parts_of(choices.parent, stamp)
    if not (parts and choices.is_file()):
        return {}
    seeing = (path for path in map(paths.data_file, SEEING_KINDS) if path.is_file())
    return {FILM_CHOICES: choices} | {FILM + path.name: path for path in (*seeing, *parts)}


def is_report(source: str) -> bool:
    """By its first bytes, since mail programs rename files."""
    try:
        if not Path(source).is_file():
            return False
        with Path(source).open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except (OSError, ValueError):
        return False


def unpack(path: Path) -> log_format.LoggedGame:
    """Reads the game into memory; nothing is written to disk."""
    with _opened(path) as archive:
        return log_format.parse(_member(archive, LOG, path), path)[-1]


def unpack_for_film(path: Path, folder: Path) -> Choices:
    """Gives what the players had chosen, and puts their calibration into `folder`."""
    with _opened(path) as archive:
        if FILM_CHOICES not in archive.namelist():
            raise BadInput(
                f"{path} holds no film. Leave out --rejudge, or play the game with --keep-film."
            )
        fields = json.loads(_member(archive, FILM_CHOICES, path))
        files.check_format(path, fields["format"], kept_film.FORMAT)
        for target in (paths.data_file(kind, folder) for kind in SEEING_KINDS):
            if FILM + target.name in archive.namelist():
                files.save(target, _member(archive, FILM + target.name, path).encode())
        return kept_film.read_choices(fields)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            files.check_format(path, json.loads(_member(archive, MANIFEST, path))["format"], FORMAT)
            yield archive
    except _SIGNS_OF_DAMAGE as error:
        raise BadInput(
            f"{path} is not a whole gemji report. Make it again with `gemji report`."
        ) from error


def _member(archive: zipfile.ZipFile, name: str, path: Path) -> str:
    if archive.getinfo(name).file_size > files.TEXT_LIMIT_BYTES:
        limit = files.TEXT_LIMIT_BYTES // files.MEGABYTE
        raise BadInput(f"{path} holds a {name} over {limit} MB. Is it the right file?")
    with archive.open(name) as member:
        return decode(member.read(files.TEXT_LIMIT_BYTES), path)


def _versions() -> dict[str, str]:
    from importlib import metadata  # Late, as every run imports this file.

    versions = {"python": platform.python_version(), "system": platform.platform()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
