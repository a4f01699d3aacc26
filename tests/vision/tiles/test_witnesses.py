from dataclasses import replace

import numpy as np
import pytest

from benchmarks.arbiter import hear_game
from models.channels import ARBITER_PLANES, OUTCOMES, UNCHANGED, Kind
from models.inference import run_arbiter
from referee.pieces import BLANK, Cell, Colour, Extent, Standing, Tile
from tests.vision.tiles.test_weighing import compared, seen, witnesses
from vision.cells import around
from vision.tiles.cell_reading import SURE
from vision.tiles.comparing import Comparison
from vision.tiles.weighing import Weigher

START, HERE, BESIDE = Cell(0, 0), Cell(2, 1), Cell(2, 2)
BARE, PAWN = seen(9, Kind.BLACK, Kind.ONE_PAWN), seen(9, Kind.ONE_PAWN, Kind.BLACK)
UNREAD_PAWN = seen(4, Kind.BLACK, Kind.ONE_PAWN)


def on_a_map(readings, comparisons):
    """After the pawn has left `START`."""
    beliefs = dict.fromkeys(Extent(START, 7, 7), BARE) | {START: PAWN}
    readings, comparisons = readings | {START: BARE}, comparisons | {START: compared(9, Kind.BLACK)}
    return Weigher().weighed(witnesses(readings, comparisons, beliefs, stacked=True))


def on_paper(readings, comparisons):
    beliefs = dict.fromkeys(Extent(START, 5, 5), seen(10))
    return Weigher().weighed(witnesses(readings, comparisons, beliefs))


def pawn_chance(weighed, cell):
    return weighed[cell].chances[Kind.ONE_PAWN]


def test_a_lifted_pawn_is_looked_for_where_the_sign_is_best():
    signs = {HERE: compared(1, Kind.ONE_PAWN), BESIDE: compared(-2, Kind.ONE_PAWN)}
    weighed, changed = on_a_map(dict.fromkeys(signs, UNREAD_PAWN), signs)
    assert 0.05 < pawn_chance(weighed, HERE) < SURE and HERE in changed
    assert pawn_chance(weighed, BESIDE) < pawn_chance(weighed, HERE) / 2


def test_a_pawn_that_leaves_no_sign_has_left_the_game():
    weighed, changed = on_a_map({HERE: BARE}, {HERE: compared(-6.5, Kind.BLACK)})
    assert changed == {START} and not any(each.standing for each in weighed.values())


def test_a_dark_pawn_that_the_comparison_shows_plainly_is_sure_though_it_is_not_read():
    weighed, _ = on_a_map({HERE: UNREAD_PAWN}, {HERE: compared(8, Kind.ONE_PAWN)})
    assert weighed[HERE].piece == Standing(1) and weighed[HERE].confidence > SURE


def test_of_two_cells_that_read_as_pawns_the_comparison_picks_one():
    signs = {HERE: compared(5, Kind.ONE_PAWN), BESIDE: compared(-3, Kind.ONE_PAWN)}
    weighed, _ = on_a_map(dict.fromkeys(signs, seen(4, Kind.ONE_PAWN, Kind.BLACK)), signs)
    assert pawn_chance(weighed, HERE) > SURE and pawn_chance(weighed, BESIDE) < 0.5


def test_an_arm_that_seems_idle_has_laid_the_blank_that_the_comparison_shows():
    weighed, _ = on_paper({HERE: seen(7)}, {HERE: compared(7)})
    assert weighed[HERE].piece == Tile(Colour.WHITE, BLANK)


def test_a_tile_next_door_accounts_for_a_slight_sign():
    readings, signs = {HERE: seen(5), BESIDE: seen(-12)}, {HERE: compared(2)}
    alone, _ = on_paper(readings, signs)
    beside_one, _ = on_paper(readings, signs | {BESIDE: compared(12)})
    assert beside_one[HERE].chances[Kind.WHITE] < min(alone[HERE].chances[Kind.WHITE], 0.5)


def test_among_the_signs_of_a_knock_none_is_a_tile():
    cells = list(Extent(START, 3, 3))
    weighed, _ = on_paper(dict.fromkeys(cells, seen(7)), dict.fromkeys(cells, compared(5)))
    assert not any(each.piece for each in weighed.values())


def test_a_tile_that_is_turned_has_changed_though_it_is_of_the_same_kind():
    before = replace(seen(-12), strokes=(9, 9, -9, -9))
    parts = ({HERE: each} for each in (before.turned(1), compared(6), before))
    weighed, changed = Weigher().weighed(witnesses(*parts))
    assert changed == {HERE} and weighed[HERE].piece == before.turned(1).piece


@pytest.mark.parametrize("logit", [-1000, 1000])
def test_no_witness_is_too_sure_to_be_heard(logit):
    parts = ({HERE: each} for each in (seen(logit), compared(abs(logit)), seen(-logit)))
    weighed, _ = Weigher().weighed(witnesses(*parts))
    assert weighed[HERE].kind is (Kind.EMPTY if logit > 0 else Kind.WHITE)


def test_what_is_overheard_in_a_filmed_game_is_labelled_as_the_arbiter_finds():
    planes, truth = hear_game(0, 0)
    assert planes.shape == (ARBITER_PLANES, len(OUTCOMES), len(truth))
    found = np.pad(run_arbiter(planes), ((0, 1), (0, 0))).argmax(axis=0)
    changes = truth != UNCHANGED
    assert changes.sum() > 10 and np.mean((found == truth)[changes]) > 0.8


def test_the_same_signs_of_a_pawn_count_for_more_when_one_was_lifted():
    readings, signs = {HERE: UNREAD_PAWN}, {HERE: compared(-1, Kind.ONE_PAWN)}
    lifted, _ = on_a_map(readings, signs)
    none_lifted, _ = Weigher().weighed(witnesses(readings, signs, {HERE: BARE}, stacked=True))
    assert pawn_chance(lifted, HERE) > pawn_chance(none_lifted, HERE) + 0.2


def test_the_one_tile_that_an_arm_has_brought_is_sure_though_its_neighbours_look_changed():
    signs = dict.fromkeys(around([HERE]), compared(1, Kind.EMPTY)) | {HERE: compared(10.6)}
    weighed, _ = on_paper(dict.fromkeys(signs, seen(10)) | {HERE: seen(-4)}, signs)
    assert weighed[HERE].chances[Kind.WHITE] > SURE
    assert [cell for cell in weighed if weighed[cell].piece] == [HERE]


def test_a_slight_sign_does_not_become_a_likely_pawn_because_one_was_lifted(monkeypatch):
    def pawn_chances():
        signs = ({HERE: compared(sign, Kind.ONE_PAWN)} for sign in np.linspace(-3, 4, 29))
        return np.array([pawn_chance(on_a_map({HERE: BARE}, each)[0], HERE) for each in signs])

    helped = pawn_chances()
    monkeypatch.setattr("vision.tiles.witnesses.ONLY_LANDING", 0)
    monkeypatch.setattr("vision.tiles.witnesses.HINTS", 0)
    alone = pawn_chances()
    slight = (alone > 0.2) & (alone < 0.4)
    assert slight.any() and (helped[slight] > alone[slight]).all() and helped[slight].max() < 0.5
    assert (helped[alone > 0.55] > 0.8).all()


def test_a_thick_tile_that_is_plainly_read_is_no_pawn_whatever_the_comparison_shows():
    weighed, _ = on_paper({HERE: seen(-3, Kind.ONE_PAWN)}, {HERE: compared(9, Kind.ONE_PAWN)})
    assert weighed[HERE].chances[Kind.WHITE] > SURE


@pytest.mark.parametrize(("strokes", "sure"), [((10, 13, 10, -11), True), ((2, 3, -2, -3), False)])
def test_plain_strokes_where_the_table_has_changed_are_a_tile_even_off_the_board(strokes, sure):
    tile = replace(seen(-12, over=Kind.BLACK), strokes=strokes)
    told = Comparison(6.2, (1, -1, -1, -2, -3, -4, -1))
    heard = replace(
        witnesses({HERE: tile}, {HERE: told}, {HERE: seen(10)}), playing_area=(), swept=()
    )
    assert (Weigher().weighed(heard)[0][HERE].chances[Kind.BLACK] > SURE) == sure


def test_a_bare_cell_has_not_become_a_blank_because_a_tile_came_down_beside_it():
    readings = {HERE: seen(-5), BESIDE: seen(-12, over=Kind.BLACK)}
    weighed, changed = on_paper(readings, {HERE: compared(-2), BESIDE: compared(12, Kind.BLACK)})
    assert changed == {BESIDE} and weighed[HERE].piece is None


@pytest.mark.parametrize(("other", "hinted"), [(-9, False), (-3, True)])
def test_the_likeliest_faint_signs_of_a_lifted_pawn_are_left_for_the_rules_to_weigh(other, hinted):
    far = Cell(5, 5)
    signs = {HERE: compared(-3, Kind.ONE_PAWN), far: compared(other, Kind.ONE_PAWN)}
    weighed, _ = on_a_map(dict.fromkeys(signs, UNREAD_PAWN), signs)
    assert 0.1 < pawn_chance(weighed, HERE) < 0.3
    assert (0.1 < pawn_chance(weighed, far) < 0.3) == hinted


@pytest.mark.parametrize(("was", "now"), [(Kind.EMPTY, Kind.WHITE), (Kind.BLACK, Kind.EMPTY)])
def test_what_the_reader_and_the_comparer_both_see_is_sure_though_all_of_a_cloth_differs(was, now):
    sign = replace(compared(12, now), differences=(0.2, -0.1, 0.1, -1.8, -0.8, -5.3))
    heard = witnesses({HERE: seen(9, now, was)}, {HERE: sign}, {HERE: seen(9, was, now)})
    assert replace(heard, differing={HERE: 0.98}).outcomes()[HERE][now] > 0.98


def test_a_stack_is_seen_to_lose_a_pawn_while_a_hand_lies_on_the_map():
    stack, thinned = (seen(9, kind, Kind.BLACK) for kind in (Kind.THREE_PAWNS, Kind.TWO_PAWNS))
    beliefs, hand = dict.fromkeys(Extent(START, 7, 7), BARE), list(Extent(Cell(3, 3), 4, 4))
    readings = dict.fromkeys(hand, seen(9, Kind.COVERED, Kind.BLACK)) | {START: thinned}
    signs = dict.fromkeys(hand, compared(9, Kind.COVERED)) | {START: compared(1, Kind.TWO_PAWNS)}
    heard = witnesses(readings, signs, beliefs | {START: stack}, stacked=True)
    alone = replace(heard, comparisons={START: signs[START]})
    assert heard.outcomes()[START] == pytest.approx(alone.outcomes()[START])
