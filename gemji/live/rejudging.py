"""Referees a report's film afresh, with the buttons pressed as they were then."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from gemji.controls.requests import PlayerRequest
from gemji.errors import BadInput
from gemji.history import bug_report
from gemji.history.log_format import LoggedGame
from gemji.history.packed_film import PackedFilm
from gemji.live.assistant import Assistant
from gemji.live.options import WatchOptions
from gemji.live.run import Rerun, referee_table
from gemji.live.watchers import calibrated_watcher
from gemji.opponent.seat import Response
from referee.following import Follower
from referee.rules import RefereeError
from referee.verdicts import Chose, Commanded, Seated

ROUNDING_SECONDS = 0.002


def rejudge(report: Path, run: WatchOptions) -> None:
    if run.resume:
        raise BadInput("A report is refereed from its start. Leave out --resume.")
    game = bug_report.unpack(report)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        choices = replace(bug_report.unpack_for_film(report, folder), names=game.names)
        try:
            Follower(choices)
        except RefereeError as error:
            raise BadInput(f"Cannot set up the game in {report}: {error}.") from error
        # Someone else's game is not one of the saved games.
        log = run.log or folder / "game.jsonl"
        settings = replace(run.settings, keep_film=False, solo="none", clock="none")
        rerun = Rerun(partial(PackedFilm, report), partial(_LoggedPlayers, game))
        afresh = replace(run, settings=settings, choices=choices, log=log)
        referee_table(afresh, partial(calibrated_watcher, folder=folder), rerun)


class _LoggedPlayers(Assistant):
    """Gives each logged command, and each of the referee's own moves, at its time."""

    def __init__(
        self, game: LoggedGame, follower: Follower, send: Callable[[PlayerRequest], None]
    ) -> None:
        super().__init__(follower)
        self._send = send
        self._due = deque(
            (seconds, verdict)
            for seconds, verdict, _ in game.replayed()
            if isinstance(verdict, Commanded | Seated | Chose)
        )

    def step(self, seconds: float) -> Response:
        if not self._due or seconds < self._due[0][0] - ROUNDING_SECONDS:
            return ()
        _, verdict = self._due.popleft()
        if isinstance(verdict, Commanded):
            self._send(verdict.command)
            return ()
        try:
            return self._follower.enter(verdict, seconds) if self._follower.history else ()
        except RefereeError:
            return ()  # The game has gone otherwise this time, as the new log will show.
