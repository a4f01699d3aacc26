import cv2
import numpy as np

from models.synthetic.redraw import TablePicture
from referee.pieces import Cell, Colour, Sides, Standing, Tile
from tests.rooms import clear_room


def test_a_table_that_is_redrawn_in_part_looks_like_one_drawn_whole():
    rng, room = clear_room((7, 7))
    tiles = {Cell(column, 3): [Tile(Colour.BLACK, Sides(column))] for column in range(7)}
    row = room.stage.lay(rng, tiles)
    pawn = room.stage.place(rng, Cell(3, 3), Standing(), 1)
    table = TablePicture(room.stage, room.sensor)
    before = table.of(row)
    table.of([*row, *pawn])
    after = table.of([*row[1:], *pawn])
    whole = TablePicture(room.stage, room.sensor).of([*row[1:], *pawn])
    assert np.mean(cv2.absdiff(before, whole) > 12) > 0.005
    assert np.mean(cv2.absdiff(after, whole) > 12) < 0.0002
