"""Where each player sits, learnt from the arms that made their moves."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.history import GameHistory
from referee.pieces import Sides
from referee.placement import QUARTER_TURN
from referee.verdicts import Moved

REMEMBERED = 7  # arms for each player, so that a change of chair is learnt
SAME_SEAT = 50.0  # degrees between two reaches from one chair
CLEARLY_NEARER = 45.0  # degrees
FAR = 100.0  # degrees
NEXT_SIDE = 70.0  # degrees; an arm reaches in at a slant, so half a right angle is too little
DEAD_ON = 20.0  # degrees


def apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _seat(bearings: Sequence[float]) -> float | None:
    """The middle of the arms that agree, if most do."""
    groups = ([other for other in bearings if apart(one, other) <= SAME_SEAT] for one in bearings)
    most = max(groups, key=len)
    if 2 * len(most) <= len(bearings):
        return None
    return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(b)) for b in most))) % 360


@dataclass(frozen=True)
class Seats:
    bearings: Mapping[int, float]
    """Degrees clockwise from the top of the picture, for the players whose seat is known."""
    players: int

    @classmethod
    def of(cls, ledger: GameHistory) -> Seats:
        arms: dict[int, list[float]] = {}
        for step in ledger.steps[ledger.seated_from :]:
            if isinstance(step.cause, Moved) and step.cause.bearing is not None:
                arms.setdefault(step.cause.player, []).append(step.cause.bearing)
        seats = {player: _seat(bearings[-REMEMBERED:]) for player, bearings in arms.items()}
        known = {player: seat for player, seat in seats.items() if seat is not None}
        return cls(known, ledger.position.setup.players)

    def rules_out(self, player: int, bearing: float) -> bool:
        """Whether an arm from there was clearly somebody else's."""
        others = [apart(bearing, seat) for who, seat in self.bearings.items() if who != player]
        if player not in self.bearings:
            return min(others, default=180) <= DEAD_ON
        own = apart(bearing, self.bearings[player])
        unseated = len(self.bearings) < self.players
        return own >= min(others, default=180) + CLEARLY_NEARER or (unseated and own >= FAR)

    def tells_apart(self, player: int, other: int, bearing: float) -> bool:
        """Whether the arm was this player's and not the other's, surely enough to accuse."""
        if other not in self.bearings:
            return False
        from_other = apart(bearing, self.bearings[other])
        if player not in self.bearings:
            return from_other >= FAR and not self.rules_out(player, bearing)
        own = apart(bearing, self.bearings[player])
        return own <= SAME_SEAT + DEAD_ON and from_other >= own + CLEARLY_NEARER

    def owner(self, bearing: float | None) -> int | None:
        players = range(1, self.players + 1)
        for player in players:
            others = (other for other in players if other != player)
            if bearing is not None and all(self.tells_apart(player, o, bearing) for o in others):
                return player
        return None


def side_of(ledger: GameHistory, player: int, north: float) -> Sides:
    """Where a player sits: with their home on the near right, unless their arm says otherwise."""
    view, arms = ledger.opening.view(), Seats.of(ledger).bearings.get(player)
    extent = view.extent
    near_right = extent.corner.shifted(extent.columns - 1, 0)
    far_left = extent.corner.shifted(0, extent.rows - 1)
    sides = {Sides.S: near_right, Sides.N: far_left}
    homes = [s for s, c in sides.items() if c in view.squares and view.squares[c].home == player]
    if arms is None or ledger.placement is None:
        return homes[0] if homes else Sides.S
    bearing = ledger.placement.bearing(arms, north)
    if homes and apart(bearing, 180 * (homes[0] is Sides.S)) <= NEXT_SIDE:
        return homes[0]
    return Sides.N.turned(round(bearing / QUARTER_TURN))
