"""Reads one picture of the kit. A cell counts as empty only if its stud shows."""

from dataclasses import dataclass, field

import numpy as np

from calibration.grid import Grid, Points
from referee.pieces import Cell, Token, Track
from vision.frames import Picture
from vision.gemmea import marker_ids
from vision.gemmea.markers import (
    ASTRAY_CELLS,
    LEAST_CORNERS,
    SAME_PLACE_CELLS,
    Marker,
    corners_among,
    find_board,
)
from vision.gemmea.rectify import CELLS, Plan

LEAST_STUDS = 24
LEAST_PITCH = 28
"""Pixels to a cell, below which a piece's marker has too few to a square."""
SETTLED_CELLS = 0.12
STEADY_CELLS = 0.3
"""Sheets and a lens can put things this far off. More means a knock."""
OFF_CENTRE_CELLS = 0.36
"""A piece further than this from the middle of a cell is not surely on it."""
ASKEW_DEGREES = 25
MOST_CLOSER_LOOKS = 12
_CROSS = marker_ids.ARMS | marker_ids.CENTRE


@dataclass
class KitReading:
    grid: Grid
    empty: set[Cell]
    carts: dict[Cell, int] = field(default_factory=dict)
    home: list[int] = field(default_factory=lambda: [0, 0])
    tokens: dict[Cell, Token] = field(default_factory=dict)
    tracks: list[Track] = field(default_factory=list)
    plan: Plan | None = field(default=None, compare=False)

    @property
    def unread(self) -> frozenset[Cell]:
        laid = (cell for track in self.tracks for cell in track.cells)
        return marker_ids.ARMS.difference(self.empty, self.carts, self.tokens, laid)

    @property
    def lacks_a_cart(self) -> bool:
        return len(self.carts) + sum(self.home) < marker_ids.CART_COUNT

    @property
    def too_small(self) -> bool:
        return self.grid.pitch((marker_ids.MIDDLE, marker_ids.MIDDLE)) < LEAST_PITCH


def read_kit(
    grey: Picture, grid: Grid | None = None, earlier: KitReading | None = None
) -> KitReading | None:
    """`grid` is where the board last lay. None if it is not in the picture.

    After an `earlier` reading on that grid which left no doubt, only what has changed is read.
    """
    is_sure = earlier and earlier.grid is grid and not (earlier.unread or earlier.lacks_a_cart)
    plan = _plan(grey, grid, earlier.plan if earlier and is_sure else None)
    if plan is None:
        return None
    markers = list(plan.markers)
    reading = _reading(plan, markers)
    for doubts_in in (_doubtful_cells, _doubtful_centre):
        if cells := doubts_in(reading):
            markers += [marker for cell in cells for marker in plan.markers_near(cell)]
            reading = _reading(plan, markers)
    return reading


def _doubtful_cells(reading: KitReading) -> list[Cell]:
    """A hand hides many cells side by side, and no closer look would help there."""
    unread = reading.unread
    cells = sorted(unread, key=lambda cell: (_beside(cell, unread), cell))
    return [cell for cell in cells if _beside(cell, unread) < 3][:MOST_CLOSER_LOOKS]


def _doubtful_centre(reading: KitReading) -> list[Cell]:
    """It has no studs, so only the count tells that a cart there was missed."""
    return sorted(marker_ids.CENTRE) if reading.lacks_a_cart else []


def _beside(cell: Cell, cells: frozenset[Cell]) -> int:
    return sum(other in cells for _, other in cell.neighbours())


def _plan(grey: Picture, grid: Grid | None, earlier: Plan | None) -> Plan | None:
    """Studs are all alike, so only markers in three corners may move the grid."""
    old = Plan(grey, grid, earlier) if grid else None
    if old and corners_among(old.anchors) >= LEAST_CORNERS and old.drift < STEADY_CELLS:
        return _fitted(grey, old)
    if found := find_board(grey):
        return _fitted(grey, Plan(grey, found))
    if not (old and old.drift < ASTRAY_CELLS and len(old.studs) >= LEAST_STUDS):
        return None
    offsets = np.abs(list(old.studs.values())).max(axis=1)
    return old if np.percentile(offsets, 90) < STEADY_CELLS else None


def _fitted(grey: Picture, plan: Plan) -> Plan | None:
    if not plan.anchors or len(plan.studs) < LEAST_STUDS:
        return None
    better = plan.better_grid()
    moved = better.farthest_from(plan.grid, CELLS)
    return plan if moved < SETTLED_CELLS else Plan(grey, better)


def _reading(plan: Plan, markers: list[Marker]) -> KitReading:
    reading, places = KitReading(plan.grid, set(plan.studs), plan=plan), list[Points]()
    for marker in markers:
        if marker.number in marker_ids.BOARD:
            continue
        place = plan.true_place(marker.middle)
        if not places or np.abs(places - place).max(axis=1).min() > SAME_PLACE_CELLS:
            places.append(place)
            _enter(reading, marker, place)
    laid = (cell for track in reading.tracks for cell in track.cells)
    reading.empty.difference_update(reading.carts, reading.tokens, laid)
    return reading


def _enter(reading: KitReading, marker: Marker, place: Points) -> None:
    cell = _cell_at(place)
    if player := marker_ids.CARTS.get(marker.number):
        # Carts are parked anyhow in the centre, which has no lines.
        if np.abs(place - marker_ids.MIDDLE).max() < 2 - OFF_CENTRE_CELLS - 0.1:
            reading.home[player - 1] += 1
        elif cell and cell in marker_ids.ARMS:
            reading.carts[cell] = player
    elif marker.number in marker_ids.TOKENS and cell and cell in _CROSS:
        reading.tokens[cell] = Token(cell, *marker_ids.TOKENS[marker.number])
    elif marker.number in marker_ids.TILES and (up := _upward(marker)) is not None:
        top, bottom = _cell_at(place + up / 2), _cell_at(place - up / 2)
        if top and bottom and not _CROSS.isdisjoint((top, bottom)):
            reading.tracks.append(Track(marker_ids.TILES[marker.number], top, bottom))


def _cell_at(place: Points) -> Cell | None:
    nearest = np.rint(place)
    column, row = nearest.astype(int).tolist()
    return Cell(column, row) if np.abs(place - nearest).max() <= OFF_CENTRE_CELLS else None


def _upward(marker: Marker) -> Points | None:
    """The step from a tile's bottom half to its top, if it lies along the grid."""
    up = marker.corners[:2].sum(axis=0) - marker.corners[2:].sum(axis=0)
    up /= np.linalg.norm(up)
    return np.rint(up) if np.abs(up).max() >= np.cos(np.radians(ASKEW_DEGREES)) else None
