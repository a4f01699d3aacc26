"""All that the referee does besides refereeing: it takes a seat, gives hints and reads aloud."""

from dataclasses import replace

from gemji.config.settings import Settings
from gemji.controls.requests import Action, Listen, Read, Solo
from gemji.live.read_aloud import Narrator
from gemji.opponent.hints import Hints
from gemji.opponent.seat import Opponent, Response
from gemji.opponent.worker import Limit
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.viewpoint import Viewpoint
from referee.following import Follower
from referee.verdicts import Seated
from referee.view import View

BATCH_NODES = 5000


class Assistant:
    def __init__(
        self, follower: Follower, settings: Settings | None = None, batch: bool = False
    ) -> None:
        """A `batch` waits for its searches, so that a film always brings the same moves."""
        settings = settings or Settings()
        limit = Limit(settings.think_seconds, BATCH_NODES if batch else None)
        self._follower, self._settings, self._limit = follower, settings, limit
        self._opponent = Opponent(follower, settings, limit)
        self._hints = Hints(follower, limit)
        self._narrator = Narrator(follower, settings.listener)

    @property
    def solo(self) -> Seated | None:
        return self._opponent.seated

    def retune(self, settings: Settings) -> None:
        """What the players have asked for stays, unless its own setting has changed."""
        before, self._settings = self._settings, settings
        limit = replace(self._limit, seconds=settings.think_seconds)
        if _solo_settings(before) != _solo_settings(settings):
            self.close()
            self._opponent = Opponent(self._follower, settings, limit)
            self._hints = Hints(self._follower, limit)
        if before.listener != settings.listener:
            self._narrator = Narrator(self._follower, settings.listener)

    def close(self) -> None:
        self._opponent.close()
        self._hints.close()

    def step(self, seconds: float) -> Response:
        return self._opponent.step(seconds) or self._hints.step()

    def obey(self, request: Solo | Read | Listen | Action, seconds: float) -> Response:
        history, view = self._follower.history, self._follower.view()
        match request:
            case Solo():
                return self._opponent.play(request, seconds)
            case Action.NO_SOLO:
                return self._opponent.play(None, seconds)
            case Action.NEXT_LEVEL:
                return self._opponent.next_level(seconds)
            case Listen(player):
                return self._narrator.listen(player)
            case Action.HINT if history:
                return self._hints.give(history)
            case Action.STATUS if history and view:
                return self._narrator.status(history, view)
            case Action.NEXT_ROW if history and view:
                return self._narrator.next_row(history, view)
            case Read(row) if history and view:
                return self._narrator.read(history, view, row)
        return tell(common.NOTICES["no-game"])

    def view(self) -> View | None:
        """With the players' names, and the path of any hint."""
        if (view := self._follower.view()) is None:
            return None
        return replace(view, path=self._hints.path() or view.path, names=self._follower.names)

    def facing(self) -> Viewpoint:
        """The listener's."""
        return self._narrator.facing()


def _solo_settings(settings: Settings) -> tuple[str, int, float]:
    return settings.solo, settings.solo_player, settings.think_seconds
