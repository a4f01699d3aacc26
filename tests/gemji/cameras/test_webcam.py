from itertools import count
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from gemji.cameras import Stall, capture, open_source, webcam
from gemji.errors import BadInput

USB, CODEC = "platform/scb/xhci/usb1/1-1", "platform/soc/bcm2835-codec"


class Capture:
    """Gives pictures while its device exists, after one broken frame."""

    def __init__(self, device, backend, options):
        self.device, self.asked, self.reads = Path(device), {}, 0

    def set(self, name, value):
        self.asked[name] = value

    def grab(self):
        return self.device.exists()

    def retrieve(self):
        self.reads += 1
        if self.reads == 1:
            raise cv2.error("!buf.empty()")
        compressed = self.asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
        size = self.asked[cv2.CAP_PROP_FRAME_HEIGHT], self.asked[cv2.CAP_PROP_FRAME_WIDTH]
        return True, np.zeros((*(size if compressed else (480, 640)), 3), np.uint8)

    def release(self):
        pass


@pytest.fixture(autouse=True)
def fake_capture(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)


def plug_in(number, bus=USB):
    name = f"video{number}"
    description = webcam.DESCRIPTIONS.parent / bus / name
    for folder in (description, webcam.DESCRIPTIONS, webcam.DEVICES):
        folder.mkdir(parents=True, exist_ok=True)
    (webcam.DESCRIPTIONS / name).symlink_to(description)
    (webcam.DEVICES / name).touch()


def unplug(number):
    for folder in (webcam.DESCRIPTIONS, webcam.DEVICES):
        (folder / f"video{number}").unlink()


@pytest.mark.parametrize("name", [None, "auto", "webcam", "Webcam:8", "8"])
def test_the_webcam_is_found_among_other_video_devices(name):
    plug_in(0, CODEC), plug_in(8), plug_in(10)
    with open_source(name) as source:
        assert source.live
        assert source.label.endswith("video8")
        assert next(iter(source)).picture.shape == (720, 1280, 3)


def test_a_frame_that_comes_too_soon_is_not_unpacked(monkeypatch):
    plug_in(0)
    ticks = count()
    monkeypatch.setattr(capture, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 30))
    camera = webcam.Webcam(webcam.DEVICES / "video0")
    camera.read()
    unpacked, grabbed = camera._capture.reads, next(ticks)
    for _ in range(10):
        camera.read()
    assert (camera._capture.reads - unpacked, next(ticks) - grabbed) == (10, 30)


def test_it_is_found_again_under_another_number_and_time_goes_on():
    plug_in(0)
    with open_source(None, start=100) as source:
        frames = iter(source)
        before = next(frames)
        unplug(0)
        stalls = [next(frames), next(frames)]
        plug_in(2)
        after = next(frames)
    assert all(isinstance(stall, Stall) for stall in stalls)
    assert 100 <= before.seconds <= stalls[0].seconds < stalls[1].seconds < after.seconds < 160
    assert stalls[1].lasted == pytest.approx(stalls[1].seconds - before.seconds)
    assert source.label.endswith("video2")
    assert list(frames) == []


def test_no_camera_is_refused_unless_asked_to_wait():
    plug_in(10, CODEC)
    with pytest.raises(BadInput, match="No camera was found"):
        open_source(None)
    with open_source(None, wait=True) as source:
        frames = iter(source)
        assert "No camera was found" in next(frames).reason
        plug_in(0)
        assert next(frames).picture.size


def test_a_missing_or_forbidden_device_is_named(monkeypatch):
    with pytest.raises(BadInput, match=r"no camera at .*video3"):
        open_source("3")
    plug_in(3)
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(BadInput, match="group `video`"):
        open_source("3")
