"""Extends each history by what one reach may have done, and keeps the cheapest."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from referee.following.observation import around
from referee.following.seats import Seats
from referee.following.tracking.appearance import MISSED, Attempt, Offence, Table, with_changes
from referee.following.tracking.costs import (
    FORETOLD,
    FOUL,
    FOUL_AGAIN,
    HIDDEN,
    LIFTED,
    MEDDLING,
    NEVER_SEEN,
    PLAYED_ON,
    PONDERED,
    REFILLED,
    REVISED,
    THINNED,
    UNUSUAL,
    Changes,
    Costs,
    Progress,
)
from referee.following.tracking.evidence import Evidence
from referee.following.tracking.hypothesis import Hypothesis, Ply, Record
from referee.history import last_move
from referee.pieces import Cell
from referee.rules import Foul, Move, Position
from referee.verdicts import WRONG_PLACE

BEAM = 20
OUT_OF_THE_RUNNING = 7.0  # the cost by which a history may trail the best
OTHER_COUNT = 6.0  # ...and more if it has other players, since no later move can bring it back
MOST_TRIES = 400  # moves for one board and one count of players, however much is in upheaval
MOST_ACTS = 4  # in one reach
LINGERING = 4  # turns for which a history that played on past a foul may trail
MOST_UNSEEN = 2  # moves in a row that leave no mark


class Search:
    def __init__(
        self, evidence: Evidence, said: Record, automatic: Callable[[Position[Any]], Move | None]
    ) -> None:
        self._evidence, self._game, self._said = evidence, evidence.game, said
        self._automatic, self._history = automatic, evidence.game.history
        self._found: dict[Hashable, tuple[float, Hypothesis]] = {}
        self._least, self._leeway, self._tries = math.inf, 0.0, Counter[int]()

    def extended(self, beam: Iterable[Hypothesis]) -> list[Hypothesis]:
        """Cheapest first, as the beam must be, so that the bound soon cuts the work short."""
        seats = Seats.of(self._history)
        for parent in beam:
            self._parent, self._costs = parent, Costs(self._evidence, parent, seats)
            self._leeway = self._leeway_for(parent)
            self._extend(parent)
        ranked = sorted(self._found.values(), key=lambda found: found[0])
        running = [h for _, h in ranked if h.cost <= self._least + self._leeway_for(h)]
        # Nobody plays on past a foul unnoticed for long: it was put right after all.
        running[1:] = (h for h in running[1:] if not any(t.forced for t in h.turns[:-LINGERING]))
        kept, counts = [], Counter[int]()
        for rank, each in enumerate(running):
            counts[players := each.position.setup.players] += 1
            # Until a count of players has had its first round, nothing can speak for it.
            if rank < BEAM or counts[players] <= (BEAM // 2 if len(each.turns) < players else 1):
                kept.append(each)
        return kept

    def _leeway_for(self, hypothesis: Hypothesis) -> float:
        other = hypothesis.position.setup.players != self._history.opening.setup.players
        return OUT_OF_THE_RUNNING + OTHER_COUNT * other

    @property
    def _bound(self) -> float:
        return self._least + self._leeway

    def _extend(self, parent: Hypothesis) -> None:
        now = parent.copy()
        now.position, now.old_turns = self._game.current(parent.position), len(parent.turns)
        now.spent += self._costs.replaced
        now.misfits = self._evidence.misfits(now.table)
        self._uncover(now)
        if now.offence is None:
            self._keep(Progress(now))
            now = self._put_down(now) if now.in_hand else now
            self._go_on(Progress(now))
            self._pick_up(now)
            self._lift(now)
            return
        self._keep(Progress(now))
        restored = self._restored(now, now.offence)
        self._explore(Progress(restored, mended=True))
        if now.offence.move:
            self._play_on(now, now.offence, now.offence.move)
            self._lift(restored)

    def _uncover(self, now: Hypothesis) -> None:
        """Its rivals must have the same thing done just now, by chance on that very cell."""
        guesses, evidence = now.hidden, self._evidence
        now.hidden = {cell: at for cell, at in guesses.items() if cell in evidence.covered}
        shown = (guesses.keys() & evidence.renewed) - now.misfits.keys()
        now.spent -= FORETOLD * any(guesses[cell] < len(now.turns) for cell in shown)

    def _explore(self, progress: Progress) -> None:
        self._keep(progress)
        self._go_on(progress)

    def _go_on(self, progress: Progress, fouls: bool = True) -> None:
        evidence, now, costs = self._evidence, progress.now, self._costs
        least = now.spent + costs.floor
        if progress.acts == MOST_ACTS or self._hopeless(least):
            return
        unexplained = (evidence.unlike(now.table) | now.misfits.keys()) - costs.untouched
        unexplained -= progress.guessed
        for follower in sorted(self._moves(progress, unexplained), key=lambda each: each.now.cost):
            self._explore(follower)
        # A move under a hand is likely enough for the next arm's foul to be judged after it.
        if progress.guessed and not (
            progress.guessed <= evidence.covered and costs.has_spare_arm(progress)
        ):
            return
        new = unexplained & evidence.news
        if fouls and new and not self._hopeless(least + FOUL * (not self._history.foul)):
            read = {cell: evidence.read.get(cell) for cell in sorted(new)}
            read |= {c: look for c, look in self._game.hints().items() if c not in now.table}
            for offence in self._game.fouls(now.position, read):
                self._offend(progress, offence)
        if costs.has_spare_arm(progress) and not progress.guessed:
            cells = (costs.open | evidence.hiding) - unexplained
            faint = [c for c in cells if not self._hopeless(least + evidence.faintest(c))]
            for follower in self._moves(progress, {*faint, *costs.unread & costs.untouched}):
                self._explore(follower)

    def _hopeless(self, cost: float) -> bool:
        return cost > self._bound or self._tries[self._parent.position.setup.players] > MOST_TRIES

    def _moves(self, progress: Progress, cells: Collection[Cell]) -> Iterator[Progress]:
        """Each legal move that shows on these cells, after any that leave no mark."""
        called, now = self._history.foul, progress.now
        for unseen in range(min(now.position.setup.players, MOST_UNSEEN + 1) if cells else 0):
            if unseen:
                attempt = self._game.unseen(now.position)
                if not attempt or self._hopeless(now.spent + self._costs.floor + attempt.cost):
                    return
                cost = attempt.cost + NEVER_SEEN * now.misses_its_player
                now = self._after(now, Ply(attempt.move, now.position, True), cost)
                progress = replace(progress, now=now)
            for attempt in self._game.moves(now.position, cells):
                # A foul that has been called is not explained away by a move that nobody saw.
                if unseen and called and called.move == str(attempt.move):
                    continue
                if offence := self._against_orders(now, attempt):
                    self._offend(progress, offence)
                elif made := self._made(progress, attempt):
                    yield made

    def _against_orders(self, now: Hypothesis, attempt: Attempt) -> Offence | None:
        """While the referee's own move is awaited, any other is in the wrong place."""
        chosen, move = self._history.chosen, attempt.move
        if not chosen or now.record != self._said or str(move) == chosen.move:
            return None
        foul = Foul(WRONG_PLACE, move.deed.cells[::-1])
        offence = Offence(str(move), foul, attempt.changes, None, attempt.cost)
        return None if now.position.foul(move) else offence

    def _made(self, progress: Progress, attempt: Attempt) -> Progress | None:
        evidence, now, costs = self._evidence, progress.now, self._costs
        *starts, cell = attempt.changes
        covered = cell in evidence.covered
        if not (
            cell in evidence.renewed or cell in costs.standing or costs.has_spare_arm(progress)
        ):
            return None
        landing = costs.landing(now, cell, attempt.changes)
        guess = covered or landing >= MISSED
        cost = attempt.cost + HIDDEN * covered - evidence.trace(cell)
        if 0 < landing < THINNED:
            cost -= THINNED * any(attempt.changes[c] and c in evidence.changed for c in starts)
        cost += self._refilled(cell, attempt.changes)
        if self._hopeless(costs.at_least(progress, attempt.changes, landing) + cost):
            return None
        if (guess and progress.guessed) or now.position.foul(attempt.move):
            return None
        arm = costs.arm(progress, cell, math.inf, not evidence.renewed.isdisjoint(attempt.changes))
        turn = Ply(attempt.move, now.position, False, arm.bearing, cell)
        after = self._after(now, turn, cost + arm.cost)
        if automatic := self._automatic(after.position):
            after = self._after(after, Ply(automatic, after.position, True), 0.0)
        if covered:
            after.hidden = {**now.hidden, cell: len(after.turns)}
        self._lay_out(after, self._game.table(after.position))
        return progress.then(after, arm, frozenset([cell]) if guess else progress.guessed)

    def _refilled(self, cell: Cell, changes: Changes) -> float:
        return REFILLED * (changes[cell] == self._parent.table.get(cell) is not None)

    def _offend(self, progress: Progress, offence: Offence) -> None:
        now, called, costs = progress.now, self._history.foul, self._costs
        cost = FOUL + offence.cost + FOUL_AGAIN * bool(self._parent.offence and not progress.acts)
        cost += self._refilled(offence.shown_on, offence.changes) * bool(progress.acts)
        if called and called.move == offence.text == self._parent.mended:
            cost = 0.0  # the tracker has started afresh, and takes the call on trust
        if self._hopeless(costs.at_least(progress, offence.changes, 0.0) + cost):
            return
        arm, after = costs.arm(progress, offence.shown_on, MEDDLING, shows=True), now.copy()
        after.offence, after.offender = offence, arm.bearing
        late = offence.shown_on not in self._evidence.renewed and all(now.seats.arms)
        second = bool(self._evidence.arms and progress.acts)
        *starts, end = offence.changes
        fallen = self._evidence.armless >= UNUSUAL and any(end in around(s) for s in starts)
        # A piece does not come down before the reach that lifts it.
        arms_show = bool(self._evidence.arms) or any(now.seats.arms)
        lifted = arms_show and not self._evidence.renewed.isdisjoint(starts)
        stale = lifted and end not in self._evidence.renewed | self._evidence.touchable
        after.unarmed = stale or (arm.bearing is None and (late or second or fallen))
        # A history may know the seats better than what was told, but that is no sign of a foul.
        after.spent += cost + max(arm.cost, 0.0)
        self._lay_out(after, with_changes(now.table, offence.changes))
        self._keep(progress.then(after, arm, progress.guessed))

    def _restored(self, now: Hypothesis, offence: Offence) -> Hypothesis:
        restored = now.copy()
        restored.mended, restored.offence, restored.in_hand = offence.text, None, None
        self._lay_out(restored, self._game.table(now.position))
        return restored

    def _pick_up(self, now: Hypothesis) -> None:
        """An arm has taken a piece away, and none has come down."""
        evidence, costs, progress = self._evidence, self._costs, Progress(now)
        spent = now.spent + PONDERED / (1 + now.pondered)
        landed = len(evidence.renewed) > 1 or self._game.hints()
        if not evidence.arms or landed or self._hopeless(spent):
            return
        for cell, left in self._game.picked_up(now.position, evidence.renewed).items():
            if evidence.read.get(cell) == left:
                arm, after = costs.arm(progress, cell, MEDDLING, shows=True), now.copy()
                after.in_hand, after.spent = cell, spent + arm.cost
                self._lay_out(after, with_changes(now.table, {cell: left}))
                self._keep(progress.then(after, arm, frozenset()))

    def _put_down(self, now: Hypothesis) -> Hypothesis:
        """Where it stood. From there it may be moved, as if it had never left."""
        down = now.copy()
        self._lay_out(down, self._game.table(now.position))
        back = down.copy()
        back.in_hand = None
        self._keep(Progress(back, mended=True))
        return down

    def _play_on(self, now: Hypothesis, offence: Offence, move: Move) -> None:
        if now.position.can_force(move) and not self._hopeless(now.spent + PLAYED_ON):
            turn = Ply(move, now.position, shown_on=offence.shown_on, forced=True)
            after = self._after(now, turn, PLAYED_ON)
            after.offence = None
            self._lay_out(after, self._game.table(after.position))
            self._go_on(Progress(after))

    def _lift(self, now: Hypothesis, lifted: int = 0) -> None:
        """The latest move is taken back, and perhaps made again another way."""
        if not now.turns or self._hopeless(now.spent + self._costs.floor + LIFTED):
            return
        first, last = last_move(now.turns, self._automatic, on_table=True)
        if (move := now.turns[last].move) is None or not (cells := move.deed.cells):
            return
        # A piece that seemed to leave the table was only in the hand.
        in_hand = not any(cell in now.table for cell in cells)
        dimmed = cells[-1] in self._evidence.changed and not self._evidence.is_sure(cells[-1])
        reached = self._game.sight.changed.union(*(arm.cells for arm in self._evidence.arms))
        hidden = cells[-1] in self._evidence.hiding & reached
        may_be_gone = cells[-1] in now.misfits or dimmed or hidden
        if not in_hand and (now.position.result or not may_be_gone):
            return
        before = now.copy()
        before.in_hand = None
        before.position = self._game.current(now.turns[first].before)
        before.turns, before.record = now.turns[:first], now.record[:first]
        before.lifted_from, before.old_turns = now.record + now.taken_back, first
        before.spent += LIFTED + self._evidence.armless * bool(now.position.result or not in_hand)
        if hidden:
            before.spent, before.hidden = before.spent + HIDDEN, {**now.hidden, cells[-1]: first}
        # Whoever is to move again may simply have moved back.
        before.spent += LIFTED * (not in_hand and before.position.to_move == now.position.to_move)
        self._lay_out(before, self._game.table(before.position))
        self._keep(Progress(before, mended=True))
        if self._evidence.arms and not in_hand and lifted + 1 < MOST_ACTS:
            self._lift(before, lifted + 1)
        if self._game.may_redo(move):
            last_act = Progress(before, MOST_ACTS - 1, mended=True)
            self._go_on(last_act, fouls=in_hand and not now.position.result)

    def _after(self, now: Hypothesis, turn: Ply, cost: float) -> Hypothesis:
        self._tries[now.position.setup.players] += 1
        after, player = now.copy(), now.position.to_move
        after.position, after.idled = now.position.play_unchecked(turn.move), False
        if turn.cells:
            after.in_hand, after.pondered = None, now.pondered + (now.in_hand in turn.cells)
        after.turns, after.record = (*now.turns, turn), (*now.record, (player, str(turn.move)))
        after.seats, after.spent = now.seats.with_arm(player, turn.bearing), now.spent + cost
        return after

    def _lay_out(self, hypothesis: Hypothesis, table: Table) -> None:
        hypothesis.table, hypothesis.misfits = table, self._evidence.misfits(table)

    def _keep(self, progress: Progress) -> None:
        """Of the histories that come to the same, only the cheapest."""
        now = progress.now
        if now.cost > self._bound:
            return
        spent, misfits = self._costs.in_the_end(progress)
        if (cost := spent + sum(misfits.values())) > self._bound:
            return
        rank = cost + REVISED * (not (now.follows(self._said) or now.lifts(self._said)))
        position, foul = now.position, now.offence and now.offence.text
        hidden = (self._game.state(position), position.to_move, position.setup.players)
        key = (frozenset(now.table.items()), hidden, foul)
        if key not in self._found or rank < self._found[key][0]:
            kept = now.copy()
            kept.spent, kept.misfits = spent, misfits
            kept.idled |= not progress.acts and bool(self._costs.idle_arms(progress))
            self._found[key] = rank, kept
            self._least = min(self._least, rank)
