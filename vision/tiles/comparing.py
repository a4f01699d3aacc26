"""Sets each cell beside its own earlier picture, which shows what no single picture does."""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.grid import Grid
from models.channels import CELL_PIXELS, CHANGED, COMPARER_CHANNELS, KINDS_NOW, Kind
from models.inference import compare_and_sift
from referee.pieces import Cell, Extent, extent_of
from vision.cells import around, groups
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.cell_reader import in_view, middle_of, straighten
from vision.tiles.cell_reading import FACES
from vision.tiles.differences import differences

PLAIN_LOGIT = 2
FAINTEST_SIGN = -7.0
"""The comparer's logit below which a cell is as it was."""
GRID_MOVED = 0.03
"""In cells."""
PATCH = (CELL_PIXELS // 2, CELL_PIXELS // 2)


@dataclass(frozen=True)
class Comparison:
    changed: float
    """The logit that another piece is uppermost, or none."""
    kinds: tuple[float, ...]
    """Logits for what is there now, if so."""
    differences: tuple[float, ...] = ()
    """Of the pixels themselves, where the arbiter may want them."""
    no_piece: float = -np.inf
    """The sifter's logit that what has come is a toy, a mug or a hand."""

    @property
    def shows_a_new_tile(self) -> bool:
        return self._has_plainly_become(FACES)

    @property
    def shows_the_table(self) -> bool:
        return self._has_plainly_become([Kind.EMPTY])

    @property
    def shows_cover(self) -> bool:
        return self.changed > 0 and self.kinds[Kind.COVERED] == max(self.kinds)

    def _has_plainly_become(self, kinds: Collection[Kind]) -> bool:
        others = (logit for kind, logit in enumerate(self.kinds) if kind not in kinds)
        lead = max(self.kinds[kind] for kind in kinds) - max(others)
        return min(self.changed, lead) > PLAIN_LOGIT


Comparisons = dict[Cell, Comparison]


@dataclass(frozen=True, eq=False)
class _Earlier:
    picture: Picture
    grid: Grid


class EarlierPictures:
    def __init__(self, lesson: Lesson | None) -> None:
        self._lesson = lesson
        self._earlier: _Earlier | None = None
        self._before_hidden: dict[Cell, _Earlier] = {}

    def compare(self, picture: Picture, grid: Grid, cells: Collection[Cell]) -> Comparisons:
        """Each with the last picture in which it could be seen."""
        by_picture: dict[_Earlier, set[Cell]] = {}
        for cell in cells:
            if earlier := self._before_hidden.get(cell, self._earlier):
                by_picture.setdefault(earlier, set()).add(cell)
        comparisons: Comparisons = {}
        for earlier, own in by_picture.items():
            # A pawn leans over the next cell, and its shadow falls there.
            for group in groups(around(own)):
                found = _compared(picture, grid, earlier, extent_of(group), self._lesson)
                comparisons |= {cell: found[cell] for cell in own & found.keys()}
        return comparisons

    def remember(self, picture: Picture, grid: Grid, hidden: Collection[Cell]) -> None:
        """The `hidden` cells keep the picture that they had."""
        if latest := self._earlier:
            self._before_hidden = {cell: self._before_hidden.get(cell, latest) for cell in hidden}
        self._earlier = _Earlier(picture, grid)


def odd_outlines(compared: Comparisons) -> set[Cell]:
    """Where the sifter, on its own word, sees no piece."""
    return {cell for cell, each in compared.items() if each.no_piece > 0}


def compare_alone(
    picture: Picture, earlier: Picture, frame: Grid, lesson: Lesson | None
) -> Comparison | None:
    """Cell (0, 0) of `frame`, unless that is out of view."""
    cell, before = Cell(0, 0), _Earlier(earlier, frame)
    extent = extent_of([cell], ring=1)
    return _compared(picture, frame, before, extent, lesson, on_the_board=False).get(cell)


def _more_like(now: Picture, one: Picture, other: Picture) -> Picture:
    """Each part from whichever of the two differs less there."""
    gaps = [cv2.blur(cv2.absdiff(now, each).sum(axis=2, dtype="f"), PATCH) for each in (one, other)]
    return np.where((gaps[0] <= gaps[1])[..., None], one, other)


def _compared(
    picture: Picture,
    grid: Grid,
    earlier: _Earlier,
    extent: Extent,
    lesson: Lesson | None,
    on_the_board: bool = True,
) -> Comparisons:
    if not (cells := in_view(picture, grid, extent)):
        return {}
    extent = extent_of(cells)
    now, before = (straighten(each, grid, extent) for each in (picture, earlier.picture))
    if earlier.grid.farthest_from(grid, cells) > GRID_MOVED:
        # Tiles may have moved with the grid, while the table beside them has not.
        moved = straighten(earlier.picture, earlier.grid, extent)
        before = _more_like(now, before, moved)
    if lesson:
        now, before = lesson.recolour(now), lesson.recolour(before)
    lean = grid.lean(middle_of(extent), picture.shape)
    # Taught tiles may look like anything.
    answers, sifted = compare_and_sift(now, before, lean, sift=on_the_board and not lesson)
    if on_the_board and answers[CHANGED].max() > FAINTEST_SIGN:
        answers = np.concatenate([answers, differences(now, before)])
    columns, rows = (np.array(cells) - extent.corner).T
    at = extent.rows - 1 - rows, columns
    found = zip(cells, answers[:, *at].T.tolist(), sifted[at].tolist(), strict=True)
    return {
        cell: Comparison(row[CHANGED], tuple(row[KINDS_NOW]), tuple(row[COMPARER_CHANNELS:]), thing)
        for cell, row, thing in found
    }
