"""A game clock as a plain value. Whoever holds it says how much time has passed."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from referee.notation import quoted, tidy
from referee.rules import SetupError

LONGEST_SECONDS = 10 * 3600
LEAST_AFTER_UNDO_SECONDS = 10.0
_NUMBER = r"([0-9]{1,5}(?:[.,][0-9]{1,5})?)"
_MINUTES, _SECONDS = r"(?:m|mins?|minutes?)", r"(?:s|secs?|seconds?)"
_TOTAL = re.compile(rf"{_NUMBER}{_MINUTES}?(?:[+|]{_NUMBER}{_SECONDS}?)?")
_EACH_MOVE = re.compile(rf"{_NUMBER}(?:({_MINUTES})|{_SECONDS})?(?:/|a|per|each)(?:move|turn)")


@dataclass(frozen=True)
class TimeControl:
    seconds: float
    increment: float = 0.0
    each_move: bool = False
    """`seconds` is a limit for each move, and not a total."""

    def __str__(self) -> str:
        if self.each_move:
            return f"{self.seconds:g}/move"
        return f"{round(self.seconds / 60, 5):g}+{self.increment:g}"


def parse_control(typed: str) -> TimeControl | None:
    """`10+5` is ten minutes, and five seconds more for each move. Raises SetupError."""
    text, control = tidy(typed).replace(" ", ""), None
    if text in ("none", "off", "0", ""):
        return None
    if found := _TOTAL.fullmatch(text):
        control = TimeControl(60 * _number(found[1]), _number(found[2] or "0"))
    elif found := _EACH_MOVE.fullmatch(text):
        control = TimeControl(_number(found[1]) * (60 if found[2] else 1), each_move=True)
    if control is None or not 1 <= control.seconds <= LONGEST_SECONDS:
        raise SetupError(
            f"{quoted(typed)} is not a clock: try 10+5 (minutes each, plus seconds for each move), "
            "30/move (seconds) or none"
        )
    return control


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def clock_text(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@dataclass(frozen=True)
class Clock:
    control: TimeControl
    banked: tuple[float, ...]
    """What each player had when this turn began."""
    player: int = 1
    spent: float = 0.0
    """On this turn. It is charged only when the turn ends, so it can still be given back."""

    @classmethod
    def start(cls, control: TimeControl, players: int) -> Clock:
        return cls(control, (control.seconds,) * players)

    @property
    def left(self) -> tuple[float, ...]:
        """Below zero for a player who is out of time."""
        return self._with(self.player, self.to_go).banked

    @property
    def to_go(self) -> float:
        return self.banked[self.player - 1] - self.spent

    def ran(self, seconds: float) -> Clock:
        return replace(self, spent=self.spent + seconds)

    def moved(self, player: int, took: float) -> Clock:
        control = self.control
        total = self.banked[player - 1] - took + control.increment
        return replace(self._with(player, control.seconds if control.each_move else total), spent=0)

    def turned_to(self, player: int) -> Clock:
        """With no charge for the turn that was under way."""
        return replace(self, player=player, spent=0.0)

    def taken_back_to(self, player: int) -> Clock:
        """With time enough to move, so that undoing a loss on time does not bring it back."""
        least = min(LEAST_AFTER_UNDO_SECONDS, self.control.seconds)
        return self._with(player, max(self.banked[player - 1], least)).turned_to(player)

    def seating(self, players: int) -> Clock:
        """For a player who is only noticed once the game has begun."""
        banked = (*self.banked, *[self.control.seconds] * players)[:players]
        return replace(self, banked=banked, player=min(self.player, players))

    def _with(self, player: int, seconds: float) -> Clock:
        banked = tuple(seconds if n == player else had for n, had in enumerate(self.banked, 1))
        return replace(self, banked=banked)
