"""Everybody draws from a heap, and uncovers tiles in it. None of those is a move."""

from dataclasses import replace

import numpy as np
import pytest

from referee.pieces import Cell
from tests.vision.tiles.test_between_games import put_down
from tests.vision.tiles.test_board_choice import MOVES, faces, faces_after, play, played
from tests.watched import Table
from vision.tiles import claims
from vision.tiles.heaps import lies_in_a_heap
from vision.tiles.spots import Laying, Spot


def strew(table, *places):
    for at, angle in zip(places, (0.6, -0.6, 0.9), strict=False):
        table.put(at)
        table.shoot.spares[-1] = replace(table.shoot.spares[-1], angle=angle)


@pytest.mark.parametrize(("askew", "heap"), [(0, False), (1, False), (2, True)])
def test_a_tile_lies_in_a_heap_if_two_near_it_are_out_of_line(askew, heap):
    table = Table(played(3))
    strew(table, *[(0.7, 2.4), (1.6, 0.6)][:askew])
    shoot = table.shoot
    north = shoot.pixel((2, 3)) - shoot.pixel((2, 2))
    spot = Spot(shoot.pixel((2, 2)), shoot.tile_pixels, np.arctan2(north[0], -north[1]))
    assert lies_in_a_heap(next(shoot.wait(1)), spot, None) == heap


def test_what_two_people_uncover_among_old_tiles_is_spare_and_ousts_nothing():
    tiles = {Cell(0, 0): None, Cell(1, 0): None}
    tiles |= {Cell(n, 1): Laying(n, None, 180.0 * n, in_a_heap=True) for n in range(3)}
    assert claims.are_spare(tiles, [])
    assert claims.claim_by_play(tiles, np.inf) <= claims.FIRST_MOVE


def test_a_game_beside_a_heap_begins_with_its_second_move():
    table = Table({}, wide=True)
    strew(table, (0.5, 2.4), (1.4, 0.4), (0, 1))
    table.after()
    assert play(table, [1]).spare
    board = play(table, [2])
    assert not board.spare and faces(board) == faces_after(2)


def test_a_block_that_an_arm_tips_out_is_spare():
    table = Table({}, wide=True)
    board = put_down(table, table.south, [(column, row) for column in (1, 2, 3) for row in (1, 2)])
    assert len(board.pieces) == 6 and board.spare


def test_a_game_that_was_under_way_is_no_heap_and_is_proven_by_play():
    lying = {Cell(*at): [MOVES[2][1]] for at in ((2, 1), (1, 1), (1, 2), (1, 3), (2, 3), (0, 2))}
    table = Table(lying, wide=True)
    for move in (1, 2, 3, 4):
        before = table.play((table.north, table.south)[move % 2], lying | played(move))
    after = put_down(table, table.south, [(8, 2)])
    assert not before.spare and (after.layout, after.pieces) == (before.layout, before.pieces)
