from dataclasses import replace

import pytest

from models.channels import Kind
from referee.pieces import Cell, Extent
from tests.vision.tiles.test_beliefs import seen
from vision.tiles.board_cells import printed_grid

GRID = Extent(Cell(0, 0), 5, 5)


@pytest.mark.parametrize("column", [4, 5])
def test_a_column_of_tiles_fills_the_edge_of_a_grid_or_lies_beside_it(column):
    ruled = dict.fromkeys(GRID, replace(seen(Kind.EMPTY), ruled=8))
    tiles = {Cell(column, row): seen(Kind.WHITE) for row in range(5)}
    assert printed_grid(ruled | tiles) == GRID
