import unicodedata

import pytest

from gemji.displays.text_board import board_text, view_text
from referee.games import opening
from referee.pieces import Board, Cell, Colour, Sides, Standing, Tile
from referee.rules import Setup
from referee.view import Shape, View
from tests.gemji.displays.screens import drawn


@pytest.mark.parametrize("colour", Colour)
@pytest.mark.parametrize("bits", range(1, 16))
def test_each_face_is_the_character_that_unicode_gives_those_strokes(colour, bits):
    mark = board_text(Board({Cell(0, 0): Tile(colour, Sides(bits))}))[4]
    name = unicodedata.name(mark).replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT")
    ways = zip("NESW", ("UP", "RIGHT", "DOWN", "LEFT"), strict=True)
    assert "".join(side for side, word in ways if word in name.split()) == Sides(bits).letters
    assert ("HEAVY" in name) == (colour is Colour.BLACK)


def test_a_table_has_its_first_row_at_the_bottom():
    pieces = {Cell(0, 0): Tile(Colour.WHITE, Sides.N | Sides.E), Cell(1, 1): Standing(3)}
    board = Board(pieces, covered=frozenset({Cell(1, 0)}))
    assert board_text(board) == " 2  ·  ▲³\n 1  └─ ?\n    a  b"
    assert board_text(Board()) == ""


def test_a_marked_cell_shows_even_off_the_board():
    lines = view_text(opening(Setup("roots")).view(), [Cell(5, 0)]).split("\n")
    assert lines[-2:] == [" 1  ·  ·  ·  ·  · [·]", "    a  b  c  d  e  f"]


def test_walls_tokens_the_goal_and_a_path_are_drawn():
    squares = {
        Cell(0, 1): drawn(Shape.FENCE, sides=Sides.E | Sides.S),
        Cell(1, 1): drawn(Shape.DISC, on=drawn(Shape.FENCE, sides=Sides.W | Sides.N)),
        Cell(0, 0): drawn(Shape.FENCE, sides=Sides.N),
        Cell(1, 0): drawn(Shape.FLOOR),
    }
    text = view_text(View("", squares, 1, (), path=(Cell(0, 0),)))
    assert text.splitlines()[:2] == [" 2 _·_|*‾", " 1 <·> ○"]
