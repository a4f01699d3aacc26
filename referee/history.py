"""One game's state. Only verdicts change it, so a log of them always rebuilds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Protocol

from referee.commands import Name
from referee.events import EventError, from_event
from referee.games import opening
from referee.notation import quoted, tidy
from referee.pieces import Cell
from referee.rules import End, Foul, Move, News, Position, RefereeError
from referee.verdicts import (
    Asked,
    Chose,
    Commanded,
    Corrected,
    Finished,
    Fouled,
    Learnt,
    Moved,
    Named,
    Notice,
    NoticeKind,
    Restored,
    Seated,
    Started,
    TookBack,
    Verdict,
)
from referee.view import View


@dataclass(frozen=True)
class Step:
    cause: Moved | Corrected
    before: Position[Any]
    after: Position[Any]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.cause.cells

    @property
    def inferred(self) -> bool:
        return isinstance(self.cause, Moved) and self.cause.inferred


class AnyStep(Protocol):
    @property
    def before(self) -> Position[Any]: ...
    @property
    def cells(self) -> tuple[Cell, ...]: ...
    @property
    def inferred(self) -> bool: ...


def last_move(
    steps: Sequence[AnyStep], automatic: Callable[[Position[Any]], Move | None], on_table: bool
) -> tuple[int, int]:
    """The indices of the first step that goes with a player's latest move, and of that move.

    Draws and passes that were inferred around it go with it. `on_table` looks past any steps that
    left no mark there.
    """

    def unseen(index: int) -> bool:
        return steps[index].inferred and not steps[index].cells

    def made_for_them(index: int) -> bool:
        return unseen(index) and automatic(steps[index].before) is not None

    last = len(steps) - 1
    while last and (made_for_them(last) or (on_table and not steps[last].cells)):
        last -= 1
    first = last
    while first and unseen(first - 1) and not made_for_them(first - 1):
        first -= 1
    return first, last


def after(position: Position[Any], cause: Moved | Corrected) -> Position[Any]:
    """Raises RefereeError if the game cannot go on from there."""
    if isinstance(cause, Corrected):
        for name, value in cause.facts.items():
            position = position.amended(tidy(name), tidy(value))
        return position
    move = position.move(cause.move)
    if isinstance(move, End):
        return move.outcome(position)
    if not position.can_force(move):
        raise RefereeError(f"the move {quoted(cause.move)} cannot be made in this position")
    return position.play_unchecked(move)


def moved(position: Position[Any], move: Move) -> Moved:
    news = move.news if isinstance(move, End) else position.news(move)
    return Moved(position.to_move, str(move), move.deed, news)


def judged(position: Position[Any], move: Move) -> Moved | Fouled:
    return fouled(position, move) or moved(position, move)


def fouled(position: Position[Any], move: Move) -> Fouled | None:
    if isinstance(move, End):
        foul = Foul("game-over") if position.result else None
    else:
        foul = position.foul(move)
    return Fouled(position.to_move, str(move), foul) if foul else None


class GameHistory:
    def __init__(self, started: Started) -> None:
        """Raises SetupError."""
        self.opening = opening(started.setup)
        self.opening_view = self.opening.view()
        self.placement = started.placement
        self.started = started
        self.names = started.names
        """In the order of turns. As they were logged, so tidy them before they are shown."""
        self.name_seats = dict(zip(started.names, started.seats, strict=False))
        """Where these people sat in the game before, until somebody says who is who."""
        self.question: News | None = None
        """Asked, and neither answered nor played past."""
        self.steps: list[Step] = []
        self.foul: Fouled | None = None
        """Called, and not yet put right."""
        self.finished = False
        """The result has been given."""
        self.cleared = False
        self.asked = False
        """The referee has offered to accept the table, and will not nag."""
        self.awaiting = False
        """The table has yet to follow an undo, or to have its pieces back."""
        self._to_match: tuple[Cell, ...] = ()
        self._swept = False
        self.undone: set[str] = set()
        """The moves that may still lie there."""
        self.loose: frozenset[Cell] = frozenset()
        self.misread: dict[Cell, str] = {}
        self.unsure: frozenset[Cell] = frozenset()
        self.seated_from = 0
        """Arms before this step were seen from where the camera used to be."""
        self.faltered_at: int | None = None
        """How many steps had been made when the referee last found that it had lost the thread."""
        self.seated: Seated | None = None
        """The referee's own seat, in a solo game."""
        self.chosen: Chose | None = None
        """Its move, while that is yet to be made."""

    @property
    def position(self) -> Position[Any]:
        return self.steps[-1].after if self.steps else self.opening

    @property
    def moves(self) -> list[Moved]:
        return [step.cause for step in self.steps if isinstance(step.cause, Moved)]

    @property
    def must_match(self) -> tuple[Cell, ...]:
        return self._to_match if self.awaiting else ()

    @property
    def is_upset(self) -> bool:
        """Pieces were swept off, and have yet to come back."""
        return self.awaiting and self._swept

    @property
    def at_fault(self) -> Cell | None:
        return self.foul.foul.cells[0] if self.foul and self.foul.foul.cells else None

    @property
    def is_over(self) -> bool:
        return self.finished or self.cleared

    @property
    def human(self) -> int | None:
        """In a solo game, the player who moves for both."""
        return 3 - self.seated.player if self.seated and self.seated.player else None

    def view(self) -> View:
        last = next((move.deed.cells for move in reversed(self.moves) if move.deed.cells), ())
        marked = self.foul.foul.cells if self.foul else ()
        path = self.chosen.path if self.chosen else ()
        return replace(self.position.view(), last=last, marked=marked, path=path)

    def owed(self) -> list[Verdict]:
        """The result, if the game is over and that has not been said."""
        result = self.position.result
        return [Finished(result.winner)] if result and not self.finished else []

    def enter(self, verdict: Verdict) -> None:
        """Raises RefereeError, with nothing changed, if the verdict cannot follow."""
        match verdict:
            case Moved() | Corrected():
                self.steps.append(Step(verdict, self.position, after(self.position, verdict)))
                self.awaiting, self.undone = False, set()
                self.unsure = self.unsure.difference(verdict.cells)
                self._move_on()
            case TookBack():
                self._take_back(verdict)
            case Fouled(declared=False):
                self.foul, self.question = verdict, None
            case Restored():
                self.foul, self.asked, self.question = None, False, None
            case Asked(question):
                self.question = question
            case Commanded(Name()):
                self.name_seats = {}
            case Named(names):
                self.names = names
            case Finished():
                self.finished = self.position.result is not None
            case Learnt():
                self._learn(verdict)
            case Seated():
                self._seat(verdict)
            case Chose():
                self._choose(verdict)
            case Notice(news):
                self._note(news)

    def _seat(self, seated: Seated) -> None:
        if seated.player not in (None, 1, 2) or self.opening.setup.players != 2:
            raise RefereeError("the referee can only be one of two players")
        self.seated, self.chosen = seated if seated.player else None, None

    def _choose(self, chose: Chose) -> None:
        if not self._can_be_made(chose):
            raise RefereeError(f"the move {quoted(chose.move)} cannot be made in this position")
        self.chosen = chose

    def _can_be_made(self, chose: Chose) -> bool:
        move = self.position.move(chose.move)
        joined = all(b in dict(a.neighbours()).values() for a, b in pairwise(chose.path))
        as_told = move.deed == chose.deed and chose.path[:1] == move.deed.cells[:1] and joined
        return as_told and isinstance(judged(self.position, move), Moved)

    def _move_on(self) -> None:
        self.foul, self.asked, self.chosen = None, False, None
        self.question = None
        was = self.steps[-1].before.result if self.steps else None
        self.finished = self.finished and self.position.result is not None
        self.finished = self.finished and was == self.position.result

    def _take_back(self, verdict: TookBack) -> None:
        if verdict.steps == 0 and self.foul:
            self.undone.add(self.foul.move)
            self.foul, self.asked, self.question = None, False, None
            return
        if not 0 < verdict.steps <= len(self.steps):
            raise RefereeError("it takes back more moves than were made")
        causes = (step.cause for step in self.steps[-verdict.steps :])
        undone = {c.move for c in causes if isinstance(c, Moved) and c.deed != End().deed}
        del self.steps[-verdict.steps :]
        self.seated_from = min(self.seated_from, len(self.steps))
        if not (verdict.lifted or verdict.revised):
            self.undone |= undone
            self.misread = {}
        self._move_on()

    def _learn(self, learnt: Learnt) -> None:
        if learnt.setup:
            if learnt.setup.game != self.opening.setup.game:
                raise RefereeError("it changes the game in the middle")
            position = first = opening(learnt.setup)
            steps = []
            for step in self.steps:
                steps.append(Step(step.cause, position, position := after(position, step.cause)))
            self.opening, self.opening_view, self.steps = first, first.view(), steps
            if self.chosen and not self._can_be_made(self.chosen):
                self.chosen = None
        if learnt.placement:
            self.placement, self.seated_from, self.cleared = (
                learnt.placement,
                len(self.steps),
                False,
            )
        if learnt.loose is not None:
            self.loose = learnt.loose
        if learnt.unsure is not None:
            self.unsure = learnt.unsure
        self.misread = {c: text for c, text in {**self.misread, **learnt.misread}.items() if text}

    def _note(self, news: News) -> None:
        match news.kind:
            case NoticeKind.PLAYED_ON:
                self.asked, self.faltered_at = True, len(self.steps)
            case NoticeKind.REVISED | NoticeKind.JOINED:
                self.faltered_at = len(self.steps)
            case NoticeKind.ANSWERED:
                self.question = None
            case NoticeKind.MATCH_TABLE | NoticeKind.UPSET:
                self.awaiting, self._to_match = True, (*self.must_match, *news.cells)
                self._swept = news.kind == NoticeKind.UPSET
            case NoticeKind.TABLE_MATCHES:
                self.awaiting, self.asked, self.undone = False, False, set()
            case NoticeKind.CLEARED | NoticeKind.SETTING_UP:
                self.cleared, self.foul, self.chosen, self.question = True, None, None, None
                self.awaiting = self.awaiting and not self._swept


def replay(
    events: Iterable[Mapping[str, Any]],
    rejudge: Callable[[GameHistory, Verdict], Iterable[Verdict]] = lambda _, logged: [logged],
) -> Iterator[tuple[int, Verdict, GameHistory]]:
    """Each verdict of a log, with its event's index and the game just after it.

    The game is one object, which changes, until the next `game` line. `rejudge` gives the verdicts
    to enter in place of a logged one. Raises EventError.
    """
    history: GameHistory | None = None
    for index, event in enumerate(events):
        try:
            logged = from_event(event)
            if isinstance(logged, Started):
                history = GameHistory(logged)
                yield index, logged, history
            elif history and logged:
                for verdict in rejudge(history, logged):
                    history.enter(verdict)
                    yield index, verdict, history
            elif isinstance(logged, Moved | Fouled | TookBack | Corrected | Learnt):
                raise RefereeError("this event comes before any `game` line")
        except RefereeError as error:
            raise EventError(str(error), index) from error
