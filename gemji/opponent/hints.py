"""Hints for the player whose turn it is. They bind nobody, and are not logged."""

from gemji.opponent.seat import Response, cannot_see, in_words, is_referees_turn
from gemji.opponent.worker import Limit, Thinker
from gemji.wording import opponent
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement
from gemji.wording.games import WORDINGS
from gemji.wording.viewpoint import Viewpoint
from referee.following import Follower
from referee.history import GameHistory
from referee.opponent import Advice, Level, Unsure, adviser_for
from referee.pieces import Cell


class Hints:
    def __init__(self, follower: Follower, limit: Limit) -> None:
        self._follower = follower
        self._thinker = Thinker(limit)
        self._advice: Advice | None = None
        self._given = 0

    def close(self) -> None:
        self._thinker.turn_to(None)

    def path(self) -> tuple[Cell, ...]:
        """Of the move that was suggested, until the position changes."""
        self._follow()
        return self._advice.path if self._advice else ()

    def step(self) -> Response:
        """Gives the hint that was asked for, once it has been thought out."""
        history, answer = self._follow(), self._thinker.answer()
        if not (history and answer):
            return ()
        if isinstance(answer, Unsure):
            return cannot_see(history, answer)
        self._advice = answer
        return self.give(history)

    def give(self, history: GameHistory) -> Announcement:
        position = history.position
        adviser, words = adviser_for(position.setup.game), WORDINGS[position.setup.game]
        if history.chosen:
            return in_words(history, history.chosen)
        if not (self._follow() and adviser.has_hints):
            return tell(opponent.NO_HINT)
        view, seat = position.view(), self._follower.seat(position.to_move)
        if adviser.fits:
            self._given += 1
            facing = Viewpoint(seat, view.extent)
            return opponent.what_fits(words, adviser.fits(position), facing, self._given - 1)
        if self._advice:
            return opponent.directions(words, self._advice, view, seat)
        self._thinker.begin(history, Level.HARD)
        return tell(opponent.THINKING)

    def _follow(self) -> GameHistory | None:
        """The game, if it waits for a person's move. What was said of another position goes."""
        history = self._follower.history if self._follower.in_step else None
        history = None if history and is_referees_turn(history) else history
        if self._thinker.turn_to(history.position if history else None):
            self._advice, self._given = None, 0
        return history
