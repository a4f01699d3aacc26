"""Finds the board anew, and gives its cells their old names where it can."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.fitting import Marks
from calibration.grid import Grid, Points
from calibration.realign import Naming, best_naming, nearest_naming
from referee.pieces import Cell, Extent, extent_of
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.tiles.beliefs import content
from vision.tiles.cell_reader import middle_of, read_cells
from vision.tiles.detector import find_marks
from vision.tiles.find_board import CLEAR, FEW_CELLS, BoardCandidate, printed_grid, surveys

MOST_LOOSE = 12
CROWD = 4
PLAIN_MARK = 0.75
"""A flecked table gives weaker marks everywhere: those count only if the reader agrees."""
SAME_SPOT = 0.4
"""In cells."""


Picker = Callable[[Grid, Sequence[Cell]], set[Cell]]


@dataclass(frozen=True)
class Look:
    """One frame, with what has happened since the look before it."""

    picture: Picture
    touched: Picker
    """Picks out the cells that something passed over."""
    changed: Picker
    """Picks out the cells that look different."""
    fresh: Callable[[Points, float], NDArray[np.bool_]]
    """Whether cells of this pitch, at these pixels, were filled since the last search."""
    new_surroundings: bool
    """Whether the table around the board looks different too."""
    new_view: bool
    """Whether the whole picture does, so that `changed` cannot be trusted to find every cell."""


@dataclass(frozen=True)
class Found:
    survey: BoardCandidate
    same_board: bool
    """Whether its cells have the names that they had before."""


class Locator:
    def __init__(self, lesson: Lesson | None) -> None:
        self._lesson = lesson
        self._earlier: list[Grid] | None = None
        """Where tiles lay when last seen, each as cell (0, 0) of a grid of its own."""

    def search(self, look: Look, grid: Grid | None, lone_tiles: bool) -> Iterator[Found]:
        """Boards in the picture, the likeliest first. One that lies on `grid` keeps its names.

        With `lone_tiles`, a tile that has just been put down by itself is a board too.
        """
        for survey, loose in self._surveys(look, None, lone_tiles):
            if grid and (naming := nearest_naming(grid, survey.grid, list(survey.sightings))):
                yield Found(_renamed(survey, naming), True)
            elif not loose:
                yield Found(survey, False)

    def follow(
        self, look: Look, grid: Grid, held: Mapping[Cell, Hashable], staying: int
    ) -> Found | None:
        """Where the board went, or None if nowhere is likelier than where it was.

        `held` is what its cells held, and `staying` is how many still do on the old grid.
        """
        stranger = None
        for survey, loose in self._surveys(look, grid.pitch(middle_of(extent_of(held))), True):
            now = [_contents(survey, quarter_turns) for quarter_turns in range(4)]
            naming = best_naming(grid, held, survey.grid, now)
            # A tile or two will match something on any large board.
            enough = max(min(len(held), len(now[0])) / 2, min(len(held) - 1, FEW_CELLS))
            if naming and naming.agreeing > enough and (not loose or len(held) == 1):
                return Found(_renamed(survey, naming), True) if naming.agreeing > staying else None
            if stranger is None and not loose and survey.clarity >= CLEAR:
                stranger = Found(survey, False)
        return stranger if staying <= len(held) / 3 else None

    def _surveys(
        self, look: Look, pitch: float | None, lone_tiles: bool
    ) -> Iterator[tuple[BoardCandidate, bool]]:
        """Each with whether it is only a loose tile."""
        earlier, picture = self._earlier, look.picture
        spots = self._earlier = [
            s for s in (earlier or [])[:MOST_LOOSE] if self._under_a_hand(picture, s)
        ]

        def attempts() -> Iterator[Marks]:
            for marks in find_marks(picture, pitch):
                plain = marks.tiles & (marks.strengths > PLAIN_MARK)
                tiles = zip(marks.centres[plain], marks.pitches[plain], strict=True)
                spots.extend(Grid.square(centre, size, 0) for centre, size in tiles)
                yield marks
                # On a flecked table, a first tile stands out from false marks only by being new.
                if len(marks.pitches) > CROWD:
                    yield marks.only(look.fresh(marks.centres, float(np.median(marks.pitches))))

        for survey in surveys(picture, attempts(), self._lesson):
            cells = survey.occupied
            spots.extend(survey.grid.renamed(0, np.negative(cell)) for cell in cells)
            joined = any(beside in cells for cell in cells for _, beside in cell.neighbours())
            arrived = lone_tiles and earlier is not None and _arrived(survey, earlier)
            yield survey, not (joined or arrived or printed_grid(survey.sightings))

    def _under_a_hand(self, picture: Picture, spot: Grid) -> bool:
        seen = read_cells(picture, spot, Extent(Cell(0, 0), 1, 1), lesson=self._lesson)
        return any(each.covered for each in seen.values())


def _arrived(survey: BoardCandidate, earlier: list[Grid]) -> bool:
    return any(
        all(np.abs(spot.to_cells(pixel)).max() > SAME_SPOT for spot in earlier)
        for pixel in survey.grid.to_picture(np.reshape(survey.occupied, (-1, 2)))
    )


def _contents(survey: BoardCandidate, quarter_turns: int) -> dict[Cell, Hashable]:
    things = {cell: content(seen, quarter_turns) for cell, seen in survey.sightings.items()}
    return {cell.turned(quarter_turns): thing for cell, thing in things.items() if thing}


def _renamed(survey: BoardCandidate, naming: Naming) -> BoardCandidate:
    turns, shift = naming.quarter_turns, naming.shift
    sightings = {
        cell.turned(turns).shifted(*shift): seen.turned(turns)
        for cell, seen in survey.sightings.items()
    }
    return BoardCandidate(survey.grid.renamed(turns, shift), sightings)
