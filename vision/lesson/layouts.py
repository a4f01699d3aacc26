"""The layouts of the lesson, and finding one in a picture without being able to read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from calibration.fitting import find_lattices
from calibration.grid import Grid
from referee.pieces import Cell, Colour, Sides, Tile
from vision.frames import Picture
from vision.tiles.detector import find_marks

Layout = dict[Cell, Tile]
LEAST_FIT = 0.4

# No two-stroke face, as a set may have only the straight one or only the bent. The rows differ in
# length so that their outline alone tells which way round the camera sees them.
_ROWS = {Colour.WHITE: ("NESW", "N", "", "NEW", "E"), Colour.BLACK: ("N", "ESW", "NESW", "")}
LAYOUTS: tuple[Layout, ...] = tuple(
    {
        Cell(column, row): Tile(colour, Sides.from_letters(strokes).turned(quarter_turns))
        for row, (colour, faces) in enumerate(_ROWS.items())
        for column, strokes in enumerate(faces)
    }
    for quarter_turns in range(3)
)
"""Each is the one before with every tile given a quarter turn clockwise."""


@dataclass(frozen=True)
class Example:
    picture: Picture
    grid: Grid
    layout: Layout


def find_layout(picture: Picture, layout: Layout) -> Example | None:
    for marks in find_marks(picture):
        for lattice in find_lattices(marks):
            strengths = (marks.strengths * marks.tiles)[lattice.members].tolist()
            tiles = dict(zip(map(Cell._make, lattice.cells.tolist()), strengths, strict=True))
            fit, turns, shift = max(_placings(tiles, layout))
            if fit > LEAST_FIT * len(layout):
                return Example(picture, lattice.grid.renamed(turns, shift), layout)
    return None


def _placings(tiles: dict[Cell, float], layout: Layout) -> Iterator[tuple[float, int, Cell]]:
    """Each way to name the found tiles, with how well they then fill the layout and no more."""
    for turns, origin in product(range(4), tiles):
        shift = origin.turned(turns + 2)
        named = {cell.turned(turns).shifted(*shift): strength for cell, strength in tiles.items()}
        if named.keys() >= layout.keys():
            yield (
                sum(each if cell in layout else -each for cell, each in named.items()),
                turns,
                shift,
            )
    yield 0.0, 0, Cell(0, 0)
