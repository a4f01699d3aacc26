"""Trouble that the user can put right, and how it is told."""

import os
import sys
from typing import TextIO


class BadInput(Exception):  # noqa: N818
    """A wrong file, option or device. The message names the cause and the cure."""


def one_line(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(c if c.isprintable() else "?" for c in line)


def warn(message: str) -> None:
    try:
        print(f"gemji: {one_line(message)}", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def show(text: str) -> None:
    """A line of the transcript. A game goes on, whatever becomes of the disk under it."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        discard(sys.stdout)
        warn(f"Cannot write the transcript: {cause_of(error)}. Play goes on without it.")


def discard(stream: TextIO) -> None:
    """All that it holds and will get, so that Python's last flush does not fail too."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)


def cause_of(error: OSError) -> str:
    """The system's own words, such as `no space left on device`."""
    return (error.strerror or str(error)).lower()
