"""The board as if from straight above, with the studs that show in it."""

from functools import cache, cached_property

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
STUD_SEARCH_CELLS = 0.38
"""Under half a cell, so that no stud is taken for its neighbour."""
NEIGHBOURHOOD_CELLS = 1.5
PIECE_PIXELS = marker_ids.PIECE_MARKER * PITCH
INK_SHARE = 0.45
"""Of the way from ink to paper, at which all turns white."""
CLOSER_CELLS, CLOSER_SCALE = 1.1, 2


class Plan:
    def __init__(self, grey: Picture, grid: Grid) -> None:
        self.grid = grid
        to_picture = grid.homography @ np.linalg.inv(FLAT.homography)
        if (excess := grid.pitch((marker_ids.MIDDLE,) * 2) / PITCH) > 1.5:
            grey = np.asarray(cv2.blur(grey, (round(excess) | 1,) * 2), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        flat = cv2.warpPerspective(grey, to_picture, (SIDE, SIDE), flags=flags)
        gain = PAPER_LEVEL / max(float(np.percentile(flat[::16, ::16], 85)), 1)
        self._flat = np.asarray(cv2.convertScaleAbs(flat, alpha=gain), np.uint8)

    @cached_property
    def markers(self) -> list[Marker]:
        """Their corners are in cells."""
        wanted = np.asarray(cv2.bitwise_and(self._flat, _where_markers_matter()), np.uint8)
        sides = (0.7 * PIECE_PIXELS, 1.3 * marker_ids.BOARD_MARKER * PITCH)
        return [Marker(n, FLAT.to_cells(at)) for n, at in markers_in(wanted, range(15, 16), sides)]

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
        half = cv2.resize(self._flat, (SIDE // 2,) * 2, interpolation=cv2.INTER_AREA)
        stud, search = _stud(), round(STUD_SEARCH_CELLS * PITCH / 2)
        reach, studs = search + len(stud) // 2, {}
        for cell, (x, y) in zip(CELLS, _half_size_middles().tolist(), strict=True):
            patch = half[y - reach : y + reach + 1, x - reach : x + reach + 1]
            likenesses = cv2.matchTemplate(patch, stud, cv2.TM_CCOEFF_NORMED)
            _, likeness, _, (right, down) = cv2.minMaxLoc(likenesses)
            if likeness >= STUD_LIKENESS:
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
