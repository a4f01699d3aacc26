"""What one reach over the table, and the looks that follow it, tell against any history."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from referee.following.observation import SURE, Observation, beside, likeliest
from referee.following.seats import pointers
from referee.following.tracking.appearance import MISSED, PHANTOM, Appearance, Look, Table
from referee.pieces import Arm, Cell

SPILL = (1, 8)
"""So many of so many cells beside a move look changed too, until the table shows its own share."""
UNEXPLAINED = 2.2  # the cost of a cell's looking changed, with nothing seen to be done
UNCOUNTED = 0.5  # ...and of that, what is left once the cell's odds show a doubt
TOY = 2.5  # the cost of something that is unlike any tile being none
USUALLY_CHANGED = 3  # cells, by one move
BARE: Mapping[Look, float] = {None: 1.0}

Misfits = Mapping[Cell, float]
"""The cost of each cell that is not read as a history has it."""


@dataclass(frozen=True)
class Baseline:
    """How things stood before the reach."""

    read: Table = field(default_factory=dict)
    """With covered cells as they were last seen."""
    unseen: frozenset[Cell] = frozenset()
    handled: frozenset[Cell] = frozenset()
    """Cells that also looked changed when their reading last changed."""
    spill: tuple[int, int] = SPILL


@dataclass(frozen=True)
class Gathered:
    """All that has been gathered since the baseline."""

    changed: frozenset[Cell] = frozenset()
    arms: tuple[Arm, ...] = ()
    covered: frozenset[Cell] = frozenset()
    """At any time."""

    def then(self, later: Gathered) -> Gathered:
        return Gathered(
            self.changed | later.changed, self.arms + later.arms, self.covered | later.covered
        )


class Evidence:
    def __init__(self, game: Appearance[Any], baseline: Baseline, reach: Gathered) -> None:
        self.game, self.baseline, self.arms = game, baseline, reach.arms
        sight: Observation = game.sight
        self.covered = sight.now.covered
        self._odds = {c: odds for c, odds in game.odds().items() if c not in self.covered}
        tops = {cell: likeliest(odds) for cell, odds in self._odds.items()}
        tops |= {cell: look for cell, look in baseline.read.items() if cell in self.covered}
        self.read: Table = {cell: look for cell, look in tops.items() if look is not None}
        self.renewed = frozenset(cell for cell, _ in self.read.items() ^ baseline.read.items())
        """The cells that read differently, and so count as new evidence."""
        self.changed = reach.changed - self.covered
        self.touchable = self.changed | (baseline.unseen | reach.covered) - self.covered
        """Where a hand may have done something without its going unnoticed."""
        handled = sight.covered_this_turn.union(reach.changed, *(arm.cells for arm in self.arms))
        self.hiding = self.covered & handled - game.history.misread.keys()
        """Where a hand may be lying on what it has done."""
        self.news = self.renewed | baseline.handled
        """Where a foul can have been made: not where a reading has only flickered."""
        self._moved = self.renewed & self.changed
        self._gone = self._moved - self.read.keys()
        self.arrivals = len(self._moved - baseline.read.keys())
        """How many pieces were seen to come."""
        self.pointing = pointers(self.arms) if self.arrivals == 1 else []
        self._read_items = frozenset(self.read.items())
        self._misfits: dict[frozenset[tuple[Cell, Look]], Misfits] = {}

    @cached_property
    def armless(self) -> float:
        """The cost of a deed with no arm in sight, by how often this table has had such."""
        bearings = [move.bearing for move in self.game.history.moves if move.cells]
        return 0.0 if self.arms else math.log((len(bearings) + 2) / (bearings.count(None) + 1))

    def out_of_reach(self, cell: Cell) -> bool:
        return bool(self.arms) and all(arm.cells and cell not in arm.cells for arm in self.arms)

    def overshoot(self, arm: Arm, cell: Cell) -> float:
        """By how many cells an arm went on past this one. Of a lone arm, it tells nothing."""
        placement = self.game.history.placement
        if len(self.arms) < 2 or placement is None:
            return 0.0
        seat = math.radians(placement.bearing(arm.bearing, self.game.sight.board.north))
        east, north = math.sin(seat), math.cos(seat)
        beyond = ((cell.column - x) * east + (cell.row - y) * north for x, y in arm.cells)
        return max([0.0, *beyond])

    def chance(self, cell: Cell, look: Look) -> float:
        return 0.0 if cell in self.covered else self._odds.get(cell, BARE).get(look, 0.0)

    def is_sure(self, cell: Cell) -> bool:
        return self.chance(cell, self.read.get(cell)) >= SURE

    def doubt(self, cell: Cell, look: Look) -> float:
        """The cost of the reader's having liked another look better."""
        chance = self.chance(cell, look)
        return math.log(self.chance(cell, self.read.get(cell)) / chance) if chance else math.inf

    def misfits(self, table: Table) -> Misfits:
        """For the cells in view."""
        key = frozenset(table.items())
        if key not in self._misfits:
            cells = {cell for cell, _ in key ^ self._read_items} - self.covered
            costs = {cell: self.misfit(cell, table) for cell in cells}
            self._misfits[key] = {cell: cost for cell, cost in costs.items() if cost}
        return self._misfits[key]

    def misfit(self, cell: Cell, table: Table) -> float:
        cost = self.game.misreading(cell, table, self.read)
        if cost >= PHANTOM and cell not in table and cell in self._brought:
            cost *= 2
        if cell not in table and cell in self.game.sight.now.unlike_tiles:
            cost = min(cost, TOY)
        return min(self.doubt(cell, table.get(cell)), cost)

    @cached_property
    def _brought(self) -> set[Cell]:
        """Where an arm was seen to put what is still read. No muddle of seats may undo that."""
        history = self.game.history
        told = self.game.table(history.position)
        ends = (move.cells[-1] for move in history.moves if move.cells and move.bearing is not None)
        return {cell for cell in ends if told.get(cell) == self.read.get(cell)}

    def vanished(self, table: Table) -> int:
        """How many pieces that were being read, and that a history has still there, are not."""
        return sum(table.get(cell) == self.baseline.read[cell] for cell in self._gone)

    def unlike(self, table: Table) -> set[Cell]:
        """Where something has been seen to happen, and the table does not have it."""
        return {cell for cell in self._moved if table.get(cell) != self.read.get(cell)}

    @cached_property
    def _beside_moves(self) -> frozenset[Cell]:
        return frozenset(other for cell in self._moved for other in beside(cell)) - self._moved

    @cached_property
    def _spill(self) -> tuple[int, int]:
        spilt, near = self.baseline.spill
        return spilt + len(self._beside_moves & self.changed), near + len(self._beside_moves)

    def trace(self, cell: Cell) -> float:
        """What a history gains by explaining why a cell that reads the same looks changed."""
        if cell not in self.changed or cell in self.renewed or cell in self.baseline.unseen:
            return 0.0
        # Odds have taken most of the change into account.
        others = self._odds.get(cell, BARE).keys() - {self.read.get(cell)}
        most = min([UNEXPLAINED, *(self.doubt(cell, look) + UNCOUNTED for look in others)])
        if self._beside_moves:
            return min(self.spill, most)
        # The more cells look changed, the likelier it is that a shadow passed.
        return max(most - 2 * math.log(max(len(self.changed) / USUALLY_CHANGED, 1)), 0.0)

    @cached_property
    def spill(self) -> float:
        """The cost of a cell's looking changed because of a move beside it."""
        spilt, near = self._spill
        return math.log(near / spilt)

    def faintest(self, cell: Cell) -> float:
        """About the least that it can cost to have a move there that does not show."""
        if len(self._odds.get(cell, BARE)) > 1:
            return -self.trace(cell)
        if not (self.arms or self.renewed):
            return math.inf
        return MISSED * (cell not in self.read and cell not in self.covered) - self.trace(cell)

    def as_baseline(self) -> Baseline:
        handled = self.baseline.handled - self.renewed | self.renewed & self.touchable
        return replace(
            self.baseline, read=self.read, unseen=self.covered, handled=handled, spill=self._spill
        )
