"""Gemmea in writing: its turns, and the remarks in the file that corrects its board."""

from gemji.wording.interface import OptionsFile
from referee.games.gemmea.board import HOME
from referee.games.gemmea.moves import parse_turn
from referee.notation import cell_name, tidy
from referee.pieces import Cell
from referee.rules import InvalidMoveError

OPTIONS_FILE = OptionsFile(
    """\
# Gemmea's board and tiles, as they were model-read from the authors' pictures.
# Correct anything here, then print the kit again. New games follow this file; saved ones do not.
# A cell is a column from a to s and a row from 1 to 19. An edge is a cell and a side: n, e, s or w.
""",
    {
        "starts": "Sapphire's four cells, then Ruby's.",
        "walls": "Each wall once, from either side.",
        "rails": "The two edges that each rail joins. Less certain: those from k3 and k4, where "
        "two of the authors' pictures differ by a cell.",
        "tiles": "Upright, a tile has a top half (t) and a bottom half (b), so that tw-be is track "
        "from the top's west side to the bottom's east side. A longer chain joins all of its "
        "ports. Faces 1a and 1b are one tile. Less certain: which faces back each other, and "
        "whether 3b and 4b join only these ports.",
    },
)


def turn_in_words(notation: str) -> str:
    """What is no turn, such as the cell of a token that was disturbed, stays as it is."""
    try:
        turn = parse_turn(tidy(notation))
    except InvalidMoveError:
        return notation
    parts = []
    if turn.token:
        parts.append(f"{'Block' if turn.blocks else 'Boost'} on {cell_name(turn.token)}")
    if trip := turn.trip:
        parts.append(f"{'cart' if parts else 'Cart'} {cell_name(trip.start)} {_to(trip.end)}")
        parts += [f"pushing a cart {_to(trip.push)}"] if trip.push else []
    return ", ".join(parts) or "Skipped"


def _to(cell: Cell) -> str:
    return "home" if cell == HOME else f"to {cell_name(cell)}"
