"""Why a request was not carried out, for whoever made it."""

from collections.abc import Sequence
from dataclasses import replace

from gemji.config.settings import Speech
from gemji.wording import common
from gemji.wording.announce import announce, tell
from gemji.wording.announcements import Announcement
from referee.rules import RefereeError
from referee.verdicts import Notice, NoticeKind, RefusedMoveError, Verdict

_REFUSING_NOTICES = (NoticeKind.NOTHING_TO_UNDO, NoticeKind.NOTHING_TO_ACCEPT, NoticeKind.NO_GAME)


def slip(error: RefusedMoveError, game: str | None) -> Announcement:
    return announce([replace(error.fouled, declared=True)], game, None, Speech.BRIEF)


def refusal_in_words(error: RefereeError, game: str | None) -> str:
    if isinstance(error, RefusedMoveError):
        return slip(error, game).sentence
    words = str(error).replace("`", "").rstrip(".")
    return f"{words[:1].upper()}{words[1:]}."


def refusal_among(verdicts: Sequence[Verdict]) -> str:
    """Empty if there is none."""
    for verdict in verdicts:
        if isinstance(verdict, Notice) and verdict.news.kind in _REFUSING_NOTICES:
            return tell(common.NOTICES[verdict.news.kind]).sentence
    return ""
