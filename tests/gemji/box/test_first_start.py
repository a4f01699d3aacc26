"""What the installer runs before the service starts."""

from unittest.mock import MagicMock

import pytest
import smbus2

from gemji.box import address, find_display
from gemji.cli import main
from gemji.config.settings import load_settings, save_settings
from gemji.page.secret import load_secret
from tests.terminal_qr import read_terminal_qr


@pytest.mark.parametrize(
    ("statuses", "before", "after"),
    [
        ({0x3C: 0x43}, "none", "ssd1306"),
        ({0x3C: 0x48}, "none", "sh1106"),
        ({0x3D: 0x06}, "none", "ssd1306:0x3d"),
        ({}, "none", "none"),
        ({0x3C: 0x43}, "st7789", "st7789"),
    ],
)
def test_an_oled_that_answers_is_set_unless_one_is_chosen(monkeypatch, statuses, before, after):
    def status_of(device, register):
        if device not in statuses:
            raise OSError(121, "Remote I/O error")
        return statuses[device]

    monkeypatch.setattr(smbus2, "SMBus", MagicMock())
    smbus2.SMBus().__enter__().read_byte_data = status_of
    smbus2.SMBus().__exit__.return_value = False
    save_settings({"display": before})
    find_display.main()
    assert load_settings().display == after


def test_pair_prints_a_qr_code_that_opens_the_page(monkeypatch, capsys):
    monkeypatch.setattr(address, "own_address", lambda: "10.0.0.7")
    assert main(["pair"]) == 2
    assert 'page = "network"' in capsys.readouterr().err
    save_settings({"page": "network"})
    assert main(["pair"]) == 0
    link = read_terminal_qr(capsys.readouterr().out)
    assert link == f"HTTP://10.0.0.7:8765/C/{load_secret().code}"
