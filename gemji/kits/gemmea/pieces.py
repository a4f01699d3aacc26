"""The tiles, carts and tokens, each as two faces to fold round a piece of card."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from reportlab.lib.colors import Color, HexColor

from gemji.kits.gemmea import art
from gemji.kits.gemmea.art import CELL_MM, COAL, CREAM, GOLD, IRON, TEAMS, TIMBER, Team
from gemji.kits.sheets import ACCENT, BODY_TOP_MM, BOLD, WHITE, WIDTH_MM, Sheets
from referee.games.gemmea.board import CARTS, COMPASS, FACES, HEADINGS, TOKENS, Mine
from referee.view import Point
from vision.gemmea import marker_ids

PIECE_MM = 20
TILE_MM = (21, 43)
MARKER_MM = marker_ids.PIECE_MARKER * CELL_MM
PLATE_MM = MARKER_MM + 3.4
"""A marker needs a pale margin."""
CLIP_MM = 3.4
EARTH, BALLAST = HexColor("#a9c7a4"), HexColor("#fbe7b0")
BEND_MM = 3.2
BEND_POINTS = 7

MAKING = (
    "Cut round each pair, fold it on the dashed line, and glue it over a piece of cereal box. "
    "Snip the white corners off Ruby's pieces. Trim the six board sheets, lay them edge to edge, "
    "and tape them on the back. Use matt paper, and do not draw or tape on the coded squares."
)


class Cutting(NamedTuple):
    """One face on the page."""

    marker: int
    x: float
    y: float
    """Of its middle."""
    width: float
    height: float


def cuttings() -> Iterator[tuple[Cutting, Cutting]]:
    """Each piece's two faces."""
    tiles, (width, height) = list(marker_ids.TILES), TILE_MM
    for n in range(len(tiles) // 2):
        x, y = 46 * (n % 4) + width / 2, 184 - 47 * (n // 4)
        one, other = tiles[2 * n : 2 * n + 2]
        yield Cutting(one, x, y, width, height), Cutting(other, x + width, y, width, height)
    tokens, step = list(marker_ids.TOKENS), (WIDTH_MM - PIECE_MM) / (2 * CARTS - 1)
    carts = [(marker, marker) for marker in marker_ids.CARTS for _ in range(CARTS)]
    faces = [(tokens[2 * team], tokens[2 * team + 1]) for team, _ in product((0, 1), range(TOKENS))]
    for y, row in ((95, carts), (45, faces)):
        for n, (one, other) in enumerate(row):
            first = Cutting(one, n * step + PIECE_MM / 2, y, PIECE_MM, PIECE_MM)
            yield first, first._replace(marker=other, y=y - PIECE_MM)


def draw(sheets: Sheets, mine: Mine) -> None:
    with sheets.page("Gemmea pieces", "7 tiles, 8 carts and 8 tokens"):
        sheets.paragraph(0, BODY_TOP_MM - 4, WIDTH_MM, "Making the kit", MAKING)
        for y, heading in ((208.5, "Tiles"), (108, "Carts"), (58, "Tokens")):
            sheets.write(0, y, heading, 4.1, BOLD, ACCENT)
        sheets.paragraph(141, 146, 38, "A bag", "Keep the tiles in a bag, a hat or a sock.")
        for pair in cuttings():
            for cutting in pair:
                with sheets.at(cutting.x, cutting.y):
                    face(sheets, mine, cutting.marker)
            _guides(sheets, *pair)


def face(sheets: Sheets, mine: Mine, marker: int) -> None:
    """About the origin."""
    painters: dict[int, Callable[[], None]] = {
        **{n: partial(_cart, sheets, TEAMS[player]) for n, player in marker_ids.CARTS.items()},
        **{
            n: partial(_token, sheets, TEAMS[p], block)
            for n, (p, block) in marker_ids.TOKENS.items()
        },
        **{n: partial(_tile, sheets, mine, name) for n, name in marker_ids.TILES.items()},
    }
    painters[marker]()
    player = marker_ids.CARTS.get(marker) or marker_ids.TOKENS.get(marker, (0,))[0]
    art.marker(sheets, marker, MARKER_MM, TEAMS[player].ink if player else COAL)


def tile_marker(name: str) -> int:
    return list(marker_ids.TILES)[FACES.index(name)]


def _guides(sheets: Sheets, one: Cutting, other: Cutting) -> None:
    left, right = one.x - one.width / 2, other.x + other.width / 2
    top, bottom = one.y + one.height / 2, other.y - other.height / 2
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    art.stroke(sheets, corners, 0.15, IRON)
    x, y = (one.x + other.x) / 2, (one.y + other.y) / 2
    fold = [(left, y), (right, y)] if one.x == other.x else [(x, bottom), (x, top)]
    art.stroke(sheets, fold, 0.25, COAL, (1, 1))


def _blank(sheets: Sheets, team: Team, colour: Color, inset: float = 0) -> None:
    half = PIECE_MM / 2 - inset
    near = half - (CLIP_MM - inset * 0.6) * team.clipped
    side = [(half, -near), (half, near)]
    for _ in range(3):
        side += [(-y, x) for x, y in side[-2:]]
    art.polygon(sheets, side, colour)


def _cart(sheets: Sheets, team: Team) -> None:
    """From above, with the marker for its load."""
    _blank(sheets, team, team.colour)
    for x, y in product((-9.2, 9.2), (-4, 4)):
        with sheets.at(x, y):
            art.plate(sheets, 1.6, 4.6, 0.7, IRON)
    art.plate(sheets, PLATE_MM, PLATE_MM, 1, art.paler(team.tint, 0.4))
    for degrees in (0, 180):
        with art.turned(sheets, 0, 0, degrees):
            art.label(sheets, 0, -8.9, team.name, 2.1, WHITE)


def _token(sheets: Sheets, team: Team, blocks: bool) -> None:
    _blank(sheets, team, HexColor("#8e8a99") if blocks else GOLD)
    art.plate(sheets, PLATE_MM, PLATE_MM, 1, art.paler(team.tint, 0.4))
    for degrees in range(0, 360, 90):
        with art.turned(sheets, 0, 0, degrees):
            if degrees % 180 == 0:
                word, ink = ("BLOCK", WHITE) if blocks else ("BOOST", team.ink)
                art.label(sheets, 0, -8.9, word, 2.2, ink)
            for x in (-4, 0, 4) if degrees % 180 else ():
                sign = [(-1.4, 8.3), (1.4, 8.3), (1.4, 9.6), (-1.4, 9.6)]
                sign = sign if blocks else [(-1.7, 8.2), (1.7, 8.2), (0, 9.8)]
                art.polygon(sheets, [(x + dx, y) for dx, y in sign], team.colour)


def _tile(sheets: Sheets, mine: Mine, name: str) -> None:
    art.plate(sheets, *TILE_MM, 0, EARTH)
    lines = [_track(*ports) for ports in mine.faces[name]]
    layers = ((6.4, BALLAST, None), (5.4, art.AMBER, (0.8, 1.3)), (3.5, TIMBER, None))
    for width, colour, dash in (*layers, (2.3, BALLAST, None)):
        for line in lines:
            art.stroke(sheets, line, width, colour, dash)
    # The plate has the track's colour where track runs under it.
    crossed = any(one[0] != other[0] for one, other in mine.faces[name])
    art.plate(sheets, PLATE_MM, PLATE_MM - 0.4, 1, CREAM if crossed else art.paler(EARTH, 0.8))
    art.label(sheets, -7, 18.8, name, 3.6, COAL)


def _track(one: str, other: str) -> list[Point]:
    """From one port through the middles of the cells to another, with its corners rounded."""
    middles = [(0.0, CELL_MM / 2 * (1 if port[0] == "t" else -1)) for port in (one, other)]
    ends = []
    for port, (_, y) in zip((one, other), middles, strict=True):
        across, up = HEADINGS[COMPASS.index(port[1])]
        ends.append((across * TILE_MM[0] / 2, y + up * TILE_MM[0] / 2))
    corners = [ends[0], *dict.fromkeys(middles), ends[1]]
    bends = zip(corners, corners[1:], corners[2:], strict=False)
    return [ends[0], *(point for bend in bends for point in _bend(*bend)), ends[1]]


def _bend(before: Point, corner: Point, after: Point) -> Iterator[Point]:
    at = complex(*corner)
    come, go = (complex(*point) - at for point in (before, after))
    for step in range(BEND_POINTS):
        t = step / (BEND_POINTS - 1)
        point = at + 2 * BEND_MM * ((1 - t) ** 2 * come / abs(come) + t**2 * go / abs(go))
        yield point.real, point.imag
