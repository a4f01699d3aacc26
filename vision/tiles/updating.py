"""Brings the beliefs up to date with one look, and says which cells were handled."""

from collections.abc import Collection
from dataclasses import replace

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, extent_of
from vision.cells import around, joined_to
from vision.lesson.model import Lesson
from vision.motion.look import Look
from vision.tiles.beliefs import SETTLED, Beliefs
from vision.tiles.board_cells import SMALLEST_FLOOR
from vision.tiles.cell_reader import Sightings, in_view
from vision.tiles.cell_reading import FACES, SURE
from vision.tiles.census import MOST_LAID
from vision.tiles.clutter import clutter, has_plain_strokes, in_doubt, oddly_shaped
from vision.tiles.comparing import Comparisons, EarlierPictures, odd_outlines
from vision.tiles.flat_things import FlatThings
from vision.tiles.table_pattern import TablePattern
from vision.tiles.weighing import OVERLOOKED, WORTH_READING, Weigher
from vision.tiles.witnesses import Witnesses

ROOM_FOR_AN_ARM = 1.3
"""In cells, from the middle of one to the picture's edge."""
TRACE_OF_COVER, HALF_COVERED = 0.01, 0.2


class Updater:
    def __init__(self, memory: Beliefs, lesson: Lesson | None) -> None:
        self._memory, self._earlier, self._weigher = memory, EarlierPictures(lesson), Weigher()
        self._taught = lesson is not None
        """Then the tiles may have any colours."""
        self._pattern: TablePattern | None = None
        self._flat_things = FlatThings()
        self._read_before: Sightings = {}
        self.things: set[Cell] = set()
        """The cells that toys and the like are known to cover."""

    def learn_table(self, look: Look, grid: Grid) -> None:
        """Around the pieces that are believed to lie on it, and any fingers that lie among them."""
        memory, beliefs = self._memory, self._memory.beliefs
        among = memory.covered.intersection(extent_of(memory.occupied) if memory.occupied else ())
        self._pattern = TablePattern(look.picture, grid, memory.occupied | among)
        beliefs |= self._only_table(look, grid, beliefs, beliefs, ())

    def compare(self, look: Look, grid: Grid, cells: Collection[Cell]) -> Comparisons:
        # Farther out lie spare tiles, off the grid, of which the comparer can make nothing.
        near = around(self._memory.board).intersection(cells)
        return self._earlier.compare(look.picture, grid, near)

    def update(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons, changed: set[Cell]
    ) -> set[Cell]:
        """`changed` is where the thumbnail differs, which a mere shadow can bring about."""
        memory = self._memory
        if look.frames > 1:
            readings = {cell: replace(seen, frames=look.frames) for cell, seen in readings.items()}
        if bare := self._showing_the_table(look, grid, readings):
            readings, changed = readings | bare, changed | bare.keys()
        late = (changed | memory.news(readings)) & readings.keys() - compared.keys()
        compared = compared | self.compare(look, grid, late)
        flat = self._under_flat_things(look, grid, readings, compared)
        readings = readings | self._uncovered(look, grid, readings, compared)
        readings |= self._bared_alone(look, grid, readings, compared)
        readings |= _under_its_fringe(readings, compared, memory.news(readings))
        readings |= _still_at_its_fringe(readings, memory.covered)
        readings |= self._under_things(look, grid, readings, compared) | flat
        # Beside the playing area, the comparison may settle a doubt, but not overrule the reader.
        laid = {cell for cell, each in compared.items() if look.reaches and each.shows_a_new_tile}
        aside = {c for c in readings.keys() - memory.playing_area if not readings[c].piece}
        aside -= {cell for cell in aside & laid if readings[cell].doubtful}
        compared = {cell: each for cell, each in compared.items() if cell not in aside}
        if self._is_swept(readings):
            compared, changed = {}, set(readings)
        uncompared = changed & readings.keys() - compared.keys() - (aside - memory.occupied)
        weighed, handled = self._weigher.weighed(self._witnesses(grid, look, readings, compared))
        as_read = {cell: readings[cell] for cell in uncompared}
        weighed, handled = weighed | as_read, handled | uncompared
        half_things = self._half_things(look, grid, readings, compared, weighed)
        weighed |= half_things
        self._weigher.correct(readings, as_read | half_things)
        # The edge of a shadow runs across a blank just as it did across the table.
        others = {cell: seen for cell, seen in weighed.items() if cell not in laid - aside}
        table = self._only_table(look, grid, readings, others, handled)
        weighed, handled = weighed | table, handled - (table.keys() - memory.occupied)
        things = set() if self._taught else clutter(look.picture, grid, memory, weighed, handled)
        weighed, handled = {c: s for c, s in weighed.items() if c not in things}, handled - things
        news = memory.news(weighed)
        memory.absorb(weighed, handled, changed, self._beside_things(look, grid, weighed))
        # A cell's earlier picture and reading must be of what is believed, even beside a hand.
        self._read_before |= {c: readings[c] for c in readings.keys() - memory.hidden}
        self._earlier.remember(look.picture, grid, around(memory.hidden) - news | memory.hidden)
        if not memory.covered & memory.board:
            self._flat_things.note_clear(look.picture)
        return handled

    def recolour(self, readings: Sightings) -> None:
        """From a whole floor. Laid alone on a darker table, each grey tile may pass for white."""
        beliefs = self._memory.beliefs
        paler = {
            cell: seen
            for cell, seen in readings.items()
            if seen.kind is Kind.BLACK and cell in beliefs and beliefs[cell].kind in FACES
            if beliefs[cell].chances[Kind.BLACK] < min(seen.chances[Kind.BLACK], SETTLED)
        }
        self._weigher.correct(paler, paler)
        self._memory.absorb(paler, handled=paler, changed=())

    def _witnesses(
        self, grid: Grid, look: Look, readings: Sightings, compared: Comparisons
    ) -> Witnesses:
        memory, cells = self._memory, list(compared)
        return Witnesses(
            memory.beliefs,
            readings,
            compared,
            memory.playing_area,
            look.swept(grid, cells),
            look.differing(grid, cells),
            reached=bool(look.reaches or memory.hidden),
            stacked=len(memory.occupied) >= SMALLEST_FLOOR,
            floor=memory.floor,
            read_before=self._read_before,
        )

    def _showing_the_table(self, look: Look, grid: Grid, readings: Sightings) -> Sightings:
        """A patch of sun comes in over the picture's edge as a head does, but hides no pattern."""
        table, covered = self._pattern, (cell for cell, seen in readings.items() if seen.covered)
        return {
            c: readings[c].bared() for c in covered if table and table.shows(look.picture, grid, c)
        }

    def _uncovered(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons
    ) -> Sightings:
        """A cloth, a shadow or a tile the colour of skin can pass for a hand, but has no arm."""
        covered, memory = {c for c, seen in readings.items() if seen.covered}, self._memory
        # Bare table that is as it was before a hand came is in view again, whatever its colour.
        as_before = {c for c, each in compared.items() if each.changed < WORTH_READING}
        before = memory.covered - (as_before - memory.board)
        if not (newly := covered & compared.keys() - before):
            return {}
        # A shadow leans in as a head does.
        shaded = {cell for cell in newly & as_before if readings[cell].doubtful}
        overhung = look.overhung(grid, list(covered - shaded))
        # At the picture's edge there is no room for an arm to show.
        outermost = newly - set(in_view(look.picture, grid, extent_of(newly), ROOM_FOR_AN_ARM))
        plain = {cell for cell in newly if compared[cell].shows_cover}
        hands = joined_to(overhung | before | plain | outermost & memory.occupied, covered)
        return {
            cell: readings[cell].uncovered()
            for cell in newly - overhung
            if cell not in hands
            or compared[cell].shows_a_new_tile
            or compared[cell].changed < WORTH_READING
        }

    def _under_things(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons
    ) -> Sightings:
        """Not a hand or a head, which leans in from the picture's edge and has its own rules."""
        shown = compared.keys() - {cell for cell, seen in readings.items() if seen.covered}
        known, self.things = self.things, self.things - shown
        cells = oddly_shaped(self._memory, readings, compared, known)
        if look.new_surroundings:  # A cloth may have slid, or only a screen have changed.
            cells &= set() if look.new_table else known
        cells -= _near_a_hand(look, grid, cells) - known
        self.things |= cells
        return {cell: readings[cell].hidden() for cell in cells}

    def _half_things(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons, weighed: Sightings
    ) -> Sightings:
        """Not where a finger may spoil a real tile's outline."""
        doubted = in_doubt(self._memory, readings, compared, weighed)
        fingers = _near_a_hand(look, grid, doubted)
        return {cell: seen for cell, seen in doubted.items() if cell not in fingers}

    def _under_flat_things(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons
    ) -> Sightings:
        if look.new_table:
            return {}
        odd = odd_outlines(compared)
        cells = self._flat_things.over(look.picture, grid, self._memory, readings, odd)
        return {cell: readings[cell].hidden() for cell in cells}

    def _beside_things(self, look: Look, grid: Grid, readings: Sightings) -> set[Cell]:
        """A toy has no fingers, so a tile that reads plainly beside it has been let go."""
        beside = around(self.things) & readings.keys()
        plain = {cell for cell in beside if has_plain_strokes(readings[cell])}
        return plain - _near_a_hand(look, grid, plain)

    def _bared_alone(
        self, look: Look, grid: Grid, readings: Sightings, compared: Comparisons
    ) -> Sightings:
        """The gap that a tile leaves can join the creeping edge of the sun. No head is so small."""
        covered = {cell for cell, seen in readings.items() if seen.covered}
        return {
            cell: readings[cell].bared()
            for cell in covered & self._memory.occupied & compared.keys()
            if around([cell]) & covered == {cell} and compared[cell].shows_the_table
            if cell in in_view(look.picture, grid, extent_of([cell]), ROOM_FOR_AN_ARM)
        }

    def _only_table(
        self,
        look: Look,
        grid: Grid,
        readings: Sightings,
        weighed: Sightings,
        handled: Collection[Cell],
    ) -> Sightings:
        """Bare cells that might have been taken for pieces. Ruled lines show beside a tile too."""
        memory, table = self._memory, self._pattern
        if table is None or memory.printed or memory.is_floor:
            return {}
        return {
            cell: seen.bared()
            for cell, seen in weighed.items()
            if (cell in handled or cell not in memory.occupied) and not seen.covered
            if seen.chances[Kind.EMPTY] < SURE and readings[cell].chances[Kind.EMPTY] > OVERLOOKED
            if table.shows(look.picture, grid, cell)
        }

    def _is_swept(self, readings: Sightings) -> bool:
        """The comparer knows moves. Of a board that has gone, the reader is the better judge."""
        occupied = self._memory.occupied
        gone = [c for c in occupied & readings.keys() if readings[c].kind is Kind.EMPTY]
        return len(gone) > max(MOST_LAID, len(occupied) / 2)


def _near_a_hand(look: Look, grid: Grid, cells: Collection[Cell]) -> set[Cell]:
    """The cells that touch whatever leans in over these or their neighbours."""
    return around(look.overhung(grid, [*around(cells)]))


def _fringe(readings: Sightings) -> set[Cell]:
    return around([cell for cell, seen in readings.items() if seen.covered])


def _under_its_fringe(readings: Sightings, compared: Comparisons, news: set[Cell]) -> Sightings:
    """Beside a head or a hand, a wisp of hair or a fingertip is much like a stroke."""
    return {
        cell: readings[cell].hidden()
        for cell in _fringe(readings) & news & compared.keys()
        if compared[cell].shows_cover and readings[cell].chances[Kind.COVERED] > TRACE_OF_COVER
    }


def _still_at_its_fringe(readings: Sightings, was_covered: set[Cell]) -> Sightings:
    """A cell that a resting hand half hides would come and go, and the hand seem to arrive anew."""
    return {
        cell: seen.hidden()
        for cell in _fringe(readings) & was_covered & readings.keys()
        if not (seen := readings[cell]).covered and not seen.piece
        if seen.chances[Kind.COVERED] > HALF_COVERED
    }
