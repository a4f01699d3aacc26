"""Finds a board again after it or the camera has moved, and gives its cells their old names."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from calibration.fitting import Marks
from calibration.grid import Grid, Points
from calibration.realign import Naming, best_naming, nearest_naming
from referee.pieces import Cell, Colour, Standing, Tile, extent_of
from vision.cells import cells_at
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.beliefs import RULED, content
from vision.tiles.board_cells import SMALLEST_FLOOR
from vision.tiles.cell_reader import middle_of
from vision.tiles.detector import find_marks
from vision.tiles.find_board import FEW_CELLS, BoardCandidate, survey_grid, surveys
from vision.tiles.sliding import slid

LEAST_FOUND, LEAST_SAME, NEARLY_ALL = 0.25, 0.8, 0.9
NEARBY_CELLS = 4
"""Beyond the board's own span. It is sought there first, since a table may be full of tiles."""


class _Match(NamedTuple):
    agreeing: int
    """How many cells hold what they did."""
    board: BoardCandidate


def relocated(
    picture: Picture,
    grid: Grid,
    held: Mapping[Cell, Hashable],
    staying: int,
    lesson: Lesson | None,
    knocked: Grid | None,
    earlier: Picture,
    spares: Points | None = None,
) -> BoardCandidate | None:
    """Where the board went, or None if nowhere is likelier than where it was.

    `held` is what its cells held, and `staying` is how many still do on the old grid. `knocked`
    is that grid, moved as the whole picture has since the `earlier` one. `spares` is where tiles
    lie that are no part of it.
    """
    unmoved, grid = grid, knocked or grid
    is_lost_floor = len(held) >= SMALLEST_FLOOR and staying < len(held) / 2
    extent, ruled = extent_of(held, ring=1), RULED in held.values()

    def by_the_finder() -> Iterator[BoardCandidate]:
        if knocked:
            yield survey_grid(picture, knocked, extent, lesson)
        yield from surveys(picture, _nearest_first(picture, grid, held), lesson, any_grid=ruled)

    def by_their_looks() -> Iterator[BoardCandidate]:
        if len(held) > 1 and (pushed := slid(earlier, picture, unmoved, held.keys())):
            yield survey_grid(picture, pushed, extent, lesson)

    def first_match(candidates: Iterable[BoardCandidate]) -> _Match | None:
        for survey in candidates:
            # A young game that a head hides has its like in any hand.
            if spares is not None and not knocked and _is_made_of(survey, spares):
                continue
            now = [_contents(survey, quarter_turns) for quarter_turns in range(4)]
            naming = best_naming(grid, held, survey.grid, now)
            # A tile or two will match something in any hand or stock, so most of both must.
            enough = max(min(len(held), len(now[0])) / 2, min(len(held) - 1, FEW_CELLS))
            # And a small stock will match some part of a map.
            enough = max(enough, LEAST_FOUND * len(held))
            if naming and naming.agreeing > max(enough, (len(survey.occupied) - 1) / 2):
                return _Match(naming.agreeing, _renamed(survey, naming))
            # In the dark a map's strokes read anyhow, but its walls and pawns still show.
            if is_lost_floor and _holds_the_same_pieces(survey, held):
                return _Match(len(held), survey)
        return None

    best = first_match(by_the_finder())
    # On a busy table the finder can miss tiles or cut them wrongly, but they look as they did.
    if best is None or best.agreeing < NEARLY_ALL * len(held):
        other = first_match(by_their_looks())
        best = max(filter(None, (best, other)), key=lambda each: each.agreeing, default=None)
    return best.board if best and best.agreeing > staying else None


def _holds_the_same_pieces(survey: BoardCandidate, held: Mapping[Cell, Hashable]) -> bool:
    """Whether all that is not a black tile is where it was on a floor, whatever its strokes."""

    def on_the_floor(things: Mapping[Cell, Hashable]) -> dict[Cell, type]:
        pieces = {c: thing for c, thing in things.items() if isinstance(thing, Tile | Standing)}
        return {
            c: type(p)
            for c, p in pieces.items()
            if isinstance(p, Standing) or p.colour is Colour.WHITE
        }

    before = on_the_floor(held)
    same = before.items() & on_the_floor(_contents(survey, 0)).items()
    return len(same) >= max(LEAST_SAME * len(before), FEW_CELLS + 1)


def _is_made_of(survey: BoardCandidate, tiles: Points) -> bool:
    own = set(survey.occupied)
    return 2 * len(own.intersection(cells_at(survey.grid, tiles))) > len(own)


def lying_on(grid: Grid, survey: BoardCandidate) -> BoardCandidate | None:
    """With the names of the cells of `grid`, if it lies on them."""
    naming = nearest_naming(grid, survey.grid, list(survey.sightings))
    return _renamed(survey, naming) if naming else None


def _nearest_first(picture: Picture, grid: Grid, held: Mapping[Cell, Hashable]) -> Iterator[Marks]:
    extent = extent_of(held)
    middle = middle_of(extent)
    pitch = grid.pitch(middle)
    radius = (max(extent.columns, extent.rows) / 2 + NEARBY_CELLS) * pitch
    for marks in find_marks(picture, pitch):
        near = np.abs(marks.centres - grid.to_picture(middle)).max(axis=1) < radius
        if len(held) <= FEW_CELLS**2 and not near.all():
            yield marks.only(near)
        yield marks


def _contents(survey: BoardCandidate, quarter_turns: int) -> dict[Cell, Hashable]:
    things = {cell: content(seen, quarter_turns) for cell, seen in survey.sightings.items()}
    return {cell.turned(quarter_turns): thing for cell, thing in things.items() if thing}


def _renamed(survey: BoardCandidate, naming: Naming) -> BoardCandidate:
    turns, shift = naming.quarter_turns, naming.shift
    sightings = {
        cell.turned(turns).shifted(*shift): seen.turned(turns)
        for cell, seen in survey.sightings.items()
    }
    return BoardCandidate(survey.grid.renamed(turns, shift), sightings, survey.across_lines)
