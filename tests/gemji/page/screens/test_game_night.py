"""The standings and the clock on a phone; the television; and the club's screen."""

import os
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.club import random_log, seated
from gemji.club.app import club_app
from gemji.club.service import Club
from gemji.config import paths
from gemji.config.settings import PageAccess
from gemji.history.log_format import as_text
from gemji.mqtt.broker import Broker
from gemji.mqtt.topics import game_id
from gemji.page.serving import listen, serve_on
from tests.gemji.page.room import room
from tests.served import save_record

TELEVISION = {"width": 1920, "height": 1080}


def check_on_television(screen, name):
    if folder := os.environ.get("GEMJI_SCREENSHOTS"):
        screen.page.screenshot(path=Path(folder, f"{name}-1080.png"))
    assert screen.page.evaluate("document.documentElement.scrollHeight") <= TELEVISION["height"]
    screen.check(name)
    screen.hold(TELEVISION)


def test_a_timed_game_goes_from_the_television_to_the_standings(tmp_path, phone, new_phone):
    save_record("game: roots\nc3 NS\nresign\n", names=("Annie", "<b>Bo"))
    with room(tmp_path, game="roots", clock="5+0") as table:
        television = new_phone()
        television.hold(TELEVISION)
        television.page.goto(f"{table.url}/tv")
        expect(television.page.get_by_role("row", name="Annie")).to_be_visible()
        phone.page.request.post(f"{table.url}/names", data={"names": ["Ann", "<b>bo"]})
        for player, move in ((1, "c3 NS"), (2, "c4 S"), (1, "c2 NE")):
            table.lay(player, move)
        phone.open(table.url)
        table.wait(60)
        for screen in (phone, television):
            expect(screen.page.get_by_role("timer").last).to_contain_text("3:5")
        expect(television.page.get_by_role("heading")).to_have_text("<b>bo to play")
        expect(television.page.locator("button, image")).to_have_count(0)
        phone.check("clock")
        check_on_television(television, "television")
        phone.press("More", "<b>bo resigns")
        phone.tap(phone.sheet.locator(".primary"))
        expect(television.page.get_by_role("heading")).to_have_text("Ann wins!")
        phone.follow("Games", "Standings")
        phone.page.get_by_label("Count").select_option("Annie")
        phone.press("Merge the names")
        expect(phone.page.locator("#leaders tbody tr")).to_have_text(["Ann22", "<b>Bo20"])
        phone.check("standings")


@contextmanager
def club_screen(screen):
    folder, listener = paths.club_folder(), listen(PageAccess.LOCAL, 0)
    club = Club(Broker("never.opened.invalid", 1), folder)
    club.link_changed(True)
    with serve_on(listener, PageAccess.LOCAL, partial(club_app, club, folder)):
        screen.hold(TELEVISION)
        screen.page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}")
        yield club


def publish(club, table, events):
    club.received(f"gemji/{table}/alive", b"online")
    club.received(f"gemji/{table}/games/{game_id(table, events[0])}", as_text(events).encode())


def test_the_clubs_screen_shows_each_table_live_and_pairs_a_round_robin(phone):
    roots, maze, page = random_log("roots", 1), random_log("maze", 1), phone.page
    log = [roots[0] | {"names": ["Ann", "Bo"]}, *roots[1:5]]
    clock = {"type": "clock", "control": "5+0", "left": [250, 61], "player": 1, "running": False}
    with club_screen(phone) as club:
        phone.press("Round robin")
        page.get_by_label("Who is playing?").fill("Ann, Bo")
        phone.press("Pair them")
        expect(page.locator("#round")).to_contain_text("Round 1 of 1")
        publish(club, "<i>Window", [*log, clock])
        publish(club, "Table 2", seated(maze, 2)[:12])
        publish(club, "Table 3", seated(roots, 3))
        window = page.locator(".club-table", has_text="<i>Window")
        expect(window.get_by_role("timer")).to_have_text(["4:10", "1:01"])
        expect(window).to_contain_text("Ann to play")
        club.received("gemji/Table 2/alive", b"offline")
        expect(page.locator(".club-table", has_text="Table 2")).to_contain_text("Offline")
        phone.sees_whole(*page.locator(".club-table").all())
        check_on_television(phone, "club")
        resigned = {"type": "move", "player": 1, "move": "resign 1"}
        publish(club, "<i>Window", [*log, clock, resigned, {"type": "result", "winner": 2}])
        expect(window).to_contain_text("Bo wins")
        expect(page.locator("#round tbody tr")).to_have_text(["Bo1", "Ann0"])
        expect(page.locator("#club-leaders")).to_contain_text("Bo11")
