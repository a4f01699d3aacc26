"""A position as any display draws it, whatever the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from referee.pieces import BLANK, Cell, Extent, Sides, Tile, extent_of

Point = tuple[float, float]
"""A column and a row. The centres of cells are whole numbers."""


@dataclass(frozen=True)
class Result:
    winner: int | None
    """None is a tie."""


@dataclass(frozen=True)
class Square:
    """What to draw on one cell, from the bottom up. With nothing set, it is an empty cell."""

    tile: Tile | None = None
    number: int | None = None
    """A figure that says all that matters about the tile, for screens too small for strokes."""
    unread: bool = False
    """A tile lies here whose face has not been seen."""
    home: int | None = None
    """The player who starts here."""
    blocked: bool = False
    """A wall or the like."""
    owner: int | None = None
    """The player whose pawns stand here."""
    pawns: int = 0
    fences: Sides = BLANK
    """Walls along these edges. Both of the cells that a wall parts list it."""
    goal: bool = False
    """A cell that pawns race to."""
    token: bool = False
    """A flat token, under any pawn."""


@dataclass(frozen=True)
class Fact:
    """Such as `Fact("plays", "odd")` or `Fact("tiles", "5")`."""

    name: str
    value: str


@dataclass(frozen=True)
class View:
    title: str
    squares: Mapping[Cell, Square]
    """Every cell of the board, in the game's own cells. A board need not be a rectangle."""
    to_move: int
    facts: tuple[tuple[Fact, ...], ...]
    """For each player in order, the most telling first."""
    result: Result | None = None
    last: tuple[Cell, ...] = ()
    """The cells of the latest move."""
    marked: tuple[Cell, ...] = ()
    """The cells of a foul that is yet to be put right."""
    paused: bool = False
    rails: tuple[tuple[Point, ...], ...] = ()
    """Lines that join one edge of the board to another."""
    labelled: bool = False
    """The cells' names are printed on the board, so they are the same from every seat."""
    path: tuple[Cell, ...] = ()
    """A move that is still to be made, cell by cell. One cell alone means "lay it here"."""

    @property
    def extent(self) -> Extent:
        return extent_of(self.squares)
