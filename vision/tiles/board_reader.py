"""Reads parts of one board as well as they can be read, and keeps its grid true to the tiles."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from calibration.grid import Points
from models.channels import Kind
from referee.pieces import Cell, Extent, Tile, extent_of
from vision.cells import around, is_row
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.motion.look import PLAINLY_CHANGED, Look
from vision.still import BEYOND_DOUBT
from vision.tiles.beliefs import Beliefs, content
from vision.tiles.cell_reader import Sightings, read_groups
from vision.tiles.cell_reading import SURE_LOGIT, Sighting
from vision.tiles.census import MOST_LAID
from vision.tiles.detector import FAINTEST
from vision.tiles.edges import frame_by_edges
from vision.tiles.faint_strokes import magnified
from vision.tiles.find_board import FEW_CELLS, GOOD_FIT, BoardCandidate, refitted, unruled
from vision.tiles.own_frames import (
    Placed,
    find_tiles,
    finders_word,
    read_alone,
    read_misfits,
    snapped_grid,
    trued_to,
    unsheared,
)
from vision.tiles.ruling import is_a_cloth
from vision.tiles.spots import OVERLAPPING

MOST_OF_BOARD, MAY_BE_TABLE = 0.75, 0.02
ELSEWHERE = 0.35
"""In cells."""
ONE_MOVE_CELLS = 6
"""A tile and its shadow change no more cells than this."""


class BoardReader:
    def __init__(
        self, found: BoardCandidate, memory: Beliefs, lesson: Lesson | None, pinned: bool
    ) -> None:
        self._memory, self._lesson, self._pinned, self._side = memory, lesson, pinned, 0
        self.earlier: Picture
        """The last picture that the memory was brought up to date with."""
        self.move_to(found)

    def move_to(self, found: BoardCandidate) -> None:
        self.grid, self._across_lines = found.grid, found.across_lines

    def ignore_a_cloth(self, picture: Picture, printed: Extent) -> None:
        if not self._pinned and is_a_cloth(picture, self.grid, printed):
            self._across_lines = True
            self._memory.forget_lines()

    def next_look(self) -> None:
        """Each look is shown to the reader from another side, so that its mistakes differ."""
        self._side += 3

    def glance(
        self, picture: Picture, cells: Collection[Cell], turns: Sequence[int] = (0,)
    ) -> Sightings:
        sides = [self._side + turn for turn in turns]
        sightings = read_groups(picture, self.grid, cells, sides, self._lesson)
        return unruled(sightings) if self._across_lines else sightings

    def read(self, look: Look, cells: Collection[Cell], expected: Collection[Cell]) -> Sightings:
        """With cover only where something can have come, and pieces only where `expected`."""
        memory, sightings = self._memory, self.glance(look.picture, cells)
        # Hair, a hat or a hood can pass for bare table.
        bare = [cell for cell in sightings.keys() & memory.board if not content(sightings[cell])]
        deeply = not (memory.is_floor or memory.printed)
        overhung = set() if self._is_swept(sightings) else look.overhung(self.grid, bare, deeply)
        if overhung and self._sees_through(look, sightings):
            overhung = set()
        # And a patterned table for a hand.
        newly = [cell for cell in sightings.keys() - memory.covered if sightings[cell].covered]
        patterns = set(newly) - memory.board - look.changed(self.grid, newly, PLAINLY_CHANGED)
        patterns -= look.overhung(self.grid, list(patterns))
        return {
            cell: seen.hidden() if cell in overhung else seen
            for cell, seen in sightings.items()
            if cell not in patterns and (not seen.piece or cell in expected)
        }

    def _sees_through(self, look: Look, sightings: Sightings) -> bool:
        """A sheet that was slid, or a new shadow, seems to lean in too. But it hides no tiles."""
        memory = self._memory
        under = look.far_under(self.grid, list(memory.occupied))
        unlike = {cell for cell, seen in sightings.items() if seen.piece != memory.piece(cell)}
        return len(under - unlike) > max(FEW_CELLS, MOST_OF_BOARD * len(under))

    def _is_swept(self, sightings: Sightings) -> bool:
        """Where a game was, and its tiles now lie, the picture differs as if a head leant in."""
        memory = self._memory
        tiles = memory.board if memory.is_floor else memory.occupied
        bare = {cell for cell, seen in sightings.items() if seen.kind is Kind.EMPTY}
        gone = len(bare & tiles) > max(MOST_OF_BOARD * len(tiles), MOST_LAID)
        return gone and not any(seen.covered for seen in sightings.values())

    def read_closer(
        self, look: Look, sightings: Sightings, at_work: set[Cell], expected: set[Cell]
    ) -> Sightings:
        """Reads in their own frames the tiles that fit no cell."""
        closer = self._read_as_found(look, sightings, at_work, expected)
        memory = self._memory
        if memory.is_floor or not memory.printed:
            return closer
        for cell in at_work.intersection(sightings, memory.printed):
            if own := self._read_by_edges(look.picture, cell, sightings[cell], closer):
                closer = closer | {cell: own}
        return closer

    def _read_by_edges(
        self, picture: Picture, cell: Cell, seen: Sighting, closer: Sightings
    ) -> Sighting | None:
        known = self._memory.beliefs | closer
        framed = [bool(known[each].frame) for each in self._memory.occupied | {cell}]
        roomy = 2 * sum(framed) >= len(framed)
        if seen.tile_chance and (frame := frame_by_edges(picture, self.grid, seen.centre, roomy)):
            own = read_alone(picture, frame, self._lesson, (self._side, self._side + 5))
            if own and own.surely_flat:
                return replace(own, on_grid=False, frame=frame)
        return None

    def _read_as_found(
        self, look: Look, sightings: Sightings, at_work: set[Cell], expected: set[Cell]
    ) -> Sightings:
        """Finds the tiles themselves, and bends the grid to them."""
        memory = self._memory
        if memory.is_floor or self._is_plain({c: sightings[c] for c in at_work & sightings.keys()}):
            return sightings
        covered = [cell for cell, seen in sightings.items() if seen.covered]
        under_hand = around(look.overhung(self.grid, covered)).intersection(covered)
        if not (at_work := at_work & sightings.keys() - under_hand):
            return sightings
        cells = memory.occupied | at_work
        tiles = find_tiles(look.picture, self.grid, extent_of(cells))
        # A hand hides too much for the rest to say where the cells lie.
        may_regrid = not (self._pinned or under_hand & memory.board)
        if may_regrid and (again := self._regridded(look, tiles, cells, sightings, expected)):
            sightings, at_work = again, again.keys() & expected - under_hand
            tiles = find_tiles(look.picture, self.grid, extent_of(at_work | cells))
        # Away from the tiles, the corner of a mat would pass for a tile.
        near = memory.playing_area | around(memory.occupied)
        at_work = {cell for cell in at_work if cell in near or sightings[cell].piece}
        if len(at_work) > ONE_MOVE_CELLS:
            at_work = {c for c in at_work if sightings[c].chances[Kind.EMPTY] < BEYOND_DOUBT}
        sides, tiles = (self._side, self._side + 5), tiles.among(at_work, faintest=0)
        printed = memory.printed is not None
        closer = read_misfits(look.picture, tiles, sightings, self._lesson, sides, printed)
        # Nor is that a tile which only its own frame shows, and showed before anything came.
        unshown = {c for c in closer if not sightings[c].piece} - memory.occupied
        earlier = tiles.among(unshown - memory.hidden, 0)
        before = read_misfits(self.earlier, earlier, sightings, self._lesson)
        # Nor a finger, which in a frame of its own is much like a stroke.
        no_tiles = before.keys() | look.overhung(self.grid, list(unshown))
        no_tiles |= self._displaced(look, {c: np.array(seen.centre) for c, seen in closer.items()})
        no_tiles |= self._read_twice({cell: closer[cell] for cell in unshown}, sightings)
        return sightings | {cell: seen for cell, seen in closer.items() if cell not in no_tiles}

    def with_second_opinions(
        self, picture: Picture, sightings: Sightings, changed: Collection[Cell]
    ) -> Sightings:
        """Trues the grid, and then reads again whatever is new or changed and open to doubt."""
        memory, self.earlier = self._memory, picture
        if not self._pinned:
            # A reading of the whole board may follow a knock, which outdates the older ones.
            clear = {cell: seen for cell, seen in sightings.items() if not seen.covered}
            whole = len(clear.keys() & memory.board) >= MOST_OF_BOARD * len(memory.board)
            known = clear if whole else memory.beliefs | clear
            if memory.printed:  # Tiles beside a printed grid do not keep to it.
                known = {cell: seen for cell, seen in known.items() if cell in memory.printed}
            else:  # Nor do any keep to a cloth's squares.
                known = unruled(known)
            self.grid = refitted(self.grid, known)
            new = {cell for cell in memory.news(sightings) if sightings[cell].piece}
            if new and not memory.printed and len(row := memory.occupied | new) > 1 and is_row(row):
                self.grid = unsheared(picture, self.grid, row, self._lesson)
        on_grid = {cell: seen for cell, seen in sightings.items() if seen.on_grid}
        doubted = {c for c in on_grid.keys() & changed & memory.playing_area if on_grid[c].doubtful}
        doubted |= {
            cell
            for cell in memory.news(on_grid)
            if on_grid[cell].confidence < BEYOND_DOUBT or self._offset(cell, on_grid) > 2 * GOOD_FIT
        }
        again = self.glance(picture, around(doubted), turns=(1, 6))
        pooled = {c: on_grid[c].pooled(again[c]) for c in on_grid.keys() & again.keys()}
        for cell, seen in (on_grid | pooled).items():
            stroked = isinstance(seen.piece, Tile) and seen.piece.strokes
            if stroked and seen.chances[Kind.EMPTY] > MAY_BE_TABLE:
                pooled[cell] = self._without_surroundings(picture, cell, seen)
        read = sightings | pooled
        unsure = memory.news(sightings) | memory.news(read) | memory.unsettled
        unsure = read.keys() & (unsure | memory.in_doubt(read))
        # A blank on its own colour may yet prove to be there, when the comparison has had its say.
        bare = (c for c in read.keys() & {*changed, *memory.occupied} if _may_be_a_tile(read[c]))
        half_seen = {cell: read[cell].likelier_a_piece(SURE_LOGIT) for cell in bare}
        in_view = {c: seen for c, seen in memory.beliefs.items() if c not in memory.hidden}
        tiles = in_view | read | half_seen
        closer = magnified(picture, self.grid, tiles, {*unsure, *half_seen}, self._lesson)
        return read | {c: replace(read[c], strokes=seen.strokes) for c, seen in closer.items()}

    def _without_surroundings(self, picture: Picture, cell: Cell, seen: Sighting) -> Sighting:
        """Among lines and flecks, a stroke can pass for part of the table. Alone, it cannot."""
        frame = self.grid.renamed(0, np.negative(cell))
        alone = read_alone(picture, frame, self._lesson, (self._side, self._side + 5))
        if alone is None or alone.piece != seen.piece:
            return seen
        # The finder overlooks faint tiles, so it may only speak for one.
        vouched = max(finders_word(picture, self.grid, cell), 0)
        return seen.pooled(replace(alone, looks=seen.looks)).likelier_a_piece(vouched)

    def _is_plain(self, sightings: Sightings) -> bool:
        """Whether a tile has come, and there is nothing about it to look into."""
        news = self._memory.news(sightings)
        sure = all(seen.confidence > BEYOND_DOUBT for seen in sightings.values())
        fitting = (sightings[c].piece and self._offset(c, sightings) < GOOD_FIT for c in news)
        return bool(news) and sure and all(fitting)

    def _offset(self, cell: Cell, sightings: Sightings) -> float:
        return float(np.abs(self.grid.to_cells(sightings[cell].centre) - cell).max())

    def _displaced(self, look: Look, centres: Mapping[Cell, Points]) -> set[Cell]:
        """Tiles that have not stirred, yet are found elsewhere: checks mislead the finder."""
        beliefs, tiles = self._memory.beliefs, list(self._memory.occupied & centres.keys())
        if len(self._memory.occupied) < 2:  # One alone may have been placed wrongly.
            return set()
        still = set(tiles) - look.changed(self.grid, tiles, PLAINLY_CHANGED)
        places = {c: self.grid.to_cells(np.stack([centres[c], beliefs[c].centre])) for c in still}
        return {cell for cell, both in places.items() if np.ptp(both, axis=0).max() > ELSEWHERE}

    def _read_twice(self, closer: Sightings, sightings: Sightings) -> set[Cell]:
        """Half a tile and half a check make another, which overlaps the one that the grid shows."""
        plain = [seen.centre for seen in sightings.values() if seen.surely_flat]
        places = self.grid.to_cells(np.reshape(plain, (-1, 2)))
        gaps = {c: np.abs(places - self.grid.to_cells(s.centre)) for c, s in closer.items()}
        return {cell for cell, gap in gaps.items() if (gap.max(axis=1) < OVERLAPPING).any()}

    def _regridded(
        self, look: Look, tiles: Placed, cells: set[Cell], sightings: Sightings, expected: set[Cell]
    ) -> Sightings | None:
        """The board as read on a better grid, if the tiles show that there is one."""
        memory, before = self._memory, self.grid
        wanted = around({*memory.occupied, *tiles.among(cells, FAINTEST).cells})
        if memory.printed:
            # A stock beside the grid keeps to no lines.
            on_sheet = tiles.among(cells.intersection(memory.printed), FAINTEST)
            if (own := snapped_grid(before, on_sheet)) is None:
                return None
            self.grid, self._across_lines = memory.keeping_names(own), True
            memory.forget_lines()
            return self.read(look, wanted, expected)
        beside = {other for cell in memory.occupied for _, other in cell.neighbours()}
        tiles = tiles.among(cells & (memory.occupied | beside), FAINTEST)
        # Once tiles run both ways, they have fixed the grid's shape.
        if len(tiles.cells) < 2 or tiles.offsets.max() < GOOD_FIT or not is_row(memory.occupied):
            return None
        centres = dict(zip(tiles.cells, before.to_picture(tiles.places), strict=True))
        if self._displaced(look, centres):
            return None
        self.grid = trued_to(before, tiles)
        again = self.read(look, wanted, expected)
        both = again.keys() & sightings.keys()
        if sum(again[cell].tile_chance - sightings[cell].tile_chance for cell in both) > 0:
            return sightings | again
        self.grid = before
        return None


def _may_be_a_tile(seen: Sighting) -> bool:
    return seen.kind is Kind.EMPTY and seen.doubtful
