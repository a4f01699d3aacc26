"""The page takes a game with another board and other pieces as it is."""

import re

from gemji.commands.demo import SAMPLES
from gemji.live.watchers import plain_watcher
from tests.gemji.page import test_browser as phone
from tests.served import PATIENCE_SECONDS, served

browser, page, pytestmark = phone.browser, phone.page, phone.pytestmark
expect = phone.expect


def test_gemmea_is_recognised_drawn_and_corrected(page, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    with served(SAMPLES / "gemmea.mp4", plain_watcher) as reel:
        page.goto(reel.url)
        reel.going = lambda: not phone.logged("illegal")
        expect(page.locator(".verdict.foul")).to_be_visible(timeout=PATIENCE_SECONDS * 4000)
        expect(page.locator("#detail")).to_contain_text("Player 1, a tile lies across a wall")
        expect(page.locator("#board [data-cell]")).to_have_count(105)
        expect(phone.cell(page, "j16")).to_have_accessible_name(re.compile("walls"))
        phone.look(page, "gemmea")
        phone.cell(page, "j19").tap()
        page.get_by_role("button", name=re.compile("boost 2", re.IGNORECASE)).tap()
        expect(page.locator("#moves")).to_contain_text("boost 2")
        assert phone.logged("corrected")[0]["facts"] == {"j19": "boost 2"}
