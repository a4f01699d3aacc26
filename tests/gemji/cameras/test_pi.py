import sys
from itertools import islice
from unittest.mock import Mock

import numpy as np
import pytest

from gemji.cameras import Stall, open_source, pi
from gemji.errors import BadInput
from gemji.live.announcer import refocusing
from gemji.wording.announcements import Announcement
from gemji.wording.updates import Update
from referee.verdicts import Started
from tests.fake_picamera2 import SCENE_BGR, SENSORS, Rig
from vision.frames import Frame


@pytest.fixture
def fit(monkeypatch):
    def fit(model="imx708"):
        rig = Rig(model)
        monkeypatch.setitem(sys.modules, "picamera2", rig.library())
        return rig

    return fit


def colour_after(frames, count=1):
    *_, frame = (item.picture[-1, -1].copy() for item in islice(frames, count))
    return frame.astype(int)


@pytest.mark.parametrize("model", SENSORS)
def test_each_sensor_gives_its_whole_field_unstretched(fit, model):
    rig = fit(model)
    with open_source(None) as source:
        height, width, _ = next(iter(source)).picture.shape
    sensor_width, sensor_height = max(SENSORS[model])
    assert model in source.label
    assert rig.opened[0].crop == (0, 0, sensor_width, sensor_height)
    assert width / height == pytest.approx(sensor_width / sensor_height, rel=0.002)
    assert width >= 1280
    assert not rig.opened[0].is_open


@pytest.mark.parametrize("layout", [None, "BGR888", "XBGR8888", "XRGB8888", "YUV420"])
def test_colours_are_right_whatever_format_the_camera_settles_on(fit, layout):
    fit().forced_format = layout
    with open_source("picamera") as source:
        picture = next(iter(source)).picture
    assert picture.shape == (900, 1600, 3)
    assert picture[-1, -1].tolist() == pytest.approx(SCENE_BGR, abs=4)


@pytest.mark.parametrize(("hertz", "period"), [(50, 10_000), (60, 8333), (0, None)])
def test_flicker_follows_the_mains(fit, hertz, period):
    rig = fit()
    open_source("picamera", mains_hertz=hertz).close()
    controls = rig.opened[0].controls
    assert controls.get("AeFlickerPeriod") == period
    assert controls.get("AeFlickerMode") == (period and 1)
    assert controls["FrameDurationLimits"][1] > 33333


def test_exposure_colour_and_focus_hold_through_a_reach(fit):
    rig = fit()
    with open_source("picamera") as source:
        frames = iter(source)
        rig.light, rig.sharp_at = 0.5, 4.0
        assert colour_after(frames, 30) == pytest.approx(SCENE_BGR / 2, abs=3)
    controls = rig.opened[0].controls
    assert (controls["AwbEnable"], controls["ColourGains"]) == (False, (1.9, 1.6))
    assert (controls["AfMode"], controls["LensPosition"]) == (0, 1.8)


@pytest.mark.parametrize("light", [0.3, 4.0])
def test_it_settles_again_when_the_room_changes(fit, light):
    rig = fit()
    with open_source("picamera") as source:
        rig.light, rig.sharp_at = light, 2.2
        assert colour_after(iter(source), 50) == pytest.approx(SCENE_BGR, abs=3)
    assert rig.opened[0].controls["LensPosition"] == 2.2


@pytest.mark.parametrize("sharp_at", [None, "never"])
def test_focus_that_fails_holds_the_usual_distance_or_what_it_had(fit, sharp_at):
    rig = fit()
    rig.sharp_at = sharp_at
    with open_source("picamera") as source:
        frames, camera = iter(source), rig.opened[0]
        assert (camera.controls["AfMode"], camera.controls["LensPosition"]) == (0, 1 / 0.6)
        rig.light, rig.sharp_at = 0.3, 2.5
        colour_after(frames, 50)
        rig.light, rig.sharp_at = 1.0, sharp_at
        colour_after(frames, 50)
        assert (camera.controls["AfMode"], camera.controls["LensPosition"]) == (0, 2.5)


def test_a_whole_sweep_of_the_lens_is_waited_for(fit):
    rig = fit()
    rig.scan_frames = 105
    open_source("picamera").close()
    assert rig.opened[0].controls["LensPosition"] == 1.8


def test_a_motorised_lens_with_no_focus_tuning_still_gives_pictures(fit):
    fit().has_focus_tuning = False
    with open_source("picamera") as source:
        assert colour_after(iter(source)) == pytest.approx(SCENE_BGR, abs=3)


@pytest.mark.parametrize("sharp_before", [None, 4.0])
def test_it_meters_and_focuses_anew_when_a_game_starts(fit, sharp_before):
    rig = fit()
    rig.sharp_at = sharp_before
    with open_source("picamera") as source:
        frames, hear = iter(source), refocusing(source)
        rig.light, rig.sharp_at = 1.4, 2.5
        hear(Update(0, Announcement(), None))
        assert colour_after(frames) == pytest.approx(SCENE_BGR * 1.4, abs=3)
        hear(Update(0, Announcement(), None, (Mock(Started),)))
        assert colour_after(frames) == pytest.approx(SCENE_BGR, abs=3)
    assert rig.opened[0].controls["LensPosition"] == 2.5


def test_burnt_tiles_bring_less_light_by_steps_until_the_room_changes(fit):
    rig = fit()
    with open_source("picamera") as source:
        frames, shares = iter(source), []
        for _ in range(4):
            colour_after(frames, 50)
            for _ in range(3):
                source.expose_less()
                colour_after(frames)
            shares.append(colour_after(frames)[-1] / SCENE_BGR[-1])
        assert shares == pytest.approx([0.59, 0.35, 0.21, 0.21], abs=0.02)
        source.settle_again()
        assert colour_after(frames) == pytest.approx(0.21 * SCENE_BGR, abs=3)
        rig.light = 0.2
        assert colour_after(frames, 50) == pytest.approx(SCENE_BGR, abs=3)


def test_libcameras_own_errors_can_be_had(tmp_path, monkeypatch):
    error = "[0:00:09.1] [71] ERROR Process process.cpp:331 Failed to unshare execution context"
    other = "[0:00:09.0] [70]  INFO Camera camera_manager.cpp:330 libcamera v0.5.2"
    (tmp_path / "picamera2.py").write_text(
        "import os, sys\n"
        "if 'ERROR' in os.environ['LIBCAMERA_LOG_LEVELS']:\n"
        f"    print({other!r}, {error!r}, {error!r}, sep='\\n', file=sys.stderr)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("LIBCAMERA_LOG_LEVELS", "*:FATAL")
    assert pi.libcamera_errors() == "Failed to unshare execution context"


def test_aiming_leaves_everything_automatic(fit):
    rig = fit()
    with open_source("picamera", aiming=True) as source:
        rig.light = 0.5
        assert colour_after(iter(source), 10) == pytest.approx(SCENE_BGR, abs=3)
    assert rig.opened[0].controls["AfMode"] == 2


def test_a_camera_without_controls_still_works(fit):
    fit().offered = ()
    with open_source("picamera", mains_hertz=50) as source:
        assert np.any(next(iter(source)).picture)


def test_a_loose_ribbon_stalls_and_recovers(fit):
    rig = fit()
    with open_source("picamera") as source:
        frames = iter(source)
        rig.loose = True
        stalls = list(islice(frames, 3))
        rig.loose = False
        assert isinstance(next(frames), Frame)
    assert all(isinstance(stall, Stall) and "ribbon" in stall.reason for stall in stalls)
    assert not any(camera.is_open for camera in rig.opened)


def test_a_ribbon_loose_from_the_start_is_refused_and_the_camera_freed(fit):
    rig = fit()
    rig.loose = True
    with pytest.raises(BadInput, match="ribbon"):
        open_source(None)
    assert not rig.opened[0].is_open


def test_a_busy_camera_gives_the_real_reason(fit):
    fit().busy = True
    with pytest.raises(BadInput, match="resource busy"):
        open_source(None)


def test_a_webcam_listed_by_libcamera_is_no_pi_camera(fit):
    fit().cameras = [{"Model": "C270", "Id": "/base/scb/pcie/usb@0,0-1.1:1.0", "Num": 0}]
    with pytest.raises(BadInput, match="no Pi camera 0"):
        open_source("PiCamera")


def test_missing_permission_is_not_taken_for_a_missing_camera(fit, monkeypatch):
    fit().cameras = []
    pi.DMA_HEAPS.mkdir(parents=True)
    (pi.DMA_HEAPS / "linux,cma").touch()
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(BadInput, match="group `video`"):
        open_source(None)


@pytest.mark.parametrize(
    ("failure", "cure"),
    [
        ("raise ValueError('numpy.dtype size changed')", "numpy<2"),
        ("raise ModuleNotFoundError('no libcamera', name='libcamera')", "from apt"),
    ],
)
def test_a_broken_picamera2_gets_its_cure(tmp_path, monkeypatch, failure, cure):
    (tmp_path / "picamera2.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    with pytest.raises(BadInput, match=cure):
        open_source(None)


def test_without_picamera2_it_says_how_to_install_it():
    with pytest.raises(BadInput, match="apt install python3-picamera2"):
        open_source("picamera")
