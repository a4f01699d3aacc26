"""Saving so that a power cut loses nothing, and reading within a limit."""

import json
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from gemji.config.encoding import decode, plain
from gemji.errors import BadInput, cause_of

MEGABYTE = 1_000_000
TEXT_LIMIT_BYTES = 10 * MEGABYTE


def save(path: Path, content: bytes) -> None:
    with saving(path) as file:
        file.write(content)


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """Leaves the old file or the new one, whenever the power goes. Makes missing folders."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        if target.exists() and not target.is_file():
            # A pipe or device is written to; renaming would destroy it.
            with target.open("wb") as file:
                yield file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        sync_folder(target.parent)
    except OSError as error:
        raise BadInput(
            f"Cannot save {path}: {cause_of(error)}. Check the folder's permissions and free space."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Makes a new name in the folder durable, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {cause_of(error)}. Check the name and its permissions."
        ) from error


def read_bytes(path: Path, limit_bytes: int = TEXT_LIMIT_BYTES) -> bytes:
    with reading(path) as file:
        check_size(path, os.fstat(file.fileno()).st_size, limit_bytes)
        content = file.read(limit_bytes + 1)
    check_size(path, len(content), limit_bytes)
    return content


def check_size(path: Path, size: int, limit_bytes: int = TEXT_LIMIT_BYTES) -> None:
    if size > limit_bytes:
        raise BadInput(
            f"{path} is over the limit of {limit_bytes / MEGABYTE:g} MB. Is it the right file?"
        )


def read_text(path: Path, limit_bytes: int = TEXT_LIMIT_BYTES) -> str:
    return plain(decode(read_bytes(path, limit_bytes), path), path)


def check_format(path: Path, found: object, known: int) -> None:
    """Refuses a file from a later release, whose meaning can only be guessed."""
    if type(found) is not int or found < 1:
        raise BadInput(f"{path} has no valid format number. Is it the right file?")
    if found > known:
        raise BadInput(
            f"{path} is in format {found}, and this gemji knows formats up to {known}. "
            "Upgrade gemji; the file is untouched."
        )


def save_json(path: Path, version: int, fields: Mapping[str, object]) -> None:
    """Replaces a damaged file, but never one in a newer format."""
    found = _json_object(path).get("format") if path.is_file() else None
    if type(found) is int and found > version:
        check_format(path, found, version)
    save(path, json.dumps({"format": version, **fields}, indent=1).encode() + b"\n")


def load_json(path: Path, version: int) -> dict[str, Any] | None:
    """The saved fields, `format` among them, or None if nothing has been saved."""
    if not os.path.lexists(path):
        return None
    fields = _json_object(path)
    if not fields:
        raise BadInput(f"{path} is damaged. Delete it and make it again.")
    check_format(path, fields.get("format"), version)
    return fields


def _json_object(path: Path) -> dict[str, Any]:
    content = read_bytes(path)
    try:
        fields = json.loads(decode(content, path))
    except (BadInput, ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
