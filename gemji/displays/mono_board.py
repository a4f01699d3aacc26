"""The board in lit and dark pixels, at 3 to 12 pixels a cell."""

from PIL.ImageDraw import ImageDraw

from gemji.displays.content import Places
from gemji.displays.drawing import Box
from referee.pieces import STEPS, Colour, Tile
from referee.view import FILLING_SHAPES, Shape, Square, Thing, View

DARK, LIT = 0, 255

# No outline font is legible this small. Rows run from the top.
FIGURES = {
    "0": "111 101 101 101 111",
    "1": "010 110 010 010 111",
    "2": "110 001 010 100 111",
    "3": "110 001 010 001 110",
    "4": "101 101 111 001 001",
    "5": "111 100 110 001 110",
    "6": "011 100 111 101 111",
    "7": "111 001 010 010 010",
    "8": "111 101 111 101 111",
    "9": "111 101 111 001 110",
    "?": "110 001 010 000 010",
}
PAWNS = (
    "0011100 0111110 1111111 1111111 1111111 0111110 0011100",
    "0001000 0011100 0110110 1100011 0110110 0011100 0001000",
    "0011100 0110110 1100011 1101011 1100011 0110110 0011100",
    "0001000 0001000 0011100 0011100 0111110 0111110 1111111",
)
PAWN_SIDE = 7
LEAST_MARK_SIDE = 5


def draw_board(pen: ImageDraw, view: View, places: Places, is_foul: bool) -> None:
    # An odd side has a middle pixel.
    side = max(places.pitch - 1 - places.pitch % 2, 1)
    for cell, square in view.squares.items():
        _square(pen, places[cell]._replace(width=side, height=side), square)
    if view.path:
        _path(pen, [places[cell]._replace(width=side, height=side) for cell in view.path])
    # Where several cells are to be put right, the players must see what goes on each.
    stamped = int(is_foul or len(places.marked) == 1)
    for cell in places.marked[:stamped]:
        box = places[cell]._replace(width=side, height=side)
        box = box.inset(min(side - LEAST_MARK_SIDE, 0) // 2)
        pen.rectangle(box.inset(-1).corners, DARK, LIT)
        if is_foul:
            _cross(pen, box)
        else:
            _stamp(pen, box, FIGURES["?"], LIT)
    for cell in places.marked[stamped:]:
        pen.rectangle(places[cell]._replace(width=side, height=side).inset(-1).corners, None, LIT)


def draw_pawn(pen: ImageDraw, box: Box, player: int, ink: int) -> None:
    _stamp(pen, box, PAWNS[(player - 1) % len(PAWNS)], ink)


def draw_tile(pen: ImageDraw, box: Box, tile: Tile) -> None:
    face, ink = (LIT, DARK) if tile.colour is Colour.WHITE else (DARK, LIT)
    pen.rectangle(box.corners, face, LIT)
    left, top, right, bottom = box.corners
    column, row, reach = (left + right) // 2, (top + bottom) // 2, (right - left) // 2
    # A rim stays, or the strokes would merge with the gaps between the tiles.
    reach -= 1
    half_width = 1 if box.width >= 9 else 0
    for side, (across, up) in STEPS.items():
        if side in tile.strokes:
            columns = sorted((column - half_width, column + half_width, column + across * reach))
            rows = sorted((row - half_width, row + half_width, row - up * reach))
            pen.rectangle((columns[0], rows[0], columns[-1], rows[-1]), ink)


def _square(pen: ImageDraw, box: Box, square: Square) -> None:
    match square.top(*FILLING_SHAPES):
        case Thing(shape=Shape.CROSS):
            _stamp(pen, box, "101 010 101", LIT)
        case Thing(shape=Shape.BRICKS):
            _wall(pen, box)
        case Thing(shape=Shape.PAWN, player=player) if box.width >= PAWN_SIDE:
            draw_pawn(pen, box, player or 1, LIT)
        case Thing(shape=Shape.PAWN, player=player):
            _stamp(pen, box, "111 111 111" if player == 1 else "111 101 111", LIT)
        case Thing(shape=Shape.NUMBER, number=number):
            _stamp(pen, box, FIGURES.get(str(number), FIGURES["?"]), LIT)
        case Thing(shape=Shape.TILE, tile=Tile() as tile):
            draw_tile(pen, box, tile)
        case Thing(shape=Shape.DISC):
            _stamp(pen, box, "010 111 010", LIT)
        case None:
            _stamp(pen, box, "1", LIT)


def _path(pen: ImageDraw, boxes: list[Box]) -> None:
    """A line over the cells on the way, and a frame round the last."""
    middles = [(box.left + box.width // 2, box.top + box.height // 2) for box in boxes]
    for box in boxes[1:]:
        pen.rectangle(box.corners, DARK)
    if len(boxes) > 1:
        (x, y), (to_x, to_y) = middles[:2]
        pen.line([((x + to_x) // 2, (y + to_y) // 2), *middles[1:]], LIT)
    pen.rectangle(boxes[-1].inset(-1).corners, None, LIT)


def _wall(pen: ImageDraw, box: Box) -> None:
    left, top, right, bottom = box.corners
    for row in range(top, bottom + 1, 2):
        pen.line((left, row, right, row), LIT)


def _cross(pen: ImageDraw, box: Box) -> None:
    left, top, right, bottom = box.inset(min(1, box.width // 4)).corners
    for shift in (0, 1) if box.width >= 9 else (0,):
        pen.line((left + shift, top, right, bottom - shift), LIT)
        pen.line((left, top + shift, right - shift, bottom), LIT)
        pen.line((left + shift, bottom, right, top + shift), LIT)
        pen.line((left, bottom - shift, right - shift, top), LIT)


def _stamp(pen: ImageDraw, box: Box, pattern: str, ink: int) -> None:
    rows = pattern.split()
    left = int(box.left + (box.width - len(rows[0])) / 2)
    top = int(box.top + (box.height - len(rows)) / 2)
    for down, row in enumerate(rows):
        pen.point([(left + n, top + down) for n, pixel in enumerate(row) if pixel == "1"], ink)
