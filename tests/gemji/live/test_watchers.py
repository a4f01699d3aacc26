from types import SimpleNamespace

import numpy as np
import pytest

from gemji.live import watchers
from gemji.live.watchers import AutoWatcher, OwnWatcher
from referee.pieces import Board, Kit
from vision.frames import Frame

ANY, KIT, TILES = ("roots", "maze", "gemmea"), np.ones((1, 1, 3)), np.zeros((1, 1, 3))


class Table:
    """Eyes that settle on whole seconds, and a record of what was opened and checked."""

    def __init__(self, monkeypatch, expected):
        self.expected, self.opened, self.checks, self.seconds = expected, [], 0, 0
        own = OwnWatcher(self._recognises, lambda grid: self._open("kit"), unhurried=True)
        monkeypatch.setattr(watchers, "OWN_WATCHERS", {"gemmea": own})
        self.watcher = AutoWatcher(lambda *_: self._open("tiles"), lambda: self.expected)

    def _recognises(self, picture):
        self.checks += 1
        return picture is KIT

    def _open(self, name):
        def see(frame):
            opened.grid = "found" if frame.picture is KIT else None
            kit = Kit() if name == "kit" and opened.grid else None
            return None if frame.seconds % 1 or opened.blind else Board(kit=kit)

        self.opened.append(name)
        self.latest = opened = SimpleNamespace(see=see, grid=None, busy=False, blind=False)
        return opened

    def watch(self, picture, seconds):
        start, self.seconds = self.seconds, self.seconds + seconds
        boards = (
            self.watcher.see(Frame(picture, t / 4)) for t in range(4 * start, 4 * self.seconds)
        )
        return [(board.layout, bool(board.kit)) for board in boards if board]


@pytest.mark.parametrize(("game", "opened"), [("roots", "tiles"), ("gemmea", "kit")])
def test_a_game_that_is_named_or_under_way_pays_for_no_other(monkeypatch, game, opened):
    table = Table(monkeypatch, (game,))
    assert len(table.watch(KIT, 3)) == 3
    assert (table.opened, table.checks) == ([opened], 0)
    assert table.watcher.unhurried == (opened == "kit")


def test_a_kit_in_the_first_picture_is_never_searched_for_tiles(monkeypatch):
    table = Table(monkeypatch, ANY)
    assert table.watch(KIT, 2) == [(0, True)] * 2
    assert table.opened == ["kit"]


def test_between_games_the_eyes_follow_the_table_and_cell_names_start_afresh(monkeypatch):
    table = Table(monkeypatch, ANY)
    assert table.watch(TILES, 2) == [(0, False)] * 2
    assert table.checks == 3
    assert table.watch(KIT, 3) == [(1, True)] * 2
    assert table.watch(TILES, 2) == [(2, False)]
    table.expected = ("gemmea",)
    assert table.watch(KIT, 1) == [(3, True)]
    assert table.opened == ["tiles", "kit", "tiles", "kit"]


def test_eyes_that_have_lost_the_last_games_board_still_notice_the_kit(monkeypatch):
    table = Table(monkeypatch, ANY)
    table.watch(TILES, 1)
    table.latest.blind, table.checks = True, 0
    assert (table.watch(TILES, 4), table.checks) == ([], 2)
    assert table.watch(KIT, 2) == [(1, True)]


def test_no_network_is_loaded_until_there_are_tiles_to_read(monkeypatch):
    table, loaded = Table(monkeypatch, ANY), []
    monkeypatch.setattr(watchers, "load_network", loaded.append)
    table.watch(KIT, 2)
    assert loaded == []
    table.watch(TILES, 2)
    assert "reader.onnx" in [file.name for file in loaded]
