"""Keeps all that the watcher told the follower, so that other followers can be tried on it."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.commands import Command
from referee.events import Event, to_event
from referee.following import Choices, Follower
from referee.pieces import Board
from referee.verdicts import Verdict


class FollowerCall(NamedTuple):
    seconds: float
    board: Board | None
    busy: bool = False
    command: Command | None = None


class RecordingFollower(Follower):
    def __init__(self) -> None:
        super().__init__(Choices())
        self.calls: list[FollowerCall] = []

    def see(self, board: Board, time: float) -> list[Verdict]:
        self.calls.append(FollowerCall(time, board))
        return super().see(board, time)

    def tick(self, time: float, busy: bool = False) -> list[Verdict]:
        self.calls.append(FollowerCall(time, None, busy))
        return super().tick(time, busy)

    def command(self, command: Command, time: float) -> list[Verdict]:
        self.calls.append(FollowerCall(time, None, command=command))
        return super().command(command, time)


def followed(calls: Iterable[FollowerCall]) -> list[Event]:
    """The log that this checkout's follower would have kept."""
    follower, events = Follower(Choices()), []
    for seconds, board, busy, command in calls:
        if command:
            verdicts = follower.command(command, seconds)
        else:
            verdicts = follower.see(board, seconds) if board else follower.tick(seconds, busy)
        events += [{**to_event(verdict), "t": seconds} for verdict in verdicts]
    return events
