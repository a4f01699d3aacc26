"""Keeps one board in sight from look to look, reading only what may have changed."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np

from calibration.grid import Points
from referee.pieces import Cell, extent_of
from vision.cells import around, cells_at, is_row, joined_to
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.motion.look import Look
from vision.still import BEYOND_DOUBT
from vision.tiles.beliefs import Beliefs, content
from vision.tiles.board_cells import printed_grid
from vision.tiles.cell_reader import Sightings, in_view, read_groups
from vision.tiles.cell_reading import Sighting
from vision.tiles.faint import FaintArrivals
from vision.tiles.find_board import GOOD_FIT, BoardCandidate, refitted, unruled
from vision.tiles.own_frames import Placed, find_tiles, read_misfits, snapped_grid, trued_to
from vision.tiles.relocate import relocated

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
        self.grid, self.memory, self._faint = found.grid, Beliefs(), FaintArrivals()
        self.changed: set[Cell] = set()
        """Gathers until its reader empties it."""
        self._lesson, self._pinned, self._looks = lesson, pinned, 0
        self._read_closely: set[Cell] = set()
        self._adopt(found, look)

    def follow(self, look: Look, loose: Points = _NOWHERE, arrived: Points = _NOWHERE) -> bool:
        """Brings the memory up to date; False if the board is lost from sight.

        `loose` and `arrived` are where spare tiles are known to lie, and where new ones were found.
        """
        self._looks += 1
        memory, board, near = self.memory, self.memory.board, self.memory.playing_area
        watched = in_view(look.picture, self.grid, extent_of(board, WATCHED_RING))
        touched, changed = look.touched(self.grid, watched), look.changed(self.grid, watched)
        upheaval = look.new_view or len(changed & board) >= UPHEAVAL * len(board)
        # Within the board's own rectangle, nothing is spare.
        spare = set(cells_at(self.grid, loose)).difference(extent_of(board))
        strip = joined_to(memory.occupied, set(cells_at(self.grid, arrived)) - spare) - board
        wanted = (near if upheaval else self._suspects(touched, changed)) | changed | strip
        # Beyond the board, a tile counts only if it is seen to arrive.
        expected = board | memory.beliefs.keys() | touched & near | strip
        expected = (expected if upheaval else expected | changed) - spare
        sightings = self._read(look, wanted, expected)
        if upheaval and not self._pinned and (held := self._left_behind(look, sightings)):
            staying = len(_still_there(held, sightings))
            contents = memory.contents()
            if found := relocated(look.picture, self.grid, contents, staying, self._lesson):
                self._adopt(found, look)
                return True
            if staying <= len(held) / 2 and self._is_out_of_sight(look, sightings):
                return False
        if not upheaval:
            # On the grid, a tile that fits no cell would only be read worse than it has been.
            settled = self._read_closely - changed - memory.unsettled - memory.hidden
            sightings = {
                c: seen for c, seen in sightings.items() if c not in settled or seen.covered
            }
        for cell in self._bystanders(look, sightings):
            del sightings[cell]
            expected.discard(cell)
        at_work = (changed & touched | memory.news(sightings) | memory.unsettled) & expected
        sightings, closer = self._read_closer(look, sightings, at_work, expected)
        self._absorb(look, sightings, closer, touched, changed)
        return True

    def _adopt(self, found: BoardCandidate, look: Look) -> None:
        self.grid, self._across_lines, cells = found.grid, found.across_lines, list(found.sightings)
        touched, changed = look.touched(self.grid, cells), look.changed(self.grid, cells)
        closer = {cell: seen for cell, seen in found.sightings.items() if seen.looks > 1}
        self._absorb(look, found.sightings, closer, touched, changed)

    def _suspects(self, touched: set[Cell], changed: set[Cell]) -> set[Cell]:
        """What is put on a floor of tiles always shows; elsewhere it may be too faint to."""
        memory, faint = self.memory, set() if self.memory.is_floor else touched
        # The reader judges a cell far better with its neighbours in view than alone.
        return (faint | around(changed | memory.unsettled) | memory.hidden) & memory.playing_area

    def _read(self, look: Look, wanted: Collection[Cell], expected: Collection[Cell]) -> Sightings:
        sightings = self._read_from(look.picture, wanted, (3 * self._looks,))
        # Hair, a hat or a hood can pass for bare table.
        bare = [c for c in sightings.keys() & self.memory.board if content(sightings[c]) is None]
        surely_not_bare = self.memory.is_floor or self.memory.printed is not None
        overhung = look.overhung(self.grid, bare, deeply=not surely_not_bare)
        # The reverse happens too, but a hand cannot have come where nothing has changed.
        newly = [c for c in sightings.keys() - self.memory.covered if sightings[c].covered]
        patterns = set(newly) - self.memory.board - look.changed(self.grid, newly)
        patterns -= look.overhung(self.grid, list(patterns))
        return {
            cell: seen.hidden() if cell in overhung else seen
            for cell, seen in sightings.items()
            if cell not in patterns and (not seen.piece or cell in expected)
        }

    def _read_from(
        self, picture: Picture, cells: Collection[Cell], sides: Sequence[int]
    ) -> Sightings:
        sightings = read_groups(picture, self.grid, cells, sides, self._lesson)
        return unruled(sightings) if self._across_lines else sightings

    def _bystanders(self, look: Look, sightings: Sightings) -> set[Cell]:
        """New tiles apart from the board that were there before, or lie among other strangers."""
        memory = self.memory
        new = {cell for cell in memory.news(sightings) if sightings[cell].piece}
        apart = new - memory.playing_area - memory.hidden - joined_to(memory.occupied, new)
        if not apart:
            return apart
        now = self._read_from(look.picture, around(apart), (0,))
        strangers = {cell for cell, seen in now.items() if seen.piece} - memory.occupied
        before = self._read_from(self._earlier, apart, (0,))
        return {
            cell
            for cell in apart
            if len(around([cell]) & strangers) > 1 or (cell in before and before[cell].piece)
        }

    def _read_closer(
        self, look: Look, sightings: Sightings, at_work: set[Cell], expected: set[Cell]
    ) -> tuple[Sightings, Sightings]:
        """Finds the tiles themselves, bends the grid to them, and reads those that fit no cell."""
        memory = self.memory
        if memory.is_floor:
            return sightings, {}
        covered = [cell for cell, seen in sightings.items() if seen.covered]
        under_hand = around(look.overhung(self.grid, covered)).intersection(covered)
        if not (at_work := at_work & sightings.keys() - under_hand):
            return sightings, {}
        cells = memory.occupied | at_work
        tiles = find_tiles(look.picture, self.grid, extent_of(cells))
        # A hand hides too much for the rest to say where the cells lie.
        may_regrid = not (self._pinned or under_hand & memory.board)
        if may_regrid and (
            regridded := self._regridded(look, tiles.among(cells), sightings, expected)
        ):
            sightings, at_work = regridded, regridded.keys() & expected - under_hand
            tiles = find_tiles(look.picture, self.grid, extent_of(at_work | cells))
        # Beyond the playing area, the corner of a mat would pass for a tile.
        at_work = {c for c in at_work if c in memory.playing_area or sightings[c].piece}
        sides, tiles = (3 * self._looks, 3 * self._looks + 5), tiles.among(at_work, faintest=0)
        closer = read_misfits(look.picture, tiles, sightings, self._lesson, sides)
        return sightings | closer, closer

    def _regridded(
        self, look: Look, tiles: Placed, sightings: Sightings, expected: set[Cell]
    ) -> Sightings | None:
        """The board as read on a better grid, if the tiles show that there is one."""
        memory, before = self.memory, self.grid
        wanted = around({*memory.occupied, *tiles.cells})
        if memory.printed:
            if (own := snapped_grid(before, tiles)) is None:
                return None
            self.grid, self._across_lines = own, True
            memory.forget_lines()
            return self._read(look, wanted, expected)
        # Once tiles run both ways, they have fixed the grid's shape.
        beside = {other for cell in memory.occupied for _, other in cell.neighbours()}
        tiles = tiles.among(memory.occupied | beside)
        if len(tiles.cells) < 2 or tiles.offsets.max() < GOOD_FIT or not is_row(memory.occupied):
            return None
        self.grid = trued_to(before, tiles)
        again = self._read(look, wanted, expected)
        both = again.keys() & sightings.keys()
        if sum(_tile_chance(again[cell]) - _tile_chance(sightings[cell]) for cell in both) > 0:
            return sightings | again
        self.grid = before
        return None

    def _left_behind(self, look: Look, sightings: Sightings) -> dict[Cell, Hashable]:
        """What the cells in view held, if too little of it is still there."""
        covered = _under_hand(look, sightings)
        held = {
            cell: thing for cell, thing in self.memory.contents().items() if cell not in covered
        }
        staying, tiles = _still_there(held, sightings), self.memory.occupied - covered
        cells_stay = len(staying) >= STAYING_CELLS * len(held)
        tiles_stay = len(staying & tiles) >= STAYING_TILES * len(tiles)
        return {} if cells_stay and tiles_stay else held

    def _is_out_of_sight(self, look: Look, sightings: Sightings) -> bool:
        """As against swept off, or showing only between the fingers of a hand."""
        memory = self.memory
        under_hand = _under_hand(look, sightings) & memory.board
        cleared = memory.printed is not None and printed_grid(sightings) == memory.printed
        return look.new_surroundings and not under_hand and not cleared

    def _absorb(
        self,
        look: Look,
        sightings: Sightings,
        closer: Sightings,
        touched: set[Cell],
        changed: set[Cell],
    ) -> None:
        memory, news = self.memory, self.memory.news(sightings)
        if not self._pinned:
            # A reading of the whole board may follow a knock, which outdates the older ones.
            whole = len(sightings.keys() & memory.board) >= STAYING_TILES * len(memory.board)
            self.grid = refitted(self.grid, sightings if whole else memory.beliefs | sightings)
        shaken = {
            cell
            for cell in changed & sightings.keys() & memory.playing_area
            if sightings[cell].doubtful
        }
        doubted = shaken | {
            cell
            for cell in news
            if sightings[cell].confidence < BEYOND_DOUBT
            or np.abs(self.grid.to_cells(sightings[cell].centre) - cell).max() > 2 * GOOD_FIT
        }
        sides = (3 * self._looks + 1, 3 * self._looks + 6)
        again = self._read_from(look.picture, around(doubted - closer.keys()), sides)
        pooled = {
            cell: sightings[cell].pooled(again[cell])
            for cell in sightings.keys() & again.keys() - closer.keys()
            if sightings[cell].looks
        }
        before = {cell: memory.piece(cell) for cell in touched}
        sightings = sightings | pooled
        astray = any(sightings[cell].piece for cell in news - memory.playing_area)
        reached = touched & memory.playing_area if look.reaches and not astray else set()
        changed = changed | self._faint.arrivals(sightings, reached, changed, memory.is_floor)
        self._earlier = look.picture
        self._read_closely = self._read_closely - sightings.keys() | closer.keys()
        memory.absorb(self._faint.weighed(sightings, changed), touched, changed)
        self.changed |= changed | {cell for cell in touched if memory.piece(cell) != before[cell]}


def _tile_chance(seen: Sighting) -> float:
    return seen.confidence if seen.piece else 0


def _under_hand(look: Look, sightings: Sightings) -> set[Cell]:
    """A strange table may itself read as covered."""
    return set() if look.new_table else {cell for cell, seen in sightings.items() if seen.covered}


def _still_there(held: dict[Cell, Hashable], sightings: Sightings) -> set[Cell]:
    return {
        cell
        for cell, thing in held.items()
        if cell in sightings and content(sightings[cell]) == thing
    }
