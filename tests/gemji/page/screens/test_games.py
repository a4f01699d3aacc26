"""Past games, on a phone."""

import json
import re
import zipfile

from playwright.sync_api import expect

from gemji.cli import main
from gemji.config import paths
from gemji.opponent import worker
from referee.opponent.interface import TurningPoint
from referee.pieces import Cell
from tests.gemji.page.room import logged, room
from tests.gemji.page.screens.phone import ON_ITS_SIDE, UPRIGHT
from tests.scripted import GAME
from tests.served import MAZE, save_record

AWKWARD_NAME = "</script><img src=x>"


def test_each_step_has_its_own_picture_and_all_fits_on_the_screen(phone, tmp_path, monkeypatch):
    page = phone.page
    point = TurningPoint(2, 1, "a2 NS", "a2 ES", (Cell(0, 1),), 2.0)
    monkeypatch.setattr(worker, "turning_points", lambda steps: [point])
    with room(tmp_path, game="roots") as table:
        for bearing, move in GAME:
            table.lay(1 if bearing else 2, move.removesuffix(" lifted"))
        (log,) = paths.games_folder().glob("*.jsonl")
        phone.open(table.url, f"games/{log.name}")
        rows, current = page.locator(".moves button"), page.locator(".moves [aria-current=true]")

        def pictured(row):
            with page.expect_response("**/shots/*") as shot:
                phone.tap(row)
            expect(page.locator(".stage image")).to_have_attribute(
                "href", shot.value.json()["picture"]
            )
            return shot.value.json()["picture"]

        foul = pictured(rows.filter(has_text="Foul"))
        expect(page.locator(".stage .faulty")).to_have_count(1)
        phone.check("replay")
        before, after = (pictured(rows.filter(has_text=move).last) for move in ("b1 W", "a2 NS"))
        assert len({foul, before, after}) == 3
        assert pictured(rows.filter(has_text="Turning point")) == before
        assert pictured(rows.filter(has_text="wins")) not in (foul, before, after)
        assert len(list(log.parent.glob("*.pictures/*"))) == len(logged("move")) + 1

        for size, step in ((ON_ITS_SIDE, "1"), (UPRIGHT, "14")):
            phone.hold(size)
            page.get_by_label("Step", exact=True).fill(step)
            phone.press("Forward")
            parts = (page.locator(f".stage .{part}") for part in ("board", "photo"))
            phone.sees_whole(*parts, phone.button("Back"), phone.button("Forward"), current)
        expect(current).to_contain_text("d3 ES")

        phone.press("Options")
        phone.check("game-options")
        with page.expect_download() as download:
            phone.follow("Report")
        with zipfile.ZipFile(download.value.path()) as report:
            assert report.read("game.jsonl") == log.read_bytes()
            assert sum(name.endswith(".jpg") for name in report.namelist()) == 14


def test_games_are_searched_dated_deleted_and_brought_back(phone, tmp_path):
    page = phone.page
    old = save_record(MAZE, 1, ["Ana", "Zoë"])
    old.write_text(old.read_text().replace("2026-12-25T", "2026-11-03T"))
    save_record("game: roots\nc3 NS", 2, ["Ana", "Ben"])
    save_record("game: roots", 3, ["No", "Moves"])
    titles = page.locator("#saved li strong")
    with room(tmp_path) as table:
        phone.open(table.url, "games")
        expect(titles).to_have_text(["Ana and Ben", "Ana and Zoë"])
        expect(page.locator("#saved h3").last).to_have_text(re.compile("3 November 2026"))
        phone.check("games")
        page.get_by_label("From").fill("2026-12-01")
        expect(titles).to_have_text(["Ana and Ben"])
        page.get_by_label("From").fill("")
        page.get_by_role("searchbox").fill("zoe maze")
        expect(titles).to_have_text(["Ana and Zoë"])

        kept = old.read_bytes()
        phone.follow("Ana and Zoë")
        phone.press("Options", "Delete this game")
        expect(page.get_by_text("No game matches.")).to_be_visible()
        assert not old.exists()
        phone.check("deleted")
        phone.press("Undo")
        expect(titles).to_have_text(["Ana and Zoë"])
        assert old.read_bytes() == kept


def test_an_exported_game_replays_with_nothing_else(phone, tmp_path):
    page, asked, exported = phone.page, [], tmp_path / "game.html"
    save_record("game: roots\nc3 NS\nc4 S", names=[AWKWARD_NAME, "@@modules@@"])
    assert main(["export", "--output", str(exported)]) == 0
    page.on("request", lambda request: asked.append(request.url))
    page.goto(exported.as_uri())
    phone.press("Forward")
    expect(phone.cell("c3")).to_have_accessible_name(re.compile("north, south"))
    expect(page.locator(".players strong")).to_have_text([AWKWARD_NAME, "@@modules@@"])
    assert json.loads(page.locator("#game").text_content())["names"][0] == AWKWARD_NAME
    assert [url for url in asked if not url.startswith("data:")] == [exported.as_uri()]
    phone.check("exported")
