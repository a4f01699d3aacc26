import pytest

from models.channels import Kind
from referee.pieces import BLANK, Cell, Colour, Standing, Tile
from vision.tiles.cell_reading import SURE, Sighting
from vision.tiles.faint import FaintArrivals

HERE, BESIDE = Cell(0, 0), Cell(1, 0)
BOTH = {HERE, BESIDE}


def seen(lead, ground=Kind.EMPTY, over=Kind.WHITE):
    kinds = tuple({ground: lead, over: 0}.get(kind, -20) for kind in Kind)
    return Sighting(kinds, (-9,) * 4, (0, 0), 5)


def look(faint, sightings, reached=BOTH, changed=BOTH, stacks=False):
    changed = changed | faint.arrivals(sightings, reached, changed, stacks)
    return faint.weighed(sightings, changed)


def after(*looks, **how):
    faint = FaintArrivals()
    return [look(faint, sightings, **how) for sightings in looks][-1]


def test_a_blank_that_only_shakes_the_reader_is_seen_but_left_in_doubt():
    arrived = after({HERE: seen(10)}, {HERE: seen(4)})[HERE]
    assert arrived.piece == Tile(Colour.WHITE, BLANK) and arrived.confidence < SURE


def test_so_is_a_dark_pawn_on_a_dark_tile():
    looks = ({HERE: seen(lead, Kind.BLACK, Kind.ONE_PAWN)} for lead in (9, 3))
    assert after(*looks, stacks=True)[HERE].piece == Standing(1)


@pytest.mark.parametrize("how", [{"reached": set()}, {"changed": set()}])
def test_without_an_arm_or_new_edges_it_is_the_light(how):
    assert after({HERE: seen(10)}, {HERE: seen(4)}, **how)[HERE].piece is None


def test_a_tile_next_door_accounts_for_it():
    now = after({HERE: seen(10), BESIDE: seen(10)}, {HERE: seen(4), BESIDE: seen(-12)})
    assert (now[HERE].piece, bool(now[BESIDE].piece)) == (None, True)


def test_it_stays_until_it_is_lifted():
    looks = [{HERE: seen(lead)} for lead in (10, 4, 4.5, 10, 9)]
    pieces = [bool(after(*looks[:count])[HERE].piece) for count in range(1, 6)]
    assert pieces == [False, True, True, False, False]


def test_where_the_reader_leans_the_same_way_it_is_sure():
    assert after({HERE: seen(10)}, {HERE: seen(-1)})[HERE].confidence > SURE


def test_an_arm_that_lifted_a_tile_is_not_thought_to_have_laid_one_too():
    now = after({HERE: seen(10), BESIDE: seen(-12)}, {HERE: seen(4), BESIDE: seen(10)})
    assert (now[HERE].piece, now[BESIDE].piece) == (None, None)
