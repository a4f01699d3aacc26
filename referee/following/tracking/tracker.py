"""Keeps the rival histories of one game up to date with the boards."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from referee.following.interface import TableReader
from referee.following.observation import Observation, likeliest
from referee.following.seats import Seats
from referee.following.tracking.appearance import Appearance
from referee.following.tracking.evidence import Baseline, Evidence, Gathered
from referee.following.tracking.hypothesis import Hypothesis, Ply, record_of
from referee.following.tracking.leaders import Leaders
from referee.following.tracking.search import MOST_ACTS, Search
from referee.games import find_game, opening
from referee.history import GameHistory, Step, after
from referee.pieces import Arm, Board
from referee.rules import Position
from referee.verdicts import Moved

ANOTHER_PLAYER = 3.0  # the cost of each one more than was chosen


class BeamTracker:
    """It takes the history so far on trust, so a new one is made whenever the players speak."""

    def __init__(self, table: TableReader, history: GameHistory, sight: Observation) -> None:
        self._table, self._history, self._board = table, history, sight.board
        self._beam = self._roots(self._appearance(sight))
        unseen = sight.before.covered if sight.before else frozenset(sight.now.listed)
        before = self._appearance(replace(sight, now=sight.before or sight.now))
        tops = {cell: likeliest(odds) for cell, odds in before.odds().items()}
        read = {cell: look for cell, look in tops.items() if look is not None}
        self._baseline = Baseline(read if sight.before else self._beam[0].table, unseen)
        self._reach = Gathered(sight.changed, sight.arms)
        self._latest: tuple[Evidence, list[Hypothesis]] | None = None
        """The beam as it would be if the reach were over."""
        self._settled = False

    def _appearance(self, sight: Observation) -> Appearance[Any]:
        assert self._table.appearance
        return self._table.appearance(self._history, sight)

    def _roots(self, game: Appearance[Any]) -> list[Hypothesis]:
        """The game as it stands; and in its first round, the same with more players."""
        history, setup = self._history, self._history.opening.setup
        allowed = find_game(setup.game).players
        counting = history.started.setup.players == allowed[0] and not history.human
        counting = counting and len(history.steps) <= setup.players
        most, record, roots = allowed[-1] if counting else setup.players, record_of(history), []
        for players in range(setup.players, most + 1):
            more = players - setup.players
            position, turns = opening(replace(setup, players=players)), []
            for step in history.steps:
                turns.append(_turn(step, position))
                position = after(position, step.cause) if more else step.after
            seats = Seats.of(history, players)
            root = Hypothesis(position, game.table(position), tuple(turns), record, seats)
            root.spent, root.mended = (
                ANOTHER_PLAYER * more,
                history.foul.move if history.foul else None,
            )
            roots.append(root)
        return roots

    def see(self, board: Board) -> None:
        """A reach takes in the looks that follow it, and lasts while a hand still hides it."""
        same, self._board = replace(self._board, arms=(), changed=frozenset()) == board, board
        if same:
            return
        placement = self._history.placement
        assert placement
        if self._latest:
            evidence, leaders = self._latest
            hiding = evidence.hiding - self._baseline.unseen and len(evidence.arms) < MOST_ACTS
            # A piece that has shown may be moved on, and its first move would be lost from sight.
            hiding = hiding and not (board.arms and len(evidence.arms) > 1 and evidence.arrivals)
            # What falls over after a hand has hovered and gone is not that hand's doing.
            idle = not (evidence.changed or self._reach.covered - self._baseline.unseen)
            goes_on = evidence.arms and not (board.arms or (idle and board.changed))
            if self._settled or not (hiding or goes_on):
                self._beam, self._baseline, self._reach = (
                    leaders,
                    evidence.as_baseline(),
                    Gathered(),
                )
        arms = (Arm(arm.bearing, placement.all_to_game(arm.cells)) for arm in board.arms)
        changed, covered = map(placement.all_to_game, (board.changed, board.covered))
        self._reach = self._reach.then(Gathered(changed, tuple(arms), covered))
        self._latest, self._settled = None, False

    def settle(self) -> None:
        """Something has been said about this reach, so later looks are new evidence."""
        self._settled = True

    def leaders(self, sight: Observation) -> Leaders:
        said = record_of(self._history)
        if self._latest is None:
            evidence = Evidence(self._appearance(sight), self._baseline, self._reach)
            search = Search(evidence, said, partial(self._table.automatic, self._history))
            self._latest = evidence, search.extended(self._beam)
        return Leaders(*self._latest, said)

    def reconsider(self) -> None:
        """The game has learnt something that bears on the latest reach."""
        if not self._settled:
            self._latest = None


def _turn(step: Step, before: Position[Any]) -> Ply:
    move = before.move(step.cause.move) if isinstance(step.cause, Moved) else None
    return Ply(move, before, step.inferred)
