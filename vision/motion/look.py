"""One settled picture, with what has happened on the table since the one before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2

from calibration.grid import Grid, Points
from referee.pieces import Cell
from vision.frames import Picture
from vision.motion.arms import Reach
from vision.motion.thumbnail import Mask, Thumbnail

# Shares of a cell.
TOUCHED, CHANGED, SWEPT, DEEPLY, WHOLLY = 0.1, 0.06, 0.25, 0.4, 0.95
PLAINLY_CHANGED = 0.3
"""Less is most likely a neighbour's edge or shadow."""
NEW_SURROUNDINGS = 0.15
"""As a share of the picture."""


@dataclass(frozen=True)
class Look:
    picture: Picture
    thumbnail: Thumbnail
    earlier: Thumbnail
    """Of the last look that gave a board."""
    twin: Thumbnail
    """A glance just before this one, against which the camera's noise shows."""
    stirred: Mask
    surroundings: Mask | None
    """The table beyond the board, or None for all of it."""
    looming: Callable[[], Mask]
    """What leans in over the picture's edge: a head, a shoulder or a sleeve."""
    reaches: tuple[Reach, ...]
    frames: int = 1
    """How many the picture is the mean of."""

    def touched(self, grid: Grid, cells: Sequence[Cell]) -> set[Cell]:
        """The cells that something passed over. Of a plain hand, only the outline may show."""
        if self.new_view:
            return set(cells)
        edges = self.thumbnail.cells_under(self.stirred, grid, cells, TOUCHED)
        ways = ((0, 1), (1, 0))
        between = (
            c
            for c in cells
            for x, y in ways
            if c.shifted(x, y) in edges and c.shifted(-x, -y) in edges
        )
        return edges.union(between)

    def changed(self, grid: Grid, cells: Sequence[Cell], share: float = CHANGED) -> set[Cell]:
        return self.thumbnail.cells_under(self._changes, grid, cells, share)

    def differing(self, grid: Grid, cells: Sequence[Cell]) -> dict[Cell, float]:
        """The share of each cell that has changed."""
        return self.thumbnail.shares_of(self._changes, grid, cells)

    def swept(self, grid: Grid, cells: Sequence[Cell]) -> set[Cell]:
        """The cells that an arm passed over."""
        each = (self.thumbnail.cells_under(r.swept, grid, cells, SWEPT) for r in self.reaches)
        return set[Cell]().union(*each)

    def overhung(self, grid: Grid, cells: Sequence[Cell], deeply: bool = False) -> set[Cell]:
        """The cells under what leans in. `deeply` asks that their neighbours mostly are too."""
        if not cells:
            return set()
        width = grid.pitch(cells[0]) * (3.5 if deeply else 1)
        shares = self.thumbnail.shares(self.looming(), grid.to_picture(cells), width)
        enough = DEEPLY if deeply else SWEPT
        return {cell for cell, share in zip(cells, shares, strict=True) if share > enough}

    def far_under(self, grid: Grid, cells: Sequence[Cell]) -> set[Cell]:
        """The cells of which nothing can show, if what seems to lean in is really there."""
        return self.thumbnail.cells_under(self.looming(), grid, cells, WHOLLY)

    def reach_to(self, centre: Points, width: float) -> Reach | None:
        """The last that passed over a tile of this width."""
        shares = (
            (reach, self.thumbnail.shares(reach.swept, centre[None], width)[0])
            for reach in reversed(self.reaches)
        )
        return next((reach for reach, share in shares if share > SWEPT), None)

    def new_table_since(self, earlier: Thumbnail) -> bool:
        if earlier is self.earlier:
            return self.new_table
        return self.thumbnail.shows_another_table(earlier, self.twin)

    def upheaval_since(self, earlier: Thumbnail) -> bool:
        """Whether more has changed than hands and tiles account for."""
        return self.new_surroundings if earlier is self.earlier else self._unlike(earlier)

    @cached_property
    def new_view(self) -> bool:
        """Whether the whole picture differs, so that `changed` may not find every cell."""
        return self.thumbnail.wholly_unlike(self.earlier, self.twin)

    @cached_property
    def new_table(self) -> bool:
        return self.thumbnail.shows_another_table(self.earlier, self.twin)

    @cached_property
    def new_surroundings(self) -> bool:
        """Whether the table around the board looks different."""
        return self._unlike(self.earlier)

    @property
    def _changes(self) -> Mask:
        return self.thumbnail.changed_from(self.earlier)

    def _unlike(self, earlier: Thumbnail) -> bool:
        intruding = cv2.mean(self.thumbnail.intruding_on(earlier), self.surroundings)[0]
        return intruding > NEW_SURROUNDINGS * 255 or self.thumbnail.wholly_unlike(
            earlier, self.twin
        )
