"""The rule sheet."""

from collections.abc import Sequence

from reportlab.lib.utils import simpleSplit

from gemji.kits.gemmea import art, board, pieces
from gemji.kits.gemmea.art import CELL_MM
from gemji.kits.sheets import ACCENT, BODY_TOP_MM, BOLD, GREY, INK, PLAIN, WIDTH_MM, Sheets
from referee.games.gemmea.board import ARMS, Mine
from referee.notation import parse_cell
from referee.pieces import Cell, Extent
from vision.gemmea import marker_ids

TEXT_MM, LINE_MM = 3.45, 4.6
TEXT_WIDTH_MM = 108
SIDE_LEFT_MM = 116

RULES = {
    "Bring your four carts to the centre first": [
        "Put each cart on a start cell of its team, and take your four tokens. Sapphire begins."
    ],
    "Your turn": [
        "1  Fill your hand to two tiles from the bag. If you do not like them, put both back: "
        "that is your turn skipped.",
        "2  If you wish, play one token. A Boost needs a free cell outside the centre. A Block "
        "goes on top of a Boost, yours or not. Tokens are never taken back.",
        "3  If you wish, move one cart. Build a track from it with one tile or both, either face "
        "up and any way round. The cart rolls to the cell beyond the track's end. Tiles must lie "
        "wholly on the arms, and not across a wall, a token or a cart.",
        "4  Return the tiles that you laid to the bag.",
    ],
    "In the mine": [
        "Walls. No cart rolls through a wall, or off the tip of an arm.",
        "Rails. A cart that leaves by the side of an arm rides the rail to the cell named on it, "
        "and arrives heading inward.",
        "Boosts. A cart that reaches one jumps two cells straight on, over anything. If it lands "
        "on another, it jumps again.",
        "Blocks. A Block cancels its Boost, and stops carts like a wall.",
        "Pushing. A cart in the way is pushed on by one cell, and meets walls, rails, tokens and "
        "carts as any cart does. If it cannot go, or the push comes round to your cart, or the "
        "jumps never end, the move is not allowed.",
        "The centre. A cart that gets there, even by a push, is home. Park it on the gold. If "
        "both teams finish at once, the mover wins.",
    ],
    "For the camera": [
        "Keep all four corners of the board in the picture, and spare pieces off the cross. Take "
        "your hand away after moving, before you clear the tiles, and your track is checked too."
    ],
}
CREDIT = (
    "Gemmea was designed by first-year students at ICAN in 2019: "
    "orso2p2n.github.io/portfolio/gemmea. This artwork is our own, and so are the rulings on what "
    "they left open: who begins, what a Block does, and the details of pushes, rails and jumps."
)


def draw(sheets: Sheets, mine: Mine) -> None:
    with sheets.page("Gemmea", "A race of minecarts for two players"):
        y = BODY_TOP_MM - 4.0
        for heading, paragraphs in RULES.items():
            sheets.write(0, y, heading, 4.3, BOLD, ACCENT)
            y -= LINE_MM + 1.4
            for paragraph in paragraphs:
                y = _paragraph(sheets, y, paragraph) - 1.3
            y -= 3
        _key(sheets, mine, y - 9)
        _plan(sheets, mine)
        _example(sheets, mine)
        for number, line in enumerate(simpleSplit(CREDIT, PLAIN, 2.8, WIDTH_MM)):
            sheets.write(0, 17 - 3.8 * number, line, 2.8, colour=GREY)


def _paragraph(sheets: Sheets, y: float, text: str) -> float:
    """A step's number, or a one-word subject, stands out in the margin. Gives the next baseline."""
    lead, indent = "", 0
    if text[0].isdigit():
        (lead, text), indent = text.split("  "), 5
    elif len(text.partition(". ")[0].split()) <= 2:
        (lead, text), indent = text.split(". ", 1), 21
    sheets.write(0, y, lead, TEXT_MM, BOLD, INK)
    for line in simpleSplit(text, PLAIN, TEXT_MM, TEXT_WIDTH_MM - indent):
        sheets.write(indent, y, line, TEXT_MM)
        y -= LINE_MM
    return y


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
