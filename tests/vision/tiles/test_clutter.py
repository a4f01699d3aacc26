"""Toys and snacks on the board."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from models.channels import Kind
from models.synthetic.cutouts import DRAFT_PITCH
from models.synthetic.film import Stop
from models.synthetic.mats import SQUARE
from models.synthetic.paint import disc, fill
from models.synthetic.props import prop
from referee.pieces import BLANK, Cell, Colour, Extent, Sides, Standing, Tile
from tests.vision.tiles import test_weighing
from tests.vision.tiles.test_beliefs import seen
from tests.watched import Table
from vision.tiles.beliefs import Beliefs
from vision.tiles.clutter import oddly_shaped
from vision.tiles.comparing import Comparison

BLACK, WHITE = Tile(Colour.BLACK, Sides.N | Sides.S), Tile(Colour.WHITE, Sides.N)
GAME = {Cell(2, 2): (BLACK,), Cell(2, 1): (WHITE,)}
MAP = dict.fromkeys(Extent(Cell(-1, -1), 7, 7), (BLACK,)) | {Cell(0, 0): (BLACK, Standing(3))}
THERE = Cell(3, 2)


def chocolate(picture, at):
    fill(picture, at + SQUARE * 0.92 * DRAFT_PITCH, (20, 40, 85))


def red_sweet(picture, at):
    disc(picture, at, 0.33 * DRAFT_PITCH, (40, 40, 220))
    disc(picture, at - 2, 2, (245, 245, 245))


def white_eraser(picture, at):
    fill(picture, at + SQUARE * (1.8, 0.7) * DRAFT_PITCH, (235, 235, 235))


def black_lid(picture, at):
    disc(picture, at, 0.6 * DRAFT_PITCH, (30, 30, 30))


def left_on(table, paint, where=THERE):
    shoot = table.shoot
    (across, down) = shoot.pixel((4, 2)) - shoot.pixel(THERE)
    put = partial(shoot.props.setdefault, prop(paint), (*where, np.arctan2(down, across)))
    return table.after(shoot.visit(table.south, [Stop(where, 0.3, put)]))


def taken_off(table, where):
    return table.after(table.shoot.visit(table.south, [Stop(where, 0.3, table.shoot.props.clear)]))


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


@pytest.mark.parametrize("paint", [white_eraser, black_lid])
@pytest.mark.parametrize(("stacks", "where"), [(GAME, THERE), (GAME, Cell(2, 2)), (MAP, THERE)])
def test_a_thing_in_the_tiles_own_colours_covers_its_cell_until_it_goes(paint, stacks, where):
    table = Table(stacks, wide=True) if stacks is MAP else Table(stacks, printed=(5, 5))
    board, before = left_on(table, paint, where), table.first.pieces
    assert board.covered and not board.doubts.keys() - table.first.doubts.keys()
    assert board.pieces == {cell: before[cell] for cell in before.keys() - board.covered}
    board = taken_off(table, where)
    assert (board.pieces, board.covered) == (before, frozenset())


def test_play_goes_on_beside_a_toy():
    table = Table(GAME, printed=(5, 5))
    left_on(table, black_lid)
    board = table.play(table.north, GAME | {Cell(2, 3): (Tile(Colour.WHITE, Sides.S),)})
    assert len(board.pieces) == 3 and not board.doubts


def holding(*kinds):
    memory, sightings = Beliefs(), {Cell(-at, 0): seen(kind) for at, kind in enumerate(kinds)}
    memory.absorb(sightings, sightings, sightings)
    return memory


@pytest.mark.parametrize(("tiles", "side", "hidden"), [(2, 4, 16), (2, 7, 0), (1, 4, 0)])
def test_no_thing_is_as_large_as_a_map_or_comes_before_the_second_tile(tiles, side, hidden):
    cells = list(Extent(Cell(0, 0), side, side))
    cover = Comparison(9, (), no_piece=9)
    readings, compared = dict.fromkeys(cells, seen(Kind.WHITE)), dict.fromkeys(cells, cover)
    assert len(oddly_shaped(holding(*[Kind.BLACK] * tiles), readings, compared, ())) == hidden


@pytest.mark.parametrize("lifted", [False, True])
def test_an_odd_outline_is_a_pawns_if_one_has_just_been_lifted(lifted):
    memory, start = holding(Kind.ONE_PAWN, Kind.BLACK), Cell(0, 0)
    odd = Comparison(9, (), no_piece=2)
    compared = {THERE: odd, start: Comparison(9 if lifted else -9, ())}
    found = oddly_shaped(memory, {THERE: seen(Kind.ONE_PAWN)}, compared, ())
    assert found == (set() if lifted else {THERE})


@pytest.mark.parametrize(("landings", "hidden"), [(1, set()), (2, {THERE})])
def test_the_only_thing_that_comes_to_stand_as_a_pawn_leaves_is_that_pawn(landings, hidden):
    memory, start, other = holding(Kind.ONE_PAWN, Kind.BLACK), Cell(0, 0), Cell(9, 9)
    bared = replace(seen(Kind.BLACK), strokes=(9, -9, 9, -9))
    readings = {start: bared, THERE: seen(Kind.ONE_PAWN), other: seen(Kind.ONE_PAWN)}
    compared = {start: Comparison(9, ()), THERE: Comparison(9, (), no_piece=7)}
    compared |= {other: Comparison(9, ())} if landings > 1 else {}
    assert oddly_shaped(memory, readings, compared, ()) == hidden


@pytest.mark.parametrize(
    ("change", "read", "next_door", "hidden"),
    [
        (-5, Kind.BLACK, Kind.ONE_PAWN, False),
        (5, Kind.BLACK, Kind.ONE_PAWN, True),
        (-5, Kind.WHITE, Kind.ONE_PAWN, True),
        (-5, Kind.BLACK, Kind.WHITE, True),
    ],
)
def test_a_pawn_that_leans_over_a_tile_leaves_no_thing_on_it(change, read, next_door, hidden):
    memory, cell = holding(Kind.BLACK, Kind.BLACK), Cell(0, 0)
    odd = Comparison(change, (), no_piece=5)
    readings = {cell: seen(read), Cell(-1, 0): seen(next_door)}
    assert bool(oddly_shaped(memory, readings, {cell: odd}, ())) == hidden


@pytest.mark.parametrize(
    ("stacks", "cell", "hidden"),
    [(0, Cell(0, 0), False), (1, Cell(0, 0), False), (2, Cell(0, 0), True), (1, Cell(-9, 0), True)],
)
def test_an_odd_outline_on_a_corner_is_a_stacks_until_a_map_has_both(stacks, cell, hidden):
    memory = holding(*[Kind.BLACK] * 40, *[Kind.THREE_PAWNS] * stacks)
    odd = Comparison(9, (), no_piece=2)
    assert bool(oddly_shaped(memory, {cell: seen(Kind.THREE_PAWNS)}, {cell: odd}, ())) == hidden


@pytest.mark.parametrize(("no_piece", "hidden"), [(5, True), (2, False)])
def test_what_only_the_comparer_sees_come_may_be_a_marble(no_piece, hidden):
    memory, come = (
        holding(Kind.BLACK, Kind.BLACK),
        replace(test_weighing.compared(8), no_piece=no_piece),
    )
    assert bool(oddly_shaped(memory, {THERE: seen(Kind.EMPTY)}, {THERE: come}, ())) == hidden


@pytest.mark.parametrize(
    ("named", "count", "hidden"), [(Kind.ONE_PAWN, 1, 1), (Kind.EMPTY, 1, 0), (Kind.ONE_PAWN, 3, 0)]
)
def test_a_toy_on_the_edge_of_a_map_is_no_tile_taken_from_it(named, count, hidden):
    memory, tiles = Beliefs(), dict.fromkeys(Extent(Cell(0, 0), 7, 7), seen(Kind.BLACK))
    tiles |= dict.fromkeys([Cell(0, 6), Cell(6, 0)], seen(Kind.THREE_PAWNS))
    memory.absorb(tiles, tiles, tiles)
    cells = [Cell(0, row) for row in range(2, 2 + count)]
    odd = dict.fromkeys(cells, replace(test_weighing.compared(8, named), no_piece=7))
    assert len(oddly_shaped(memory, dict.fromkeys(cells, seen(Kind.EMPTY)), odd, ())) == hidden


def test_a_toy_holds_up_no_look_as_a_hand_does():
    table = Table(GAME, printed=(5, 5))
    put = partial(table.shoot.props.setdefault, prop(white_eraser), (*THERE, 0))
    table.seen.clear()
    table.after(table.shoot.visit(table.south, [Stop(THERE, 0.3, put)]), seconds=0.5)
    assert table.seen and table.seen[-1].covered


def test_a_faint_tile_is_no_thing_while_the_sifter_takes_it_for_a_piece():
    faint, memory = seen(Kind.BLACK, lead=1), holding(Kind.BLACK, Kind.BLACK)
    assert not oddly_shaped(memory, {THERE: faint}, {THERE: Comparison(8, (), no_piece=-1.5)}, ())


def test_the_first_white_tile_is_no_clutter_though_it_is_blank_and_the_lamp_is_warm():
    blacks = {Cell(2, 2): (BLACK,), Cell(2, 1): (BLACK,)}
    table = Table(blacks, printed=(5, 5))
    table.shoot.effects.append(lambda picture, *_: (picture * [0.55, 0.8, 1]).astype(np.uint8))
    table.after()
    board = table.play(table.south, blacks | {THERE: (Tile(Colour.WHITE, BLANK),)})
    assert Tile(Colour.WHITE, BLANK) in board.pieces.values()


def test_the_cloth_that_a_tile_has_uncovered_is_no_thing_however_odd():
    memory, cell, odd = holding(Kind.BLACK, Kind.BLACK), Cell(0, 0), Comparison(9, (), no_piece=9)
    assert not oddly_shaped(memory, {cell: seen(Kind.EMPTY)}, {cell: odd}, [cell])
    assert oddly_shaped(memory, {cell: seen(Kind.WHITE)}, {cell: odd}, ()) == {cell}


def test_a_tile_that_a_lingering_hand_lays_beside_a_toy_is_seen_once_the_hand_goes():
    table, stacks = Table(GAME, printed=(5, 5)), GAME | {Cell(2, 3): (Tile(Colour.WHITE, Sides.S),)}
    left_on(table, black_lid)
    stop = Stop((2, 3.6), 2.5, lambda: table.shoot.lay(stacks))
    assert len(table.after(table.shoot.visit(table.north, [stop])).pieces) == 3
