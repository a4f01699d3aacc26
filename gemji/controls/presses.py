"""What a button means, since most have several meanings."""

import math

from gemji.controls.buttons import Press
from gemji.controls.requests import Action, PlayerRequest, Read, objection
from referee.commands import Accept, Answer, Declare, NewGame, Repeat, Reply
from referee.following import Follower
from referee.games import GAMES

ADD_PLAYER_SECONDS = 10.0

PRESSES: dict[Press, PlayerRequest] = {
    Press.DRAW: Action.DRAW_OR_ACCEPT,
    Press.UNDO: Action.UNDO_OR_NO,
    Press.REPEAT: Repeat(),
    Press.RULES: Action.EXPLAIN,
    Press.NEW_GAME: Action.NEW_GAME_OR_PLAYER,
    Press.SHUT_DOWN: Action.SHUT_DOWN,
    Press.HINT: Action.HINT,
    Press.SOLO: Action.NEXT_LEVEL,
    Press.READ_ROW: Action.NEXT_ROW,
    Press.READ_BOARD: Read(),
}


class Presses:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._new_game_at = -math.inf

    def meaning(self, request: PlayerRequest, seconds: float) -> PlayerRequest:
        """A request that has only one meaning comes back as it is."""
        follower = self._follower
        match request:
            case Action.DRAW_OR_ACCEPT if Reply.YES in follower.replies:
                return Answer(Reply.YES)
            case Action.DRAW_OR_ACCEPT:
                return Accept() if follower.offering else Declare()
            case Action.UNDO_OR_NO:
                return objection(follower.replies)
            case Action.NEW_GAME_OR_PLAYER:
                again = seconds - self._new_game_at < ADD_PLAYER_SECONDS
                self._new_game_at = seconds
                return NewGame(players=self._one_more_player()) if again else NewGame()
        return request

    def _one_more_player(self) -> int:
        """After the most that any game takes, it goes round to the fewest."""
        counts = sorted({count for game in GAMES.values() for count in game.players})
        return next((n for n in counts if n > self._follower.choices.players), counts[0])
