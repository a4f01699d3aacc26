"""Small OLED and LCD panels, through luma."""

import importlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from gemji.displays.interface import Panel, PanelError
from gemji.errors import BadInput

I2C_ADDRESSES = {"": 0x3C, "0x3c": 0x3C, "0x3d": 0x3D}
# Slow enough for jumper wires.
SPI_HZ = 16_000_000
RESET_HOLD_S = 0.01
RESET_RELEASE_S = 0.15


class Driver(NamedTuple):
    module: str
    bus: str
    spi_mode: int = 0


DRIVERS = {
    "ssd1306": Driver("luma.oled.device", "i2c"),
    "sh1106": Driver("luma.oled.device", "i2c"),
    # Boards with no chip-select pin need the clock to idle high.
    "st7789": Driver("luma.lcd.device", "spi", spi_mode=3),
    "ili9341": Driver("luma.lcd.device", "spi"),
}


def opener(name: str, address: str) -> Callable[[], Panel]:
    allowed = I2C_ADDRESSES if DRIVERS[name].bus == "i2c" else {"": 0}
    if address.lower() not in allowed:
        choices = " or ".join(f"{name}:{each}".rstrip(":") for each in allowed)
        raise BadInput(f"The display {name} cannot take {address[:40]}. Write {choices}.")
    return partial(_open, name, allowed[address.lower()])


def _open(name: str, address: int) -> Panel:
    driver, bus = DRIVERS[name], None
    try:
        device = getattr(importlib.import_module(driver.module), name)
        bus = _open_bus(driver, address)
        panel: Panel = device(bus)
    except Exception as error:
        if bus:
            with suppress(Exception):
                bus.cleanup()
        raise PanelError(_cure(error, driver.bus, bus is not None)) from error
    return panel


def _open_bus(driver: Driver, address: int) -> Any:
    from luma.core.interface import serial

    if driver.bus == "i2c":
        return serial.i2c(port=1, address=address)
    return serial.spi(
        bus_speed_hz=SPI_HZ,
        spi_mode=driver.spi_mode,
        reset_hold_time=RESET_HOLD_S,
        reset_release_time=RESET_RELEASE_S,
    )


def _cure(error: Exception, bus: str, bus_opened: bool) -> str:
    # By name, because luma itself may be what is missing.
    kind = type(error).__name__
    if isinstance(error, ImportError):
        if (error.name or "").startswith("luma"):
            return "luma is missing. Install gemji with its pi extra."
        return f"{error.name} is missing. Run: sudo apt install python3-rpi-lgpio python3-spidev"
    if kind == "DevicePermissionError" or isinstance(error, PermissionError):
        return f"this user may not use {bus.upper()}. Add it to the groups {bus} and gpio."
    if kind == "DeviceNotFoundError" and not bus_opened:
        return f"{bus.upper()} is off. Run: sudo raspi-config nonint do_{bus} 0"
    if bus == "i2c":
        return f"nothing answers on I2C ({error}). Check the wires, and the address: 0x3C or 0x3D."
    return (
        f"its pins cannot be used ({error}). Keep GPIO 18, 24 and 25 free, "
        "and use python3-rpi-lgpio in place of RPi.GPIO."
    )
