"""What the loop says of its view, and how things stand meanwhile."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pytest

from calibration.grid import Grid
from gemji.cameras import Stall
from gemji.config.settings import Settings, Speech
from gemji.controls.requests import Action, Solo
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.loop import Loop
from gemji.live.snapshot import NextStep
from gemji.wording.catalogue import all_phrases
from models.synthetic.film import Stop
from referee.commands import Correct, Name, NewGame, Pause, Undo
from referee.following import Choices, Follower
from referee.pieces import Arm, Board, Cell, Colour, Extent, Sides, Standing, Tile
from tests.printed_kits import cut_tiles, lay, photograph
from tests.scripted import GAME, GRID, PICTURE, ScriptedEyes
from tests.watched import Table
from vision.aiming import Problem
from vision.frames import Frame

LIT = np.full_like(PICTURE, 120)
BLACK = Tile(Colour.BLACK, Sides.N)
PHRASES = set(all_phrases())


class Shown:
    """A watcher that gives whatever boards it is handed."""

    busy = blind = False
    grid = GRID

    def __init__(self):
        self.boards, self.tiles_laid, self.fresh_looks = [], 0, 0

    def see(self, frame):
        return self.boards.pop() if self.boards else None

    def look_afresh(self):
        self.fresh_looks += 1


class Room:
    def __init__(self, folder, watcher=None, game=None):
        self.watcher, self.updates, self.tenths = watcher or Shown(), [], 0
        announcer = Announcer([self.updates.append], Speech.BRIEF)
        recorder = Recorder(LogWriter(folder), 0)
        self.loop = Loop(lambda *_: self.watcher, Follower(Choices(game)), recorder, announcer)
        self.wait(0.1)

    def wait(self, seconds, picture=lambda _: LIT):
        """Gives what was said meanwhile."""
        before = len(self.updates)
        for _ in range(round(10 * seconds)):
            self.loop.step(Frame(picture(self.tenths), self.tenths / 10))
            self.tenths += 1
        told = [update.announcement for update in self.updates[before:]]
        assert {phrase for each in told for phrase in each.phrases} <= PHRASES
        return [each.sentence for each in told if each.phrases]

    def show(self, pieces, seconds=10, laid=0):
        self.watcher.boards.append(Board(pieces))
        self.watcher.tiles_laid += laid
        return self.wait(seconds)

    @property
    def caption(self):
        return self.updates[-1].screen.caption


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def block(corner, columns, rows, tile=BLACK):
    return dict.fromkeys(Extent(Cell(*corner), columns, rows), tile)


CUT_MAP = block((-3, -8), 7, 5) | {Cell(-3, -4): Standing(3)}


def test_a_map_that_is_cut_off_is_told_once_and_shown_until_it_is_moved(room):
    assert room.show(CUT_MAP, 3) == []
    assert room.show(CUT_MAP, 2) == ["The board is cut off. Move it inward, or raise the camera."]
    assert room.show(CUT_MAP, 60) == []
    assert room.loop.snapshot().obstacle.kind is Problem.CUT_OFF
    assert room.caption == "Board cut off"
    assert room.show(block((-3, -3), 7, 5)) == ["That is better."]
    assert room.show(CUT_MAP) == []
    assert room.caption == "Board cut off"
    assert room.show(block((-3, -3), 7, 5)) == []
    assert room.caption == ""


@pytest.mark.parametrize(
    "pieces", [block((-3, -8), 7, 5), block((-3, -8), 7, 1), block((-3, -8), 2, 2), {}]
)
def test_spare_tiles_at_the_edge_of_the_picture_are_no_trouble(room, pieces):
    assert room.show(pieces, 60) == []


def test_a_game_that_grows_to_the_edge_of_the_picture_is_cut_off(tmp_path):
    room = Room(
        tmp_path, ScriptedEyes(GAME[:1] + GAME[3:4], Grid.square((430, 240), 30, 0)), "roots"
    )
    assert not any("cut off" in words for words in room.wait(1.8))
    assert ["cut off" in words for words in room.wait(10)] == [True]


@pytest.mark.parametrize(("pitch", "said"), [(30, []), (20, ["Too far."])])
def test_tiles_that_are_too_small_are_told_of(room, pitch, said):
    room.watcher.grid = Grid.square((240, 240), pitch, 0)
    assert [words[:8] for words in room.show(block((0, 0), 3, 2))] == said


def test_a_bare_table_in_the_dark_is_told_of(room):
    room.watcher.boards.append(Board())
    assert room.wait(10, lambda _: LIT // 5) == ["Too dark. Switch on a lamp, or uncover the lens."]


def test_tiles_laid_with_no_game_found_are_told_of_until_it_looks_afresh(room):
    said = [room.show({}, 5, laid=1) for _ in range(7)]
    assert [len(each) for each in said] == [0, 0, 0, 0, 1, 0, 0]
    assert "can't find the game" in said[4][0]
    room.loop.obey(NewGame())
    assert room.wait(10) == []
    assert (room.watcher.fresh_looks, room.loop.snapshot().obstacle) == (1, None)


def test_laying_out_a_map_and_dealing_by_the_handful_are_no_trouble(tmp_path):
    room = Room(tmp_path, game="maze")
    cells = list(Extent(Cell(0, 0), 7, 2))
    for count in range(1, len(cells)):
        assert room.show(dict.fromkeys(cells[:count], BLACK), 5, laid=1) == []
    for _ in range(6):
        assert room.show({}, 5, laid=7) == []


def grainy(seed):
    return LIT + np.random.default_rng(seed).integers(0, 3, LIT.shape[:2], np.uint8)[..., None]


def test_a_frozen_picture_is_told_after_20_seconds_and_a_still_table_never(room):
    pictures = [grainy(seed) for seed in range(3)]
    assert room.wait(45, lambda tenths: pictures[tenths // 20 % 3]) == []
    assert room.wait(17, lambda _: pictures[0] + 50) == []
    # Compressed afresh every 12 seconds.
    said = room.wait(40, lambda tenths: pictures[tenths // 120 % 3] + 50)
    assert said == ["My picture is frozen. Please restart the camera."]
    assert room.wait(2, lambda _: pictures[0]) == ["I can see again."]


def test_a_camera_is_lost_after_four_seconds(room):
    room.loop.step(Stall(3.9, 3.9, "No camera."))
    assert room.loop.snapshot().obstacle is None
    room.loop.step(Stall(4.1, 4.1, "No camera."))
    assert room.loop.snapshot().obstacle.kind is Problem.NO_CAMERA


def test_before_a_game_the_screens_show_what_is_watched(room):
    room.show(block((2, 3), 3, 2))
    snapshot = room.loop.snapshot()
    assert (snapshot.next_step, len(snapshot.watched_cells)) == (NextStep.SET_UP, 6)
    assert room.updates[-1].screen.view == snapshot.watched
    assert len(snapshot.watched.squares) == 6


def test_a_foul_stands_through_passing_words_and_comes_back_to_the_screens(tmp_path):
    room = Room(tmp_path, ScriptedEyes(GAME[:2]), "roots")
    room.wait(3)
    caption, before = room.caption, room.loop.snapshot()
    assert (before.next_step, before.foul.foul.rule) == (NextStep.PUT_RIGHT, "mismatch")
    room.loop.obey(Action.EXPLAIN)
    room.wait(2)
    assert room.caption != caption
    assert room.loop.snapshot() == before
    assert room.wait(5) == []
    assert room.caption == caption


def test_the_next_step_follows_the_game(tmp_path):
    room = Room(tmp_path, ScriptedEyes(), "roots")
    steps = [room.loop.snapshot().next_step]
    for _ in range(170):
        room.wait(0.1)
        steps.append(room.loop.snapshot().next_step)
    steps = [step for step, before in zip(steps, [None, *steps], strict=False) if step != before]
    assert steps[:4] == ["set-up", "move", "put-right", "move"]
    assert steps[-1] == "clear-table"


def test_a_refusal_goes_only_to_whoever_asked(tmp_path, capsys):
    room = Room(tmp_path, ScriptedEyes(), "roots")
    assert room.loop.obey(Undo(), aloud=False) == "No game has begun yet."
    room.wait(1.5)
    heard = len(room.updates)
    refusal = room.loop.obey(Correct("a1", "purple"), aloud=False)
    assert "purple" in refusal
    assert "`" not in refusal
    assert (len(room.updates), capsys.readouterr().err) == (heard, "")
    assert room.loop.obey(Correct("hand 2", "5"), aloud=False) == ""


def test_play_on_is_refused_during_a_lesson(room, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    room.loop.obey(Action.TEACH)
    assert "lesson is under way" in room.loop.obey(Pause(), aloud=False)
    assert room.loop.snapshot().next_step is NextStep.LESSON
    room.loop.obey(Action.UNDO_OR_NO)
    assert room.loop.snapshot().next_step is NextStep.PLAY_ON
    assert room.loop.obey(Pause()) == ""
    assert room.loop.snapshot().next_step is NextStep.SET_UP


def test_names_solo_play_and_settings_show_before_a_game(room):
    room.loop.obey(Name(("Ann\u202e", " Bo\n")))
    room.loop.obey(Solo())
    room.loop.retune(replace(Settings(), foul_wait_seconds=5))
    snapshot = room.loop.snapshot()
    assert (snapshot.names, snapshot.choices.foul_wait) == (("Ann", "Bo"), 5)
    assert (snapshot.solo.player, snapshot.solo.level) == (2, "medium")


def test_tiles_too_small_to_be_found_are_told_of_until_a_board_is(room):
    room.watcher.grid = None
    tiles = {Cell(column, 2): cut_tiles()[9 * column + 5][1] for column in range(4)}
    far, _ = photograph(*lay(tiles, on_grid=False), zoom=0.18)
    room.watcher.boards.append(Board())
    assert room.wait(10, lambda _: far) == ["Too far. Bring the camera closer to the board."]
    room.watcher.grid = GRID
    assert room.show(block((0, 0), 2, 2)) == ["That is better."]


@pytest.mark.parametrize(
    ("level", "advice"), [(255, "Too bright."), (120, "The strokes are faint."), (45, "Too dark.")]
)
def test_light_in_which_strokes_cannot_be_read_is_named_once_and_play_goes_on(
    tmp_path, level, advice
):
    room, light = Room(tmp_path, game="roots"), np.full_like(PICTURE, level)
    room.show({})
    room.show(first := {Cell(2, 2): Tile(Colour.WHITE, Sides.N | Sides.S)})
    guesses = {Tile(Colour.WHITE, Sides(bits)): 1 / 16 for bits in range(16)}

    def said(*unread):
        room.watcher.boards.append(Board(first, dict.fromkeys(unread, guesses)))
        return " ".join(room.wait(2, lambda _: light))

    assert advice not in said(Cell(2, 3))
    assert advice in said(Cell(2, 3), Cell(2, 1))
    assert advice not in said(Cell(2, 3), Cell(2, 1), Cell(2, 0))
    assert room.loop.snapshot().obstacle is None


def half_read(room, rows, arms):
    doubts = {cell: {BLACK: 0.5, None: 0.5} for cell in Extent(Cell(-3, -1), 7, 1)}
    pieces = block((-3, 0), 7, rows) | {Cell(0, 0): Standing()}
    room.watcher.boards.append(Board(pieces, doubts, arms=arms))
    return room.wait(3)


def test_a_map_that_is_being_cleared_away_needs_no_better_light(room):
    arms = (Arm(180, frozenset()),)
    assert [half_read(room, rows, arms) for rows in (3, 2, 1)] == [[], [], []]
    assert room.wait(10) == []
    assert half_read(room, 2, arms) + room.wait(10) != []


def test_but_one_that_fades_with_no_arm_near_does(room):
    assert half_read(room, 3, ()) + half_read(room, 2, ()) != []


def test_hands_that_are_dealt_tile_by_tile_earn_no_complaint(tmp_path):
    table = Table({}, printed=(5, 5), wide=True)
    room = Room(tmp_path, table.watcher)
    for column in range(3):
        for player, row in ((table.south, 0), (table.north, 4)):
            stop = Stop(at := (column + 7.5, row), 0.25, partial(table.put, at))
            for picture in chain(table.shoot.visit(player, [stop]), table.shoot.wait(2)):
                assert room.wait(0.1, lambda _, picture=picture: picture) == []
    assert room.wait(5, lambda _: picture) == [] and table.watcher.tiles_laid == 6
