"""Gemmea to print and play: the rules, the pieces, and the board on six sheets."""

from gemji.config.game_options import load_corrections
from gemji.kits.gemmea import board, pieces, rules
from gemji.kits.sheets import Sheets
from referee.games.gemmea import GEMMEA
from referee.games.gemmea.board import Mine, mine_of

PIECES_PAGE, FIRST_BOARD_PAGE = 1, 2


def draw(sheets: Sheets, mine: Mine | None = None) -> None:
    """By default, with the owner's corrections."""
    mine = mine or mine_of(load_corrections(GEMMEA.name))
    rules.draw(sheets, mine)
    pieces.draw(sheets, mine)
    board.draw(sheets, mine)
