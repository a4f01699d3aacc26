"""A position of Gemmea as the displays draw it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from referee.games.gemmea.board import CENTRE, CROSS, TEAMS, Edge, Mine
from referee.pieces import Cell, Sides, Token
from referee.view import Fact, Square, View

TITLE = "Gemmea"
_PARKING = sorted(CENTRE)


def view_of(
    mine: Mine,
    carts: Mapping[Cell, int],
    tokens: Mapping[Cell, Token],
    counts: Sequence[tuple[int, int]],
) -> View:
    """`counts`: each player's carts that are home, and tokens in hand."""
    squares, standing = dict(_bare(mine)), dict(carts)
    for cell, token in tokens.items():
        squares[cell] = replace(squares[cell], token=True, blocked=token.blocks)
    for player, (home, _) in enumerate(counts, 1):
        standing |= dict.fromkeys((_PARKING if player == 1 else _PARKING[::-1])[:home], player)
    for cell, player in standing.items():
        # A cart can stand on a soft Block, and it is the cart that matters.
        squares[cell] = replace(squares[cell], owner=player, pawns=1, blocked=False)
    facts = tuple(
        (Fact("team", team), Fact("home", str(home)), Fact("tokens", str(left)))
        for team, (home, left) in zip(TEAMS, counts, strict=True)
    )
    return View(TITLE, squares, 1, facts, rails=tuple(mine.rail_lines.values()), labelled=True)


@lru_cache(maxsize=1)
def _bare(mine: Mine) -> Mapping[Cell, Square]:
    starts = {cell: player for player, cells in enumerate(mine.starts, 1) for cell in cells}
    return {
        cell: Square(
            home=starts.get(cell),
            fences=Sides(sum(1 << side for side in range(4) if Edge(cell, side) in mine.walls)),
            goal=cell in CENTRE,
        )
        for cell in sorted(CROSS)
    }
