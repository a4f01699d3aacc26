"""A pad or a mug on the game, which reads as bare table."""

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Extent
from tests.vision.tiles.test_beliefs import seen
from vision.tiles.beliefs import Beliefs
from vision.tiles.flat_things import FlatThings

GRID = Grid.square(np.array([200.0, 200.0]), 40, 0)
TABLE, TILE, PAD = (60, 120, 170), (230, 230, 230), (30, 30, 30)
TILES = {Cell(0, 0), Cell(1, 0)}
WIDER = set(Extent(Cell(0, 0), 2, 2))


def picture(colour, cells, light=1.0):
    shown = np.full((400, 400, 3), TABLE, np.uint8)
    for x, y in GRID.to_picture(list(cells)).astype(int) if cells else ():
        shown[y - 20 : y + 20, x - 20 : x + 20] = colour
    return (shown * light).astype(np.uint8)


def hidden_in(shown, odd=()):
    memory, things = Beliefs(), FlatThings()
    memory.absorb(dict.fromkeys(TILES, seen(Kind.WHITE)), TILES, TILES)
    things.note_clear(picture(TILE, TILES))
    return things.over(shown, GRID, memory, dict.fromkeys(WIDER, seen(Kind.EMPTY)), odd)


@pytest.mark.parametrize("light", [1.0, 0.5])
def test_tiles_are_hidden_if_the_table_beside_them_is_too(light):
    assert hidden_in(picture(PAD, WIDER, light)) == TILES


@pytest.mark.parametrize("light", [1.0, 0.5])
def test_they_have_gone_if_the_table_shows_in_whatever_light(light):
    assert not hidden_in(picture(PAD, (), light))


def test_a_stain_that_they_lay_on_is_no_pad():
    assert not hidden_in(picture(PAD, TILES))


@pytest.mark.parametrize(("colour", "hidden"), [(PAD, TILES), (TABLE, set())])
def test_an_odd_outline_in_no_colour_of_the_tables_is_a_toy_on_them(colour, hidden):
    assert hidden_in(picture(colour, TILES), odd=TILES) == hidden


@pytest.mark.parametrize(("count", "odd", "hidden"), [(1, True, 1), (1, False, 0), (2, True, 0)])
def test_on_a_map_it_takes_an_odd_outline_and_one_tile_alone(count, odd, hidden):
    memory, things, floor = Beliefs(), FlatThings(), set(Extent(Cell(-3, -3), 7, 7))
    tiles = dict.fromkeys(floor, seen(Kind.BLACK)) | {Cell(3, 3): seen(Kind.ONE_PAWN)}
    memory.absorb(tiles, floor, floor)
    things.note_clear(picture(PAD, floor))
    gone = dict.fromkeys([Cell(-3, -3), Cell(-3, -2)][:count], seen(Kind.EMPTY))
    shown = picture((200, 60, 40), gone)
    assert memory.is_floor
    assert len(things.over(shown, GRID, memory, gone, gone if odd else ())) == hidden


def test_nor_does_a_mug_beside_them_hide_that_they_have_gone():
    assert not hidden_in(picture(PAD, WIDER - TILES))
