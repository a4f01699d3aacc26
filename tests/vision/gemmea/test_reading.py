from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.gemmea import printing
from benchmarks.gemmea.filming import PaintedArm
from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import KitLayout
from calibration.grid import Grid
from models.synthetic import effects, mats
from referee.pieces import Board, Cell, Token, Track
from vision.frames import Frame
from vision.gemmea import marker_ids
from vision.gemmea.markers import grey_of
from vision.gemmea.reading import read_kit
from vision.gemmea.rectify import Plan
from vision.gemmea.watcher import KitWatcher, shows_kit


def crowded(random):
    """Every face of every piece, anywhere and any way round."""
    free, tracks = random.sample(sorted(marker_ids.ARMS), len(marker_ids.ARMS)), []
    for face in marker_ids.TILES.values():
        pairs = ((a, b) for a in free for _, b in random.sample(list(a.neighbours()), 4))
        tracks.append(Track(face, *next(pair for pair in pairs if pair[1] in free)))
        free = [cell for cell in free if cell not in tracks[-1].cells]
    tokens = tuple(Token(free.pop(), *face) for face in marker_ids.TOKENS.values())
    carts = {free.pop(): player for player in (1, 1, 1, 2, 2)}
    return KitLayout(
        carts | {Cell(8, 8): 1, Cell(10, 9): 2, Cell(10, 10): 2}, tokens, tuple(tracks)
    )


TABLE = crowded(Random(0))
ON_ARMS = {cell: player for cell, player in TABLE.carts.items() if cell in marker_ids.ARMS}


@cache
def scene(seed=0, size=(1920, 1080)):
    made = KitScene(np.random.default_rng(seed), size)
    made.lay(TABLE)
    return made


def compressed(picture):
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], 1)


@pytest.mark.parametrize(("seed", "size"), [(0, (1920, 1080)), (4, (1280, 720))])
def test_every_piece_is_read_on_its_cell(seed, size):
    picture = compressed(scene(seed, size).picture)
    reading = read_kit(grey_of(picture))
    assert shows_kit(picture)
    assert (reading.carts, reading.home, reading.unread) == (ON_ARMS, [1, 2], frozenset())
    assert set(reading.tokens.values()) == set(TABLE.tokens)
    assert set(reading.tracks) == set(TABLE.tracks)


def test_what_a_hand_hides_is_unread_and_never_empty():
    stage = scene()
    arm = PaintedArm(np.random.default_rng(0), stage, heading=0.7, seed=1)
    picture = arm.over(stage.picture, stage.pixels(np.array([(9, 9)]))[0] - 130)
    reading, clear = read_kit(grey_of(picture)), read_kit(grey_of(stage.picture))
    assert len(reading.unread) > 5
    assert reading.empty == clear.empty - reading.unread
    assert reading.carts.items() <= ON_ARMS.items()


def _with_a_cart_moved(table):
    taken = {
        *table.carts,
        *(t.cell for t in table.tokens),
        *(c for t in table.tracks for c in t.cells),
    }
    start, carts = min(ON_ARMS), dict(table.carts)
    carts[max(marker_ids.ARMS - taken)] = carts.pop(start)
    return replace(table, carts=carts)


def _with_a_token_turned_over(table):
    first, *others = table.tokens
    return replace(table, tokens=(first._replace(blocks=not first.blocks), *others))


@pytest.mark.parametrize("light", [1, 0.4])
@pytest.mark.parametrize(
    "change",
    [
        lambda table: table,
        lambda table: replace(table, tracks=table.tracks[1:]),
        _with_a_cart_moved,
        _with_a_token_turned_over,
    ],
)
def test_reading_only_what_has_changed_gives_what_the_whole_would(change, light):
    stage = KitScene(np.random.default_rng(0))
    shadow = np.linspace(light, 1, stage.picture.shape[1])

    def shown(table):
        stage.lay(table)
        return (grey_of(compressed(stage.picture)) * shadow).astype(np.uint8)

    earlier = read_kit(shown(TABLE))
    assert not (earlier.unread or earlier.lacks_a_cart)
    grey = shown(table := change(TABLE))
    part, whole = read_kit(grey, earlier.grid, earlier), read_kit(grey, earlier.grid)
    assert (part.carts, part.home, part.empty) == (whole.carts, whole.home, whole.empty)
    assert sorted(part.tokens.values()) == sorted(table.tokens)
    assert sorted(part.tracks) == sorted(table.tracks)


def test_an_earlier_reading_hides_neither_a_hand_nor_a_knock():
    stage = scene()
    earlier = read_kit(grey_of(stage.picture))
    arm = PaintedArm(np.random.default_rng(0), stage, heading=0.7, seed=1)
    grey = grey_of(arm.over(stage.picture, stage.pixels(np.array([(9, 9)]))[0] - 130))
    assert read_kit(grey, earlier.grid, earlier).unread == read_kit(grey, earlier.grid).unread
    knocked = read_kit(np.roll(grey_of(stage.picture), 40, axis=1), earlier.grid, earlier)
    assert knocked.carts == ON_ARMS
    assert knocked.grid.to_picture((9, 9))[0] == pytest.approx(
        earlier.grid.to_picture((9, 9))[0] + 40, abs=2
    )


def test_a_board_that_was_turned_or_slid_by_a_whole_cell_keeps_its_names():
    grey = grey_of(scene().picture)
    grid = read_kit(grey).grid
    for stale in (grid.renamed(0, (1, 0)), grid.renamed(2, (18, 18))):
        assert read_kit(grey, stale).carts == ON_ARMS


@pytest.mark.parametrize("degrees", [2, -3, 5])
def test_a_knock_about_one_corner_puts_no_piece_on_the_next_cell(degrees):
    grey = grey_of(scene().picture)
    grid = read_kit(grey).grid
    knock = cv2.getRotationMatrix2D(tuple(grid.to_picture((0, 0))), degrees, 1)
    stale = Grid(np.vstack([knock, [0, 0, 1]]) @ grid.homography)
    reading = read_kit(grey, stale)
    assert (reading.carts, reading.unread) == (ON_ARMS, frozenset())
    for x, y in grid.to_picture([(17, 17), (17, 1), (1, 17)]).astype(int).tolist():
        cv2.circle(grey, (x, y), 150, 128, -1)
    assert read_kit(grey, stale) is None
    assert read_kit(grey, grid).carts == ON_ARMS


def test_a_cart_is_read_with_its_neighbours_rim_against_its_marker():
    stage, grey = scene(), grey_of(scene().picture)
    before = read_kit(grey)
    x, y = stage.pixels(np.array([(8, 8)]))[0]
    markers = Plan(grey, before.grid).markers
    marker = min(markers, key=lambda each: np.abs(each.middle - (8, 8)).max())
    side = before.grid.to_picture(marker.corners[:2])
    outward = (side.mean(axis=0) - before.grid.to_picture(marker.middle)) * 0.7
    patch = grey[int(y) - 25 : int(y) + 25, int(x) - 25 : int(x) + 25]
    rim = np.mean(np.percentile(patch, (2, 98)) * (1.3, 0.7))
    cv2.fillConvexPoly(grey, np.rint([*side, *(side[::-1] + outward)]).astype(np.int32), rim)
    assert len(Plan(grey, before.grid).markers) == len(markers) - 1
    assert read_kit(grey, before.grid).home == [1, 2]


def test_other_games_other_markers_and_the_kits_loose_pages_are_not_the_board():
    rng = np.random.default_rng(0)
    charuco = cv2.aruco.CharucoBoard((7, 5), 1, 0.7, marker_ids.dictionary()).generateImage(
        (960, 720)
    )
    others = [mat(rng, 40).picture for mat in (mats.chessboard, mats.go_board, mats.dominoes)]
    tiny = np.zeros((1, 1, 3), np.uint8)
    pictures = [cv2.merge([charuco] * 3), *others, *printing.pages()[:3], tiny]
    assert not any(shows_kit(np.ascontiguousarray(each[..., :3])) for each in pictures)


def test_darkness_is_blindness_but_a_board_that_stays_away_has_been_put_away():
    watcher, picture = KitWatcher(), scene(4, (1280, 720)).picture
    bare = cv2.flip(picture, 1)  # No marker reads in a mirror.

    def watch(each, start, seconds):
        boards = (watcher.see(Frame(each, start + step / 2)) for step in range(2 * seconds))
        return [board for board in boards if board]

    assert watch(picture, 0, 2)[-1].kit.carts == ON_ARMS
    assert (watch(picture // 40, 2, 20), watcher.blind) == ([], True)
    assert watch(picture, 22, 2)[-1].kit.carts == ON_ARMS
    assert (watch(bare, 24, 10), watcher.blind) == ([], True)
    assert (watch(bare, 34, 10), watcher.blind) == ([Board()], False)


@pytest.mark.parametrize("seed", range(3))
def test_the_edge_of_a_patch_of_sun_hides_hardly_a_stud_and_makes_none(seed):
    made = scene(seed)
    sun = effects.sun_patch(np.random.default_rng(seed), np.array([960, 540]), made.view.pitch)
    plain = read_kit(grey_of(made.picture))
    sunlit = read_kit(grey_of(sun(cv2.convertScaleAbs(made.picture, alpha=0.7), 0, 0)))
    assert sunlit.empty <= plain.empty and len(plain.empty - sunlit.empty) <= 1
