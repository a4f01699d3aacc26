import queue
import sys

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from gemji.controls import buttons
from gemji.controls.buttons import Press, open_buttons

PINS = {"draw": 5, "undo": 6, "repeat": 13}


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.reset()


@pytest.fixture
def quick_holds(monkeypatch):
    quick = {name: meaning._replace(hold_s=0.01) for name, meaning in buttons.BUTTONS.items()}
    monkeypatch.setattr(buttons, "BUTTONS", quick)


def tap(pin):
    pin.drive_low()
    pin.drive_high()


def test_a_short_press_counts_once_on_release(pins):
    presses = []
    with open_buttons(PINS, presses.append, pytest.fail):
        pins.pin(6).drive_low()
        assert presses == []
        pins.pin(6).drive_high()
        tap(pins.pin(5))
        tap(pins.pin(13))
    assert presses == [Press.UNDO, Press.DRAW, Press.REPEAT]


@pytest.mark.parametrize(
    ("pin", "meaning"), [(5, Press.RULES), (6, Press.NEW_GAME), (13, Press.SHUT_DOWN)]
)
def test_a_long_press_is_not_also_a_short_one(pins, quick_holds, pin, meaning):
    presses = queue.Queue()
    with open_buttons(PINS, presses.put, pytest.fail):
        pins.pin(pin).drive_low()
        assert presses.get(timeout=10) == meaning
        pins.pin(pin).drive_high()
    assert presses.empty()


def test_a_button_that_was_down_from_the_start_means_nothing(pins):
    class Stuck(pins.pin_class):
        def _set_pull(self, value):
            super()._set_pull(value)
            self.drive_low()

    pin = pins.pin(13, pin_class=Stuck)
    presses = []
    with open_buttons({"repeat": 13}, presses.append, pytest.fail) as opened:
        assert opened["repeat"].is_pressed
        pin.drive_high()
        assert presses == []
        tap(pin)
    assert presses == [Press.REPEAT]


def test_a_pin_used_twice_costs_only_the_second_button(pins):
    presses, warnings = [], []
    with open_buttons({"draw": 5, "undo": 5}, presses.append, warnings.append):
        tap(pins.pin(5))
    assert presses == [Press.DRAW]
    assert len(warnings) == 1 and "undo_pin" in warnings[0]


def test_pins_are_free_again_afterwards(pins):
    for _ in range(2):
        with open_buttons(PINS, pytest.fail, pytest.fail) as opened:
            assert opened.keys() == PINS.keys()


def test_without_gpio_there_is_one_warning(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "absent")
    warnings = []
    with open_buttons(PINS, pytest.fail, warnings.append) as opened:
        assert opened == {}
    assert len(warnings) == 1 and "python3-lgpio" in warnings[0]


def test_gpiozero_is_needed_only_when_a_pin_is_set(monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    warnings = []
    with open_buttons(dict.fromkeys(PINS, 0), pytest.fail, warnings.append):
        assert warnings == []
    with open_buttons(PINS, pytest.fail, warnings.append):
        assert len(warnings) == 1 and "pi extra" in warnings[0]
