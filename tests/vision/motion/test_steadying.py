import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.synthetic import cutouts, effects
from models.synthetic.heads import random_head
from models.synthetic.tables import terrazzo
from referee.pieces import Cell, Colour, Sides, Tile
from tests.watched import Table
from vision.frames import Frame
from vision.motion.gate import MotionGate
from vision.motion.steadying import Steadier
from vision.motion.thumbnail import Thumbnail

TILES = {
    Cell(2, 2): [Tile(Colour.BLACK, Sides.N | Sides.E)],
    Cell(3, 2): [Tile(Colour.WHITE, Sides.W)],
}
MORE = TILES | {Cell(2, 1): [Tile(Colour.WHITE, Sides.E | Sides.W)]}


def test_a_trembling_camera_is_a_still_table():
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effects.tremble(np.random.default_rng(0)))
    assert table.boards(table.shoot.wait(3)) == [] and not table.watcher.busy


@pytest.mark.parametrize("effect", [effects.sway, effects.tremble])
def test_a_move_is_seen_at_once_and_by_itself_while_the_camera_sways(effect):
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effect(np.random.default_rng(1)))
    during = table.boards(table.shoot.reach(table.south, [Cell(2, 1)], MORE))
    board, *_ = during + table.boards(table.shoot.wait(0.5))
    [new] = board.pieces.keys() - table.first.pieces.keys()
    assert len(board.arms) == 1 and new in board.changed and len(board.changed) < 6


def test_sway_is_followed_while_the_exposure_pumps():
    picture = next(Table(TILES, printed=True).shoot.wait(1))
    steadier, shift = Steadier(None), np.array([[1.0, 0, 3], [0, 1, -2]])
    steadier.anchor_on(picture, steadier.thumbnail(picture, 0))
    swayed = cv2.warpAffine(picture, shift, picture.shape[1::-1], None, 1, 1)
    steadier.thumbnail(cv2.convertScaleAbs(swayed, alpha=0.75), 1)
    moved = steadier.as_filmed(Grid(np.eye(3))).to_picture((240, 180))
    assert moved == pytest.approx((243, 178), abs=0.3)


def test_the_grid_is_given_where_the_camera_now_sees_it():
    table = Table(TILES, printed=True)
    before, shift = table.watcher.grid.to_picture((0, 0)), np.array([[1.0, 0, 6], [0, 1, -4]])
    table.shoot.effects.append(
        lambda picture, *_: cv2.warpAffine(picture, shift, picture.shape[1::-1], None, 1, 1)
    )
    table.after(seconds=1)
    assert table.watcher.grid.to_picture((0, 0)) - before == pytest.approx((6, -4), abs=0.5)


def test_a_trembling_camera_settles_on_a_new_table():
    table, tremble = Table(TILES, printed=True), effects.tremble(np.random.default_rng(0))
    table.spread_cloth(0, terrazzo)
    table.shoot.slide_board((0.5, 0.5), 30)
    table.shoot.lay(MORE)
    table.shoot.effects.append(tremble)
    assert [len(board.pieces) for board in table.boards(table.shoot.wait(2))][-1:] == [len(MORE)]


def test_a_trembling_camera_settles_on_a_table_that_follows_a_plain_one():
    table = Table({})
    table.spread_cloth(0, lambda rng, shape, _: np.full((*shape, 3), 120, np.uint8))
    table.after()
    table.spread_cloth(0, terrazzo)
    table.shoot.lay(MORE)
    table.shoot.effects.append(effects.tremble(np.random.default_rng(0)))
    assert [len(board.pieces) for board in table.boards(table.shoot.wait(5))][-1:] == [len(MORE)]


def plain(level):
    return lambda rng, shape, _: rng.normal(level, 2, (*shape, 3)).astype(np.uint8)


def test_a_tremble_that_the_quick_test_overlooks_is_found_once_it_has_lasted(monkeypatch):
    monkeypatch.setattr(Thumbnail, "shifted_from", lambda *_: False)
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effects.tremble(np.random.default_rng(0)))
    table.boards(table.shoot.wait(4))
    assert table.boards(table.shoot.wait(4)) == [] and not table.watcher.busy


def test_a_few_tiles_on_a_plain_table_are_enough_to_follow_a_sway_by():
    table = Table({})
    table.spread_cloth(0, plain(120))
    table.shoot.lay(MORE)
    picture, steadier = next(table.shoot.wait(1)), Steadier(None)
    for seconds in (0, 1):
        steadier.anchor_on(picture, steadier.thumbnail(picture, seconds))
    shift = np.array([[1.0, 0, 3], [0, 1, -2]])
    swayed = cv2.warpAffine(picture, shift, picture.shape[1::-1], None, 1, 1)
    swayed[: round(table.shoot.pixel((2.5, 1.8))[1])] = 60  # a head
    steadier.thumbnail(swayed, 2)
    moved = steadier.as_filmed(Grid(np.eye(3))).to_picture((240, 180))
    assert moved == pytest.approx((243, 178), abs=0.6)


def shifted(picture, across, down):
    shift = np.array([[1.0, 0, across], [0, 1, down]])
    return cv2.warpAffine(picture, shift, picture.shape[1::-1], None, 1, 1)


def offset(steadier):
    return steadier.as_filmed(Grid(np.eye(3))).to_picture((240, 180)) - (240, 180)


def test_a_wide_swing_is_followed_until_the_camera_stays_out_there():
    picture, steadier = next(Table(TILES, printed=True).shoot.wait(1)), Steadier(None)
    steadier.anchor_on(picture, steadier.thumbnail(picture, 0))
    for tenths, across in enumerate((5, 18, 36, 10, -20, -35), 1):
        steadier.thumbnail(shifted(picture, across, 2), tenths / 10)
        assert offset(steadier) == pytest.approx((across, 2), abs=0.5)
    assert [steadier.rests_far_off(picture, seconds) for seconds in (1, 2)] == [False, True]


@pytest.mark.parametrize("pause", [0, 0.4, 0.8, 1.2, 1.6, 3])
def test_a_move_is_seen_however_soon_it_follows_a_knock_on_a_swaying_mount(pause):
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effects.sway(np.random.default_rng(1)))
    table.boards(table.shoot.reach(table.north, [Cell(2, 2)], TILES))
    table.shoot.knock_camera(0.4)
    table.boards(table.shoot.wait(pause))
    board = table.after(table.shoot.reach(table.south, [Cell(2, 1)], MORE), seconds=1)
    assert len(board.pieces) == len(MORE) and board.layout == table.first.layout


def test_a_sway_that_was_lost_on_a_plain_table_is_found_again_by_its_tiles():
    table = Table({})
    table.spread_cloth(0, plain(120))
    table.shoot.lay(MORE)
    pictures, steadier = table.shoot.wait(1), Steadier(None)
    for across in (-8, 0):
        picture = shifted(next(pictures), across, 0)
        steadier.anchor_on(picture, Thumbnail(picture))
    noise = np.random.default_rng(0).normal(0, 3, picture.shape)
    steadier.thumbnail(np.uint8((shifted(next(pictures), 7, -3) + noise).clip(0, 255)), 1)
    assert offset(steadier) == pytest.approx((7, -3), abs=0.6)


@pytest.mark.parametrize("seed", range(3))
def test_a_move_is_seen_at_once_under_a_camera_that_swings_from_a_lamp(seed):
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effects.swing(np.random.default_rng(seed), table.shoot.tile_pixels))
    table.boards(table.shoot.wait(4))
    during = table.boards(table.shoot.reach(table.south, [Cell(2, 1)], MORE))
    board, *_ = during + table.boards(table.shoot.wait(0.5))
    assert len(board.pieces) == len(MORE) and len(board.arms) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_head_that_rocks_at_the_edge_of_a_plain_table_is_no_sway(seed):
    table, steadier = Table({}), Steadier(None)
    table.spread_cloth(0, plain(120))
    bare, head = next(table.shoot.wait(1)), cutouts.head(random_head(np.random.default_rng(seed)))
    for seconds, down in enumerate((180, 180, 184, 188)):
        head.draw(picture := bare.copy(), np.array([130, down]), np.pi, 40)
        thumbnail = steadier.thumbnail(picture, seconds, restless=5)
        if seconds < 2:
            steadier.anchor_on(picture, thumbnail)
    assert offset(steadier) == pytest.approx((0, 0)) and steadier.adrift_since is None


def test_a_trembling_camera_that_is_turned_is_not_waited_for_as_if_a_hand_hid_it(monkeypatch):
    table = Table(TILES, printed=True)
    table.shoot.effects.append(effects.tremble(np.random.default_rng(0)))
    table.after()
    monkeypatch.setattr(Thumbnail, "shows_another_table", lambda *_: False)
    table.shoot.slide_board((0.4, -0.3), 12)
    *_, board = table.boards(table.shoot.wait(1.5))
    assert board.pieces == table.first.pieces


@pytest.mark.parametrize("waited", [20, 25])
def test_the_jump_as_a_camera_that_rests_far_off_is_let_go_does_not_pass_for_noise(waited):
    table, shift = Table({}), np.array([[1.0, 0, 16], [0, 1, 0]])
    table.spread_cloth(0)
    still = next(iter(table.shoot.wait(0.1)))
    moved = cv2.warpAffine(still, shift, still.shape[1::-1], None, 1, cv2.BORDER_REPLICATE)
    gate, new_views = MotionGate(Frame(still, 0)), []
    for tenths, picture in enumerate([still] * waited + [moved] * 16):
        if gate.wants_a_look(Frame(picture, tenths / 10)):
            new_views.append(gate.look().new_view)
            gate.settle(None, clear=True, in_doubt=False)
    assert new_views == [False, True]
