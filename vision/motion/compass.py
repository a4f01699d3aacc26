"""Keeps each seat at its bearing when the camera is put back another way round."""

from calibration.grid import degrees_apart

TURNED_DEGREES = 30
"""Less may come of another slant alone."""


class Compass:
    def __init__(self) -> None:
        self._turned, self._lost = 0.0, False
        self._last: tuple[int, float] | None = None

    def lose_sight(self) -> None:
        self._lost = True

    def note(self, layout: int, north: float, all_moved: bool) -> None:
        """A board that turns out of sight, or with all around it, has not been turned by hand."""
        if self._last and (self._lost or all_moved):
            known, was = self._last
            if known == layout and degrees_apart(was, north) > TURNED_DEGREES:
                self._turned += north - was
        self._last, self._lost = (layout, north), False

    def in_the_room(self, bearing: float) -> float:
        return (bearing - self._turned) % 360
