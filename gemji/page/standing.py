"""How things stand, as notes with their own buttons. Each lasts as long as its cause."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from gemji.config.settings import Speech
from gemji.live.snapshot import NextStep, Snapshot
from gemji.page.buttons import Button
from gemji.page.shared_state import Now
from gemji.wording import announce, obstacles
from gemji.wording.announcements import Announcement
from gemji.wording.games import WORDINGS
from gemji.wording.written import result_words, with_names
from referee.commands import Reply
from referee.games import GAMES
from referee.notation import cell_name
from referee.rules import Setup
from referee.verdicts import Fouled, Notice, Verdict
from referee.view import View, name_of

REPLY_LABELS = {
    Reply.YES: "Yes",
    Reply.NO: "No",
    Reply.TAKEN_BACK: "I took it back",
    Reply.MISREAD: "You misread it",
    Reply.LEGAL: "It is legal",
    Reply.TILES_LEFT: "I still have tiles",
}
TO_SET_UP = Button("Set-up", link="set-up")


class NoteKind(StrEnum):
    CALM = "calm"
    WAITING = "waiting"
    QUESTION = "question"
    FOUL = "foul"
    TROUBLE = "trouble"
    WON = "won"


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    headline: str
    detail: str = ""
    buttons: tuple[Button, ...] = ()
    kicker: str = ""
    """A word or two above the headline."""


def notes(now: Now) -> list[Note]:
    """The most pressing first. There is always one."""
    snapshot = now.snapshot
    found = [*_hindrances(snapshot), *_disputes(snapshot), *_pause(snapshot)]
    return [*found, *_next_step(now), *_reminders(snapshot)]


def _hindrances(snapshot: Snapshot) -> Iterator[Note]:
    if snapshot.obstacle:
        told = snapshot.obstacle.told
        yield Note(NoteKind.TROUBLE, told.caption, told.sentence, (TO_SET_UP,), "Not refereeing")
    if (lesson := snapshot.lesson) and lesson.under_way:
        stop = Button("Stop", path="/set-up/lesson", body={"do": "stop"})
        take = Button("Take it now", path="/set-up/lesson", body={"do": "take"}, primary=True)
        buttons = (stop, take) if lesson.layout else ()
        yield Note(NoteKind.WAITING, "A lesson is under way", lesson.instruction, buttons)


def _disputes(snapshot: Snapshot) -> Iterator[Note]:
    if snapshot.foul:
        yield _foul(snapshot, snapshot.foul)
    if snapshot.question:
        # Aloud, the question goes on to say which button to press.
        asked = Announcement(announce.question(snapshot.question).phrases[:1]).sentence
        answers = _replies(snapshot, Reply.YES, Reply.NO)
        detail = "Playing on leaves things as they are."
        yield Note(
            NoteKind.QUESTION, with_names(asked, snapshot.names), detail, answers, "A question"
        )
    accept = (Button("Accept the table", "accept"),)
    if snapshot.played_on:
        detail = "Go back to the last good move, or play on from the table as it is."
        yield Note(NoteKind.QUESTION, "The table does not match the game", detail, accept)
    elif snapshot.must_match:
        detail = "Put the marked cells as they are drawn here."
        yield Note(NoteKind.WAITING, "Make the table match", detail, accept)


def _foul(snapshot: Snapshot, foul: Fouled) -> Note:
    answers = _replies(snapshot, Reply.TAKEN_BACK, Reply.MISREAD, Reply.LEGAL)
    at_fault = foul.foul.cells[:1]
    is_on_board = snapshot.view and at_fault and at_fault[0] in snapshot.view.squares
    if Reply.MISREAD not in snapshot.replies and is_on_board:
        # The referee has no second guess, so the player says what lies there.
        answers += (Button(REPLY_LABELS[Reply.MISREAD], corrects=cell_name(at_fault[0])),)
    caption, sentence = _in_words(snapshot, foul)
    return Note(NoteKind.FOUL, caption, sentence, answers, "Foul")


def _pause(snapshot: Snapshot) -> Iterator[Note]:
    if snapshot.next_step is NextStep.PLAY_ON:
        play_on = Button("Play on", "pause", primary=True)
        yield Note(NoteKind.WAITING, "Paused", "The referee is not judging.", (play_on,))


def _next_step(now: Now) -> Iterator[Note]:
    snapshot, view = now.snapshot, now.snapshot.view
    if view and view.result and now.game:
        yield _result(snapshot, view, now.game.position.setup)
    elif snapshot.chosen and snapshot.next_step is not NextStep.LESSON:
        _, directions = _in_words(snapshot, snapshot.chosen)
        yield Note(NoteKind.WAITING, "Make my move", directions, kicker="The referee's turn")
    elif snapshot.next_step is NextStep.SET_UP:
        yield _set_up(now)
    elif view and snapshot.next_step is NextStep.MOVE:
        if now.game and now.game.position.deadlocked:
            yield Note(
                NoteKind.QUESTION, "Nobody can move", buttons=(Button("End as a tie", "accept"),)
            )
        yield _turn(snapshot, view)


def _result(snapshot: Snapshot, view: View, setup: Setup) -> Note:
    again = {"game": setup.game, "players": setup.players, "rules": sorted(setup.rules)}
    if snapshot.solo and snapshot.solo.player:
        again["solo"] = snapshot.solo.level
    rematch = Button("Rematch", path="/new-game", body=again, primary=True)
    outcome = result_words(view.result.winner if view.result else None, snapshot.names)
    buttons = (*_replies(snapshot, Reply.TILES_LEFT), rematch)
    return Note(NoteKind.WON, f"{outcome}!", "Clear the table to play again.", buttons, "Game over")


def _set_up(now: Now) -> Note:
    snapshot, game = now.snapshot, now.snapshot.game
    if snapshot.swept_off:
        detail = "Lay its tiles as they are drawn here, in any order. Or begin another game."
        return Note(NoteKind.CALM, "Put the game back", detail, kicker="Not finished")
    news = snapshot.set_up_news
    advice = _in_words(snapshot, Notice(news))[1] if news else ""
    if game is None:
        steps = (f"{GAMES[name].title}: {words.first_step}" for name, words in WORDINGS.items())
        step, detail = "Begin any game", advice or "\n".join(steps)
        rules, kicker = Button("Learn a game", link="learn"), "No game yet"
    else:
        step, detail = WORDINGS[game].first_step.rstrip("."), advice
        rules, kicker = Button("How to play", link=f"learn/{game}"), GAMES[game].title
    left_over = now.left_over.squares.values() if now.left_over else ()
    if snapshot.watched == now.left_over and any(square.things for square in left_over):
        step, detail = "Clear the table", f"Then {step[0].lower()}{step[1:]}."
    return Note(NoteKind.CALM, step, detail, (rules,), kicker)


def _turn(snapshot: Snapshot, view: View) -> Note:
    if snapshot.solo and snapshot.solo.player == view.to_move:
        return Note(NoteKind.CALM, "The referee is thinking", kicker=view.title)
    facts = ", ".join(f"{fact.name} {fact.value}" for fact in view.facts[view.to_move - 1])
    name = name_of(view.to_move, snapshot.names)
    return Note(NoteKind.CALM, f"{name} to play", facts[:1].upper() + facts[1:], kicker=view.title)


def _reminders(snapshot: Snapshot) -> Iterator[Note]:
    if snapshot.not_saving:
        yield Note(NoteKind.TROUBLE, "Not saving", "The disk is full or failing. You can play on.")
    if snapshot.damaged:
        words = (obstacles.damage_in_words(each.kind).phrases[0] for each in snapshot.damaged)
        yield Note(NoteKind.WAITING, " ".join(words), buttons=(TO_SET_UP,))
    if (solo := snapshot.solo) and solo.player:
        yield Note(NoteKind.CALM, f"Solo, {solo.level}", f"The referee is Player {solo.player}.")


def _replies(snapshot: Snapshot, *wanted: Reply) -> tuple[Button, ...]:
    offered = (reply for reply in wanted if reply in snapshot.replies)
    return tuple(
        Button(REPLY_LABELS[each], path="/answer", body={"reply": each}) for each in offered
    )


def _in_words(snapshot: Snapshot, verdict: Verdict) -> tuple[str, str]:
    """Its caption and its sentence."""
    told = announce.announce([verdict], snapshot.game, snapshot.view, Speech.BRIEF)
    return with_names(told.caption, snapshot.names), with_names(told.sentence, snapshot.names)
