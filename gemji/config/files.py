"""Saving so that a power cut loses nothing, and reading text however it was saved."""

import codecs
import json
import os
import secrets
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from gemji.errors import BadInput, cause_of

MEGABYTE = 1_000_000
TEXT_LIMIT_BYTES = 10 * MEGABYTE

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def save(path: Path, content: bytes) -> None:
    """Leaves the old file or the new one, whenever the power goes. Makes missing folders."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        if target.exists() and not target.is_file():
            # A pipe or device is written to; renaming would destroy it.
            target.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(content)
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


def read_bytes(path: Path, limit_bytes: int = TEXT_LIMIT_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(path, os.fstat(file.fileno()).st_size, limit_bytes)
            content = file.read(limit_bytes + 1)
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {cause_of(error)}. Check the name and its permissions."
        ) from error
    check_size(path, len(content), limit_bytes)
    return content


def check_size(path: Path, size: int, limit_bytes: int = TEXT_LIMIT_BYTES) -> None:
    if size > limit_bytes:
        raise BadInput(
            f"{path} is over the limit of {limit_bytes / MEGABYTE:g} MB. Is it the right file?"
        )


def read_text(path: Path, limit_bytes: int = TEXT_LIMIT_BYTES) -> str:
    return as_text(read_bytes(path, limit_bytes), path)


def as_text(content: bytes, path: Path) -> str:
    text = decode(content)
    if "\0" in text:
        raise BadInput(f"{path} is not a text file. Save it as plain text.")
    return text


def decode(content: bytes) -> str:
    """UTF-8, -16 or -32 with or without a mark, or Windows-1252; every line ends in a newline."""
    text = content.decode(_encoding_of(content), errors="replace").replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _encoding_of(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    # Latin letters in unmarked UTF-16 have a zero in every other byte.
    even_zeros, odd_zeros = content[:200:2].count(0), content[1:200:2].count(0)
    if abs(even_zeros - odd_zeros) > len(content[:200]) / 4:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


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
    try:
        fields = json.loads(decode(read_bytes(path)))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
