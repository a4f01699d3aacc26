"""Orders from standard input: single keys at a terminal, whole lines from a pipe."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from gemji.controls.requests import KEYS, WORDS, PlayerRequest, parse_request
from gemji.errors import BadInput, warn
from gemji.threads import in_background

LONGEST_ORDER = 200  # characters
_ESCAPE = "\x1b"
_ARROWS_AND_THE_LIKE = re.compile(r"\x1b[\[O][0-9;]*[@-~]")


class Keyboard:
    """`:` begins a typed order, Enter sends it, and Escape drops it."""

    def __init__(
        self,
        send: Callable[[PlayerRequest], None],
        echo: Callable[[str | None], None],
        single_keys: bool,
        enter: PlayerRequest | None = None,
    ) -> None:
        """`enter` is what the Enter key sends by itself."""
        self._enter = enter
        self._send = send
        self._echo = echo
        self._at_rest = None if single_keys else ""
        self._typed = self._at_rest

    def type(self, text: str) -> None:
        for key in _ARROWS_AND_THE_LIKE.sub("", text):
            if key == "\n" and self._enter and not self._typed:
                self._send(self._enter)
            elif self._typed is not None:
                self._typed = self._edited(self._typed, key)
            elif key == ":":
                self._typed = ""
            elif key.lower() in KEYS:
                self._send(WORDS[KEYS[key.lower()]])
        if self._at_rest is None:
            self._echo(self._typed)

    def _edited(self, typed: str, key: str) -> str | None:
        if key in "\r\n" and typed.strip():
            try:
                self._send(parse_request(typed.lstrip(":")))
            except BadInput as error:
                warn(str(error))
        if key in ("\r", "\n", _ESCAPE):
            return self._at_rest
        return typed[:-1] if key in "\b\x7f" else (typed + key)[:LONGEST_ORDER]


@contextmanager
def listening(
    send: Callable[[PlayerRequest], None],
    echo: Callable[[str | None], None],
    enter: PlayerRequest | None = None,
) -> Iterator[None]:
    try:
        descriptor = sys.stdin.fileno()
    except (AttributeError, OSError, ValueError):
        descriptor = None
    if descriptor is None or _in_background(descriptor):
        yield
        return
    with _keys_unbuffered(descriptor) as single_keys:
        keyboard = Keyboard(send, echo, single_keys, enter)
        in_background(lambda: _read(descriptor, keyboard), "keyboard")
        yield


def _read(descriptor: int, keyboard: Keyboard) -> None:
    decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
    with suppress(OSError):
        while typed := os.read(descriptor, 1024):
            keyboard.type(decoder.decode(typed))
        keyboard.type("\r")  # Sends a last line that has no end.


def _in_background(descriptor: int) -> bool:
    """A background job that touches its terminal is stopped by the shell."""
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) != os.getpgrp()
    return False


@contextmanager
def _keys_unbuffered(descriptor: int) -> Iterator[bool]:
    if sys.platform == "win32" or not os.isatty(descriptor) or not sys.stdout.isatty():
        yield False
        return
    import termios
    import tty

    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor)
        yield True
    finally:
        with suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSAFLUSH, before)
