"""What the leading histories agree on, set beside what has been said."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    Agrees,
    Finding,
    FoulSeen,
    Lifted,
    Play,
    Plays,
    Revised,
    Unclear,
    Unexplained,
    cannot_see,
)
from referee.following.observation import SURE, around
from referee.following.seats import Seats, logged
from referee.following.tracking.appearance import MISSED, MISTAKEN
from referee.following.tracking.costs import REVISED
from referee.following.tracking.evidence import Evidence
from referee.following.tracking.hypothesis import Hypothesis, Ply, Record, shared
from referee.history import moved
from referee.pieces import Cell
from referee.rules import Move, News
from referee.verdicts import (
    WRONG_PLACE,
    Asked,
    Learnt,
    Notice,
    NoticeKind,
    Question,
    Restored,
    TookBack,
    Verdict,
)

# Differences of cost.
ENOUGH = 1.0  # to accuse somebody, or to tell of a move that hardly shows
DECISIVE = 2.5  # to ask nothing, and wait for nothing
BEYOND_DOUBT = math.log(SURE / (1 - SURE))
OUT_OF_TURN = "turn"
LEGIBLE = 0.7  # the chance of a cell's likeliest reading
MOST_MISSING = 2  # pieces, before the table no longer matches the game
BEARING_OUT = 2  # later moves, before play outweighs a clear reading
AGREEING = 3  # later moves, before a foul counts as accepted
CARRYING = 2.0  # seconds for which a piece on its way back from a foul may be off the table


def _as_plays(turns: Iterable[Ply]) -> tuple[Play, ...]:
    return tuple(Play(t.move, t.inferred, t.bearing, t.forced) for t in turns if t.move)


def _since_foul(turns: Sequence[Ply]) -> int:
    """How many pieces have been played."""
    return sum(bool(t.shown_on) for t in takewhile(lambda t: not t.forced, reversed(turns)))


class Leaders:
    def __init__(self, evidence: Evidence, beam: Sequence[Hypothesis], said: Record) -> None:
        self._evidence, self._said = evidence, said
        self._game, self._history = evidence.game, evidence.game.history
        self._ranked = sorted(beam, key=self._rank)

    def _rank(self, hypothesis: Hypothesis) -> float:
        called, said = self._history.foul, self._said
        keeps_word = hypothesis.follows(said) or self._is_seen_lifted(hypothesis)
        if called and keeps_word and not self._is_called(hypothesis):
            keeps_word = hypothesis.mended == called.move or self._plays_on(hypothesis)
        if hypothesis.offence and not hypothesis.offence.move and hypothesis.old_turns > len(said):
            keeps_word = False  # It has as disturbed a piece that was told as taken back.
        return hypothesis.cost + REVISED * (not keeps_word)

    def _is_seen_lifted(self, hypothesis: Hypothesis) -> bool:
        """Not if the piece still shows where it was put, and not where it would be back."""
        # Where arms show, a piece that goes without one may have fallen over.
        untouched = not self._evidence.arms and all(hypothesis.seats.arms)
        if untouched or not hypothesis.lifts(self._said):
            return False
        return len(hypothesis.misfits.keys() & self._history.steps[-1].cells) < 2

    def _is_called(self, hypothesis: Hypothesis) -> bool:
        called, offence = self._history.foul, hypothesis.offence
        return bool(called and offence and offence.text == called.move)

    def _plays_on(self, hypothesis: Hypothesis) -> bool:
        return any(turn.forced for turn in hypothesis.turns)

    def _close_to(self, best: Hypothesis, within: float) -> Iterator[Hypothesis]:
        most = self._rank(best) + within
        return (other for other in self._ranked if other is not best and self._rank(other) < most)

    @cached_property
    def best(self) -> Hypothesis:
        """The cheapest, but with the benefit of the doubt."""
        best = self._ranked[0]
        if self._is_innocent(best) or self._is_called(best):
            return best
        # Several readings of one piece may each be a foul, and together outweigh an excuse.
        odds = sum(math.exp(best.cost - h.cost) for h in self._fouls_like(best))
        # One that rests on a piece which was never told of may rest on nothing.
        untold = {turn.shown_on for turn in self._new_turns(best) if turn.shown_on}
        cell = best.offence and best.offence.shown_on
        ignored = self._plays_on(best) and _since_foul(best.turns) >= AGREEING

        def spares(rival: Hypothesis) -> bool:
            # Where one stroke is a toss-up, the others are less sure than they seem.
            other_face = cell and cell in rival.table and self._is_illegible(cell)
            shorter_way = untold and rival.table == best.table
            lead = DECISIVE if cell in untold or other_face or ignored or shorter_way else ENOUGH
            close = self._rank(rival) < self._rank(best) + lead - math.log(max(odds, 1))
            return close and (self._is_innocent(rival) or self._is_called(rival))

        return next(filter(spares, self._ranked), best)

    def _is_illegible(self, cell: Cell) -> bool:
        return self._evidence.chance(cell, self._evidence.read.get(cell)) < LEGIBLE

    def _fouls_like(self, one: Hypothesis) -> Iterator[Hypothesis]:
        cell = one.offence and one.offence.shown_on
        alike = (h for h in self._ranked if h.offence and h.offence.shown_on == cell)
        return (h for h in alike if h.record == one.record)

    def _is_innocent(self, hypothesis: Hypothesis) -> bool:
        return not (hypothesis.offence or self._plays_on(hypothesis))

    @cached_property
    def _misfits(self) -> set[Cell]:
        return {cell for cell, cost in self.best.misfits.items() if cost >= MISSED}

    @cached_property
    def _astray(self) -> set[Cell]:
        """Misfits that may be a move. A cell that nobody has handled was only ever misread."""
        guessed = (turn.shown_on for turn in self.best.turns if turn.shown_on)
        return self._misfits & self._evidence.as_baseline().handled.union(guessed)

    @cached_property
    def _other_pieces(self) -> set[Cell]:
        """Where the game has one piece, and another is read."""
        return self.best.misfits.keys() & self.best.table.keys() & self._evidence.read.keys()

    @cached_property
    def _misread_of_old(self) -> set[Cell]:
        """Play has gone on since, so nothing was done there."""
        sight = self._game.sight
        untouched = self._other_pieces - sight.changed if sight.before else set()
        return untouched | self._borne_out | self._conjured

    @cached_property
    def _conjured(self) -> set[Cell]:
        """Pieces that turned up with no arm, on a table where arms show."""
        sight, best = self._game.sight, self.best
        extra = best.misfits.keys() - best.table.keys() - self._evidence.renewed
        brought = {cell for cell in sight.changed if sight.arms_over(cell)}
        return extra - brought if all(best.seats.arms) else set()

    @cached_property
    def _borne_out(self) -> set[Cell]:
        """Pieces read as others, on which the players have built as if they were legal."""
        shown = [turn.shown_on for turn in self._new_turns(self.best) if turn.shown_on]
        return self._other_pieces.intersection(shown[:-BEARING_OUT]) - set(shown[-BEARING_OUT:])

    @cached_property
    def unexplained(self) -> frozenset[Cell]:
        """Where something has been done that even the best history cannot account for."""
        handled, misfits = self._evidence.as_baseline().handled, self.best.misfits
        odd = self._astray & handled - self._evidence.covered - self._misread_of_old
        plain = {cell for cell in odd if misfits[cell] > MISTAKEN}
        return frozenset(odd if len(odd) + bool(self.best.offence) > MOST_MISSING else plain)

    @property
    def is_lost(self) -> bool:
        return bool(self.unexplained) or self._plays_on(self.best)

    @property
    def accuses(self) -> bool:
        """Of a foul that has not been called."""
        return bool(self.best.offence) and not self._is_called(self.best)

    def fits_better_than(self, other: Leaders) -> bool:
        own, theirs = (sum(each.best.misfits.values()) for each in (self, other))
        return own + DECISIVE < theirs

    def finding(self) -> Finding:
        best, said = self.best, self._said
        if self._plays_on(best):
            if (asked := self._history.question) and asked.kind == Question.CHANGED_MIND:
                return Lifted(afresh=True)  # To play on is to agree.
            cells = frozenset(cell for turn in self._new_turns(best) for cell in turn.cells)
            return self._past_the_foul(best) or Unexplained(cells)
        new = {turn.shown_on for turn in self._new_turns(best) if turn.shown_on} - self._borne_out
        if overruled := {cell for cell in new if best.misfits.get(cell, 0.0) >= MISTAKEN}:
            # That play is usually legal is no reason to tell of a move that plainly is not there.
            return Unexplained(frozenset(overruled))
        if best.lifts(said):
            unsure = not all(map(self._evidence.is_sure, self._history.view().last))
            return Lifted(max(PATIENCE * self._lifted_by_another(), HESITATION * unsure))
        if not best.follows(said):
            return Unexplained(self.unexplained) if self.unexplained else self._revision(best)
        if len(self.unexplained) > 1 or (self.unexplained and self._history.foul):
            return Unexplained(self.unexplained)
        return self._plays(best) or self._foul() or self._nothing_new(best)

    def _past_the_foul(self, best: Hypothesis) -> Plays | None:
        """Players who ignore a call know better, or do not mind: either way, theirs is the game."""
        plays = _as_plays(self._new_turns(best))
        if not (plays and best.follows(self._said) and self._shows(best, len(best.turns) - 1)):
            return None
        first = self._counted(best)
        if plays[0].forced and (excuse := self._game.excuse_ignored(plays[0].move)) is not None:
            plays = (replace(plays[0], forced=False), *plays[1:])
            first = (*first, *excuse, *self._withdrawal())
        found = Plays(plays, self._left_over(best), first=first, afresh=True)
        if not any(play.forced for play in plays):
            return found
        if self.unexplained or _since_foul(best.turns) < (1 if best.position.result else AGREEING):
            return None
        if best.position.result:
            return replace(found, wait=PATIENCE)
        return replace(found, then=(Notice(News(NoticeKind.JOINED, best.position.to_move)),))

    def _left_over(self, best: Hypothesis) -> frozenset[Cell]:
        offence = best.offence.changes if best.offence else ()
        return (self.unexplained - self._other_pieces).union(offence)

    def _lifted_by_another(self) -> bool:
        """Then it is likelier that a head or a sleeve is in the way."""
        seats, arms = Seats.of(self._history), self._evidence.arms
        last = next(move for move in reversed(self._history.moves) if move.cells)
        if last.bearing is None:
            return False
        others = (seats.owner(arm.bearing) not in (None, last.player) for arm in arms)
        gone = not any(cell in self._evidence.read for cell in self._history.view().last)
        return bool(arms) and all(others) and gone and not self._new_turns(self.best)

    def _revision(self, best: Hypothesis) -> Finding:
        if hidden := self._hidden(best):
            return cannot_see(hidden)
        kept = shared(best.record, self._said)
        step, mended = self._history.steps[kept], best.turns[kept : max(best.old_turns, kept)]
        steps = len(self._said) - kept
        verdicts: list[Verdict] = [
            TookBack(step.before.to_move, self._said[kept][1], steps, revised=True),
            *self._counted(best),
        ]
        for turn in mended:
            assert turn.move
            verdict = moved(self._game.current(turn.before), turn.move)
            verdicts.append(replace(verdict, inferred=turn.inferred, bearing=logged(turn.bearing)))
        cells = next((turn.cells for turn in mended if turn.cells), step.cause.cells)
        verdicts.append(Notice(News(NoticeKind.REVISED, best.position.to_move, cells=cells[-1:])))
        return Revised(tuple(verdicts), HESITATION)

    def _counted(self, best: Hypothesis) -> tuple[Verdict, ...]:
        setup, players = self._history.opening.setup, best.position.setup.players
        if players == setup.players:
            return ()
        news = News(NoticeKind.PLAYERS, number=players)
        return Learnt(replace(setup, players=players)), Notice(news)

    def _new_turns(self, hypothesis: Hypothesis) -> Sequence[Ply]:
        return hypothesis.turns[shared(hypothesis.record, self._said) :]

    def _hidden(self, best: Hypothesis) -> set[Cell]:
        """Where a hand, which will soon go, lies on the verdict."""
        rivals = (h for h in self._close_to(best, DECISIVE) if not h.follows(best.record))
        turns = (turn for each in (best, *rivals) for turn in self._new_turns(each))
        return set(self._game.sight.covered_this_turn).intersection(t.shown_on for t in turns)

    def _shows(self, best: Hypothesis, index: int) -> bool:
        """Whether a move can be told of, with no later one to bear it out."""
        if (cell := best.turns[index].shown_on) is None or cell in self._evidence.covered:
            return False
        armless = best.turns[index].bearing is None and any(best.seats.arms)
        vanished = armless and cell in self._evidence.changed - self._evidence.read.keys()
        if cell not in best.misfits and not vanished:
            toss_up = any(h.record == best.record[:index] for h in self._close_to(best, ENOUGH / 2))
            # A piece that falls by itself does not fall far.
            far = any(cell not in around(start) for start in best.turns[index].cells[:-1])
            unvouched = toss_up or (armless and not (self._evidence.arms or far))
            return self._evidence.is_sure(cell) or not unvouched
        if armless:
            # Where arms show, a piece that goes without one has fallen over, unless it plainly won.
            won = best.position.result and not any(self._close_to(best, ENOUGH))
            return vanished and bool(won)
        upto = best.record[: index + 1]
        # Nothing will come after the last move, and who has won may not hang on how it reads.
        result = best.position.result
        rivals = (
            h for h in self._close_to(best, ENOUGH) if not result or h.position.result != result
        )
        doubted = any(not rival.follows(upto) for rival in rivals)
        # A piece that is seen to have left has gone somewhere.
        left = set(best.turns[index].cells[:-1]) & self._evidence.renewed - best.misfits.keys()
        return (best.misfits[cell] < DECISIVE or bool(left)) and not doubted

    def _plays(self, best: Hypothesis) -> Finding | None:
        turns = list(self._new_turns(best))
        shown = [index for index in range(len(turns)) if self._shows(best, len(self._said) + index)]
        if best.offence and turns:
            shown = [len(turns) - 1]
        if not shown:
            return None
        if hidden := self._hidden(best):
            return cannot_see(hidden)
        guesses = [turn.shown_on for turn in turns if turn.shown_on in best.misfits]
        spares = not all(map(self._is_innocent, self._close_to(best, ENOUGH)))
        if spares and guesses and len(turns) > 1:
            # A guess may spare somebody an accusation, but is not told for that alone.
            return cannot_see(filter(None, guesses))
        last = turns[shown[-1]]
        if last.shown_on not in self._evidence.read:
            # A piece that seems to have left may be what is faintly seen elsewhere.
            fouls = (h.offence for h in self._close_to(best, DECISIVE) if h.offence)
            held_back = len(self._said) + shown[-1] < best.old_turns
            lately = self._evidence.news if held_back else self._evidence.renewed
            faint = best.misfits.keys() & lately
            if strays := faint & {foul.shown_on for foul in fouls} - {last.shown_on}:
                return cannot_see(strays)
        if any(turn.shown_on for turn in turns[shown[-1] + 1 :]):
            del turns[shown[-1] + 1 :]
        # Only what has just been done will be looked at again.
        latest = turns[max(best.old_turns - len(self._said), 0) :]
        cells = [turn.shown_on for turn in latest if turn.shown_on]
        doubtful = any(c in best.misfits or not self._evidence.is_sure(c) for c in cells)
        contested = any(not h.follows(best.record) for h in self._close_to(best, 2 * DECISIVE))
        # In a dim room, a tile that can hardly be read takes every further look that there is.
        dim = any(map(self._is_illegible, cells))
        wait = HESITATION * (doubtful and contested) * (1 + dim)
        if self._history.foul and last.shown_on not in best.table:
            wait = CARRYING
        return Plays(
            _as_plays(turns),
            self._left_over(best),
            wait,
            (*self._counted(best), *self._apology(best)),
            () if best.position.result else tuple(self._questions(best, turns))[:1],
        )

    def _apology(self, best: Hypothesis) -> tuple[Verdict, ...]:
        called = self._history.foul
        upheld = called and (best.mended == called.move or self._is_called(best))
        return () if upheld else self._withdrawal()

    def _withdrawal(self) -> tuple[Verdict, ...]:
        """Of a foul that was called, and never was one."""
        if (called := self._history.foul) is None:
            return ()
        return Restored(), Notice(News(NoticeKind.REVISED, cells=called.foul.cells[:1]))

    def _questions(self, best: Hypothesis, turns: Sequence[Ply]) -> Iterator[Asked]:
        if self._history.human:
            return
        seats, at = Seats.of(self._history, best.position.setup.players), len(self._said)
        last = [turn for turn in turns if turn.cells][-1]
        arm_tells = seats.owner(last.bearing) == last.before.to_move
        rivals = [h for h in self._close_to(best, DECISIVE) if not (h.offence and arm_tells)]
        for index, turn in enumerate(turns, at + 1):
            player, kind = turn.before.to_move, self._game.unseen_question
            if turn.inferred and kind and any(not h.follows(best.record[:index]) for h in rivals):
                yield Asked(News(kind, player))
            elif seats.is_anothers(turn.bearing, player):
                yield Asked(News(Question.WHOSE_MOVE, player, cells=turn.cells[-1:]))

    def _foul(self) -> Finding | None:
        first, best = self._ranked[0], self.best
        if not first.offence and any(t.shown_on in first.misfits for t in self._new_turns(first)):
            # A move that does not show may only be standing in for one that has an excuse.
            first = next((h for h in self._close_to(first, DECISIVE) if h.offence), first)
        new = first.record == self._said and not self._is_called(first)
        if new and first.offence and (excuse := self._game.excuse(first.offence)):
            return excuse
        if (offence := best.offence) is None:
            return None
        if counted := self._counted(best):
            return Revised(counted)
        cell, out_of_turn = offence.shown_on, offence.foul.rule == OUT_OF_TURN
        # To have moved out of turn is a foul wherever the piece came down. Nor need it show for
        # sure where it is, if it has surely left and no innocent history has a place for it.
        placed = not any(map(self._is_innocent, self._close_to(best, BEYOND_DOUBT)))
        placed = placed and not self._is_illegible(cell)
        left = offence.changes.keys() - best.table.keys() if out_of_turn or placed else ()
        doubted = cell in self._evidence.covered or not any(map(self._has_changed, (cell, *left)))
        # A cell that might hold any tile is not bare.
        doubted |= offence.changes[cell] is None and not self._evidence.is_sure(cell)
        misread = all(h.misfits.get(cell, 0.0) >= ENOUGH for h in self._fouls_like(best))
        if not self._is_called(best) and (doubted or best.unarmed or misread):
            return cannot_see([cell])
        # A referee that has lost sight of pieces may have lost count of the turns.
        never_shown = self._game.table(self._history.opening).keys()
        lost = self._astray | self._misfits.intersection(best.table) - never_shown
        astray = lost if out_of_turn else self._astray - self._misread_of_old
        astray = astray - offence.changes.keys()
        # And with so much amiss, its whole view of the board may be wrong.
        astray = self._misfits if len(self._misfits) > MOST_MISSING else astray
        if len(astray) + out_of_turn > 1 and not self._is_called(best):
            return cannot_see(astray)
        guessed = [c for c in best.table.keys() - self._evidence.covered if self._is_illegible(c)]
        if len(guessed) > 1 and not self._is_called(best):
            return cannot_see(guessed)
        # A piece that is nowhere to be seen may only be in the hand, on its way.
        in_hand = offence.foul.rule == WRONG_PLACE and offence.changes[cell] is None
        foul = offence.foul
        if self._history.chosen and offence.move:
            foul = replace(foul, rule=WRONG_PLACE, cells=foul.cells[:2], reason="", number=None)
        offer = None if self._history.chosen else offence.offer
        wait = max(PATIENCE * in_hand, HESITATION * (not self._evidence.is_sure(cell)))
        return FoulSeen(offence.text, foul, best.offender, wait, offer)

    def _has_changed(self, cell: Cell) -> bool:
        """For sure, from how the game has it."""
        was = self._game.table(self.best.position).get(cell)
        return cell not in self._evidence.covered and self._evidence.chance(cell, was) <= 1 - SURE

    def _nothing_new(self, best: Hypothesis) -> Finding:
        evidence, said = self._evidence, self._said
        if self.unexplained:
            return Unexplained(self.unexplained)
        odd = evidence.game.sight.changed & best.misfits.keys() - evidence.covered
        standing = next((h for h in self._ranked if h.record == said and not h.offence), best)
        lately = evidence.game.sight.changed & standing.misfits.keys() - evidence.covered
        # A foul that has been put right is told first. The remark can wait.
        mended = self._history.foul and best.mended == self._history.foul.move
        if not mended and (news := self._game.remark(lately)):
            return Unclear(news)
        hanging = {turn.shown_on for turn in self._new_turns(best) if turn.shown_on}
        for rival in self._close_to(best, DECISIVE):
            cells = [turn.shown_on for turn in self._new_turns(rival) if turn.shown_on]
            cells += [rival.offence.shown_on] if rival.offence else []
            hanging |= {c for c in cells if c in evidence.changed and not evidence.is_sure(c)}
        if self._history.foul:
            # It is put right only when its cells are seen as they were.
            amiss = {c for c in odd if best.misfits[c] >= MISSED}
            if amiss.intersection(self._history.foul.foul.cells[:2]):
                return cannot_see(amiss)
        elif hanging:
            return cannot_see(hanging)
        return Agrees(frozenset(odd | hanging))

    def nearest_legal(self, cells: Iterable[Cell]) -> Move | None:
        """The legal move that the camera would most easily have read as the foul on these cells."""
        position, near = self._history.position, set(cells) | self._evidence.changed

        def misfit(move: Move) -> float:
            table = self._game.table(position.play_unchecked(move))
            return sum(self._evidence.misfits(table).values())

        moves = (move for move in position.legal_moves() if not near.isdisjoint(move.deed.cells))
        return min(moves, key=misfit, default=None)
