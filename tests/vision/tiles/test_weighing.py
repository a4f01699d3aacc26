from dataclasses import replace

import numpy as np
import pytest

from models.channels import Kind
from referee.pieces import BLANK, Cell, Colour, Standing, Tile
from vision.tiles.cell_reading import SURE, Sighting
from vision.tiles.comparing import Comparison
from vision.tiles.weighing import Weigher
from vision.tiles.witnesses import Witnesses, _for_landings

HERE = Cell(0, 0)
WHITE_BLANK = Tile(Colour.WHITE, BLANK)


def seen(lead, ground=Kind.EMPTY, over=Kind.WHITE):
    kinds = tuple({ground: lead, over: 0}.get(kind, -20) for kind in Kind)
    return Sighting(kinds, (-9,) * 4, (0, 0), 5)


def compared(changed, kind=Kind.WHITE):
    return Comparison(changed, tuple(8.0 * (each is kind) for each in Kind))


def witnesses(readings, comparisons, beliefs, reached=True, stacked=False):
    """A cell that the comparer sees changed also differs in the thumbnail."""
    differing = {cell: 0.3 * (each.changed > 0) for cell, each in comparisons.items()}
    swept = comparisons if reached else ()
    return Witnesses(
        beliefs, readings, comparisons, comparisons, swept, differing, reached, stacked
    )


def after(belief, *looks, reached=True):
    """The belief after each look, which is a reading and a comparison."""
    weigher, beliefs = Weigher(), []
    for reading, comparison in looks:
        parts = ({HERE: each} for each in (reading, comparison, belief))
        weighed, _ = weigher.weighed(witnesses(*parts, reached, stacked=bool(belief.piece)))
        beliefs.append(belief := weighed[HERE])
    return beliefs


def test_a_blank_that_only_the_comparison_shows_is_seen():
    (arrived,) = after(seen(10), (seen(4), compared(6)))
    assert arrived.piece == WHITE_BLANK


def test_so_is_a_dark_pawn_on_a_dark_tile():
    before, now = (seen(lead, Kind.BLACK, Kind.ONE_PAWN) for lead in (9, 3))
    assert after(before, (now, compared(6, Kind.ONE_PAWN)))[0].piece == Standing(1)


def test_it_stays_until_it_is_lifted():
    laid, still = (seen(4), compared(8)), (seen(4.5), compared(-9))
    lifted, bare = (seen(10), compared(6, Kind.EMPTY)), (seen(9), compared(-9))
    beliefs = after(seen(10), laid, still, still, lifted, bare)
    assert [bool(each.piece) for each in beliefs] == [True, True, True, False, False]


def test_a_pawn_that_leans_in_from_next_door_is_not_taken_to_stand_here():
    before, now = (seen(lead, Kind.BLACK, Kind.ONE_PAWN) for lead in (9, -3))
    beliefs = after(before, *[(now, compared(-8, Kind.ONE_PAWN))] * 5)
    assert not any(each.standing for each in beliefs)


def test_a_doubtful_belief_yields_to_a_clear_reading_of_the_same_scene():
    doubtful, clear = (seen(lead, Kind.BLACK, Kind.ONE_PAWN) for lead in (-1, 9))
    assert not after(doubtful, (clear, compared(-8)))[0].standing


@pytest.mark.parametrize(("reached", "piece"), [(True, WHITE_BLANK), (False, None)])
def test_a_slight_sign_counts_only_after_an_arm(reached, piece):
    assert after(seen(10), (seen(1), compared(2)), reached=reached)[0].piece == piece


def test_where_the_reader_leans_the_same_way_it_is_sure():
    assert after(seen(10), (seen(-1), compared(6)))[0].confidence > SURE


def test_a_fleck_far_from_any_change_does_not_become_a_tile():
    fleck, far = seen(-1), Cell(3, 0)
    weighed, _ = Weigher().weighed(witnesses({far: fleck}, {}, {HERE: seen(-9)}, reached=False))
    assert fleck.piece and not weighed[far].piece


def test_slight_signs_all_over_the_board_are_the_light():
    cells = [Cell(column, 0) for column in range(20)]
    parts = (dict.fromkeys(cells, each) for each in (seen(6), compared(2), seen(10)))
    weighed, changed = Weigher().weighed(witnesses(*parts))
    assert not changed and not any(each.piece for each in weighed.values())


def test_a_board_that_is_swept_is_seen_to_be_though_all_of_it_changes():
    cells = [Cell(column, row) for column in range(7) for row in range(7)]
    parts = seen(7), compared(6, Kind.EMPTY), seen(12, Kind.BLACK, Kind.EMPTY)
    weighed, changed = Weigher().weighed(witnesses(*(dict.fromkeys(cells, x) for x in parts)))
    assert changed == set(cells) and not any(each.piece for each in weighed.values())


def test_a_doubt_that_the_comparison_raised_neither_fades_nor_hardens_by_itself():
    later = [(seen(lead), compared(-9)) for lead in (12, 0.5, 12)]
    first, *others = after(seen(10), (seen(4), compared(2)), *later)
    assert first.doubtful and all(each.chances == first.chances for each in others)


@pytest.mark.parametrize(("stacked", "kind"), [(False, Kind.EMPTY), (True, Kind.BLACK)])
def test_a_white_tile_that_goes_leaves_a_dark_table_sooner_than_a_black_tile(stacked, kind):
    unsure = Comparison(12, tuple(8.0 * (each in (Kind.EMPTY, Kind.BLACK)) for each in Kind))
    parts = ({HERE: each} for each in (seen(-1, over=Kind.BLACK), unsure, seen(-10)))
    assert Weigher().weighed(witnesses(*parts, True, stacked))[0][HERE].kind is kind


@pytest.mark.parametrize(("lead", "piece"), [(-5, None), (-9, WHITE_BLANK)])
def test_only_a_plain_tile_turns_up_on_a_doubtful_cell_that_has_not_changed(lead, piece):
    assert after(seen(1.2), (seen(lead), compared(-9)))[0].piece == piece


def test_a_fleck_does_not_become_a_tile_on_a_cell_where_the_comparison_once_raised_a_doubt():
    doubt, fleck = after(seen(10), (seen(7), compared(0.5)), (seen(-3), compared(-9)))
    assert doubt.doubtful and not doubt.piece and not fleck.piece


@pytest.mark.parametrize(("lead", "stands"), [(0.2, False), (3, True)])
def test_a_pawn_that_was_half_read_has_gone_when_no_trace_of_it_is(lead, stands):
    bare, with_pawn = (seen(each, Kind.BLACK, Kind.ONE_PAWN) for each in (12, lead))
    looks = (with_pawn, compared(6, Kind.ONE_PAWN)), (bare, compared(-8, Kind.BLACK))
    assert [each.standing for each in after(bare, *looks)] == [True, stands]


@pytest.mark.parametrize(("floor", "kind"), [((), Kind.EMPTY), ([HERE], Kind.BLACK)])
def test_a_faint_tile_in_a_hole_of_the_map_is_no_pattern_of_the_table(floor, kind):
    faint, others = {HERE: seen(-3, over=Kind.BLACK)}, {Cell(1, 0): seen(-9, over=Kind.BLACK)}
    weighed, _ = Weigher().weighed(replace(witnesses(faint, {}, others), floor=floor))
    assert weighed[HERE].kind is kind


def test_a_wall_that_plainly_came_beside_a_stack_is_given_no_share_of_a_lifted_pawn():
    stack, wall = (0, 0, 0, 0.93), (0, 0, 1 - 1e-5, 1e-5)
    was = np.eye(4)[[Kind.ONE_PAWN, Kind.BLACK]].T
    gains = _for_landings(np.transpose([stack, wall]), was, lambda: np.array([0, 3.0]))
    assert gains.tolist() == [0, 0]
