"""A new game is its rules, its look on the table and its words, each registered by one line."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gemji.cli import main
from gemji.config import paths
from gemji.displays.panels import draw_screen
from gemji.displays.text_board import view_text
from gemji.history import log_format
from gemji.wording.announcements import Screen
from gemji.wording.games import WORDINGS
from referee.following.registry import TABLES
from referee.games import GAMES
from referee.notation import parse_cell
from referee.pieces import BLANK, Arm, Board, Colour, Tile
from tests import scripted
from tests.gemji.page.test_server import Box
from tests.gemji.wording import test_announce
from tests.referee.games import test_every_game
from tests.toy_game.look import TrioTable
from tests.toy_game.rules import GRID, TRIO
from tests.toy_game.words import WORDS

ROOT = Path(__file__).parents[2]
# Every other second, the player whose turn it is lays a stone or lifts one.
GAME = ["1 white b2", "2 white a1", "2 lifted a1", "2 black a1", "1 white a2", "2 black c3"]
GAME += ["1 white c2"]


@pytest.fixture(autouse=True)
def registered(monkeypatch, tmp_path):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    monkeypatch.setitem(GAMES, "trio", TRIO)
    monkeypatch.setitem(TABLES, "trio", TrioTable())
    monkeypatch.setitem(WORDINGS, "trio", WORDS)


class Watcher:
    busy = blind = False
    grid = scripted.GRID

    def __init__(self):
        self.done, self.pieces = None, {}

    def see(self, frame):
        if (done := min(int(frame.seconds / 2), len(GAME))) == self.done:
            return None
        self.done = done
        if not done:
            return Board(grid=GRID)
        player, deed, name = GAME[done - 1].split()
        cells = frozenset({parse_cell(name)})
        self.pieces = {cell: tile for cell, tile in self.pieces.items() if cell not in cells}
        if deed != "lifted":
            self.pieces |= dict.fromkeys(cells, Tile(Colour(deed), BLANK))
        arm = Arm(scripted.SOUTH if player == "1" else scripted.NORTH, cells)
        return Board(self.pieces, grid=GRID, arms=(arm,), changed=cells)


@pytest.fixture
def box():
    """Nobody names the game."""
    box = Box(game=None)
    box.eyes = Watcher()
    return box


def test_the_tests_of_every_game_pick_it_up():
    setups = [setup for setup in test_every_game.setups() if setup.game == "trio"]
    assert {setup.rules for setup in setups} == {frozenset(), frozenset({"edge-first"})}
    for setup in setups:
        test_every_game.test_listed_moves_are_legal_and_no_others_are(setup)
    test_announce.test_everything_that_a_game_can_bring_has_words_that_can_be_spoken_and_shown(TRIO)


def test_the_tests_of_every_game_find_a_fault_in_it(monkeypatch):
    class Careless(type(TRIO.opening(None))):
        def legal_moves(self):
            return (move for move in super().legal_moves() if move.cell != GRID.corner)

    monkeypatch.setitem(GAMES, "trio", replace(TRIO, opening=lambda setup: Careless(setup, {})))
    setup = next(setup for setup in test_every_game.setups() if setup.game == "trio")
    with pytest.raises(AssertionError):
        test_every_game.test_listed_moves_are_legal_and_no_others_are(setup)


def test_it_is_recognised_refereed_told_and_logged(box, capsys):
    box.play(20)
    assert [said for update in box.heard if (said := update.announcement.sentence)] == [
        "The referee is ready.",
        "Let's play Trio.",
        "Player 1 has the middle.",
        "Player 2, that is not your colour. Please take it back.",
        "Thank you.",
        "Player 1 wins! Well played.",
    ]
    (path,) = log_format.saved_games(paths.games_folder())
    assert main(["check", str(path), "--json"]) == 1
    events = map(json.loads, capsys.readouterr().out.splitlines())
    assert [each.get("rule") or each.get("move") or each.get("winner") for each in events][1:] == [
        *("white b2", "colour", "black a1", "white a2", "black c3", "white c2", 1)
    ]


def test_a_typed_record_of_it_is_checked(tmp_path, capsys):
    (record := tmp_path / "trio.txt").write_text("Game: Trio\nrules: edge-first\n1. White B2\n")
    assert main(["check", str(record)]) == 1
    assert "white b2 is illegal (middle). Begin at the edge." in capsys.readouterr().out


def test_the_displays_draw_each_of_its_positions(box):
    box.play(20)
    views = list({repr(update.view): update.view for update in box.heard if update.view}.values())
    assert view_text(views[-1]).splitlines()[:3] == [" 3  ·  ·  ■", " 2  □  □ (□)", " 1  ■  ·  ·"]
    for panel in (((128, 64), "1"), ((240, 240), "RGB")):
        pictures = {np.asarray(draw_screen(Screen(view), *panel)).tobytes() for view in views}
        assert len(pictures) == len(views) >= 7


def test_the_page_shows_it_corrects_it_reads_it_and_teaches_it(box):
    assert box.play(1)["standing"]["main"]["headline"] == "Player 1 to play"
    foul = box.play(5.9)["standing"]["main"]
    assert "that is not your colour." in foul["detail"]
    squares = {square["name"]: square for square in box.play(9)["view"]["squares"]}
    assert squares["a1"]["things"][0]["name"] == "black stone"
    choices = box.local.get("/cells/c1").json()["choices"]
    assert [choice["value"] for choice in choices] == ["black", "white", "empty"]
    box.local.post("/order", json={"typed": "read"})
    assert box.heard[-1].announcement.sentence == (
        "Player 1 to play. Player 1, lays white. Stones laid: one. "
        "Player 2, lays black. Stones laid: one. "
        "Row one. A black stone. Row two. Column B, a white stone."
    )
    assert "trio" in [game["name"] for game in box.local.get("/rules").json()]
    assert box.local.get("/rules/trio").json()["sections"][0]["examples"][0]["legal"] is True
    box.local.post("/order", json={"typed": "set c1 black"})
    assert box.heard[-1].view.facts[1][1].value == "2"
    box.local.post("/order", json={"typed": "undo"})
    box.play(20)
    (saved,) = log_format.saved_games(paths.games_folder())
    assert box.local.get(f"/games/{saved.name}").json()["entries"][-1]["text"] == "Player 1 wins"


def test_the_project_itself_knows_nothing_of_it():
    sources = [*ROOT.glob("gemji/**/*.py"), *ROOT.glob("referee/**/*.py")]
    assert sources
    assert not [path for path in sources if re.search(r"\btrio\b", path.read_text("utf-8"), re.I)]
