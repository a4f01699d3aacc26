"""Whose arms have come to the table, in which order, and where they left their tiles."""

from collections import deque
from collections.abc import Iterable
from itertools import count

import numpy as np

from vision.motion.arms import Reach
from vision.motion.look import Look
from vision.tiles.claims import NEARBY
from vision.tiles.spots import Laying, Spot

REMEMBERED = 16


class Visits:
    def __init__(self) -> None:
        self.latest: deque[Laying] = deque(maxlen=REMEMBERED)
        """Whether or not they laid anything."""
        self._order = count()

    def note(self, look: Look, tile_width: float) -> None:
        for reach in look.reaches:
            self.latest.append(Laying(next(self._order), reach, _seat_of(reach, look, tile_width)))

    def mark(self) -> int:
        """The order of whatever has been laid so far is lower."""
        return next(self._order)

    def laying(self, look: Look, spot: Spot, spots: Iterable[Spot]) -> Laying:
        old = (other for other in spots if not other.laying and other is not spot)
        in_a_heap = sum(spot.widths_to(other) < NEARBY for other in old) > 1
        if (reach := look.reach_to(spot.centre, spot.width)) is None:
            # What is laid under a head may be anybody's.
            seats = (visit.seat for visit in self.latest if visit.seat is not None)
            nearest = max((_toward(seat, look, spot) for seat in seats), default=0.0)
            return Laying(next(self._order), None, None, nearest, in_a_heap)
        seat = _seat_of(reach, look, spot.width)
        return Laying(next(self._order), reach, seat, _toward(seat, look, spot), in_a_heap)


def _toward(seat: float, look: Look, spot: Spot) -> float:
    right, down = (spot.centre - np.divide(look.picture.shape[1::-1], 2)) / spot.width
    return float(right * np.sin(np.radians(seat)) - down * np.cos(np.radians(seat)))


def _seat_of(reach: Reach, look: Look, tile_width: float) -> float:
    high, wide = look.thumbnail.shape
    return reach.bearing_from((wide / 2, high / 2), tile_width * look.thumbnail.scale)
