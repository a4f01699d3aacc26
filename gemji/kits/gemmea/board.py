"""The board. Its origin is the middle of `a1`."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from reportlab.lib.colors import HexColor

from gemji.kits.gemmea import art
from gemji.kits.gemmea.art import AMBER, CELL_MM, COAL, DUNE, GOLD, ROCK, SAND, TEAMS, TIMBER
from gemji.kits.sheets import BODY_BOTTOM_MM, BODY_TOP_MM, PLAIN, WHITE, WIDTH_MM, Sheets
from referee.games.gemmea.board import ARMS, HEADINGS, HOME, Edge, Mine
from referee.pieces import Cell
from referee.view import Point
from vision.gemmea import marker_ids

MARGIN_MM = 9
LOW_MM, HIGH_MM = -CELL_MM / 2 - MARGIN_MM, (marker_ids.SIZE - 0.5) * CELL_MM + MARGIN_MM
WALL_MM = 2.8
TICK_MM = 4
FADED = HexColor("#94805a")
RAIL_COLOURS = [
    HexColor(colour)
    for colour in (
        *("#7a6aa8", "#2f8f83", "#c9761b", "#4f7fb8"),
        *("#b0527f", "#5f9140", "#8a6a4a", "#5d6078"),
    )
]


class Part(NamedTuple):
    """One sheet's share of the board."""

    name: str
    left: float
    bottom: float
    width: float
    height: float

    @property
    def on_page(self) -> Point:
        return (WIDTH_MM - self.width) / 2, (BODY_BOTTOM_MM + BODY_TOP_MM - self.height) / 2


_COLUMNS = {
    "left": (LOW_MM, 6.5 * CELL_MM),
    "middle": (6.5 * CELL_MM, 11.5 * CELL_MM),
    "right": (11.5 * CELL_MM, HIGH_MM),
}
_ROWS = {"top": (9.5 * CELL_MM, HIGH_MM), "bottom": (LOW_MM, 9.5 * CELL_MM)}
PARTS = [
    Part(f"{row} {column}", left, bottom, right - left, top - bottom)
    for row, (bottom, top) in _ROWS.items()
    for column, (left, right) in _COLUMNS.items()
]


def draw(sheets: Sheets, mine: Mine) -> None:
    for number, part in enumerate(PARTS, 1):
        remark = f"Sheet {number} of {len(PARTS)}: {part.name}. Trim to the colour."
        with sheets.page("Gemmea board", remark), sheets.at(*part.on_page):
            for y in (0, part.height):
                sheets.line((-TICK_MM, y), (part.width + TICK_MM, y), 0.15)
            window = sheets.canvas.beginPath()
            window.rect(0, 0, part.width, part.height)
            sheets.canvas.clipPath(window, stroke=0)
            with sheets.at(-part.left, -part.bottom):
                whole(sheets, mine)


def whole(sheets: Sheets, mine: Mine, markers: bool = True) -> None:
    sheets.box(LOW_MM, LOW_MM, HIGH_MM - LOW_MM, HIGH_MM - LOW_MM, ROCK)
    _rubble(sheets)
    _rails(sheets, mine)
    cells(sheets, mine, ARMS)
    _centre(sheets)
    walls(sheets, mine.walls)
    for number, place in marker_ids.BOARD.items() if markers else ():
        with sheets.at(*in_mm(place)):
            side = marker_ids.BOARD_MARKER * CELL_MM
            art.plate(sheets, side * 1.36, side * 1.36, 3, WHITE)
            art.marker(sheets, number, side, COAL)


def in_mm(point: Point) -> Point:
    return point[0] * CELL_MM, point[1] * CELL_MM


def cells(sheets: Sheets, mine: Mine, which: Iterable[Cell]) -> None:
    teams = {cell: TEAMS[player] for player, own in enumerate(mine.starts, 1) for cell in own}
    for cell in sorted(which):
        with sheets.at(*in_mm(cell)):
            team = teams.get(cell)
            art.plate(sheets, CELL_MM + 0.7, CELL_MM + 0.7, 0.3, DUNE)
            floor = art.paler(team.colour, 0.62) if team else SAND
            art.plate(sheets, CELL_MM - 0.7, CELL_MM - 0.7, 1.6, floor)
            art.polygon(sheets, art.ring_of(4, marker_ids.STUD_RADIUS * CELL_MM), TIMBER)
            art.label(sheets, 0, -7.9, cell.name, 2.9, team.ink if team else FADED, PLAIN)
            if team:
                art.label(sheets, 0, 7.9, team.name, 2.9, team.ink)


def walls(sheets: Sheets, edges: Iterable[Edge]) -> None:
    for edge in sorted(edge for edge in edges if edge.heading < 2):
        with art.turned(sheets, *in_mm(edge.middle), 90 * edge.heading):
            art.plate(sheets, CELL_MM + 1.2, WALL_MM, WALL_MM / 2, COAL)
            art.stroke(sheets, [(-9.5, 0), (9.5, 0)], 0.6, AMBER, (2.2, 2))


def _rails(sheets: Sheets, mine: Mine) -> None:
    """Rails cross, so each has a colour, and each end names the other."""
    lines = sorted(mine.rail_lines.items(), key=lambda rail: _reach(rail[0][0]))
    for (one, _), line in lines:
        points, colour = [in_mm(point) for point in line], RAIL_COLOURS[_reach(one)]
        art.stroke(sheets, points, 8.4, ROCK)
        art.stroke(sheets, points, 6.4, art.paler(colour, 0.5), (1.2, 2.4))
        art.stroke(sheets, points, 4.2, colour)
        art.stroke(sheets, points, 2.6, ROCK)
        art.stroke(sheets, points, 2.6, art.paler(colour, 0.5), (1.2, 2.4))
    # The shortest rails have no room for names, and no need.
    for ends in (ends for ends, _ in lines if _reach(ends[0]) or _reach(ends[1])):
        for end, other in (ends, ends[::-1]):
            (x, y), (across, up) = in_mm(end.middle), HEADINGS[end.heading]
            with sheets.at(x + 6 * across, y + 6 * up):
                art.disc(sheets, 0, 0, 4.7, RAIL_COLOURS[_reach(ends[0])])
                art.label(sheets, 0, 0, other.cell.name, 3.9, WHITE)


def _reach(edge: Edge) -> int:
    """How far along its arm an edge is, from 0."""
    return max(abs(edge.cell.column - HOME.column), abs(edge.cell.row - HOME.row)) - 2


def _centre(sheets: Sheets) -> None:
    with sheets.at(*in_mm(HOME)):
        side = 3 * CELL_MM
        art.plate(sheets, side + 0.7, side + 0.7, 0.3, DUNE)
        art.plate(sheets, side - 0.7, side - 0.7, 3, GOLD)
        for ray in range(0, 360, 30):
            with art.turned(sheets, 0, 0, ray):
                art.polygon(sheets, [(0, 0), (31, -3.6), (31, 3.6)], art.paler(GOLD, 0.5))
        art.disc(sheets, 0, 0, 19, art.CREAM)
        art.gem(sheets, 17, HexColor("#8a4fc7"))


def _rubble(sheets: Sheets) -> None:
    """Crystals in the rock, and the game's name by each corner."""
    rng, middle = Random(0), marker_ids.MIDDLE * CELL_MM
    colours = (TEAMS[1].colour, TEAMS[2].colour, AMBER, HexColor("#8a4fc7"))
    for degrees in range(0, 360, 90):
        with art.turned(sheets, middle, middle, degrees):
            for _ in range(70):
                x, y = in_mm((rng.uniform(1.9, 9.6), rng.uniform(1.9, 9.6)))
                with art.turned(sheets, x, y, rng.uniform(0, 90)):
                    colour = art.paler(rng.choice(colours), 0.45)
                    art.gem(sheets, rng.uniform(1.2, 2.8), colour, rng.choice((5, 6)))
            with art.turned(sheets, *in_mm((7.42, 7.42)), -45):
                art.plate(sheets, 33, 8, 4, ROCK)
                art.label(sheets, 0, 0, "GEMMEA", 6.4, art.IRON)
