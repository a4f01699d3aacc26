"""Maze as a race: the referee's own move generator, remembered, and how far each tile is from out.

Sides are 0 and 1, for Players 1 and 2. Sets of cells are bits, as in `maze_paths`.
"""

from __future__ import annotations

from referee.games.maze.paths import (
    CELLS,
    MOST_STEPS,
    NEIGHBOURS,
    OUT,
    UNREAD,
    Ground,
    bits,
    indices,
    landings,
    landings_by,
)
from referee.games.maze.rules import Maze

MOVE = 100
"""The unit of every distance and score: a hundredth of a move."""
ONE_ROUTE = 40  # added where there is a single shortest route, which one pawn can block
AT_HOME = 50  # added there, since the other's pawns gather round it and may shut it in
NO_ROUTE = 12 * MOVE  # walls never move, so a pawn that gets there stays in for good

BESIDE = tuple(sum(1 << other for other in others) for others in NEIGHBOURS)
IN_REACH = tuple(
    bits(b for b in CELLS if abs(a.column - b.column) + abs(a.row - b.row) <= MOST_STEPS)
    for a in CELLS
)


def sure_landings(ground: Ground, start: int) -> int:
    """The landings that are legal whatever the unread tiles turn out to count."""
    found = 1 << OUT if start == ground.way_out else 0
    for first in NEIGHBOURS[start]:
        known = ground.counts[first]
        counts = range(1, MOST_STEPS + 1) if known == UNREAD else [known]
        by_any_count = -1
        for count in counts:
            by_any_count &= landings_by(ground, start, first, count)
        found |= by_any_count
    return found


class Race:
    """One map, as the player to move must reckon with it: only the other may use unread tiles."""

    def __init__(self, position: Maze, haste: float = 1.0) -> None:
        """`haste` is what that player's own moves weigh, against the other's."""
        self._weights = (haste, 1.0) if position.to_move == 1 else (1.0, haste)
        self._grounds = (position.ground(1), position.ground(2))
        self._mover = position.to_move - 1
        self._ends: dict[tuple[int, int, int, int, bool], int] = {}
        self._distances: dict[tuple[int, int], list[int]] = {}
        self._sealed: set[tuple[int, int]] = set()

    def ends(self, side: int, start: int, walls: int, others: int, sure: bool = False) -> int:
        """Where a pawn may land, if none of its own side stands there."""
        # Walls bar only a first step and a last, so few positions differ in what is remembered.
        key = (side, start, walls & BESIDE[start], others & IN_REACH[start], sure)
        found = self._ends.get(key)
        if found is None:
            counts, _, _, _, way_out, up_to, step_off = self._grounds[side]
            ground = Ground(counts, key[2], 0, key[3], way_out, up_to, step_off)
            generate = sure_landings if sure or side == self._mover else landings
            found = self._ends[key] = generate(ground, start)
        return found & ~walls

    def distances(self, side: int, walls: int) -> list[int]:
        """From each cell to out, by sure moves with no pawn in the way. The last is out itself."""
        if (side, walls) not in self._distances:
            self._distances[side, walls] = self._measure(side, walls)
        return self._distances[side, walls]

    def seals_in(self, side: int, walls: int) -> bool:
        """Whether there is no route from that side's home, which is the other's exit."""
        self.distances(side, walls)
        return (side, walls) in self._sealed

    def _measure(self, side: int, walls: int) -> list[int]:
        weight = self._weights[side]
        distances, routes = [round(weight * NO_ROUTE)] * OUT + [0], [0] * OUT + [1]
        left = {cell: self.ends(side, cell, walls, 0, sure=True) for cell in range(OUT)}
        nearer, moves = 1 << OUT, 0
        while nearer:
            moves += 1
            ring = [cell for cell, ends in left.items() if ends & nearer]
            for cell in ring:
                routes[cell] = sum(routes[end] for end in indices(left.pop(cell) & nearer))
                distances[cell] = round(weight * (moves * MOVE + ONE_ROUTE / routes[cell] ** 0.5))
            nearer = sum(1 << cell for cell in ring)
        home = self._grounds[1 - side].way_out
        distances[home] += AT_HOME
        if home in left:
            self._sealed.add((side, walls))
        return distances
