"""Boards drawn in box-drawing characters. Nothing is told by colour alone."""

from collections.abc import Collection, Mapping

from referee.notation import cell_name
from referee.pieces import BLANK, Board, Cell, Colour, Extent, Sides, Standing, Tile
from referee.view import FILLING_SHAPES, Shape, Square, Thing, View

# Indexed by the strokes' bits: north 1, east 2, south 4, west 8.
_FACES = {Colour.WHITE: "□╵╶└╷│┌├╴┘─┴┐┤┬┼", Colour.BLACK: "■╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"}
MARGIN_CELLS = 3
"""How far off the board a marked cell is still drawn."""
_STACKS = {2: "²", 3: "³"}
_LEVEL_FENCES = " ‾_="
_MARKS = {Shape.BRICKS: "###", Shape.CROSS: "###", Shape.DISC: " * ", Shape.FLOOR: " ○ "}
_EMPTY = " · "
_UNREAD = " ? "


def view_text(view: View, marked: Collection[Cell] = ()) -> str:
    """A position: marked cells in square brackets, the last move in round, a path in angle."""
    drawn = {
        cell: _fenced(_square(square), _own_fences(view, cell))
        for cell, square in view.squares.items()
    }
    board, margin = view.extent, MARGIN_CELLS
    near = Extent(
        board.corner.shifted(-margin, -margin), board.columns + 2 * margin, board.rows + 2 * margin
    )
    for cells, (left, right) in ((view.last, "()"), (view.path, "<>"), (marked, "[]")):
        for cell in (cell for cell in cells if cell in near):
            drawn[cell] = _bracketed(drawn.get(cell, _EMPTY), left, right)
    return _laid_out(drawn)


def board_text(board: Board) -> str:
    """What the camera saw: black tiles in heavy lines, white in light, `▲` for tiles on edge."""
    drawn = dict.fromkeys(board.grid or (), _EMPTY) | dict.fromkeys(board.unknown, _UNREAD)
    for cell, piece in board.pieces.items():
        drawn[cell] = (
            f" ▲{_STACKS.get(piece.count, ' ')}" if isinstance(piece, Standing) else _tile(piece)
        )
    return _laid_out(drawn, gap=_EMPTY)


def _square(square: Square) -> str:
    match square.top(*FILLING_SHAPES):
        case Thing(shape=Shape.PAWN, player=player, number=count):
            stack = _STACKS.get(count or 1, " ")
            return f"P{player}{stack}" if player else f" ▲{stack}"
        case Thing(shape=Shape.NUMBER, number=number):
            return f" {number} " if number else _UNREAD
        case Thing(shape=Shape.TILE, tile=Tile() as tile):
            return _tile(tile)
        case Thing(shape=shape) if shape in _MARKS:
            return _MARKS[shape]
    return _EMPTY


def _own_fences(view: View, cell: Cell) -> Sides:
    """A wall between two cells is drawn once, by the one to its north or east."""
    fence = view.squares[cell].drawn_as(Shape.FENCE)
    fences = fence.sides if fence else BLANK
    for side, other in cell.neighbours():
        if side in Sides.N | Sides.E and other in view.squares:
            fences &= ~side
    return fences


def _fenced(drawn: str, fences: Sides) -> str:
    """Walls go in the spaces beside a cell's figure: sides first, then top and bottom."""
    level = _LEVEL_FENCES[(Sides.N in fences) + 2 * (Sides.S in fences)]
    left, right = ("|" if side in fences else level for side in (Sides.W, Sides.E))
    return drawn[0].replace(" ", left) + drawn[1] + drawn[2].replace(" ", right)


def _tile(tile: Tile) -> str:
    faces = _FACES[tile.colour]
    across = faces[(Sides.E | Sides.W).value]
    left, right = (across if side in tile.strokes else " " for side in (Sides.W, Sides.E))
    return left + faces[tile.strokes.value] + right


def _bracketed(drawn: str, left: str, right: str) -> str:
    # A pawn's number alone would pass for a tile's count.
    return drawn[:2] + right if drawn.startswith("P") else left + drawn[1] + right


def _laid_out(drawn: Mapping[Cell, str], gap: str = "   ") -> str:
    if not drawn:
        return ""
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*drawn, strict=True))
    lines = [
        f"{row + 1:>2} " + "".join(drawn.get(Cell(column, row), gap) for column in columns)
        for row in reversed(rows)
    ]
    letters = "".join(f" {cell_name(Cell(column, 0))[0]} " for column in columns)
    return "\n".join(line.rstrip() for line in [*lines, f"   {letters}"])
