"""How well each cell of the Maze map looks like a bare tile, a wall or a pawn."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

from referee.following.observation import SURE, Observation, around, grouped, likeliest
from referee.games.maze.paths import CELLS, INDEX, MOST_STEPS, UNREAD
from referee.games.maze.rules import PAWNS, Maze
from referee.pieces import Cell, Colour, Odds, Piece, Standing, Tile

WALL_STROKES = 2
PAWN_STROKES = (1, 4)
LIKELY = 0.2
CONCEIVABLE = 0.02
# Costs are minus the logarithm of a probability.
WRONG = 8.0
SHADOWED = 5.5  # wrong, but next to a pawn, which hides and mimics things
PARKED = 3.0  # a pawn that was out has been put on the exit
UNTOUCHED = 2.0
UNSEEN_PAWN = 0.5  # a pawn that did not show may have gone without a trace


class Top(IntEnum):
    BARE = auto()
    WALL = auto()
    PAWN = auto()


def kind_of(piece: Piece | None) -> Top:
    if isinstance(piece, Standing):
        return Top.PAWN
    return Top.WALL if piece and piece.colour == Colour.WHITE else Top.BARE


def likeliest_kind(odds: Odds) -> Top:
    return likeliest(grouped(odds, kind_of)) if len(odds) > 1 else kind_of(*odds)


def kind_in(position: Maze, cell: Cell) -> Top:
    if cell in position.owners:
        return Top.PAWN
    return Top.WALL if cell in position.walls else Top.BARE


def counts_of(odds: Odds | None) -> dict[int, float]:
    """The odds of a black tile with each number of strokes."""

    def count(piece: Piece | None) -> int | None:
        is_black = isinstance(piece, Tile) and piece.colour == Colour.BLACK
        return len(piece.strokes) if is_black and isinstance(piece, Tile) else None

    return {n: chance for n, chance in grouped(odds or {}, count).items() if n is not None}


def sure_count(odds: Odds | None) -> int | None:
    return next((count for count, chance in counts_of(odds).items() if chance >= SURE), None)


def lies_flat(piece: Piece | None) -> bool:
    """Whether it could be a pawn on its back."""
    white = isinstance(piece, Tile) and piece.colour == Colour.WHITE
    return white and isinstance(piece, Tile) and len(piece.strokes) in PAWN_STROKES


def is_wall(piece: Piece | None) -> bool:
    return (
        isinstance(piece, Tile)
        and kind_of(piece) == Top.WALL
        and len(piece.strokes) == WALL_STROKES
    )


@dataclass(frozen=True)
class Looks:
    position: Maze
    sight: Observation
    white_map: frozenset[Cell]
    """Map tiles that were white before play, and so are no walls."""
    believed: frozenset[Cell] = frozenset()
    """Cells where a pawn is no trick of the eye: a called foul, or where one has just left."""

    @cached_property
    def fallen(self) -> dict[Cell, Cell]:
        """Where pawns lie flat, each with the cell that it stood on."""
        now, owners, found = self.sight.now, self.position.owners, {}
        for cell in CELLS:
            if kind_of(now.top(cell)) != Top.WALL or cell in self.position.walls | self.white_map:
                continue
            if cell in owners and (lies_flat(now.top(cell)) or now.chance(cell, Tile) < SURE):
                found[cell] = cell
            elif self._is_flat(cell):
                pawns = (other for other in around(cell) if other in owners)
                lost = (c for c in pawns if c in self.position.homes or self._shows(c) != Top.PAWN)
                found |= dict.fromkeys([cell], stood) if (stood := next(lost, None)) else {}
        return found

    def _is_flat(self, cell: Cell) -> bool:
        return grouped(self.sight.now.get(cell) or {}, lies_flat).get(True, 0.0) >= 1 - LIKELY

    def _is_glare(self, cell: Cell) -> bool:
        """A pawn's white face, seen over the next cell: it came with the pawn, and is no wall."""
        now = self.sight.now
        if self._shows(cell) != Top.WALL or is_wall(now.top(cell)):
            return False
        if kind_in(self.position, cell) != Top.BARE:
            return False
        pawns = {other for other in around(cell) if now.chance(other, Standing) >= SURE}
        as_before = self.sight.before is None or self.sight.before.top(cell) == now.top(cell)
        return bool(pawns if as_before else pawns - self.position.owners.keys())

    def _shows(self, cell: Cell) -> Top | None:
        return self._shown.get(cell)

    @cached_property
    def _shown(self) -> dict[Cell, Top]:
        in_view = ((cell, self.sight.now.get(cell)) for cell in {*CELLS, *self.sight.now.listed})
        return {cell: likeliest_kind(odds) for cell, odds in in_view if odds}

    @cached_property
    def kinds(self) -> dict[Cell, Mapping[Top, float]]:
        """For the cells in view."""
        kinds: dict[Cell, Mapping[Top, float]] = {}
        for cell in CELLS:
            if (odds := self.sight.now.get(cell)) is None:
                continue
            kinds[cell] = grouped(odds, kind_of)
            if cell in self.fallen or cell in self.fallen.values():
                kinds[cell] = {kind_in(self.position, cell): 1.0}
            elif cell in self.white_map and self._shows(cell) == Top.WALL:
                kinds[cell] = {Top.WALL if cell in self.position.walls else Top.BARE: 1.0}
            elif self._is_glare(cell):
                kinds[cell] = {Top.BARE: 1.0}
            elif self._is_flat(cell) and cell not in self.position.walls:
                kinds[cell] = {Top.WALL: 0.6, Top.PAWN: 0.4}  # or a pawn fell as it was put down
        return kinds

    def chance(self, cell: Cell, kind: Top) -> float:
        return self.kinds.get(cell, {}).get(kind, 0.0)

    def touched(self, cell: Cell) -> bool:
        if (earlier := self.sight.earlier(cell)) is None:
            return True
        was = likeliest_kind(earlier)
        # A misreading that was let pass is no more news because a hand has come near it.
        agreed = was == kind_in(self.position, cell)
        return was != self._shows(cell) or (agreed and cell in self.sight.changed)

    def arrived(self, cell: Cell, kind: Top) -> bool:
        """Whether such a piece may have been put there."""
        return self.chance(cell, kind) >= LIKELY and self.touched(cell)

    def glimpsed(self, stack: Cell, cell: Cell, *, traced: bool) -> bool:
        """Whether a pawn that left this stack may stand there, though it hardly shows."""
        left = traced or self.clearly_left(stack)
        faint = cell in self.sight.changed and self.chance(cell, Top.PAWN) >= CONCEIVABLE
        return left and faint and cell not in self.position.owners

    def shadowed(self, cell: Cell) -> bool:
        pawns = [other for other in around(cell) if self.chance(other, Top.PAWN) >= SURE]
        if self._shows(cell) == Top.PAWN:
            return bool(pawns) and cell not in self.believed
        if cell in self.position.owners:
            return False
        if self._shows(cell) == Top.WALL:
            return bool(pawns) and not is_wall(self.sight.now.top(cell))
        return any(map(self.sight.may_have_changed, pawns))

    @cached_property
    def costs(self) -> dict[Cell, dict[Top, float]]:
        costs = {}
        for cell, kinds in self.kinds.items():
            cost = {k: min(-math.log(kinds[k]), WRONG) if kinds.get(k) else WRONG for k in Top}
            expected = kind_in(self.position, cell)
            if not self.touched(cell):
                unseen = expected == Top.PAWN != self._shows(cell)
                extra = UNSEEN_PAWN if unseen else UNTOUCHED
                cost = {kind: cost[kind] + extra for kind in Top} | {expected: 0.0}
            elif cost[expected] > SHADOWED and self.shadowed(cell):
                cost[expected] = SHADOWED
            costs[cell] = cost
        return costs

    def misfits(self, position: Maze) -> dict[Cell, float]:
        """What it costs to believe that the table shows this position."""
        misfits = {cell: cost[kind_in(position, cell)] for cell, cost in self.costs.items()}
        for player in (1, 2):
            cell, left = position.exit(player), len(position.pawns[player - 1])
            if cell in misfits and cell not in position.owners and left < PAWNS:
                lingering = self.costs[cell][Top.PAWN] + self._cost_of_lingering(cell, player, left)
                misfits[cell] = min(misfits[cell], lingering)
        return misfits

    def wrong(self, position: Maze) -> frozenset[Cell]:
        """The cells that clearly show something else."""
        return frozenset(cell for cell, cost in self.misfits(position).items() if cost >= WRONG)

    def _cost_of_lingering(self, cell: Cell, player: int, left: int) -> float:
        """A pawn that is out may stay on the exit until somebody clears it away."""
        if cell in self.position.owners:
            return WRONG
        earlier = self.sight.earlier(cell)
        was_there = earlier is None or isinstance(likeliest(earlier), Standing)
        just_out = left < len(self.position.pawns[player - 1])
        return 0.0 if was_there or just_out else PARKED

    def clearly_left(self, stack: Cell) -> bool:
        """Whether a stack both looks different and reads as fewer pawns."""
        return stack in self.sight.changed and self.stack_shrank(stack)

    def stack_shrank(self, cell: Cell) -> bool:
        return self._standing_change(cell) < 0

    def stack_grew(self, cell: Cell) -> bool:
        return self._standing_change(cell) > 0

    def _standing_change(self, cell: Cell) -> int:
        now, earlier = self.sight.now.top(cell), self.sight.earlier(cell)
        was = likeliest(earlier) if earlier else None
        if isinstance(now, Standing) and isinstance(was, Standing):
            return now.count - was.count
        return 0

    def possible_counts(self, cell: Cell) -> list[int]:
        """What a map tile may count, the likeliest first. A doubt leaves several."""
        known = self.position.counts[INDEX[cell]]
        seen = counts_of(self.sight.now.get(cell))
        odds = {count: seen.get(count, 0.0) for count in range(1, MOST_STEPS + 1)}
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        if known != UNREAD:
            return [known, *(n for n in ranked if odds[n] > max(odds[known], LIKELY))]
        if sum(odds.values()) < SURE:
            return ranked
        return [count for count in ranked if odds[count] >= CONCEIVABLE]
