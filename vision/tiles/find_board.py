"""Finds and reads a whole board in one picture, knowing nothing beforehand."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from statistics import fmean

import numpy as np

from calibration.fitting import WEAKEST_SEED, Lattice, Marks, fit_grid, grow_lattices
from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Extent, Standing, Tile, extent_of
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.cell_reader import Sightings, read_cells
from vision.tiles.cell_reading import Sighting

FEWEST_RULED = 3
"""Empty ruled cells that make a printed grid."""
LARGEST_SIDE = 20
"""In cells. Anything longer is a floor or a wall."""
MOST_SURVEYS = 5
FEW_CELLS = 2
CLEAR = 0.8
CLARITY_POWER = 5
"""So that one clear tile outweighs the four unclear quarters that it may be cut into."""
GOOD_FIT = 0.12
"""A grid whose cells all lie within this of their tiles, in cells, needs no second reading."""


@dataclass(frozen=True)
class BoardCandidate:
    grid: Grid
    sightings: Sightings
    """Of the board and the cells around it, without the loose tiles that lie there."""

    @property
    def occupied(self) -> list[Cell]:
        return [cell for cell, seen in self.sightings.items() if seen.piece]

    @property
    def clarity(self) -> float:
        """How sure the reader is of the tiles, from 0 to 1."""
        return fmean([self.sightings[cell].confidence for cell in self.occupied] or [1])


def surveys(
    picture: Picture, attempts: Iterable[Marks], lesson: Lesson | None
) -> Iterator[BoardCandidate]:
    """What may be boards, the likeliest first, each read only when it is asked for.

    One that is small or unclear may be loose tiles or a trick of the scale, so it waits until
    every attempt has been made.
    """
    waiting = []
    for marks in attempts:
        for survey in _surveys_of(picture, marks, lesson):
            if survey.clarity >= CLEAR and len(on_board(survey.sightings)) > FEW_CELLS:
                yield survey
            else:
                waiting.append(survey)
    yield from sorted(waiting, key=lambda each: -len(each.occupied) * each.clarity**CLARITY_POWER)


def _by_promise(picture: Picture, marks: Marks) -> Iterator[Lattice]:
    """A lattice that outweighs all the marks still left is given before those are looked at."""
    centre = np.array(picture.shape[1::-1]) / 2

    def promise(lattice: Lattice) -> float:
        """Tiles count for more than ruled cells, and the middle of the picture settles a tie."""
        strength = marks.strengths[lattice.members] @ np.where(marks.tiles[lattice.members], 1, 0.3)
        astray = np.linalg.norm(marks.centres[lattice.members].mean(axis=0) / centre - 1)
        return float(strength - 0.5 * astray)

    waiting: list[Lattice] = []
    left = marks.strengths.sum()
    for lattice in grow_lattices(marks):
        left -= marks.strengths[lattice.members].sum()
        if not waiting and promise(lattice) > left:
            yield lattice
        else:
            waiting.append(lattice)
    yield from sorted(waiting, key=promise, reverse=True)


def _surveys_of(picture: Picture, marks: Marks, lesson: Lesson | None) -> Iterator[BoardCandidate]:
    for lattice in islice(_by_promise(picture, marks), MOST_SURVEYS):
        cells = [Cell(*cell) for cell in lattice.cells.tolist()]
        tiles = {
            cell for cell, tile in zip(cells, marks.tiles[lattice.members], strict=True) if tile
        }
        extent = extent_of(cells, ring=1)
        if (
            max(extent.columns, extent.rows) <= LARGEST_SIDE
            and marks.strengths[lattice.members].max() >= WEAKEST_SEED
            and (tiles or len(cells) >= FEWEST_RULED)
        ):
            survey = survey_grid(picture, lattice.grid, extent, lesson)
            if _is_gemji(survey, tiles):
                yield survey


def survey_grid(
    picture: Picture, grid: Grid, extent: Extent, lesson: Lesson | None
) -> BoardCandidate:
    sightings = read_cells(picture, grid, extent, lesson=lesson)
    for _ in range(2):
        board = on_board(sightings)
        if not board:
            break
        before, grid = grid, refitted(grid, {cell: sightings[cell] for cell in board})
        wanted = extent_of(board, ring=1)
        moved = np.abs(before.to_cells(grid.to_picture(list(board))) - list(board)).max()
        if moved < GOOD_FIT and all(cell in extent for cell in wanted):
            break
        extent = wanted
        sightings = read_cells(picture, grid, extent, lesson=lesson)
    board = on_board(sightings)
    return BoardCandidate(
        grid, {cell: seen for cell, seen in sightings.items() if cell in board or not seen.piece}
    )


def read_groups(
    picture: Picture,
    grid: Grid,
    cells: Collection[Cell],
    sides: Sequence[int],
    lesson: Lesson | None,
) -> Sightings:
    """Reads these cells, in one window for each group of them that touch."""
    sightings: Sightings = {}
    for group in sorted(groups(cells), key=len, reverse=True):
        if not group <= sightings.keys():
            sightings = read_cells(picture, grid, extent_of(group), sides, lesson) | sightings
    return sightings


def refitted(grid: Grid, sightings: Mapping[Cell, Sighting]) -> Grid:
    """Trued to where the reader saw the cells. Tops of tiles count most: they are what is read."""
    weights = {
        cell: seen.chances[seen.kind] * (1 if isinstance(seen.piece, Tile) else 0.3)
        for cell, seen in sightings.items()
        if seen.piece or (seen.is_ruled and not seen.covered)
    }
    if not weights:
        return grid
    return fit_grid(
        grid, list(weights), [sightings[cell].centre for cell in weights], list(weights.values())
    )


def printed_grid(sightings: Mapping[Cell, Sighting]) -> Extent | None:
    ruled = {
        c for c, seen in sightings.items() if seen.is_ruled and not seen.piece and not seen.covered
    }
    if len(ruled) < FEWEST_RULED:
        return None
    occupied = {cell for cell, seen in sightings.items() if seen.piece}
    cells = largest_group(ruled | occupied)
    plain = {cell for cell, seen in sightings.items() if not seen.covered} - cells
    # A line at the edge that is mostly plain table holds a stray, and is no part of the grid.
    while len(cells & ruled) >= FEWEST_RULED:
        extent = extent_of(cells)
        edge = max(_edges(extent), key=lambda line: len(line & plain) / len(line))
        if len(edge & plain) <= len(edge & cells):
            return extent if min(extent.columns, extent.rows) >= FEWEST_RULED else None
        cells -= edge
    return None


def _edges(extent: Extent) -> list[set[Cell]]:
    cells = list(extent)
    return [
        {cell for cell in cells if cell[axis] == cells[end][axis]}
        for axis in (0, 1)
        for end in (0, -1)
    ]


def on_board(sightings: Mapping[Cell, Sighting]) -> set[Cell]:
    """The printed grid and what touches its tiles; without one, the largest group of tiles."""
    occupied = {cell for cell, seen in sightings.items() if seen.piece}
    printed = printed_grid(sightings)
    if printed is None:
        hidden = {cell for cell, seen in sightings.items() if seen.covered}
        return max(
            (group & occupied for group in groups(occupied | hidden)), key=len, default=set()
        )
    inside = sightings.keys() & set(printed)
    return inside.union(*(group for group in groups(occupied) if group & inside))


def groups(cells: Collection[Cell]) -> Iterator[set[Cell]]:
    """Cells that touch, by a side or a corner."""
    left = set(cells)
    while left:
        group, fringe = set(), {min(left)}
        while fringe:
            group |= fringe
            left -= fringe
            fringe = left & around(fringe)
        yield group


def around(cells: Collection[Cell]) -> set[Cell]:
    """These cells and all that touch them."""
    return set().union(*map(_block, cells))


@lru_cache(maxsize=4096)
def _block(cell: Cell) -> frozenset[Cell]:
    return frozenset(cell.shifted(right, up) for right in (-1, 0, 1) for up in (-1, 0, 1))


def largest_group(cells: Collection[Cell]) -> set[Cell]:
    return max(groups(cells), key=len, default=set())


def _is_gemji(survey: BoardCandidate, found_tiles: set[Cell]) -> bool:
    """Other games fool one network now and then; seldom both, and seldom surely."""
    seen = [survey.sightings[cell] for cell in survey.occupied]
    if not seen:
        return printed_grid(survey.sightings) is not None and len(found_tiles) <= FEW_CELLS
    both = found_tiles.intersection(survey.occupied)
    flat = [each for each in seen if not isinstance(each.piece, Standing)]
    stroked = sum(isinstance(each.piece, Tile) and bool(each.piece.strokes) for each in flat)
    # The crossings of a ruled sheet, and the boxes of a sudoku, look rather like four strokes each.
    crosses = sum(min(each.strokes) > 0 for each in flat)
    crossings = crosses > max(FEW_CELLS, len(flat) / 2) and survey.clarity < 0.9
    return (
        not crossings
        and len(both) >= 0.5 * max(len(seen), len(found_tiles) / 2)
        and bool(flat)
        and fmean(1 - each.chances[Kind.EMPTY] for each in flat) > (0.9 if stroked else 0.99)
        and stroked >= (len(flat) - FEW_CELLS) / 4
    )
