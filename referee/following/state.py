"""Keeps the game and the sight of the table side by side, and collects what is said."""

from __future__ import annotations

from collections.abc import Iterable

from referee.following.findings import Gone, TableReader
from referee.following.observation import Observation
from referee.following.registry import TABLES
from referee.following.seats import apart
from referee.history import GameHistory
from referee.pieces import Board, Cell
from referee.placement import QUARTER_TURN, Placement
from referee.rules import News
from referee.verdicts import Learnt, Moved, Notice, Started, TookBack, Verdict


class FollowState:
    def __init__(self) -> None:
        self.ledger: GameHistory | None = None
        self.sight: Observation | None = None
        """In the camera's cells."""
        self._lost = False
        self._north = 0.0
        self._said: list[Verdict] = []

    @property
    def table(self) -> TableReader:
        assert self.ledger
        return TABLES[self.ledger.position.setup.game]

    @property
    def lost(self) -> bool:
        """The game is not known to be on the table."""
        return self.ledger is None or self.ledger.cleared or self._lost

    def enter(self, verdict: Verdict) -> None:
        if isinstance(verdict, Started):
            self.ledger, self._lost = GameHistory(verdict), False
        elif self.ledger:
            self.ledger.enter(verdict)

    def say(self, *verdicts: Verdict) -> None:
        for verdict in verdicts:
            self.enter(verdict)
            self._said.append(verdict)

    def notice(self, kind: str, cells: Iterable[Cell] = ()) -> None:
        self.say(Notice(News(kind, cells=tuple(sorted(cells)))))

    def said(self) -> list[Verdict]:
        """Since the last call."""
        said, self._said = self._said, []
        return said

    def look(self, board: Board) -> None:
        if self.sight and self.sight.board.layout == board.layout:
            self.sight = self.sight.then(board)
        else:
            self._north = self.sight.board.north if self.sight else board.north
            self.sight, self._lost = Observation.first(board), self.ledger is not None

    def seen(self) -> Observation | None:
        """In the game's cells."""
        if not (self.sight and self.ledger and self.ledger.placement):
            return None
        return self.sight.placed(self.ledger.placement).overruled(self.ledger.misread)

    def settle(self, but: Iterable[Cell] = (), *, moved: bool = False) -> None:
        if self.sight:
            placement = (self.ledger and self.ledger.placement) or Placement()
            self.sight = self.sight.settled([*map(placement.to_camera, but)], moved=moved)

    def reopen(self, cells: Iterable[Cell]) -> None:
        """These cells are no longer explained, as the move that changed them has been undone."""
        if self.sight and self.ledger and self.ledger.placement:
            self.sight = self.sight.reopened(frozenset(map(self.ledger.placement.to_camera, cells)))

    def _locate(self, ledger: GameHistory, sight: Observation, *, again: bool = False) -> bool:
        fitting, was = self.table.locate(ledger, sight), ledger.placement
        if not fitting or was is None:
            # With nothing played there is nothing to match, and nothing to lose.
            return not again and not any(step.cause.cells for step in ledger.steps)

        def turned(placement: Placement) -> tuple[bool, float]:
            old = self._north + QUARTER_TURN * was.turns
            return placement != was, apart(old, sight.board.north + QUARTER_TURN * placement.turns)

        placement = min(fitting, key=turned)
        if again and isinstance(self.table.explain(ledger, sight.placed(placement), False), Gone):
            return False
        if placement != was or again:
            self.say(Learnt(placement=placement))
        return True

    def take_back(self, *, lifted: bool) -> None:
        """The latest move that a player made, with the draws and passes inferred around it."""
        assert self.ledger
        steps = self.ledger.steps

        def unseen(index: int) -> bool:
            cause = steps[index].cause
            return isinstance(cause, Moved) and cause.inferred and not cause.deed.cells

        def automatic(index: int) -> bool:
            return unseen(index) and self.table.automatic(steps[index].before) is not None

        first = len(steps) - 1
        while first and (automatic(first) or (lifted and not steps[first].cause.cells)):
            first -= 1
        cause = steps[first].cause
        while first and unseen(first - 1) and not automatic(first - 1):
            first -= 1
        move = cause.move if isinstance(cause, Moved) else "correction"
        self.reopen(cell for step in steps[first:] for cell in step.cause.cells)
        self.say(TookBack(steps[first].before.to_move, move, len(steps) - first, lifted))
