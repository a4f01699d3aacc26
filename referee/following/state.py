"""Keeps the game and the sight of the table side by side, and collects what is said."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from referee.following.findings import Agrees, Finding, Gone
from referee.following.interface import Choices, TableReader
from referee.following.names import by_seat, with_names
from referee.following.observation import Observation
from referee.following.registry import TABLES
from referee.following.seats import apart
from referee.following.tracking.leaders import Leaders
from referee.following.tracking.tracker import BeamTracker
from referee.following.upsets import being_put_back, swept_off
from referee.history import GameHistory, last_move
from referee.pieces import Board, Cell
from referee.placement import QUARTER_TURN, Placement
from referee.rules import News
from referee.verdicts import (
    CORRECTION,
    Finished,
    Learnt,
    Moved,
    Named,
    Notice,
    NoticeKind,
    Started,
    TookBack,
    Verdict,
)


class FollowState:
    def __init__(self, choices: Choices) -> None:
        self.standing = choices
        """What holds for every game."""
        self.choices = choices
        """What holds for the game in hand, or else for the next."""
        self.history: GameHistory | None = None
        self.last_game: GameHistory | None = None
        """The one from which the next takes its names."""
        self.sight: Observation | None = None
        """In the camera's cells."""
        self.displaced = False
        """The cells have new names, and the game has yet to be found among them."""
        self._tracker: BeamTracker | None = None
        self._north = 0.0
        self._said: list[Verdict] = []

    @property
    def table(self) -> TableReader:
        assert self.history
        return TABLES[self.history.position.setup.game]

    @property
    def lost(self) -> bool:
        """The game is not known to be on the table."""
        return self.history is None or self.history.cleared or self.displaced

    def take_up(self, history: GameHistory) -> None:
        self.history = self.last_game = history
        self.displaced, self._tracker = False, None

    def start(self, started: Started) -> None:
        self.say(with_names(started, self.choices.names, self.last_game))

    def say(self, *verdicts: Verdict) -> None:
        for verdict in verdicts:
            if isinstance(verdict, Finished) and self.history:
                counted = self.table.recount(self.history.position) is not None
                verdict = replace(verdict, counted=counted)
            if isinstance(verdict, Started):
                self.take_up(GameHistory(verdict))
            elif self.history:
                self.history.enter(verdict)
            self.note(verdict)
            self._said.append(verdict)

    def note(self, verdict: Verdict) -> None:
        """What a verdict means beyond its own game."""
        match verdict:
            case Finished() | Notice(News(kind=NoticeKind.CLEARED)):
                self.choices = self.standing
            case Learnt(placement=Placement()):
                self.start_afresh()

    def notice(self, kind: NoticeKind, cells: Iterable[Cell] = ()) -> None:
        self.say(Notice(News(kind, cells=tuple(sorted(cells)))))

    def said(self) -> list[Verdict]:
        """Since the last call."""
        said, self._said = self._said, []
        return said

    def name_seats(self) -> None:
        if self.history and (names := by_seat(self.history)) != self.history.names:
            self.say(Named(names))

    def look(self, board: Board) -> None:
        if self.sight and self.sight.board.layout == board.layout:
            self.sight = self.sight.then(board)
        else:
            self._north = self.sight.board.north if self.sight else board.north
            self.displaced = self.history is not None
            self.sight = replace(Observation.first(board), turned=self.displaced)
        history = self.history
        if self.sight.turned and (history is None or history.cleared or not history.steps):
            self.sight = replace(self.sight, turned=False)
        # Until the first move, and after an undo, the players may arrange the table freely.
        if self.lost or not (history and (history.steps or history.foul)) or history.awaiting:
            self.start_afresh()
        elif self._tracker:
            self._tracker.see(board)

    def seen(self) -> Observation | None:
        """In the game's cells."""
        if not (self.sight and self.history and self.history.placement):
            return None
        return self.sight.placed(self.history.placement).overruled(self.history.misread)

    def start_afresh(self) -> None:
        """Drop the rival histories, as the game has been changed without them."""
        self._tracker = None

    def reconsider(self) -> None:
        if self._tracker:
            self._tracker.reconsider()

    def explain(self) -> Finding:
        assert self.history
        if (seen := self.seen()) is None:
            return Agrees()
        if finding := self.table.explain(self.history, seen, self.choices.game is None):
            return finding
        history, leaders = self.history, self.leaders(seen)
        if history.is_upset:
            return being_put_back(leaders.game) or leaders.finding()
        upset = None if history.awaiting or history.finished else swept_off(leaders)
        return upset or leaders.finding()

    def leaders(self, seen: Observation) -> Leaders:
        assert self.history
        self._tracker = self._tracker or BeamTracker(self.table, self.history, seen)
        leaders = self._tracker.leaders(seen)
        if leaders.is_lost:
            # The players may have gone back to the last move that was told.
            fresh = BeamTracker(self.table, self.history, seen)
            rivals = fresh.leaders(seen)
            if not (rivals.is_lost or rivals.accuses) and rivals.fits_better_than(leaders):
                self._tracker = fresh
        return self._tracker.leaders(seen)

    def settle(self, but: Iterable[Cell] = (), *, moved: bool = False) -> None:
        if self.sight:
            placement = (self.history and self.history.placement) or Placement()
            self.sight = self.sight.settled([*map(placement.to_camera, but)], moved=moved)

    def commit(self) -> None:
        """A verdict has been given on the latest reach."""
        if self._tracker:
            self._tracker.settle()

    def reopen(self, cells: Iterable[Cell]) -> None:
        """These cells are no longer explained, as the move that changed them has been undone."""
        if self.sight and self.history and (placement := self.history.placement):
            self.sight = self.sight.reopened(frozenset(map(placement.to_camera, cells)))

    def locate(self, history: GameHistory, sight: Observation, *, again: bool = False) -> bool:
        fitting, was = self.table.locate(history, sight), history.placement
        if not fitting or was is None:
            # With nothing played there is nothing to match, and nothing to lose.
            return not (again or sight.board.spare or any(step.cells for step in history.steps))

        def turned(placement: Placement) -> tuple[bool, float]:
            old = self._north + QUARTER_TURN * was.turns
            return placement != was, apart(old, sight.board.north + QUARTER_TURN * placement.turns)

        placement = min(fitting, key=turned)
        if again and isinstance(self.table.explain(history, sight.placed(placement), False), Gone):
            return False
        if placement != was or again:
            self.say(Learnt(placement=placement))
        return True

    def take_back(self, *, lifted: bool = False, revised: bool = False) -> set[Cell]:
        """The latest move that a player made, with what was inferred around it. Gives its cells."""
        assert self.history
        steps = self.history.steps
        first, last = last_move(steps, partial(self.table.automatic, self.history), on_table=lifted)
        cause, cells = steps[last].cause, {cell for step in steps[first:] for cell in step.cells}
        took = TookBack(steps[first].before.to_move, CORRECTION, len(steps) - first)
        if isinstance(cause, Moved):
            took = replace(took, move=cause.move, deed=cause.deed, by=cause.player)
        self.reopen(cells)
        self.say(replace(took, lifted=lifted, revised=revised))
        return cells
