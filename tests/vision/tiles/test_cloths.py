"""Tablecloths, whose lines pass for a printed grid and whose checks pass for tiles."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from calibration.fitting import Marks
from calibration.grid import Grid
from models.channels import CELL_PIXELS, Kind
from referee.pieces import Cell, Extent
from tests.vision.tiles.test_board_choice import faces, faces_after, play
from tests.vision.tiles.test_weighing import seen
from tests.watched import Table
from vision.cells import around
from vision.motion.thumbnail import Thumbnail
from vision.tiles import board_reader, census, find_board
from vision.tiles.beliefs import Beliefs
from vision.tiles.board_cells import pieces_of
from vision.tiles.cutting import is_cut_wrongly, is_ignored
from vision.tiles.ruling import is_a_cloth, is_part_of_more
from vision.tiles.spots import Laying, Spot
from vision.watcher import Watcher

SHEET = Extent(Cell(0, 0), 5, 5)
GRID = Grid.square((239.5, 319.5), 40, 0)


def lined(tiles):
    def draw(_rng, shape, pitch):
        down, across = (np.arange(length) / (pitch * tiles) % 1 < 0.07 for length in shape)
        lines = (down[:, None] | across)[..., None]
        return np.where(lines, (190, 180, 170), (110, 80, 60)).astype(np.uint8)

    return draw


def checked(tiles):
    def draw(_rng, shape, pitch):
        dark = (np.indices(shape) // (pitch * tiles)).sum(axis=0)[..., None] % 2
        return np.where(dark, (60, 50, 170), (220, 220, 220)).astype(np.uint8)

    return draw


def cloth_under_the_grid(pattern):
    """Its squares, if a tile wide, are the cells of `GRID`."""
    return pattern(None, (500, 660), 40)[20:, 20:].copy()


def sheet_on(pattern):
    picture, sheet = cloth_under_the_grid(pattern), np.s_[130:350, 210:430]
    picture[sheet] = cloth_under_the_grid(lined(1))[sheet]
    return picture


@pytest.mark.parametrize("pattern", [lined(1), checked(1)])
def test_a_patch_whose_lines_run_on_is_a_cloth_even_if_it_is_five_by_five(pattern):
    assert is_a_cloth(cloth_under_the_grid(pattern), GRID, SHEET)


@pytest.mark.parametrize("pattern", [lined(1.4), lined(0.6), checked(1.3), checked(0.2), lined(99)])
def test_a_sheet_that_lies_on_a_cloth_is_none(pattern):
    picture = sheet_on(pattern)
    assert not is_a_cloth(picture, GRID, SHEET)


def test_nor_is_a_sheet_beyond_which_only_its_own_edge_shows():
    picture = sheet_on(lined(99))[120:360, 200:490].copy()
    picture[:, 235:] = 110, 80, 60
    picture[:, 260:263] = 190, 180, 170
    assert not is_a_cloth(picture, Grid.square((39.5, 199.5), 40, 0), SHEET)


def test_nor_is_the_middle_of_a_sheet():
    picture = sheet_on(lined(99))
    assert not is_a_cloth(picture, GRID, Extent(Cell(1, 1), 3, 3))


@pytest.mark.parametrize("corner", [Cell(0, 0), Cell(2, 0), Cell(0, 2), Cell(2, 2)])
def test_nor_the_corner_of_a_sheet_with_little_table_in_view(corner):
    picture = sheet_on(lined(99))
    grid, patch = Grid.square((79.5, 239.5), 40, 0), Extent(corner, 3, 3)
    assert not is_a_cloth(picture[80:400, 160:480], grid, patch)
    assert is_a_cloth(cloth_under_the_grid(lined(1))[80:400, 160:480], grid, patch)


@pytest.mark.parametrize(("columns", "rows", "cloth"), [(5, 5, 0), (10, 7, 0), (7, 6, 1)])
def test_a_grid_that_fills_the_picture_is_known_by_its_size(columns, rows, cloth):
    picture = lined(1)(None, (40 * rows, 40 * columns), 40)
    grid = Grid.square((20, 40 * rows - 20), 40, 0)
    assert is_a_cloth(picture, grid, Extent(Cell(0, 0), columns, rows)) == cloth


@pytest.mark.parametrize(("pitch", "angle", "more"), [(40, 0, 1), (60, 0, 0), (40, 0.5, 0)])
def test_a_patch_is_no_board_if_the_finder_shows_its_like_all_around(pitch, angle, more):
    centres, each = GRID.to_picture([*Extent(Cell(-3, -3), 11, 11)]), np.ones(121)
    marks = Marks(centres, pitch * each, angle * each, each, each < 0)
    assert is_part_of_more(GRID, SHEET, marks) == more


@pytest.mark.parametrize("tiles", [1.7, 1.9, 2.1])
def test_wide_squares_of_a_tablecloth_are_never_the_board(tiles):
    table = Table({})
    table.spread_cloth(0, lined(tiles))
    table.after()
    assert faces(play(table, [1, 2, 3])) == faces_after(3)
    assert not any(board.grid for board in table.seen)


@pytest.mark.parametrize("tiles", [1.7, 1.9, 2.1])
def test_squares_that_passed_for_the_board_give_way_to_the_tiles_own_grid(tiles, monkeypatch):
    for module in (find_board, board_reader):
        monkeypatch.setattr(module, "is_a_cloth", lambda *_: False)
    table = Table({})
    table.spread_cloth(0, lined(tiles))
    assert table.after().grid
    board = play(table, [1, 2, 3])
    assert faces(board) == faces_after(3) and board.grid is None


def test_a_printed_grid_on_a_ruled_cloth_is_the_board():
    table = Table({}, printed=(5, 5), wide=True)
    table.spread_cloth(0, lined(1.6))
    table.watcher = Watcher()
    table.after()
    board = play(table, [1, 2, 3])
    assert faces(board) == faces_after(3) and (board.grid.columns, board.grid.rows) == (5, 5)


def test_checks_that_pass_for_a_sleeve_do_not_keep_a_map_that_has_gone():
    memory, left = Beliefs(), [*Extent(Cell(0, 0), 7, 3)]
    black = replace(seen(15, Kind.BLACK), strokes=(9, 9, -9, -9))
    memory.absorb(dict.fromkeys(left, black), left, left)
    memory.was_a_floor = True
    assert not memory.floor_has_gone
    memory.absorb(dict.fromkeys(left, seen(15, Kind.COVERED)), (), left)
    assert memory.floor_has_gone


def test_checks_that_the_finder_takes_for_tiles_hide_no_move(monkeypatch):
    table, each = Table({}), np.ones(25)
    centres = np.array([table.shoot.pixel(cell) for cell in Extent(Cell(0, 0), 5, 5)])
    checks = Marks(centres, table.shoot.tile_pixels * each, 0 * each, 0.9 * each, each > 0)
    with monkeypatch.context() as patched:
        patched.setattr(census, "find_marks", lambda *_: [checks])
        table.watcher = Watcher()
        table.after()
    assert faces(play(table, [1])) == faces_after(1)


def test_a_roomy_sheet_is_kept_though_two_of_its_tiles_happen_to_touch():
    grid = Grid.square((0, 0), 60, 0)
    sheet = Mock(grid=grid, memory=Mock(board=set(Extent(Cell(0, 0), 6, 5)), occupied={Cell(1, 1)}))
    first, second = (Spot(grid.to_picture((x, 1)), 40, 0, Laying(0, None)) for x in (1.15, 1.85))
    for columns, given_up in ((5, False), (6, True)):
        sheet.memory.printed = Extent(Cell(0, 0), columns, 5)
        assert is_cut_wrongly(sheet, [second], [first, second]) == given_up


@pytest.mark.parametrize(("columns", "step", "ignored"), [(8, 0.7, 1), (8, 1, 0), (5, 0.7, 0)])
def test_a_grid_is_a_cloth_if_the_tiles_on_it_lie_across_its_lines(columns, step, ignored):
    grid = Grid.square((0, 0), 60, 0)
    block = [Spot(grid.to_picture(np.multiply(c, step)), 42, 0) for c in Extent(Cell(0, 0), 3, 3)]
    assert is_ignored(grid, Extent(Cell(0, 0), columns, 5), block) == ignored


def test_a_cloth_with_the_stock_on_it_is_not_taken_for_the_board():
    table = Table({})
    table.spread_cloth(0, lined(1.7))
    for at in Extent(Cell(0, 0), 2, 2):
        table.put(at)
    table.watcher = Watcher()
    assert table.after().grid is None


@pytest.mark.parametrize("tiles", [1, 1.1, 1.25])
def test_no_part_of_a_cloth_that_is_ruled_all_over_is_a_board(tiles):
    table = Table({}, wide=True)
    table.spread_cloth(0, lined(tiles))
    table.watcher = Watcher()
    table.after()
    assert faces(play(table, range(1, 6))) == faces_after(5)
    assert not any(board.grid for board in table.seen)


def test_the_squares_around_a_new_tile_are_no_new_grid():
    thumbnail, each = Thumbnail(np.zeros((360, 480, 3), np.uint8)), np.ones(9)
    centres = 40.0 * np.array([*Extent(Cell(3, 3), 3, 3)])
    squares = Marks(centres, 40 * each, 0 * each, each, each < 0)
    for moved, count in (([], 9), ([Spot(centres[4], 40, 0)], 0)):
        assert census._newly_ruled(thumbnail, ~thumbnail.blank(), squares, moved) == count


def marking(monkeypatch, places, picture_now):
    """The finder has tiles at these places, in cells; and each reads as a tile in its own frame."""
    finding = board_reader.find_tiles

    def find_tiles(picture, grid, extent):
        found, each = finding(picture, grid, extent), np.ones(len(places))
        centres = found.window.to_cells(grid.to_picture(places))
        marks = Marks(centres, CELL_PIXELS * each, 0 * each, each, each > 0)
        return replace(found, marks=marks, places=np.array(places, float))

    def read_misfits(picture, tiles, *_):
        centres = map(tuple, tiles.window.to_picture(tiles.marks.centres))
        tile = replace(seen(15, Kind.WHITE, Kind.EMPTY), strokes=(9,) * 4, on_grid=False)
        read = {c: replace(tile, centre=at) for c, at in zip(tiles.cells, centres, strict=True)}
        return read if picture is picture_now else {}

    monkeypatch.setattr(board_reader, "find_tiles", find_tiles)
    monkeypatch.setattr(board_reader, "read_misfits", read_misfits)


@pytest.mark.parametrize("place", [(1, -0.45), (1, -0.55)])
def test_half_a_tile_and_half_a_check_are_no_other_tile(monkeypatch, place):
    table = Table({})
    play(table, [1, 2])
    tracker = table.watcher._choice.tracker
    reader, cells = tracker._reader, around(tracker.memory.occupied)
    look = table.watcher._gate.look()
    look = replace(look, picture=look.picture.copy())
    on_grid, grid = reader.read(look, cells, cells), reader.grid
    marking(monkeypatch, [(0, 0), place], look.picture)
    closer = reader.read_closer(look, on_grid, {Cell(1, 0), Cell(1, -1)}, cells)
    assert pieces_of(closer).keys() == tracker.memory.occupied == {Cell(0, 0), Cell(1, 0)}
    assert closer[Cell(1, 0)].on_grid and reader.grid is grid
