"""Keeps one board in sight from look to look, reading only what may have changed."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.grid import Grid, Points
from referee.pieces import Cell, extent_of
from vision.cells import around, cells_at, joined_to
from vision.lesson.model import Lesson
from vision.motion.knocks import knock_between
from vision.motion.look import PLAINLY_CHANGED, Look
from vision.tiles.beliefs import Beliefs, content
from vision.tiles.board_cells import printed_grid
from vision.tiles.board_reader import ONE_MOVE_CELLS, BoardReader
from vision.tiles.bystanders import bystanders
from vision.tiles.cell_reader import Sightings, in_view
from vision.tiles.comparing import Comparisons
from vision.tiles.find_board import FEW_CELLS, BoardCandidate
from vision.tiles.relocate import relocated
from vision.tiles.updating import Updater
from vision.tiles.weighing import WORTH_READING

WATCHED_RING = 2
"""Tiles this many cells beyond the board are still reported."""
UPHEAVAL = 0.3
"""When this share of the board looks different, it may have moved..."""
STAYING_CELLS, STAYING_TILES = 0.85, 0.75
"""...unless these shares of it still read as they did."""
FADED = 0.6
"""The share of its confidence that is left to a tile that no longer lies true to its cell."""
DRAGGED = 0.1
"""In cells. Tiles that have all moved so far must be compared with where they were."""
KNOCKED = 0.25
"""In cells. Less is made up for as the grid is trued."""
_NOWHERE = np.zeros((0, 2))


class _Stir(NamedTuple):
    """The signs of what has happened since the last look, before any cell is read."""

    touched: set[Cell]
    changed: set[Cell]
    compared: Comparisons
    upheaval: bool = False


class Tracker:
    def __init__(
        self, found: BoardCandidate, look: Look, lesson: Lesson | None, pinned: bool = False
    ) -> None:
        self.memory = Beliefs()
        self.changed: set[Cell] = set()
        """Gathers until its reader empties it."""
        self._reader = BoardReader(found, self.memory, lesson, pinned)
        self._lesson, self._pinned = lesson, pinned
        self._updater = Updater(self.memory, lesson)
        self._lost = False
        self._adopt(found, look)

    @property
    def grid(self) -> Grid:
        return self._reader.grid

    @property
    def things(self) -> set[Cell]:
        """The cells that toys cover. Unlike a hand, they will not go of themselves."""
        return self._updater.things

    def follow(self, look: Look, loose: Points = _NOWHERE, arrived: Points = _NOWHERE) -> bool:
        """Brings the memory up to date; False if the board is lost from sight.

        `loose` and `arrived` are where spare tiles are known to lie, and where new ones were found.
        """
        self._lost = not self._follow(look, loose, arrived)
        return not self._lost

    def _follow(self, look: Look, loose: Points, arrived: Points) -> bool:
        self._reader.next_look()
        memory, board, near = self.memory, self.memory.board, self.memory.playing_area
        knocked = self._knocked(look)
        stir = self._stir(look, bool(self._lost or knocked) or look.new_view or look.new_table)
        # Within the board's own rectangle, nothing is spare.
        spare = set(cells_at(self.grid, loose)).difference(extent_of(board))
        # Nor what plainly comes down against the game, though a spare was thought to lie there.
        laid = {cell for cell, each in stir.compared.items() if each.shows_a_new_tile}
        spare -= joined_to(memory.occupied, laid & stir.touched)
        strip = joined_to(memory.occupied, set(cells_at(self.grid, arrived)) - spare) - board
        wanted = strip | (near | stir.changed if stir.upheaval else self._to_read(look, stir))
        # Beyond the board, a tile counts only if it is seen to arrive.
        expected = board | memory.beliefs.keys() | stir.touched & near | strip
        expected = (expected if stir.upheaval else expected | stir.changed) - spare
        sightings = self._reader.read(look, wanted, expected)
        held = self._left_behind(look, sightings) if stir.upheaval else {}
        askew = self._askew(sightings, stir.changed) if stir.upheaval else set()
        buried = stir.upheaval and self._seems_buried(look, sightings)
        if not self._pinned and (held or askew or buried):
            contents = memory.contents()
            staying = _still_there(held or contents, sightings)
            lesson, earlier, true = self._lesson, self._reader.earlier, len(staying - askew)
            found = relocated(
                look.picture, self.grid, contents, true, lesson, knocked, earlier, loose
            )
            # Ruled cells are all alike, so while a hand hides the tiles any naming would fit.
            if found and (found.occupied or not _under_hand(look, sightings) & memory.occupied):
                self._adopt(_without_spares(found, near), look)
                return True
            if len(staying) < len(held) / 2 and self._is_out_of_sight(look, sightings):
                return False
            # To take this look in would lose the picture from which the knock is measured.
            if (
                knocked
                and len(staying) < len(contents) / 2
                and _under_hand(look, sightings) & board
            ):
                return False
        self._look_closer(look, stir, sightings, expected)
        return True

    def _stir(self, look: Look, moved: bool) -> _Stir:
        board = self.memory.board
        watched = in_view(look.picture, self.grid, extent_of(board, WATCHED_RING))
        touched, changed = look.touched(self.grid, watched), look.changed(self.grid, watched)
        if moved or len(changed & board) >= UPHEAVAL * len(board) or self._has_slid(changed):
            return _Stir(touched, changed, {}, upheaval=True)
        # Under a low camera, all that shows of a pawn may lie over the next cell.
        leaning = around(changed) & board if self.memory.is_floor else set()
        wanted = touched | changed | leaning | self.memory.hidden
        compared = self._updater.compare(look, self.grid, wanted)
        if not _suspects(compared, least=0) - self.memory.pawns:
            # Nothing has come, it seems. But a palm or a fingertip may stir no cell.
            under_arm = around(look.swept(self.grid, watched)) & self.memory.playing_area - wanted
            compared |= self._updater.compare(look, self.grid, under_arm)
            touched |= under_arm
        return _Stir(touched, changed, compared)

    def _has_slid(self, changed: set[Cell]) -> bool:
        """In a dim room, little may show of a board's moving but the pieces on it."""
        memory = self.memory
        if memory.printed and not memory.is_floor:
            everything = len(memory.occupied) >= FEW_CELLS and memory.occupied <= changed
            return everything and len(changed & memory.board) > ONE_MOVE_CELLS
        plain = memory.on_the_floor
        return len(changed & plain) >= max(FEW_CELLS + 1, STAYING_TILES * len(plain))

    def _look_closer(
        self, look: Look, stir: _Stir, sightings: Sightings, expected: set[Cell]
    ) -> None:
        memory, compared, suspects = self.memory, stir.compared, _suspects(stir.compared)
        arrivals = {cell for cell, each in compared.items() if each.shows_a_new_tile}
        ignored = bystanders(look.picture, sightings, memory, self._reader, arrivals)
        ignored |= set() if stir.upheaval else self._better_known(sightings, suspects)
        sightings = {cell: seen for cell, seen in sightings.items() if cell not in ignored}
        expected = expected - (ignored - memory.board)
        handled = _suspects(compared, least=0) | stir.changed & stir.touched - compared.keys()
        at_work = (handled | memory.news(sightings) | memory.unsettled) & expected
        # A tile that lies across the lines shows in neither cell.
        at_work = at_work or suspects & stir.changed & stir.touched & expected
        printed = memory.printed
        sightings = self._reader.read_closer(look, sightings, at_work, expected)
        if printed and not memory.printed:  # The cells that were compared are no more.
            stir = stir._replace(compared=self._updater.compare(look, self.grid, sightings))
        self._absorb(look, sightings, stir)

    def _knocked(self, look: Look) -> Grid | None:
        """A dark map can move by a cell, and look much as it did."""
        if self._pinned or not look.thumbnail.shifted_from(look.earlier):
            return None
        if (knock := knock_between(self._reader.earlier, look.picture)) is None:
            return None
        grid = Grid(knock @ self.grid.homography)
        return grid if grid.farthest_from(self.grid, list(self.memory.board)) > KNOCKED else None

    def _adopt(self, found: BoardCandidate, look: Look) -> None:
        self._reader.move_to(found)
        cells = list(found.sightings)
        touched, changed = look.touched(self.grid, cells), look.changed(self.grid, cells)
        self._absorb(look, found.sightings, _Stir(touched, changed, {}))
        self._updater.learn_table(look, self.grid)

    def _to_read(self, look: Look, stir: _Stir) -> set[Cell]:
        memory, suspects = self.memory, _suspects(stir.compared)
        plainly = look.changed(self.grid, list(stir.touched), PLAINLY_CHANGED)
        # The reader judges a cell far better with its neighbours in view than alone.
        beside = around(suspects | memory.unsettled)
        return suspects | plainly | (beside | memory.hidden) & memory.playing_area

    def _better_known(self, sightings: Sightings, changed: set[Cell]) -> set[Cell]:
        """Tiles that fit no cell, and would only be read worse on the grid than they have been."""
        memory = self.memory
        still = sightings.keys() & memory.occupied - changed - memory.unsettled - memory.hidden
        return {c for c in still if not memory.beliefs[c].on_grid and not sightings[c].covered}

    def _left_behind(self, look: Look, sightings: Sightings) -> dict[Cell, Hashable]:
        """What the cells in view held, if too little of it is still there."""
        covered = _under_hand(look, sightings)
        held = {c: thing for c, thing in self.memory.contents().items() if c not in covered}
        staying, tiles = _still_there(held, sightings), self.memory.occupied - covered
        cells_stay = len(staying) >= STAYING_CELLS * len(held)
        tiles_stay = len(staying & tiles) >= STAYING_TILES * len(tiles)
        return {} if cells_stay and tiles_stay else held

    def _askew(self, sightings: Sightings, changed: set[Cell]) -> set[Cell]:
        """A few tiles that were turned together may read as they did, but far less surely."""
        beliefs, tiles = self.memory.beliefs, self.memory.occupied
        flat = (c for c in tiles & changed & sightings.keys() if sightings[c].tile_chance)
        faded = {c for c in flat if sightings[c].tile_chance < FADED * beliefs[c].tile_chance}
        return faded if len(faded) >= max(FEW_CELLS, len(tiles) / 2) else set()

    def _seems_buried(self, look: Look, sightings: Sightings) -> bool:
        """A cloth that has slid, with the tiles on it, differs from the edge in as a head does.

        A bold one that they were pushed off can read as cover too, though nothing leans in.
        """
        newly = (_under_hand(look, sightings) - self.memory.covered) & self.memory.board
        if 2 * len(newly) <= len(self.memory.board):
            return False
        return look.new_surroundings or not look.overhung(self.grid, [*newly])

    def _is_out_of_sight(self, look: Look, sightings: Sightings) -> bool:
        """As against swept off, or showing only between the fingers of a hand."""
        memory = self.memory
        under_hand = _under_hand(look, sightings) & memory.board
        cleared = memory.printed is not None and printed_grid(sightings) == memory.printed
        # Between two dark or busy tables no change may stand out, and flecks pass for other tiles.
        strange = self._lost and any(sightings[c].piece for c in sightings.keys() & memory.board)
        elsewhere = look.new_surroundings or look.new_table
        return strange or (elsewhere and not under_hand and not cleared)

    def _absorb(self, look: Look, sightings: Sightings, stir: _Stir) -> None:
        touched, changed, compared, _ = stir
        memory, before, was_floor = self.memory, self.memory.pieces, self.memory.is_floor
        doubted, compared_on = _suspects(compared) if compared else changed, self.grid
        sightings = self._reader.with_second_opinions(look.picture, sightings, doubted)
        if compared and self.grid.farthest_from(compared_on, list(compared)) > DRAGGED:
            compared = self._updater.compare(look, self.grid, compared)
        printed = memory.printed
        self.changed |= self._updater.update(look, self.grid, sightings, compared, changed)
        if memory.printed and memory.printed != printed:
            self._reader.ignore_a_cloth(look.picture, memory.printed)
        self.changed |= {cell for cell in touched if memory.piece(cell) != before.get(cell)}
        if before and memory.is_floor and not was_floor:
            self._updater.recolour(self._reader.glance(look.picture, memory.board))


def _suspects(compared: Comparisons, least: float = WORTH_READING) -> set[Cell]:
    return {cell for cell, each in compared.items() if each.changed > least}


def _without_spares(found: BoardCandidate, near: set[Cell]) -> BoardCandidate:
    """A board may have moved up to spare tiles, which are no more part of it for that."""
    kept = {cell: seen for cell, seen in found.sightings.items() if cell in near or not seen.piece}
    return replace(found, sightings=kept)


def _under_hand(look: Look, sightings: Sightings) -> set[Cell]:
    """A strange table may itself read as covered."""
    return set() if look.new_table else {cell for cell, seen in sightings.items() if seen.covered}


def _still_there(held: dict[Cell, Hashable], sightings: Sightings) -> set[Cell]:
    return {c for c, thing in held.items() if c in sightings and content(sightings[c]) == thing}
