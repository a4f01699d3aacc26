from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Colour, Extent
from tests.vision.tiles.test_beliefs import seen
from tests.vision.tiles.test_weighing import compared
from tests.vision.tiles.test_weighing import seen as torn_between
from vision.frames import Frame
from vision.motion.arms import Reach
from vision.motion.gate import MotionGate
from vision.tiles.beliefs import Beliefs
from vision.tiles.updating import Updater


def test_a_grey_tile_that_passed_for_white_is_black_among_the_rest_of_its_floor():
    grey, wall, pawn = cells = [Cell(column, 0) for column in range(3)]
    memory, alone = Beliefs(), [seen(Kind.WHITE), seen(Kind.WHITE), seen(Kind.ONE_PAWN)]
    memory.absorb(dict(zip(cells, alone, strict=True)), cells, cells)
    together = {grey: seen(Kind.BLACK, lead=6), wall: seen(Kind.WHITE), pawn: seen(Kind.BLACK)}
    Updater(memory, None).recolour(together)
    assert (memory.piece(grey).colour, memory.piece(wall).colour) == (Colour.BLACK, Colour.WHITE)
    assert memory.beliefs[pawn].standing


@pytest.mark.parametrize(("named", "covered"), [(Kind.BLACK, False), (Kind.COVERED, True)])
def test_cover_with_no_arm_to_it_is_a_shadow_unless_the_comparison_shows_a_hand(named, covered):
    picture, cell = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0)
    look, grid = MotionGate(Frame(picture, 0)).look(), Grid.square((160, 120), 40, 0)
    memory, shadow = Beliefs(), Cell(1, 0)
    memory.absorb({cell: seen(Kind.WHITE)}, [cell], [cell])
    comparisons = {shadow: compared(1, named)}
    Updater(memory, None).update(look, grid, {shadow: seen(Kind.COVERED)}, comparisons, {shadow})
    assert (shadow in memory.hidden) == covered


@pytest.mark.parametrize(("change", "covered"), [(-8, False), (6, True)])
def test_a_table_the_colour_of_skin_is_in_view_again_when_it_looks_as_before(change, covered):
    picture, cell, bare = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0), Cell(1, 0)
    look, grid = MotionGate(Frame(picture, 0)).look(), Grid.square((160, 120), 40, 0)
    memory, hand = Beliefs(), {bare: seen(Kind.COVERED)}
    memory.absorb({cell: seen(Kind.WHITE)}, [cell], [cell])
    memory.absorb(hand, [bare], [bare])
    Updater(memory, None).update(look, grid, hand, {bare: compared(change, Kind.COVERED)}, {bare})
    assert (bare in memory.hidden) == covered


def test_a_toy_on_a_tile_hides_it_though_that_cell_is_compared_only_once_it_reads_as_bare():
    table, cell, memory = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0), Beliefs()
    grid, updater, with_toy = Grid.square((160, 120), 40, 0), Updater(memory, None), table.copy()
    with_toy[100:140, 140:180] = 40, 130, 220
    updater.update(MotionGate(Frame(table, 0)).look(), grid, {cell: seen(Kind.WHITE)}, {}, {cell})
    updater.compare = lambda *_: {cell: replace(compared(9, Kind.EMPTY), no_piece=3)}
    look = MotionGate(Frame(with_toy, 0)).look()
    updater.update(look, grid, {cell: seen(Kind.EMPTY)}, {}, {cell})
    assert cell in memory.occupied & memory.hidden


def after_update(readings, comparisons, centre=(160, 120)):
    """Of a board with a tile on its first cell."""
    picture, cell = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0)
    look, memory = MotionGate(Frame(picture, 0)).look(), Beliefs()
    memory.absorb({cell: seen(Kind.WHITE)}, [cell], [cell])
    Updater(memory, None).update(
        look, Grid.square(centre, 40, 0), readings, comparisons, {*readings}
    )
    return memory


@pytest.mark.parametrize(("row", "covered"), [(30, True), (120, False)])
def test_fingers_at_the_edge_of_the_picture_hide_a_tile_though_no_arm_shows(row, covered):
    cell = Cell(0, 0)
    memory = after_update({cell: seen(Kind.COVERED)}, {cell: compared(8, Kind.EMPTY)}, (160, row))
    assert (cell in memory.hidden) == covered


@pytest.mark.parametrize(("named", "laid"), [(Kind.COVERED, False), (Kind.WHITE, True)])
def test_a_wisp_of_hair_beside_a_head_is_no_tile(named, laid):
    wisp, head = Cell(1, 0), Cell(2, 0)
    kinds = tuple({Kind.WHITE: 3, Kind.COVERED: 0}.get(kind, -9) for kind in Kind)
    readings = {wisp: replace(seen(Kind.WHITE), kinds=kinds), head: seen(Kind.COVERED)}
    memory = after_update(readings, {wisp: compared(4, named), head: compared(7, Kind.COVERED)})
    assert (wisp in memory.occupied, wisp in memory.hidden) == (laid, not laid)


def on_a_printed_grid():
    picture, memory = np.full((240, 320, 3), 128, np.uint8), Beliefs()
    look, ruled = MotionGate(Frame(picture, 0)).look(), replace(seen(Kind.EMPTY, lead=6), ruled=9)
    memory.absorb(dict.fromkeys(Extent(Cell(-2, -2), 3, 3), ruled), (), ())
    arm = Reach(1, 1, 1, ~look.thumbnail.blank(), 0, 0)
    update = partial(Updater(memory, None).update, replace(look, reaches=(arm,)))
    return memory, partial(update, Grid.square((160, 120), 40, 0))


@pytest.mark.parametrize(("lead", "laid"), [(2, True), (12, False)])
def test_the_comparison_settles_a_doubt_about_a_tile_beside_the_grid(lead, laid):
    (memory, update), beside = on_a_printed_grid(), Cell(1, 0)
    update({beside: seen(Kind.EMPTY, lead=lead)}, {beside: compared(12, Kind.BLACK)}, {beside})
    assert (beside in memory.occupied) == laid


def test_a_gap_that_a_new_tile_closes_in_is_no_blank_however_often_it_reads_as_one():
    (memory, update), gap, new = on_a_printed_grid(), Cell(-1, -1), Cell(-1, 0)
    blank = replace(seen(Kind.BLACK, lead=12), strokes=(-9,) * 4)
    comparisons = {new: compared(12, Kind.WHITE), gap: compared(-9, Kind.BLACK)}
    update({new: seen(Kind.WHITE), gap: blank}, comparisons, {new, gap})
    update({gap: blank}, {gap: comparisons[gap]}, set())
    assert memory.occupied == {new}


@pytest.mark.parametrize(("named", "gone"), [(Kind.EMPTY, True), (Kind.COVERED, False)])
def test_one_cell_that_seems_overhung_is_bare_if_its_tile_has_plainly_gone(
    named, gone, monkeypatch
):
    monkeypatch.setattr("vision.motion.look.Look.overhung", lambda _, grid, cells: set(cells))
    cell = Cell(0, 0)
    memory = after_update({cell: seen(Kind.COVERED)}, {cell: compared(15, named)}, (160, 120))
    assert (cell in memory.hidden, cell in memory.occupied) == (not gone, not gone)


@pytest.mark.parametrize(("lead", "covered"), [(0.8, False), (9, True)])
def test_a_doubtful_hand_that_the_comparison_does_not_show_is_a_shadow_leaning_in(lead, covered):
    picture, cell, shaded = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0), Cell(1, 0)
    look, grid = MotionGate(Frame(picture, 0)).look(), Grid.square((160, 120), 40, 0)
    look, memory = replace(look, looming=lambda: ~look.thumbnail.blank()), Beliefs()
    memory.absorb({cell: seen(Kind.WHITE)}, [cell], [cell])
    reading, comparison = torn_between(lead, Kind.COVERED, Kind.EMPTY), compared(-8, Kind.EMPTY)
    Updater(memory, None).update(look, grid, {shaded: reading}, {shaded: comparison}, {shaded})
    assert (shaded in memory.hidden) == covered


def test_a_pawn_that_is_lifted_beside_a_resting_hand_has_gone_when_the_hand_has():
    picture, start, hand = np.full((240, 320, 3), 128, np.uint8), Cell(0, 0), Cell(1, 0)
    look, grid = MotionGate(Frame(picture, 0)).look(), Grid.square((160, 120), 30, 0)
    tiles = dict.fromkeys(Extent(Cell(-3, -3), 7, 7), seen(Kind.BLACK))
    memory, at_first = Beliefs(), tiles | {start: seen(Kind.ONE_PAWN)}
    updater, lifted = Updater(memory, None), {start: compared(9, Kind.BLACK)}
    updater.update(look, grid, at_first, {}, set(at_first))
    for _ in range(3):
        over = lifted | {hand: compared(9, Kind.COVERED)}
        updater.update(look, grid, tiles | {hand: seen(Kind.COVERED)}, over, {start, hand})
    assert start in memory.hidden
    assert updater._witnesses(grid, look, tiles, lifted).read_before[start].standing
    updater.update(look, grid, tiles, lifted, {start, hand})
    assert not (memory.pawns or memory.hidden)


def two_tiles_and(arrivals):
    """The beliefs after each look at one cell beside them. Each has the sifter's logit."""
    grey, grid = np.full((240, 320, 3), 128, np.uint8), Grid.square((160, 120), 30, 0)
    look, memory = MotionGate(Frame(grey, 0)).look(), Beliefs()
    updater, cell = Updater(memory, None), Cell(1, 0)
    tiles = dict.fromkeys([Cell(0, 0), Cell(0, 1)], seen(Kind.BLACK))
    updater.update(look, grid, tiles | {cell: seen(Kind.EMPTY)}, {}, set(tiles))
    blank = replace(seen(Kind.WHITE), strokes=(-9.0,) * 4)
    for change, no_piece, new_surroundings in arrivals:
        vars(look)["new_surroundings"] = new_surroundings
        told = replace(compared(change), no_piece=no_piece)
        updater.update(look, grid, {cell: blank}, {cell: told}, {cell} if change > 0 else set())
    return memory.hidden, memory.beliefs[cell].chances[Kind.WHITE]


def test_a_toy_stays_a_toy_when_a_screen_beside_the_game_changes():
    hidden, _ = two_tiles_and([(12, 4, False), (12, 4, True)])
    assert hidden == {Cell(1, 0)}


@pytest.mark.parametrize("looks", [1, 3])
@pytest.mark.parametrize(
    ("no_piece", "new_surroundings", "sure"),
    [(-1, False, False), (1, False, False), (4, True, False), (-8, False, True)],
)
def test_what_may_be_a_toy_is_likely_a_tile_but_not_surely(no_piece, new_surroundings, sure, looks):
    later = [(-9, -np.inf, False)] * (looks - 1)
    hidden, chance = two_tiles_and([(12, no_piece, new_surroundings), *later])
    assert not hidden and chance > 0.5 and (chance >= 0.95) == sure
