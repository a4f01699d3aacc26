"""Extends each history by what one reach may have done, and keeps the cheapest."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from referee.following.seats import Seats
from referee.following.tracking.appearance import MISSED, Attempt, Look, Offence
from referee.following.tracking.evidence import FAINT, Evidence
from referee.following.tracking.hypothesis import Hypothesis, Record, Turn
from referee.history import last_move
from referee.pieces import Cell
from referee.rules import Foul, Move, Position
from referee.verdicts import WRONG_PLACE

BEAM = 24
MOST_TRIES = 600  # for one board, however much of it is in upheaval
MOST_ACTS = 4  # in one reach
MOST_UNSEEN = 2  # in a row
# Costs are minus the logarithm of a probability.
OUT_OF_THE_RUNNING = 8.0  # behind the best
FOUL = 2.5
PLAYED_ON = 3.0  # past a foul
LIFTED = 1.5
HIDDEN = 2.0  # a move ends under a hand
REVISED = 1.5  # a history contradicts what has been said
VANISHED = 1.0  # beyond being missed, for a piece that was seen until now
FOUL_AGAIN = 1.5  # straight from one to another
MEDDLING = 0.5  # a foul is not by the player on turn
NO_ARM = 2.5  # there were arms, but none that could have made this move
ARM_SLIP = 0.7  # no arm was seen at all, or one did nothing


class _Progress(NamedTuple):
    """A history part of the way through a reach."""

    now: Hypothesis
    acts: int = 0
    next_arm: int = 0
    arms_used: int = 0
    guessed: frozenset[Cell] = frozenset()
    """Where it has a move that does not show."""
    mended: bool = False
    """It has put something back, which the same arm may follow with a move."""


class _Arm(NamedTuple):
    cost: float
    bearing: float | None
    following: int
    """The index of the next that is free."""


class Search:
    def __init__(
        self, evidence: Evidence, said: Record, automatic: Callable[[Position[Any]], Move | None]
    ) -> None:
        self._evidence, self._game, self._said = evidence, evidence.game, said
        self._automatic, self._history = automatic, evidence.game.history
        self._found: dict[Hashable, tuple[float, Hypothesis]] = {}
        self._bound, self._tries = math.inf, 0
        self._seats = Seats.of(self._history)

    def extended(self, beam: Iterable[Hypothesis]) -> list[Hypothesis]:
        for parent in beam:
            self._begin(parent)
        ranked = sorted(self._found.values(), key=lambda found: found[0])
        return [hypothesis for rank, hypothesis in ranked[:BEAM] if rank <= self._bound]

    def _begin(self, parent: Hypothesis) -> None:
        evidence, self._parent = self._evidence, parent
        # A reading counts once. It is paid for for good when another takes its place.
        replaced = parent.misfits.keys() & evidence.renewed
        stale = sum(parent.misfits[c] + evidence.spill * (c in evidence.changed) for c in replaced)
        self._standing = {c: cost for c, cost in parent.misfits.items() if c not in replaced}
        self._open = evidence.touchable | (
            evidence.baseline.handled.intersection(parent.misfits) - evidence.covered
        )
        """Where something may be done at no cost: also where a change is still unexplained."""
        start = copy(parent)
        start.position = self._game.current(parent.position)
        start.spent, start.old_turns = parent.spent + stale, len(parent.turns)
        start.misfits = evidence.misfits(start.table)
        self._floor = ARM_SLIP * max(len(evidence.arms) - MOST_ACTS, 0) + sum(
            cost if cell not in self._open else min(cost, self._standing.get(cell, 0.0))
            for cell, cost in start.misfits.items()
            if cell not in evidence.renewed
        )
        """What no move is likely to mend."""
        self._amiss = start.misfits.keys() - self._open - evidence.renewed
        progress = _Progress(start)
        if start.offence:
            self._keep(progress)
            self._explore(self._restored(progress))
            self._explore_from(self._played_on(progress))
        else:
            self._explore(progress)
        if not start.offence or start.offence.move:
            self._lift(self._restored(progress) if start.offence else progress)

    def _explore(self, progress: _Progress) -> None:
        self._keep(progress)
        self._explore_from(progress)

    def _explore_from(self, progress: _Progress | None, fouls: bool = True) -> None:
        if progress is None or progress.acts == MOST_ACTS or self._hopeless(progress.now.spent):
            return
        evidence, now = self._evidence, progress.now
        handled = evidence.renewed & evidence.changed
        unexplained = {cell for cell in handled if now.table.get(cell) != evidence.read.get(cell)}
        unexplained = (unexplained | now.misfits.keys()) - self._amiss - progress.guessed
        # What plainly shows comes first, so that the bound cuts the rest short.
        for follower in sorted(self._moves(progress, unexplained), key=lambda each: each.now.cost):
            self._explore(follower)
        if fouls and unexplained and not (progress.guessed or self._hopeless(now.spent + FOUL)):
            new = unexplained & (evidence.renewed | evidence.baseline.handled)
            read = {cell: evidence.read.get(cell) for cell in sorted(new)}
            for offence in self._game.fouls(now.position, read):
                self._offend(progress, offence)
        if self._has_spare_arm(progress) and not progress.guessed:
            cells = {*self._open, *evidence.hiding} - unexplained
            for follower in self._moves(progress, self._worth_a_guess(now, cells)):
                self._explore(follower)

    def _has_spare_arm(self, progress: _Progress) -> bool:
        """A move that does not show must have a reach of its own."""
        arms, busy = len(self._evidence.arms), progress.acts + progress.mended
        return progress.next_arm < arms > busy or not (arms or busy)

    def _worth_a_guess(self, now: Hypothesis, cells: set[Cell]) -> set[Cell]:
        """Where a move that does not show could keep a history in the running."""
        return {c for c in cells if not self._hopeless(now.spent + self._evidence.faintest(c))}

    def _hopeless(self, spent: float) -> bool:
        return spent + self._floor > self._bound or self._tries > MOST_TRIES

    def _moves(self, progress: _Progress, cells: set[Cell]) -> Iterator[_Progress]:
        """Each legal move, after any that leave no mark."""
        called, now = self._history.foul, progress.now
        if not cells:
            return
        for unseen in range(min(now.position.setup.players - 1, MOST_UNSEEN) + 1):
            if unseen:
                if (attempt := self._game.unseen(now.position)) is None:
                    return
                now = self._after(now, Turn(attempt.move, now.position, True), attempt.cost)
                if self._hopeless(now.spent):
                    return
            for attempt in self._game.moves(now.position, cells):
                if (offence := self._against_orders(now, attempt)) is not None:
                    self._offend(progress, offence)
                # A foul that has been called is not explained away by a move that nobody saw.
                elif not (unseen and called and called.move == str(attempt.move)):
                    yield from self._made(progress._replace(now=now), attempt)

    def _against_orders(self, now: Hypothesis, attempt: Attempt) -> Offence | None:
        """While the referee's own move is awaited, any other is in the wrong place."""
        chosen, move = self._history.chosen, attempt.move
        if chosen is None or now.record != self._said or str(move) == chosen.move:
            return None
        if now.position.foul(move):
            return None
        foul = Foul(WRONG_PLACE, move.deed.cells[::-1])
        return Offence(str(move), foul, attempt.changes, None, attempt.cost)

    def _made(self, progress: _Progress, attempt: Attempt) -> Iterator[_Progress]:
        evidence, now = self._evidence, progress.now
        *_, cell = attempt.changes
        cost = attempt.cost - evidence.trace(cell) + HIDDEN * (cell in evidence.covered)
        # Something has happened there, if perhaps not this.
        marked = cell in evidence.renewed or cell in self._standing
        if not (marked or self._has_spare_arm(progress)):
            return
        least = self._at_least(now, attempt.changes)
        if self._hopeless(now.spent + cost + least) or now.position.foul(attempt.move):
            return
        guess = cell in evidence.covered or self._landing(now, attempt.changes) >= FAINT
        if guess and progress.guessed:
            return
        arm = self._arm(progress, cell, math.inf, not evidence.renewed.isdisjoint(attempt.changes))
        after = self._after(now, Turn(attempt.move, now.position, False, arm.bearing, cell), cost)
        after.spent += arm.cost
        if automatic := self._automatic(after.position):
            after = self._after(after, Turn(automatic, after.position, True), 0.0)
        self._lay_out(after, self._game.table(after.position))
        guessed = {cell} if guess and (cell in evidence.covered or cell in after.misfits) else set()
        yield self._stepped(progress, after, arm)._replace(guessed=progress.guessed | guessed)

    def _stepped(self, progress: _Progress, now: Hypothesis, arm: _Arm) -> _Progress:
        used = progress.arms_used + (arm.bearing is not None)
        return _Progress(now, progress.acts + 1, arm.following, used, *progress[4:])

    def _at_least(self, now: Hypothesis, changes: Mapping[Cell, Look]) -> float:
        """What a move must cost in misreadings, before the work of making it."""
        return self._unnoticed(changes) + self._landing(now, changes)

    def _landing(self, now: Hypothesis, changes: Mapping[Cell, Look]) -> float:
        evidence, cell = self._evidence, next(reversed([*changes]))
        if cell in evidence.covered or changes[cell] == evidence.read.get(cell):
            return 0.0
        table = {c: look for c, look in {**now.table, **changes}.items() if look is not None}
        return evidence.misfit(cell, table)

    def _unnoticed(self, changes: Mapping[Cell, Look]) -> float:
        was, hidden, cost = self._parent.table, self._evidence.covered, 0.0
        for cell, look in changes.items():
            if cell not in self._open and look != was.get(cell):
                price = self._game.unnoticed(was.get(cell), look)
                cost += (
                    min(price, HIDDEN * (cell not in self._evidence.hiding))
                    if cell in hidden
                    else price
                )
        return cost

    def _arm(self, progress: _Progress, cell: Cell, meddling: float, seen: bool) -> _Arm:
        """The likeliest for the next act. `meddling` is the cost of its being another player's."""
        arms, now = self._evidence.arms, progress.now
        if not arms:
            return _Arm(ARM_SLIP, None, 0)
        options = []
        for index, arm in enumerate(arms[progress.next_arm :], progress.next_arm):
            costs = now.seats.costs(arm.bearing)
            cost = min(costs[now.position.to_move], meddling + min(costs.values()))
            # An arm from an odd place is no reason to think that what is seen did not happen.
            cost -= seen * min(NO_ARM, *self._seats.costs(arm.bearing).values())
            cost *= not self._history.human  # one arm makes every move
            missed = bool(arm.cells) and cell not in arm.cells
            options.append(_Arm(cost + NO_ARM * missed, arm.bearing, index + 1))
        # A guess may not take the arm of a move that shows.
        unarmed = NO_ARM + FOUL * bool(options or progress.guessed)
        return min([*options, _Arm(unarmed, None, progress.next_arm)], key=lambda arm: arm.cost)

    def _after(self, now: Hypothesis, turn: Turn, cost: float) -> Hypothesis:
        after, player = copy(now), now.position.to_move
        self._tries += 1
        after.position = now.position.play_unchecked(turn.move)
        after.turns, after.record = (*now.turns, turn), (*now.record, (player, str(turn.move)))
        after.seats, after.spent = now.seats.with_arm(player, turn.bearing), now.spent + cost
        return after

    def _lay_out(self, hypothesis: Hypothesis, table: Mapping[Cell, Look]) -> None:
        hypothesis.table = {cell: look for cell, look in table.items() if look is not None}
        hypothesis.misfits = self._evidence.misfits(hypothesis.table)

    def _offend(self, progress: _Progress, offence: Offence) -> None:
        now, called = progress.now, self._history.foul
        *_, cell = offence.changes
        cost = FOUL + offence.cost + FOUL_AGAIN * bool(self._parent.offence and not progress.acts)
        if called and called.move == offence.text == self._parent.mended:
            cost = 0.0  # the tracker has started afresh, and takes the call on trust
        if self._hopeless(now.spent + cost + self._at_least(now, offence.changes)):
            return
        arm, after = self._arm(progress, cell, MEDDLING, seen=True), copy(now)
        after.offence, after.offender = offence, arm.bearing
        after.spent += cost + arm.cost
        self._lay_out(after, {**now.table, **offence.changes})
        self._keep(self._stepped(progress, after, arm))

    def _restored(self, progress: _Progress) -> _Progress:
        now = copy(progress.now)
        assert now.offence
        now.mended, now.offence = now.offence.text, None
        self._lay_out(now, self._game.table(now.position))
        return progress._replace(now=now, mended=True)

    def _played_on(self, progress: _Progress) -> _Progress | None:
        now, offence = progress.now, progress.now.offence
        if not (offence and offence.move and now.position.can_force(offence.move)):
            return None
        *_, cell = offence.changes
        turn = Turn(offence.move, now.position, shown_on=cell, forced=True)
        after = self._after(now, turn, PLAYED_ON)
        after.offence = None
        self._lay_out(after, self._game.table(after.position))
        return progress._replace(now=after)

    def _lift(self, progress: _Progress) -> None:
        now = progress.now
        if not now.turns:
            return
        first, last = last_move(now.turns, self._automatic, on_table=True)
        if (turn := now.turns[last]).move is None or not turn.cells:
            return
        if now.misfits.keys().isdisjoint(turn.cells) and not self._game.may_redo(turn.move):
            return
        before = copy(now)
        before.position = self._game.current(now.turns[first].before)
        before.turns, before.record = now.turns[:first], now.record[:first]
        before.lifted_from, before.old_turns, before.spent = now.record, first, now.spent + LIFTED
        self._lay_out(before, self._game.table(before.position))
        # A piece that seemed to leave the table was only in the hand.
        in_hand = not any(cell in now.table for cell in turn.cells)
        if now.position.result and not in_hand:
            return
        lifted = progress._replace(now=before, mended=True)
        self._keep(lifted)
        if self._game.may_redo(turn.move):
            # It is made again once, and whatever follows waits for the next look.
            redone = lifted._replace(acts=MOST_ACTS - 1)
            self._explore_from(redone, fouls=in_hand and not now.position.result)

    def _keep(self, progress: _Progress) -> None:
        now, parent = progress.now, self._parent
        touched = {
            cell: now.table.get(cell) for cell, _ in now.table.items() ^ parent.table.items()
        }
        idle = len(self._evidence.arms) - max(progress.arms_used, progress.mended)
        covered = self._standing.keys() & self._evidence.covered
        hidden = {cell: self._standing[cell] for cell in covered - touched.keys()}
        spent = now.spent + self._unnoticed(touched) + ARM_SLIP * max(idle, 0)
        spent += VANISHED * self._evidence.vanished(now.table)
        spent += MISSED * len(progress.guessed - now.misfits.keys() - self._evidence.covered)
        spent += sum(self._standing.get(cell, 0.0) for cell in touched)
        cost = spent + sum(now.misfits.values()) + sum(hidden.values())
        if cost > self._bound:
            return
        rank = cost + REVISED * (not (now.follows(self._said) or now.lifts(self._said)))
        position = now.position
        key = (
            frozenset(now.table.items()),
            self._game.state(position),
            position.to_move,
            position.setup.players,
            now.offence and now.offence.text,
        )
        if key not in self._found or rank < self._found[key][0]:
            self._found[key] = rank, replace(now, spent=spent, misfits={**now.misfits, **hidden})
            self._bound = min(self._bound, rank + OUT_OF_THE_RUNNING)
