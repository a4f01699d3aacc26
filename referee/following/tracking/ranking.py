"""Which history leads, given what has been said, and what even that one cannot explain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from referee.following.observation import beside
from referee.following.tracking.appearance import MISSED, MISTAKEN, Offence
from referee.following.tracking.costs import REVISED
from referee.following.tracking.evidence import Evidence
from referee.following.tracking.hypothesis import Hypothesis, Ply, Record, shared
from referee.pieces import Cell
from referee.rules import News
from referee.verdicts import (
    Learnt,
    Notice,
    NoticeKind,
    Question,
    Verdict,
)

# Differences of cost.
ENOUGH = 1.0  # to accuse somebody, or to tell of a move that hardly shows
DECISIVE = 2.5  # to ask nothing, and wait for nothing
WARY = 6.0  # to accuse somebody on a count of turns that is not trusted
LEGIBLE = 0.7  # the chance of a cell's likeliest reading
MOST_MISSING = 2  # pieces, before the table no longer matches the game
BEARING_OUT = 2  # later moves, before play outweighs a clear reading
WARY_STEPS = 10  # after a mistake, before the count of turns is trusted again
AGREEING = 3  # later moves, before a foul counts as accepted


def weight_of(histories: Iterable[Hypothesis], unit: Hypothesis) -> float:
    """How many times likelier they are together."""
    return sum(math.exp(unit.cost - each.cost) for each in histories)


class RankedHistories:
    def __init__(self, evidence: Evidence, beam: Sequence[Hypothesis], said: Record) -> None:
        self.evidence, self.said = evidence, said
        self.game, self.history = evidence.game, evidence.game.history
        self.ranked = sorted(beam, key=self._rank)

    def _rank(self, hypothesis: Hypothesis) -> float:
        called, said = self.history.foul, self.said
        keeps_word = hypothesis.follows(said) or self._is_seen_lifted(hypothesis)
        if called and keeps_word and not self.is_called(hypothesis):
            keeps_word = hypothesis.mended == called.move or hypothesis.plays_on
        if hypothesis.offence and not hypothesis.offence.move and hypothesis.old_turns > len(said):
            keeps_word = False  # It has as disturbed a piece that was told as taken back.
        return hypothesis.cost + REVISED * (not keeps_word)

    def _is_seen_lifted(self, hypothesis: Hypothesis) -> bool:
        """Not if the piece still shows where it was put, and not where it would be back."""
        # Where arms show, a piece that goes without one may have fallen over.
        untouched = not self.evidence.arms and all(hypothesis.seats.arms)
        if untouched or not hypothesis.lifts(self.said):
            return False
        return len(hypothesis.misfits.keys() & self.history.steps[-1].cells) < 2

    def is_called(self, hypothesis: Hypothesis) -> bool:
        called, offence = self.history.foul, hypothesis.offence
        return bool(called and offence and offence.text == called.move)

    def close_to(self, best: Hypothesis, within: float) -> Iterator[Hypothesis]:
        most = self._rank(best) + within
        return (other for other in self.ranked if other is not best and self._rank(other) < most)

    def new_turns(self, hypothesis: Hypothesis) -> Sequence[Ply]:
        return hypothesis.turns[shared(hypothesis.record, self.said) :]

    @cached_property
    def best(self) -> Hypothesis:
        """The cheapest, but with the benefit of the doubt."""
        best = self.ranked[0]
        if best.is_innocent or self.is_called(best):
            return best
        rivals = (h for h in self.ranked if self._spares(h, best) or self._fits_better(h, best))
        return next(rivals, best)

    def _spares(self, rival: Hypothesis, guilty: Hypothesis) -> bool:
        if not (rival.is_innocent or self.is_called(rival)):
            return False
        # Several readings of one piece may each be a foul, and together outweigh an excuse.
        odds = max(weight_of(self.fouls_like(guilty), guilty), 1)
        lead = self._lead_to_accuse(guilty, rival) - math.log(odds)
        return self._rank(rival) < self._rank(guilty) + lead

    def _lead_to_accuse(self, guilty: Hypothesis, rival: Hypothesis) -> float:
        offence = guilty.offence
        cell = offence and offence.shown_on
        leans = cell and self._may_lean(cell, guilty, rival)
        if leans or (offence and self.rests_on_turns(offence) and self._may_miscount(guilty)):
            return WARY
        # A foul that rests on a piece which was never told of may rest on nothing.
        untold = {turn.shown_on for turn in self.new_turns(guilty) if turn.shown_on}
        # Where one stroke is a toss-up, the others are less sure than they seem.
        other_face = cell and cell in rival.table and self.is_illegible(cell)
        shorter_way = untold and rival.table == guilty.table
        ignored = guilty.plays_on and guilty.played_since_foul >= AGREEING
        return DECISIVE if cell in untold or other_face or ignored or shorter_way else ENOUGH

    def _may_lean(self, over: Cell, guilty: Hypothesis, rival: Hypothesis) -> bool:
        """A piece that leans shows on two cells, and its foot may be on the legal one."""
        evidence = self.evidence
        feet = (evidence.renewed | evidence.changed).intersection(beside(over), rival.table)
        chances = (evidence.chance(c, rival.table[c]) for c in feet - guilty.table.keys())
        shows = max(chances, default=0.0) > 1 - LEGIBLE
        return shows and not self.game.is_upright(rival.table.get(over))

    def _fits_better(self, rival: Hypothesis, guilty: Hypothesis) -> bool:
        """That the referee would have to eat its words is no reason to accuse anybody."""
        if not guilty.offence or rival.plays_on or rival.cost >= guilty.cost:
            return False
        same_rule = rival.offence and rival.offence.foul.rule == guilty.offence.foul.rule
        return not same_rule and self.rereads(rival)

    def rereads(self, hypothesis: Hypothesis) -> bool:
        """Whether it has another piece for one that was told, and not only another player."""
        told = {move.move for move in self.history.moves if move.cells}
        return not told.issubset(move for _, move in hypothesis.record)

    def _may_miscount(self, best: Hypothesis) -> bool:
        """As when it was lately wrong, or had to guess a draw, a move or the order of several."""
        together, lately_wrong = best.turns[best.old_turns :], self.was_wrong_within(WARY_STEPS)
        armless = any(turn.cells and turn.bearing is None for turn in together)
        last = best.turns[-1] if best.turns else None
        unseen = last and last.shown_on in best.misfits.keys() - self.evidence.read.keys()
        question = self.history.question
        asked = question and question.kind in (self.game.unseen_question, Question.WHOSE_MOVE)
        return lately_wrong or bool(unseen or asked) or (armless and len(together) > 1)

    def was_wrong_within(self, steps: int) -> bool:
        at = self.history.faltered_at
        return at is not None and len(self.said) < at + steps

    def rests_on_turns(self, offence: Offence) -> bool:
        return offence.foul.rule in self.game.rests_on_turns

    def is_illegible(self, cell: Cell) -> bool:
        return self.evidence.chance(cell, self.evidence.read.get(cell)) < LEGIBLE

    def fouls_like(self, one: Hypothesis) -> Iterator[Hypothesis]:
        cell = one.offence and one.offence.shown_on
        alike = (h for h in self.ranked if h.offence and h.offence.shown_on == cell)
        return (h for h in alike if h.record == one.record)

    def counted(self, best: Hypothesis) -> tuple[Verdict, ...]:
        setup, players = self.history.opening.setup, best.position.setup.players
        if players == setup.players:
            return ()
        news = News(NoticeKind.PLAYERS, number=players)
        return Learnt(replace(setup, players=players)), Notice(news)

    @cached_property
    def misfits(self) -> set[Cell]:
        return {cell for cell, cost in self.best.misfits.items() if cost >= MISSED}

    @cached_property
    def astray(self) -> set[Cell]:
        """Misfits that may be a move. A cell that nobody has handled was only ever misread."""
        guessed = (turn.shown_on for turn in self.best.turns if turn.shown_on)
        return self.misfits & self.evidence.as_baseline().handled.union(guessed)

    @cached_property
    def other_pieces(self) -> set[Cell]:
        """Where the game has one piece, and another is read."""
        return self.best.misfits.keys() & self.best.table.keys() & self.evidence.read.keys()

    @cached_property
    def misread_of_old(self) -> set[Cell]:
        """Play has gone on since, so nothing was done there."""
        sight = self.game.sight
        untouched = self.other_pieces - sight.changed if sight.before else set()
        return untouched | self.borne_out | self._conjured

    @cached_property
    def _conjured(self) -> set[Cell]:
        """Pieces that turned up with no arm, on a table where arms show."""
        sight, best = self.game.sight, self.best
        extra = best.misfits.keys() - best.table.keys() - self.evidence.renewed
        brought = {cell for cell in sight.changed if sight.arms_over(cell)}
        return extra - brought if all(best.seats.arms) else set()

    @cached_property
    def borne_out(self) -> set[Cell]:
        """Pieces read as others, on which the players have built as if they were legal."""
        shown = [turn.shown_on for turn in self.new_turns(self.best) if turn.shown_on]
        return self.other_pieces.intersection(shown[:-BEARING_OUT]) - set(shown[-BEARING_OUT:])

    @cached_property
    def unexplained(self) -> frozenset[Cell]:
        """Where something has been done that even the best history cannot account for."""
        handled, misfits = self.evidence.as_baseline().handled, self.best.misfits
        odd = self.astray & handled - self.evidence.covered - self.misread_of_old
        plain = {cell for cell in odd if misfits[cell] > MISTAKEN}
        return frozenset(odd if len(odd) + bool(self.best.offence) > MOST_MISSING else plain)
