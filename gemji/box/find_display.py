"""`python -m gemji.box.find_display` sets an OLED that answers on I2C, unless a display is set."""

from contextlib import suppress

import smbus2

from gemji.config.settings import load_settings, save_settings
from gemji.errors import BadInput, warn

BUS = 1
ADDRESSES = {0x3C: "", 0x3D: ":0x3d"}
STATUS_REGISTER = 0
# The two controllers take the same address, but differ in the low bits of their status.
CONTROLLER_BITS = 0x0F
SH1106_BITS = (0x0, 0x8)


def answering_display() -> str | None:
    """Its name, as the setting `display` takes it."""
    for address, suffix in ADDRESSES.items():
        with suppress(OSError), smbus2.SMBus(BUS) as bus:
            status = bus.read_byte_data(address, STATUS_REGISTER)
            return ("sh1106" if status & CONTROLLER_BITS in SH1106_BITS else "ssd1306") + suffix
    return None


def main() -> None:
    try:
        if load_settings().display == "none" and (name := answering_display()):
            save_settings({"display": name})
            print(f"Found the display {name}.")
    except BadInput as error:
        warn(str(error))


if __name__ == "__main__":
    main()
