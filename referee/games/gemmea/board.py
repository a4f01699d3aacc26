"""The mine: a cross of cells with its walls and rails, and the track on each tile."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from referee.games.gemmea.board_data import FACTS
from referee.notation import CELL, parse_cell, quoted, tidy
from referee.pieces import Cell, Extent
from referee.rules import SetupError
from referee.view import Point

CARTS = 4
TOKENS = 4
TEAMS = ("Sapphire", "Ruby")
CENTRE = frozenset(Extent(Cell(8, 8), 3, 3))
CROSS = frozenset([*Extent(Cell(8, 0), 3, 19), *Extent(Cell(0, 8), 19, 3)])
ARMS = CROSS - CENTRE
HOME = Cell(9, 9)
"""Stands for the whole centre in a move."""
FACES = tuple(f"{tile}{face}" for tile in range(1, 8) for face in "ab")

COMPASS = "nesw"
HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))
RAIL_POINTS = 17
_PORT = "(?:tn|te|tw|be|bs|bw)"


class Edge(NamedTuple):
    """A side of a cell, and also a cart on that cell that is heading for that side."""

    cell: Cell
    heading: int
    """Quarter turns clockwise from north."""

    @property
    def beyond(self) -> Cell:
        return self.cell.shifted(*HEADINGS[self.heading])

    @property
    def about(self) -> Edge:
        return Edge(self.cell, (self.heading + 2) % 4)

    @property
    def facing(self) -> Edge:
        """The same edge, as the next cell has it."""
        return Edge(self.beyond, self.heading).about

    @property
    def middle(self) -> Point:
        across, up = HEADINGS[self.heading]
        return self.cell.column + across / 2, self.cell.row + up / 2


@dataclass(frozen=True, eq=False)
class Mine:
    starts: tuple[tuple[Cell, ...], ...]
    walls: frozenset[Edge]
    """From both sides."""
    rails: Mapping[Edge, Edge]
    """From both ends."""
    faces: Mapping[str, tuple[tuple[str, str], ...]]
    """The pairs of ports, such as `("tw", "be")`, that each face joins."""

    def next_cell(self, leaving: Edge) -> Cell | None:
        """Where a cart comes to, along any rail. None if it meets a wall or falls off."""
        if leaving in self.walls:
            return None
        if (beyond := leaving.beyond) in CROSS:
            return beyond
        return self.rails[leaving].cell if leaving in self.rails else None

    @cached_property
    def rail_lines(self) -> Mapping[tuple[Edge, Edge], tuple[Point, ...]]:
        """Quarter ellipses, each from its end on the north or south arm."""
        ends = sorted((one, other) for one, other in self.rails.items() if one.heading % 2)
        return {(one, other): _arc(one.middle, other.middle) for one, other in ends}


def _arc(start: Point, end: Point) -> tuple[Point, ...]:
    x, y = start[0], end[1]
    angles = (math.pi / 2 * step / (RAIL_POINTS - 1) for step in range(RAIL_POINTS))
    return tuple(
        (round(x + (end[0] - x) * math.sin(a), 3), round(y + (start[1] - y) * math.cos(a), 3))
        for a in angles
    )


def mine_of(corrections: Mapping[str, str]) -> Mine:
    """Raises SetupError."""
    return _mine(*(corrections.get(name, built_in) for name, built_in in FACTS.items()))


@lru_cache(maxsize=4)
def _mine(*facts: str) -> Mine:
    starts, walls, rails, tiles = (tidy(fact.replace(",", " ")) for fact in facts)
    edges = [_edge(word, "walls") for word in walls.split()]
    both_sides = frozenset([*edges, *(edge.facing for edge in edges)])
    return Mine(_starts(starts), both_sides, _rails(rails), _faces(tiles))


def _edge(word: str, fact: str) -> Edge:
    if re.fullmatch(f"{CELL}[{COMPASS}]", word) and (cell := parse_cell(word[:-1])) in CROSS:
        return Edge(cell, COMPASS.index(word[-1]))
    raise SetupError(f"{quoted(word)} in `{fact}` is no edge: write a cell and a side, as `j16n`")


def _starts(text: str) -> tuple[tuple[Cell, ...], ...]:
    teams = [team.split() for team in text.split("/")]
    names = {name for team in teams for name in team} & {cell.name for cell in ARMS}
    if [len(team) for team in teams] != [CARTS, CARTS] or len(names) != 2 * CARTS:
        raise SetupError("`starts` needs eight different cells on the arms: four, a `/`, and four")
    return tuple(tuple(sorted(map(parse_cell, team))) for team in teams)


def _rails(text: str) -> dict[Edge, Edge]:
    rails: dict[Edge, Edge] = {}
    for word in text.split():
        one, other = (_edge(end or word, "rails") for end in word.partition("-")[::2])
        if not _share_a_corner(one, other):
            raise SetupError(f"the rail {quoted(word)} must join the facing sides of two arms")
        if one in rails or other in rails:
            raise SetupError(f"the rail {quoted(word)} shares an end with another: remove one")
        rails[one], rails[other] = other, one
    return rails


def _share_a_corner(one: Edge, other: Edge) -> bool:
    def corner(edge: Edge) -> tuple[int, ...]:
        return tuple((place > 10) - (place < 8) for place in edge.beyond)

    return corner(one) == corner(other) and all(corner(one)) and one.heading != other.heading


def _faces(text: str) -> dict[str, tuple[tuple[str, str], ...]]:
    faces = {}
    for part in filter(None, map(str.strip, text.split("/"))):
        if not re.fullmatch(rf"[1-7][ab]( {_PORT}(-{_PORT})+)+", part):
            raise SetupError(f"{quoted(part)} in `tiles` is no face: write it as `3b tw-bs tw-be`")
        face, *tracks = part.split()
        pairs = (itertools.combinations(sorted(set(track.split("-"))), 2) for track in tracks)
        faces[face] = tuple(sorted(set(itertools.chain(*pairs))))
    if missing := [face for face in FACES if not faces.get(face)]:
        raise SetupError(f"`tiles` gives no track for {missing[0]}: list all of 1a to 7b")
    return faces
