"""What the players' commands do."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace

from referee.commands import (
    Accept,
    Answer,
    Command,
    Correct,
    Declare,
    EndGame,
    Name,
    NewGame,
    Reply,
    Undo,
)
from referee.following.decisions import Decider
from referee.following.findings import Agrees, FoulSeen, Plays, Revised, Unclear, Unexplained
from referee.following.interface import Choices
from referee.following.registry import TABLES, setups
from referee.following.state import FollowState
from referee.games import opening
from referee.history import GameHistory, after, judged, moved
from referee.notation import CELL, parse_cell, tidy
from referee.pieces import Cell
from referee.rules import End, InvalidMoveError, Move, RefereeError, SetupError
from referee.verdicts import (
    Corrected,
    Fouled,
    Learnt,
    Moved,
    Named,
    NoticeKind,
    Question,
    RefusedMoveError,
    Restored,
    Started,
    TookBack,
)


class Commands:
    def __init__(self, state: FollowState, decider: Decider) -> None:
        self._state, self._decider = state, decider

    @property
    def replies(self) -> tuple[Reply, ...]:
        state, history = self._state, self._state.history
        if history is None or history.cleared:
            return ()
        replies = [Reply.YES, Reply.NO] if history.question else []
        if history.finished and state.table.recount(history.position):
            replies.append(Reply.TILES_LEFT)
        elif history.foul:
            misread = [Reply.MISREAD] if state.table.appearance else []
            replies += [Reply.LEGAL, *misread, Reply.TAKEN_BACK]
        return tuple(replies)

    def offer(self, history: GameHistory) -> Learnt | Moved | None:
        """What Accept agrees to, where that is not the table."""
        if history.position.deadlocked and not history.foul:
            return moved(history.position, End())
        return self._state.table.offer(history)

    def check(self, command: Command) -> None:
        """Raises RefereeError for a command that cannot be carried out, before anything changes."""
        history = self._state.history
        match command:
            case NewGame():
                self._chosen(command)
            case Answer(reply) if reply not in self.replies:
                raise RefereeError("nothing that was asked takes that answer")
            case Correct() if history:
                after(history.position, _correction(command))
            case Declare(text) if text and history is None:
                raise InvalidMoveError("no game has begun: make the first move on the table")
            case Declare() | EndGame() if history:
                verdict = judged(history.position, self._declared(history, command))
                if isinstance(verdict, Fouled):
                    raise RefusedMoveError(replace(verdict, declared=True))

    def _chosen(self, new: NewGame) -> Choices:
        """Raises SetupError. Choices add up until a game begins, and end with that game."""
        state = self._state
        choices = state.standing if state.history else state.choices
        choices = replace(
            choices,
            game=choices.game if new.game is None else new.game,
            players=choices.players if new.players is None else new.players,
            rules=choices.rules if new.rules is None else new.rules,
        )
        setups(choices)
        return choices

    def recall(self, command: Command) -> None:
        """What a command does beyond the game in hand. A log's are recalled on resuming."""
        state = self._state
        if isinstance(command, NewGame):
            # One from a log may not go with what has been chosen for this run.
            with contextlib.suppress(SetupError):
                state.choices = self._chosen(command)
            self._decider.forget_game()
        elif isinstance(command, Name):
            state.standing = replace(state.standing, names=command.names)
            state.choices = replace(state.choices, names=command.names)
            if state.history is None or state.history.is_over:
                state.last_game = None

    def obey(self, command: Command, time: float) -> None:
        state = self._state
        self.recall(command)
        if isinstance(command, NewGame):
            state.settle()
            state.notice(NoticeKind.NEW_GAME)
        elif isinstance(command, Name):
            if state.history and not state.history.is_over:
                state.say(Named(command.names))
        elif isinstance(command, Accept) and state.lost:
            if not (state.sight and self._decider.begin(time, insist=True)):
                state.notice(NoticeKind.NO_GAME)
        elif history := state.history or (isinstance(command, Declare) and self._start_unseen()):
            self._in_game(history, command)
            state.start_afresh()
        else:
            state.notice(NoticeKind.NO_GAME)

    def _in_game(self, history: GameHistory, command: Command) -> None:
        match command:
            case Undo():
                self._undo(history)
            case Declare() | EndGame():
                self._count(history, self._declared(history, command))
            case Correct():
                self._correct(history, command)
            case Accept() if history.question:
                self._answer(history, Reply.YES)
            case Accept():
                self._accept(history)
            case Answer(reply):
                self._answer(history, reply)

    def _start_unseen(self) -> GameHistory | None:
        """A game can open with a draw, before any tile shows which game it is."""
        for setup in setups(self._state.choices):
            with contextlib.suppress(SetupError):
                position = opening(setup)
                if not position.foul(position.move(TABLES[setup.game].unseen_move)):
                    self._state.start(Started(setup))
                    break
        return self._state.history

    def _declared(self, history: GameHistory, command: Declare | EndGame) -> Move:
        if isinstance(command, EndGame):
            return End()
        move: Move = history.position.move(command.move or self._state.table.unseen_move)
        return move

    def _undo(self, history: GameHistory) -> None:
        state = self._state
        if foul := history.foul:
            state.say(TookBack(foul.player, foul.move, 0, by=foul.by))
            cells = set(foul.foul.cells[:1])
        elif history.steps:
            cells = state.take_back()
        else:
            state.notice(NoticeKind.NOTHING_TO_UNDO)
            return
        state.start_afresh()
        if cells and not isinstance(state.explain(), Agrees):
            state.notice(NoticeKind.MATCH_TABLE, cells)

    def _count(self, history: GameHistory, move: Move, also: tuple[Cell, ...] = ()) -> None:
        """A move at the players' word, legal or not. `also` are cells where it was misread."""
        forced = isinstance(judged(history.position, move), Fouled)
        self._state.say(replace(moved(history.position, move), forced=forced), *history.owed())
        self._overrule((*move.deed.cells, *also))

    def _correct(self, history: GameHistory, command: Correct) -> None:
        correction = _correction(command)
        if history.foul and (move := self._meant(history, history.foul, correction)):
            self._count(history, move, history.foul.foul.cells[:1])
        else:
            self._state.say(correction)
            self._overrule(correction.cells)

    def _meant(self, history: GameHistory, foul: Fouled, correction: Corrected) -> Move | None:
        """The move that a correction of a disputed foul says was really made."""
        position, disputed = history.position, set(foul.foul.cells)
        squares = after(position, correction).view().squares
        moves: list[Move] = []
        with contextlib.suppress(InvalidMoveError):
            moves += [position.move(" ".join(fact)) for fact in correction.facts.items()]
        if not moves and self._state.table.appearance:
            moves += position.legal_moves()
        for move in moves:
            there = not disputed.isdisjoint(move.deed.cells) and position.can_force(move)
            if there and position.play_unchecked(move).view().squares == squares:
                return move
        return None

    def _overrule(self, cells: tuple[Cell, ...]) -> None:
        """The players' word on these cells stands until the camera reads something new there."""
        sight, history = self._state.sight, self._state.history
        if cells and sight and history and history.placement:
            now = sight.now.placed(history.placement)
            self._state.say(Learnt(misread={cell: now.signature(cell) for cell in cells}))

    def _answer(self, history: GameHistory, reply: Reply) -> None:
        state, foul, question = self._state, history.foul, history.question
        match reply:
            case Reply.TILES_LEFT if correction := state.table.recount(history.position):
                state.say(correction)
            case Reply.LEGAL:
                self._accept(history)
            case Reply.MISREAD if foul and (move := self._nearest_legal(foul)):
                self._count(history, move, foul.foul.cells[:1])
            case Reply.MISREAD | Reply.TAKEN_BACK if foul:
                called = _move_in(history, foul.move)
                self._overrule(called.deed.cells if called else foul.foul.cells)
                state.say(Restored())
            case Reply.YES if question and question.kind == Question.CHANGED_MIND:
                state.take_back(lifted=True)
                state.start_afresh()
                if isinstance(finding := state.explain(), Plays):
                    self._decider.play(history, finding)
            case Reply.NO if question and question.kind == Question.WHOSE_MOVE:
                self._undo(history)
            case Reply.NO if question and question.kind != Question.CHANGED_MIND:
                self._deny_unseen(history)
            case _:
                state.notice(NoticeKind.ANSWERED)

    def _nearest_legal(self, foul: Fouled) -> Move | None:
        history, seen = self._state.history, self._state.seen()
        called = history and _move_in(history, foul.move)
        return (
            self._state.leaders(seen).nearest_legal(called.deed.cells) if seen and called else None
        )

    def _deny_unseen(self, history: GameHistory) -> None:
        """Nobody drew, so the move that followed was made by the player whose turn it was."""
        state = self._state
        first = next(i for i, step in reversed([*enumerate(history.steps)]) if step.inferred)
        later = [step.cause for step in history.steps[first:] if not step.inferred]
        while len(history.steps) > first:
            state.take_back(revised=True)
        for cause in later[:1]:
            assert isinstance(cause, Moved)
            state.say(judged(history.position, history.position.move(cause.move)))
        if not history.foul:
            state.say(*history.owed())
            state.notice(NoticeKind.ANSWERED)

    def _accept(self, history: GameHistory) -> None:
        state = self._state
        if offer := self.offer(history):
            state.say(offer)
            return
        steps = len(history.steps)
        called = history.foul and _move_in(history, history.foul.move)
        if called and history.position.can_force(called):
            state.say(replace(moved(history.position, called), forced=True), *history.owed())
            state.start_afresh()
        finding = state.explain()
        if isinstance(finding, Plays) and not finding.unexplained:
            self._decider.play(history, replace(finding, then=()))
        elif not isinstance(finding, Agrees | Revised):
            self._adopt(history)
        if history.foul:
            state.say(Restored())
        elif history.asked or history.awaiting:
            state.notice(NoticeKind.TABLE_MATCHES)
        elif len(history.steps) == steps:
            state.notice(NoticeKind.NOTHING_TO_ACCEPT)

    def _adopt(self, history: GameHistory) -> None:
        state = self._state
        if (seen := state.seen()) is None:
            return
        facts = state.table.adopt(history.position, seen.blind_to(history.loose))
        if facts and not history.position.result:
            named = tuple(parse_cell(name) for name in facts if re.fullmatch(CELL, name))
            state.say(Corrected(facts, named))
        # Whatever still differs has no place in the game, and is not to be raised again.
        state.start_afresh()
        match state.explain():
            case FoulSeen(foul=foul):
                self._overrule(foul.cells[:1])
            case Unexplained(cells):
                self._overrule(tuple(sorted(cells)))
            case Unclear(news):
                self._overrule(news.cells)
        state.settle(moved=True)


def _correction(command: Correct) -> Corrected:
    name = tidy(command.name)
    cells = (parse_cell(name),) if re.fullmatch(CELL, name) else ()
    return Corrected({name: tidy(command.value)}, cells)


def _move_in(history: GameHistory, text: str) -> Move | None:
    """None for a cell that was disturbed, which is not a move."""
    try:
        move: Move = history.position.move(text)
    except RefereeError:
        return None
    return move
