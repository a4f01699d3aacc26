import os
import shutil
import signal
import wave
from collections import namedtuple

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from PIL import Image

from gemji.cli import main
from gemji.config.settings import Settings
from gemji.setup import doctor as checks
from gemji.setup.doctor import Health


@pytest.fixture
def doctor(tmp_path, monkeypatch, capsys):
    """Runs the command in a home of its own, with a picture for a camera and no real device."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    monkeypatch.setattr(checks, "TEST_SCREEN_S", 0)
    monkeypatch.setattr(checks, "_MODEL_TRIAL", "")
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    Image.new("RGB", (320, 240), "tan").save("table.png")

    def run(*arguments, settings="", source="table.png", speaker="none"):
        (tmp_path / "settings.toml").write_text(settings)
        status = main(["doctor", source, "--speaker", speaker, *arguments])
        out, error = capsys.readouterr()
        rows = [line.split(None, 2) for line in out.splitlines()]
        return status, {part: f"{health} {words}" for health, part, words in rows}, error

    yield run
    Device.pin_factory.reset()


def test_every_part_is_really_tried(doctor, tmp_path):
    status, parts, error = doctor(
        settings="display = png:screens\nundo_pin = 6", speaker="wav:said.wav"
    )
    assert (status, error) == (0, "")
    assert parts["camera"] == "ok table.png, 320 by 240."
    assert parts["buttons"] == "ok undo on GPIO 6."
    assert len(list((tmp_path / "screens").iterdir())) == 1
    with wave.open("said.wav") as said:
        assert said.getnframes() > 1.5 * said.getframerate()


def test_no_camera_is_status_2_and_the_rest_is_still_tried(doctor):
    status, parts, error = doctor(source="webcam:99")
    assert status == 2 and error.count("\n") == 1 and "(camera)" in error
    assert parts["camera"].startswith("BAD") and parts["disk"].startswith("ok")


def test_each_wrong_thing_gets_its_cure(doctor):
    Image.new("RGB", (320, 240)).save("capped.png")
    status, parts, error = doctor(
        "--display", "ssd1360", settings="volumme = 3", source="capped.png", speaker="no such card"
    )
    assert status == 2 and "(settings, camera, sound, display)" in error
    assert "nearest is volume" in parts["settings"]
    assert "Uncover the lens" in parts["camera"]
    assert "Plug it in" in parts["sound"]
    assert "ssd1306" in parts["display"]


def test_a_button_wired_shut_is_found(doctor):
    class Shut(Device.pin_factory.pin_class):
        def _set_pull(self, value):
            super()._set_pull(value)
            self.drive_low()

    Device.pin_factory.pin(5, pin_class=Shut)
    status, parts, _ = doctor(settings="draw_pin = 5")
    assert status == 2 and "draw button is held down" in parts["buttons"]


def test_presses_are_shown_while_listening(doctor, monkeypatch):
    def tap(seconds):
        Device.pin_factory.pin(13).drive_low()
        Device.pin_factory.pin(13).drive_high()

    monkeypatch.setattr(checks.time, "sleep", tap)
    presses = []
    checks.check_buttons(Settings(repeat_pin=13), 1, presses.append)
    assert presses == ["repeat"]


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_onnxruntime_dying_on_this_processor_is_explained(monkeypatch):
    dying = (
        "import os, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        f"os.kill(os.getpid(), {signal.SIGILL.value})"
    )
    monkeypatch.setattr(checks, "_MODEL_TRIAL", dying)
    health, words = checks.check_model()
    assert health is Health.BAD and "does not suit the processor" in words


def test_a_missing_network_is_named(monkeypatch):
    monkeypatch.setattr(checks, "_MODEL_TRIAL", "open('absent.onnx')")
    health, words = checks.check_model()
    assert health is Health.BAD and "absent.onnx" in words


def test_a_home_that_is_a_file_or_nearly_full_is_bad(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert "GEMJI_HOME" in checks.check_disk(tmp_path / "file/games").words
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(7_000_000))
    health, words = checks.check_disk(tmp_path / "games")
    assert health is Health.BAD and "7 MB" in words
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_closed_devices_name_their_groups(tmp_path, monkeypatch):
    for name in ("dma_heap/system", "snd/pcmC0D0p", "i2c-1"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(checks, "DEVICES", tmp_path)
    assert checks.check_permissions().health is Health.GOOD
    # File modes would not do: they close nothing to root.
    monkeypatch.setattr(os, "access", lambda path, mode: path.parent.name == "snd")
    assert "usermod -aG video,i2c " in checks.check_permissions().words


def test_the_shipped_networks_pass():
    assert checks.check_model() == (Health.GOOD, "The networks load and run.")
