from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Sides
from tests.vision.tiles.test_beliefs import EAST, NORTH, seen
from tests.vision.tiles.test_logos import ZIGZAG
from vision.tiles.faint_strokes import magnified

GRID = Grid.square((60, 108), 48, 0)
UNSURE, EXAMPLES = Cell(0, 0), [Cell(column, 0) for column in range(2, 8)]


def stroke(picture, cell):
    line = np.rint(GRID.to_picture(cell)).astype(int) + ZIGZAG
    cv2.polylines(picture, [line], False, (52,) * 3, 2)


def smear(picture, cell):
    x, y = np.rint(GRID.to_picture(cell)).astype(int).tolist()
    cv2.line(picture, (x + 12, y - 14), (x + 12, y + 14), (52,) * 3, 3)


def glare(picture, cell):
    x, y = np.rint(GRID.to_picture(cell)).astype(int).tolist()
    picture[y - 30 : y + 30, x - 30 : x + 30] = 120


def trace(picture, cell):
    line = np.rint(GRID.to_picture(cell)).astype(int) + ZIGZAG
    cv2.polylines(picture, [line], False, (41,) * 3, 2)


def read(mark, strokes, examples=EXAMPLES, kind=Kind.BLACK, others=None, noise=3):
    picture = np.full((170, 460, 3), 40, np.uint8)
    for cell in examples:
        stroke(picture, cell)
    mark(picture, UNSURE)
    picture = np.rint(np.random.default_rng(0).normal(picture, noise)).clip(0, 255).astype(np.uint8)
    tiles = dict.fromkeys(examples, seen(kind, EAST)) | {UNSURE: seen(Kind.BLACK, strokes)}
    tiles = {
        cell: replace(each, centre=tuple(GRID.to_picture(cell)))
        for cell, each in (tiles | (others or {})).items()
    }
    return (tiles | magnified(picture, GRID, tiles, [UNSURE]))[UNSURE]


@pytest.mark.parametrize(
    ("mark", "logit", "sides"), [(stroke, -1, Sides.N | Sides.E), (smear, 0.5, Sides.N)]
)
def test_a_side_in_doubt_has_a_stroke_if_it_is_like_those_of_the_other_tiles(mark, logit, sides):
    assert read(mark, (9, logit, -9, -9)).piece.strokes == sides


def test_a_mark_of_the_right_shape_but_far_too_faint_is_no_stroke():
    assert read(trace, (9, 0.5, -9, -9), noise=0.3).piece.strokes == Sides.N


def test_a_blank_is_surer_where_a_stroke_would_show_but_not_in_glare():
    unsure = (-9, -2, -9, -9)
    assert read(lambda *_: None, unsure).confidence > 0.98
    assert read(glare, unsure).strokes == unsure


def test_a_side_that_the_sun_has_burnt_out_is_in_more_doubt_and_not_less():
    def sun(picture, cell):
        x, y = np.rint(GRID.to_picture(cell)).astype(int).tolist()
        picture[y - 30 : y + 30, x - 10 : x + 40] = 255

    assert -3 < read(sun, (9, -3, -9, -9)).strokes[1] < 0


def test_a_tile_that_lies_askew_is_matched_in_its_own_frame():
    frame = Grid.square(GRID.to_picture(UNSURE), 48, np.radians(25))

    def askew(picture, _):
        line = frame.to_picture(np.multiply(ZIGZAG, (1, -1)) / 48)
        cv2.polylines(picture, [np.rint(line).astype(int)], False, (52,) * 3, 2)

    strokes = (9, -1, -9, -9)
    own = {UNSURE: replace(seen(Kind.BLACK, strokes), on_grid=False, frame=frame)}
    assert read(askew, strokes, others=own).piece.strokes == Sides.N | Sides.E


def east_of(mark, **options):
    return read(mark, (9, 0.5, -9, -9), noise=14, **options).strokes[1]


def test_a_noisy_stroke_is_surer_beside_one_example_or_many_than_alone():
    none, one, many = (east_of(stroke, examples=EXAMPLES[:count]) for count in (0, 1, 6))
    assert none + 0.5 < min(one, many)


def test_tiles_of_another_colour_count_for_less():
    assert east_of(stroke, kind=Kind.WHITE) < east_of(stroke)


def test_examples_take_nothing_from_a_tile_that_is_sure():
    assert read(smear, NORTH).strokes == NORTH
