from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from referee.pieces import Cell, Colour, Sides, Tile
from tests.watched import Table
from vision.tiles.edges import frame_by_edges

HERE, FACE = Cell(2, 2), Sides.N | Sides.E


def lying(width, degrees, colour=Colour.BLACK):
    table = Table({}, printed=(5, 5), width=width)
    table.shoot.carelessly = lambda slab: replace(slab, angle=np.radians(degrees))
    table.play(table.south, {HERE: [Tile(colour, FACE)]})
    return table


def measured(table, roomy):
    stage = table.shoot.stage
    grid = Grid(stage.view.plane(stage.design.thickness * stage.tile_width))
    return grid, frame_by_edges(next(table.shoot.wait(1)), grid, grid.to_picture(HERE), roomy)


@pytest.mark.parametrize(("width", "degrees"), [(0.58, -20), (0.65, 9), (0.74, 22), (0.7, 0)])
def test_a_loose_tile_is_measured_by_its_edges(width, degrees):
    grid, frame = measured(lying(width, degrees), roomy=True)
    east, north = grid.to_cells(frame.to_picture((1, 0))) - HERE
    assert np.hypot(east, north) == pytest.approx(width / 0.95, rel=0.09)
    assert np.degrees(np.arctan2(north, east)) == pytest.approx(degrees, abs=5)


def test_a_tile_that_fills_its_cell_needs_no_frame():
    assert measured(lying(0.92, 0), roomy=False)[1] is None


def test_loose_tiles_are_read_in_their_own_frames_however_plain_they_seem_on_the_grid():
    table = lying(0.62, 12, Colour.WHITE)
    piles = {HERE: [Tile(Colour.WHITE, FACE)], Cell(3, 2): [Tile(Colour.BLACK, FACE)]}
    assert [len(tile.strokes) for tile in table.play(table.north, piles).pieces.values()] == [2, 2]
    memory = table.watcher._memory
    assert all(memory.beliefs[cell].frame for cell in memory.occupied)
