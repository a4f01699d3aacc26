"""Bytes become text, however they were saved."""

import re
from pathlib import Path

from gemji.errors import BadInput

# Latin-1 takes the five bytes that Windows-1252 leaves out.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
MOST_MESS = 3.0
"""Notation and JSON look nothing like prose, and would fail the library's usual 0.2."""
_PLAIN_ASCII = re.compile(rb"[\t\n\r -~]*")


def plain(text: str, path: Path) -> str:
    """Only a log may hold zeros, which a power cut leaves."""
    if "\0" in text:
        raise _not_text(path)
    return text


def decode(content: bytes, path: Path) -> str:
    """Every line ends in a plain newline."""
    text = content.decode() if _PLAIN_ASCII.fullmatch(content) else _guessed(content, path)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _guessed(content: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes  # Late, to spare most runs its memory.

    match = from_bytes(
        content, threshold=MOST_MESS, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(path)
    return str(match).replace("\ufeff", "")


def _not_text(path: Path) -> BadInput:
    return BadInput(f"{path} is not a text file. Save it as plain text.")
