"""Tiles in a heap lie anyhow. Those of a game are square with each other, and keep to one grid."""

from collections.abc import Iterator

import numpy as np

from referee.pieces import Tile
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.detector import marks_within
from vision.tiles.own_frames import ACROSS_LINES, read_alone
from vision.tiles.spots import SAME_SPOT, Spot, are_square

WITHIN = 2.4
"""In tile widths."""
FAINTEST_IN_A_HEAP = 0.1
OTHER_SIZE = 1.4
FEWEST_ASKEW = 2
"""One may be a crooked first tile."""


def lies_in_a_heap(picture: Picture, spot: Spot, lesson: Lesson | None) -> bool:
    """The census knows few of a heap's tiles, as they hide each other, so the picture is asked."""
    found = 0
    for other in _out_of_line(picture, spot):
        seen = read_alone(picture, other.frame, lesson)
        # The checks of a cloth are out of line too, but have no strokes.
        found += bool(seen and isinstance(seen.piece, Tile) and seen.piece.strokes)
        if found == FEWEST_ASKEW:
            return True
    return False


def _out_of_line(picture: Picture, spot: Spot) -> Iterator[Spot]:
    reach = WITHIN * spot.width
    box = (*(spot.centre - reach), 2 * reach, 2 * reach)
    marks = marks_within(picture, box, spot.width, FAINTEST_IN_A_HEAP)
    marks = marks.only(marks.tiles)
    places = spot.frame.to_cells(marks.centres)
    gaps = np.hypot(*places.T)
    near = (gaps > SAME_SPOT) & (gaps < WITHIN)
    alike = np.abs(np.log(marks.pitches / spot.width)) < np.log(OTHER_SIZE)
    in_line = (np.abs(places - np.rint(places)) < ACROSS_LINES).all(axis=1)
    for index in np.flatnonzero(near & alike & ~(in_line & are_square(marks.angles - spot.angle))):
        yield Spot(marks.centres[index], float(marks.pitches[index]), float(marks.angles[index]))
