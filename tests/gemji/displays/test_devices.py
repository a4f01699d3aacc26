"""luma's real drivers and bus classes, over mock wires; and framebuffers made of plain files."""

import errno
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
import smbus2
from luma.core.interface.serial import noop
from PIL import Image

from gemji.displays import framebuffer, luma_panels
from gemji.displays.choosing import open_display
from gemji.displays.panels import draw_screen
from gemji.errors import BadInput
from tests.gemji.displays.screens import all_screens

# luma's own call; the pi extra holds Pillow at a version that still has it.
pytestmark = pytest.mark.filterwarnings("ignore:Image.Image.getdata")

SCREENS = all_screens()
FOUL, MAZE = SCREENS["foul"], SCREENS["maze"]


@pytest.fixture
def i2c_bus(monkeypatch):
    opening = MagicMock()
    monkeypatch.setattr(smbus2, "SMBus", opening)
    return opening


@pytest.fixture
def spi_bus(monkeypatch):
    library, spidev = MagicMock(), MagicMock()
    for name, module in {"RPi": library, "RPi.GPIO": library.GPIO, "spidev": spidev}.items():
        monkeypatch.setitem(sys.modules, name, module)
    return spidev.SpiDev()


def warnings_of(name):
    warnings = []
    display = open_display(name, warn=warnings.append)
    display.show(FOUL)
    display.show(MAZE)
    display.close()
    return warnings


@pytest.mark.parametrize("name", luma_panels.DRIVERS)
@pytest.mark.parametrize("turn", [0, 90])
def test_each_real_driver_takes_our_screens(name, turn, spi_bus, monkeypatch):
    bus = MagicMock(wraps=noop())
    monkeypatch.setattr(luma_panels, "_open_bus", lambda driver, address: bus)
    display = open_display(name.upper(), turn=turn, warn=pytest.fail)
    for screen in (FOUL, MAZE):
        bus.data.reset_mock()
        display.show(screen)
        assert any(any(call.args[0]) for call in bus.data.call_args_list)
    display.close()
    bus.cleanup.assert_called_once()


def test_the_oled_gets_exactly_our_pixels(i2c_bus):
    open_display("ssd1306:0x3D", warn=pytest.fail).show(FOUL)
    message = i2c_bus().i2c_rdwr.call_args.args[0]
    pages = np.frombuffer(bytes(message)[1:], np.uint8).reshape(8, 1, 128)
    pixels = np.unpackbits(pages, axis=1, bitorder="little").reshape(64, 128)
    assert message.addr == 0x3D
    assert np.array_equal(pixels, np.asarray(draw_screen(FOUL, (128, 64), "1")) > 0)


def test_the_lcd_gets_exactly_our_pixels(spi_bus):
    open_display("st7789", warn=pytest.fail).show(FOUL)
    sent = b"".join(bytes(call.args[0]) for call in spi_bus.writebytes.call_args_list)
    assert sent.endswith(draw_screen(FOUL, (240, 240), "RGB").tobytes())


def test_a_loose_wire_warns_once_and_the_panel_is_set_up_again_on_its_return(i2c_bus):
    bus, warnings = i2c_bus(), []
    display = open_display("sh1106", warn=warnings.append)
    display.show(FOUL)
    bus.write_i2c_block_data.side_effect = OSError(errno.EIO, "Input/output error")
    display.show(MAZE)
    display.show(FOUL)
    assert len(warnings) == 1 and "wires" in warnings[0]
    bus.write_i2c_block_data.side_effect = None
    i2c_bus.reset_mock()
    display.show(FOUL)
    assert i2c_bus.call_count == 1 and bus.i2c_rdwr.called and len(warnings) == 1


@pytest.mark.parametrize(
    ("number", "cure"), [(errno.ENOENT, "do_i2c 0"), (errno.EACCES, "groups i2c")]
)
def test_a_closed_i2c_bus_has_a_cure(i2c_bus, number, cure):
    i2c_bus.side_effect = OSError(number, "no")
    [warning] = warnings_of("ssd1306")
    assert cure in warning


@pytest.mark.parametrize(
    ("number", "cure"), [(errno.ENOENT, "do_spi 0"), (errno.EACCES, "groups spi")]
)
def test_a_closed_spi_bus_has_a_cure(spi_bus, number, cure):
    spi_bus.open.side_effect = OSError(number, "no")
    [warning] = warnings_of("ili9341")
    assert cure in warning


@pytest.mark.parametrize(
    ("module", "cure"), [("RPi", "python3-rpi-lgpio"), ("luma.lcd.device", "pi extra")]
)
def test_a_missing_library_has_a_cure(spi_bus, monkeypatch, module, cure):
    monkeypatch.delitem(sys.modules, "RPi.GPIO")
    monkeypatch.setitem(sys.modules, module, None)
    [warning] = warnings_of("st7789")
    assert cure in warning


@pytest.fixture
def add_framebuffer(tmp_path, monkeypatch):
    monkeypatch.setattr(framebuffer, "DESCRIPTIONS", tmp_path / "sys")
    monkeypatch.setattr(framebuffer, "DEVICES", tmp_path)

    def add(device, name, bits):
        files = {"name": name, "bits_per_pixel": bits, "stride": 1408}
        files |= {"modes": "U:330x240p-0", "virtual_size": "330,480"}
        (tmp_path / "sys" / device).mkdir(parents=True)
        for file, text in files.items():
            (tmp_path / "sys" / device / file).write_text(f"{text}\n")
        (tmp_path / device).touch()
        return tmp_path / device

    return add


@pytest.mark.parametrize(("bits", "layout"), [(16, "BGR;16"), (24, "BGR"), (32, "BGRX")])
def test_a_framebuffer_with_padded_rows_shows_the_screen(add_framebuffer, bits, layout):
    device = add_framebuffer("fb0", "vc4drmfb", bits)
    display = open_display("framebuffer", warn=pytest.fail)
    display.show(FOUL)
    shown = Image.frombytes("RGB", (330, 240), device.read_bytes(), "raw", layout, 1408)
    difference = np.asarray(shown, int) - np.asarray(draw_screen(FOUL, (330, 240), "RGB"))
    assert np.abs(difference).max() <= (7 if bits == 16 else 0)
    display.close()
    assert Image.frombytes("RGB", (330, 240), device.read_bytes(), "raw", layout).getbbox() is None


@pytest.mark.parametrize("which", ["1", "fb1", "/dev/fb1", "DSI"])
def test_a_framebuffer_is_chosen_by_number_or_name(add_framebuffer, which):
    assert "no framebuffer" in warnings_of(f"framebuffer:{which}")[0]
    hdmi, dsi = (
        add_framebuffer("fb0", "vc4drmfb", 16),
        add_framebuffer("fb1", "drm-rp1-dsidrmf", 32),
    )
    assert warnings_of(f"framebuffer:{which}") == []
    assert (hdmi.stat().st_size, dsi.stat().st_size) == (0, 1408 * 240)


def test_each_new_screen_is_a_picture_and_earlier_pictures_stay(tmp_path):
    folder = tmp_path / "my: screens"
    display = open_display(f"png:{folder}", warn=pytest.fail)
    for screen in (FOUL, FOUL, MAZE):
        display.show(screen)
    open_display(f"png@128x64:{folder}", warn=pytest.fail).show(FOUL)
    expected = [(FOUL, (240, 240), "RGB"), (MAZE, (240, 240), "RGB"), (FOUL, (128, 64), "1")]
    for path, drawn in zip(sorted(folder.iterdir()), expected, strict=True):
        with Image.open(path) as picture:
            assert picture.tobytes() == draw_screen(*drawn).tobytes()


@pytest.mark.parametrize(
    "name", ["oled", "png", "png:", "png:file", "png@10x10:x", "ssd1306:0x40", "st7789:1"]
)
def test_a_wrong_name_is_bad_input(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(BadInput):
        open_display(name, warn=pytest.fail)
