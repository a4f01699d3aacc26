"""Setting up, on a phone."""

import json
import re
import socket

import cv2
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from playwright.sync_api import expect

from calibration.corners import Corners
from gemji.box import power, wifi
from gemji.commands.demo import SAMPLES
from gemji.config import calibration, lesson, paths
from gemji.config.settings import PageAccess, load_settings
from gemji.errors import BadInput
from gemji.page import serving
from gemji.page.secret import load_secret
from gemji.setup import doctor
from tests.gemji.page.room import logged, room
from tests.gemji.page.screens.phone import ON_ITS_SIDE, UPRIGHT

LESSON = SAMPLES.parents[1] / "tests" / "samples" / "lesson-1.json"


def filmed_table():
    film = cv2.VideoCapture(str(SAMPLES / "roots.mp4"))
    film.set(cv2.CAP_PROP_POS_FRAMES, film.get(cv2.CAP_PROP_FRAME_COUNT) - 2)
    return film.read()[1].clip(0, 245)


def test_aiming_leads_on_and_corners_are_drawn_named_cancelled_and_saved(phone, tmp_path):
    page, advice = phone.page, phone.page.locator("#advice")
    with room(tmp_path, game="roots") as table:
        table.picture = filmed_table()
        table.wait(1)
        phone.open(table.url, "set-up")
        expect(advice).to_contain_text("The view is good.")
        expect(advice.get_by_role("link")).to_have_text("Next: Lay the first tile")
        phone.check("set-up")

        phone.follow("Corners")
        handle = phone.button(re.compile("^Top left corner"))
        handle.drag_to(page.locator("#aim"), target_position={"x": 120, "y": 70})
        phone.check("corners")
        phone.follow("Cancel")
        assert calibration.load_corners() is None

        phone.follow("Corners")
        handle.drag_to(page.locator("#aim"), target_position={"x": 120, "y": 70})
        picture = page.locator("#aim image").bounding_box()
        share = (page.locator("#aim").bounding_box()["x"] + 120 - picture["x"]) / picture["width"]
        for count in ("Columns", "Rows"):
            page.get_by_label(count).select_option("7")
        phone.press("Save corners")
        expect(page.get_by_text("7 by 7 corners are in use.")).to_be_visible()
        expect(page.locator("#aim .line")).to_have_count(49)
        corners = calibration.load_corners()
        assert corners.pixels[0][0] / corners.width == pytest.approx(share, abs=0.01)
        expect(advice).to_contain_text("corners")
        expect(advice).not_to_contain_text("The view is good.")
        phone.check("wrong-corners")

        table.picture = cv2.rotate(table.picture, cv2.ROTATE_90_CLOCKWISE)
        expect(page.locator("#aim image")).to_have_attribute("height", str(corners.width))
        phone.sees_whole(advice, page.locator("#aim"))
        phone.follow("Corners")
        phone.press("Use no corners")
        expect(page.get_by_text("None in use")).to_be_visible()
        assert calibration.load_corners() is None


@pytest.mark.parametrize("size", [UPRIGHT, ON_ITS_SIDE], ids=["upright", "on its side"])
def test_the_links_stay_under_the_finger_while_the_advice_changes(phone, tmp_path, size):
    page, advice, asked = phone.page, phone.page.locator("#advice"), []
    phone.hold(size)
    page.route("**/set-up/advice", lambda route: asked.append(route))
    with room(tmp_path, game="roots") as table:
        phone.open(table.url, "set-up")
        expect(advice).to_have_text("Looking…")
        place = page.locator(".links").bounding_box()
        for faults in ([], ["The picture is too dark. Put a lamp on, or open the curtains."] * 3):
            while not asked:
                page.wait_for_timeout(50)
            asked.pop().fulfill(json={"summary": "No board is in view.", "advice": faults})
            expect(advice).to_contain_text(faults[0] if faults else "The view is good.")
            assert page.locator(".links").bounding_box() == place
            phone.check(f"advice-{len(faults)}")
            phone.hold(size)


def test_a_lesson_stays_on_screen_and_is_forgotten_only_after_asking(phone, tmp_path):
    page = phone.page
    paths.data_folder().mkdir()
    (paths.data_folder() / "lesson.json").write_bytes(LESSON.read_bytes())
    with room(tmp_path, game="roots") as table:
        table.lay(1, "c3 NS")
        phone.open(table.url, "set-up")
        phone.follow("Teach it your tiles A lesson is in use")
        phone.press("Forget it")
        phone.check("forget-lesson")
        phone.press("Cancel")
        assert lesson.load_lesson()
        phone.press("Forget it", "Forget the lesson")
        expect(page.locator("#lesson-words")).to_have_text("No lesson is in use.")
        assert lesson.load_lesson() is None

        phone.press("Start the lesson")
        expect(page.locator("#layout .tile")).to_have_count(9)
        phone.check("lesson")
        phone.follow("Play")
        expect(phone.headline).to_have_text("A lesson is under way")
        expect(phone.button("Play on")).to_have_count(0)
        phone.check("lesson-at-play")
        phone.press("Stop", "Play on")
        expect(phone.headline).to_have_text("Player 2 to play")
        table.lay(2, "c4 S")
        assert len(logged("move")) == 2


def test_settings_take_effect_and_a_device_that_fails_says_so(phone, tmp_path, monkeypatch):
    page = phone.page

    def unplugged(name, **_):
        raise BadInput(f"Nothing answers as {name}. Try `gemji doctor`.")

    monkeypatch.setattr("gemji.speech.open_speaker", unplugged)
    monkeypatch.setattr("gemji.displays.choosing.open_display", unplugged)
    monkeypatch.setattr(Device, "pin_factory", MockFactory())

    def outcome(name):
        return page.locator(f'[data-setting="{name}"]').get_by_role("status")

    with room(tmp_path, game="roots") as table:
        phone.open(table.url, "set-up/settings")
        wait = page.get_by_label("Wait before a foul")
        for typed, told in (("99", "That must be a number from 0 to 60."), ("30", "Saved.")):
            wait.fill(typed)
            wait.blur()
            expect(outcome("foul_wait_seconds")).to_have_text(told)
        phone.check("settings")
        table.lay(1, "c3 NS")
        table.lay(2, "c4 E")
        assert not logged("illegal")
        table.wait(30)
        assert logged("illegal")

        for name, choice, told in (
            ("undo_pin", "GPIO 17", "Saved."),
            ("draw_pin", "GPIO 17", "Another button is on GPIO 17. Change that one first."),
            ("speaker", "Automatic", "Nothing answers as auto. Try “gemji doctor”."),
            ("display", "SSD1306", "Nothing answers as ssd1306. Try “gemji doctor”."),
        ):
            page.locator(f'[data-setting="{name}"] select').select_option(label=choice)
            expect(outcome(name)).to_have_text(told)
        page.reload()
        expect(outcome("display")).to_contain_text("Nothing answers")
        outcome("display").scroll_into_view_if_needed()
        phone.check("settings-failed")
        saved = load_settings()
        assert (saved.foul_wait_seconds, saved.display, saved.undo_pin) == (30, "ssd1306", 17)


def test_the_box_is_mended_checked_given_wifi_and_restarted(phone, tmp_path, monkeypatch):
    page, restart = phone.page, tmp_path / "restart"
    monkeypatch.setenv(power.POWER_OFF_VARIABLE, str(tmp_path / "power-off"))
    monkeypatch.setenv(power.RESTART_VARIABLE, str(restart))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(wifi.FOLDER_VARIABLE, ".")
    status = {"link": "hotspot", "name": "GEMJI", "password": "secret", "networks": ["Home <b>"]}
    (tmp_path / wifi.STATUS_FILE).write_text(json.dumps(status))
    monkeypatch.setattr(doctor, "check_model", lambda: doctor.Finding(doctor.Health.BAD, "Gone."))
    saved = calibration.save_corners(Corners(99, 99, ((0, 0), (99, 0), (99, 99), (0, 99)), 5, 5))
    saved.write_text("")

    with (
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as service,
        room(tmp_path, resume=True) as table,
    ):
        service.bind(wifi.REQUEST_SOCKET)
        phone.open(table.url)
        expect(phone.standing).to_contain_text("The corners file is damaged.")
        phone.press("Set-up")
        expect(phone.button("Reset the corners")).to_be_visible()
        phone.check("damaged")
        phone.press("Reset the corners", "Reset it")
        expect(page.locator("main")).not_to_contain_text("damaged")
        assert [path.name for path in saved.parent.glob("corners*")] == ["corners.json.damaged-1"]

        phone.follow("Check the referee")
        phone.press("Run the checks")
        expect(page.locator("#findings .bad").filter(has_text="Model")).to_contain_text("Gone.")
        phone.check("doctor")

        phone.follow("Go back", "Wi-Fi")
        phone.press("Home <b>")
        page.get_by_label("Password").fill("open sesame")
        phone.check("wi-fi")
        phone.press("Join")
        expect(page.get_by_text("Put this phone on Home <b>")).to_be_visible()
        asked = [json.loads(service.recv(999)) for _ in range(2)]
        assert {"do": "join", "name": "Home <b>", "password": "open sesame"} in asked

        phone.follow("Go back")
        phone.press("Restart")
        assert not restart.exists()
        phone.tap(phone.sheet.get_by_role("button", name="Restart"))
        expect(page.get_by_text("This page comes back by itself.")).to_be_visible()
        assert restart.exists()
        phone.press("Shut down")
        phone.tap(phone.sheet.get_by_role("button", name="Shut down"))
        expect(page.get_by_text("Unplug the box")).to_be_visible()
    assert (tmp_path / "power-off").exists()


def test_a_phone_gives_the_code_and_shows_it_to_the_next(phone, tmp_path, monkeypatch):
    monkeypatch.setitem(serving.ADDRESSES, PageAccess.NETWORK, "127.0.0.1")
    phone.page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.77"})
    with room(tmp_path, page=PageAccess.NETWORK) as table:
        code = load_secret().code
        phone.page.goto(table.url)
        phone.page.get_by_label("Type the code").fill(code.lower())
        phone.check("gate")
        phone.press("Open the page")
        expect(phone.headline).to_have_text("Begin any game")
        phone.follow("Set-up")
        expect(phone.page.locator("#invitation")).to_contain_text(f"{code[:4]} {code[4:]}")
        phone.page.locator("#invitation").scroll_into_view_if_needed()
        phone.check("invitation")
