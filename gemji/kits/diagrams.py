"""A position of any game, drawn small for a rule sheet. Nothing is told by colour alone."""

from itertools import pairwise

from reportlab.lib.colors import Color, HexColor

from gemji.kits.sheets import ACCENT, BOLD, GREY, INK, WHITE, Sheets
from referee.pieces import STEPS, Cell, Colour, Tile
from referee.view import Shape, Square, Thing, View

EMPTY, PLATE, FLOOR = HexColor("#dfe8e2"), HexColor("#56615d"), HexColor("#f0d98c")
WAY, FOUL = HexColor("#f2a900"), HexColor("#c8232f")
PLAYER_COLOURS = tuple(map(HexColor, ("#9fd3ff", "#ffc48a", "#9ce6c4", "#f0c0ea")))
ROUND = 1


def draw_view(sheets: Sheets, view: View, left: float, bottom: float, cell_mm: float) -> None:
    """Within it, lengths are in cells."""
    with sheets.at(left, bottom, cell_mm):
        sheets.canvas.translate(0.5 - view.extent.corner.column, 0.5 - view.extent.corner.row)
        sheets.canvas.setLineCap(ROUND)
        for rail in view.rails:
            for start, end in pairwise(rail):
                sheets.line(start, end, 0.08, GREY)
        for cell, square in view.squares.items():
            with sheets.at(*cell):
                _square(sheets, square)
        for cell, square in view.squares.items():
            if fence := square.drawn_as(Shape.FENCE):
                _fence(sheets, cell, fence)
        _way(sheets, view.path)
        for cell in (*view.last, *view.marked[:1]):
            with sheets.at(*cell):
                _frame(sheets, 1, FOUL if view.marked else ACCENT)


def draw_verdict(sheets: Sheets, x: float, y: float, size: float, legal: bool) -> None:
    """A tick or a cross, from its bottom left corner."""
    tick = [((0, 0.45), (0.35, 0.05)), ((0.35, 0.05), (1, 0.95))]
    cross = [((0.1, 0.1), (0.9, 0.9)), ((0.1, 0.9), (0.9, 0.1))]
    with sheets.at(x, y, size):
        sheets.canvas.setLineCap(ROUND)
        for start, end in tick if legal else cross:
            sheets.line(start, end, 0.24, ACCENT if legal else FOUL)


def _square(sheets: Sheets, square: Square) -> None:
    _plate(sheets, 0.94, EMPTY)
    for thing in square.things:
        colour = PLAYER_COLOURS[((thing.player or 1) - 1) % len(PLAYER_COLOURS)]
        match thing.shape:
            case Shape.FLOOR:
                _plate(sheets, 0.94, FLOOR)
            case Shape.TILE if thing.tile:
                _tile(sheets, thing.tile)
            case Shape.NUMBER:
                _plate(sheets, 0.94, PLATE)
                _figure(sheets, str(thing.number or "?"), 0.62, WHITE)
            case Shape.RING:
                _frame(sheets, 0.86, colour)
            case Shape.DISC:
                _disc(sheets, 0.3, WAY)
            case Shape.CROSS:
                sheets.line((-0.26, -0.26), (0.26, 0.26), 0.16, INK)
                sheets.line((-0.26, 0.26), (0.26, -0.26), 0.16, INK)
            case Shape.BRICKS:
                _bricks(sheets)
            case Shape.PAWN:
                _disc(sheets, 0.4, colour)
                _figure(sheets, f"P{thing.player}", 0.42, INK)


def _tile(sheets: Sheets, tile: Tile) -> None:
    face, ink = (WHITE, INK) if tile.colour is Colour.WHITE else (INK, WHITE)
    _plate(sheets, 0.9, INK)
    _plate(sheets, 0.85, face)
    for across, up in (STEPS[side] for side in tile.strokes):
        sheets.line((0, 0), (across * 0.32, up * 0.32), 0.14, ink)


def _bricks(sheets: Sheets) -> None:
    _plate(sheets, 0.94, PLATE)
    _plate(sheets, 0.86, WHITE)
    for top, joints in ((0.42, (0,)), (0.14, (-0.22, 0.22)), (-0.14, (0,))):
        sheets.line((-0.42, top - 0.28), (0.42, top - 0.28), 0.04, PLATE)
        for joint in joints:
            sheets.line((joint, top), (joint, top - 0.28), 0.04, PLATE)


def _fence(sheets: Sheets, cell: Cell, fence: Thing) -> None:
    for across, up in (STEPS[side] for side in fence.sides):
        x, y = cell.column + across / 2, cell.row + up / 2
        sheets.line((x - up / 2, y - across / 2), (x + up / 2, y + across / 2), 0.16, INK)


def _way(sheets: Sheets, path: tuple[Cell, ...]) -> None:
    """An arrowhead between each cell and the next, which leaves their figures legible."""
    for start, end in pairwise(path):
        across, up = end.column - start.column, end.row - start.row
        with sheets.at(start.column + across / 2, start.row + up / 2):
            sheets.canvas.transform(across, up, -up, across, 0, 0)
            head = sheets.canvas.beginPath()
            head.moveTo(0.22, 0)
            head.lineTo(-0.16, 0.24)
            head.lineTo(-0.16, -0.24)
            head.close()
            sheets.canvas.setFillColor(WAY)
            sheets.canvas.setStrokeColor(INK)
            sheets.canvas.setLineWidth(0.025)
            sheets.canvas.drawPath(head, fill=1)


def _plate(sheets: Sheets, side: float, colour: Color) -> None:
    sheets.canvas.setFillColor(colour)
    sheets.canvas.roundRect(-side / 2, -side / 2, side, side, side / 8, stroke=0, fill=1)


def _frame(sheets: Sheets, side: float, colour: Color) -> None:
    sheets.canvas.setStrokeColor(colour)
    sheets.canvas.setLineWidth(0.11)
    sheets.canvas.roundRect(-side / 2, -side / 2, side, side, side / 7)


def _disc(sheets: Sheets, radius: float, colour: Color) -> None:
    sheets.canvas.setFillColor(colour)
    sheets.canvas.setStrokeColor(INK)
    sheets.canvas.setLineWidth(0.03)
    sheets.canvas.circle(0, 0, radius, fill=1)


def _figure(sheets: Sheets, text: str, size: float, colour: Color) -> None:
    left = -sheets.canvas.stringWidth(text, BOLD, size) / 2
    sheets.write(left, -size * 0.35, text, size, BOLD, colour)
