import socket
from itertools import islice

import cv2
import numpy as np
import pytest

from gemji.cameras import Stall, open_source, safe_label, stream
from gemji.errors import BadInput
from tests.numbered_films import number_of, write_film
from tests.stream_server import StreamServer
from vision.frames import Frame


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_film(tmp_path_factory.mktemp("film") / "game.mp4", [n / 25 for n in range(250)])


def first(kind, frames):
    return next(item for item in islice(frames, 1000) if isinstance(item, kind))


def test_a_dropped_stream_stalls_then_goes_on_with_the_present(film, capfd):
    with StreamServer(film, login="ann:s3cret") as server, open_source(server.url) as source:
        frames = iter(source)
        assert next(frames).picture[-5, 5].tolist() == pytest.approx((0, 0, 255), abs=12)
        server.drop(0.4)
        stall = first(Stall, frames)
        dropped_at = server.seconds
        after = first(Frame, frames)
    assert number_of(after.picture) / 25 > dropped_at
    assert server.connections == 2
    assert source.label == f"http://127.0.0.1:{server.port}"
    assert source.label in stall.reason
    assert "s3cret" not in stall.reason
    assert capfd.readouterr() == ("", "")


def test_a_stream_that_goes_silent_hands_control_back(film, monkeypatch):
    monkeypatch.setattr(stream, "FRAME_LIMIT_SECONDS", 1)
    with StreamServer(film) as server, open_source(server.url) as source:
        frames = iter(source)
        server.freeze(60)
        assert first(Stall, frames).lasted < 20
        server.freeze(0)
        assert first(Frame, frames).picture.size


def test_a_wrong_password_is_refused_unshown(film, capfd):
    with StreamServer(film, login="ann:s3cret") as server, pytest.raises(BadInput) as refusal:
        open_source(server.url.replace("s3cret", "gue55"))
    assert "password" in str(refusal.value)
    assert "gue55" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("password", ["p%40ss", "p@ss"])
def test_a_password_may_be_typed_plainly_or_escaped(film, password):
    with StreamServer(film, login="ann:p@ss") as server:
        address = f"HTTP://ann:{password}@127.0.0.1:{server.port}/video"
        with open_source(address) as source:
            assert isinstance(next(iter(source)), Frame)


def test_a_silent_rtsp_port_is_given_up(monkeypatch, capfd):
    monkeypatch.setattr(stream, "OPEN_LIMIT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(BadInput) as refusal:
        open_source(f"rtsp://ann:s3cret@127.0.0.1:{silent.getsockname()[1]}/live")
    assert "No video comes from rtsp://127.0.0.1:" in str(refusal.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("rtsp://ann:s3cret@camera.test:554/live", "rtsp://camera.test:554"),
        ("RTSP://ann:s3@cret@camera.test/live", "rtsp://camera.test"),
        ("http://camera.test/video?user=ann&pwd=s3cret", "http://camera.test"),
        ("rtsp://camera.test/user=ann_password=s3cret_channel=1", "rtsp://camera.test"),
        ("http://[2001:db8::1]:8080/video", "http://[2001:db8::1]:8080"),
        ("rtsp://ann:12/34@camera.test/live", "rtsp://..."),
        ("rtsp://ann:s3#cret@camera.test/live", "rtsp://..."),
        ("http://camera.test/video?pwd=s3@cret", "http://..."),
        ("rtsp://ann:s3cret", "rtsp://..."),
        ("rtsp:/ann:s3cret@camera.test", "(address withheld)"),
        ("ann:s3cret@camera.test/video", "(address withheld)"),
        ("camera.test/video?password=s3cret", "(address withheld)"),
        ("films/game@home 12:30.mp4", "films/game@home 12:30.mp4"),
        ("picamera:1", "picamera:1"),
    ],
)
def test_a_label_never_holds_a_password(name, label):
    assert safe_label(name) == label


@pytest.mark.parametrize("name", ["ann:s3cret@camera/video", "rstp://ann:s3cret@camera/live"])
def test_a_mistyped_address_is_refused_unshown(name):
    with pytest.raises(BadInput, match="address") as refusal:
        open_source(name, wait=True)
    assert "s3cret" not in str(refusal.value)


def test_a_stream_that_changes_shape_is_not_stretched(film):
    def disc(width, height):
        picture = np.zeros((height, width, 3), np.uint8)
        return cv2.circle(picture, (width // 2, height // 2), 60, (255, 255, 255), -1)

    with StreamServer(film) as server:
        server.repaint = lambda _: disc(320, 180)
        with open_source(server.url) as source:
            frames = iter(source)
            assert next(frames).picture.shape == (180, 320, 3)
            server.repaint = lambda _: disc(180, 320)
            boxes = (cv2.boundingRect((f.picture[..., 0] > 128).astype(np.uint8)) for f in frames)
            _, _, width, height = next(box for box in islice(boxes, 1000) if box[3] < 110)
    assert (width, height) == pytest.approx((68, 68), abs=2)
    assert server.connections == 1
