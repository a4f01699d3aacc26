import pytest

from benchmarks.lessons import ODD_SETS, lesson_in, share_right, with_odd_set
from tests.rooms import clear_room
from vision.lesson.layouts import LAYOUTS, find_layout


@pytest.mark.parametrize("odd", ODD_SETS)
def test_a_set_that_is_read_badly_is_read_well_after_its_lesson(odd):
    rng, room = clear_room((5, 5), (640, 480))
    room = with_odd_set(room, odd)
    outcome = lesson_in(rng, room)
    _, (before, after) = share_right(rng, room, [None, outcome.lesson], boards=3)
    assert outcome.before < outcome.after == 1 and before < 0.9 and after == 1


def test_a_set_that_is_read_well_needs_no_stroke_judge():
    outcome = lesson_in(*clear_room((5, 5)))
    assert (outcome.before, outcome.after, outcome.lesson.judge) == (1, 1, None)


def test_a_layout_with_a_tile_missing_is_not_taken():
    rng, room = clear_room((5, 5))
    stacks = {cell: [tile] for cell, tile in list(LAYOUTS[0].items())[1:]}
    assert find_layout(room.photograph(rng, stacks), LAYOUTS[0]) is None
