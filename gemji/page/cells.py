"""What the page offers for a cell that is tapped."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gemji.page.to_json import Json, plain
from gemji.wording.games import WORDINGS
from referee.notation import cell_name
from referee.pieces import Cell
from referee.rules import Position, RefereeError
from referee.view import Shape, Square


def cell_json(position: Position[Any], cell: Cell) -> Json:
    words = WORDINGS[position.setup.game]
    piece = position.view().squares.get(cell, Square()).drawn_as(Shape.PAWN)
    ways = [
        {"at": list(end), "name": cell_name(end)} if end else {"name": words.off_board}
        for end in dict.fromkeys(position.destinations(cell))
    ]
    return {
        "name": cell_name(cell),
        "at": list(cell),
        "choices": list(_choices(position, cell)),
        "piece": words.piece,
        "off_board": words.off_board,
        "owner": piece and piece.player,
        "ways": ways if piece else None,
        "returning": list(_may_return(position, cell)),
    }


def _choices(position: Position[Any], cell: Cell) -> Iterator[Json]:
    """What it can be corrected to, each with how the cell would then look."""
    for value in position.cell_values(cell):
        with suppress(RefereeError):
            square = position.amended(cell_name(cell), value.lower()).view().squares.get(cell)
            yield {"value": value, "square": plain(square) or {}}


def _may_return(position: Position[Any], cell: Cell) -> Iterator[int]:
    """The players with a piece off the board, which could be standing here instead."""
    for player in range(1, position.setup.players + 1):
        with suppress(RefereeError):
            position.amended(*position.piece_moved(player, None, cell))
            yield player
