"""Reads the board in a single picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from calibration.grid import Grid
from calibration.lens import Lens
from models.channels import Kind
from referee.pieces import Board, Cell, Extent, extent_of
from vision.cells import around
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.board_cells import on_board, printed_grid
from vision.tiles.cell_reader import middle_of, read_groups
from vision.tiles.cell_reading import Sighting
from vision.tiles.detector import find_marks
from vision.tiles.faint_strokes import magnified
from vision.tiles.find_board import FEW_CELLS, BoardCandidate, likeliest, survey_grid, unruled
from vision.tiles.own_frames import finders_word

SURE = 0.7
"""Below this confidence a cell in a picture is unknown."""
NEARLY_SURE, BEYOND_DOUBT = 0.93, 0.99
LARGEST_MAP = Extent(Cell(0, 0), 10, 10)


@dataclass(frozen=True)
class Still:
    board: Board
    grid: Grid | None
    """In the picture as the lens model straightens it."""
    confidence: Mapping[Cell, float]
    """For each cell of the board, the chance that its likeliest reading is right."""


def board_of(sightings: Mapping[Cell, Sighting], sure: float) -> Board:
    visible = {cell: seen for cell, seen in sightings.items() if not seen.covered}
    return Board(
        pieces={
            c: seen.piece for c, seen in visible.items() if seen.piece and seen.confidence >= sure
        },
        doubts={cell: seen.odds for cell, seen in visible.items() if seen.confidence < sure},
        covered=frozenset(sightings.keys() - visible.keys()),
    )


def looked_again(picture: Picture, survey: BoardCandidate, lesson: Lesson | None) -> BoardCandidate:
    """With more opinions on whatever is open to doubt, and yet more on what stays so."""
    sightings, board = survey.sightings, on_board(survey.sightings)
    # A gap among the tiles may be a blank.
    board = {c for c in extent_of(board) if c in sightings and sightings[c].on_grid}
    for enough, sides in ((BEYOND_DOUBT, (5,)), (NEARLY_SURE, (2, 7))):
        unsure = {cell for cell in board if sightings[cell].confidence < enough}
        again = read_groups(picture, survey.grid, around(unsure), sides, lesson)
        again = unruled(again) if survey.across_lines else again
        sightings = sightings | {c: sightings[c].pooled(again[c]) for c in unsure & again.keys()}
    sightings |= magnified(picture, survey.grid, sightings, on_board(sightings), lesson)
    return replace(survey, sightings=sightings)


def _blanks_weighed(picture: Picture, survey: BoardCandidate) -> BoardCandidate:
    """The finder has a say where the reader cannot tell a blank from an empty cell."""
    sightings = dict(survey.sightings)
    for cell in on_board(sightings):
        seen = sightings[cell]
        if seen.doubtful and seen.on_grid and max(seen.strokes) < 0 and seen.kind <= Kind.WHITE:
            # Whether it sees a blank can turn on how much else is in its window.
            word = fmean(finders_word(picture, survey.grid, cell, ring) for ring in (1, 2))
            sightings[cell] = seen.likelier_a_piece(word)
    return replace(survey, sightings=sightings)


def read_picture(
    picture: Picture,
    lens: Lens | None = None,
    lesson: Lesson | None = None,
    grid: Grid | None = None,
) -> Still:
    """`grid` says where the cells lie, for a table on which they are not found."""
    if lens:
        picture = lens.straighten(picture)
    if grid:
        survey: BoardCandidate | None = survey_grid(picture, grid, LARGEST_MAP, lesson)
    else:
        survey = likeliest(picture, find_marks(picture), lesson, lambda board: board.claim)
    if survey is None or not (cells := on_board(survey.sightings)):
        return Still(Board(), grid, {})
    survey = _blanks_weighed(picture, looked_again(picture, survey, lesson))
    extent = extent_of(cells)
    # A tile or two have no board around them to bear them out: a chess square can pass for one.
    if grid is None and len(cells) <= FEW_CELLS and survey.clarity < NEARLY_SURE:
        return Still(Board(), None, {})
    shift = (-extent.corner.column, -extent.corner.row)
    named = {
        cell.shifted(*shift): seen for cell, seen in survey.sightings.items() if cell in extent
    }
    north = survey.grid.north(middle_of(extent))
    board = replace(board_of(named, SURE), grid=printed_grid(named), north=north)
    return Still(
        board, survey.grid.renamed(0, shift), {c: seen.confidence for c, seen in named.items()}
    )
