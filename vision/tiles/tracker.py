"""Keeps one board in sight from look to look, reading only what may have changed."""

from collections.abc import Hashable

import numpy as np

from calibration.grid import Grid
from referee.pieces import Cell, extent_of
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.still import BEYOND_DOUBT, LARGEST_MAP
from vision.tiles.beliefs import Beliefs, content
from vision.tiles.cell_reader import Sightings, in_view
from vision.tiles.find_board import (
    GOOD_FIT,
    around,
    on_board,
    printed_grid,
    read_groups,
    refitted,
    survey_grid,
)
from vision.tiles.relocate import Found, Locator, Look

WATCHED_RING = 2
"""Tiles this many cells beyond the board are still reported."""
UPHEAVAL = 0.3
"""When this share of the board looks different, it may have moved..."""
STAYING_CELLS, STAYING_TILES = 0.85, 0.75
"""...unless these shares of it still read as they did."""
FEW_TILES = 4
"""So few may be loose ones, and the real board may yet appear elsewhere."""


class Tracker:
    def __init__(self, grid: Grid | None, lesson: Lesson | None, pinned: bool) -> None:
        self.grid, self.layout, self.memory = grid, 0, Beliefs()
        self.changed: set[Cell] = set()
        """Gathers until its reader empties it."""
        self._lesson, self._pinned, self._locator = lesson, pinned, Locator(lesson)
        self._looks = 0

    def look(self, look: Look) -> bool:
        """Brings the memory up to date; False if the board is lost from sight."""
        self._looks += 1
        if self.grid and self.memory.occupied:
            return self._follow(look, self.grid)
        if self.grid and self._pinned:
            found: Found | None = Found(
                survey_grid(look.picture, self.grid, LARGEST_MAP, self._lesson), True
            )
        else:
            found = next(self._locator.search(look, self.grid, not self.memory.printed), None)
        if found:
            self._adopt(found, look)
        elif self.grid and self.memory.printed:
            return self._follow(look, self.grid)
        return True

    def _adopt(self, found: Found, look: Look) -> None:
        if not found.same_board:
            self.layout += self.grid is not None
            self.memory, self.changed = Beliefs(), set()
        grid, cells = found.survey.grid, list(found.survey.sightings)
        self._absorb(
            look.picture,
            grid,
            found.survey.sightings,
            look.touched(grid, cells),
            look.changed(grid, cells),
        )

    def _follow(self, look: Look, grid: Grid) -> bool:
        memory, board = self.memory, self.memory.board
        watched = in_view(look.picture, grid, extent_of(board, WATCHED_RING))
        touched, changed = look.touched(grid, watched), look.changed(grid, watched)
        upheaval = look.new_view or len(changed & board) >= UPHEAVAL * len(board)
        near = memory.playing_area
        wanted = (near if upheaval else self._suspects(touched, changed)) | changed
        sightings = read_groups(look.picture, grid, wanted, (3 * self._looks,), self._lesson)
        # Loose tiles lie beyond the board: one counts only if it is seen to arrive.
        expected = board | memory.beliefs.keys() | touched & near | (set() if upheaval else changed)
        sightings = {
            cell: seen for cell, seen in sightings.items() if not seen.piece or cell in expected
        }
        if upheaval and not self._pinned and (held := self._left_behind(sightings)):
            found, lost = self._sought(look, grid, sightings, held)
            if found:
                self._adopt(found, look)
            if found or lost:
                return bool(found)
        self._absorb(look.picture, grid, sightings, touched, changed)
        few = len(memory.occupied) < FEW_TILES and not memory.covered
        if not memory.board and not self._pinned:
            self.look(look)
        elif few and look.new_surroundings and not self._pinned:
            self._prefer_a_larger_board(look)
        return True

    def _sought(
        self, look: Look, grid: Grid, sightings: Sightings, held: dict[Cell, Hashable]
    ) -> tuple[Found | None, bool]:
        """Where the board went, if anywhere; and whether it is at least gone from here."""
        staying = len(_still_there(held, sightings))
        found = self._locator.follow(look, grid, self.memory.contents(), staying)
        # What shows between the fingers of a hand is no reason to give a board up.
        if any(sightings[cell].covered for cell in sightings.keys() & self.memory.board):
            plain = found and (
                found.same_board or len(on_board(found.survey.sightings)) > FEW_TILES
            )
            return found if plain else None, False
        cleared = self.memory.printed is not None and printed_grid(sightings) == self.memory.printed
        return found, staying <= len(held) / 2 and look.new_surroundings and not cleared

    def _suspects(self, touched: set[Cell], changed: set[Cell]) -> set[Cell]:
        """A wall or a pawn always shows on a map; elsewhere a change may be too faint to."""
        memory, faint = self.memory, set() if self.memory.is_map else touched
        # The reader judges a cell far better with its neighbours in view than alone.
        return (faint | around(changed | memory.unsettled) | memory.hidden) & memory.playing_area

    def _left_behind(self, sightings: Sightings) -> dict[Cell, Hashable]:
        """What the cells in view held, if too little of it is still there."""
        covered = {cell for cell, seen in sightings.items() if seen.covered}
        held = {
            cell: thing for cell, thing in self.memory.contents().items() if cell not in covered
        }
        staying, tiles = _still_there(held, sightings), self.memory.occupied - covered
        cells_stay = len(staying) >= STAYING_CELLS * len(held)
        tiles_stay = len(staying & tiles) >= STAYING_TILES * len(tiles)
        return {} if cells_stay and tiles_stay else held

    def _prefer_a_larger_board(self, look: Look) -> None:
        for found in self._locator.search(look, self.grid, lone_tiles=False):
            if len(found.survey.occupied) > len(self.memory.occupied) + 1:
                self._adopt(found, look)
                return

    def _absorb(
        self,
        picture: Picture,
        grid: Grid,
        sightings: Sightings,
        touched: set[Cell],
        changed: set[Cell],
    ) -> None:
        memory, news = self.memory, self.memory.news(sightings)
        if not self._pinned:
            # A reading of the whole board may follow a knock, which outdates the older ones.
            whole = len(sightings.keys() & memory.board) >= STAYING_TILES * len(memory.board)
            self.grid = refitted(grid, sightings if whole else memory.beliefs | sightings)
        assert self.grid
        shaken = {
            cell
            for cell in changed & sightings.keys() & memory.playing_area
            if sightings[cell].doubtful
        }
        doubted = shaken | {
            cell
            for cell in news
            if sightings[cell].confidence < BEYOND_DOUBT
            or np.abs(grid.to_cells(sightings[cell].centre) - cell).max() > 2 * GOOD_FIT
        }
        sides = (3 * self._looks + 1, 3 * self._looks + 6)
        again = read_groups(picture, self.grid, around(doubted), sides, self._lesson)
        pooled = {
            cell: sightings[cell].pooled(again[cell]) for cell in sightings.keys() & again.keys()
        }
        before = {cell: memory.piece(cell) for cell in touched}
        memory.absorb(sightings | pooled, touched, changed)
        self.changed |= changed | {cell for cell in touched if memory.piece(cell) != before[cell]}


def _still_there(held: dict[Cell, Hashable], sightings: Sightings) -> set[Cell]:
    return {
        cell
        for cell, thing in held.items()
        if cell in sightings and content(sightings[cell]) == thing
    }
