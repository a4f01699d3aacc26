from dataclasses import replace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from gemji.displays.panels import draw_screen
from gemji.live.announcer import showing
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.announcements import Hotspot, Invitation, Screen
from gemji.wording.updates import Update

LONGEST = Invitation("192.168.100.200:65535", "K7N2PQ4X")


@pytest.mark.parametrize(
    ("size", "mode"),
    [((128, 64), "1"), ((64, 128), "1"), ((240, 240), "RGB"), ((320, 240), "RGB")],
)
@pytest.mark.parametrize(
    ("invitation", "link"),
    [
        (LONGEST, "HTTP://192.168.100.200:65535/C/K7N2PQ4X"),
        (
            replace(LONGEST, hotspot=Hotspot("GEMJI-42", "031415926535897")),
            "WIFI:S:GEMJI-42;T:WPA;P:031415926535897;;",
        ),
    ],
)
def test_the_qr_code_reads_back_from_every_screen(size, mode, invitation, link):
    drawn = draw_screen(Screen(caption="Ready", invitation=invitation), size, mode).convert("L")
    seen = cv2.resize(np.pad(np.array(drawn), 8), None, fx=4, fy=4, interpolation=cv2.INTER_NEAREST)
    text, corners, _ = cv2.QRCodeDetector().detectAndDecode(seen)
    assert text == link
    assert np.ptp(corners[0, :, 0]) / 4 > 48  # Two pixels to a module, even on an OLED.


@pytest.mark.parametrize(
    ("line", "shown"), [(common.READY, LONGEST), (common.NO_CAMERA, LONGEST), (common.BLIND, None)]
)
def test_it_is_shown_only_when_there_is_nothing_else_to_say(line, shown):
    display = Mock()
    showing(display, lambda: LONGEST)(Update(0, tell(line), None))
    assert display.show.call_args.args[0].invitation == shown
