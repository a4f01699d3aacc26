"""Chooses which of the tiles in view are the game, and chooses again when play shows better."""

from collections.abc import Mapping
from statistics import median

import numpy as np

from calibration.grid import Grid
from referee.pieces import Cell, extent_of
from vision.cells import is_row
from vision.lesson.model import Lesson
from vision.motion.arms import Reach
from vision.motion.look import Look
from vision.motion.thumbnail import Mask
from vision.still import LARGEST_MAP
from vision.tiles import claims
from vision.tiles.board_cells import SMALLEST_FLOOR, WHOLE_FLOOR, is_too_small
from vision.tiles.census import MOST_LAID, Census, Changes
from vision.tiles.cutting import is_cut_wrongly, is_laid_anyhow
from vision.tiles.find_board import BoardCandidate, survey_grid
from vision.tiles.relocate import lying_on
from vision.tiles.rivals import Holder, Rival, RivalSearch
from vision.tiles.spots import Laying, Spot, as_marks, cells_of
from vision.tiles.tracker import Tracker

SHADOW_CELLS = 0.7
"""How far beyond a board its own pieces change the picture."""


class BoardChoice:
    """`grid` has the cell names of an earlier run; `pinned` says never to look for another."""

    def __init__(self, grid: Grid | None, lesson: Lesson | None, pinned: bool) -> None:
        self.tracker: Tracker | None = None
        self.layout = self.tiles_laid = self.tiles_set_out = 0
        self.earlier_reaches: list[Reach] = []
        """Those that laid a newly chosen board, until its reader empties the list."""
        self.lay_there: set[Cell] = set()
        """Its tiles that none was seen to bring, in the look in which it was chosen."""
        self._given, self._lesson, self._pinned = grid, lesson, pinned
        self._census = Census(lesson)
        self._rivals = RivalSearch(self._census, grid, lesson)
        self._earned, self._most_tiles, self._in_sight = 0.0, 0, True
        self._played_at = -1
        self._spare_places: list[Spot] = []
        self._laid: dict[Cell, Laying] = {}
        """A head may make the census forget who laid which tile."""
        self.holds_spares = False
        self._buried = False
        """All its tiles seem covered, by nothing that leans in. They may well have gone."""
        self._misses_its_grid = False
        """The camera may have been knocked away from it, so the players must be told."""

    @property
    def grid(self) -> Grid | None:
        return self.tracker.grid if self.tracker else self._given

    @property
    def may_be_a_game(self) -> bool:
        """As against a stock or a hand, which is held only for want of anything better."""
        return self._claim > claims.BLOCK

    def forget_claims(self) -> None:
        self._earned, self._rivals.afresh = _played_before(self._earned), True
        self._laid, self.holds_spares = {}, False
        for spot in self._census.spots:
            spot.laying, spot.loose = None, False

    def lose_sight(self) -> None:
        """An empty grid may be taken away in the dark, and a dim picture would hardly differ."""
        memory = self.tracker and self.tracker.memory
        if memory and memory.printed and not (self._pinned or memory.occupied):
            self._give_up()

    def look(self, look: Look) -> bool:
        """Brings the chosen board up to date; False if it is lost from sight."""
        self.lay_there = set()
        if self._pinned and self._given:
            return self._look_pinned(look, self._given)
        if look.new_table and self.tracker and not self.tracker.memory.has_landmarks:
            self._misses_its_grid = self.tracker.memory.printed is not None
            self._give_up()
        known = (None, None) if look.new_table else (self._tile_width(), self._beyond_dispute(look))
        changes = self._census.update(look, *known)
        laid = [spot for spot in changes.new if spot.laying]
        self._rivals.unweighed += laid
        self.tiles_laid += len(laid)
        self.tiles_set_out += sum(not claims.is_a_reply(spot, self._census.spots) for spot in laid)
        young = self.tracker if self._claim < claims.PROVEN else None
        if young and is_cut_wrongly(young, laid, self._census.spots):
            self._earned, self._in_sight = 0.0, True
        else:
            self._in_sight = self._follow(look, changes)
        if self.tracker and self.tracker.memory.floor_has_gone:
            self._give_up()  # What lay under a map keeps to other lines.
        self._rivals.afresh |= look.new_table and not self._in_sight
        claim = min(self._claim, claims.FIRST_MOVE) if self.holds_spares else self._claim
        spots = self._spots_on_board().values()
        width, spare = self._tile_width(), self.holds_spares
        held = Holder(self.tracker, claim, spots, width, self._played_at, spare, self._buried)
        if rival := self._rivals.better_than(held, look, changes):
            self._switch_to(rival, look)
        if self._in_sight:
            self._set_spares_aside()
        return self._in_sight

    @property
    def _claim(self) -> float:
        if not self._in_sight:
            return _played_before(self._earned)
        return min(self._earned, claims.BURIED) if self._buried else self._earned

    def _give_up(self) -> None:
        """Any empty grid would pass for the last, whatever its size."""
        self.tracker, self._earned, self._most_tiles = None, 0.0, 0
        self._laid, self.holds_spares, self._buried = {}, False, False
        self.layout += 1
        self._rivals.afresh = True

    def _look_pinned(self, look: Look, grid: Grid) -> bool:
        if self.tracker and self.tracker.memory.occupied:
            return self.tracker.follow(look)
        found = survey_grid(look.picture, grid, LARGEST_MAP, self._lesson)
        self.tracker = Tracker(BoardCandidate(grid, found.sightings), look, self._lesson, True)
        return True

    def _tile_width(self) -> float | None:
        """Until a board is well chosen, tiles are sought at every size."""
        if self._claim < claims.FIRST_MOVE or not self._census.spots or self.holds_spares:
            return None
        spots = self._spots_on_board().values() or self._census.spots
        return median(spot.width for spot in spots)

    def _beyond_dispute(self, look: Look) -> Mask | None:
        """Where the tracker alone need look: on a proven board, short of any spare tile."""
        tracker = self.tracker
        if tracker is None or self._claim < claims.PROVEN:
            return None
        area = extent_of(tracker.memory.playing_area)
        proven = look.thumbnail.area_of(tracker.grid, area, SHADOW_CELLS)
        loose = cells_of(tracker.grid, [s for s in self._census.spots if s.loose])
        for cell in tracker.memory.playing_area.intersection(loose):
            proven &= ~look.thumbnail.area_of(tracker.grid, extent_of([cell]), 0)
        return proven

    def _spots_on_board(self) -> dict[Cell, Spot]:
        if self.tracker is None:
            return {}
        spots = self._census.spots
        found = zip(cells_of(self.tracker.grid, spots), spots, strict=True)
        return {cell: spot for cell, spot in found if cell in self.tracker.memory.occupied}

    def _follow(self, look: Look, changes: Changes) -> bool:
        tracker = self.tracker
        if tracker is None or not tracker.memory.board:
            return not self._misses_its_grid
        memory, loose = tracker.memory, [spot for spot in self._census.spots if spot.loose]
        for spot, cell in zip(changes.new, cells_of(tracker.grid, changes.new), strict=True):
            beside_spares = any(spot.widths_to(other) < claims.TOUCHING for other in loose)
            joins_the_game = any(other in memory.occupied for _, other in cell.neighbours())
            spot.loose = beside_spares and not joins_the_game and cell not in memory.playing_area
        loose += [spot for spot in changes.new if spot.loose]
        loose += self._gaps_among_spares(look, tracker, loose)
        # The census does not look at a proven board, and may take a check for a tile that left.
        before = memory.pieces
        played = {c: spot for c, spot in self._spots_on_board().items() if spot not in changes.new}
        if not tracker.follow(look, as_marks(loose).centres, as_marks(changes.new).centres):
            return False
        self._buried = len(memory.buried) > MOST_LAID and not look.looming().any()
        self._census.forget([played[cell] for cell in played.keys() - memory.occupied])
        # One tile that leaves a row, or what one person laid, may be the first move from a hand.
        gone = len(before) - len(memory.occupied)
        may_be_a_hand = gone == 1 and (is_row(before) or self._claim <= claims.ONE_PERSONS)
        if gone > 0 and not may_be_a_hand and self._claim >= claims.FIRST_MOVE:
            self._rivals.unweighed.clear()  # The board is being cleared away, perhaps onto a heap.
            for spot in changes.new:
                spot.laying = None
        same = sum(memory.piece(cell) == piece for cell, piece in before.items())
        if min(len(before), len(memory.occupied)) > max(MOST_LAID, 2 * same):
            self.forget_claims()  # Other tiles lie where these did.
        arrived = memory.occupied - before.keys()
        # So many at once are no move, and may lie on another grid than this.
        self._rivals.afresh |= len(arrived) > MOST_LAID and not memory.is_floor
        if len(arrived) <= MOST_LAID and self._claim < claims.PROVEN and look.reaches:
            counted = {cell for cell, spot in self._spots_on_board().items() if spot.laying}
            for cell in arrived & tracker.changed - counted:
                self._census.note_laid(look, self._spot_of(tracker, cell))
        played_on = bool(look.reaches) and before != memory.pieces
        if played_on and gone <= 0 and tracker.changed:
            self._played_at = self._census.visits.mark()
        self._weigh_board(tracker, played_on)
        if len(arrived) >= SMALLEST_FLOOR > len(before):
            self._earned = min(self._earned, claims.PART_OF_A_FLOOR)
        return True

    def _gaps_among_spares(self, look: Look, tracker: Tracker, loose: list[Spot]) -> list[Spot]:
        """A tile that is drawn goes where one lay before, unless the game has grown up to there."""
        earlier = [] if look.new_table else self._spare_places
        cells = cells_of(tracker.grid, earlier)
        taken = tracker.memory.playing_area.union(cells_of(tracker.grid, loose))
        gaps = {cell: spot for spot, cell in zip(earlier, cells, strict=True) if cell not in taken}
        self._spare_places = [*gaps.values(), *loose]
        return list(gaps.values())

    def _spot_of(self, tracker: Tracker, cell: Cell) -> Spot:
        centre, grid = np.array(tracker.memory.beliefs[cell].centre), tracker.grid
        width = self._tile_width() or grid.pitch(cell)
        return Spot(centre, width, float(np.radians(grid.north(cell))))

    def _weigh_board(self, tracker: Tracker, played_on: bool) -> None:
        """A claim stands until half of the tiles have gone."""
        memory, on_board = tracker.memory, self._spots_on_board()
        if len(memory.occupied) <= self._most_tiles / 2:
            self._earned, self._most_tiles = 0.0, 0
        self._most_tiles = max(self._most_tiles, len(memory.occupied))
        self._rivals.pass_over(() if self._buried else on_board.values())
        self._laid = {cell: self._laid[cell] for cell in self._laid.keys() & memory.occupied}
        self._laid |= {cell: spot.laying for cell, spot in on_board.items() if spot.laying}
        layings = {cell: self._laid.get(cell) for cell in memory.occupied}
        known = dict.fromkeys(on_board) | self._laid
        play, looks = claims.claim_by_play(known, np.inf), memory.claim
        if memory.printed:
            play = play + claims.FIRST_MOVE if memory.occupied.intersection(memory.printed) else 0
        if memory.is_floor and played_on and looks != claims.PART_OF_A_FLOOR:
            play = claims.PROVEN
        # A map that is still being laid is no game, and may lie askew on its first tiles' grid.
        unready = len(memory.occupied) >= SMALLEST_FLOOR and not (memory.is_floor or memory.printed)
        unready |= 0 < len(memory.floor) < WHOLE_FLOOR  # An arm may have hidden its edge.
        most = claims.PART_OF_A_FLOOR if unready else claims.PROVEN
        if not memory.printed and claims.is_a_hand(memory.occupied):
            most = claims.SHORT_ROW
            self._rivals.afresh |= self._earned > claims.PRINTED_GRID  # It may have ousted one.
        elif not (memory.is_floor or memory.printed) and claims.is_a_heap(layings):
            most = min(most, max(claims.FIRST_MOVE, self._earned))
        elif is_too_small(memory.printed) and not memory.occupied:
            most = claims.PART_OF_A_GRID
        elif not (memory.is_floor or claims.changes_seat(layings.values())):
            least = claims.PART_OF_A_FLOOR if memory.printed else 0
            most = min(most, max(claims.most_for(memory.pieces, layings.values()), least))
        # No board has had more moves than it has tiles, whatever it earned before.
        moves = claims.FIRST_MOVE * (len(memory.occupied) + bool(memory.printed))
        self._earned = min(max(min(self._earned, moves), play, looks), most)
        self.holds_spares = self._are_spare(tracker, layings)

    def _are_spare(self, tracker: Tracker, layings: Mapping[Cell, Laying | None]) -> bool:
        memory = tracker.memory
        if memory.printed:
            spots = self._spots_on_board()
            if len(layings) == 1 and is_laid_anyhow(tracker.grid, [*spots.values()]):
                return True
            on_grid = memory.occupied.intersection(memory.printed)
            alone = [spots[cell] for cell in on_grid & spots.keys() if len(on_grid) == 1]
            return any(claims.adds_to(spot, self._census.spots) for spot in alone)
        if memory.is_floor or not layings or self._earned >= claims.SECOND_MOVE:
            return False
        if not self._laid:  # A heap is no less one for losing its latest tile.
            return self.holds_spares
        return claims.are_spare(layings, self._census.visits.latest)

    def _switch_to(self, rival: Rival, look: Look) -> None:
        tracker, grid, board = self.tracker, self.grid, rival.board
        named = grid and lying_on(grid, board)
        held = tracker.memory.occupied if tracker else set()
        if named and (not held or 2 * len(held.intersection(named.occupied)) > len(held)):
            board = named
        else:
            self.layout += grid is not None
        self.tracker, self._spare_places = Tracker(board, look, self._lesson), []
        if tracker and board is named:  # The rest of a map, with the lines that now show around it.
            self.tracker.memory.was_a_floor |= tracker.memory.was_a_floor
        self._earned, self._most_tiles, self._in_sight = rival.claim, 0, True
        self._laid, self._misses_its_grid, self._buried = {}, False, False
        # A mere block or row has come while the table was watched, and was not seen to be laid.
        self.holds_spares = rival.claim <= claims.BLOCK and bool(tracker or look.reaches)
        self._played_at = self._census.visits.mark()
        self._weigh_board(self.tracker, played_on=False)
        # Hands are being dealt, and an arm may have hidden the printed grid when it was sought.
        self._rivals.afresh |= self.holds_spares and bool(rival.laid)
        layings = sorted(filter(None, (s.laying for s in rival.laid)), key=lambda each: each.order)
        reaches = {id(each.reach): each.reach for each in layings if each.reach}
        self.earlier_reaches = [
            r for r in reaches.values() if all(r is not o for o in look.reaches)
        ]
        laid = cells_of(self.tracker.grid, rival.laid)
        self.tracker.changed.update(laid)
        self.lay_there = self.tracker.memory.occupied.difference(laid) if len(laid) == 1 else set()
        for spot in self._census.spots:
            spot.loose = False

    def _set_spares_aside(self) -> None:
        tracker, spots = self.tracker, self._census.spots
        if tracker and tracker.memory.board:
            memory = tracker.memory
            for spot, cell in zip(spots, cells_of(tracker.grid, spots), strict=True):
                apart = spot.loose or cell not in memory.playing_area
                spot.loose = apart and cell not in memory.occupied | memory.hidden


def _played_before(claim: float) -> float:
    """What is left of a claim that is set aside: it yields to any play, but not to a mere group."""
    return claims.PLAYED_BEFORE if claim > claims.FLOOR or claim == claims.PLAYED_BEFORE else 0
