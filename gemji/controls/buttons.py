"""Up to five push buttons, each between a GPIO pin and ground."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

# lgpio wants a level to stay for this long, so a longer time would swallow quick presses.
BOUNCE_S = 0.03


class Press(StrEnum):
    DRAW = "draw"
    """Or accept, while a foul or a question stands."""
    UNDO = "undo"
    REPEAT = "repeat"
    RULES = "rules"
    NEW_GAME = "new game"
    SHUT_DOWN = "shut down"
    HINT = "hint"
    SOLO = "solo"
    READ_ROW = "read a row"
    READ_BOARD = "read the board"


class Meaning(NamedTuple):
    short: Press
    long: Press
    hold_s: float


BUTTONS = {
    "draw": Meaning(Press.DRAW, Press.RULES, 1.5),
    "undo": Meaning(Press.UNDO, Press.NEW_GAME, 2.0),
    "repeat": Meaning(Press.REPEAT, Press.SHUT_DOWN, 3.0),
    "hint": Meaning(Press.HINT, Press.SOLO, 2.0),
    "read": Meaning(Press.READ_ROW, Press.READ_BOARD, 1.5),
}


@contextmanager
def open_buttons(
    pins: Mapping[str, int], press: Callable[[Press], None], warn: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """`pins` gives the GPIO number for each of `BUTTONS`, 0 where there is none.

    `press` is called from gpiozero's threads. Yields the gpiozero buttons that could be opened.
    """
    with ExitStack() as opened:
        buttons = {}
        cures = set()
        for name, pin in pins.items():
            if not pin:
                continue
            try:
                buttons[name] = opened.enter_context(_button(pin, BUTTONS[name].hold_s))
            except Exception as error:  # Each GPIO library has errors of its own.
                cures.add(_cure(error, name, pin))
            else:
                _Listener(BUTTONS[name], press).attach(buttons[name])
        for cure in sorted(cures):
            warn(cure)
        yield buttons


class _Listener:
    """A short press counts on release, since until then it may still become a long one."""

    def __init__(self, meaning: Meaning, press: Callable[[Press], None]) -> None:
        self._meaning = meaning
        self._press = press
        # Stays false for a button that was down from the start: a stuck one must mean nothing.
        self._is_undecided = False

    def attach(self, button: Any) -> None:
        button.when_pressed = self._begin
        button.when_held = lambda: self._decide(self._meaning.long)
        button.when_released = lambda: self._decide(self._meaning.short)

    def _begin(self) -> None:
        self._is_undecided = True

    def _decide(self, press: Press) -> None:
        was_undecided, self._is_undecided = self._is_undecided, False
        if was_undecided:
            self._press(press)


def _button(pin: int, hold_s: float) -> Any:
    import gpiozero

    with warnings.catch_warnings():
        # gpiozero warns of each GPIO library that it tries in vain.
        warnings.simplefilter("ignore")
        return gpiozero.Button(pin, bounce_time=BOUNCE_S, hold_time=hold_s)


def _cure(error: Exception, name: str, pin: int) -> str:
    if isinstance(error, ImportError) and error.name == "gpiozero":
        return "No buttons: gpiozero is missing. Install gemji with its pi extra."
    if isinstance(error, ImportError):  # gpiozero.BadPinFactory is one.
        return (
            "No buttons: the GPIO pins cannot be reached. On a Pi, install python3-lgpio, "
            "join the group gpio, and start from a folder that you may write to."
        )
    return f"No {name} button: GPIO {pin} is in use or refused ({error}). Change {name}_pin."
