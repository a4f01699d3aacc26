"""What the players' commands do."""

from __future__ import annotations

import re
from dataclasses import replace

from referee.commands import Accept, Command, Correct, Declare, EndGame, Name, NewGame, Undo
from referee.following.decisions import Decider
from referee.following.findings import (
    Agrees,
    Choices,
    FoulSeen,
    Plays,
    Revised,
    Unclear,
    Unexplained,
)
from referee.following.registry import setups
from referee.games import opening
from referee.history import GameHistory, after, judged, moved
from referee.notation import CELL, parse_cell, tidy
from referee.pieces import Cell
from referee.rules import End, InvalidMoveError, Move, RefereeError, SetupError
from referee.verdicts import Corrected, Fouled, Learnt, Named, Restored, Started


def chosen(choices: Choices, new: NewGame) -> Choices:
    """Raises SetupError."""
    choices = replace(
        choices,
        game=choices.game if new.game is None else new.game,
        players=choices.players if new.players is None else new.players,
        rules=choices.rules if new.rules is None else new.rules,
    )
    setups(choices)
    return choices


def check(decider: Decider, command: Command) -> None:
    """Raises RefereeError for a command that cannot be carried out, before anything changes."""
    if isinstance(command, NewGame):
        chosen(decider.choices, command)
    elif decider.ledger and isinstance(command, Correct):
        after(decider.ledger.position, _correction(command))
    elif isinstance(command, Declare) and command.move:
        if decider.ledger is None:
            raise InvalidMoveError("no game has begun: make the first move on the table")
        decider.ledger.position.move(command.move)


def obey(decider: Decider, command: Command, time: float) -> None:
    if isinstance(command, NewGame):
        decider.choices = chosen(decider.choices, command)
        decider.forget_game()
        decider.settle()
        decider.notice("new-game")
        return
    if isinstance(command, Name):
        decider.choices = replace(decider.choices, names=command.names)
        if decider.ledger and not (decider.ledger.finished or decider.ledger.cleared):
            decider.say(Named(command.names))
        return
    if isinstance(command, Accept) and decider.lost:
        if not (decider.sight and decider.begin(time, insist=True)):
            decider.notice("no-game")
        return
    if isinstance(command, Declare) and decider.ledger is None:
        _start_unseen(decider)
    if (ledger := decider.ledger) is None:
        decider.notice("no-game")
        return
    match command:
        case Undo():
            _undo(decider, ledger)
        case Declare(text):
            _declare(decider, ledger, ledger.position.move(text or decider.table.unseen_move))
        case EndGame():
            _declare(decider, ledger, End())
        case Correct():
            _correct(decider, _correction(command))
        case Accept():
            _accept(decider, ledger)


def _start_unseen(decider: Decider) -> None:
    """A game can open with a draw, before any tile shows which game it is."""
    for setup in setups(decider.choices):
        try:
            opening(setup)
        except SetupError:
            continue
        decider.say(Started(setup))
        return


def _undo(decider: Decider, ledger: GameHistory) -> None:
    if not ledger.steps:
        decider.notice("nothing-to-undo")
        return
    steps = list(ledger.steps)
    decider.take_back(lifted=False)
    cells = {cell for step in steps[len(ledger.steps) :] for cell in step.cause.cells}
    if cells and not isinstance(decider.explain(), Agrees):
        decider.notice("match-table", cells)


def _declare(decider: Decider, ledger: GameHistory, move: Move) -> None:
    verdict = judged(ledger.position, move)
    if isinstance(verdict, Fouled):
        decider.say(replace(verdict, declared=True))
        return
    decider.say(verdict, *ledger.owed())
    _overrule(decider, verdict.deed.cells)


def _correction(command: Correct) -> Corrected:
    name = tidy(command.name)
    cells = (parse_cell(name),) if re.fullmatch(CELL, name) else ()
    return Corrected({name: tidy(command.value)}, cells)


def _correct(decider: Decider, correction: Corrected) -> None:
    decider.say(correction)
    _overrule(decider, correction.cells)


def _overrule(decider: Decider, cells: tuple[Cell, ...]) -> None:
    """The players' word on these cells stands until the camera reads something new there."""
    if cells and decider.sight and decider.ledger and decider.ledger.placement:
        now = decider.sight.now.placed(decider.ledger.placement)
        decider.say(Learnt(misread={cell: now.signature(cell) for cell in cells}))


def _accept(decider: Decider, ledger: GameHistory) -> None:
    if offer := decider.table.offer(ledger):
        decider.say(offer if isinstance(offer, Learnt) else moved(ledger.position, offer))
        return
    steps, called = len(ledger.steps), ledger.foul
    if called:
        _force(decider, ledger, called)
    finding = decider.explain()
    if isinstance(finding, Plays) and not finding.unexplained:
        decider.play(ledger, finding)
    elif not isinstance(finding, Agrees | Revised):
        _adopt(decider, ledger)
    if ledger.foul:
        decider.say(Restored())
    elif ledger.asked or ledger.awaiting:
        decider.notice("table-matches")
    elif len(ledger.steps) == steps:
        decider.notice("nothing-to-accept")


def _force(decider: Decider, ledger: GameHistory, called: Fouled) -> None:
    try:
        move = ledger.position.move(called.move)
    except RefereeError:
        return  # a disturbed cell is not a move
    if ledger.position.can_force(move):
        decider.say(replace(moved(ledger.position, move), forced=True), *ledger.owed())


def _adopt(decider: Decider, ledger: GameHistory) -> None:
    if (seen := decider.seen()) is None:
        return
    facts = decider.table.adopt(ledger.position, seen.blind_to(ledger.loose))
    if facts and not ledger.position.result:
        named = tuple(parse_cell(name) for name in facts if re.fullmatch(CELL, name))
        decider.say(Corrected(facts, named))
    # Whatever still differs has no place in the game, and is not to be raised again.
    match decider.explain():
        case FoulSeen(foul=foul):
            _overrule(decider, foul.cells[:1])
        case Unexplained(cells):
            _overrule(decider, tuple(sorted(cells)))
        case Unclear(news):
            _overrule(decider, news.cells)
    decider.settle(moved=True)
