import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.fitting import Marks, find_lattices, fit_grid
from calibration.grid import Grid
from calibration.realign import best_naming, nearest_naming
from referee.pieces import Cell

TILTED = Grid.from_corners([(140, 90), (520, 120), (600, 470), (60, 430)], 5, 5)
CELLS = [(column, row) for column in range(5) for row in range(5)]


def marks_on(grid, cells, noise=0.0):
    centres = grid.to_picture(cells) + np.random.default_rng(0).normal(0, noise, (len(cells), 2))
    angles = np.radians([grid.north(cell) for cell in cells])
    pitches = np.array([grid.pitch(cell) for cell in cells])
    return Marks(centres, pitches, angles, np.ones(len(cells)), np.ones(len(cells), bool))


def together(*marks):
    return Marks(
        *(np.concatenate(parts) for parts in zip(*(vars(m).values() for m in marks), strict=True))
    )


def test_rows_run_up_the_picture_and_columns_to_the_right():
    grid = Grid.square((100, 200), 50, 0)
    assert grid.to_picture([(1, 0), (0, 1)]).tolist() == [[150, 200], [100, 150]]
    assert (grid.pitch(), grid.north()) == (50, 0)
    assert Grid.square((0, 0), 50, np.pi / 2).north() == pytest.approx(90)


def test_corners_are_the_outer_corners_clockwise_from_the_top_left():
    assert TILTED.outline((0, 4))[0] == pytest.approx((140, 90))
    assert TILTED.outline((4, 0))[2] == pytest.approx((600, 470))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 3), st.integers(-4, 4), st.integers(-4, 4))
def test_renaming_moves_no_cell(turns, right, up):
    names = [Cell(*cell).turned(turns).shifted(right, up) for cell in CELLS]
    renamed = TILTED.renamed(turns, (right, up))
    assert renamed.to_picture(names) == pytest.approx(TILTED.to_picture(CELLS))
    naming = nearest_naming(TILTED, renamed, names)
    back = renamed.renamed(naming.quarter_turns, naming.shift)
    assert back.to_picture(CELLS) == pytest.approx(TILTED.to_picture(CELLS))


def test_two_grids_are_as_far_apart_as_their_farthest_cells():
    grid, wider = Grid.square((100, 200), 50, 0), Grid.square((100, 200), 55, 0)
    assert wider.farthest_from(grid, [(0, 0), (1, -3)]) == pytest.approx(0.3)


def test_a_grid_survives_the_log():
    again = Grid.from_numbers(TILTED.numbers)
    assert again.to_picture(CELLS) == pytest.approx(TILTED.to_picture(CELLS), abs=0.01)


@pytest.mark.parametrize("numbers", [[1.0] * 9, [1.0] * 8, [np.nan, *range(8)]])
def test_numbers_that_are_no_grid_are_refused(numbers):
    with pytest.raises(ValueError):
        Grid.from_numbers(numbers)


@pytest.mark.parametrize("cells", [CELLS, CELLS[:5], CELLS[:1], [(0, 0), (1, 0), (1, 1), (3, 1)]])
def test_any_number_of_tiles_makes_one_lattice(cells):
    marks = marks_on(TILTED, cells, noise=1.5)
    [lattice] = find_lattices(marks)
    assert len(set(map(tuple, lattice.cells))) == len(cells)
    assert np.abs(lattice.grid.to_cells(marks.centres[lattice.members]) - lattice.cells).max() < 0.1


@pytest.mark.parametrize(("place", "angle"), [((5.5, 2.5), 0), ((5, 2), 0.7)])
def test_a_tile_out_of_line_is_left_off_the_lattice(place, angle):
    stray = marks_on(Grid.square(TILTED.to_picture(place), TILTED.pitch(place), angle), [(0, 0)])
    board, loose = find_lattices(together(marks_on(TILTED, CELLS), stray))
    assert (len(board.members), loose.members.tolist()) == (25, [25])


def test_one_stray_centre_hardly_bends_the_fit():
    pixels = TILTED.to_picture(CELLS)
    pixels[0] += 40
    fitted = fit_grid(TILTED, CELLS, pixels, np.ones(25))
    assert np.abs(fitted.to_cells(TILTED.to_picture(CELLS)) - CELLS).max() < 0.03


def test_a_grid_half_a_cell_away_is_another_grid():
    assert nearest_naming(TILTED, TILTED.renamed(0, (0.5, 0)), CELLS) is None


def contents_by_turn(things):
    return [{cell.turned(turns): thing for cell, thing in things.items()} for turns in range(4)]


def test_a_board_that_was_turned_and_slid_keeps_its_names():
    before = {Cell(0, 0): "a", Cell(1, 0): "b", Cell(1, 1): "c", Cell(1, 2): "d"}
    now = {cell.turned(1).shifted(7, 3): thing for cell, thing in before.items()}
    naming = best_naming(TILTED, before, TILTED, contents_by_turn(now))
    assert {
        c.turned(naming.quarter_turns).shifted(*naming.shift): x for c, x in now.items()
    } == before


def test_a_symmetrical_board_is_taken_to_have_moved_as_little_as_it_can():
    ruled = dict.fromkeys(map(Cell._make, CELLS), "ruled")
    naming = best_naming(TILTED, ruled, TILTED.renamed(0, (0.4, 0.3)), contents_by_turn(ruled))
    assert (naming.quarter_turns, naming.shift) == (0, (0, 0))
