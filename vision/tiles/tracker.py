"""Keeps one board in sight from look to look, reading only what may have changed."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from calibration.grid import Grid, Points
from models.channels import Kind
from referee.pieces import Cell, extent_of
from vision.cells import around, cells_at, joined_to
from vision.lesson.model import Lesson
from vision.motion.look import PLAINLY_CHANGED, Look
from vision.tiles.beliefs import Beliefs, content
from vision.tiles.board_cells import floor_of, pieces_of, printed_grid
from vision.tiles.board_reader import BoardReader
from vision.tiles.cell_reader import Sightings, in_view
from vision.tiles.census import MOST_LAID
from vision.tiles.comparing import Comparisons, EarlierPictures
from vision.tiles.find_board import BoardCandidate
from vision.tiles.relocate import relocated
from vision.tiles.traces import Traces
from vision.tiles.weighing import WORTH_READING, Weigher

WATCHED_RING = 2
"""Tiles this many cells beyond the board are still reported."""
UPHEAVAL = 0.3
"""When this share of the board looks different, it may have moved..."""
STAYING_CELLS, STAYING_TILES = 0.85, 0.75
"""...unless these shares of it still read as they did."""
_NOWHERE = np.zeros((0, 2))


class Tracker:
    def __init__(
        self, found: BoardCandidate, look: Look, lesson: Lesson | None, pinned: bool = False
    ) -> None:
        self.memory = Beliefs()
        self.changed: set[Cell] = set()
        """Gathers until its reader empties it."""
        self._reader = BoardReader(found, self.memory, lesson, pinned)
        self._lesson, self._pinned = lesson, pinned
        self._earlier, self._weigher = EarlierPictures(), Weigher()
        self._adopt(found, look)

    @property
    def grid(self) -> Grid:
        return self._reader.grid

    def follow(self, look: Look, loose: Points = _NOWHERE, arrived: Points = _NOWHERE) -> bool:
        """Brings the memory up to date; False if the board is lost from sight.

        `loose` and `arrived` are where spare tiles are known to lie, and where new ones were found.
        """
        self._reader.next_look()
        memory, board, near = self.memory, self.memory.board, self.memory.playing_area
        watched = in_view(look.picture, self.grid, extent_of(board, WATCHED_RING))
        touched, changed = look.touched(self.grid, watched), look.changed(self.grid, watched)
        upheaval = look.new_view or len(changed & board) >= UPHEAVAL * len(board)
        # Within the board's own rectangle, nothing is spare.
        spare = set(cells_at(self.grid, loose)).difference(extent_of(board))
        strip = joined_to(memory.occupied, set(cells_at(self.grid, arrived)) - spare) - board
        # Farther out lie spare tiles, off the grid, of which the comparer can make nothing.
        stirred = (touched | changed) & around(board) | memory.hidden
        compared = {} if upheaval else self._earlier.compare(look.picture, self.grid, stirred)
        suspects = {cell for cell, each in compared.items() if each.changed > WORTH_READING}
        wanted = strip | (near | changed if upheaval else self._to_read(look, suspects, touched))
        # Beyond the board, a tile counts only if it is seen to arrive.
        expected = board | memory.beliefs.keys() | touched & near | strip
        expected = (expected if upheaval else expected | changed) - spare
        sightings = self._reader.read(look, wanted, expected)
        if upheaval and not self._pinned and (held := self._left_behind(look, sightings)):
            staying, contents = len(_still_there(held, sightings)), memory.contents()
            if found := relocated(look.picture, self.grid, contents, staying, self._lesson):
                # The board has moved among the spare tiles, which are no more part of it for that.
                kept = {
                    c: seen for c, seen in found.sightings.items() if c in near or not seen.piece
                }
                self._adopt(replace(found, sightings=kept), look)
                return True
            if staying <= len(held) / 2 and self._is_out_of_sight(look, sightings):
                return False
        ignored = self._bystanders(look, sightings)
        ignored |= set() if upheaval else self._better_known(sightings, suspects)
        sightings = {cell: seen for cell, seen in sightings.items() if cell not in ignored}
        expected -= ignored - board
        handled = {cell for cell in suspects if compared[cell].changed > 0}
        handled |= changed & touched - compared.keys()
        at_work = (handled | memory.news(sightings) | memory.unsettled) & expected
        sightings = self._reader.read_closer(look, sightings, at_work, expected)
        self._absorb(look, sightings, touched, changed, compared)
        return True

    def _adopt(self, found: BoardCandidate, look: Look) -> None:
        self._reader.move_to(found)
        cells = list(found.sightings)
        touched, changed = look.touched(self.grid, cells), look.changed(self.grid, cells)
        self._absorb(look, found.sightings, touched, changed, {})

    def _to_read(self, look: Look, suspects: set[Cell], touched: set[Cell]) -> set[Cell]:
        memory = self.memory
        plainly = look.changed(self.grid, list(touched), PLAINLY_CHANGED)
        # The reader judges a cell far better with its neighbours in view than alone.
        beside = around(suspects | memory.unsettled)
        return suspects | plainly | (beside | memory.hidden) & memory.playing_area

    def _better_known(self, sightings: Sightings, changed: set[Cell]) -> set[Cell]:
        """Tiles that fit no cell, and would only be read worse on the grid than they have been."""
        memory = self.memory
        still = sightings.keys() & memory.occupied - changed - memory.unsettled - memory.hidden
        return {c for c in still if not memory.beliefs[c].on_grid and not sightings[c].covered}

    def _bystanders(self, look: Look, sightings: Sightings) -> set[Cell]:
        """New tiles apart from the board that were there before, or lie among other strangers."""
        memory = self.memory
        new = {cell for cell in memory.news(sightings) if sightings[cell].piece}
        if not (apart := new - memory.playing_area - memory.hidden):
            return apart
        if stock := self._stock_among(apart, sightings):
            return stock
        apart -= joined_to(memory.occupied, new)
        now = self._reader.glance(look.picture, around(apart))
        strangers = {cell for cell, seen in now.items() if seen.piece} - memory.occupied
        before = self._reader.glance(self._reader.earlier, apart)
        return {
            cell
            for cell in apart
            if len(around([cell]) & strangers) > 1 or (cell in before and before[cell].piece)
        }

    def _stock_among(self, apart: set[Cell], sightings: Sightings) -> set[Cell]:
        """Beside a board that does not grow, many tiles at once are no move."""
        memory = self.memory
        if len(apart) <= MOST_LAID or not (memory.printed or memory.is_floor):
            return set()
        # A hand may have hidden part of the floor when it was first seen.
        return apart.difference(floor_of(pieces_of(memory.beliefs | sightings)) or ())

    def _is_swept(self, sightings: Sightings) -> bool:
        """The comparer knows moves. Of a board that has gone, the reader is the better judge."""
        occupied = self.memory.occupied
        gone = [c for c in occupied & sightings.keys() if sightings[c].kind is Kind.EMPTY]
        return len(gone) > max(MOST_LAID, len(occupied) / 2)

    def _left_behind(self, look: Look, sightings: Sightings) -> dict[Cell, Hashable]:
        """What the cells in view held, if too little of it is still there."""
        covered = _under_hand(look, sightings)
        held = {c: thing for c, thing in self.memory.contents().items() if c not in covered}
        staying, tiles = _still_there(held, sightings), self.memory.occupied - covered
        cells_stay = len(staying) >= STAYING_CELLS * len(held)
        tiles_stay = len(staying & tiles) >= STAYING_TILES * len(tiles)
        return {} if cells_stay and tiles_stay else held

    def _is_out_of_sight(self, look: Look, sightings: Sightings) -> bool:
        """As against swept off, or showing only between the fingers of a hand."""
        memory = self.memory
        under_hand = _under_hand(look, sightings) & memory.board
        cleared = memory.printed is not None and printed_grid(sightings) == memory.printed
        return (look.new_surroundings or look.new_table) and not under_hand and not cleared

    def _absorb(
        self,
        look: Look,
        sightings: Sightings,
        touched: set[Cell],
        changed: set[Cell],
        compared: Comparisons,
    ) -> None:
        """`changed` is where the thumbnail differs, which a mere shadow can bring about."""
        memory, picture = self.memory, look.picture
        suspects = {cell for cell, each in compared.items() if each.changed > WORTH_READING}
        doubted = suspects if compared else changed
        sightings = self._reader.with_second_opinions(picture, sightings, doubted)
        if look.frames > 1:
            sightings = {c: replace(seen, frames=look.frames) for c, seen in sightings.items()}
        near = around(memory.board)
        late = (changed | memory.news(sightings)) & near & sightings.keys() - compared.keys()
        compared = compared | self._earlier.compare(picture, self.grid, late)
        # Beside the playing area, the comparison may bear the reader out, but not overrule it.
        aside = {c for c in sightings.keys() - memory.playing_area if not sightings[c].piece}
        compared = {cell: each for cell, each in compared.items() if cell not in aside}
        reached = bool(look.reaches or memory.hidden)
        weighed, handled = self._weigher.weighed(sightings, compared, memory.beliefs, reached)
        if self._is_swept(sightings):
            weighed, handled = sightings, set(sightings)
            self._weigher = Weigher()
        handled |= changed & sightings.keys() - compared.keys() - aside.difference(memory.occupied)
        if reached and not any(seen.covered for seen in sightings.values()):
            traces = Traces(memory, sightings, weighed, compared, handled)
            likelier = traces.better_odds()
            self.changed |= traces.other_landings()
            self._weigher.correct(sightings, likelier)
            weighed, handled = weighed | likelier, handled | likelier.keys()
        before = memory.pieces
        memory.absorb(weighed, handled, changed)
        self._earlier.remember(picture, self.grid, around(memory.hidden))
        self.changed |= handled | {c for c in touched if memory.piece(c) != before.get(c)}


def _under_hand(look: Look, sightings: Sightings) -> set[Cell]:
    """A strange table may itself read as covered."""
    return set() if look.new_table else {cell for cell, seen in sightings.items() if seen.covered}


def _still_there(held: dict[Cell, Hashable], sightings: Sightings) -> set[Cell]:
    return {c for c, thing in held.items() if c in sightings and content(sightings[c]) == thing}
