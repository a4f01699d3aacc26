"""What happens once a cart runs off the end of its track: rails, Boosts, Blocks and pushes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from referee.games.gemmea.board import CENTRE, CROSS, HOME, Edge, Mine
from referee.pieces import Cell
from referee.rules import Foul

JUMP_CELLS = 2


@dataclass(frozen=True)
class CartRun:
    stops: tuple[Cell, ...]
    """Where the mover stops, and then each pushed cart, as far as they get."""
    carts: Mapping[Cell, int]
    """Each cart that is not yet home afterwards, with its player."""
    foul: Foul | None = None
    boosts: tuple[Cell, ...] = ()
    """Those that the carts jumped from."""


@dataclass(frozen=True)
class Terrain:
    mine: Mine
    carts: Mapping[Cell, int]
    boosts: frozenset[Cell]
    """Those that no Block has cancelled."""
    barriers: frozenset[Cell]
    """The Blocks that stop carts."""

    def run(self, start: Cell, leaving: Edge) -> CartRun:
        carts, arrivals, boosts = dict(self.carts), list[Edge](), list[Cell]()
        moving: int | None = carts.pop(start)
        while moving:
            stops = tuple(arrival.cell for arrival in arrivals)
            arrival = self._arrival(leaving, boosts)
            if isinstance(arrival, Foul):
                return CartRun(
                    stops, self.carts, Foul("push", stops, "stuck") if stops else arrival
                )
            if arrival.cell in CENTRE:
                return CartRun((*stops, HOME), carts, None, tuple(boosts))
            if arrival.cell in stops[:1] or arrival in arrivals:
                return CartRun(stops, self.carts, Foul("push", stops, "circle"))
            arrivals.append(leaving := arrival)
            pushed, carts[arrival.cell] = carts.get(arrival.cell), moving
            moving = pushed
        return CartRun(tuple(arrival.cell for arrival in arrivals), carts, None, tuple(boosts))

    def ways_to(self, stop: Cell) -> frozenset[Cell]:
        """Where a track must deliver a cart, for it to stop there."""
        return self.boosts.union(CENTRE if stop == HOME else [stop])

    def _arrival(self, leaving: Edge, boosts: list[Cell]) -> Edge | Foul:
        """Where one cart comes to rest, and which way it is heading. Adds to `boosts`."""
        if leaving in self.mine.walls:
            return Foul("wall", (leaving.cell,))
        here, boosted = self._onward(leaving, 1), list[Edge]()
        while isinstance(here, Edge) and here.cell in self.boosts:
            if here in boosted:
                return Foul("endless", tuple(edge.cell for edge in boosted))
            boosted.append(here)
            boosts.append(here.cell)
            here = self._onward(here, JUMP_CELLS)
        if isinstance(here, Edge) and here.cell in self.barriers:
            return Foul("block", (here.cell,))
        return here

    def _onward(self, here: Edge, cells: int) -> Edge | Foul:
        for _ in range(cells):
            if here.beyond not in CROSS:
                rail_end = self.mine.rails.get(here)
                return rail_end.about if rail_end else Foul("off-board", (here.cell,))
            here = Edge(here.beyond, here.heading)
        return here
