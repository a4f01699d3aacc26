from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gemji.displays import mono
from gemji.displays.drawing import CRISP_FONT, SMOOTH_FONT, Box, Type, fit, write
from gemji.displays.panels import draw_screen
from gemji.wording import common
from gemji.wording.announce import WORDINGS
from gemji.wording.announcements import Screen, Tone
from gemji.wording.blanks import count_blanks
from gemji.wording.lines import Line
from referee.pieces import Cell, Sides
from referee.view import Fact, Result, Shape, Square, View
from tests.gemji.displays.screens import all_screens, drawn, pawn, tile

OLED, SQUARE = ((128, 64), "1"), ((240, 240), "RGB")
SCREENS = all_screens()


def grey(screen, panel):
    """As someone who sees no colour has it."""
    return np.asarray(draw_screen(screen, *panel).convert("L"), int)


def assert_all_differ(screens, panel):
    pictures = [grey(screen, panel) for screen in screens]
    for number, picture in enumerate(pictures):
        for other in range(number):
            assert np.abs(picture - pictures[other]).max() > 100, (number, other)


@pytest.mark.parametrize(
    "panel", [OLED, SQUARE, ((64, 128), "1"), ((320, 240), "RGB"), ((240, 320), "RGB")]
)
def test_every_kind_of_screen_can_be_told_apart_without_colour(panel):
    assert_all_differ(SCREENS.values(), panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
@pytest.mark.parametrize("name", ["two players", "free grid"])
def test_all_that_a_cell_can_hold_looks_different(panel, name):
    view = SCREENS[name].view
    faces = [tile(Sides(face)) for face in range(16)]
    counts = [drawn(Shape.NUMBER, number=count) for count in range(1, 5)]
    pawns = [pawn(owner, on=counts[0]) for owner in (1, 2)]
    squares = [Square(), drawn(Shape.NUMBER), drawn(Shape.BRICKS), *faces, *counts, *pawns]
    views = [replace(view, squares={**view.squares, Cell(4, 4): each}) for each in squares]
    assert_all_differ(map(Screen, views), panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_the_strokes_show_on_every_tile_that_is_to_be_put_back(panel):
    view, cells = SCREENS["two players"].view, (Cell(4, 4), Cell(0, 0))
    for cell in cells:
        tables = ({**view.squares, cell: tile(Sides(face))} for face in range(16))
        views = (replace(view, squares=squares) for squares in tables)
        assert_all_differ([Screen(v, "Put them back", Tone.NOTICE, cells) for v in views], panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_turn_parity_hands_and_winner_show_even_beside_a_caption(panel):
    view = SCREENS["four players"].view

    def with_fact(player, place, fact):
        facts = [list(each) for each in view.facts]
        facts[player - 1][place] = fact
        return replace(view, facts=tuple(map(tuple, facts)))

    views = [
        *(replace(view, to_move=player) for player in range(1, 5)),
        *(replace(view, result=Result(player)) for player in (1, 2, 3, 4, None)),
        *(with_fact(player, 1, Fact("tiles", "12")) for player in range(1, 5)),
        with_fact(view.to_move, 0, Fact("plays", "any")),
    ]
    assert_all_differ([Screen(each, "Switch") for each in views], panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_a1_is_at_the_bottom_left(panel):
    view = SCREENS["two players"].view

    def marked_at(cell):
        plain = grey(Screen(replace(view, last=()), tone=Tone.FOUL), panel)
        marked = grey(Screen(replace(view, last=()), tone=Tone.FOUL, cells=(cell,)), panel)
        return np.argwhere(plain != marked).mean(axis=0)

    a1, e1, a5 = map(marked_at, (Cell(0, 0), Cell(4, 0), Cell(0, 4)))
    assert e1[1] - a1[1] > 40 and abs(e1[0] - a1[0]) < 4
    assert a1[0] - a5[0] > 40 and abs(a5[1] - a1[1]) < 4


@pytest.mark.parametrize("size", [(64, 64), (65, 65), (800, 480), (1920, 1080), (65, 900)])
def test_odd_sizes_and_empty_views_still_draw(size):
    for screen in (Screen(View("", {}, 0, ())), SCREENS["maze foul"], SCREENS["another game"]):
        for mode in ("1", "RGB"):
            picture = draw_screen(screen, size, mode)
            assert (picture.size, picture.mode) == (size, mode)


def test_a_turn_is_clockwise():
    upright = draw_screen(SCREENS["foul"], (240, 320), "RGB")
    turned = draw_screen(SCREENS["foul"], (320, 240), "RGB", 90)
    assert turned == upright.transpose(Image.Transpose.ROTATE_270)


@pytest.mark.parametrize("file", [CRISP_FONT, SMOOTH_FONT])
@pytest.mark.parametrize("text", ["Take it back", "W" * 500, "Zoë\nand\0Łukasz 棋 " * 40])
def test_text_stays_in_its_box(file, text):
    picture = Image.new("1", (200, 200))
    write(ImageDraw.Draw(picture), Box(50, 50, 62, 36), text, Type(file, 30, 8), 1)
    left, top, right, bottom = picture.getbbox()
    assert left >= 49 and top >= 48 and right <= 113 and bottom <= 88


def test_text_shrinks_before_it_is_cut():
    pen, kind = ImageDraw.Draw(Image.new("1", (1, 1))), Type(CRISP_FONT, 13, 8)
    assert (
        " ".join(fit(pen, Box(0, 0, 62, 36), "Needs three steps", kind)[1]) == "Needs three steps"
    )
    assert fit(pen, Box(0, 0, 62, 12), "Needs three steps", kind)[1][-1].endswith("…")


def test_every_caption_fits_the_oled_uncut():
    pen = ImageDraw.Draw(Image.new("1", (1, 1)))
    lines = [*common.NOTICES.values(), *(x for x in vars(common).values() if isinstance(x, Line))]
    for line in [*lines, *(each for wording in WORDINGS.values() for each in wording.lines())]:
        caption = line.shown({"player": "4", **count_blanks(3)})
        assert "…" not in "".join(fit(pen, Box(0, 0, 63, 36), caption, mono.MEDIUM)[1]), caption


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_carts_tokens_and_the_goal_look_different_on_a_large_board(panel):
    view = SCREENS["another game"].view
    tokens = [drawn(Shape.DISC), drawn(Shape.CROSS)]
    squares = [Square(), *tokens, pawn(1), pawn(2)]
    squares += [drawn(Shape.FLOOR)] if panel == OLED else [drawn(Shape.FENCE, sides=Sides.N)]
    views = [replace(view, squares={**view.squares, Cell(9, 4): each}) for each in squares]
    assert_all_differ(map(Screen, views), panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_a_path_shows_its_way_and_its_end(panel):
    start, end = Cell(2, 3), Cell(3, 4)
    paths = [(), (end,), (start,), (start, Cell(2, 4), end), (start, Cell(3, 3), end)]
    assert_all_differ((Screen(replace(SCREENS["maze"].view, path=way)) for way in paths), panel)


@pytest.mark.parametrize("panel", [OLED, SQUARE])
def test_the_winner_is_shown_by_name_if_the_fonts_can_write_it(panel):
    won = replace(SCREENS["two players"].view, result=Result(1))
    nameless, *named, unwritable = (
        Screen(replace(won, names=(name,))) for name in ("", "Ann", "Łucja", "太郎")
    )
    assert_all_differ([nameless, *named], panel)
    assert (grey(unwritable, panel) == grey(nameless, panel)).all()
