"""Who is listening, and how far the board has been read to them."""

from gemji.wording import read_aloud
from gemji.wording.announce import joined, question, tell
from gemji.wording.announcements import Announcement
from gemji.wording.games import WORDINGS
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.following import Follower
from referee.history import GameHistory
from referee.pieces import Cell, Extent
from referee.view import View


class Narrator:
    """With no listener named, it is whoever was to move when this game's board was first read."""

    def __init__(self, follower: Follower, listener: int) -> None:
        self._follower = follower
        self._named = listener
        self._asker: tuple[GameHistory | None, int] = (None, 0)
        self._rows_read = (0, 0)
        """After how many steps of the game, and how many rows since."""

    def listen(self, player: int) -> Announcement:
        self._named = player
        return tell(read_aloud.LISTENING, player=player)

    def facing(self) -> Viewpoint:
        if (history := self._follower.history) is None:
            return AS_LOGGED
        # A board that grows as it is played is centred on where it began.
        first = history.opening_view.extent
        left, bottom = first.corner
        field = Extent(Cell(0, 0), 2 * left + first.columns, 2 * bottom + first.rows)
        return Viewpoint(self._follower.seat(self._listener(history)), field)

    def status(self, history: GameHistory, view: View) -> Announcement:
        told = read_aloud.status(WORDINGS[history.position.setup.game], view)
        return joined([told, question(history.question)]) if history.question else told

    def read(self, history: GameHistory, view: View, row: int | None) -> Announcement:
        """One row, counted from 1; or else everything."""
        reading = self._reading(history, view)
        if row is None:
            return reading.board()
        return reading.row(row - 1) if reading.has_row(row - 1) else tell(read_aloud.NO_SUCH_ROW)

    def next_row(self, history: GameHistory, view: View) -> Announcement:
        reading = self._reading(history, view)
        if not (rows := reading.rows_in_use()):
            return reading.board()
        done = self._rows_read[1] if self._rows_read[0] == len(history.steps) else 0
        self._rows_read = (len(history.steps), done + 1)
        return reading.row(rows[done % len(rows)])

    def _reading(self, history: GameHistory, view: View) -> read_aloud.Reading:
        if self._asker[0] is not history:
            self._asker = (history, view.to_move)
        words = WORDINGS[history.position.setup.game]
        return read_aloud.Reading(words, view, self.facing(), self._listener(history))

    def _listener(self, history: GameHistory) -> int:
        named = self._named if self._named <= history.position.setup.players else 0
        asker = self._asker[1] if self._asker[0] is history else 0
        return history.human or named or asker or 1
