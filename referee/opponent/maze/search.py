"""Alpha-beta search for Maze. A position's score is the lead in the race, in `MOVE`s."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from referee.games.maze.moves import Pass, Walk, Wall
from referee.games.maze.paths import CELLS, INDEX, OUT, bits, indices
from referee.games.maze.rules import NESTS, OPENING_WALLS, WALLS, Maze, MazeMove
from referee.opponent.interface import Stop
from referee.opponent.maze.race import MOVE, NO_ROUTE, Race

WON = 1000 * MOVE
DECIDED = WON // 2
WALL_IN_HAND = 40
WALL_SITES = (1 << OUT) - 1 & ~bits(NESTS)
WALLS_WEIGHED = 5  # the most telling ones, at the root
WALLS_TRIED = 2  # ...and below it
WALL_DEPTH = 3  # nearer the leaves than this, the last wall stays in hand
FULL_DEPTH_TURNS = 3  # the likeliest turns; the rest must first do well in a shallower search
HOPELESS = 2 * MOVE  # more than a block gains in the last two turns of a line
NODES_BETWEEN_CHECKS = 128
# In place of a walk's start.
LAY, PASS = -1, -2

Turn = tuple[int, int, int]
"""What it gains at first sight, then its start and end."""


class Node(NamedTuple):
    """From the side to move."""

    side: int
    mine: tuple[int, ...]
    theirs: tuple[int, ...]
    walls: int
    my_walls: int
    their_walls: int

    @classmethod
    def of(cls, position: Maze) -> Node:
        side, left = position.to_move - 1, position.walls_left
        pawns = [tuple(sorted(INDEX[cell] for cell in cells)) for cells in position.pawns]
        walls = bits(position.walls)
        return cls(side, pawns[side], pawns[1 - side], walls, left[side], left[1 - side])

    @property
    def laying_walls(self) -> bool:
        return 2 * WALLS - self.my_walls - self.their_walls < OPENING_WALLS

    def wall_sites(self) -> Iterator[int]:
        return indices(WALL_SITES & ~(self.walls | _mask(self.mine + self.theirs)))

    def after(self, turn: Turn) -> Node:
        side, mine, theirs, walls, my_walls, their_walls = self
        _, start, end = turn
        if start == LAY:
            walls, my_walls = walls | 1 << end, my_walls - 1
        elif start != PASS:
            moved = [*mine] if end == OUT else [*mine, end]
            moved.remove(start)
            moved.sort()
            mine = tuple(moved)
        return Node(1 - side, theirs, mine, walls, their_walls, my_walls)


def as_move(turn: Turn) -> MazeMove:
    _, start, end = turn
    if start == PASS:
        return Pass()
    if start == LAY:
        return Wall(CELLS[end])
    return Walk(CELLS[start], None if end == OUT else CELLS[end])


def _mask(pawns: tuple[int, ...]) -> int:
    mask = 0
    for pawn in pawns:
        mask |= 1 << pawn
    return mask


class OutOfTimeError(Exception):
    """Raised by `Search.worth` when it is told to stop."""


class MoveSearch:
    def __init__(self, position: Maze, stop: Stop = lambda _: False, haste: float = 1.0) -> None:
        self.root = Node.of(position)
        self._position = position
        self._race = Race(position, haste)
        self._stop = stop
        self._nodes = 0
        self._known: dict[Node, tuple[int, int, int, Turn]] = {}
        """Depth, lowest and highest score, and the best turn."""

    def walks(self) -> list[Turn]:
        """The root's pawn moves that are surely legal, the most promising first; or its pass."""
        if self._position.stuck(self._position.to_move) and not self._position.foul(Pass()):
            return [(0, PASS, 0)]
        return [] if self.root.laying_walls else sorted(self._walks(self.root), reverse=True)

    def lays(self) -> list[Turn]:
        """The root's walls, the most telling first."""
        return sorted(self._lays(self.root), reverse=True) if self.root.my_walls else []

    def candidates(self) -> list[Turn]:
        walks, lays = self.walks(), self.lays()[:WALLS_WEIGHED]
        fair = [lay for lay in lays if lay[0] > -NO_ROUTE]
        return sorted([*walks, *fair] or lays, reverse=True)

    def is_stalling(self, before: Node) -> bool:
        """Whether the root's player is behind, and has got no nearer since `before`."""
        root, distances = self.root, self._race.distances(self.root.side, self.root.walls)
        now, then = (sum(distances[pawn] for pawn in node.mine) for node in (root, before))
        return now > then - MOVE and self._lead(root, root.walls) < -2 * MOVE

    def worth(self, turn: Turn, depth: int, at_least: int = -2 * WON) -> int:
        """Of a root turn, looking `depth` turns ahead; exact only above `at_least`."""
        return -self._score(self.root.after(turn), depth - 1, -2 * WON, -at_least)

    def _lead(self, node: Node, walls: int) -> int:
        mine = self._race.distances(node.side, walls)
        theirs = self._race.distances(1 - node.side, walls)
        lead = WALL_IN_HAND * (node.my_walls - node.their_walls)
        for pawn in node.theirs:
            lead += theirs[pawn]
        for pawn in node.mine:
            lead -= mine[pawn]
        return lead

    def _walks(self, node: Node) -> list[Turn]:
        side, mine, theirs, walls, _, _ = node
        race, own, others = self._race, _mask(mine), _mask(theirs)
        distances, turns = race.distances(side, walls), []
        for start in set(mine):
            ends, here = race.ends(side, start, walls, others) & ~own, distances[start]
            while ends:
                end = ends.bit_length() - 1
                ends ^= 1 << end
                turns.append((here - distances[end], start, end))
        return turns

    def _lays(self, node: Node) -> Iterator[Turn]:
        before = self._lead(node, node.walls) + WALL_IN_HAND
        for cell in node.wall_sites():
            walls = node.walls | 1 << cell
            # Pawns that can never leave home bar the exit for good, and nobody wins.
            spoils = self._race.seals_in(1 - node.side, walls)
            yield -NO_ROUTE if spoils else self._lead(node, walls) - before, LAY, cell

    def _turns(self, node: Node, depth: int) -> list[Turn]:
        opening = node.laying_walls
        turns = [] if opening else self._walks(node)
        # Each set of walls has distances of its own, so a line affords only one late wall.
        affordable = depth >= WALL_DEPTH and node.walls == self.root.walls
        if node.my_walls and (opening or affordable):
            self._count(OUT)
            lays = sorted(self._lays(node), reverse=True)[:WALLS_TRIED]
            turns += [lay for lay in lays if opening or lay[0] > 0]
        turns.sort(reverse=True)
        return turns or [(0, PASS, 0)]

    def _count(self, nodes: int) -> None:
        before, self._nodes = self._nodes, self._nodes + nodes
        due = before // NODES_BETWEEN_CHECKS != self._nodes // NODES_BETWEEN_CHECKS
        if due and self._stop(self._nodes):
            raise OutOfTimeError

    def _score(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        if not node.theirs:
            return -WON - depth  # so that the sooner of two wins is the better
        if depth <= 0:
            return self._lead(node, node.walls) + MOVE // 2
        self._count(1)
        if depth == 1:
            gain, _, end = self._turns(node, depth)[0]
            wins = end == OUT and len(node.mine) == 1
            return WON if wins else self._lead(node, node.walls) + gain - MOVE // 2
        known = self._known.get(node)
        if known and known[0] >= depth:
            _, lowest, highest, _ = known
            if lowest >= beta or lowest == highest:
                return lowest
            if highest <= alpha:
                return highest
        turns = self._turns(node, depth)
        if known and known[3] in turns:
            turns.remove(known[3])
            turns.insert(0, known[3])
        best, turn = self._best(node, turns, depth, alpha, beta)
        lowest, highest = best if best > alpha else -2 * WON, best if best < beta else 2 * WON
        self._known[node] = (depth, lowest, highest, turn)
        return best

    def _best(
        self, node: Node, turns: list[Turn], depth: int, alpha: int, beta: int
    ) -> tuple[int, Turn]:
        best, best_turn = -2 * WON, turns[0]
        lead = self._lead(node, node.walls) - MOVE // 2
        for tried, turn in enumerate(turns):
            late = tried >= FULL_DEPTH_TURNS and best > -DECIDED
            if late and depth <= 3 and lead + turn[0] + HOPELESS <= alpha < DECIDED:
                break
            child, score = node.after(turn), beta
            if late and depth > 3:
                # Two less, so that the line still ends on the same player's turn.
                score = -self._score(child, depth - 3, -alpha - 1, -alpha)
            if score > alpha:
                score = -self._score(child, depth - 1, -beta, -alpha)
            if score > best:
                best, best_turn, alpha = score, turn, max(alpha, score)
                if best >= beta:
                    break
        return best, best_turn
