"""A report: one game's log and pictures, and the versions that judged it, in a ZIP file."""

import io
import json
import platform
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from gemji.config import files
from gemji.config.settings import Settings
from gemji.errors import BadInput
from gemji.history import log_format, step_pictures

FORMAT = 1
MANIFEST = "report.json"
LOG = "game.jsonl"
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
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(LOG, log_format.as_text(game.events))
        for path in pictures:
            archive.writestr(f"pictures/{path.name}", files.read_bytes(path))
    files.save(output, packed.getvalue())
    return len(pictures)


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
    try:
        with zipfile.ZipFile(path) as archive:
            files.check_format(path, json.loads(_member(archive, MANIFEST))["format"], FORMAT)
            return log_format.parse(_member(archive, LOG), path)[-1]
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise BadInput(
            f"{path} is not a whole gemji report. Make it again with `gemji report`."
        ) from error


def _member(archive: zipfile.ZipFile, name: str) -> str:
    if archive.getinfo(name).file_size > files.TEXT_LIMIT_BYTES:
        limit = files.TEXT_LIMIT_BYTES // files.MEGABYTE
        raise BadInput(f"{archive.filename} holds a {name} over {limit} MB. Is it the right file?")
    with archive.open(name) as member:
        return files.decode(member.read(files.TEXT_LIMIT_BYTES))


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "system": platform.platform()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
