import pytest

from models.channels import Kind
from referee.pieces import BLANK, Cell, Colour, Extent, Standing, Tile
from tests.vision.tiles.test_weighing import compared, seen
from vision.tiles.beliefs import Beliefs
from vision.tiles.cell_reading import SURE
from vision.tiles.traces import Traces

START, HERE, BESIDE = Cell(0, 0), Cell(2, 1), Cell(2, 2)
BARE, PAWN = seen(9, Kind.BLACK, Kind.ONE_PAWN), seen(9, Kind.ONE_PAWN, Kind.BLACK)


def remembering(sightings):
    memory = Beliefs()
    memory.absorb(sightings, sightings, sightings)
    return memory


def on_a_map(readings, comparisons, handled):
    memory = remembering(dict.fromkeys(Extent(START, 7, 7), BARE) | {START: PAWN})
    return Traces(memory, readings, readings, comparisons, handled)


def on_paper(readings, comparisons, handled=()):
    memory = remembering(dict.fromkeys(Extent(START, 5, 5), seen(10)))
    return Traces(memory, readings, readings, comparisons, handled)


def test_a_lifted_pawn_is_looked_for_where_the_sign_is_best():
    signs = {HERE: compared(0, Kind.ONE_PAWN), BESIDE: compared(-2, Kind.ONE_PAWN)}
    traces = on_a_map(dict.fromkeys([START, HERE, BESIDE], BARE), signs, {START})
    chances = {cell: seen.odds[Standing(1)] for cell, seen in traces.better_odds().items()}
    assert chances.keys() == {HERE, BESIDE}
    assert 0.05 < chances[HERE] < 0.5 and chances[BESIDE] < chances[HERE] / 2
    assert traces.other_landings() == {HERE, BESIDE}


def test_a_pawn_that_leaves_no_sign_has_left_the_game():
    traces = on_a_map({START: BARE, HERE: BARE}, {HERE: compared(-8, Kind.ONE_PAWN)}, {START})
    assert not traces.better_odds() and not traces.other_landings()


@pytest.mark.parametrize(("lead", "landings"), [(1, {BESIDE}), (9, set())])
def test_a_pawn_that_is_hard_to_read_may_stand_next_door(lead, landings):
    readings = {START: BARE, HERE: seen(lead, Kind.ONE_PAWN, Kind.BLACK), BESIDE: BARE}
    traces = on_a_map(readings, {BESIDE: compared(-2)}, {START, HERE})
    assert traces.other_landings() == landings


def test_an_arm_that_seems_idle_has_laid_the_blank_that_the_comparison_shows():
    likelier = on_paper({HERE: seen(7)}, {HERE: compared(5)}).better_odds()[HERE]
    assert likelier.piece == Tile(Colour.WHITE, BLANK) and likelier.confidence < SURE


def test_a_tile_next_door_accounts_for_the_arm():
    readings = {HERE: seen(7), BESIDE: seen(-12)}
    assert not on_paper(readings, {HERE: compared(5)}, {BESIDE}).better_odds()


def test_among_the_signs_of_a_knock_none_is_a_tile():
    cells = list(Extent(START, 3, 3))
    traces = on_paper(dict.fromkeys(cells, seen(7)), dict.fromkeys(cells, compared(5)))
    assert not traces.better_odds()


@pytest.mark.parametrize(("lead", "landings"), [(3, {BESIDE}), (9, set())])
def test_a_pawn_may_stand_where_only_the_reader_glimpses_it(lead, landings):
    across = {
        HERE: seen(2, Kind.ONE_PAWN, Kind.BLACK),
        BESIDE: seen(lead, Kind.BLACK, Kind.ONE_PAWN),
    }
    traces = on_a_map({START: BARE, **across}, {BESIDE: compared(-5)}, {START, HERE})
    assert traces.other_landings() == landings


@pytest.mark.parametrize(("change", "landings"), [(5, {BESIDE}), (12, set())])
def test_a_pawn_that_the_comparison_shows_plainly_does_not_stand_next_door(change, landings):
    readings = {START: BARE, HERE: seen(1, Kind.ONE_PAWN, Kind.BLACK), BESIDE: BARE}
    signs = {HERE: compared(change, Kind.ONE_PAWN), BESIDE: compared(-2)}
    assert on_a_map(readings, signs, {START, HERE}).other_landings() == landings


@pytest.mark.parametrize(("other", "doubted"), [(BESIDE, 2), (Cell(5, 5), 0)])
def test_two_pawns_that_come_side_by_side_at_once_are_each_in_doubt(other, doubted):
    readings = {START: BARE, HERE: PAWN, other: PAWN}
    likelier = on_a_map(readings, {}, readings).better_odds().values()
    assert [each.standing and each.doubtful for each in likelier] == [True] * doubted
