from dataclasses import replace

import pytest

from gemji.config.settings import Settings
from gemji.live import devices
from gemji.live.devices import open_devices

SILENT = Settings(speaker="none")


class Flaky:
    def __init__(self, works, complain):
        self.works, self.complain = works, complain

    def say(self, *_):
        if not self.works:
            self.complain("No sound: it is unplugged.")

    def close(self):
        pass


@pytest.fixture
def opened():
    with open_devices(SILENT, False, print) as opened:
        yield opened


def test_a_changed_display_is_tried_at_once_and_its_fault_stands_until_mended(opened, tmp_path):
    fault = opened.retune(replace(SILENT, display=f"framebuffer:{tmp_path}/fb9"))
    assert "display" in fault
    assert opened.faults == {"display": fault}
    assert opened.retune(replace(SILENT, display=f"png:{tmp_path}/screens")) == ""
    assert (opened.faults, len(list(tmp_path.glob("screens/*.png")))) == ({}, 1)


def test_a_speaker_that_fails_is_warned_of_once_and_cleared_when_it_works(monkeypatch, capsys):
    plugged_in = [False]
    monkeypatch.setattr(devices, "_open_speaker", lambda _, warn: Flaky(plugged_in[0], warn))
    with open_devices(SILENT, False, print) as opened:
        for volume in (1, 2):
            assert opened.retune(replace(SILENT, volume=volume)) == "No sound: it is unplugged."
        assert opened.retune(replace(SILENT, volume=2, listener=1)) == ""
        assert opened.faults.keys() == {"speaker"}
        plugged_in[0] = True
        assert (opened.retune(replace(SILENT, volume=3)), opened.faults) == ("", {})
    assert capsys.readouterr().err == "gemji: No sound: it is unplugged.\n"
