"""The page in Chromium at phone size. GEMJI_SCREENSHOTS=FOLDER keeps a picture of each screen."""

import json
import os
import re
import shutil

import pytest

from gemji.cli import main
from gemji.commands.demo import SAMPLES
from gemji.config import calibration, paths
from gemji.config.settings import load_settings
from gemji.history import log_format
from gemji.live.watchers import plain_watcher
from gemji.opponent import worker
from referee.opponent.interface import TurningPoint
from referee.pieces import Cell
from tests.served import MAZE, PATIENCE_SECONDS, free_port, save_record, served

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")

FILM = SAMPLES / "roots.mp4"
PHONE = {"viewport": {"width": 390, "height": 776}, "device_scale_factor": 2, "has_touch": True}
PATIENCE_MS = 30_000
AWKWARD_NAME = "</script><img src=x>"


class ClosedEyes:
    busy = blind = False
    grid = None

    def __init__(self, picture, grid):
        pass

    def see(self, frame):
        return None


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    with browser.new_context(**PHONE, is_mobile=True, reduced_motion="reduce") as phone:
        page, faults = phone.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        yield page
        assert not faults


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("GEMJI_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def cell(page, name, board="#board"):
    return page.locator(f'{board} [data-cell="{name}"]')


def logged(kind):
    games = [
        log_format.read_games(path)[0] for path in log_format.saved_games(paths.games_folder())
    ]
    return [event for game in games for event in game.events if event["type"] == kind]


def test_a_filmed_game_is_followed_corrected_undone_and_replayed(page):
    with served(FILM, plain_watcher, game="roots") as reel:
        page.goto(reel.url)
        expect(page.locator("#kicker")).to_have_text("No game yet")
        look(page, "waiting")
        press(page, "New game")
        page.get_by_label("Player 1").fill("Ana")
        page.get_by_label("Player 2").fill("Ben")
        look(page, "new-game")
        press(page, "Start")
        expect(page.locator("#headline")).to_have_text("New game")

        reel.going = lambda: not logged("illegal")
        expect(page.locator(".verdict.foul")).to_be_visible(timeout=PATIENCE_SECONDS * 2000)
        foul, moves = logged("illegal")[0], [event["move"] for event in logged("move")]
        expect(page.locator("#detail")).to_contain_text(re.compile("^Ben, .* meets a blank side"))
        expect(page.locator("#board .ghost")).to_have_count(1)
        expect(cell(page, foul["move"][:2])).to_have_accessible_name(re.compile("foul"))
        expect(page.get_by_role("img", name="The foul").locator(".faulty")).to_have_count(1)
        expect(page.locator("#camera .line")).to_have_count(25)
        assert page.locator("#moves .move b").all_inner_texts() == moves[::-1]
        look(page, "foul")
        page.locator("#moves").scroll_into_view_if_needed()
        look(page, "moves")

        press(page, "Speak here")
        with page.expect_response("**/voice/*") as voice:
            press(page, "Undo")
        assert voice.value.ok
        expect(page.locator("#moves s")).to_have_text([moves[-1]])

        first = moves[0][:2]
        cell(page, first).tap()
        expect(page.locator(".choices button")).to_have_count(17)
        look(page, "correction")
        page.get_by_role("button", name="NESW:").tap()
        expect(cell(page, first)).to_have_accessible_name(re.compile("north, east, south, west"))
        assert logged("corrected")[-1]["facts"] == {first: "nesw"}

        page.get_by_role("link", name="Games", exact=True).tap()
        expect(page.locator("#saved a")).to_have_count(1)
        look(page, "games")
        page.get_by_role("link", name="Ana and Ben").tap()
        expect(cell(page, first, "#replay")).to_have_accessible_name(f"{first}: empty")
        press(page, "Forward")
        expect(cell(page, first, "#replay")).to_have_accessible_name(re.compile("white tile"))
        page.locator("#replay .moves .foul").first.tap()
        expect(page.get_by_alt_text("The table at that moment")).not_to_have_js_property(
            "naturalWidth", 0
        )
        page.evaluate("scrollTo(0, 0)")
        look(page, "replay")
        with page.expect_download() as download:
            page.get_by_role("link", name="Record").tap()
        assert moves[1] in download.value.path().read_text()


def test_maze_by_keyboard_through_a_restart_and_the_set_up(page, monkeypatch):
    save_record(MAZE, names=[AWKWARD_NAME, "Zoë"])
    port = free_port()
    with served(FILM, ClosedEyes, port, resume=True) as reel:
        page.goto(reel.url)
        expect(page.locator("#headline")).to_have_text(f"{AWKWARD_NAME} to play")
        cell(page, "f1").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator("#picked")).to_contain_text("From g1 to")
        ends = re.findall(r"[a-g][1-7]", page.locator("#picked span").inner_text())[1:]
        expect(page.locator(".way")).to_have_count(len(ends))
        expect(cell(page, "g1")).to_be_focused()
        look(page, "maze")
    expect(page.locator("#offline")).to_be_visible()

    with served(FILM, ClosedEyes, port, resume=True) as reel:
        expect(page.locator("#offline")).to_be_hidden()
        press(page, "More")
        look(page, "more")
        page.get_by_label("Type a command").fill(f"move g1-{ends[0]}")
        press(page, "Send")
        expect(page.locator("#headline")).to_have_text("Zoë to play")
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 1100, "height": 800})
        look(page, "wide-and-dark")
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(PHONE["viewport"])

        page.get_by_role("link", name="Set-up").tap()
        expect(page.locator("#advice")).to_contain_text("Tiles seen")
        press(page, "Place the corners by hand")
        handle = page.get_by_role("button", name="Top left corner")
        handle.drag_to(page.locator("#aim"), target_position={"x": 33, "y": 20})
        look(page, "corners")
        press(page, "Save corners")
        expect(page.locator("#toast")).to_have_text("The corners are saved.")
        corners = calibration.load_corners()
        share = 33 / page.locator("#aim").bounding_box()["width"]
        assert corners.pixels[0][0] / corners.width == pytest.approx(share, abs=0.01)

        press(page, "Start the lesson")
        expect(page.locator("#layout .tile")).to_have_count(9)
        page.get_by_label("What is said").select_option("full")
        expect(page.locator("#toast")).to_have_text("Saved.")
        assert load_settings().speech == "full"
        look(page, "lesson")
        press(page, "Stop")
        expect(page.locator("#layout")).to_be_hidden()

        point = TurningPoint(6, 1, f"g1-{ends[0]}", "g1-f1", (Cell(6, 0), Cell(5, 0)), 2.0)
        monkeypatch.setattr(worker, "turning_points", lambda steps: [point])
        page.get_by_role("link", name="Games", exact=True).tap()
        page.locator("#saved a").tap()
        page.get_by_role("button", name="g1-f1 was better").tap()
        expect(page.locator("#replay polyline.route")).to_have_attribute("points", "5.7,0 5.3,0")
        expect(cell(page, "g1", "#replay")).to_have_accessible_name(re.compile("3 pawns"))
        look(page, "turning-point")


def test_an_exported_game_replays_with_nothing_else(page, tmp_path):
    save_record("game: roots\nc3 NS\nc4 S", names=[AWKWARD_NAME, "@@script@@"])
    assert main(["export", "--output", str(tmp_path / "game.html")]) == 0
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "game.html").as_uri())
    press(page, "Forward")
    expect(cell(page, "c3", "#replay")).to_have_accessible_name(re.compile("north, south"))
    expect(page.locator(".players strong")).to_have_text([AWKWARD_NAME, "@@script@@"])
    assert json.loads(page.locator("#game").text_content())["names"][0] == AWKWARD_NAME
    assert asked == [(tmp_path / "game.html").as_uri()]
