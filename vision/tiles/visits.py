"""Whose arms have come to the table, in which order, and where they left their tiles."""

from collections import Counter, deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count

import numpy as np

from vision.lesson.model import Lesson
from vision.motion.arms import Reach
from vision.motion.look import Look
from vision.tiles.claims import NEARBY
from vision.tiles.heaps import lies_in_a_heap
from vision.tiles.spots import Laying, Spot

REMEMBERED = 16
AT_THE_EDGE = 1.5
"""In tile widths. No game has room to grow from there."""


class Visits:
    def __init__(self, lesson: Lesson | None = None) -> None:
        self.latest: deque[Laying] = deque(maxlen=REMEMBERED)
        """Whether or not they laid anything."""
        self._order, self._lesson = count(), lesson

    def note(self, look: Look, tile_width: float) -> None:
        for reach in look.reaches:
            self.latest.append(Laying(next(self._order), reach, _seat_of(reach, look, tile_width)))

    def mark(self) -> int:
        """The order of whatever has been laid so far is lower."""
        return next(self._order)

    def laying(self, look: Look, spot: Spot, spots: Iterable[Spot]) -> Laying:
        old = (other for other in spots if not other.laying and other is not spot)
        among_old = sum(spot.widths_to(other) < NEARBY for other in old) > 1
        in_a_heap = lies_in_a_heap(look.picture, spot, self._lesson)
        if (reach := look.reach_to(spot.centre, spot.width)) is None:
            # What is laid under a head may be anybody's.
            seats = (visit.seat for visit in self.latest if visit.seat is not None)
            nearest = max((_toward(seat, look, spot) for seat in seats), default=0.0)
            return Laying(next(self._order), None, None, nearest, among_old, in_a_heap)
        seat = _seat_of(reach, look, spot.width)
        toward = _toward(seat, look, spot)
        return Laying(next(self._order), reach, seat, toward, among_old, in_a_heap)


def note_handfuls(spots: Collection[Spot]) -> None:
    brought = Counter(id(spot.laying.reach) for spot in spots if spot.laying and spot.laying.reach)
    for spot in spots:
        if spot.laying and brought[id(spot.laying.reach)] > 1:
            spot.laying = replace(spot.laying, in_a_handful=True)


def _toward(seat: float, look: Look, spot: Spot) -> float:
    middle = np.divide(look.picture.shape[1::-1], 2)
    right, down = (spot.centre - middle) / spot.width
    if (middle / spot.width - np.abs([right, down])).min() < AT_THE_EDGE:
        return float(np.hypot(right, down))
    return float(right * np.sin(np.radians(seat)) - down * np.cos(np.radians(seat)))


def _seat_of(reach: Reach, look: Look, tile_width: float) -> float:
    high, wide = look.thumbnail.shape
    return reach.bearing_from((wide / 2, high / 2), tile_width * look.thumbnail.scale)
