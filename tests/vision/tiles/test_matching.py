from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Sides
from tests.vision.tiles.test_beliefs import EAST, NORTH, seen
from tests.vision.tiles.test_likeness import ZIGZAG
from vision.tiles.matching import matched

GRID = Grid.square((60, 108), 48, 0)
UNSURE, EXAMPLES = Cell(0, 0), [Cell(column, 0) for column in range(2, 8)]


def stroke(picture, cell):
    line = np.rint(GRID.to_picture(cell)).astype(int) + ZIGZAG
    cv2.polylines(picture, [line], False, (52,) * 3, 2)


def smear(picture, cell):
    x, y = np.rint(GRID.to_picture(cell)).astype(int).tolist()
    cv2.line(picture, (x + 12, y - 14), (x + 12, y + 14), (52,) * 3, 3)


def read(mark, strokes, examples=EXAMPLES, kind=Kind.BLACK, others=None):
    picture = np.full((170, 460, 3), 40, np.uint8)
    for cell in examples:
        stroke(picture, cell)
    mark(picture, UNSURE)
    picture = np.rint(np.random.default_rng(0).normal(picture, 3)).astype(np.uint8)
    tiles = dict.fromkeys(examples, seen(kind, EAST)) | {UNSURE: seen(Kind.BLACK, strokes)}
    tiles = {
        cell: replace(each, centre=tuple(GRID.to_picture(cell)))
        for cell, each in (tiles | (others or {})).items()
    }
    return (tiles | matched(picture, GRID, tiles, [UNSURE]))[UNSURE]


@pytest.mark.parametrize(
    ("mark", "logit", "sides"), [(stroke, -1, Sides.N | Sides.E), (smear, 0.5, Sides.N)]
)
def test_a_side_in_doubt_has_a_stroke_if_it_is_like_those_of_the_other_tiles(mark, logit, sides):
    assert read(mark, (9, logit, -9, -9)).piece.strokes == sides


def test_one_example_counts_for_less_than_many():
    one, many = (read(stroke, (9, 0, -9, -9), each).strokes[1] for each in (EXAMPLES[:1], EXAMPLES))
    assert 0 < one < many / 2


@pytest.mark.parametrize(
    ("strokes", "options"),
    [
        (NORTH, {}),
        ((9, 0.5, -9, -9), {"kind": Kind.WHITE}),
        ((9, 0.5, -9, -9), {"others": {Cell(0, 1): seen(Kind.ONE_PAWN)}}),
        ((-2, -2, -2, -2), {}),
    ],
    ids=["sure", "of another colour", "beside a pawn", "washed out"],
)
def test_examples_take_nothing_from_a_tile_that_they_cannot_speak_for(strokes, options):
    assert read(smear, strokes, **options).strokes == strokes
