"""The referee as company: it takes a seat, gives hints, and reads the board aloud."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gemji.config.settings import Settings, Speech
from gemji.controls.requests import Ask, Listen, OpponentAction, Read, Solo
from gemji.opponent.worker import Limit, Question, SearchJob, start_search
from gemji.wording import advice, announce, common, read_aloud
from gemji.wording.announce import tell
from gemji.wording.announcements import Announcement
from gemji.wording.viewpoint import AS_LOGGED, Viewpoint
from referee.commands import Declare
from referee.following import Follower
from referee.history import GameHistory
from referee.opponent import Advice, Level, Unsure, adviser_for
from referee.rules import News
from referee.verdicts import Chose, Notice, Seated, Verdict
from referee.view import View

BATCH_NODES = 5000

Answer = Sequence[Verdict] | Announcement
"""Verdicts are to be logged and told; an announcement is only told."""


@dataclass
class _Turn:
    """What has been asked and said since the last move."""

    position: object = None
    thought: SearchJob[Advice | Unsure] | None = None
    hint: Advice | None = None
    hints_given: int = 0
    given_up: bool = False


class Opponent:
    def __init__(
        self, follower: Follower, settings: Settings | None = None, batch: bool = False
    ) -> None:
        """A `batch` waits for its thoughts, so that a film always brings the same moves."""
        settings = settings or Settings()
        self._follower = follower
        self._limit = Limit(settings.think_seconds, BATCH_NODES if batch else None)
        self._playing = settings.solo != "none"
        level = Level(settings.solo) if self._playing else Level.MEDIUM
        self._wanted = Seated(settings.solo_player, level)
        self._listener = settings.listener
        self._asker = 0
        self._rows_read = (0, 0)
        """After how many steps of the game, and how many rows since."""
        self._turn = _Turn()
        self._game: GameHistory | None = None
        self._told: Chose | None = None
        if (ledger := follower.ledger) and (ledger.steps or ledger.seated):
            # A resumed game keeps its seats, whatever the settings.
            self._game = ledger
            if ledger.seated and not ledger.finished:
                self._playing, self._wanted = True, ledger.seated

    def close(self) -> None:
        self._new_turn(None)

    def step(self, seconds: float) -> Answer:
        """For every frame. It costs next to nothing while there is nothing to do."""
        ledger = self._follower.ledger
        if ledger is not self._game:
            self._game, self._asker = ledger, 0
            if ledger and self._playing and self._can_play(ledger):
                return self._follower.enter(self._wanted, seconds)
        if ledger is None or not self._follower.in_step:
            self._told = None
            self._new_turn(None)
            return ()
        if ledger.position is not self._turn.position:
            self._new_turn(ledger.position)
            if self._must_declare(ledger):
                return replace(tell(advice.HINTS["pass"]), patient=True)
        if ledger.chosen:
            return self._remind(ledger.chosen)
        if self._my_turn(ledger) and not (self._turn.thought or self._turn.given_up):
            assert ledger.seated
            self._think(ledger, ledger.seated.level)
        thought = self._turn.thought
        if thought and (thought.ready or self._limit.nodes is not None):
            self._turn.thought = None
            return self._conclude(ledger, thought.result(), seconds)
        return ()

    def obey(self, order: Ask, seconds: float) -> Answer:
        ledger = self._follower.ledger
        match order:
            case Solo():
                return self._play(order, seconds)
            case OpponentAction.NO_SOLO:
                return self._play(None, seconds)
            case OpponentAction.NEXT_LEVEL:
                return self._next_level(seconds)
            case Listen(player):
                self._listener = player
                return tell(read_aloud.LISTENING, player=player)
            case OpponentAction.HINT if ledger:
                return self._hint(ledger)
            case Read() | OpponentAction.NEXT_ROW if ledger:
                return self._read(ledger, order)
        return tell(common.NOTICES["no-game"])

    def view(self) -> View | None:
        view, ledger, hint = self._follower.view(), self._follower.ledger, self._turn.hint
        fresh = ledger and ledger.position is self._turn.position
        return replace(view, path=hint.path) if view and hint and fresh else view

    def facing(self) -> Viewpoint:
        """The listener's."""
        ledger = self._follower.ledger
        return self._facing(ledger, self._who_listens(ledger)) if ledger else AS_LOGGED

    def _facing(self, ledger: GameHistory, player: int) -> Viewpoint:
        # A board that grows as it is played is centred on where it began.
        first = ledger.opening.view().extent
        return Viewpoint(self._follower.seat(player), 2 * first.corner.column + first.columns)

    def _who_listens(self, ledger: GameHistory) -> int:
        if ledger.human:
            return ledger.human
        named = self._listener if self._listener <= ledger.position.setup.players else 0
        return named or self._asker or 1

    def _can_play(self, ledger: GameHistory) -> bool:
        return adviser_for(ledger.position.setup.game).choose is not None

    def _my_turn(self, ledger: GameHistory) -> bool:
        return ledger.human not in (None, ledger.position.to_move) and self._can_play(ledger)

    def _must_declare(self, ledger: GameHistory) -> bool:
        """Between two people, a pass shows when the other moves. Alone, both would wait."""
        position = ledger.position
        own_turn = ledger.human == position.to_move
        return own_turn and any(move.deed.kind == "pass" for move in position.legal_moves())

    def _next_level(self, seconds: float) -> Answer:
        levels = list(Level)
        harder = levels[levels.index(self._wanted.level) + 1 :] if self._playing else levels
        return self._play(Solo(harder[0]) if harder else None, seconds)

    def _play(self, solo: Solo | None, seconds: float) -> Answer:
        """In the game in hand, and in those that follow."""
        ledger, was = self._follower.ledger, self._wanted
        ledger = ledger if ledger and not (ledger.finished or ledger.cleared) else None
        if solo and ledger and not self._can_play(ledger):
            return tell(advice.NO_OPPONENT)
        self._playing = solo is not None
        if solo:
            self._wanted = Seated(solo.player or was.player, solo.level or was.level)
        seated = self._wanted if solo else Seated(None)
        if not (ledger and self._can_play(ledger)):
            return advice.seated(seated)
        self._game = ledger
        self._new_turn(None)
        return self._follower.enter(seated, seconds)

    def _new_turn(self, position: object) -> None:
        if self._turn.thought:
            self._turn.thought.drop()
        self._turn = _Turn(position)

    def _think(self, ledger: GameHistory, level: Level) -> None:
        earlier = [step.before for step in ledger.steps]
        self._turn.thought = start_search(Question(ledger.position, level, self._limit, earlier))

    def _conclude(self, ledger: GameHistory, answer: Advice | Unsure, seconds: float) -> Answer:
        if isinstance(answer, Unsure):
            self._turn.given_up = True
            return self._in_words(Notice(News("cannot-see", cells=answer.cells)))
        if not self._my_turn(ledger):
            self._turn.hint = answer
            return self._hint(ledger)
        if not answer.path:  # there is nothing to carry out
            return self._follower.command(Declare(answer.move), seconds)
        seat = self.facing().seat
        self._told = Chose(ledger.position.to_move, answer.move, answer.deed, answer.path, seat)
        return self._follower.enter(self._told, seconds)

    def _remind(self, chosen: Chose) -> Answer:
        """After a foul, a pause or a restart, nobody remembers the move."""
        if chosen == self._told:
            return ()
        self._told = chosen
        return self._in_words(chosen)

    def _in_words(self, verdict: Verdict) -> Announcement:
        setup = self._follower.setup
        return announce.announce(
            [verdict], setup.game if setup else None, self.view(), Speech.BRIEF
        )

    def _hint(self, ledger: GameHistory) -> Answer:
        position = ledger.position
        counsel = adviser_for(position.setup.game)
        if ledger.chosen:
            return self._in_words(ledger.chosen)
        if self._my_turn(ledger) or not self._follower.in_step:
            return tell(advice.NO_HINT)
        if position is not self._turn.position:
            self._new_turn(position)
        turn, facing = self._turn, self._facing(ledger, position.to_move)
        if counsel.fits:
            turn.hints_given += 1
            return advice.what_fits(counsel.fits(position), facing, turn.hints_given - 1)
        if turn.hint:
            opening = advice.HINTS[turn.hint.deed.kind]
            return advice.directions(opening, turn.hint, position.view(), facing.seat)
        if not counsel.choose:
            return tell(advice.NO_HINT)
        if not turn.thought:
            self._think(ledger, Level.HARD)
        return tell(advice.THINKING)

    def _read(self, ledger: GameHistory, order: Read | OpponentAction) -> Announcement:
        """With no listener named, it is whoever was to move when the board was first read."""
        self._asker = self._asker or ledger.position.to_move
        view, facing = ledger.position.view(), self.facing()
        row = order.row if isinstance(order, Read) else None
        if order is OpponentAction.NEXT_ROW and (rows := read_aloud.rows_in_use(view, facing)):
            done = self._rows_read[1] if self._rows_read[0] == len(ledger.steps) else 0
            self._rows_read = (len(ledger.steps), done + 1)
            row = rows[done % len(rows)] + 1
        if row is not None and all(facing.cell(cell).row != row - 1 for cell in view.squares):
            return tell(read_aloud.NO_SUCH_ROW)
        return read_aloud.read_out(
            view, facing, self._who_listens(ledger), None if row is None else row - 1
        )
