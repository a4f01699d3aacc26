from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import BLANK, Cell, Sides
from tests.vision.tiles.test_beliefs import EAST, seen
from vision.lesson.model import Lesson, StrokeJudge
from vision.tiles.faint_strokes import magnified

GRID = Grid.square((60, 60), 48, 0)
PLAIN, UNSURE = Cell(0, 0), Cell(1, 0)
ZIGZAG = np.array([(0, 0), (4, -4), (9, 4), (14, -4), (19, 4)])


def zigzags(picture):
    cv2.polylines(
        picture, [np.add((108, 60), way * ZIGZAG) for way in (1, -1)], False, (220,) * 3, 3
    )


def logo(picture):
    cv2.putText(picture, "GEMJI", (89, 64), cv2.FONT_HERSHEY_SIMPLEX, 0.42, (220,) * 3)


def two_tiles(mark):
    picture = np.full((120, 170, 3), 40, np.uint8)
    cv2.polylines(picture, [np.add((60, 60), ZIGZAG)], False, (220,) * 3, 3)
    mark(picture)
    tiles = {PLAIN: seen(Kind.BLACK, EAST), UNSURE: seen(Kind.BLACK, (-12, -2, -12, -2))}
    tiles = {c: replace(each, centre=tuple(GRID.to_picture(c))) for c, each in tiles.items()}
    return picture, tiles


@pytest.mark.parametrize(("mark", "strokes"), [(zigzags, [Sides.E | Sides.W]), (logo, [BLANK])])
def test_a_line_across_a_tile_is_two_strokes_if_it_is_like_the_other_tiles(mark, strokes):
    picture, tiles = two_tiles(mark)
    closer = magnified(picture, GRID, tiles, tiles)
    assert [each.piece.strokes for each in closer.values()] == strokes


@pytest.mark.parametrize(("mark", "strokes"), [(zigzags, [Sides.E | Sides.W]), (logo, [BLANK])])
def test_so_it_is_on_a_set_whose_colours_were_taught(mark, strokes):
    picture, tiles = two_tiles(mark)
    picture[..., 1:] = np.random.default_rng(0).integers(256, size=(*picture.shape[:2], 2))
    by_its_blue = Lesson(np.array([(1, 0, 0)] * 3, np.float32), None)
    closer = magnified(picture, GRID, tiles, tiles, by_its_blue)
    assert [each.piece.strokes for each in closer.values()] == strokes


def test_strokes_that_were_taught_stay_as_they_were_judged():
    picture, tiles = two_tiles(zigzags)
    lesson = Lesson(np.eye(3, dtype=np.float32), StrokeJudge(np.zeros((2, 1)), np.zeros(2)))
    assert magnified(picture, GRID, tiles, tiles, lesson) == {}
