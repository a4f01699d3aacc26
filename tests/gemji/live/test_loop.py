import errno
import json
import os
from unittest.mock import Mock

import numpy as np
import pytest

from calibration.grid import Grid
from gemji.cameras import Stall
from gemji.config.settings import Speech
from gemji.controls.buttons import Press
from gemji.controls.presses import PRESSES
from gemji.controls.requests import Action, parse_request
from gemji.history.log_format import saved_games
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder, logged_grid
from gemji.live.announcer import Announcer
from gemji.live.loop import Loop
from referee.commands import Correct, Pause, Repeat, Undo
from referee.following import Choices, Follower
from referee.pieces import BLANK, Board, Cell, Colour, Sides, Tile
from tests.scripted import GAME, GRID, NORTH, PICTURE, ScriptedEyes
from vision.frames import Frame


class Table:
    """A loop, with all that it says and all that was on disk as it said it."""

    def __init__(self, folder, choices=None):
        self.folder, self.watcher, self.tenths = folder, ScriptedEyes(), 0
        self.moments, self.on_disk = [], []
        self.follower, self.log_writer = Follower(choices or Choices("roots")), LogWriter(folder)
        announcer = Announcer([self._hear], Speech.BRIEF)
        recorder, self.expose_less = Recorder(self.log_writer, 10**6), Mock()
        self.loop = Loop(
            lambda *_: self.watcher,
            self.follower,
            recorder,
            announcer,
            expose_less=self.expose_less,
        )

    def _hear(self, moment):
        self.moments.append(moment)
        self.on_disk.append(self.events())

    def until(self, seconds, stalled=False):
        """Returns what was said meanwhile."""
        before = len(self.moments)
        while self.tenths < seconds * 10:
            now, self.tenths = self.tenths / 10, self.tenths + 1
            self.loop.step(
                Stall(now, 0, "No camera. Plug it in.") if stalled else Frame(PICTURE, now)
            )
        return [m.announcement.sentence for m in self.moments[before:] if m.announcement.phrases]

    def obey(self, order):
        self.loop.obey(order)
        return self.moments[-1].announcement.sentence

    def events(self, kind=None):
        lines = [
            line for path in saved_games(self.folder) for line in path.read_text().splitlines()
        ]
        return [event for event in map(json.loads, lines) if kind in (None, event["type"])]


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path)
    yield table
    table.log_writer.close()


def test_it_says_that_it_is_ready_and_saves_nothing_until_a_game_begins(table):
    assert table.until(1)[0] == "The referee is ready."
    assert table.obey(Undo()) == "No game has begun yet."
    assert not list(table.folder.iterdir())


def test_every_verdict_is_on_disk_before_it_is_told(table):
    table.until(1)
    table.moments, table.on_disk, told = [], [], 0
    table.until(5)
    for moment, events in zip(table.moments, table.on_disk, strict=True):
        told += len(moment.verdicts)
        assert len(events) == told
    assert [event["move"] for event in table.events("move")] == ["a1 NE", "b1 W"]


def test_a_foul_is_told_once_marked_until_restored_and_pictured(table):
    table.until(2)
    (said,) = table.until(3)
    assert said.endswith("the blank side on your right meets a stroke. Please take it back.")
    assert (1, 0) in table.moments[-1].screen.cells
    pictured = sorted(float(path.stem) for path in table.folder.glob("*.pictures/*"))
    assert pictured == [table.events(kind)[0]["t"] for kind in ("move", "illegal")]
    assert table.until(4) == ["Thank you."]
    assert table.moments[-1].screen.cells == ()


def test_blindness_is_said_once_after_some_seconds_and_so_is_seeing_again(table):
    table.watcher.script = []
    table.until(1)
    table.watcher.blind = True
    assert table.until(3) == []
    table.watcher.blind = False
    assert table.until(4) == []
    table.watcher.blind = True
    assert table.until(60) == ["Too dark. Switch on a lamp, or uncover the lens."]
    table.watcher.blind = False
    assert table.until(70) == ["I can see again."]


def test_a_lost_camera_is_said_once_and_orders_still_work(table, capsys):
    table.until(2)
    assert table.until(30, stalled=True) == ["I have lost the camera. Please check its cable."]
    assert capsys.readouterr().err == "gemji: No camera. Plug it in.\n"
    assert table.obey(Action.DRAW_OR_ACCEPT) == "Player 2 drew a tile."


@pytest.mark.parametrize(("level", "burnt"), [(255, True), (235, False)])
@pytest.mark.parametrize(
    ("odds", "in_doubt"),
    [({Sides.N: 1}, False), ({BLANK: 1}, True), ({BLANK: 0.6, Sides.N: 0.4}, True)],
)
def test_the_camera_is_asked_for_less_light_if_strokes_may_be_burnt_out(
    table, level, burnt, odds, in_doubt
):
    tiles, cell = {Tile(Colour.WHITE, face): chance for face, chance in odds.items()}, Cell(2, 2)
    board = Board(doubts={cell: tiles}) if len(tiles) > 1 else Board(dict.fromkeys([cell], *tiles))
    table.watcher.see = lambda _: board
    table.loop.step(Frame(np.full_like(PICTURE, level), 0))
    assert table.expose_less.called == (burnt and in_doubt)


def test_a_full_disk_is_announced_once_and_loses_nothing(table, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    table.until(4)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert table.until(7) == ["I can't save the game, but you can play on."]
    assert table.until(8) == ["Your game is saved."]
    assert len(table.events("move")) == 5


def test_repeat_tells_a_move_that_had_only_a_tone(table):
    assert table.until(5)[-1] == "Thank you."
    assert table.obey(Repeat()).startswith("Player 2 lays a tile. Column B, row one. Stroke west.")


def test_the_draw_button_accepts_while_a_foul_stands(table):
    table.until(3)
    assert table.obey(Action.DRAW_OR_ACCEPT).startswith("All right, that counts.")
    assert table.events("move")[-1]["move"] == "b1 N"


def test_holding_for_a_new_game_again_adds_players_and_goes_round(table):
    table.watcher.script = []
    counts = []
    for seconds in (1, 4, 7, 30, 33):
        table.until(seconds)
        said = table.obey(Action.NEW_GAME_OR_PLAYER)
        counts.append(table.follower.choices.players)
    assert counts == [2, 3, 4, 4, 2]
    assert "Two players." in said


def test_a_senseless_correction_changes_nothing(table, capsys):
    table.until(2)
    before = table.events()
    assert table.obey(Correct("hand 9", "x")) == "Sorry, I can't do that."
    assert "hand 2 5" in capsys.readouterr().err
    assert table.events() == before


def test_the_rules_of_the_chosen_game_are_explained(table):
    assert "Switch" in table.obey(Action.EXPLAIN)


def test_the_grid_is_logged_again_only_when_it_has_moved(table):
    table.until(2)
    table.watcher.grid = Grid.square((241, 240), 30, 0)
    table.until(5)
    assert logged_grid(table.events(), PICTURE).numbers == GRID.numbers
    table.watcher.grid = knocked = Grid.square((260, 240), 30, 0)
    table.until(8)
    assert len(table.events("grid")) == 1
    assert logged_grid(table.events(), PICTURE).numbers == knocked.numbers
    assert logged_grid(table.events(), PICTURE[:10]) is None


@pytest.mark.parametrize(
    ("order", "greeting"),
    [
        (Repeat(), "The referee is ready. Your game is saved. Player 2 to play."),
        (Pause(), "Paused."),
    ],
)
def test_a_resumed_game_is_greeted_with_how_it_stands(table, tmp_path, order, greeting):
    table.until(2)
    table.obey(order)
    later = Table(tmp_path / "later")
    later.follower.resume(table.events())
    later.tenths = 15
    assert later.until(2) == [greeting]


def test_the_loop_rests_only_while_nothing_happens(tmp_path):
    table = Table(tmp_path)
    table.watcher.see = lambda frame: None
    table.until(2)
    assert table.loop.resting
    table.watcher.busy = True
    table.until(2.1)
    table.watcher.busy = False
    table.until(2.6)
    assert not table.loop.resting


def test_one_press_of_undo_says_that_the_winner_still_has_tiles(table):
    table.until(17)
    assert table.loop.snapshot().view.result.winner == 1
    table.obey(PRESSES[Press.UNDO])
    assert table.loop.snapshot().view.result is None
    assert table.events("move")[-1]["move"] == "d3 ES"
    assert table.follower.history.moves[-1].move == "d3 ES"


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        (PRESSES[Press.DRAW], "yes"),
        (PRESSES[Press.UNDO], "no"),
        (parse_request("y"), "yes"),
        (parse_request("x"), "no"),
    ],
)
def test_a_button_or_a_key_answers_a_question(table, request_, reply):
    table.watcher.script = [*GAME[:1], *GAME[3:6], (NORTH, "c1 NE")]
    table.until(8)
    assert table.loop.snapshot().question
    table.obey(request_)
    assert table.loop.snapshot().question is None
    assert table.events("command")[-1]["reply"] == reply


def test_a_game_that_is_chosen_at_the_table_holds_for_one_game(tmp_path):
    table = Table(tmp_path, Choices())
    table.obey(parse_request("new roots"))
    assert table.follower.expected == ("roots",)
    table.until(17)
    assert len(table.follower.expected) > 1
