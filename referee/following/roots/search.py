"""Which order of tiles and unseen draws best explains the new tiles in Roots."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from referee.following.findings import Play
from referee.following.observation import POSSIBLE, Observation, grouped
from referee.following.seats import Seats
from referee.games.roots.rules import Draw, Lay, Roots
from referee.pieces import Cell, Odds, Sides, Tile

MOST_TILES = 4
MOST_DRAWS = 2  # in a row
# Costs are minus the logarithm of a probability.
DRAW = 2.0
WRONG_ARM = 5.0
SHARED_ARM = 1.0  # the wrong arm, when there were fewer arms than tiles
OUT_OF_ORDER = 3.0
UNEXPLAINED = 20.0

Faces = Mapping[Sides | None, float]
"""None is no tile."""


def faces(odds: Odds) -> Faces:
    return grouped(odds, lambda piece: piece.strokes if isinstance(piece, Tile) else None)


@dataclass(frozen=True)
class RootsHypothesis:
    cost: float
    plays: tuple[Play, ...]
    left: frozenset[Cell]
    """New cells that it does not explain."""


@dataclass(frozen=True)
class RootsSearch:
    sight: Observation
    seats: Seats
    new: Mapping[Cell, Faces]
    certain: frozenset[Cell]
    """The new cells where somebody has surely laid a tile."""
    called: str | None = None
    """A foul that stands, and is not to be explained away by a draw."""

    def readings(self, position: Roots) -> list[RootsHypothesis]:
        """Cheapest first. Laying nothing is among them."""
        found = self._from(position, RootsHypothesis(0.0, (), frozenset(self.new)), -1)
        return sorted(found, key=lambda reading: reading.cost)

    def _from(
        self, position: Roots, so_far: RootsHypothesis, last_arm: int
    ) -> Iterator[RootsHypothesis]:
        # A tile left over may be a foul, and then a draw is not why the turn seems to skip.
        if not (so_far.left & self.certain and any(play.inferred for play in so_far.plays)):
            cost = so_far.cost + sum(map(self._cost_of_leaving, so_far.left))
            yield RootsHypothesis(cost, so_far.plays, so_far.left)
        if len(self.new) - len(so_far.left) == MOST_TILES:
            return
        for cell in sorted(so_far.left):
            for after, plays, cost, arm in self._turns(position, cell, not so_far.plays, last_arm):
                reading = RootsHypothesis(
                    so_far.cost + cost, (*so_far.plays, *plays), so_far.left - {cell}
                )
                yield from self._from(after, reading, arm)

    def _cost_of_leaving(self, cell: Cell) -> float:
        if cell in self.certain:
            return UNEXPLAINED
        return -math.log(max(self.new[cell].get(None, 0.0), POSSIBLE))

    def _turns(
        self, position: Roots, cell: Cell, first: bool, last_arm: int
    ) -> Iterator[tuple[Roots, tuple[Play, ...], float, int]]:
        mover = position.to_move
        for draws in range(min(position.setup.players - 1, MOST_DRAWS) + 1):
            if position.result:
                return
            if not (draws and self._laid_by(mover, position.to_move, cell)):
                arm_cost, arm, bearing = self._arm(position.to_move, cell, last_arm)
                for face, chance in self.new[cell].items():
                    if face is None or chance < POSSIBLE:
                        continue
                    lay = Lay(cell, face)
                    if not position.foul(lay) and not (first and draws and str(lay) == self.called):
                        plays = (*[Play(Draw(), inferred=True)] * draws, Play(lay, False, bearing))
                        cost = DRAW * draws + arm_cost - math.log(chance)
                        yield position.play_unchecked(lay), plays, cost, arm
            position = position.play_unchecked(Draw())

    def _laid_by(self, player: int, rather_than: int, cell: Cell) -> bool:
        arms = self.sight.arms_at(cell)
        if not arms or len(self.certain) > 1:
            return False
        return all(self.seats.tells_apart(player, rather_than, arm.bearing) for arm in arms)

    def _arm(self, player: int, cell: Cell, last_arm: int) -> tuple[float, int, float | None]:
        """The cost of its being this player's tile, and the arm's place and bearing."""
        every, arms = self.sight.arms, self.sight.arms_at(cell)
        if not arms:
            return 0.0, last_arm, None
        theirs = [arm for arm in arms if not self.seats.rules_out(player, arm.bearing)]
        shared = len(every) < len(self.certain)
        cost = 0.0 if theirs else SHARED_ARM if shared else WRONG_ARM
        if not theirs and player not in self.seats.bearings:
            cost = min(cost, DRAW + SHARED_ARM)
        if len(self.certain) <= 1:
            return cost, last_arm, (theirs or arms)[-1].bearing
        later = [arm for arm in theirs or arms if every.index(arm) > last_arm - shared]
        if not later:
            return cost + (SHARED_ARM if shared else OUT_OF_ORDER), last_arm, None
        # Only an arm that passed over one new tile alone is known to have laid it.
        telling = not shared and later[0].cells & self.certain == {cell}
        return cost, every.index(later[0]), later[0].bearing if telling else None
