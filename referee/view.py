"""A position as any display draws it, whatever the game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any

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


FILLING_SHAPES = tuple(shape for shape in Shape if shape not in (Shape.RING, Shape.FENCE))
"""Those that take up the middle of a cell."""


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


@dataclass(frozen=True, init=False)
class Square:
    """What is on one cell, from the bottom up."""

    things: tuple[Thing, ...]

    def __init__(self, *flat: Any, things: tuple[Thing, ...] = (), **named: Any) -> None:
        """Scripts may also give the fields that `flat_fields` names. Games use `of`."""
        if flat or named:
            things += _things_of(*flat, **named)
        object.__setattr__(self, "things", things)

    @classmethod
    def of(cls, *things: Thing) -> Square:
        return cls(things=things)

    def drawn_as(self, shape: Shape) -> Thing | None:
        return next((thing for thing in self.things if thing.shape is shape), None)

    def top(self, *shapes: Shape) -> Thing | None:
        """The uppermost thing of one of these shapes, for a screen with room for only one."""
        return next((thing for thing in reversed(self.things) if thing.shape in shapes), None)

    # Hidden from the type checker, so that nothing in this project comes to rely on it.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in flat_fields(()):
                raise AttributeError(name)
            return flat_fields(self.things)[name]


@lru_cache(maxsize=256)
def flat_fields(things: tuple[Thing, ...]) -> Mapping[str, object]:
    """A square under the public names by which scripts read it, in Python and in JSON."""
    by, none = {thing.shape: thing for thing in things}, Thing("", None)
    pawn, number = by.get(Shape.PAWN, none), by.get(Shape.NUMBER, none).number
    return {
        "tile": by.get(Shape.TILE, none).tile,
        "number": number,
        "unread": Shape.NUMBER in by and number is None,
        "home": by.get(Shape.RING, none).player,
        "blocked": Shape.BRICKS in by or (Shape.CROSS in by and pawn is none),
        "owner": pawn.player,
        "pawns": pawn.number or 0,
        "fences": by.get(Shape.FENCE, none).sides,
        "goal": Shape.FLOOR in by,
        "token": Shape.DISC in by or Shape.CROSS in by,
    }


def _things_of(
    tile: Tile | None = None,
    number: int | None = None,
    unread: bool = False,
    home: int | None = None,
    blocked: bool = False,
    owner: int | None = None,
    pawns: int = 0,
    fences: Sides = BLANK,
    goal: bool = False,
    token: bool = False,
) -> tuple[Thing, ...]:
    """The reverse of `flat_fields`."""
    possible = (
        (goal, Thing("goal", Shape.FLOOR)),
        (tile, Thing("tile", Shape.TILE, tile=tile)),
        (unread or number is not None, Thing("tile", Shape.NUMBER, number=number)),
        (home is not None, Thing("home", Shape.RING, player=home)),
        (token, Thing("token", Shape.DISC)),
        (blocked, Thing("wall", Shape.BRICKS)),
        (pawns or owner is not None, Thing("pawn", Shape.PAWN, player=owner, number=pawns)),
        (fences, Thing("fence", Shape.FENCE, sides=fences)),
    )
    return tuple(thing for is_there, thing in possible if is_there)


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
    clocks: tuple[int, ...] = ()
    """The seconds that each player has left, in a game with a clock."""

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
