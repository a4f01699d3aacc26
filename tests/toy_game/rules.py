"""Trio: white and black take turns on a grid of three by three, to make a line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.notation import CELL, cell_name, parse_cell, quoted
from referee.pieces import BLANK, Cell, Colour, Extent, Tile
from referee.rules import (
    Deed,
    Foul,
    Game,
    InvalidMoveError,
    Move,
    News,
    Position,
    RefereeError,
    Setup,
)
from referee.view import Fact, Result, Shape, Square, Thing, View

GRID = Extent(Cell(0, 0), 3, 3)
MIDDLE = Cell(1, 1)
COLOURS = {1: Colour.WHITE, 2: Colour.BLACK}
LINES = [
    *({cell for cell in GRID if cell[axis] == place} for axis in (0, 1) for place in range(3)),
    *({Cell(1 + step, 1 + step * slope) for step in (-1, 0, 1)} for slope in (-1, 1)),
]


@dataclass(frozen=True)
class Claim(Move):
    cell: Cell
    colour: Colour

    def __str__(self):
        return f"{self.colour} {cell_name(self.cell)}"

    @property
    def deed(self):
        return Deed("claim", (self.cell,))


@dataclass(frozen=True)
class Trio(Position[Claim]):
    setup: Setup
    stones: Mapping[Cell, Colour]
    to_move: int = 1
    result: Result | None = None

    def parse(self, text):
        if not (found := re.fullmatch(f"(white|black) ({CELL})", text)):
            raise InvalidMoveError(f"{quoted(text)} is not a Trio move: write white b2")
        return Claim(parse_cell(found[2]), Colour(found[1]))

    def legal_moves(self):
        claims = (Claim(cell, COLOURS[self.to_move]) for cell in GRID)
        return (claim for claim in claims if not self.foul(claim))

    def foul(self, move):
        shuns_the_middle = "edge-first" in self.setup.rules and not self.stones
        broken = {
            "game-over": self.result,
            "no-room": not self.can_force(move),
            "colour": move.colour != COLOURS[self.to_move],
            "middle": shuns_the_middle and move.cell == MIDDLE,
        }
        return next((Foul(rule, (move.cell,)) for rule, is_so in broken.items() if is_so), None)

    def can_force(self, move):
        return not self.result and move.cell in GRID and move.cell not in self.stones

    def play_unchecked(self, move):
        return replace(
            self._with({**self.stones, move.cell: move.colour}), to_move=3 - self.to_move
        )

    def _with(self, stones):
        for player, colour in COLOURS.items():
            if any(all(stones.get(cell) == colour for cell in line) for line in LINES):
                return replace(self, stones=stones, result=Result(player))
        return replace(self, stones=stones, result=Result(None) if len(stones) == 9 else None)

    def ended(self):
        return replace(self, result=Result(None))

    def news(self, move):
        return (News("middle-taken", self.to_move),) if move.cell == MIDDLE else ()

    def cell_values(self, cell):
        return (*Colour, "empty") if cell in GRID else ()

    def amended(self, name, value):
        if not (re.fullmatch(CELL, name) and value in self.cell_values(cell := parse_cell(name))):
            raise RefereeError(f"cannot set {quoted(name)} to {quoted(value)}: try b2 white")
        others = {other: colour for other, colour in self.stones.items() if other != cell}
        return self._with(others if value == "empty" else others | {cell: Colour(value)})

    def view(self):
        squares = dict.fromkeys(GRID, Square())
        for cell, colour in self.stones.items():
            stone = Thing(f"{colour} stone", Shape.TILE, tile=Tile(colour, BLANK))
            squares[cell] = Square.of(stone)
        laid = list(self.stones.values())
        facts = tuple(
            (Fact("lays", colour), Fact("stones", str(laid.count(colour))))
            for colour in COLOURS.values()
        )
        return View(TRIO.title, squares, self.to_move, facts, self.result)


TRIO = Game(
    name="trio",
    title="Trio",
    players=range(2, 3),
    house_rules={"edge-first": "the first stone may not take the middle"},
    options=(),
    deeds=("claim", "end"),
    reasons=(("game-over", ""), ("no-room", ""), ("colour", ""), ("middle", "")),
    news=("middle-taken",),
    opening=lambda setup: Trio(setup, {}),
)
