from dataclasses import replace
from unittest.mock import Mock

import pytest

from models.channels import Kind
from referee.pieces import Cell
from tests.vision.tiles.test_beliefs import seen
from vision.tiles.beliefs import Beliefs
from vision.tiles.cell_reading import SURE
from vision.tiles.leaning import allowing_for_pawns

PAWN = Cell(0, 0)


def doubted(lean, obscured=True):
    """Each neighbour that is no longer sure, with the sides on which it may have a stroke."""
    tile = replace(seen(Kind.BLACK, lead=12), strokes=(-9,) * 4, obscured=obscured)
    known = {cell: tile for _, cell in PAWN.neighbours()} | {PAWN: seen(Kind.THREE_PAWNS)}
    found = allowing_for_pawns(known, Mock(lean=lambda *_: lean), (600, 800))
    return {
        cell: {piece.strokes.letters for piece in each.odds if piece} - {""}
        for cell, each in found.items()
        if cell != PAWN and each.confidence < SURE
    }


@pytest.mark.parametrize(
    ("lean", "hidden"),
    [
        ((0.8, 0.1), {(1, 0): {"W"}}),
        ((-0.7, 0.7), {(-1, 0): {"E"}, (0, 1): {"S"}}),
        ((0.0, -0.9), {(0, -1): {"N"}}),
        ((0.1, 0.45), {(0, 1): {"S"}}),
        ((0.3, 0.3), {}),
    ],
)
def test_only_the_side_behind_a_leaning_pawn_is_in_doubt(lean, hidden):
    assert doubted(lean) == hidden


def test_a_tile_that_was_once_seen_clear_stays_known():
    assert doubted((0.8, 0.1), obscured=False) == {}


@pytest.mark.parametrize(("handled", "obscured"), [((), True), ([PAWN], False)])
def test_a_look_that_misses_a_dark_stack_is_no_clear_sight_of_the_next_tile(handled, obscured):
    memory, behind = Beliefs(), Cell(0, 1)
    memory.absorb({PAWN: seen(Kind.THREE_PAWNS), behind: seen(Kind.BLACK)}, (), ())
    memory.absorb({PAWN: seen(Kind.BLACK), behind: seen(Kind.BLACK)}, handled, ())
    assert memory.beliefs[behind].obscured == obscured


@pytest.mark.parametrize(
    ("lean", "sides"), [((0.3, 0.1), "NW"), ((0.2, -0.3), "SW"), ((0.1, 0), "")]
)
def test_a_stack_that_shows_on_the_next_tile_may_hide_two_of_its_sides(lean, sides):
    kinds = tuple({Kind.BLACK: 4, Kind.ONE_PAWN: 0}.get(kind, -20) for kind in Kind)
    tile = replace(seen(Kind.BLACK), kinds=kinds, strokes=(-9,) * 4, obscured=True)
    known = {PAWN: seen(Kind.THREE_PAWNS), Cell(1, 0): tile}
    found = allowing_for_pawns(known, Mock(lean=lambda *_: lean), (600, 800))[Cell(1, 0)]
    assert (
        "".join(side for side, logit in zip("NESW", found.strokes, strict=True) if logit > -9)
        == sides
    )
