from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.gemmea.scene import KitScene
from calibration.grid import Grid
from gemji.wording.obstacles import in_writing
from referee.pieces import Board, Cell, Colour, Extent, Sides, Standing, Tile
from tests.printed_kits import cut_tiles, face_of, lay, photograph
from vision.aiming import (
    Problem,
    ViewAdvice,
    advise,
    corners_fit,
    hinders_play,
    hinders_start,
    tile_pixels,
)
from vision.still import Still
from vision.tiles.cell_reader import in_view

NOTHING = Still(Board(), None, {})
FIELD = Extent(Cell(0, 0), 5, 5)


@cache
def view(faint=False, **camera):
    """Black and white tiles on the Roots grid, with their true reading."""
    cuttings = {cell: cut_tiles()[3 * n][n % 3 == 1] for n, cell in enumerate(list(FIELD)[5:])}
    board = Board({cell: face_of(cutting) for cell, cutting in cuttings.items()}, grid=FIELD)
    if faint:
        cuttings = {
            cell: cutting * 0.05 + cutting[20, 20] * 0.95 for cell, cutting in cuttings.items()
        }
    picture, grid = photograph(*lay(cuttings), **camera)
    return picture, Still(board, grid, {})


def lit(picture, centre, radius=70):
    rows, columns = np.ogrid[:720, :1280]
    glare = 400 * np.exp(-((columns - centre[0]) ** 2 + (rows - centre[1]) ** 2) / radius**2)
    return np.clip(picture + glare[..., None], 0, 255).astype(np.uint8)


def problems(picture, still):
    return [advice.problem for advice in advise(picture, still)]


@pytest.mark.parametrize("camera", [{}, {"zoom": 0.3}, {"zoom": 0.8}, {"tilt": 28, "turn": 40}])
def test_a_good_view_needs_no_advice(camera):
    assert advise(*view(**camera)) == ()


@pytest.mark.parametrize(
    ("camera", "advice"),
    [
        ({"zoom": 0.25}, ViewAdvice(Problem.FAR)),
        ({"tilt": 42}, ViewAdvice(Problem.STEEP)),
        ({"shift": (-500, 0)}, ViewAdvice(Problem.CUT_OFF, ("left",))),
        ({"shift": (470, 220)}, ViewAdvice(Problem.CUT_OFF, ("bottom", "right"))),
        ({"zoom": 1.2}, ViewAdvice(Problem.CUT_OFF, ("top", "bottom"))),
        ({"faint": True}, ViewAdvice(Problem.FLAT_LIGHT)),
    ],
)
def test_each_bad_view_gets_just_its_own_advice(camera, advice):
    assert advise(*view(**camera)) == (advice,)


def test_the_width_of_a_tile_is_measured():
    assert tile_pixels(view()[1]) == pytest.approx(64, abs=0.1)
    assert tile_pixels(NOTHING) is None


def test_light_is_judged_with_or_without_a_board():
    picture, still = view()
    assert problems(picture // 6, still) == problems(picture * 0, NOTHING) == [Problem.DARK]
    assert problems(picture // 3, still) == []
    assert problems(cv2.convertScaleAbs(picture, alpha=2), still) == [Problem.BRIGHT]
    assert Problem.BRIGHT in problems(cv2.convertScaleAbs(picture, alpha=3), NOTHING)


def test_blur_is_judged_against_the_size_of_a_tile():
    for zoom, wanted in ((0.4, [Problem.BLURRED]), (0.8, [])):
        picture, still = view(zoom=zoom)
        assert problems(cv2.GaussianBlur(picture, (0, 0), 4), still) == wanted


def test_without_a_board_it_says_what_may_be_hiding_one():
    picture, _ = view()
    assert problems(picture, NOTHING) == [Problem.NO_BOARD]
    assert problems(np.full_like(picture, 120), NOTHING) == [Problem.NO_BOARD]
    assert Problem.BLURRED in problems(cv2.GaussianBlur(picture, (0, 0), 9), NOTHING)
    assert ViewAdvice(Problem.GLARE, ("bottom left",)) in advise(
        lit(picture, (200, 600), 120), NOTHING
    )


def test_glare_is_placed_and_matters_only_on_the_board():
    picture, still = view(shift=(300, -100))
    glaring = lit(picture, still.grid.to_picture((4, 4)))
    assert advise(glaring, still) == (ViewAdvice(Problem.GLARE, ("top right",)),)
    assert advise(lit(picture, (200, 600)), still) == ()


def test_doubt_with_no_cause_in_sight_suggests_a_lesson():
    picture, still = view()
    pieces = dict(still.board.pieces)
    doubts = {Cell(2, 2): {pieces.pop(Cell(2, 2)): 0.6, None: 0.4}}
    (advice,) = advise(picture, replace(still, board=Board(pieces, doubts)))
    assert "middle" in in_writing(advice)
    assert "teach" in in_writing(advice)


@pytest.mark.parametrize("problem", Problem)
def test_every_problem_has_a_cause_and_a_cure_in_writing(problem):
    assert in_writing(ViewAdvice(problem, ("top", "left"))).count(". ") == 1


@cache
def kit():
    return KitScene(np.random.default_rng(0), (1280, 720)).picture


def slid(picture, right, scale=1.0):
    move = np.array([[scale, 0, right], [0, scale, 0]])
    return cv2.warpAffine(picture, move, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(
    ("change", "advice", "interrupts"),
    [
        (lambda picture: picture, (), None),
        (lambda picture: cv2.flip(picture, 1), (ViewAdvice(Problem.MIRRORED),), Problem.MIRRORED),
        (lambda picture: cv2.flip(picture, 0), (ViewAdvice(Problem.MIRRORED),), Problem.MIRRORED),
        (
            lambda picture: slid(picture, 520),
            (ViewAdvice(Problem.CUT_OFF, ("right",)),),
            Problem.CUT_OFF,
        ),
        (lambda picture: slid(picture, 0, 0.7), (ViewAdvice(Problem.FAR),), None),
    ],
)
def test_the_printed_board_gets_advice_of_its_own(change, advice, interrupts):
    picture = change(kit())
    assert advise(picture, NOTHING) == advice
    assert hinders_start(picture, Board(), None, False) == interrupts


def test_corners_for_another_board_are_named():
    _, still = view()
    outer = still.grid.to_picture([(-0.5, 4.5), (4.5, 4.5), (4.5, -0.5), (-0.5, -0.5)])
    assert corners_fit(Grid.from_corners(outer + 3, 5, 5), still)
    assert not corners_fit(Grid.from_corners(outer, 7, 7), still)
    assert not corners_fit(Grid.from_corners(outer + 30, 5, 5), still)


@pytest.mark.parametrize(
    ("zoom", "is_far"), [(0.12, True), (0.2, True), (0.35, False), (0.6, False)]
)
def test_tiles_too_small_to_be_found_are_seen_by_a_close_look(zoom, is_far):
    assert (problems(view(zoom=zoom)[0], NOTHING) == [Problem.FAR]) == is_far


@pytest.mark.parametrize(
    ("sure", "unsure", "pawns", "problem"),
    [(9, 5, 1, Problem.FLAT_LIGHT), (9, 5, 0, None), (20, 2, 1, None), (33, 15, 1, None)],
    ids=["half read", "still being laid", "clear", "whole"],
)
def test_a_map_that_is_too_faint_to_be_found_asks_for_light(sure, unsure, pawns, problem):
    cells, tile = list(Extent(Cell(0, 0), 7, 7)), Tile(Colour.WHITE, Sides.N)
    pieces = dict(zip(cells, [Standing(3)] * pawns + [tile] * sure, strict=False))
    doubts = {key: {tile: 0.6, None: 0.4} for key in cells[-unsure:]}
    picture, grid = np.full((600, 800, 3), 90, np.uint8), Grid.square((200, 500), 60, 0)
    assert hinders_start(picture, Board(pieces, doubts), grid, False) == problem


@pytest.mark.parametrize("from_the_top", [-10, 5, 14, 16, 40])
def test_a_cell_that_the_game_needs_is_either_read_or_said_to_be_cut_off(from_the_top):
    picture, cell = np.full((360, 480, 3), 128, np.uint8), Cell(0, 0)
    grid = Grid.square(np.array([240.0, from_the_top]), 50, 0)
    read = bool(in_view(picture, grid, Extent(cell, 1, 1)))
    assert read == (from_the_top > 15)
    assert hinders_play(picture, Board(), grid, [cell]) == (None if read else Problem.CUT_OFF)
