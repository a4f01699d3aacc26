from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid
from referee.pieces import Cell, Colour, Extent, Sides, Tile, extent_of
from tests.rooms import clear_room
from vision.tiles.board_cells import printed_grid
from vision.tiles.detector import find_marks
from vision.tiles.find_board import BoardCandidate, _squared, _without_stains, survey_grid, surveys

MAP = Extent(Cell(0, 0), 7, 7)


def test_a_map_that_was_cut_into_six_rows_is_cut_again_into_seven():
    rng, room = clear_room((7, 7), (640, 480))
    faces = {cell: Tile(Colour.BLACK, Sides(int(rng.integers(1, 16)))) for cell in MAP}
    picture = room.photograph(rng, {cell: [tile] for cell, tile in faces.items()})
    true = Grid(room.stage.view.plane())
    stretched = Grid(true.homography @ np.array([[1, 0, 0], [0, 7 / 6, 1 / 12], [0, 0, 1]]))
    unsure = survey_grid(picture, true, MAP, None).sightings[Cell(0, 0)]
    unsure = replace(unsure, strokes=(1, 1, 1, 1))
    six = BoardCandidate(stretched, dict.fromkeys(Extent(Cell(0, 0), 7, 6), unsure))
    best = max(_squared(picture, six, None), key=lambda each: each.clarity)
    assert {cell: best.sightings[cell].piece for cell in best.occupied} == faces


def test_a_dark_patch_does_not_keep_an_empty_grid_from_being_found():
    rng, room = clear_room((5, 5), printed=(5, 5))
    picture = room.photograph(rng, {})
    survey = next(surveys(picture, find_marks(picture), None))
    middle = sorted(printed_grid(survey.sightings))[12]
    patch = replace(survey.sightings[middle], kinds=(0, 2, -9, -9, -9, -9, -9), strokes=(-3,) * 4)
    for strokes, kept in (((-3,) * 4, []), ((3, -3, -3, -3), [middle])):
        sightings = survey.sightings | {middle: replace(patch, strokes=strokes)}
        cleaned = _without_stains(replace(survey, sightings=sightings))
        assert cleaned.occupied == kept
        assert printed_grid(cleaned.sightings) == printed_grid(survey.sightings)


@pytest.mark.parametrize("cell", [Cell(0, 0), Cell(0, 2), Cell(1, 1), Cell(2, 2)])
def test_a_printed_grid_is_found_whole_from_any_tile_on_it(cell):
    rng, room = clear_room((5, 5), (640, 480), printed=(5, 5))
    picture = room.photograph(rng, {cell: [Tile(Colour.BLACK, Sides.N | Sides.E)]})
    found = survey_grid(picture, Grid(room.stage.view.plane()), extent_of([cell], ring=1), None)
    assert printed_grid(found.sightings) == Extent(Cell(0, 0), 5, 5)
