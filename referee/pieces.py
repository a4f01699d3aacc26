"""What can lie on a table: the only part of the referee that vision may import."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum
from functools import lru_cache
from typing import NamedTuple


class Sides(Flag):
    """Some of a tile's four sides. North is up the rows."""

    N = 1
    E = 2
    S = 4
    W = 8

    @property
    def letters(self) -> str:
        """Such as `NEW`; empty for a blank."""
        return "".join(letter for letter in "NESW" if Sides[letter] in self)

    @classmethod
    def from_letters(cls, letters: str) -> Sides:
        """Raises KeyError for a letter outside `NESW`."""
        return cls(sum(cls[letter].value for letter in set(letters)))

    def turned(self, quarter_turns: int) -> Sides:
        """After quarter turns clockwise."""
        bits = self.value << quarter_turns % 4
        return Sides((bits | bits >> 4) & 15)


BLANK = Sides(0)
STEPS = {Sides.N: (0, 1), Sides.E: (1, 0), Sides.S: (0, -1), Sides.W: (-1, 0)}


class Cell(NamedTuple):
    """Counted from 0, so `a1` is (0, 0). The camera's own cells may be negative."""

    column: int
    row: int

    @property
    def name(self) -> str:
        return f"{chr(ord('a') + self.column)}{self.row + 1}"

    def shifted(self, columns: int, rows: int) -> Cell:
        return Cell(self.column + columns, self.row + rows)

    def turned(self, quarter_turns: int) -> Cell:
        """After quarter turns clockwise about (0, 0)."""
        column, row = self
        for _ in range(quarter_turns % 4):
            column, row = row, -column
        return Cell(column, row)

    def neighbours(self) -> Iterator[tuple[Sides, Cell]]:
        for side, step in STEPS.items():
            yield side, self.shifted(*step)


class Colour(StrEnum):
    BLACK = "black"
    WHITE = "white"


@dataclass(frozen=True)
class Tile:
    """A tile lying flat, by the face that is up."""

    colour: Colour
    strokes: Sides

    def turned(self, quarter_turns: int) -> Tile:
        return Tile(self.colour, self.strokes.turned(quarter_turns))


@dataclass(frozen=True)
class Standing:
    """Tiles on edge in one cell: Maze pawns."""

    count: int = 1

    def turned(self, quarter_turns: int) -> Standing:
        return self


Piece = Tile | Standing
Odds = Mapping[Piece | None, float]
"""What a cell may hold, with the probability of each; None is an empty cell."""


@dataclass(frozen=True)
class Extent:
    """A rectangle of cells."""

    corner: Cell
    """The cell with the lowest column and row."""
    columns: int
    rows: int

    def __contains__(self, cell: Cell) -> bool:
        return (
            0 <= cell.column - self.corner.column < self.columns
            and 0 <= cell.row - self.corner.row < self.rows
        )

    def __iter__(self) -> Iterator[Cell]:
        return iter(_cells_of(self))


@lru_cache(maxsize=64)
def _cells_of(extent: Extent) -> tuple[Cell, ...]:
    rows, columns = range(extent.rows), range(extent.columns)
    return tuple(extent.corner.shifted(column, row) for row in rows for column in columns)


def extent_of(cells: Iterable[Cell], ring: int = 0) -> Extent:
    """The least rectangle around some cells, with `ring` more on every side."""
    columns, rows = zip(*cells, strict=True)
    corner = Cell(min(columns) - ring, min(rows) - ring)
    return Extent(
        corner, max(columns) + ring + 1 - corner.column, max(rows) + ring + 1 - corner.row
    )


@dataclass(frozen=True)
class Arm:
    """One reach over the table."""

    bearing: float
    """Where it came from: degrees clockwise from the top of the picture, as first aimed."""
    cells: frozenset[Cell] = frozenset()
    """The cells that it passed over."""


class Token(NamedTuple):
    """One of Gemmea's, by the face that is up."""

    cell: Cell
    player: int
    blocks: bool = False
    """A Block, and not a Boost."""


class Track(NamedTuple):
    """One of Gemmea's tiles: a face such as `6a`, over two cells."""

    face: str
    top: Cell
    bottom: Cell

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return self.top, self.bottom


@dataclass(frozen=True)
class Kit:
    """What lies on the printed Gemmea board, in the cells that are printed on it."""

    carts: Mapping[Cell, int] = field(default_factory=dict)
    """Each with its player, outside the centre."""
    home: tuple[int, ...] = (0, 0)
    """How many of each player's carts were seen in the centre."""
    tokens: tuple[Token, ...] = ()
    """Oldest first, with those that were seen before something was put on them."""
    tracks: tuple[Track, ...] = ()
    cleared: Mapping[Track, Mapping[Cell, int]] = field(default_factory=dict)
    """Tiles that have gone, each with the carts as they stood before it was laid."""
    too_small: bool = False
    """The board has too few pixels for its pieces to be read."""


@dataclass(frozen=True)
class Board:
    """A settled view of the table, legal or not, in the camera's own cells.

    A cell that is in none of `pieces`, `doubts` and `covered` was clearly seen to be empty.
    """

    pieces: Mapping[Cell, Piece] = field(default_factory=dict)
    """What was clearly seen on top of each cell."""
    doubts: Mapping[Cell, Odds] = field(default_factory=dict)
    """Cells in view that could not be read for sure."""
    covered: frozenset[Cell] = frozenset()
    """Cells under a hand, or outside the picture."""
    grid: Extent | None = None
    """The printed or drawn grid, where there is one."""
    arms: tuple[Arm, ...] = ()
    """The reaches since the board before this one, oldest first."""
    changed: frozenset[Cell] = frozenset()
    """Cells that look different from the board before, whether or not they read differently."""
    north: float = 0.0
    """Which way the rows run up: degrees clockwise from the top of the picture, as first aimed."""
    layout: int = 0
    """Goes up when the grid was found anew and earlier cell names no longer hold."""
    kit: Kit | None = None
    """Where the table holds the printed Gemmea board, and not GEMJI tiles."""
    slight_doubts: Mapping[Cell, Odds] = field(default_factory=dict)
    """For those of the `pieces` that are tiles of a map, and might yet have other strokes."""
    spare: bool = False
    """The tiles were seen to be dealt into a hand or to turn up in a heap, and not played."""

    @property
    def unknown(self) -> frozenset[Cell]:
        return self.covered.union(self.doubts)
