"""Remembers at which addresses a phone has been let in.

A phone keeps both its bookmark and its cookie by address, so at a new one it must pair again.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from gemji.config import files, paths
from gemji.errors import BadInput

FORMAT = 1
MOST_KEPT = 20


def note_paired(host: str, code: str) -> None:
    """`host` is the box's address as the phone reached it, with no port."""
    known, digest = _load(), _digest(host, code)
    if digest not in known:
        # Unsaved, it costs only hearing the address again.
        with suppress(BadInput):
            files.save_json(_path(), FORMAT, {"paired": [*known, digest][-MOST_KEPT:]})


def has_paired(host: str, code: str) -> bool:
    return _digest(host, code) in _load()


def _path() -> Path:
    return paths.data_folder() / "paired.json"


def _digest(host: str, code: str) -> str:
    # Short enough that thousands of codes share it.
    return f"{host} {hashlib.sha256(code.encode()).hexdigest()[:4]}"


def _load() -> list[object]:
    try:
        paired = (files.load_json(_path(), FORMAT) or {}).get("paired")
    except BadInput:
        return []
    return paired if isinstance(paired, list) else []
