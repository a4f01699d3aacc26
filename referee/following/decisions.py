"""Turns what the table shows into verdicts: when to speak, and what to say only once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from referee.following.findings import (
    HESITATION,
    PASSING,
    PATIENCE,
    Agrees,
    Finding,
    FoulSeen,
    Gone,
    Lifted,
    Plays,
    Revised,
    Unclear,
    Unexplained,
    Upset,
)
from referee.following.observation import Observation, around, beside
from referee.following.registry import TABLES, other_game, setups
from referee.following.seats import Seats, logged
from referee.following.state import FollowState
from referee.history import GameHistory, moved
from referee.pieces import Cell, Sides, Tile
from referee.placement import QUARTER_TURN
from referee.rules import DISTURBED, News
from referee.verdicts import Fouled, Learnt, Notice, NoticeKind, Restored, Started

MOST_ROUNDS = 12
"""Of learning and judging on one board."""
HAND_NEAR = 2.0  # seconds before a piece is judged, with a hand still next to it
DEALING = 20.0  # seconds after tiles were dealt or cleared, in which a lone one may be more of that
OPENING_TILES = 6
"""So many may be a game's first moves, or a false start. More are a deal, a map or a game."""


class Decider:
    def __init__(self, state: FollowState) -> None:
        self._state = state
        self.due: float | None = None
        """When the finding that is being waited on will have stood for long enough."""
        self._waited: tuple[object, float] | None = None
        self._told: set[Notice] = set()
        self._dealing_until = -math.inf
        self._put_off: tuple[object, Plays] | None = None
        """Moves that the next hand came too soon to tell of, and the position before them."""

    def forget_game(self) -> None:
        self._state.history = None
        self._state.start_afresh()
        self._told.clear()

    def judge(self, time: float) -> None:
        self.due = None
        for _ in range(MOST_ROUNDS):
            self._play_automatic()
            if not (self._state.sight and self._round(self._state.sight, time)):
                break
        if self.due is None:
            self._waited = None

    def _play_automatic(self) -> None:
        state = self._state
        if history := state.history:
            state.say(*history.owed())
            if not history.awaiting and (move := state.table.automatic(history, history.position)):
                state.say(replace(moved(history.position, move), inferred=True))
                state.start_afresh()

    def _round(self, sight: Observation, time: float) -> bool:
        """Returns whether things changed, so that the table must be looked at again."""
        state, history = self._state, self._state.history
        if history and state.lost and not (history.cleared and history.finished):
            state.displaced = not state.locate(history, sight, again=history.cleared)
        if history is None or history.cleared:
            return self.begin(time)
        if not history.steps and self._shows_another_game(history):
            return self._act(history, Gone(mistaken=True), time)
        if state.displaced:
            return self._act(history, self._displaced(history, sight), time)
        if learnt := state.table.study(history, sight) or _misread_no_more(history, sight):
            state.say(learnt)
            state.reconsider()
            if learnt.misread and isinstance(agreed := state.explain(), Agrees):
                # The reach that cleared these cells did nothing else.
                state.settle(agreed.unsure)
                state.start_afresh()
            return True
        finding = state.explain()
        if overtaken := self._overtaken(history, finding):
            self.play(history, overtaken)
            return True
        adrift = isinstance(finding, Gone | Unexplained | Upset) and not history.finished
        if adrift and self._shows_another_game(history):
            return self._act(history, Gone(_has_barely_begun(history), replaced=True), time)
        was = history.placement
        if adrift and state.locate(history, sight) and history.placement != was:
            state.sight = replace(sight, before=None)
            return True
        return self._act(history, finding, time)

    def _overtaken(self, history: GameHistory, finding: Finding) -> Plays | None:
        """A game with no rival histories has no other memory of what the table last showed."""
        if self._state.table.appearance or isinstance(finding, Unclear):
            return None
        (before, plays), self._put_off = self._put_off or (None, None), None
        if history.awaiting:
            return None
        if isinstance(finding, Plays) and finding.wait <= HESITATION:
            self._put_off = history.position, finding
        return plays if isinstance(finding, Unexplained) and before is history.position else None

    def _displaced(self, history: GameHistory, sight: Observation) -> Gone:
        """If play goes on elsewhere, what was followed was a false start, or has been put away."""
        tiles = sight.now.holding(Tile)
        played = bool(sight.arms and sight.changed & tiles)
        put_away = self._state.table.has_set_up and len(tiles) <= len(sight.arms)
        return Gone(played and _has_barely_begun(history), replaced=played and put_away)

    def _shows_another_game(self, history: GameHistory) -> bool:
        sight, followed = self._state.sight, history.opening.setup.game
        return bool(sight and other_game(replace(self._state.choices, game=followed), sight))

    def begin(self, time: float, *, insist: bool = False) -> bool:
        state = self._state
        assert state.sight
        allowed, guessed = setups(state.choices), state.choices.game is None
        shown = None if guessed or insist else other_game(state.choices, state.sight)
        if shown:
            self._tell(Notice(News(NoticeKind.OTHER_GAME), shown), time)
        sight = replace(state.sight, dealing=time < self._dealing_until)
        for setup in () if shown or (self._is_being_rebuilt() and not insist) else allowed:
            table = TABLES[setup.game]
            found = table.begin(setup, sight, insist, guessed or sight.dealing)
            if isinstance(found, Unclear):
                self._tell(Notice(found.news), time)
                break
            if found and isinstance(started := found[0], Started):
                untold = (news for news in table.dealing if Notice(news) not in self._told)
                state.start(replace(started, news=(*started.news, *untold)))
                state.say(*found[1:])
                if not (state.history and state.history.steps):
                    state.sight = state.sight.reopened(frozenset(table.played(state.sight)))
                self._told.clear()
                return True
        to_deal = len(allowed) == 1 and not (state.history and state.history.is_upset)
        for news in TABLES[allowed[0].game].dealing if to_deal else ():
            self._tell(Notice(news), time, wait=0.0)
        # The first few tiles keep their arms, as they may yet turn out to be moves.
        laid = state.sight.arrivals()
        if state.sight.is_being_set_out or (state.sight.changed and time < self._dealing_until):
            self._dealing_until = time + DEALING
        group = laid | state.sight.now.holding(Tile) & {c for at in laid for c in beside(at)}
        opening = len(group) <= OPENING_TILES and not state.sight.is_being_cleared
        state.sight = state.sight.settled(laid if opening else ())
        return False

    def _is_being_rebuilt(self) -> bool:
        state, history = self._state, self._state.history
        if not (history and history.is_upset and state.sight):
            return False
        return state.table.shows_part_of(history, state.sight)

    def _has_stood(self, what: object, wait: float, time: float) -> bool:
        if self._waited is None or self._waited[0] != what:
            self._waited = (what, time)
        due = self._waited[1] + wait
        self.due = due if time < due else None
        return self.due is None

    def _tell(self, notice: Notice, time: float, wait: float = PATIENCE) -> None:
        if notice not in self._told and (not wait or self._has_stood(notice, wait, time)):
            self._told.add(notice)
            self._state.say(notice)

    def _act(self, history: GameHistory, finding: Finding, time: float) -> bool:
        if history.awaiting and not history.is_upset and _table_lags(history.undone, finding):
            if len(cells := _cells(finding)) > 2 * len(history.undone):
                self._ask(history, cells, time)
            return False
        match finding:
            case Agrees(unsure):
                self._agree(history, unsure)
            case Revised():
                return self._revise(finding, time)
            case Plays():
                return self._play(history, finding, time)
            case Lifted():
                return self._lift(history, finding, time)
            case FoulSeen():
                self._call(history, finding, time)
            case Unclear(news, wait) if not history.finished:
                self._tell(Notice(news), time, wait)
            case Unexplained(cells) if not history.finished:
                self._ask(history, cells, time)
            case Upset(amiss=amiss) if history.is_upset:
                self._state.settle(amiss)
            case Upset(cells) if self._has_stood(NoticeKind.UPSET, PASSING, time):
                self._state.notice(NoticeKind.UPSET, cells)
                self._state.settle()  # Those that lie scattered about are no moves.
                self._state.start_afresh()
            case Gone():
                return self._clear(history, finding, time)
        return False

    def _agree(self, history: GameHistory, unsure: frozenset[Cell]) -> None:
        state, seen = self._state, self._state.seen()
        if seen and history.foul:
            cells = seen.covered_lately.intersection(history.foul.foul.cells) | {history.at_fault}
            if cells & seen.now.covered - history.misread.keys():
                return
        if history.awaiting and seen and seen.covered_lately:
            return
        if history.foul:
            state.say(Restored())
            state.commit()
        if history.asked or history.awaiting:
            state.notice(NoticeKind.TABLE_MATCHES)
        self._told.clear()
        state.settle(unsure)

    def _for_a_hand(self, cells: Iterable[Cell]) -> float:
        """A player who has not let go may only be trying a place."""
        seen = self._state.seen()
        near = {other for cell in cells for other in (cell, *around(cell))}
        return HAND_NEAR * (seen is not None and not near.isdisjoint(seen.covered_lately))

    def _under_a_sleeve(self, cells: Iterable[Cell]) -> bool:
        """At the edge of a hand, a piece can seem gone when it is only half hidden."""
        seen = self._state.seen()
        near = {other for cell in cells for other in around(cell)}
        return seen is not None and not near.isdisjoint(seen.covered_this_turn)

    def _revise(self, revised: Revised, time: float) -> bool:
        if not self._has_stood(revised, revised.wait, time):
            return False
        self._state.say(*revised.verdicts)
        if revised.afresh:
            self._state.start_afresh()
        self._state.commit()
        return True

    def _lift(self, history: GameHistory, lifted: Lifted, time: float) -> bool:
        if not lifted.borne_out and self._under_a_sleeve(history.view().last):
            return False
        if not self._has_stood(lifted, lifted.wait, time):
            return False
        self._state.take_back(lifted=True)
        if lifted.afresh:
            self._state.start_afresh()
        self._state.commit()
        return True

    def _play(self, history: GameHistory, found: Plays, time: float) -> bool:
        ends = [cell for play in found.plays for cell in play.move.deed.cells][-1:]
        # Or quick players would put off every verdict with their next move.
        first = [play.move.deed.cells for play in found.plays if not play.inferred][:1]
        if not self._has_stood(first, max(found.wait, self._for_a_hand(ends)), time):
            return False
        self.play(history, found)
        return True

    def play(self, history: GameHistory, found: Plays) -> None:
        state = self._state
        state.say(*found.first)
        for play in found.plays:
            verdict = replace(moved(history.position, play.move), forced=play.forced)
            state.say(replace(verdict, inferred=play.inferred, bearing=logged(play.bearing)))
        state.name_seats()
        state.say(*history.owed(), *found.then)
        self._told.clear()
        state.settle(found.unexplained, moved=True)
        if found.afresh:
            state.start_afresh()
        state.commit()

    def _call(self, history: GameHistory, seen: FoulSeen, time: float) -> None:
        state = self._state
        assert state.sight and history.placement
        board, cells, called = state.sight.board, seen.foul.cells[:1], history.foul
        if called and called.foul.cells[:1] == cells:
            handled = board.changed.intersection(map(history.placement.to_camera, cells))
            if called.move == seen.move or not handled:
                return
        if seen.foul.rule == DISTURBED and self._under_a_sleeve(cells):
            return
        wait = max(state.choices.foul_wait, seen.wait, self._for_a_hand(cells))
        if not self._has_stood(seen.move, wait, time):
            return
        seat, by = None, Seats.of(history).owner(seen.bearing)
        if seen.bearing is not None:
            bearing = history.placement.bearing(seen.bearing, board.north)
            seat = Sides.N.turned(round(bearing / QUARTER_TURN))
        state.say(Fouled(history.position.to_move, seen.move, seen.foul, by, seat))
        state.say(*[seen.offer] if seen.offer else [])
        state.commit()

    def _ask(self, history: GameHistory, cells: Iterable[Cell], time: float) -> None:
        wait = self._state.choices.foul_wait if history.foul else PATIENCE
        if not history.asked and self._has_stood(NoticeKind.PLAYED_ON, wait, time):
            self._state.notice(NoticeKind.PLAYED_ON, cells)

    def _clear(self, history: GameHistory, gone: Gone, time: float) -> bool:
        state, sight, mistaken = self._state, self._state.sight, gone.mistaken
        # Nobody sets up another game by accident, and its first move must not be missed.
        over = mistaken or gone.replaced or history.finished or self._shows_another_game(history)
        if not (over or self._has_stood(Gone(), PATIENCE, time)):
            return False
        while mistaken and history.steps:
            state.take_back(revised=True)
        state.notice(NoticeKind.SETTING_UP if mistaken else NoticeKind.CLEARED)
        if not over and (cells := state.table.worth_rebuilding(history.position)):
            state.notice(NoticeKind.UPSET, cells)
        if state.displaced:
            state.sight = sight
        elif mistaken:
            state.settle()
        return True


def _has_barely_begun(history: GameHistory) -> bool:
    return 2 * len(history.steps) <= OPENING_TILES and not history.position.result


def _misread_no_more(history: GameHistory, sight: Observation) -> Learnt | None:
    if not (history.misread and history.placement):
        return None
    seen = sight.placed(history.placement)
    handled = (seen.changed - seen.now.covered).intersection(history.misread)
    over = [cell for cell in handled if seen.now.signature(cell) != history.misread[cell]]
    return Learnt(misread=dict.fromkeys(sorted(over), "")) if over else None


def _table_lags(undone: set[str], finding: Finding) -> bool:
    """After an undo the move is still on the table, and is neither played again nor a foul."""
    if isinstance(finding, Plays):
        seen = {str(play.move) for play in finding.plays if not play.inferred}
        return bool(seen & undone or finding.unexplained)
    return not isinstance(finding, Agrees | Gone)


def _cells(finding: Finding) -> frozenset[Cell]:
    if isinstance(finding, Plays):
        return finding.unexplained.union(*(play.move.deed.cells for play in finding.plays))
    return finding.cells if isinstance(finding, Unexplained) else frozenset()
