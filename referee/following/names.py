"""Names stay with seats, whoever opens the next game."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

from referee.following.seats import SAME_SEAT, Seats, apart
from referee.history import GameHistory
from referee.verdicts import Started


def with_names(started: Started, given: tuple[str, ...], last: GameHistory | None) -> Started:
    """`last` is the game before, unless the names were given since."""
    if last is None or not any(last.names) or (given and sorted(given) != sorted(last.names)):
        return replace(started, names=given)
    sat = Seats.of(last).bearings
    seats = (sat.get(p, last.name_seats.get(name)) for p, name in enumerate(last.names, 1))
    return replace(started, names=last.names, seats=tuple(seats))


def by_seat(history: GameHistory) -> tuple[str, ...]:
    """The names in the order of turns, as far as the arms have shown it."""
    arms, sat = Seats.of(history).bearings, history.name_seats
    if not sat or len(history.names) > len(Seats.of(history).arms) + 2:
        return history.names

    def distance(order: tuple[str, ...]) -> float:
        pairs = ((arms.get(player), sat.get(name)) for player, name in enumerate(order, 1))
        return sum(
            SAME_SEAT if seat is None else apart(arm, seat)
            for arm, seat in pairs
            if arm is not None
        )

    unnamed = ("",) * (len(Seats.of(history).arms) - len(history.names))
    best = min(permutations(history.names + unnamed), key=distance)
    return history.names if best == history.names + unnamed else best
