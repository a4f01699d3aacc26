from dataclasses import replace

import pytest

from models.channels import Kind
from referee.pieces import Cell, Colour, Extent, Sides, Standing, Tile
from vision.tiles.beliefs import Beliefs
from vision.tiles.cell_reading import SURE, Sighting

HERE, BESIDE = Cell(0, 0), Cell(1, 0)
NORTH, EAST = (9, -9, -9, -9), (-9, 9, -9, -9)
ALL = {HERE, BESIDE}


def seen(kind, strokes=NORTH, lead=12):
    return Sighting(tuple(lead * (each is kind) for each in Kind), strokes, (0, 0), -5)


def remembering(*sightings):
    memory = Beliefs()
    for each in sightings:
        memory.absorb({HERE: each}, ALL, ALL)
    return memory


def test_the_odds_of_a_doubtful_stroke_name_both_faces():
    odds = seen(Kind.WHITE, (9, 0, -9, -9)).odds
    faces = [Tile(Colour.WHITE, Sides.N), Tile(Colour.WHITE, Sides.N | Sides.E)]
    assert odds == pytest.approx(dict.fromkeys(faces, 0.5), abs=0.01)


def test_pawns_are_sure_even_when_their_number_is_not():
    stack = Sighting((0, 0, 0, 0, 9, 9.1, 0), NORTH, (0, 0), 0)
    assert (stack.piece, stack.confidence > SURE) == (Standing(3), True)


def test_a_clear_new_look_replaces_a_belief():
    assert remembering(seen(Kind.BLACK), seen(Kind.BLACK, EAST)).piece(HERE).strokes is Sides.E


def test_a_look_in_better_light_outweighs_several_poor_ones():
    memory = remembering(seen(Kind.BLACK, (4, 4, 1, -4)))
    for strokes in (*[(4, 4, 1, -4)] * 4, (9, 9, -5, -9)):
        memory.absorb({HERE: seen(Kind.BLACK, strokes)}, (), ())
    assert memory.piece(HERE).strokes == Sides.N | Sides.E
    assert memory.beliefs[HERE].confidence > SURE


def test_a_weak_new_look_does_not():
    belief = remembering(seen(Kind.BLACK), seen(Kind.BLACK, (-1, -9, -9, -9))).beliefs[HERE]
    assert (belief.piece.strokes, belief.confidence > SURE) == (Sides.N, True)


def test_a_tile_that_nothing_touched_takes_more_to_change():
    for touched, piece in ((ALL, None), (set(), Tile(Colour.BLACK, Sides.N))):
        memory = remembering(seen(Kind.BLACK))
        memory.absorb({HERE: seen(Kind.EMPTY, lead=6)}, touched, ALL)
        assert memory.piece(HERE) == piece


def test_a_tile_is_remembered_under_a_pawn_but_not_after_it_was_taken_away():
    faint = seen(Kind.BLACK, (-1, -9, -9, -9))
    assert remembering(seen(Kind.BLACK), seen(Kind.ONE_PAWN), faint).piece(HERE).strokes is Sides.N
    assert not remembering(seen(Kind.BLACK), seen(Kind.EMPTY), faint).piece(HERE).strokes


def test_a_piece_beside_fingers_is_held_until_they_go():
    memory = remembering(seen(Kind.BLACK))
    for _ in range(2):
        memory.absorb({HERE: seen(Kind.COVERED), BESIDE: seen(Kind.WHITE)}, ALL, ALL)
        assert (memory.hidden, memory.occupied) == (ALL, {HERE})
    memory.absorb({HERE: seen(Kind.BLACK), BESIDE: seen(Kind.WHITE)}, ALL, ALL)
    assert (memory.hidden, memory.occupied) == (set(), ALL)


def test_a_hand_clear_of_the_playing_area_hides_nothing():
    memory = remembering(seen(Kind.BLACK))
    memory.absorb({BESIDE: seen(Kind.WHITE), Cell(2, 0): seen(Kind.COVERED)}, ALL, ALL)
    assert memory.occupied == ALL and BESIDE not in memory.hidden


def test_a_sleeve_that_reads_as_bare_table_removes_no_tile():
    memory = Beliefs()
    memory.absorb(dict.fromkeys(ALL, seen(Kind.BLACK)), ALL, ALL)
    memory.absorb({HERE: seen(Kind.COVERED), BESIDE: seen(Kind.EMPTY)}, ALL, ALL)
    memory.absorb(dict.fromkeys(ALL, seen(Kind.EMPTY)), ALL, set())
    assert memory.covered == memory.occupied == ALL
    memory.absorb({HERE: seen(Kind.BLACK), BESIDE: seen(Kind.EMPTY)}, ALL, ALL)
    assert (memory.covered, memory.occupied) == (set(), {HERE})


def test_a_pawn_beside_a_tile_does_not_give_it_other_strokes_at_one_look():
    memory = remembering(seen(Kind.BLACK), seen(Kind.BLACK))
    memory.absorb({HERE: seen(Kind.BLACK, EAST), BESIDE: seen(Kind.ONE_PAWN)}, ALL, ALL)
    assert memory.piece(HERE).strokes is Sides.N


def test_a_hole_in_a_floor_is_read_again_once_the_pawns_stand():
    floor, memory = dict.fromkeys(Extent(HERE, 7, 7), seen(Kind.BLACK)), Beliefs()
    memory.absorb(floor | {BESIDE: seen(Kind.EMPTY), HERE: seen(Kind.THREE_PAWNS)}, floor, floor)
    assert BESIDE in memory.unsettled & memory.playing_area
    memory.absorb({BESIDE: seen(Kind.BLACK)}, (), ())
    assert memory.occupied == floor.keys() and not memory.unsettled


def test_a_hand_that_lies_still_has_not_brought_a_sleeve_over_the_next_cell():
    memory = Beliefs()
    memory.absorb(dict.fromkeys(ALL, seen(Kind.BLACK)), ALL, ALL)
    memory.absorb({HERE: seen(Kind.COVERED), BESIDE: seen(Kind.BLACK)}, ALL, ALL)
    memory.absorb({HERE: seen(Kind.COVERED), BESIDE: seen(Kind.EMPTY)}, {BESIDE}, {BESIDE})
    assert memory.covered == memory.occupied == {HERE}


def test_a_tile_that_lies_apart_from_a_floor_does_not_bring_the_players_hands_into_play():
    floor, memory = dict.fromkeys(Extent(HERE, 7, 7), seen(Kind.BLACK)), Beliefs()
    memory.absorb(floor | {HERE: seen(Kind.THREE_PAWNS)}, floor, floor)
    memory.absorb({Cell(8, 3): seen(Kind.WHITE)}, (), ())
    assert Cell(8, 3) in memory.occupied and memory.contested == floor.keys()


def test_a_blank_with_a_line_across_it_may_well_be_two_strokes():
    odds = seen(Kind.BLACK, (-12, -2, -12, -2)).odds
    assert odds[Tile(Colour.BLACK, Sides(0))] > odds[Tile(Colour.BLACK, Sides.E | Sides.W)] > 0.2


def test_a_clear_reading_is_not_worn_away_by_many_beside_a_pawn():
    clear = replace(seen(Kind.BLACK), strokes=(6, -6, 6, 2))
    belief, shaded = clear, replace(clear, strokes=(6, -6, 6, -6), obscured=True)
    for _ in range(40):
        belief = belief.pooled(shaded)
    assert belief.piece == clear.piece


def test_a_faint_smear_on_one_side_does_not_soon_become_a_stroke():
    belief = replace(seen(Kind.BLACK, (10, 10, 10, -4)), looks=6)
    for _ in range(4):
        belief = belief.pooled(replace(seen(Kind.BLACK, (10, 10, 10, 1.5)), looks=3), later=True)
    assert Sides.W not in belief.piece.strokes


def test_a_floor_on_which_pawns_stood_too_soon_grows_until_it_is_whole():
    memory = Beliefs()
    for columns, rows in ((6, 6), (7, 7), (8, 7)):
        tiles = dict.fromkeys(Extent(HERE, columns, rows), seen(Kind.BLACK))
        memory.absorb(tiles | {HERE: seen(Kind.THREE_PAWNS)}, tiles, tiles)
    assert memory.floor == set(Extent(HERE, 7, 7))


@pytest.mark.parametrize(("lead", "gone"), [(2.5, True), (12, False)])
def test_a_map_has_gone_though_the_lines_beneath_it_pass_for_faint_tiles(lead, gone):
    memory, cells = Beliefs(), list(Extent(HERE, 7, 7))
    memory.absorb(dict.fromkeys(cells, seen(Kind.BLACK)) | {HERE: seen(Kind.ONE_PAWN)}, cells, ())
    assert memory.is_floor and not memory.floor_has_gone
    left = dict.fromkeys(cells[:4], seen(Kind.BLACK, lead=lead))
    memory.absorb(dict.fromkeys(cells, seen(Kind.EMPTY)) | left, cells, ())
    assert (len(memory.occupied), memory.floor_has_gone) == (4, gone)


@pytest.mark.parametrize("given_back", [False, True])
def test_tiles_that_go_row_by_row_beside_a_resting_hand_are_not_under_its_sleeve(given_back):
    memory, cells = Beliefs(), list(Extent(HERE, 7, 7))
    now = dict.fromkeys(cells, seen(Kind.BLACK))
    memory.absorb(now, cells, cells)
    for row in range(4):
        taken = [cell for cell in cells if cell.row == HERE.row + row]
        now |= dict.fromkeys(taken, seen(Kind.EMPTY)) | {taken[0]: seen(Kind.COVERED)}
        if given_back and row == 2:
            now[HERE.shifted(6, 0)] = seen(Kind.BLACK)
        memory.absorb(dict(now), taken, taken)
    assert len(memory.covered) == (27 if given_back else 0)
