"""What the leading histories agree on, set beside what has been said."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    THINKING,
    Agrees,
    Finding,
    Lifted,
    Play,
    Plays,
    Revised,
    Unclear,
    Unexplained,
    cannot_see,
)
from referee.following.observation import around, beside
from referee.following.seats import Seats, logged
from referee.following.tracking.accusing import accusation
from referee.following.tracking.appearance import MISSED, MISTAKEN
from referee.following.tracking.hypothesis import Hypothesis, Ply, shared
from referee.following.tracking.ranking import (
    AGREEING,
    BEARING_OUT,
    DECISIVE,
    ENOUGH,
    RankedHistories,
)
from referee.history import moved
from referee.pieces import Cell
from referee.rules import Move, News
from referee.verdicts import (
    Asked,
    Notice,
    NoticeKind,
    Question,
    Restored,
    TookBack,
    Verdict,
)

SELDOM = 2.0  # the cost of a move with no arm, after half a dozen with one
CARRYING = 2.0  # seconds for which a piece on its way back from a foul may be off the table


def _as_plays(turns: Iterable[Ply]) -> tuple[Play, ...]:
    return tuple(Play(t.move, t.inferred, t.bearing, t.forced) for t in turns if t.move)


class Leaders(RankedHistories):
    @property
    def is_lost(self) -> bool:
        return bool(self.unexplained) or self.best.plays_on

    @property
    def accuses(self) -> bool:
        """Of a foul that has not been called, or that would be called again after a move."""
        best = self.best
        return bool(best.offence and (self.new_turns(best) or not self.is_called(best)))

    def fits_better_than(self, other: Leaders) -> bool:
        own, theirs = (sum(each.best.misfits.values()) for each in (self, other))
        return own + DECISIVE < theirs

    def finding(self) -> Finding:
        best, said = self.best, self.said
        if self.history.finished and self.astray:
            return Agrees()  # The table is being cleared, which takes no result back.
        if best.plays_on:
            if (asked := self.history.question) and asked.kind == Question.CHANGED_MIND:
                return Lifted(afresh=True)  # To play on is to agree.
            cells = frozenset(cell for turn in self.new_turns(best) for cell in turn.cells)
            return self._past_the_foul(best) or Unexplained(cells)
        new = {turn.shown_on for turn in self.new_turns(best) if turn.shown_on} - self.borne_out
        if overruled := {cell for cell in new if best.misfits.get(cell, 0.0) >= MISTAKEN}:
            # That play is usually legal is no reason to tell of a move that plainly is not there.
            return Unexplained(frozenset(overruled))
        if best.lifts(said):
            return self._taking_back()
        if not best.follows(said):
            return Unexplained(self.unexplained) if self.unexplained else self._revision(best)
        if len(self.unexplained) > 1 or (self.unexplained and self.history.foul):
            return Unexplained(self.unexplained)
        found = self._plays(best) or accusation(self) or self._nothing_new(best)
        return (isinstance(found, Unclear) and self._left_to_win()) or found

    def _left_to_win(self) -> Plays | None:
        """No later move will show that the last pawn is out. But a fallen one is soon stood up."""
        changed = self.game.sight.changed
        bared = changed - self.evidence.read.keys() - self.evidence.covered
        for each in (self.best, *self.close_to(self.best, ENOUGH)):
            turns, fits = self.new_turns(each), changed.isdisjoint(each.misfits)
            won = each.position.result and each.is_innocent and each.follows(self.said)
            if won and fits and len(turns) == 1 and turns[0].shown_on in bared:
                return Plays(_as_plays(turns), wait=2 * PATIENCE)
        return None

    def _past_the_foul(self, best: Hypothesis) -> Plays | None:
        """Players who ignore a call know better, or do not mind: either way, theirs is the game."""
        plays = _as_plays(self.new_turns(best))
        if not (plays and best.follows(self.said) and self._shows(best, len(best.turns) - 1)):
            return None
        first = self.counted(best)
        if plays[0].forced and (excuse := self.game.excuse_ignored(plays[0].move)) is not None:
            plays = (replace(plays[0], forced=False), *plays[1:])
            first = (*first, *excuse, *self._withdrawal())
        found = Plays(plays, self._left_over(best), first=first, afresh=True)
        if not any(play.forced for play in plays):
            return found
        if self.unexplained or best.played_since_foul < (1 if best.position.result else AGREEING):
            return None
        if best.position.result:
            return replace(found, wait=PATIENCE)
        return replace(found, then=(Notice(News(NoticeKind.JOINED, best.position.to_move)),))

    def _left_over(self, best: Hypothesis) -> frozenset[Cell]:
        offence = best.offence.changes if best.offence else ()
        return (self.unexplained - self.other_pieces).union(offence)

    def _taking_back(self) -> Finding:
        evidence, last = self.evidence, self.history.view().last
        *starts, end = next(move.cells for move in reversed(self.history.moves) if move.cells)
        # A piece that is lost from sight has not gone back to a cell that looks untouched.
        if set(starts) - evidence.touchable - evidence.renewed - self.game.sight.changed:
            return cannot_see([end])
        unsure = not all(map(evidence.is_sure, last))
        replaced = any(turn.shown_on in evidence.read for turn in self.new_turns(self.best))
        return Lifted(HESITATION * unsure, borne_out=replaced)

    def _revision(self, best: Hypothesis) -> Finding:
        if hidden := self._hidden(best):
            return cannot_see(hidden)
        kept = shared(best.record, self.said)
        step, mended = self.history.steps[kept], best.turns[kept : max(best.old_turns, kept)]
        steps = len(self.said) - kept
        verdicts: list[Verdict] = [
            TookBack(step.before.to_move, self.said[kept][1], steps, revised=True),
            *self.counted(best),
        ]
        for turn in mended:
            assert turn.move
            verdict = moved(self.game.current(turn.before), turn.move)
            verdicts.append(replace(verdict, inferred=turn.inferred, bearing=logged(turn.bearing)))
        cells = next((turn.cells for turn in mended if turn.cells), step.cause.cells)
        verdicts.append(Notice(News(NoticeKind.REVISED, best.position.to_move, cells=cells[-1:])))
        return Revised(tuple(verdicts), HESITATION)

    def _hidden(self, best: Hypothesis) -> set[Cell]:
        """Where a hand, which will soon go, lies on the verdict."""
        close = (h for h in self.close_to(best, DECISIVE) if not h.follows(best.record))
        # The face of a tile that has been told is no reason to wait: a finger may rest there.
        rivals = (h for h in close if h.course != best.course)
        shown = ([t.shown_on for t in self.new_turns(h) if t.shown_on] for h in (best, *rivals))
        # A hand that has stayed through several moves will not go soon.
        latest = {cell for cells in shown for cell in cells[-BEARING_OUT:]}
        return latest & self.game.sight.covered_this_turn

    def _shows(self, best: Hypothesis, index: int) -> bool:
        """Whether a move can be told of, with no later one to bear it out."""
        if (cell := best.turns[index].shown_on) is None or cell in self.evidence.covered:
            return False
        starts, evidence = best.turns[index].cells[:-1], self.evidence
        armless = best.turns[index].bearing is None and any(best.seats.arms)
        # Where arms show, a piece that goes without one may have fallen over, though not far.
        near = armless and all(cell in around(start) for start in starts)
        if armless and cell in evidence.changed - evidence.read.keys():
            won = best.position.result and not any(self.close_to(best, ENOUGH))
            return bool(won)
        unseen = cell in best.misfits and (starts or cell not in self.other_pieces)
        if (armless and unseen) or (starts and near and evidence.armless > SELDOM):
            return False
        if cell not in best.misfits:
            unreached = near and not evidence.arms
            rivals = self.close_to(best, ENOUGH if unreached else ENOUGH / 2)
            # One that shows on the next cell too may lean, and has the benefit of that doubt.
            apart = (h for h in rivals if not (h.offence and h.offence.shown_on in beside(cell)))
            toss_up = any(h.record == best.record[:index] for h in apart)
            return evidence.is_sure(cell) or not (toss_up or (unreached and starts))
        # Nothing will come after the last move, and who has won may not hang on how it reads.
        result = best.position.result
        # Of a piece that an arm has taken away, a shadow may stay behind.
        margin = ENOUGH / 2 if cell in evidence.changed - best.table.keys() else ENOUGH
        rivals = (
            h for h in self.close_to(best, margin) if not result or h.position.result != result
        )
        # To wait would not make a face plainer. It is mended later, if play shows it to be wrong.
        course = [turn.cells for turn in best.turns[: index + 1] if turn.cells]
        doubted = any(rival.course[: len(course)] != course for rival in rivals)
        # A piece that is seen to have left has gone somewhere, unless it lay fallen there.
        left = set(starts) & evidence.renewed - best.misfits.keys()
        left = {c for c in left if self.game.is_upright(evidence.baseline.read.get(c))}
        most = MISSED if cell in self.other_pieces else DECISIVE
        return (best.misfits[cell] < most or bool(left)) and not doubted

    def _plays(self, best: Hypothesis) -> Finding | None:
        turns = list(self.new_turns(best))
        shown = [index for index in range(len(turns)) if self._shows(best, len(self.said) + index)]
        if best.offence and turns:
            shown = [len(turns) - 1]
        if not shown:
            return None
        if hidden := self._hidden(best):
            return cannot_see(hidden)
        guesses = [turn.shown_on for turn in turns if turn.shown_on in best.misfits]
        spares = not all(h.is_innocent for h in self.close_to(best, ENOUGH))
        if spares and guesses and len(turns) > 1:
            # A guess may spare somebody an accusation, but is not told for that alone.
            return cannot_see(filter(None, guesses))
        last = turns[shown[-1]]
        if strays := self._strays(best, len(self.said) + shown[-1]):
            return cannot_see(strays)
        if any(turn.shown_on for turn in turns[shown[-1] + 1 :]):
            del turns[shown[-1] + 1 :]
        # Only what has just been done will be looked at again.
        latest = turns[max(best.old_turns - len(self.said), 0) :]
        cells = [turn.shown_on for turn in latest if turn.shown_on]
        doubtful = any(c in best.misfits or not self.evidence.is_sure(c) for c in cells)
        contested = any(not h.follows(best.record) for h in self.close_to(best, DECISIVE + ENOUGH))
        # In a dim room, a tile that can hardly be read takes every further look that there is.
        dim = any(map(self.is_illegible, cells))
        wait = HESITATION * (doubtful and contested) * (1 + dim)
        if self.history.foul and last.shown_on not in best.table:
            wait = CARRYING
        return Plays(
            _as_plays(turns),
            self._left_over(best),
            wait,
            (*self.counted(best), *self._apology(best)),
            () if best.position.result else tuple(self._questions(best, turns))[:1],
        )

    def _strays(self, best: Hypothesis, index: int) -> set[Cell]:
        """A piece that seems to have left may be what is faintly seen elsewhere."""
        evidence, end = self.evidence, best.turns[index].shown_on
        if end is None or end in evidence.read:
            return set()
        fouls = {h.offence.shown_on for h in self.close_to(best, DECISIVE) if h.offence}
        lately = evidence.news if index < best.old_turns else evidence.renewed
        toss_ups = {cell for cell in self.other_pieces if best.misfits[cell] < ENOUGH / 2}
        # Where its foot shows too, what is seen on a free cell next door is its top or its shadow.
        foot = evidence.arms and end in evidence.changed and best.misfits.get(end, MISSED) < MISSED
        leaning = set(beside(end)) - best.table.keys() if foot else set()
        return fouls & best.misfits.keys() & lately - toss_ups - leaning - {end}

    def _apology(self, best: Hypothesis) -> tuple[Verdict, ...]:
        called = self.history.foul
        upheld = called and (best.mended == called.move or self.is_called(best))
        return () if upheld else self._withdrawal()

    def _withdrawal(self) -> tuple[Verdict, ...]:
        """Of a foul that was called, and never was one."""
        if (called := self.history.foul) is None:
            return ()
        return Restored(), Notice(News(NoticeKind.REVISED, cells=called.foul.cells[:1]))

    def _questions(self, best: Hypothesis, turns: Sequence[Ply]) -> Iterator[Asked]:
        if self.history.human:
            return
        seats, at = Seats.of(self.history, best.position.setup.players), len(self.said)
        last = [turn for turn in turns if turn.cells][-1]
        arm_tells = seats.owner(last.bearing) == last.before.to_move
        rivals = [h for h in self.close_to(best, DECISIVE) if not (h.offence and arm_tells)]
        for index, turn in enumerate(turns, at + 1):
            player, kind = turn.before.to_move, self.game.unseen_question
            if turn.inferred and kind and any(not h.follows(best.record[:index]) for h in rivals):
                yield Asked(News(kind, player))
            elif seats.is_anothers(turn.bearing, player):
                yield Asked(News(Question.WHOSE_MOVE, player, cells=turn.cells[-1:]))

    def _nothing_new(self, best: Hypothesis) -> Finding:
        evidence, said = self.evidence, self.said
        if self.unexplained:
            return Unexplained(self.unexplained)
        odd = evidence.game.sight.changed & best.misfits.keys() - evidence.covered
        standing = next((h for h in self.ranked if h.record == said and not h.offence), best)
        lately = evidence.game.sight.changed & {*standing.misfits, standing.in_hand}
        # A foul that has been put right is told first. The remark can wait.
        mended = self.history.foul and best.mended == self.history.foul.move
        if not mended and (news := self.game.remark(lately - evidence.covered)):
            return Unclear(news, THINKING if best.in_hand else PATIENCE)
        hanging = {turn.shown_on for turn in self.new_turns(best) if turn.shown_on}
        for rival in self.close_to(best, DECISIVE):
            cells = [turn.shown_on for turn in self.new_turns(rival) if turn.shown_on]
            cells += [rival.offence.shown_on] if rival.offence else []
            hanging |= {c for c in cells if c in evidence.changed and not evidence.is_sure(c)}
        if self.history.foul:
            # It is put right only when its cells are seen as they were.
            amiss = {c for c in odd if best.misfits[c] >= MISSED}
            if amiss.intersection(self.history.foul.foul.cells[:2]):
                return cannot_see(amiss)
        elif hanging:
            return cannot_see(hanging)
        return Agrees(frozenset(odd | hanging))

    def nearest_legal(self, cells: Iterable[Cell]) -> Move | None:
        """The legal move that the camera would most easily have read as the foul on these cells."""
        position, near = self.history.position, set(cells) | self.evidence.changed

        def misfit(move: Move) -> float:
            table = self.game.table(position.play_unchecked(move))
            return sum(self.evidence.misfits(table).values())

        moves = (move for move in position.legal_moves() if not near.isdisjoint(move.deed.cells))
        return min(moves, key=misfit, default=None)
