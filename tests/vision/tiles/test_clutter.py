"""Toys and snacks on the board."""

from functools import partial

import numpy as np
import pytest

from models.synthetic.cutouts import DRAFT_PITCH
from models.synthetic.film import Stop
from models.synthetic.paint import disc, fill
from models.synthetic.props import prop
from referee.pieces import BLANK, Cell, Colour, Extent, Sides, Standing, Tile
from tests.watched import Table

BLACK, WHITE = Tile(Colour.BLACK, Sides.N | Sides.S), Tile(Colour.WHITE, Sides.N)
GAME = {Cell(2, 2): (BLACK,), Cell(2, 1): (WHITE,)}
MAP = dict.fromkeys(Extent(Cell(-1, -1), 7, 7), (BLACK,)) | {Cell(0, 0): (BLACK, Standing(3))}
THERE = Cell(3, 2)


def chocolate(picture, at):
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.46 * DRAFT_PITCH
    fill(picture, at + square, (20, 40, 85))


def red_sweet(picture, at):
    disc(picture, at, 0.33 * DRAFT_PITCH, (40, 40, 220))
    disc(picture, at - 2, 2, (245, 245, 245))


def left_on(table, paint):
    shoot = table.shoot
    (across, down) = shoot.pixel((4, 2)) - shoot.pixel(THERE)
    put = partial(shoot.props.setdefault, prop(paint), (*THERE, np.arctan2(down, across)))
    return table.after(shoot.visit(table.south, [Stop(THERE, 0.3, put)]))


@pytest.mark.parametrize("paint", [chocolate, red_sweet])
def test_a_snack_is_no_tile(paint):
    table = Table(GAME, printed=(5, 5))
    board = left_on(table, paint)
    assert len(board.pieces) == 2 and (board.pieces, board.doubts) == (table.first.pieces, {})


@pytest.mark.parametrize("paint", [chocolate, red_sweet])
def test_nor_is_it_a_pawn_or_another_tile_of_the_map(paint):
    table = Table(MAP, wide=True)
    assert len(table.first.pieces | table.first.doubts) == len(MAP)
    board = left_on(table, paint)
    assert board.pieces.items() <= table.first.pieces.items() and not board.changed


def test_the_first_white_tile_is_no_clutter_though_it_is_blank_and_the_lamp_is_warm():
    blacks = {Cell(2, 2): (BLACK,), Cell(2, 1): (BLACK,)}
    table = Table(blacks, printed=(5, 5))
    table.shoot.effects.append(lambda picture, *_: (picture * [0.55, 0.8, 1]).astype(np.uint8))
    table.after()
    board = table.play(table.south, blacks | {THERE: (Tile(Colour.WHITE, BLANK),)})
    assert Tile(Colour.WHITE, BLANK) in board.pieces.values()
