import pickle

import pytest

from referee.games import opening
from referee.notation import parse_cell
from referee.pieces import Colour, Sides, Tile
from referee.rules import Setup
from referee.view import Square

MAZE = Setup("maze", options={"map": "?" + "3" * 48})
UNSET = {"tile": None, "number": None, "unread": False, "home": None, "blocked": False}
UNSET |= {"owner": None, "pawns": 0, "fences": Sides(0), "goal": False, "token": False}


@pytest.mark.parametrize(
    ("setup", "cell", "value", "fields"),
    [
        (Setup("roots"), "c3", "ne", {"tile": Tile(Colour.WHITE, Sides.N | Sides.E)}),
        (MAZE, "c3", "wall", {"number": 3, "blocked": True}),
        (MAZE, "a7", "?", {"unread": True, "home": 2, "owner": 2, "pawns": 3}),
        (Setup("gemmea"), "j7", "boost 1", {"token": True, "fences": Sides.E}),
        (Setup("gemmea"), "i2", "block 1", {"token": True, "blocked": True}),
    ],
)
def test_a_square_can_be_read_by_its_public_fields(setup, cell, value, fields):
    square = opening(setup).amended(cell, value).view().squares[parse_cell(cell)]
    assert {name: getattr(square, name) for name in UNSET} == UNSET | fields
    assert pickle.loads(pickle.dumps(square)) == square


def test_a_square_has_no_other_fields():
    assert not hasattr(Square(), "cart")
