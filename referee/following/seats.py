"""Where each player sits, learnt from the arms that made their moves."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain, combinations, product
from statistics import fmean
from typing import NamedTuple

from referee.history import GameHistory
from referee.pieces import Arm, Sides
from referee.placement import QUARTER_TURN
from referee.verdicts import Moved
from referee.view import Shape

REMEMBERED = 7  # arms for each player, so that a change of chair is learnt
SAME_SEAT, ONE_CHAIR = 45.0, 18.0  # degrees between two reaches that may be, or are, from one chair
USUAL_SPREAD, LEAST_SPREAD = 11.0, 5.0  # degrees about a seat, until the table shows its own
NEXT_SIDE = 70.0  # degrees; an arm reaches in at a slant, so half a right angle is too little
BETWEEN_SEATS, OFF_ALL_SEATS = 12, 4  # degrees of freedom; a stray arm is seldom a new player
# Costs are minus the logarithm of a probability.
NEW_SEAT = 1.0
SIDE_BY_SIDE = 0.4
SHARED_SEAT = 2.0
ELBOW_ROOM = 1.5  # an arm that misses a seat by less is seldom a further player's
OTHER_SEAT = 3.8
NO_SEAT = 5.5
CLEARLY = 2.5
"""By how much an arm must suit one player better than another to be called theirs."""


def _turn(start: float, end: float) -> float:
    return (end - start + 180) % 360 - 180


def apart(one: float, other: float) -> float:
    return abs(_turn(one, other))


def pointers(arms: Sequence[Arm]) -> list[Arm]:
    """If one piece has come: those of the first hand, which only showed another where to put it."""
    first = [arm for arm in arms if apart(arm.bearing, arms[0].bearing) < SAME_SEAT]
    return first if len(first) < len(arms) else []


def logged(bearing: float | None) -> float | None:
    return None if bearing is None else round(bearing % 360, 1)


class _Chair(NamedTuple):
    bearing: float
    arms: int
    scatter: float
    """The sum of the squares of their distances from it."""


@lru_cache(maxsize=256)
def _chairs(bearings: tuple[float, ...]) -> tuple[_Chair, ...]:
    """Where one player's arms have come from: the commonest first, and else the latest."""
    chairs = []
    for one in reversed(bearings):
        turns = [turn for other in bearings if abs(turn := _turn(one, other)) <= SAME_SEAT]
        mean = fmean(turns)
        chairs.append(_Chair((one + mean) % 360, len(turns), sum((t - mean) ** 2 for t in turns)))
    kept: list[_Chair] = []
    for chair in sorted(chairs, key=lambda chair: -chair.arms):
        if all(apart(chair.bearing, other.bearing) > SAME_SEAT for other in kept):
            kept.append(chair)
    return tuple(kept)


def _unlikely_own(taken: Sequence[float], chair: _Chair) -> tuple[int, bool]:
    """Of two chairs that are used alike, a player's own is the one that nobody else sits on."""
    return -chair.arms, any(apart(chair.bearing, other) <= SAME_SEAT for other in taken)


@dataclass(frozen=True)
class Seats:
    arms: tuple[tuple[float, ...], ...]
    """Each player's latest, in degrees clockwise from the top of the picture."""

    @classmethod
    def of(cls, history: GameHistory, players: int | None = None) -> Seats:
        seats = cls(((),) * (players or history.position.setup.players))
        for step in history.steps[history.seated_from :]:
            if isinstance(step.cause, Moved):
                seats = seats.with_arm(step.before.to_move, step.cause.bearing)
        return seats

    def with_arm(self, player: int, bearing: float | None) -> Seats:
        if bearing is None:
            return self
        arms = dict(enumerate(self.arms, 1))
        if other := self._changed_with(player, bearing):
            arms[player], arms[other] = arms[other][:-1], (*arms[player], arms[other][-1])
        arms[player] += (bearing,)
        return Seats(tuple(each[-REMEMBERED:] for each in arms.values()))

    def _changed_with(self, player: int, bearing: float) -> int | None:
        """The one from whose chair this arm comes, if their last came from this player's."""
        own = self.arms[player - 1]
        for other, theirs in enumerate(self.arms, 1):
            if len(own) > 1 and len(theirs) > 2 and apart(own[-1], bearing) > NEXT_SIDE:
                pairs = product(own[-2:], theirs[-1:]), product(theirs[-3:-1], [bearing])
                if all(apart(*pair) < SAME_SEAT for pair in chain(*pairs)):
                    return other
        return None

    @cached_property
    def _chairs(self) -> dict[int, tuple[_Chair, ...]]:
        """To have helped with a move once is not to share a chair."""
        found = {player: _chairs(arms) for player, arms in enumerate(self.arms, 1) if arms}
        for player, chairs in found.items():
            taken = [other[0].bearing for each, other in found.items() if each != player]
            found[player] = tuple(sorted(chairs, key=partial(_unlikely_own, taken)))

        def is_free(chair: _Chair) -> bool:
            return all(apart(chair.bearing, each[0].bearing) > SAME_SEAT for each in found.values())

        return {player: (usual, *filter(is_free, more)) for player, (usual, *more) in found.items()}

    @property
    def bearings(self) -> dict[int, float]:
        """Of the players most of whose arms agree."""
        usual = {player: chairs[0] for player, chairs in self._chairs.items()}
        return {p: c.bearing for p, c in usual.items() if 2 * c.arms > len(self.arms[p - 1])}

    @cached_property
    def spread(self) -> float:
        """Steady arms tell apart even two who sit side by side."""
        usual = [chairs[0] for chairs in self._chairs.values()]
        scatter = USUAL_SPREAD**2 + sum(chair.scatter for chair in usual)
        return max(math.sqrt(scatter / (1 + sum(c.arms - 1 for c in usual))), LEAST_SPREAD)

    def _miss(self, player: int, bearing: float, freedom: int) -> float:
        """By Student's t, since now and then a player leans."""
        chairs, costs = self._chairs[player], []
        for chair in chairs:
            spreads = apart(bearing, chair.bearing) / self.spread
            rarity = 2 * math.log(chairs[0].arms / chair.arms)
            squared = spreads**2 / (1 + 1 / chair.arms)
            costs.append((freedom + 1) / 2 * math.log1p(squared / freedom) + rarity)
        return min(costs)

    @lru_cache(maxsize=256)  # noqa: B019 - rival histories share their seats, which are small
    def costs(self, bearing: float) -> Mapping[int, float]:
        """Of an arm from there making each player's move."""
        misses = {player: self._miss(player, bearing, BETWEEN_SEATS) for player in self._chairs}
        nearest = min(misses.values(), default=math.inf)
        seats = [chairs[0].bearing for chairs in self._chairs.values()]
        gap = min((apart(bearing, seat) for seat in seats), default=math.inf)
        unseated = NEW_SEAT + max(SHARED_SEAT * (1 - nearest), SIDE_BY_SIDE * (gap <= NEXT_SIDE))
        odd = min([NO_SEAT, *(self._miss(player, bearing, OFF_ALL_SEATS) for player in misses)])
        # One from nobody's seat says little about whose it is, and less where they sit close.
        close = any(apart(*pair) < NEXT_SIDE for pair in combinations(seats, 2))
        strange = gap > (SAME_SEAT if close else NEXT_SIDE)
        most = NEW_SEAT if strange and odd == NO_SEAT else OTHER_SEAT
        costs = {
            p: odd + min(miss - nearest, NEW_SEAT if self._changed_with(p, bearing) else most)
            for p, miss in misses.items()
        }
        if len(self.arms) > 2 and sum(miss < 1 for miss in misses.values()) > 1:
            # One who was counted twice is likelier than two on one chair.
            costs = {player: cost + NEW_SEAT for player, cost in costs.items()}
        for player in range(1, len(self.arms) + 1):
            # A new seat shows a further player only when it can be nobody else's.
            overtakes = player > 2 and not all(self.arms[1 : player - 1])
            squeezed = player > 2 and nearest < ELBOW_ROOM
            costs.setdefault(player, unseated + SHARED_SEAT * overtakes + NEW_SEAT * squeezed)
        return costs

    def owner(self, bearing: float | None) -> int | None:
        """Whose arm it clearly was."""
        if bearing is None:
            return None
        (least, player), *others = sorted((c, p) for p, c in self.costs(bearing).items())
        return player if all(cost >= least + CLEARLY for cost, _ in others) else None

    def is_anothers(self, bearing: float | None, player: int) -> bool:
        """Of one who has no seat yet, less will do: the next chair is not that close."""
        if bearing is None or self.arms[player - 1]:
            return self.owner(bearing) not in (None, player)
        return any(apart(bearing, seat) < ONE_CHAIR for seat in self.bearings.values())


def side_of(history: GameHistory, player: int, north: float) -> Sides:
    """Where a player sits: with their home on the near right, unless their arm says otherwise."""
    view, arms = history.opening_view, Seats.of(history).bearings.get(player)
    extent = view.extent
    near_right = extent.corner.shifted(extent.columns - 1, 0)
    far_left = extent.corner.shifted(0, extent.rows - 1)
    sides = {Sides.S: near_right, Sides.N: far_left}
    starts = view.players_at(Shape.RING)
    homes = [side for side, cell in sides.items() if starts.get(cell) == player]
    if arms is None or history.placement is None:
        return homes[0] if homes else Sides.S
    bearing = history.placement.bearing(arms, north)
    if homes and apart(bearing, 180 * (homes[0] is Sides.S)) <= NEXT_SIDE:
        return homes[0]
    return Sides.N.turned(round(bearing / QUARTER_TURN))
