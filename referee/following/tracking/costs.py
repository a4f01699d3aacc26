"""What it costs one history to go on in each way, given the evidence of one reach.

Costs are minus the logarithm of a probability, beside a legal move that is plainly seen.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from referee.following.observation import around, beside
from referee.following.seats import NO_SEAT, Seats
from referee.following.tracking.appearance import MISSED, Look, with_changes
from referee.following.tracking.evidence import Evidence, Misfits
from referee.following.tracking.hypothesis import Hypothesis
from referee.pieces import Cell

FOUL = 2.5
FOUL_AGAIN = 1.5  # straight from one to another
MEDDLING = 0.5  # a foul is not by the player on turn
PLAYED_ON = 3.0  # past a foul
LIFTED = 1.5
PONDERED = 2.5  # a piece is held out of sight while its owner thinks, the first time
REVISED = 2.3  # a history contradicts what has been said
NEVER_SEEN = 2.0  # a further player leaves no mark again, and has yet to make one
HIDDEN = 2.0  # a move ends under a hand
FORETOLD = 4.0  # gained if play went on from there, and the cell then shows as it was guessed
REFILLED = 1.5  # a move ends where another has just left, so that nothing shows there
THINNED = 1.0  # gained by a move that nearly shows, if its stack looks changed too
VANISHED = 1.0  # beyond being missed, for a piece that was seen until now
NO_ARM = 2.5  # there were arms, but none that could have made this move
IDLE_ARM, MOST_IDLE = 0.7, 2  # more arms than that are one hand that taps or fidgets
OVERSHOT = 0.02  # for each cell that an arm went past its move: enough to settle a tie
POINTED = 0.5  # the first of two hands brought the only piece, and did not just point
UNUSUAL = 1.25  # a deed with no arm, on a table where they show

Changes = Mapping[Cell, Look]


class UsedArm(NamedTuple):
    cost: float
    bearing: float | None
    following: int
    """The index of the next that is free."""


@dataclass(slots=True)
class Progress:
    """A history part of the way through a reach."""

    now: Hypothesis
    acts: int = 0
    next_arm: int = 0
    arms_used: int = 0
    guessed: frozenset[Cell] = frozenset()
    """Where it has a move that does not show."""
    mended: bool = False
    """It has put something back, which the same arm may follow with a move."""

    def then(self, now: Hypothesis, arm: UsedArm, guessed: frozenset[Cell]) -> Progress:
        used = self.arms_used + (arm.bearing is not None)
        return Progress(now, self.acts + 1, arm.following, used, guessed, self.mended)


class Costs:
    def __init__(self, evidence: Evidence, parent: Hypothesis, told_seats: Seats) -> None:
        self._evidence, self._was, self._told_seats = evidence, parent.table, told_seats
        # A reading counts once. It is paid for for good when another takes its place.
        replaced = parent.misfits.keys() & evidence.renewed
        self.replaced = sum(parent.misfits[cell] for cell in replaced)
        self._never_seen = {cell for cell, cost in parent.misfits.items() if cost >= MISSED}
        self._stirred = replaced & evidence.changed
        """A misreading that ends with a change needs a cause, like a move onto or off a stack."""
        self.standing = {c: cost for c, cost in parent.misfits.items() if c not in replaced}
        overdue = evidence.baseline.handled.intersection(parent.misfits) - evidence.covered
        self.open = evidence.touchable | overdue
        """Where something may have been done, and not have gone unnoticed."""
        self.unread = self.standing.keys() - evidence.read.keys()
        self.invisible = self.unread & self._never_seen
        """A piece that was never seen there is not seen to go."""
        misfits = evidence.misfits(parent.table)
        self.untouched = misfits.keys() - self.open - evidence.renewed
        """Misread cells that no move is likely to mend."""
        self.floor = sum(
            cost if cell in self.untouched else min(cost, self.standing.get(cell, 0.0))
            for cell, cost in misfits.items()
            if cell not in evidence.renewed
        )

    def has_spare_arm(self, progress: Progress, after: int = 0) -> bool:
        """A move that does not show must have a reach of its own."""
        arms, busy = len(self._evidence.arms), progress.acts + progress.mended + after
        return max(progress.next_arm + after, busy) < arms or not (arms or busy)

    def at_least(self, progress: Progress, changes: Changes, landing: float) -> float:
        """What an act must come to, before the work of making it."""
        cost = progress.now.spent + self.floor + landing + self._unnoticed(changes)
        if landing < MISSED or self.has_spare_arm(progress, after=1):
            return cost
        # A guess leaves what does show unexplained.
        near = {other for cell in changes for other in around(cell)}.union(changes)
        shown = progress.now.misfits.keys() & self._evidence.renewed - near
        return cost + min(sum(progress.now.misfits[cell] for cell in shown), NO_ARM + FOUL)

    def landing(self, now: Hypothesis, cell: Cell, changes: Changes) -> float:
        """Of the cell's not being read as the act would leave it."""
        evidence = self._evidence
        if cell in evidence.covered or changes[cell] == evidence.read.get(cell):
            return 0.0
        return evidence.misfit(cell, with_changes(now.table, changes))

    def _unnoticed(self, changes: Changes) -> float:
        evidence, cost = self._evidence, 0.0
        for cell, look in changes.items():
            in_sight = not (cell in self.invisible or cell in self.open or cell in evidence.hiding)
            if in_sight and look != self._was.get(cell):
                price = evidence.game.unnoticed(self._was.get(cell), look)
                if cell in evidence.covered:
                    price = min(price, HIDDEN)
                elif cell in self.unread:
                    price /= 2  # it was only ever half seen
                cost += NO_ARM * (cell in self._was and evidence.out_of_reach(cell))
                cost += price
        return cost

    def arm(self, progress: Progress, cell: Cell, meddling: float, shows: bool) -> UsedArm:
        """The likeliest for the next act. `meddling` is the cost of its being another player's."""
        arms, now = self._evidence.arms, progress.now
        if not arms:
            return UsedArm(self._evidence.armless, None, 0)
        options, reached = [], False
        free, arrivals = [*enumerate(arms)][progress.next_arm :], self._evidence.arrivals
        # The last arms brought the last pieces. A game's first ones often show only with the next.
        later = arrivals - progress.acts - 1
        if later > 0 and (later < len(free) or not any(self._told_seats.arms)):
            del free[-later:]
        # Of two that tie for a player who has no seat yet, the one from the likelier side wins.
        free.sort(key=lambda each: now.seats.costs(each[1].bearing)[now.position.to_move])
        seated = bool(now.seats.arms[now.position.to_move - 1])
        # Or a history that has muddled its seats would find every later arm less odd.
        vaguer = math.log(max(now.seats.spread / self._told_seats.spread, 1)) if seated else 0.0
        for index, arm in free:
            costs = now.seats.costs(arm.bearing)
            cost = min(costs[now.position.to_move], meddling + min(costs.values()))
            # The arm came from where it did whether or not it made this move.
            if shows or seated:
                only = shows and len(arms) == 1  # then it must have, however odd its bearing
                cost -= min(
                    NO_SEAT if only else NO_ARM, *self._told_seats.costs(arm.bearing).values()
                )
            cost += vaguer
            if self._evidence.game.history.human:  # one arm makes every move
                cost = 0.0
            cost += OVERSHOT * self._evidence.overshoot(arm, cell)
            cost += POINTED * (arm in self._evidence.pointing)
            missed = bool(arm.cells) and cell not in arm.cells
            reached = reached or not missed
            options.append(UsedArm(cost + NO_ARM * missed, arm.bearing, index + 1))
        # Doing without is a last resort, and a guess may not take the arm of a move that shows.
        # But one arm for two pieces may as well have brought the second.
        shared = len(arms) == 1 and arrivals > 1 and not progress.acts
        unarmed = NO_ARM + FOUL * ((reached and not shared) or bool(progress.guessed))
        if len(arms) == 1 and options and not shared:
            return options[0]
        return min([UsedArm(unarmed, None, progress.next_arm), *options], key=lambda arm: arm.cost)

    def idle_arms(self, progress: Progress) -> int:
        idle = len(self._evidence.arms) - max(progress.arms_used, progress.mended)
        return min(max(idle, 0), MOST_IDLE)

    def in_the_end(self, progress: Progress) -> tuple[float, Misfits]:
        """If the reach did no more: what is spent, and the readings that still stand against it."""
        now, evidence = progress.now, self._evidence
        touched = {cell: now.table.get(cell) for cell, _ in now.table.items() ^ self._was.items()}
        spent = now.spent + self._unnoticed(touched) + IDLE_ARM * self.idle_arms(progress)
        recounted = touched.keys() & self._was.keys() & now.table.keys()
        # A piece that showed on two cells goes from both.
        vacated = touched.keys() - now.table.keys() - self._never_seen
        shaded = {cell for left in vacated for cell in beside(left)} - self._was.keys()
        spent += min(evidence.spill, MISSED) * len(self._stirred - recounted - shaded)
        if evidence.armless < NO_ARM:  # or else it has fallen over
            spent += VANISHED * evidence.vanished(now.table)
        if progress.guessed:  # a piece may have stopped there on its way
            spent += MISSED * len(progress.guessed - now.misfits.keys() - evidence.covered)
        misfits = dict(now.misfits)
        for cell, cost in self.standing.items():
            if cell in touched:
                # A stack that hardly shows is not missed anew for having lost a pawn.
                spent += cost * (cell not in misfits or cell in evidence.read)
            elif cell in evidence.covered:
                misfits[cell] = cost
            elif cell in misfits and not evidence.chance(cell, now.table.get(cell)):
                misfits[cell] = max(misfits[cell], cost)  # nothing that comes later excuses it
        return spent, misfits
