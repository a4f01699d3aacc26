"""A tile is not a cell: each has its own centre, size and angle, and can be read in those."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from calibration.fitting import WEAKEST_SEED, Marks, fit_grid, lattice_around
from calibration.grid import Grid, Points
from calibration.realign import named_alike
from models.channels import CELL_PIXELS, window_to_cells
from referee.pieces import Cell, Extent, extent_of
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.cell_reader import ONE_CELL, Sightings, read_cells, straighten
from vision.tiles.cell_reading import SURE, Sighting
from vision.tiles.detector import FAINTEST_ARRIVAL, marks_at

WINDOW_SCALE = 0.6
"""Leaves the finder enough pixels of a tile in the roomiest cell."""
FILLING, CENTRED, SQUARE = 0.85, 0.2, np.radians(10)
"""A tile that is smaller, or farther off in cells, or more askew, is read in its own frame."""
OFF_CENTRE, ACROSS_LINES, TURNED_AWAY = 0.14, 0.3, np.radians(27)
FINDER_SAY = 1.5
"""The most by which the finder moves the logit that a cell is empty."""
LOOSE, DRIFTING, QUARTER = 0.92, 0.88, 0.62
"""Widths, in cells."""
OTHER_SIZE = 1.3
"""A ratio of widths that is no error of measurement."""
TOUCHING = 1.1
"""The most from one tile's centre to the next, in their own widths."""
TRIAL_SHEAR, PLAINLY_SURER = 0.25, 0.4
"""In cells for each cell, and in logits for each tile."""


@dataclass(frozen=True)
class Placed:
    """The tiles in a part of a grid."""

    window: Grid
    """From the pixels of the straightened window, in which `marks` are, to the picture's."""
    marks: Marks
    places: Points
    """Of each mark, in cells."""

    @property
    def cells(self) -> list[Cell]:
        return [Cell(*cell) for cell in np.rint(self.places).astype(int).tolist()]

    @property
    def offsets(self) -> Points:
        return np.asarray(np.abs(self.places - np.rint(self.places)).max(axis=1, initial=0))

    def frame(self, index: int) -> Grid:
        marks = self.marks
        own = Grid.square(marks.centres[index], marks.pitches[index], marks.angles[index])
        return Grid(self.window.homography @ own.homography)

    def among(self, cells: Collection[Cell], faintest: float = WEAKEST_SEED) -> "Placed":
        chosen = np.array([cell in cells for cell in self.cells], bool)
        chosen &= self.marks.strengths > faintest
        return Placed(self.window, self.marks.only(chosen), self.places[chosen])


def find_tiles(picture: Picture, grid: Grid, extent: Extent) -> Placed:
    marks = marks_at(straighten(picture, grid, extent), WINDOW_SCALE, FAINTEST_ARRIVAL)
    marks = marks.only(marks.tiles)
    to_cells = window_to_cells(extent.corner.column, extent.corner.row + extent.rows - 1)
    places = Grid(to_cells).to_picture(marks.centres)
    # The finder can take a tile for four, each with two of the joints as its strokes.
    small, cells = marks.pitches < QUARTER * CELL_PIXELS, np.rint(places)
    whole = ~small | ((cells[:, None] == cells[small]).all(axis=2).sum(axis=1) < 2)
    placed = Placed(Grid(grid.homography @ to_cells), marks.only(whole), places[whole])
    return placed.among(set(extent), faintest=0)


def truer_frame(picture: Picture, frame: Grid, lesson: Lesson | None) -> Grid:
    """The finder measures a tile best when it is shown upright and at a good size."""
    tiles = find_tiles(picture, frame, Extent(Cell(-1, -1), 3, 3)).among([Cell(0, 0)], faintest=0)
    if not tiles.cells:
        return frame
    if abs(np.log(tiles.marks.pitches[0] / CELL_PIXELS)) < np.log(OTHER_SIZE):
        return tiles.frame(0)

    def sureness(each: Grid) -> float:
        seen = read_alone(picture, each, lesson)
        return seen.tile_chance if seen else 0

    return max(frame, tiles.frame(0), key=sureness)


def finders_word(picture: Picture, grid: Grid, cell: Cell, ring: int = 1) -> float:
    """For a tile in the cell, or against one, in logits."""
    found = find_tiles(picture, grid, extent_of([cell], ring)).among([cell], 0)
    return FINDER_SAY * float(2 * found.marks.strengths.max(initial=0) - 1)


def read_alone(
    picture: Picture, frame: Grid, lesson: Lesson | None, sides: tuple[int, ...] = (0,)
) -> Sighting | None:
    """What lies on cell (0, 0) of `frame`, unless that is out of view."""
    return read_cells(picture, frame, ONE_CELL, sides, lesson).get(Cell(0, 0))


def read_misfits(
    picture: Picture,
    tiles: Placed,
    sightings: Mapping[Cell, Sighting],
    lesson: Lesson | None,
    sides: tuple[int, ...] = (0, 5),
    printed: bool = False,
) -> Sightings:
    """Better sightings for cells whose tiles do not fit them, or were not made out in them."""
    marks, better = tiles.marks, {}
    misfits = (
        (marks.pitches < FILLING * CELL_PIXELS)
        | (tiles.offsets > CENTRED)
        | (np.abs(marks.angles) > SQUARE)
    )
    for index, cell in enumerate(tiles.cells):
        first, frame = None if cell in better else sightings.get(cell), tiles.frame(index)
        loose = printed and marks.pitches[index] < LOOSE * CELL_PIXELS
        if first and loose and 0 < first.tile_chance < SURE:
            # Between printed lines, the finder takes a tile for larger and squarer than it is.
            frame, misfits[index] = truer_frame(picture, frame, lesson), True
        if first and not first.standing and (misfits[index] or not first.piece):
            own = read_alone(picture, frame, lesson, sides)
            if own is None or not own.surely_flat:
                continue
            # Alone, any empty cell looks like a blank that just fills it.
            if not (misfits[index] or max(own.strokes) > 0):
                continue
            if own.tile_chance > first.tile_chance:
                better[cell] = replace(own, on_grid=False, frame=frame)
    return better


def trued_to(grid: Grid, tiles: Placed) -> Grid:
    """For a bare table, where a crooked first tile or a low camera may have misled the grid."""
    pixels = grid.to_picture(tiles.places)
    return fit_grid(grid, tiles.cells, pixels, tiles.marks.strengths, slack=4)


def unsheared(picture: Picture, grid: Grid, row: Collection[Cell], lesson: Lesson | None) -> Grid:
    """A row's centres do not tell which way the other axis runs, and a low camera slants it.

    The reader is surest of the tiles where the slant is right.
    """
    extent = extent_of(row)
    along = int(extent.rows > 1)

    def sheared(by: float) -> Grid:
        shear = np.eye(3)
        shear[along, [1 - along, 2]] = by, -by * extent.corner[1 - along]
        return Grid(grid.homography @ shear)

    def sureness(by: float) -> float:
        seen = read_cells(picture, sheared(by), extent, lesson=lesson)
        chances = np.clip([seen[cell].tile_chance for cell in seen.keys() & row], 0.01, 0.9999)
        return float(np.log(chances / (1 - chances)).sum())

    less, same, more = map(sureness, (-TRIAL_SHEAR, 0, TRIAL_SHEAR))
    if max(less, more) - same < PLAINLY_SURER * len(row):
        return grid
    peak = (more - less) / max(2 * (2 * same - less - more), 1e-6)
    return sheared(TRIAL_SHEAR * float(np.clip(peak, -1.2, 1.2)))


def snapped_grid(grid: Grid, tiles: Placed) -> Grid | None:
    """The tiles' own grid, if they hold together across the lines of this one.

    The tile that is truest to its cell keeps that cell's name.
    """
    marks = tiles.marks
    if len(marks.pitches) < 2:
        return None
    # Tiles that hold together, and are too small for their cells, will soon be across the lines,
    # where the finder often misses them. It overrates their width, but none is wider than the
    # step to the next.
    steps = np.sort(np.linalg.norm(marks.centres[:, None] - marks.centres, axis=2), axis=1)[:, 1]
    drifting = np.median(np.minimum(marks.pitches, steps)) < DRIFTING * CELL_PIXELS
    allowed = OFF_CENTRE if drifting else ACROSS_LINES
    if tiles.offsets.max() < allowed and np.abs(marks.angles).min() < TURNED_AWAY:
        return None
    anchor = int(np.argmin(tiles.offsets))
    lattice = lattice_around(marks, anchor, reaches=(1,))
    touching = steps < TOUCHING * marks.pitches
    # One may be a foul that lies apart, once there are enough to be sure of the rest.
    strays = len(touching) - np.count_nonzero(touching[lattice.members])
    if strays > (len(touching) > 3) or not touching[np.argmax(tiles.offsets)]:
        return None
    own = Grid(tiles.window.homography @ lattice.grid.homography)
    return named_alike(own, grid, tiles.cells[anchor])
