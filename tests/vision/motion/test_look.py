import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.synthetic.tables import terrazzo
from referee.pieces import Cell
from vision.motion.look import Look
from vision.motion.thumbnail import Thumbnail


def test_a_tile_just_under_the_rim_of_a_head_is_hidden_and_the_next_one_is_not():
    picture = np.zeros((400, 400, 3), np.uint8)
    thumbnail, grid = Thumbnail(picture), Grid.square((200, 200), 40, 0)
    head = thumbnail.blank()
    cv2.circle(head, (60, 116), 58, 255, -1)
    look = Look(picture, thumbnail, thumbnail, thumbnail, head, None, lambda: head, ())
    assert look.overhung(grid, [Cell(0, 0), Cell(0, 1)], deeply=True) == {Cell(0, 0)}


def test_a_cell_between_the_edges_of_a_hand_was_touched():
    picture = np.zeros((400, 400, 3), np.uint8)
    thumbnail, grid = Thumbnail(picture), Grid.square((200, 200), 40, 0)
    outline = thumbnail.blank()
    outline[:, 46:50] = outline[:, 70:74] = 255
    look = Look(picture, thumbnail, thumbnail, thumbnail, outline, None, thumbnail.blank, ())
    row = [Cell(column, 0) for column in range(-3, 4)]
    assert look.touched(grid, row) == set(row[2:5])


@pytest.mark.parametrize("seed", range(8))
def test_other_flecks_are_another_table_and_not_the_grain_of_the_camera(seed):
    tops = (terrazzo(np.random.default_rng([seed, each]), (600, 800), 90) for each in (0, 1))
    one, other = map(Thumbnail, tops)
    assert one.shows_another_table(other, one) and not one.shows_another_table(one, one)
