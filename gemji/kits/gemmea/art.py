"""The kit's colours, and the shapes that its pages share. Lengths are in millimetres."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from reportlab.lib.colors import Color, HexColor, linearlyInterpolatedColor

from gemji.kits.sheets import BOLD, WHITE, Sheets
from referee.view import Point
from vision.gemmea import marker_ids

CELL_MM = 22

COAL, TIMBER, IRON = HexColor("#1c1820"), HexColor("#5a3a1e"), HexColor("#4b4757")
SAND, DUNE, ROCK = HexColor("#fdf5e1"), HexColor("#cdb88c"), HexColor("#e6e1ec")
GOLD, AMBER, CREAM = HexColor("#f7cf5a"), HexColor("#d98e1f"), HexColor("#fff1c2")


class Team(NamedTuple):
    name: str
    ink: Color
    """Nearly black to a camera."""
    colour: Color
    tint: Color
    clipped: bool
    """Its pieces have their corners cut off, to be told by shape and by touch."""


TEAMS = {
    1: Team("SAPPHIRE", HexColor("#08154a"), HexColor("#3f7fe0"), HexColor("#dcebff"), False),
    2: Team("RUBY", HexColor("#420612"), HexColor("#e5485f"), HexColor("#ffe0e2"), True),
}


def paler(colour: Color, share: float) -> Color:
    return linearlyInterpolatedColor(colour, WHITE, 0, 1, share)


@contextmanager
def turned(sheets: Sheets, x: float, y: float, degrees: float) -> Iterator[None]:
    """Anticlockwise."""
    with sheets.at(x, y):
        sheets.canvas.rotate(degrees)
        yield


def polygon(sheets: Sheets, points: Iterable[Point], colour: Color) -> None:
    sheets.canvas.setFillColor(colour)
    path, (first, *rest) = sheets.canvas.beginPath(), points
    path.moveTo(*first)
    for point in rest:
        path.lineTo(*point)
    path.close()
    sheets.canvas.drawPath(path, stroke=0, fill=1)


def stroke(
    sheets: Sheets, points: Iterable[Point], width: float, colour: Color, dash: Point | None = None
) -> None:
    with sheets.at(0, 0):
        canvas = sheets.canvas
        canvas.setStrokeColor(colour)
        canvas.setLineWidth(width)
        canvas.setLineJoin(1)
        canvas.setDash(list(dash or ()))
        path, (first, *rest) = canvas.beginPath(), points
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        canvas.drawPath(path)


def plate(sheets: Sheets, width: float, height: float, radius: float, colour: Color) -> None:
    """About the origin."""
    sheets.canvas.setFillColor(colour)
    sheets.canvas.roundRect(-width / 2, -height / 2, width, height, radius, stroke=0, fill=1)


def disc(sheets: Sheets, x: float, y: float, radius: float, colour: Color) -> None:
    sheets.canvas.setFillColor(colour)
    sheets.canvas.circle(x, y, radius, stroke=0, fill=1)


def label(
    sheets: Sheets, x: float, y: float, text: str, size: float, colour: Color, font: str = BOLD
) -> None:
    """Centred both ways."""
    left = x - sheets.canvas.stringWidth(text, font, size) / 2
    sheets.write(left, y - size * 0.35, text, size, font, colour)


def ring_of(corners: int, radius: float, first: float = 0.0) -> list[Point]:
    angles = (math.radians(first + 360 * n / corners) for n in range(corners))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def gem(sheets: Sheets, radius: float, colour: Color, corners: int = 8) -> None:
    """A cut stone from above, lit from the top left."""
    outer, inner = (ring_of(corners, radius * share, 180 / corners) for share in (1, 0.56))
    polygon(sheets, outer, colour)
    for n in range(corners):
        light = 0.3 + 0.3 * math.cos(math.tau * n / corners - math.radians(135))
        polygon(sheets, (outer[n - 1], outer[n], inner[n], inner[n - 1]), paler(colour, light))
    polygon(sheets, inner, paler(colour, 0.22))


def marker(sheets: Sheets, number: int, side: float, ink: Color) -> None:
    """About the origin. One path, so that no hairline shows between its squares."""
    module, path = side / marker_ids.MODULES, sheets.canvas.beginPath()
    for row, column in np.argwhere(marker_ids.pattern(number)).tolist():
        path.rect(column * module - side / 2, side / 2 - (row + 1) * module, module, module)
    sheets.canvas.setFillColor(ink)
    sheets.canvas.drawPath(path, stroke=0, fill=1, fillMode=1)
