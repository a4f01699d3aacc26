"""Verdicts in words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from gemji.config.settings import Speech
from gemji.wording import common, opponent
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.blanks import (
    Blanks,
    cell_blanks,
    count_blanks,
    place_words,
    side_words,
    strokes_words,
)
from gemji.wording.catalogue import all_phrases as all_phrases
from gemji.wording.clock import LOSSES
from gemji.wording.games import WORDINGS
from gemji.wording.lines import Line
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.commands import NewGame
from referee.pieces import Cell, Sides
from referee.rules import News
from referee.verdicts import (
    CORRECTION,
    WRONG_PLACE,
    Asked,
    Chose,
    Commanded,
    Corrected,
    Finished,
    Fouled,
    Moved,
    Notice,
    NoticeKind,
    Question,
    Restored,
    Seated,
    Started,
    TookBack,
    Verdict,
)
from referee.view import View

_TONES_BY_WEIGHT = (None, Tone.NOTICE, Tone.LEGAL, Tone.FOUL, Tone.WIN)


def tell(
    line: Line,
    tone: Tone | None = Tone.NOTICE,
    *,
    player: int | None = None,
    number: int | None = None,
    vital: bool = False,
) -> Announcement:
    blanks = {"player": str(player or ""), **count_blanks(number)}
    return Announcement(line.said(blanks), tone, line.shown(blanks), vital=vital, idle=line.idle)


def explain(game: str | None) -> Announcement:
    """A game's set-up and rules; with none chosen, how to set up each."""
    if game is None:
        return joined(tell(wording.set_up, None) for wording in WORDINGS.values())
    return joined(tell(line, None) for line in (WORDINGS[game].set_up, WORDINGS[game].rules))


def announce(
    verdicts: Sequence[Verdict],
    game: str | None,
    view: View | None,
    speech: Speech,
    facing: Viewpoint = AS_LOGGED,
) -> Announcement:
    """One moment's verdicts as one announcement, so that none cuts another short."""
    verdicts = _worth_saying(verdicts)
    parts = [part for each in verdicts for part in _parts(each, game, view, speech, facing)]
    turn_passed = any(isinstance(each, Moved | Restored) for each in verdicts)
    asked = any(isinstance(each, Asked) for each in verdicts)
    waiting = view and not (view.result or view.marked or asked)
    if speech is Speech.FULL and turn_passed and view and waiting:
        parts.append(tell(common.TO_PLAY, None, player=view.to_move))
    return joined(parts)


def _worth_saying(verdicts: Sequence[Verdict]) -> Sequence[Verdict]:
    """A revision or a joining speaks for the moves before it, and a question for its guess."""
    for index, verdict in reversed(list(enumerate(verdicts))):
        if isinstance(verdict, Notice) and verdict.news.kind == NoticeKind.REVISED:
            kept = [
                each for each in verdicts[:index] if isinstance(each, Started | Notice | Finished)
            ]
            verdicts = [*kept, *verdicts[index:]]
            break
    if any(isinstance(each, Notice) and each.news.kind == NoticeKind.JOINED for each in verdicts):
        verdicts = [each for each in verdicts if not isinstance(each, Moved)]
    guessed = [
        each.question.player
        for each in verdicts
        if isinstance(each, Asked) and each.question.kind == Question.DREW
    ]
    return [
        each
        for each in verdicts
        if not (isinstance(each, Moved) and each.inferred and each.player in guessed)
    ]


def question(asked: News) -> Announcement:
    told = tell(common.QUESTIONS.get(asked.kind, common.NOTHING), player=asked.player, vital=True)
    return replace(told, cells=asked.cells)


def joined(announcements: Iterable[Announcement]) -> Announcement:
    parts = list(announcements)
    tone = max((part.tone for part in parts), key=_TONES_BY_WEIGHT.index, default=None)
    weightiest_last = sorted(parts, key=lambda part: part.tone in (Tone.FOUL, Tone.WIN))
    shown = next((part for part in reversed(weightiest_last) if part.caption), Announcement())
    return Announcement(
        tuple(phrase for part in parts for phrase in part.phrases),
        tone,
        shown.caption,
        tuple(cell for part in parts for cell in part.cells),
        any(part.vital for part in parts),
        bool(parts) and all(part.patient for part in parts),
        shown.idle,
    )


@lru_cache(maxsize=1024)
def reason(foul: Fouled, game: str) -> str:
    """Why a move is illegal, for a written record."""
    phrases = _foul_line(foul, game).said(count_blanks(foul.foul.number), with_cure=False)
    return Announcement(phrases).sentence


def _parts(
    verdict: Verdict, game: str | None, view: View | None, speech: Speech, facing: Viewpoint
) -> Iterator[Announcement]:
    match verdict:
        case Started(news=news) if game:
            yield _chat(tell(WORDINGS[game].opening), speech)
            yield from (_chat(_news(each, game, view), speech) for each in news)
        case Moved() if game:
            yield from _move(verdict, game, speech, facing)
            yield from (_chat(_news(each, game, view), speech) for each in verdict.news)
        case Fouled() if game:
            yield _foul(verdict, game, view, speech, facing)
        case Restored():
            yield _chat(tell(common.RESTORED), speech)
        case Asked(asked):
            yield question(asked)
        case Finished(winner, counted):
            yield tell(common.WON if winner else common.TIED, Tone.WIN, player=winner, vital=True)
            if counted:
                yield tell(common.COUNTED, None)
        case TookBack(revised=False):
            yield tell(_undone(verdict, game), player=verdict.by, vital=True)
            yield tell(common.TO_PLAY, None, player=verdict.player)
        case Corrected():
            yield tell(common.CORRECTED)
        case Commanded(NewGame(players=players)):
            yield tell(common.PLAYERS, number=players)
        case Seated():
            yield opponent.seated(verdict)
        case Chose() if game and view:
            yield opponent.my_move(WORDINGS[game], verdict, view)
        case Notice(news, shown) if shown in WORDINGS:
            recognised = tell(WORDINGS[shown].recognised, vital=True)
            yield recognised
            yield replace(_news(news, game, view), caption=recognised.caption)
            yield tell(common.CHOOSE_AGAIN)
        case Notice(news) if news.kind == NoticeKind.REVISED:
            yield _revision(news, view)
        case Notice(news):
            yield _news(news, game, view)


def _revision(news: News, view: View | None) -> Announcement:
    """One that names nobody has only withdrawn a foul."""
    line = common.NOTICES[news.kind] if news.player else common.NO_FOUL
    to_play = None if view and view.result else news.player
    return replace(tell(line, player=to_play, vital=True), cells=news.cells)


def _undone(took_back: TookBack, game: str | None) -> Line:
    if not took_back.steps:
        return common.FOUL_TAKEN_BACK
    if took_back.move == CORRECTION:
        return common.CORRECTION_TAKEN_BACK
    if game and took_back.deed and took_back.by:
        return WORDINGS[game].undone.get(took_back.deed.kind, common.TOOK_BACK)
    return common.TOOK_BACK


def _chat(announcement: Announcement, speech: Speech) -> Announcement:
    """Words that an owner who wants only tones can do without."""
    return replace(announcement, phrases=()) if speech is Speech.TONES else announcement


def _move(moved: Moved, game: str, speech: Speech, facing: Viewpoint) -> Iterator[Announcement]:
    if moved.forced:
        yield tell(common.FORCED)
    line = WORDINGS[game].deeds.get(moved.deed.kind, common.NOTHING)
    blanks = {
        "player": str(moved.player),
        "strokes": strokes_words(moved.deed.strokes, facing),
    }
    blanks |= cell_blanks(moved.deed.cells, facing)
    # A move that leaves no mark on the table is said, so that a wrong guess gets noticed.
    unseen = not moved.deed.cells and (moved.inferred or speech is Speech.BRIEF)
    phrases = line.said(blanks) if unseen or speech is Speech.FULL else ()
    yield Announcement(phrases, Tone.LEGAL, line.shown(blanks), vital=moved.inferred)


def _foul(
    fouled: Fouled, game: str, view: View | None, speech: Speech, facing: Viewpoint
) -> Announcement:
    foul, line = fouled.foul, _foul_line(fouled, game)
    blanks = {"side": side_words(foul.sides, fouled.seat), **count_blanks(foul.number)}
    blanks |= _place(foul.cells, view, fouled.seat)
    phrases = common.ADDRESS.said({"player": str(fouled.by or "")})
    phrases += line.said(blanks, with_cure=not fouled.declared)
    if fouled.declared:
        return Announcement(phrases, Tone.FOUL, common.REFUSED.caption, vital=True)
    if speech is Speech.FULL:
        phrases += common.WHERE.said(cell_blanks(foul.cells, facing))
    return Announcement(phrases, Tone.FOUL, line.shown(blanks), foul.cells, vital=True)


def _foul_line(fouled: Fouled, game: str) -> Line:
    if fouled.foul.rule == WRONG_PLACE:
        return opponent.WRONG_PLACE
    return WORDINGS[game].fouls.get((fouled.foul.rule, fouled.foul.reason), common.OTHER_FOUL)


def _news(news: News, game: str | None, view: View | None) -> Announcement:
    # Advice on setting up comes before any game has begun.
    wordings = [*([WORDINGS[game]] if game else []), *WORDINGS.values()]
    lines = (common.NOTICES, LOSSES, *(wording.news for wording in wordings))
    line = next((each[news.kind] for each in lines if news.kind in each), common.NOTHING)
    blanks = {"player": str(news.player or ""), **count_blanks(news.number)}
    blanks |= _place(news.cells, view, None)
    return Announcement(
        line.said(blanks), Tone.NOTICE, line.shown(blanks), news.cells, idle=line.idle
    )


def _place(cells: tuple[Cell, ...], view: View | None, seat: Sides | None) -> Blanks:
    return {"place": place_words(cells[0], view.extent, seat) if cells and view else None}
