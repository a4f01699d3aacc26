"""A position of Gemmea as the displays draw it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from referee.games.gemmea.board import CENTRE, CROSS, TEAMS, Edge, Mine
from referee.pieces import Cell, Sides, Token
from referee.view import Fact, Shape, Square, Thing, View

TITLE = "Gemmea"
BOOST, BLOCK = Thing("Boost", Shape.DISC), Thing("Block", Shape.CROSS)
_PARKING = sorted(CENTRE)


def view_of(
    mine: Mine,
    carts: Mapping[Cell, int],
    tokens: Mapping[Cell, Token],
    counts: Sequence[tuple[int, int]],
) -> View:
    """`counts`: each player's carts that are home, and tokens in hand."""
    added: dict[Cell, list[Thing]] = defaultdict(list)
    for cell, token in tokens.items():
        added[cell].append(BLOCK if token.blocks else BOOST)
    for cell, player in carts.items():
        added[cell].append(Thing("cart", Shape.PAWN, player, 1))
    for player, (home, _) in enumerate(counts, 1):
        for cell in (_PARKING if player == 1 else _PARKING[::-1])[:home]:
            added[cell].append(Thing("parked cart", Shape.PAWN, player, 1))
    bare = _bare(mine)
    squares = {**bare, **{cell: Square.of(*bare[cell].things, *added[cell]) for cell in added}}
    facts = tuple(
        (Fact("team", team), Fact("home", str(home)), Fact("tokens", str(left)))
        for team, (home, left) in zip(TEAMS, counts, strict=True)
    )
    return View(TITLE, squares, 1, facts, rails=tuple(mine.rail_lines.values()), labelled=True)


@lru_cache(maxsize=1)
def _bare(mine: Mine) -> Mapping[Cell, Square]:
    return {cell: Square.of(*_printed_on(mine, cell)) for cell in sorted(CROSS)}


def _printed_on(mine: Mine, cell: Cell) -> Iterator[Thing]:
    if cell in CENTRE:
        yield Thing("centre", Shape.FLOOR)
    for player, starts in enumerate(mine.starts, 1):
        if cell in starts:
            yield Thing("start", Shape.RING, player)
    edges = {Sides(1 << heading): Edge(cell, heading) for heading in range(4)}
    if walls := sum(side.value for side, edge in edges.items() if edge in mine.walls):
        yield Thing("wall", Shape.FENCE, sides=Sides(walls))
    for side, edge in edges.items():
        if edge in mine.rails:
            yield Thing("rail", None, sides=side, leads_to=mine.rails[edge].cell)
