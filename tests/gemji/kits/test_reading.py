"""From the PDFs, through scissors and a camera, to the shipped networks."""

import numpy as np
import pytest

from referee.pieces import Cell, Colour, Extent
from tests.printed_kits import cut_tiles, face_of, lay, photograph
from vision.still import read_picture


def dealt(seed, extent, count, colours):
    rng, tiles = np.random.default_rng(seed), cut_tiles()
    return {
        cell: np.rot90(tiles[index][rng.choice(colours)], rng.integers(4))
        for cell, index in zip(list(extent)[:count], rng.permutation(len(tiles)), strict=False)
    }


def reading(picture, true_grid):
    """The tiles read, under the true cell names whichever way up the reader named them."""
    still = read_picture(picture)
    assert still.grid is not None
    turns = round((still.grid.north() - true_grid.north()) / 90)
    return still, {
        Cell(*np.rint(true_grid.to_cells(still.grid.to_picture(cell))).astype(int).tolist()): (
            tile.turned(turns)
        )
        for cell, tile in still.board.pieces.items()
    }


@pytest.mark.parametrize(
    ("count", "camera"),
    [
        (1, {"tilt": 10, "turn": 200}),
        (13, {"tilt": 30, "turn": 25}),
        (22, {"tilt": 20, "turn": -100, "zoom": 0.33}),
    ],
)
def test_tiles_are_read_on_the_printed_grid(count, camera):
    cuttings = dealt(count, Extent(Cell(0, 0), 5, 5), count, colours=[0, 1])
    still, tiles = reading(*photograph(*lay(cuttings), **camera))
    assert tiles == {cell: face_of(cutting) for cell, cutting in cuttings.items()}
    if count < 20:
        assert (still.board.grid.columns, still.board.grid.rows) == (5, 5)


def test_a_maze_map_is_read_on_the_bare_table():
    cuttings = dealt(0, Extent(Cell(0, 0), 7, 7), 49, colours=[0])
    _, tiles = reading(*photograph(*lay(cuttings, on_grid=False), tilt=25, turn=12))
    assert tiles == {cell: face_of(cutting) for cell, cutting in cuttings.items()}
    assert {tile.colour for tile in tiles.values()} == {Colour.BLACK}
