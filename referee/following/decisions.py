"""Turns what the table shows into verdicts: when to speak, and what to say only once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    Agrees,
    Choices,
    Finding,
    FoulSeen,
    Gone,
    Lifted,
    Plays,
    Revised,
    Unclear,
    Unexplained,
)
from referee.following.observation import SURE, Observation, around, beside
from referee.following.registry import TABLES, setups
from referee.following.seats import Seats
from referee.following.solo import as_chosen
from referee.following.state import FollowState
from referee.history import GameHistory, moved
from referee.pieces import Cell, Sides, Tile
from referee.placement import QUARTER_TURN
from referee.rules import News
from referee.verdicts import Fouled, Learnt, Notice, Restored, Started

MOST_ROUNDS = 12
"""Of learning and judging on one board."""
HAND_NEAR = 2.0  # seconds before a piece is called a foul, with a hand still next to it


class Decider(FollowState):
    def __init__(self, choices: Choices) -> None:
        super().__init__()
        self.choices = choices
        self.due: float | None = None
        """When the finding that is being waited on will have stood for long enough."""
        self._waited: tuple[object, float] | None = None
        self._told: set[News] = set()

    def forget_game(self) -> None:
        self.ledger = None
        self._told.clear()

    def judge(self, time: float) -> None:
        self.due = None
        for _ in range(MOST_ROUNDS):
            self._play_automatic()
            if not (self.sight and self._round(self.sight, time)):
                break
        if self.due is None:
            self._waited = None

    def _play_automatic(self) -> None:
        if ledger := self.ledger:
            self.say(*ledger.owed())
            if not ledger.awaiting and (move := self.table.automatic(ledger.position)):
                self.say(replace(moved(ledger.position, move), inferred=True))

    def _round(self, sight: Observation, time: float) -> bool:
        """Returns whether things changed, so that the table must be looked at again."""
        ledger = self.ledger
        if ledger and self.lost and not (ledger.cleared and ledger.finished):
            self._lost = not self._locate(ledger, sight, again=ledger.cleared)
        if ledger is None or ledger.cleared:
            return self.begin(time)
        if self._lost:
            return self._act(ledger, Gone(), time)
        if learnt := self.table.study(ledger, sight) or self._misread_no_more(ledger, sight):
            self.say(learnt)
            return True
        finding = self.explain()
        adrift = isinstance(finding, Gone | Unexplained) and not ledger.finished
        was = ledger.placement
        if adrift and self._locate(ledger, sight) and ledger.placement != was:
            self.sight = replace(sight, before=None)
            return True
        return self._act(ledger, finding, time)

    def explain(self) -> Finding:
        assert self.ledger
        seen = self.seen()
        return (
            self.table.explain(self.ledger, seen, self.choices.game is None) if seen else Agrees()
        )

    def begin(self, time: float, *, insist: bool = False) -> bool:
        assert self.sight
        allowed = setups(self.choices)
        for setup in allowed:
            found = TABLES[setup.game].begin(setup, self.sight, insist)
            if isinstance(found, Unclear):
                self._tell(found.news, time)
                break
            if found and isinstance(started := found[0], Started):
                untold = (news for news in TABLES[setup.game].dealing if news not in self._told)
                self.say(
                    replace(started, news=(*started.news, *untold), names=self.choices.names),
                    *found[1:],
                )
                self._told.clear()
                return True
        for news in TABLES[allowed[0].game].dealing if len(allowed) == 1 else ():
            self._tell(news, time, wait=0.0)
        # A first tile that is still in doubt must count as new when it comes clear.
        now = self.sight.now
        self.sight = self.sight.settled(
            self.sight.changed & now.holding(Tile) - now.holding(Tile, SURE)
        )
        return False

    def _misread_no_more(self, ledger: GameHistory, sight: Observation) -> Learnt | None:
        if not (ledger.misread and ledger.placement):
            return None
        seen = sight.placed(ledger.placement)
        handled = (seen.changed - seen.now.covered).intersection(ledger.misread)
        over = [cell for cell in handled if seen.now.signature(cell) != ledger.misread[cell]]
        return Learnt(misread=dict.fromkeys(sorted(over), "")) if over else None

    def _has_stood(self, what: object, wait: float, time: float) -> bool:
        if self._waited is None or self._waited[0] != what:
            self._waited = (what, time)
        due = self._waited[1] + wait
        self.due = due if time < due else None
        return self.due is None

    def _tell(self, news: News, time: float, wait: float = PATIENCE) -> None:
        if news not in self._told and (not wait or self._has_stood(news, wait, time)):
            self._told.add(news)
            self.say(Notice(news))

    def _act(self, ledger: GameHistory, finding: Finding, time: float) -> bool:
        if ledger.awaiting and self._table_lags(ledger.undone, finding):
            if isinstance(finding, Unexplained | Plays) and len(_cells(finding)) > 2 * len(
                ledger.undone
            ):
                self._ask(ledger, _cells(finding), time)
            return False
        match finding := as_chosen(ledger, finding):
            case Agrees(unsure):
                self._agree(ledger, unsure)
            case Revised(verdict):
                self.say(verdict)
                return True
            case Plays():
                return self._play(ledger, finding, time)
            case Lifted():
                return self._lift(ledger, finding, time)
            case FoulSeen():
                self._call(ledger, finding, time)
            case Unclear(news):
                self._tell(news, time)
            case Unexplained(cells) if not ledger.finished:
                self._ask(ledger, cells, time)
            case Gone(mistaken):
                return self._clear(ledger, mistaken, time)
        return False

    def _table_lags(self, undone: set[str], finding: Finding) -> bool:
        """After an undo the move is still on the table, and is neither played again nor a foul."""
        if isinstance(finding, Plays):
            seen = {str(play.move) for play in finding.plays if not play.inferred}
            return bool(seen & undone or finding.unexplained)
        return not isinstance(finding, Agrees | Gone)

    def _agree(self, ledger: GameHistory, unsure: frozenset[Cell]) -> None:
        seen = self.seen()
        at_fault = ledger.foul.foul.cells[:1] if ledger.foul else ()
        if seen and any(c in seen.now.covered and c not in ledger.misread for c in at_fault):
            return
        if ledger.awaiting and seen and seen.covered_lately:
            return
        if ledger.foul or ledger.asked:
            self.say(Restored() if ledger.foul else Notice(News("table-matches")))
        if ledger.awaiting:
            self.notice("table-matches")
        self._told.clear()
        self.settle(unsure)

    def _hand_near(self, cells: Iterable[Cell]) -> bool:
        seen = self.seen()
        near = {other for cell in cells for other in (cell, *beside(cell))}
        return seen is not None and not near.isdisjoint(seen.covered_lately)

    def _under_a_sleeve(self, cells: Iterable[Cell]) -> bool:
        """At the edge of a hand, a piece can seem gone when it is only half hidden."""
        seen = self.seen()
        near = {other for cell in cells for other in around(cell)}
        return seen is not None and not near.isdisjoint(seen.covered_this_turn)

    def _lift(self, ledger: GameHistory, lifted: Lifted, time: float) -> bool:
        if self._under_a_sleeve(ledger.view().last) or not self._has_stood(
            lifted, lifted.wait, time
        ):
            return False
        self.take_back(lifted=True)
        return True

    def _play(self, ledger: GameHistory, found: Plays, time: float) -> bool:
        held = self._hand_near(found.plays[-1].move.deed.cells[-1:])
        moves = [play.move for play in found.plays]
        if not self._has_stood(moves, max(found.wait, HESITATION * held), time):
            return False
        self.play(ledger, found)
        return True

    def play(self, ledger: GameHistory, found: Plays) -> None:
        self.say(*found.first)
        for play in found.plays:
            verdict = moved(ledger.position, play.move)
            bearing = None if play.bearing is None else round(play.bearing % 360, 1)
            self.say(replace(verdict, inferred=play.inferred, bearing=bearing))
        self.say(*ledger.owed(), *found.then)
        self._told.clear()
        self.settle(found.unexplained, moved=True)

    def _call(self, ledger: GameHistory, breach: FoulSeen, time: float) -> None:
        assert self.sight and ledger.placement
        board, cells, called = self.sight.board, breach.foul.cells[:1], ledger.foul
        if called and called.foul.cells[:1] == cells:
            handled = board.changed.intersection(map(ledger.placement.to_camera, cells))
            if called.move == breach.move or not handled:
                return
        if breach.foul.rule == "disturbed" and self._under_a_sleeve(cells):
            return
        wait = max(self.choices.foul_wait, breach.wait, HAND_NEAR * self._hand_near(cells))
        if not self._has_stood(breach.move, wait, time):
            return
        seat, by = None, Seats.of(ledger).owner(breach.bearing)
        if breach.bearing is not None:
            bearing = ledger.placement.bearing(breach.bearing, board.north)
            seat = Sides.N.turned(round(bearing / QUARTER_TURN))
        self.say(Fouled(ledger.position.to_move, breach.move, breach.foul, by, seat))
        if breach.offer:
            self.say(Notice(breach.offer))

    def _ask(self, ledger: GameHistory, cells: Iterable[Cell], time: float) -> None:
        wait = self.choices.foul_wait if ledger.foul else PATIENCE
        if not ledger.asked and self._has_stood("played-on", wait, time):
            self.notice("played-on", cells)

    def _clear(self, ledger: GameHistory, mistaken: bool, time: float) -> bool:
        if not (mistaken or ledger.finished or self._has_stood("gone", PATIENCE, time)):
            return False
        while mistaken and ledger.steps:
            self.take_back(lifted=True)
        self.notice("setting-up" if mistaken else "cleared")
        if mistaken:
            self.settle()
        return True


def _cells(finding: Unexplained | Plays) -> frozenset[Cell]:
    if isinstance(finding, Unexplained):
        return finding.cells
    return finding.unexplained.union(*(play.move.deed.cells for play in finding.plays))
