from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from calibration.fitting import Marks
from calibration.grid import Grid
from models.channels import CELL_PIXELS, CHANGED, Kind
from models.synthetic.film import Shoot
from referee.pieces import Cell, Colour, Extent, Sides, Tile
from tests.rooms import made_clear
from tests.vision.tiles.test_weighing import seen
from tests.watched import RATE, Table
from vision.tiles import comparing, own_frames
from vision.tiles.cell_reader import read_cells
from vision.tiles.own_frames import Placed, snapped_grid
from vision.tiles.updating import Updater
from vision.watcher import Watcher

ROW = {
    Cell(0, 2): [Tile(Colour.BLACK, Sides.N | Sides.E)],
    Cell(1, 2): [Tile(Colour.WHITE, Sides.W)],
    Cell(2, 2): [Tile(Colour.BLACK, Sides.S | Sides.E)],
    Cell(3, 2): [Tile(Colour.WHITE, Sides.W | Sides.N | Sides.E)],
    Cell(3, 3): [Tile(Colour.BLACK, Sides.S)],
}


def play_all(table):
    for count in range(1, len(ROW) + 1):
        board = table.play((table.north, table.south)[count % 2], dict(list(ROW.items())[:count]))
    return board


def is_the_row(board):
    """Under any names for the cells."""
    for turns in range(4):
        turned = {cell.turned(turns): tile.turned(turns) for cell, tile in board.pieces.items()}
        column, row = min(turned)
        if {cell.shifted(-column, 2 - row): [tile] for cell, tile in turned.items()} == ROW:
            return True
    return False


@pytest.mark.parametrize("width", [0.6, 0.75])
def test_small_tiles_may_lie_anyhow_in_their_cells(width):
    table, rng = Table({}, printed=True, width=width), np.random.default_rng(0)
    table.shoot.carelessly = lambda slab: replace(
        slab,
        at=tuple(slab.at + rng.uniform(-1, 1, 2) * (1 - width) / 3),
        angle=np.radians(rng.choice([-18, 18])),
    )
    board = play_all(table)
    assert is_the_row(board) and board.grid == table.first.grid


@pytest.mark.parametrize("width", [0.7, 0.8])
def test_tiles_that_snap_together_leave_a_grid_that_is_too_large(width):
    table = Table({}, printed=True, width=width)
    table.shoot.pose[:2] = [[width * 1.02, 0, 0], [0, width * 1.02, 2 * (1 - width * 1.02)]]
    board = play_all(table)
    assert is_the_row(board) and (board.grid, board.layout) == (None, 0)


def test_a_tile_keeps_its_cell_though_the_next_snaps_on_nearer_to_the_middle_of_one():
    table = Table({}, printed=True, width=0.7)
    table.shoot.pose[:2] = [[0.714, 0, 1.57], [0, 0.714, 2 * 0.286]]
    first = table.play(table.south, {Cell(0, 2): ROW[Cell(0, 2)]})
    both = table.play(table.north, dict(list(ROW.items())[:2]))
    assert len(both.pieces) == 2 and first.pieces.items() < both.pieces.items()


def test_white_tiles_are_seen_across_the_lines_of_white_paper():
    table = Table({}, printed=True, width=0.75)
    stage = made_clear(table.room, finish="groove").stage
    bodies = {**stage.design.bodies, Colour.WHITE: np.full(3, 205.0)}
    design = replace(stage.design, bodies=bodies, inks=bodies)
    stage = replace(stage, design=design, mat=replace(stage.mat, picture=255 - stage.mat.picture))
    table.shoot = Shoot(np.random.default_rng(0), stage, table.room.sensor, RATE)
    table.watcher = Watcher()
    table.after()
    table.shoot.pose[:2] = [[0.765, 0, 0], [0, 0.765, 0.47]]
    assert is_the_row(play_all(table))


def test_a_crooked_first_tile_does_not_skew_the_rest():
    table, angles = Table({}), iter([np.radians(18)])
    table.shoot.carelessly = lambda slab: replace(slab, angle=next(angles, 0))
    assert is_the_row(play_all(table))


@pytest.mark.parametrize(("rival", "counts"), [(Kind.BLACK, True), (Kind.EMPTY, False)])
def test_a_doubt_about_its_colour_is_no_doubt_that_a_tile_is_there(rival, counts):
    assert seen(1, Kind.WHITE, rival).surely_flat == counts


@pytest.mark.parametrize(("pitch", "snapped"), [(0.8, True), (0.95, False)])
@pytest.mark.parametrize("count", [2, 3])
def test_a_few_small_tiles_that_hold_together_have_their_own_grid_before_they_cross_a_line(
    pitch, snapped, count
):
    places = np.array([(0, 0), (1, 0), (1, 1)])[:count] * pitch + np.array([0.25, 0])
    same = np.ones(len(places))
    marks = Marks(places * CELL_PIXELS, same * pitch * CELL_PIXELS, 0 * same, same, same > 0)
    grid = Grid(np.diag([CELL_PIXELS, CELL_PIXELS, 1.0]))
    assert (snapped_grid(grid, Placed(Grid(np.eye(3)), marks, places)) is not None) == snapped


def test_tiles_are_too_small_for_their_cells_if_they_lie_that_close_whatever_their_measured_width():
    places, same = np.array([(0, 0), (0, 0.85), (0.8, 0)]), np.ones(3)
    marks = Marks(places * CELL_PIXELS, same * 0.92 * CELL_PIXELS, 0 * same, same, same > 0)
    grid = Grid(np.diag([CELL_PIXELS, CELL_PIXELS, 1.0]))
    assert snapped_grid(grid, Placed(Grid(np.eye(3)), marks, places)) is not None


def test_a_tile_across_the_lines_is_found_though_the_comparison_hardly_shows_it(monkeypatch):
    table, compare = Table({}, printed=True, width=0.75), comparing.compare_and_sift
    table.shoot.pose[:2] = [[0.765, 0, 0], [0, 0.765, 0.47]]
    tiles = list(ROW.items())
    table.play(table.south, dict(tiles[:1])), table.play(table.north, dict(tiles[:2]))

    def faintly(*windows, sift):
        answers, sifted = compare(*windows, sift=False)
        answers[CHANGED] = np.minimum(answers[CHANGED], -2)
        return answers, sifted

    monkeypatch.setattr(comparing, "compare_and_sift", faintly)
    assert len(table.play(table.south, dict(tiles[:3])).pieces) == 3


def test_four_small_marks_in_one_cell_are_no_tiles_but_one_is(monkeypatch):
    centres = np.array([(28, 28), (52, 28), (28, 52), (52, 52), (88, 40)], float)
    marks = Marks(centres, np.full(5, 24.0), np.zeros(5), np.ones(5), np.ones(5, bool))
    monkeypatch.setattr(own_frames, "marks_at", lambda *_: marks)
    picture, grid = np.zeros((200, 200, 3), np.uint8), Grid.square((100, 100), 48, 0)
    assert own_frames.find_tiles(picture, grid, Extent(Cell(0, 0), 2, 1)).cells == [Cell(1, 0)]


def snapping(width, first, **options):
    table = Table({}, printed=(5, 5), width=width, **options)
    table.shoot.pose[:2] = [[width, 0, first * (1 - width)], [0, width, 2 * (1 - width)]]
    return table


def test_tiles_that_leave_the_grid_are_weighed_by_comparisons_of_their_new_cells(monkeypatch):
    table, row, grids = snapping(0.74, first=2), {}, {}
    compare, update = Updater.compare, Updater.update

    def noting_the_grid(updater, look, grid, cells):
        found = compare(updater, look, grid, cells)
        grids.update(dict.fromkeys(map(id, found.values()), grid))
        return found

    def checking_the_grid(updater, look, grid, readings, compared, changed):
        for cell, each in compared.items():
            assert np.abs(grid.to_cells(grids[id(each)].to_picture(cell)) - cell).max() < 0.25
        return update(updater, look, grid, readings, compared, changed)

    monkeypatch.setattr(Updater, "compare", noting_the_grid)
    monkeypatch.setattr(Updater, "update", checking_the_grid)
    for column, (tile,) in zip((2, 1, 0), ROW.values(), strict=False):
        row[Cell(column, 2)] = [tile]
        board = table.play((table.north, table.south)[column % 2], row)
    assert len(board.pieces) == 3 and board.grid is None


def test_a_stock_beside_the_grid_does_not_keep_the_tiles_to_its_lines():
    stock = [(column, row) for column in (5, 6) for row in range(4)]
    table = snapping(0.75, first=0, wide=True, spares=stock)
    memory = table.watcher._memory
    corner = min(memory.printed)
    lying = read_cells(next(table.shoot.wait(1)), table.watcher.grid, Extent(corner, 7, 5))
    memory.absorb(lying, lying, lying)
    assert len(memory.occupied) == len(stock)
    assert play_all(table).grid is None


@pytest.mark.parametrize("taught", [False, True])
def test_a_first_tile_keeps_its_size_though_the_finder_then_sees_only_a_part_of_it(
    monkeypatch, taught
):
    lesson = Mock(read=Mock(side_effect=lambda window, reader: reader(window))) if taught else None
    table = Table({Cell(2, 2): ROW[Cell(0, 2)]})
    frame = Grid.square(table.shoot.pixel((2, 2)), table.shoot.tile_pixels, 0)
    part = Marks(np.array([(98.0, 98)]), np.array([26.0]), np.zeros(1), np.ones(1), np.ones(1) > 0)
    monkeypatch.setattr(own_frames, "marks_at", lambda *_: part)
    assert own_frames.truer_frame(next(table.shoot.wait(1)), frame, lesson) is frame
    assert not taught or lesson.read.called


def test_a_doubtful_tile_that_the_finder_takes_to_be_nearly_square_is_measured_again():
    table, cell = Table({}, printed=(5, 5), width=0.7), Cell(0, 0)
    table.shoot.carelessly = lambda slab: replace(slab, angle=np.radians(22))
    table.shoot.lay({Cell(2, 2): ROW[Cell(0, 2)]})
    pitch = table.watcher.grid.pitch(cell)
    grid = Grid.square(table.shoot.pixel((2, 2)), pitch / CELL_PIXELS, 0)
    marks = Marks(np.zeros((1, 2)), np.array([0.88 * CELL_PIXELS]), np.zeros(1), *np.ones((2, 1)))
    tiles, doubtful = Placed(grid, marks, np.zeros((1, 2))), {cell: seen(-1)}
    read = own_frames.read_misfits(next(table.shoot.wait(1)), tiles, doubtful, None, printed=True)
    assert len(read[cell].piece.strokes) == 2 and read[cell].confidence > 0.95
