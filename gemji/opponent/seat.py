"""The referee in one of two seats: it chooses its moves, and the other player makes them."""

from collections.abc import Sequence

from gemji.config.settings import Settings, Speech
from gemji.controls.requests import Solo
from gemji.opponent.worker import Limit, Thinker
from gemji.wording import announce, opponent
from gemji.wording.announcements import Announcement
from gemji.wording.games import WORDINGS
from referee.commands import Declare
from referee.following import Follower
from referee.history import GameHistory
from referee.opponent import Advice, Level, Unsure, adviser_for
from referee.rules import News
from referee.verdicts import Chose, Notice, Seated, Verdict

MOVES_OF_A_REAL_GAME = 4

Response = Sequence[Verdict] | Announcement
"""Verdicts are to be logged and told; an announcement is only told."""


class Opponent:
    """The settings hold for every game, and what the players ask for holds for one."""

    def __init__(self, follower: Follower, settings: Settings, limit: Limit) -> None:
        self._follower = follower
        self._thinker = Thinker(limit)
        playing = settings.solo != "none"
        self._latest = Seated(settings.solo_player, Level(settings.solo if playing else "medium"))
        """The seat and the level for a request that names neither."""
        self._fixed = self._latest if playing else Seated(None)
        self._asked: Seated | None = None
        """For the game under way, or else for the next."""
        self._told: Chose | None = None
        self._game: GameHistory | None = None
        if (history := follower.history) and (history.steps or history.seated):
            # A resumed game keeps its seats, whatever the settings.
            self._game = history
            self._latest = history.seated or self._latest

    @property
    def seated(self) -> Seated | None:
        """In the game under way, or else in the next."""
        history = self._under_way
        seated = history.seated if history else self._asked or self._fixed
        return seated if seated and seated.player else None

    def close(self) -> None:
        self._thinker.turn_to(None)

    def step(self, seconds: float) -> Response:
        """For every frame. It costs next to nothing while there is nothing to do."""
        history = self._follower.history
        if history is not self._game:
            self._game, wanted = history, self._asked or self._fixed
            if history and wanted.player and can_play(history):
                return self._follower.enter(wanted, seconds)
        if history and self._spends_the_request(history):
            self._asked = None
        if history is None or not self._follower.in_step:
            self._told = None
            self._thinker.turn_to(None)
            return ()
        if self._thinker.turn_to(history.position):
            if is_referees_turn(history) and history.seated and not history.chosen:
                self._thinker.begin(history, history.seated.level)
            elif history.human == history.position.to_move:
                return self._prompt(history)
        if history.chosen:
            return self._remind(history, history.chosen)
        answer = self._thinker.answer()
        return self._conclude(history, answer, seconds) if answer else ()

    def next_level(self, seconds: float) -> Response:
        levels, history = list(Level), self._under_way
        now = history.seated if history else self._asked or self._fixed
        harder = levels[levels.index(now.level) + 1 :] if now and now.player else levels
        return self.play(Solo(harder[0]) if harder else None, seconds)

    def play(self, solo: Solo | None, seconds: float) -> Response:
        history, was = self._under_way, self._latest
        if solo and history and not can_play(history):
            return announce.tell(opponent.NO_OPPONENT)
        if solo:
            self._latest = Seated(solo.player or was.player, solo.level or was.level)
        self._asked = self._latest if solo else Seated(None)
        if not (history and can_play(history)):
            return opponent.seated(self._asked)
        self._game = history
        self._thinker.turn_to(None)
        return self._follower.enter(self._asked, seconds)

    @property
    def _under_way(self) -> GameHistory | None:
        history = self._follower.history
        return history if history and not (history.finished or history.cleared) else None

    def _spends_the_request(self, history: GameHistory) -> bool:
        """Not yet a game with no moves, nor the first tiles of what may still turn out a map."""
        if history is not self._under_way:
            return False
        return len(history.steps) > (0 if can_play(history) else MOVES_OF_A_REAL_GAME)

    def _prompt(self, history: GameHistory) -> Response:
        """Between two people, a pass shows when the other moves. Alone, both would wait."""
        position = history.position
        for move in position.legal_moves():
            if not move.deed.cells:
                words, seat = WORDINGS[position.setup.game], self._follower.seat(position.to_move)
                advice = Advice(str(move), move.deed)
                return opponent.directions(words, advice, position.view(), seat)
        return ()

    def _conclude(self, history: GameHistory, answer: Advice | Unsure, seconds: float) -> Response:
        if isinstance(answer, Unsure):
            return cannot_see(history, answer)
        if not answer.path:  # there is nothing to carry out
            return self._follower.command(Declare(answer.move), seconds)
        seat = self._follower.seat(history.human or 1)
        self._told = Chose(history.position.to_move, answer.move, answer.deed, answer.path, seat)
        return self._follower.enter(self._told, seconds)

    def _remind(self, history: GameHistory, chosen: Chose) -> Response:
        """After a foul, a pause or a restart, nobody remembers the move."""
        if chosen == self._told:
            return ()
        self._told = chosen
        return in_words(history, chosen)


def can_play(history: GameHistory) -> bool:
    return adviser_for(history.position.setup.game).can_play


def is_referees_turn(history: GameHistory) -> bool:
    return history.human not in (None, history.position.to_move) and can_play(history)


def cannot_see(history: GameHistory, unsure: Unsure) -> Announcement:
    return in_words(history, Notice(News("cannot-see", cells=unsure.cells)))


def in_words(history: GameHistory, verdict: Verdict) -> Announcement:
    return announce.announce([verdict], history.position.setup.game, history.view(), Speech.BRIEF)
