"""Finds and reads a whole board in one picture, knowing nothing beforehand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

import numpy as np

from calibration.fitting import WEAKEST_SEED, Lattice, Marks, fit_grid, grow_lattices
from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Extent, Standing, Tile, extent_of
from vision.cells import cells_at
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.board_cells import (
    FEWEST_RULED,
    SMALLEST_SQUARE,
    floor_of,
    is_too_small,
    on_board,
    pieces_of,
    printed_grid,
)
from vision.tiles.cell_reader import Sightings, read_cells
from vision.tiles.cell_reading import Sighting
from vision.tiles.claims import PRINTED_GRID, claim_by_looks
from vision.tiles.own_frames import QUARTER, find_tiles, read_misfits, snapped_grid
from vision.tiles.ruling import is_a_cloth, is_part_of_more

LARGEST_SIDE = 20
"""In cells. Anything longer is a floor or a wall."""
MOST_SURVEYS, MOST_READINGS = 5, 2
FEW_CELLS = 2
CLEAR, BEYOND_QUESTION = 0.8, 0.93
CLARITY_POWER = 5
"""So that one clear tile outweighs the four unclear quarters that it may be cut into."""
GOOD_FIT = 0.12
"""A grid whose cells all lie within this of their tiles, in cells, needs no second reading."""


@dataclass(frozen=True)
class BoardCandidate:
    grid: Grid
    sightings: Sightings
    """Of the board and the cells around it, without the loose tiles that lie there."""
    across_lines: bool = False
    """Whether the tiles lie on a printed grid without keeping to it."""

    @cached_property
    def claim(self) -> float:
        return claim_by_looks(pieces_of(self.sightings), printed_grid(self.sightings))

    @cached_property
    def is_plain(self) -> bool:
        return self.clarity >= CLEAR and len(on_board(self.sightings)) > FEW_CELLS

    @cached_property
    def occupied(self) -> list[Cell]:
        return [cell for cell, seen in self.sightings.items() if seen.piece]

    @property
    def clarity(self) -> float:
        """How sure the reader is of the tiles, from 0 to 1."""
        return fmean([self.sightings[cell].confidence for cell in self.occupied] or [1])


def surveys(
    picture: Picture, attempts: Iterable[Marks], lesson: Lesson | None, any_grid: bool = False
) -> Iterator[BoardCandidate]:
    """What may be boards, each read only when it is asked for.

    One that is small or unclear may be loose tiles or a trick of the scale, so it waits until
    every attempt has been made. `any_grid` takes in printed ones whose tiles are in doubt.
    """
    waiting = []
    for marks in attempts:
        for survey in _surveys_of(picture, marks, lesson, any_grid):
            if survey.is_plain:
                yield survey
            else:
                waiting.append(survey)
    yield from _clearest_first(waiting)


def likeliest(
    picture: Picture,
    attempts: Iterable[Marks],
    lesson: Lesson | None,
    claim: Callable[[BoardCandidate], float],
) -> BoardCandidate | None:
    """The one with the best claim, at the first scale that shows any plainly.

    A map whose grid has slipped along one side still reads fairly well, so one that is not
    beyond question must also be the clearest at the next scale.
    """
    waiting: list[BoardCandidate] = []
    laid_out: list[BoardCandidate] = []
    for marks in attempts:
        plain: list[BoardCandidate] = []
        earlier = bool(laid_out)
        for survey in _surveys_of(picture, marks, lesson):
            if survey.is_plain and claim(survey) >= PRINTED_GRID:
                laid_out.append(survey)
                break
            (plain if survey.is_plain and claim(survey) else waiting).append(survey)
        if earlier and (whole := [each for each in plain if _is_cut_up(each, laid_out[0])]):
            return whole[0]
        if earlier or (laid_out and laid_out[0].clarity >= BEYOND_QUESTION):
            break
        if plain and not laid_out:
            return max(plain, key=claim)
    if laid_out:
        return _clearest_first(laid_out)[0]
    return max(_clearest_first(waiting), key=lambda each: claim(each) > 0, default=None)


def _is_cut_up(whole: BoardCandidate, parts: BoardCandidate) -> bool:
    """The strokes of tiles that lie side by side can pass for the lines of a finer grid."""
    if not parts.occupied or whole.clarity <= parts.clarity:
        return False
    within = cells_at(whole.grid, parts.grid.to_picture(parts.occupied))
    finer = parts.grid.pitch(parts.occupied[0]) < QUARTER * whole.grid.pitch(within[0])
    return finer and fmean(cell in whole.occupied for cell in within) > 0.5


def _squared(
    picture: Picture, found: BoardCandidate, lesson: Lesson | None
) -> Iterator[BoardCandidate]:
    """Where the joints of a floor hardly show, it may be cut into a row too many or too few."""
    floor = floor_of(pieces_of(found.sightings))
    if floor and 0 < abs(floor.columns - floor.rows) <= 2 and found.clarity < BEYOND_QUESTION:
        for side in (floor.columns, floor.rows):
            steps = np.divide((floor.columns, floor.rows), side)
            stretch = np.diag([*steps, 1])
            stretch[:2, 2] = floor.corner + (steps - 1) / 2
            grid = Grid(found.grid.homography @ stretch)
            survey = survey_grid(picture, grid, Extent(Cell(-1, -1), side + 2, side + 2), lesson)
            if survey.claim >= found.claim:
                yield survey


def _clearest_first(surveys: Iterable[BoardCandidate]) -> list[BoardCandidate]:
    return sorted(surveys, key=lambda each: -len(each.occupied) * each.clarity**CLARITY_POWER)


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


def _surveys_of(
    picture: Picture, marks: Marks, lesson: Lesson | None, any_grid: bool = False
) -> Iterator[BoardCandidate]:
    for lattice in islice(_by_promise(picture, marks), MOST_SURVEYS):
        cells = [Cell(*cell) for cell in lattice.cells.tolist()]
        extent = extent_of(cells, ring=1)
        if (
            max(extent.columns, extent.rows) <= LARGEST_SIDE
            and marks.strengths[lattice.members].max() >= WEAKEST_SEED
            and (marks.tiles[lattice.members].any() or len(cells) >= FEWEST_RULED)
        ):
            members = marks.only(lattice.members)
            if not members.tiles.any() and is_a_cloth(picture, lattice.grid, extent_of(cells)):
                continue
            survey = survey_grid(picture, lattice.grid, extent, lesson)
            survey = _clearest_first([survey, *_squared(picture, survey, lesson)])[0]
            tiles = set(cells_at(survey.grid, members.centres[members.tiles]))
            if np.count_nonzero(~members.tiles) >= FEWEST_RULED:
                # Tiles that are too small for a printed grid's cells do not join its lattice.
                everywhere = cells_at(survey.grid, marks.centres[marks.tiles])
                tiles |= on_board(survey.sightings).intersection(everywhere)
            printed = printed_grid(survey.sightings)
            if printed and is_part_of_more(survey.grid, printed, marks):
                continue
            if printed:
                # The players' hands may happen to line up with it.
                tiles.intersection_update(printed)
                survey = survey if tiles else _without_stains(survey)
            if (any_grid and printed) or _is_gemji(survey, tiles):
                yield survey


def _without_stains(survey: BoardCandidate) -> BoardCandidate:
    """On a grid where the finder sees no tile, a blank or two are stains or shadows."""
    strokes = (max(survey.sightings[cell].strokes) for cell in survey.occupied)
    if len(survey.occupied) > FEW_CELLS or max(strokes, default=0) > 0:
        return survey
    return replace(survey, sightings={c: s for c, s in survey.sightings.items() if not s.piece})


def survey_grid(
    picture: Picture, grid: Grid, extent: Extent, lesson: Lesson | None, across_lines: bool = False
) -> BoardCandidate:
    def read() -> Sightings:
        sightings = read_cells(picture, grid, extent, lesson=lesson)
        return unruled(sightings) if across_lines else sightings

    sightings = read()
    for readings in range(1, SMALLEST_SQUARE):
        if (printed := printed_grid(sightings)) and is_a_cloth(picture, grid, printed):
            sightings, printed, across_lines = unruled(sightings), None, True
        board = on_board(sightings)
        # From a tile at its edge, a printed grid comes into view a line at a time.
        if not board or (readings > MOST_READINGS and not is_too_small(printed)):
            break
        before, grid = grid, refitted(grid, {cell: sightings[cell] for cell in board})
        ruled = {cell for cell, seen in sightings.items() if seen.is_ruled and not seen.piece}
        lined = extent_of(board | ruled)
        at_its_edge = len(ruled) >= FEWEST_RULED > min(lined.columns, lined.rows)
        wanted = extent_of(lined if at_its_edge else board, ring=1)
        moved = grid.farthest_from(before, list(board))
        if moved < GOOD_FIT and all(cell in extent for cell in wanted):
            break
        # Read around its tiles alone, a checked cloth would be a small printed grid.
        cloth = len(ruled) >= FEWEST_RULED and not printed
        extent = extent_of([*extent, *wanted]) if cloth else wanted
        sightings = read()
    board = on_board(sightings)
    if board and not floor_of(pieces_of(sightings)):
        tiles = find_tiles(picture, grid, extent_of(board)).among(board)
        if printed_grid(sightings) and (own := snapped_grid(grid, tiles)):
            extent = extent_of(cells_at(own, grid.to_picture(tiles.places)), ring=1)
            return survey_grid(picture, own, extent, lesson, across_lines=True)
        in_view = tiles.among({cell for cell in board if not sightings[cell].covered})
        sightings |= read_misfits(picture, in_view, sightings, lesson)
    kept = {cell: seen for cell, seen in sightings.items() if cell in board or not seen.piece}
    return BoardCandidate(grid, kept, across_lines)


def unruled(sightings: Sightings) -> Sightings:
    return {
        cell: replace(seen, ruled=-seen.ruled) if seen.is_ruled else seen
        for cell, seen in sightings.items()
    }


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
