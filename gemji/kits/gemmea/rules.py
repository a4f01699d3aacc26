"""The rule sheet that comes with the board, pictured with the kit's own pieces."""

from collections.abc import Sequence

from gemji.kits.gemmea import art, board, pieces
from gemji.kits.gemmea.art import CELL_MM
from gemji.kits.rule_sheet import write_credit, write_section
from gemji.kits.sheets import BODY_TOP_MM, GREY, PLAIN, WIDTH_MM, Sheets
from gemji.wording.games.gemmea.rulebook import rulebook
from referee.games.gemmea.board import ARMS, Mine
from referee.notation import parse_cell
from referee.pieces import Cell, Extent
from vision.gemmea import marker_ids

TEXT_WIDTH_MM = 108
SIDE_LEFT_MM = 116


def draw(sheets: Sheets, mine: Mine) -> None:
    book = rulebook()
    with sheets.page(book.title, book.summary):
        y = float(BODY_TOP_MM)
        for section in book.sections:
            y = write_section(sheets, section, y, TEXT_WIDTH_MM) - 3
        _key(sheets, mine, y - 13)
        _plan(sheets, mine)
        _example(sheets, mine)
        write_credit(sheets, book.credit)


def _key(sheets: Sheets, mine: Mine, y: float) -> None:
    names = dict.fromkeys(marker_ids.CARTS, "Cart")
    names |= {n: "Block" if blocks else "Boost" for n, (_, blocks) in marker_ids.TOKENS.items()}
    for place, (marker, name) in enumerate(names.items()):
        x = 7.5 + place * (TEXT_WIDTH_MM - 15) / (len(names) - 1)
        with sheets.at(x, y, 0.75):
            pieces.face(sheets, mine, marker)
        art.label(sheets, x, y - 11, name, 3, GREY, PLAIN)


def _plan(sheets: Sheets, mine: Mine) -> None:
    side = WIDTH_MM - SIDE_LEFT_MM
    scale = side / (board.HIGH_MM - board.LOW_MM)
    with sheets.at(SIDE_LEFT_MM, BODY_TOP_MM - side, scale):
        sheets.canvas.translate(-board.LOW_MM, -board.LOW_MM)
        # A camera that sees this sheet must not take it for the board.
        board.whole(sheets, mine, markers=False)
    _caption(sheets, BODY_TOP_MM - side - 5, ["The six sheets, joined."])


def _example(sheets: Sheets, mine: Mine) -> None:
    shown = Extent(parse_cell("i2"), 3, 6)
    laid = {"k3": ("1b", 0, 0.5), "j5": ("6a", 90, 0.0)}
    with sheets.at(SIDE_LEFT_MM + 4, 54, 0.84):
        sheets.canvas.translate(*board.in_mm((0.5 - shown.corner.column, 0.5 - shown.corner.row)))
        board.cells(sheets, mine, ARMS.intersection(shown))
        board.walls(sheets, [wall for wall in mine.walls if wall.cell in shown])
        for name, (face, degrees, up) in laid.items():
            column, row = parse_cell(name)
            with art.turned(sheets, *board.in_mm((column + 0.5 - up, row + up)), degrees):
                pieces.face(sheets, mine, pieces.tile_marker(face))
        _cart(sheets, mine, parse_cell("k2"))
        with sheets.at(*board.in_mm(parse_cell("j6"))):
            art.disc(sheets, 0, 0, CELL_MM * 0.27, art.TEAMS[1].colour)
            art.polygon(sheets, art.ring_of(3, 3.6, 90), art.SAND)
    _caption(sheets, 48, ["From k2, over tiles 1b and 6a,", "the cart stops on j6."])


def _cart(sheets: Sheets, mine: Mine, cell: Cell) -> None:
    with sheets.at(*board.in_mm(cell)):
        pieces.face(sheets, mine, min(marker_ids.CARTS))


def _caption(sheets: Sheets, y: float, lines: Sequence[str]) -> None:
    for number, line in enumerate(lines):
        art.label(sheets, (SIDE_LEFT_MM + WIDTH_MM) / 2, y - 4 * number, line, 3, GREY, PLAIN)
