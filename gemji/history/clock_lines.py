"""The log's `clock` lines. The latest of them holds the whole clock."""

import math
from collections.abc import Sequence

from referee.clock import Clock, parse_control
from referee.events import Event


def clock_fields(clock: Clock | None, running: bool) -> Event:
    if clock is None:
        return {"control": "none"}
    left = [round(seconds, 1) for seconds in clock.left]
    return {"control": str(clock.control), "left": left, "player": clock.player, "running": running}


def last_clock_line(events: Sequence[Event]) -> Event | None:
    return next((event for event in reversed(events) if event["type"] == "clock"), None)


def read_clock(event: Event) -> Clock | None:
    """None where the clock was switched off, or the line makes no sense: the game goes on."""
    try:
        control, player = parse_control(event["control"]), event["player"]
        left = tuple(map(float, event["left"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    is_sound = type(player) is int and 1 <= player <= len(left) and all(map(math.isfinite, left))
    return Clock(control, left, player) if control and is_sound else None


def shown_seconds(clock: Clock) -> tuple[int, ...]:
    """Rounded up, so that a clock shows nought only when the time has gone."""
    return tuple(max(math.ceil(round(seconds, 3)), 0) for seconds in clock.left)
