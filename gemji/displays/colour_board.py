"""The board and the players' badges, in colour."""

from PIL.ImageDraw import ImageDraw

from gemji.displays.content import Places, shape_of
from gemji.displays.drawing import SMOOTH_FONT, Box, Type, write
from referee.pieces import STEPS, Cell, Colour, Sides, Tile
from referee.view import FILLING_SHAPES, Point, Shape, Square, View

NIGHT = "#0d1117"
SLATE = "#232c3a"
STEEL = "#3d4a61"
MIST = "#a5b1c2"
IVORY = "#f6f1e4"
RED = "#e02d3c"
GREEN = "#22b573"
GOLD = "#ffd23f"
OCHRE = "#6b5a1e"
PLAYER_COLOURS = ("#56b9f5", "#ffa63d", "#52d6a0", "#e9a0e0")

MOST_COLUMNS_WITH_FIGURES = 12

# Shares of a cell's side.
GAP = 0.04
ROUNDING = 0.14
STROKE_WIDTH = 0.2
RIM = 0.09
RING_WIDTH = 0.11
RAIL_WIDTH = 0.16
FENCE_WIDTH = 0.2
PATH_WIDTH = 0.12


def colour_of(player: int) -> str:
    return PLAYER_COLOURS[(player - 1) % len(PLAYER_COLOURS)]


def draw_board(pen: ImageDraw, view: View, places: Places, is_foul: bool) -> None:
    is_tiny = bool(view.squares) and view.extent.columns > MOST_COLUMNS_WITH_FIGURES
    for rail in view.rails:
        pen.line([places.at(point) for point in rail], SLATE, _width(places, RAIL_WIDTH))
    for cell, square in view.squares.items():
        _square(pen, places[cell].inset(places.pitch * GAP), square, is_tiny)
    for cell, square in view.squares.items():
        if fence := square.drawn_as(Shape.FENCE):
            _fences(pen, places, cell, fence.sides)
    if view.path:
        _path(pen, places, view.path)
    for cell in view.last:
        if cell in view.squares and not places.marked:
            _ring(pen, places[cell], GREEN, RING_WIDTH * 0.7)
    for cell in places.marked:
        _ring(pen, places[cell].inset(-places.pitch * GAP), RED if is_foul else GOLD, RING_WIDTH)
    for cell in places.marked[:1]:
        is_empty = view.squares.get(cell, Square()) == Square()
        corner = (0.16, 0.16, 0.84, 0.84) if is_empty else (0.56, -0.16, 1.16, 0.44)
        _flag(pen, places[cell].part(*corner), is_foul)


def draw_tile(pen: ImageDraw, box: Box, tile: Tile) -> None:
    face, ink = (IVORY, NIGHT) if tile.colour is Colour.WHITE else (STEEL, IVORY)
    pen.rounded_rectangle(box.corners, box.width * ROUNDING, face)
    for side, (across, up) in STEPS.items():
        if side in tile.strokes:
            (left, right), (top, bottom) = _stroke_span(across), _stroke_span(-up)
            stroke = box.part(left, top, right, bottom)
            pen.rounded_rectangle(stroke.corners, box.width * STROKE_WIDTH * 0.4, ink)


def draw_badge(pen: ImageDraw, box: Box, player: int, face: str, ink: str) -> None:
    pen.polygon(shape_of(player, box), face)
    _figure(pen, box, str(player), 0.72, ink)


def draw_cross(pen: ImageDraw, box: Box, ink: str) -> None:
    width = round(box.width * 0.26)
    pen.line([box.at(0, 0), box.at(1, 1)], ink, width)
    pen.line([box.at(1, 0), box.at(0, 1)], ink, width)


def _stroke_span(direction: int) -> tuple[float, float]:
    """A stroke stops short of the edge, or it would merge with the gaps between the tiles."""
    low, high = 0.5 - STROKE_WIDTH / 2, 0.5 + STROKE_WIDTH / 2
    return (RIM if direction < 0 else low), (1 - RIM if direction > 0 else high)


def _square(pen: ImageDraw, box: Box, square: Square, is_tiny: bool) -> None:
    ground = square.top(Shape.FLOOR, Shape.NUMBER)
    floor = SLATE if ground is None else OCHRE if ground.shape is Shape.FLOOR else STEEL
    pen.rounded_rectangle(box.corners, box.width * ROUNDING, floor)
    for thing in square.things:
        match thing.shape:
            case Shape.DISC:
                _star(pen, box)
            case Shape.TILE if thing.tile:
                draw_tile(pen, box, thing.tile)
            case Shape.RING if thing.player:
                _ring(pen, box, colour_of(thing.player), RING_WIDTH * 0.6)
            case Shape.BRICKS | Shape.CROSS:
                _wall(pen, box)
            case Shape.PAWN if thing.player and is_tiny:
                _tiny_pawn(pen, box, thing.player)
            case Shape.PAWN:
                _pawns(pen, box, thing.player, thing.number or 1)
            case Shape.NUMBER if thing is square.top(*FILLING_SHAPES):
                _figure(pen, box, str(thing.number or "?"), 0.7, IVORY)


def _star(pen: ImageDraw, box: Box) -> None:
    half = [(0.5, 0), (0.64, 0.36), (1, 0.5), (0.64, 0.64)]
    pen.polygon([box.at(*at) for at in (*half, *((1 - x, 1 - y) for x, y in half))], GOLD)


def _width(places: Places, share: float) -> int:
    return max(round(places.pitch * share), 1)


def _fences(pen: ImageDraw, places: Places, cell: Cell, sides: Sides) -> None:
    for across, up in (STEPS[side] for side in sides):
        column, row = cell.column + across / 2, cell.row + up / 2
        ends = [places.at((column + way * up, row + way * across)) for way in (-0.55, 0.55)]
        pen.line(ends, MIST, _width(places, FENCE_WIDTH))


def _path(pen: ImageDraw, places: Places, path: tuple[Cell, ...]) -> None:
    """Along the way from the rim of its first cell, so as not to hide the pawn, to a ring."""
    points: list[Point] = list(path)
    if len(path) > 1:
        points[0], points[-1] = _between(*path[:2]), _between(*path[-2:])
        for ink, share in ((NIGHT, 1.8 * PATH_WIDTH), (GOLD, PATH_WIDTH)):
            pen.line([places.at(point) for point in points], ink, _width(places, share), "curve")
    _ring(pen, places[path[-1]], GOLD, RING_WIDTH)


def _between(one: Cell, other: Cell) -> Point:
    return (one.column + other.column) / 2, (one.row + other.row) / 2


def _wall(pen: ImageDraw, box: Box) -> None:
    pen.rounded_rectangle(box.corners, box.width * ROUNDING, IVORY)
    mortar = max(round(box.width * 0.06), 1)
    for recipe, joints in zip(box.rows(3), ((0.5,), (0.25, 0.75), (0.5,)), strict=True):
        if recipe.top > box.top:
            pen.line([recipe.at(0, 0), recipe.at(1, 0)], STEEL, mortar)
        for joint in joints:
            pen.line([recipe.at(joint, 0), recipe.at(joint, 1)], STEEL, mortar)


def _pawns(pen: ImageDraw, box: Box, owner: int | None, count: int) -> None:
    """One pawn bears its owner's number; a stack has a pip for each pawn below that."""
    is_stack = count > 1
    badge = box.part(0.15, 0.03, 0.85, 0.73) if is_stack else box.inset(box.width * 0.04)
    ink = colour_of(owner) if owner else IVORY
    if owner:
        draw_badge(pen, badge, owner, ink, NIGHT)
    else:
        pen.ellipse(badge.corners, ink)
    if is_stack:
        for place in box.part(0.12, 0.76, 0.88, 0.92).columns(count):
            pen.ellipse(place.inset(max(place.width - place.height, 0) / 2, 0).corners, IVORY)


def _tiny_pawn(pen: ImageDraw, box: Box, player: int) -> None:
    """No figure is legible, so Player 1 is solid and the others are hollow, as on the OLED."""
    pen.polygon(shape_of(player, box), colour_of(player))
    if player > 1:
        pen.polygon(shape_of(player, box.inset(box.width * 0.3)), NIGHT)


def _flag(pen: ImageDraw, box: Box, is_foul: bool) -> None:
    pen.ellipse(box.corners, RED if is_foul else GOLD)
    if is_foul:
        draw_cross(pen, box.inset(box.width * 0.28), "white")
    else:
        _figure(pen, box, "?", 0.8, NIGHT)


def _ring(pen: ImageDraw, box: Box, ink: str, share: float) -> None:
    width = max(round(box.width * share), 1)
    pen.rounded_rectangle(box.corners, box.width * ROUNDING * 1.3, None, ink, width)


def _figure(pen: ImageDraw, box: Box, text: str, share: float, ink: str) -> None:
    write(pen, box, text, Type(SMOOTH_FONT, box.height * share, 1), ink)
