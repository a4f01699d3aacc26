"""A position as any display draws it, whatever the game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from referee.pieces import BLANK, Board, Cell, Extent, Sides, Standing, Tile, extent_of

Point = tuple[float, float]
"""A column and a row. The centres of cells are whole numbers."""


@dataclass(frozen=True)
class Result:
    winner: int | None
    """None is a tie."""


class Shape(StrEnum):
    """What every display can draw. A game picks from these for its own things."""

    FLOOR = "floor"
    """A tint over the whole cell."""
    TILE = "tile"
    NUMBER = "number"
    """A dark tile with a figure on it, or with a question mark."""
    RING = "ring"
    """Round the cell, in a player's colour."""
    DISC = "disc"
    CROSS = "cross"
    BRICKS = "bricks"
    PAWN = "pawn"
    """A player's badge. Its number tells how many stand together."""
    FENCE = "fence"
    """Along some sides of the cell. Both of the cells that it parts list it."""


@dataclass(frozen=True)
class Thing:
    name: str
    """What the game's players call it."""
    shape: Shape | None
    """None for what is only told."""
    player: int | None = None
    number: int | None = None
    tile: Tile | None = None
    sides: Sides = BLANK
    leads_to: Cell | None = None

    @classmethod
    def of(cls, tile: Tile) -> Thing:
        return cls("tile", Shape.TILE, tile=tile)


RELEASED_FIELDS = (
    *("tile", "number", "unread", "home", "blocked"),
    *("owner", "pawns", "fences", "goal", "token"),
)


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
    things: tuple[Thing, ...] = ()

    @classmethod
    def of(cls, *things: Thing) -> Square:
        by = {thing.shape: thing for thing in things}
        none = Thing("", None)
        pawn = by.get(Shape.PAWN, none)
        return cls(
            by.get(Shape.TILE, none).tile,
            by.get(Shape.NUMBER, none).number,
            Shape.NUMBER in by and by[Shape.NUMBER].number is None,
            by.get(Shape.RING, none).player,
            Shape.BRICKS in by or (Shape.CROSS in by and Shape.PAWN not in by),
            pawn.player,
            pawn.number or 0,
            by.get(Shape.FENCE, none).sides,
            Shape.FLOOR in by,
            Shape.DISC in by or Shape.CROSS in by,
            things,
        )

    def drawn_as(self, shape: Shape) -> Thing | None:
        return next((thing for thing in self.things if thing.shape is shape), None)


@dataclass(frozen=True)
class Fact:
    """Such as `Fact("plays", "odd")` or `Fact("tiles", "5")`."""

    name: str
    value: str
    key: str = ""
    """The name under which `Position.amended` corrects it, if it can be corrected."""
    choices: tuple[str, ...] = ()
    """The values that it can be corrected to."""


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
    names: tuple[str, ...] = ()
    """The players', in order, as far as they are known."""

    @property
    def extent(self) -> Extent:
        return extent_of(self.squares)

    def players_at(self, shape: Shape) -> dict[Cell, int | None]:
        """Each cell that has a thing of that shape, with whose it is."""
        found = {cell: square.drawn_as(shape) for cell, square in self.squares.items()}
        return {cell: thing.player for cell, thing in found.items() if thing}

    def name_of(self, player: int) -> str:
        return name_of(player, self.names)


def name_of(player: int, names: Sequence[str] = ()) -> str:
    return (names[player - 1] if 0 < player <= len(names) else "") or f"Player {player}"


def watched(board: Board) -> View | None:
    """What the camera sees, before it means anything. None for a bare table."""
    squares = dict.fromkeys(board.doubts, Square.of(Thing("tile", Shape.NUMBER)))
    for cell, piece in board.pieces.items():
        if isinstance(piece, Standing):
            squares[cell] = Square.of(Thing("pawn", Shape.PAWN, number=piece.count))
        else:
            squares[cell] = Square.of(Thing.of(piece))
    if not (cells := [*(board.grid or ()), *squares]):
        return None
    extent = extent_of(cells)
    left, bottom = extent.corner
    shown = {cell.shifted(-left, -bottom): squares.get(cell, Square()) for cell in extent}
    return View("Watching", shown, 1, ())
