"""The board as if from straight above, with the studs that show in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import compress
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Grid, Points
from referee.pieces import Cell
from vision.frames import Picture
from vision.gemmea import marker_ids
from vision.gemmea.markers import ASTRAY_CELLS, Marker, markers_in, printed

PITCH = 52
"""Pixels to a cell."""
BORDER_CELLS = 1.25
SIDE = round((marker_ids.SIZE - 1 + 2 * BORDER_CELLS) * PITCH)
FLAT = Grid.square((BORDER_CELLS * PITCH - 0.5, SIDE - BORDER_CELLS * PITCH - 0.5), PITCH, 0)
CELLS = sorted(marker_ids.ARMS)

PAPER_LEVEL = 225
STUD_LIKENESS = 0.75
"""The correlation from which a cell is empty. A piece's own pattern seldom reaches 0.7."""
EVENED_LIKENESS, FAINTEST_STUD = 0.8, 200
"""The same with the light taken out, and the most that a stud then has of paper's 255."""
_WIDER_THAN_A_STUD = np.ones((7, 7), np.uint8)
STUD_SEARCH_CELLS = 0.38
"""Under half a cell, so that no stud is taken for its neighbour."""
NEIGHBOURHOOD_CELLS = 1.5
PIECE_PIXELS = marker_ids.PIECE_MARKER * PITCH
INK_SHARE = 0.45
"""Of the way from ink to paper, at which all turns white."""
CLOSER_CELLS, CLOSER_SCALE = 1.1, 2
SKETCH_STEP = 4
"""In pixels. Finer than the squares of a marker, so that a sketch shows any change to one."""
CHANGE_SHARE, NOISE_LEVELS = 0.15, 8
"""Ink in place of paper takes far more of the light than this share, in a shadow too."""
TOUCHING_CELLS = 0.65
"""A change further than this from the middle of a marker or a stud leaves it as it was."""
MARKER_REACH_CELLS = 0.85
"""From the middle of the largest marker to the far side of the paper around it."""


class PlanPart(NamedTuple):
    """A rectangle, in a plan's pixels."""

    left: int
    top: int
    right: int
    bottom: int

    def grown(self, cells: float) -> PlanPart:
        margins = round(cells * PITCH) * np.array([-1, -1, 1, 1])
        return PlanPart(*np.clip(margins + self, 0, SIDE).tolist())

    def holds(self, pixels: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(((pixels >= self[:2]) & (pixels < self[2:])).all(axis=-1))

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


WHOLE = PlanPart(0, 0, SIDE, SIDE)


class Plan:
    def __init__(self, grey: Picture, grid: Grid, earlier: Plan | None = None) -> None:
        """What `earlier`, a plan on the same grid, showed is kept wherever nothing has changed."""
        self.grid = grid
        if (excess := grid.pitch((marker_ids.MIDDLE,) * 2) / PITCH) > 1.5:
            grey = np.asarray(cv2.blur(grey, (round(excess) | 1,) * 2), np.uint8)
        sketch = _flattened(grey, grid, WHOLE, SKETCH_STEP)
        gain = PAPER_LEVEL / max(float(np.percentile(sketch[::4, ::4], 85)), 1)
        self._flat: Picture = np.zeros((SIDE, SIDE), np.uint8)
        self._kept_markers: list[Marker] = []
        self._kept_studs: dict[Cell, Points] = {}
        self._touched: PlanPart | None = WHOLE
        """Around the middles of the markers and studs that must be read afresh."""
        if earlier:
            self._flat[:] = earlier._flat
            self._kept_markers, self._kept_studs = earlier.markers, earlier.studs
            changed = _change(earlier._flat, cv2.convertScaleAbs(sketch, alpha=gain))
            self._touched = changed and changed.grown(TOUCHING_CELLS)
        if self._touched:
            box = self._touched.grown(MARKER_REACH_CELLS)
            self._flat[box.slices] = cv2.convertScaleAbs(_flattened(grey, grid, box), alpha=gain)

    @cached_property
    def markers(self) -> list[Marker]:
        """Their corners are in cells."""
        if not (touched := self._touched):
            return self._kept_markers
        box = touched.grown(MARKER_REACH_CELLS)
        wanted = self._flat[box.slices] & _where_markers_matter()[box.slices]
        sides = (0.7 * PIECE_PIXELS, 1.3 * marker_ids.BOARD_MARKER * PITCH)
        found = markers_in(wanted, range(15, 16), sides)
        fresh = [Marker(n, FLAT.to_cells(at + box[:2])) for n, at in found]
        untouched = (m for m in self._kept_markers if not touched.holds(FLAT.to_picture(m.middle)))
        return fresh + [old for old in untouched if not any(map(old.is_same, fresh))]

    @cached_property
    def anchors(self) -> list[Marker]:
        """The board's own markers that lie where the grid says."""
        ours = (marker for marker in self.markers if marker.number in marker_ids.BOARD)
        return [m for m in ours if np.abs(m.corners - printed([m])).max() < ASTRAY_CELLS]

    @property
    def drift(self) -> float:
        """How far the worst of the board's markers lies from its place. Endless with none."""
        ours = (marker for marker in self.markers if marker.number in marker_ids.BOARD)
        return float(max((np.abs(m.corners - printed([m])).max() for m in ours), default=np.inf))

    def markers_near(self, cell: Cell) -> list[Marker]:
        """A slower look, for a piece that is blurred, crowded or in shadow."""
        corner = np.rint(FLAT.to_picture(cell) - CLOSER_CELLS * PITCH).astype(int)
        (left, top), side = corner, round(2 * CLOSER_CELLS * PITCH)
        patch = self._flat[top : top + side, left : left + side]
        large = cv2.resize(patch, (CLOSER_SCALE * side,) * 2, interpolation=cv2.INTER_CUBIC)
        crisp = np.asarray(cv2.addWeighted(large, 2, cv2.blur(large, (9, 9)), -1, 0), np.uint8)
        sides = (0.7 * CLOSER_SCALE * PIECE_PIXELS, 1.3 * CLOSER_SCALE * PIECE_PIXELS)
        # With only the ink left dark, a neighbour's rim may touch the marker.
        ink, paper = np.percentile(patch, (2, 98))
        gain = 255 / max(INK_SHARE * (paper - ink), 1)
        inked = np.asarray(cv2.addWeighted(large, gain, large, 0, -gain * ink), np.uint8)
        found = markers_in(crisp, range(15, 48, 16), sides) + markers_in(
            inked, range(31, 32), sides
        )
        return [
            Marker(n, FLAT.to_cells((at + 0.5) / CLOSER_SCALE - 0.5 + corner)) for n, at in found
        ]

    @cached_property
    def studs(self) -> dict[Cell, Points]:
        """Each cell whose stud shows, with how far that lies from where the grid says."""
        if not self._touched:
            return self._kept_studs
        half = cv2.resize(self._flat, (SIDE // 2,) * 2, interpolation=cv2.INTER_AREA)
        search = round(STUD_SEARCH_CELLS * PITCH / 2)
        reach, studs = search + len(_stud()) // 2, dict(self._kept_studs)
        middles = _half_size_middles()
        touched = self._touched.holds(2 * middles)
        for cell, (x, y) in compress(zip(CELLS, middles.tolist(), strict=True), touched):
            studs.pop(cell, None)
            patch = half[y - reach : y + reach + 1, x - reach : x + reach + 1]
            if place := _stud_in(patch, STUD_LIKENESS) or _stud_in_uneven_light(patch):
                right, down = place
                studs[cell] = np.array([right - search, search - down]) * 2 / PITCH
        return studs

    def true_place(self, point: Points) -> Points:
        """Nearby studs tell how far a sheet lies off, or a lens bends the picture."""
        cells, offsets = self._stud_arrays
        weights = np.exp(-np.square(cells - point).sum(axis=1) / (2 * NEIGHBOURHOOD_CELLS**2))
        return np.asarray(point - weights @ offsets / (weights.sum() + 1e-3))

    def better_grid(self) -> Grid:
        """The one that best fits the anchors and the studs. Needs an anchor."""
        cells, offsets = self._stud_arrays
        seen = np.concatenate([*(anchor.corners for anchor in self.anchors), cells + offsets])
        shift, _ = cv2.findHomography(np.concatenate([printed(self.anchors), cells]), seen)
        return self.grid if shift is None else Grid(self.grid.homography @ shift)

    @cached_property
    def _stud_arrays(self) -> tuple[Points, Points]:
        cells, offsets = (np.array(list(each), float) for each in (self.studs, self.studs.values()))
        return cells.reshape(-1, 2), offsets.reshape(-1, 2)


def _stud_in(patch: NDArray[Any], least: float) -> Sequence[int] | None:
    _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(patch, _stud(), cv2.TM_CCOEFF_NORMED))
    return place if likeness >= least else None


def _stud_in_uneven_light(patch: NDArray[Any]) -> Sequence[int] | None:
    """The edge of a patch of sun, or of a shadow, is far stronger than a stud."""
    paper = cv2.morphologyEx(patch, cv2.MORPH_CLOSE, _WIDER_THAN_A_STUD)
    evened = cv2.divide(patch, paper, scale=255)
    return _stud_in(evened, EVENED_LIKENESS) if evened.min() < FAINTEST_STUD else None


def _flattened(grey: Picture, grid: Grid, box: PlanPart, step: int = 1) -> Picture:
    """Every `step`th pixel of that part of the plan."""
    to_plan = np.array([(step, 0, box.left), (0, step, box.top), (0, 0, 1)])
    to_picture = grid.homography @ np.linalg.inv(FLAT.homography) @ to_plan
    size = len(range(box.left, box.right, step)), len(range(box.top, box.bottom, step))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(grey, to_picture, size, flags=flags), np.uint8)


def _change(flat: Picture, sketch: NDArray[Any]) -> PlanPart | None:
    """Around all that differs between a plan and the sketch of a later picture."""
    before = flat[::SKETCH_STEP, ::SKETCH_STEP].copy()
    allowed = cv2.convertScaleAbs(cv2.max(before, sketch), None, CHANGE_SHARE, NOISE_LEVELS)
    matters = _where_markers_matter()[::SKETCH_STEP, ::SKETCH_STEP]
    differs = cv2.bitwise_and(cv2.subtract(cv2.absdiff(before, sketch), allowed), matters)
    left, top, width, height = (SKETCH_STEP * each for each in cv2.boundingRect(differs))
    return PlanPart(left, top, left + width, top + height) if width else None


@cache
def _half_size_middles() -> NDArray[np.int_]:
    return np.rint((FLAT.to_picture(CELLS) + 0.5) / 2 - 0.5).astype(int)


@cache
def _stud() -> Picture:
    pitch = PITCH / 2
    steps = np.abs(np.arange(1 - (reach := round(marker_ids.STUD_CLEARING * pitch + 0.5)), reach))
    outside = steps[:, None] + steps - marker_ids.STUD_RADIUS * pitch
    return np.asarray(np.clip(0.5 + outside / 2.5, 0, 1) * 255, np.uint8)


@cache
def _where_markers_matter() -> Picture:
    """The rails would only give the detector more outlines to reject."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    places = [*marker_ids.ARMS, *marker_ids.CENTRE, *marker_ids.BOARD.values()]
    for x, y in np.rint(FLAT.to_picture(places)).astype(int).tolist():
        reach = round(1.2 * PITCH)
        mask[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach] = 255
    return mask
