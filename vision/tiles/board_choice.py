"""Chooses which of the tiles in view are the game, and chooses again when play shows better."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.fitting import Marks, lattice_around
from calibration.grid import Grid
from referee.pieces import Cell, extent_of
from vision.cells import around, cells_at, joined_to
from vision.lesson.model import Lesson
from vision.motion.arms import Reach
from vision.motion.look import Look
from vision.motion.thumbnail import Mask
from vision.still import LARGEST_MAP
from vision.tiles import claims
from vision.tiles.board_cells import FEWEST_RULED, SMALLEST_FLOOR
from vision.tiles.census import MOST_LAID, Census, Changes, Spot, as_marks
from vision.tiles.detector import find_marks
from vision.tiles.find_board import BoardCandidate, likeliest, survey_grid, surveys
from vision.tiles.own_frames import truer_frame
from vision.tiles.relocate import lying_on
from vision.tiles.tracker import Tracker

SHADOW_CELLS = 0.7
"""How far beyond a board its own pieces change the picture."""


@dataclass(frozen=True)
class Rival:
    board: BoardCandidate
    claim: float
    laid: tuple[Spot, ...] = ()


class BoardChoice:
    """`grid` has the cell names of an earlier run; `pinned` says never to look for another."""

    def __init__(self, grid: Grid | None, lesson: Lesson | None, pinned: bool) -> None:
        self.tracker: Tracker | None = None
        self.layout = self.tiles_laid = 0
        self.earlier_reaches: list[Reach] = []
        """Those that laid a newly chosen board, until its reader empties the list."""
        self._given, self._lesson, self._pinned = grid, lesson, pinned
        self._census = Census(lesson)
        self._earned, self._most_tiles, self._afresh, self._in_sight = 0.0, 0, True, True
        self._unweighed: list[Spot] = []

    @property
    def grid(self) -> Grid | None:
        return self.tracker.grid if self.tracker else self._given

    def forget_claims(self) -> None:
        self._earned, self._afresh = _played_before(self._earned), True
        for spot in self._census.spots:
            spot.laying, spot.loose = None, False

    def look(self, look: Look) -> bool:
        """Brings the chosen board up to date; False if it is lost from sight."""
        if self._pinned and self._given:
            return self._look_pinned(look, self._given)
        known = (None, None) if look.new_table else (self._tile_width(), self._beyond_dispute(look))
        changes = self._census.update(look, *known)
        laid = [spot for spot in changes.new if spot.laying]
        self._unweighed += laid
        self.tiles_laid += len(laid)
        self._in_sight = self._follow(look, changes)
        self._unweighed = [spot for spot in self._unweighed if spot in self._census.spots]
        if rival := self._played_rival(look) or self._laid_out_rival(look, changes):
            self._switch_to(rival, look)
        self._afresh = False
        if self._in_sight:
            self._set_spares_aside()
        return self._in_sight

    @property
    def _claim(self) -> float:
        return self._earned if self._in_sight else _played_before(self._earned)

    def _look_pinned(self, look: Look, grid: Grid) -> bool:
        if self.tracker and self.tracker.memory.occupied:
            return self.tracker.follow(look)
        found = survey_grid(look.picture, grid, LARGEST_MAP, self._lesson)
        self.tracker = Tracker(BoardCandidate(grid, found.sightings), look, self._lesson, True)
        return True

    def _tile_width(self) -> float | None:
        """Until a board is well chosen, tiles are sought at every size."""
        if self._claim < claims.FIRST_MOVE or not self._census.spots:
            return None
        spots = self._spots_on_board().values() or self._census.spots
        return float(np.median([spot.width for spot in spots]))

    def _beyond_dispute(self, look: Look) -> Mask | None:
        """Where the tracker alone need look: on a proven board, short of any spare tile."""
        tracker = self.tracker
        if tracker is None or self._claim < claims.PROVEN:
            return None
        area = extent_of(tracker.memory.playing_area)
        proven = look.thumbnail.area_of(tracker.grid, area, SHADOW_CELLS)
        loose = _cells_of(tracker.grid, [s for s in self._census.spots if s.loose])
        for cell in tracker.memory.playing_area.intersection(loose):
            proven &= ~look.thumbnail.area_of(tracker.grid, extent_of([cell]), 0)
        return proven

    def _spots_on_board(self) -> dict[Cell, Spot]:
        if self.tracker is None:
            return {}
        spots = self._census.spots
        found = zip(_cells_of(self.tracker.grid, spots), spots, strict=True)
        return {cell: spot for cell, spot in found if cell in self.tracker.memory.occupied}

    def _follow(self, look: Look, changes: Changes) -> bool:
        tracker = self.tracker
        if tracker is None or not tracker.memory.board:
            return True
        memory, loose = tracker.memory, [spot for spot in self._census.spots if spot.loose]
        for spot, cell in zip(changes.new, _cells_of(tracker.grid, changes.new), strict=True):
            beside_spares = any(spot.widths_to(other) < claims.TOUCHING for other in loose)
            spot.loose = beside_spares and cell not in memory.playing_area
        loose += [spot for spot in changes.new if spot.loose]
        before = memory.pieces
        if not tracker.follow(look, as_marks(loose).centres, as_marks(changes.new).centres):
            return False
        if len(before) > max(len(memory.occupied), 1) and self._claim >= claims.FIRST_MOVE:
            self._unweighed.clear()  # The board is being cleared away.
        arrived = memory.occupied - before.keys()
        if len(arrived) <= MOST_LAID and self._claim < claims.PROVEN and look.reaches:
            counted = {cell for cell, spot in self._spots_on_board().items() if spot.laying}
            for cell in arrived & tracker.changed - counted:
                self._census.note_laid(look, self._spot_of(tracker, cell))
        self._weigh_board(tracker, played_on=bool(look.reaches) and before != memory.pieces)
        return True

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
        self._unweighed = [spot for spot in self._unweighed if spot not in on_board.values()]
        layings = {cell: spot.laying for cell, spot in on_board.items()}
        play, looks = claims.claim_by_play(layings, np.inf), memory.claim
        if memory.printed:
            play += claims.FIRST_MOVE * bool(memory.occupied)
        if memory.is_floor and played_on:
            play = claims.PROVEN
        self._earned = min(max(self._earned, play, looks), claims.PROVEN)

    def _played_rival(self, look: Look) -> Rival | None:
        """The group around a newly laid tile, if its claim is at least as good."""
        spots, tracker = self._census.spots, self.tracker
        for spot in reversed(self._unweighed.copy()):
            lattice = lattice_around(as_marks(spots), spots.index(spot))
            cells = (Cell(*cell) for cell in lattice.cells.tolist())
            group = {
                cell: spots[member] for cell, member in zip(cells, lattice.members, strict=True)
            }
            others = (
                each for each in spots if each not in group.values() and spot.as_wide_as(each)
            )
            strangers = map(spot.widths_to, others)
            # Play elsewhere is no credit to a tile that only happens to line up with it.
            joined = joined_to([Cell(0, 0)], group)
            layings = {
                c: each.laying for c, each in group.items() if c in joined or not each.laying
            }
            claim = claims.claim_by_play(layings, min(strangers, default=np.inf))
            # The tracker has the last word on a tile that lies where the next move may.
            in_play = (
                tracker is not None
                and self._claim >= claims.FIRST_MOVE
                and _cells_of(tracker.grid, [spot])[0] in tracker.memory.playing_area
            )
            if claim < max(self._claim, claims.BLOCK) or in_play:
                self._unweighed.remove(spot)
                continue
            extent = extent_of(joined, ring=1)
            grid = lattice.grid if len(joined) > 1 else truer_frame(look.picture, spot.frame)
            board = survey_grid(look.picture, grid, extent, self._lesson)
            if _in_hand(board, look):
                continue
            self._unweighed.remove(spot)
            if board.occupied:
                return Rival(board, claim, tuple(group[c] for c in joined if group[c].laying))
        return None

    def _laid_out_rival(self, look: Look, changes: Changes) -> Rival | None:
        """A board that is there all at once: at the start, or when one is brought to the table."""
        if not self._worth_a_search(changes):
            return None
        attempts: Iterable[Marks] = changes.attempts or find_marks(look.picture, self._tile_width())
        if self.tracker is None and self._given:
            attempts = list(attempts)
            if resumed := self._resumed(look, attempts, self._given):
                return resumed
        new = self._census.spots if self._afresh else changes.new

        def claim(board: BoardCandidate) -> float:
            plain = board.claim >= claims.PRINTED_GRID or self._stands_out(board, new)
            return board.claim * plain

        board = likeliest(look.picture, attempts, self._lesson, claim)
        return Rival(board, claim(board)) if board and claim(board) > self._claim else None

    def _stands_out(self, board: BoardCandidate, new: Sequence[Spot]) -> bool:
        """Whether a mere group has just come, lies clear of other tiles, and is not outnumbered."""
        spots, tiles = self._census.spots, board.occupied
        cells = _cells_of(board.grid, spots)
        own = [spot for spot, cell in zip(spots, cells, strict=True) if cell in tiles]
        others = [spot for spot in spots if spot not in own]
        touched = any(one.widths_to(other) < claims.TOUCHING for one in own for other in others)
        lost_among = len(tiles) < min(claims.SMALLEST_BLOCK, len(others))
        return 2 * sum(spot in new for spot in own) >= len(tiles) and not (touched or lost_among)

    def _worth_a_search(self, changes: Changes) -> bool:
        if self._afresh or self._claim == 0:
            return True
        if self._claim >= claims.FLOOR:
            return False
        elsewhere = set(changes.stirred).difference(self._spots_on_board().values())
        return (
            len(changes.new) > MOST_LAID
            or (changes.ruled >= FEWEST_RULED and self._claim < claims.PRINTED_GRID)
            or any(self._lies_in_a_field(spot) for spot in elsewhere)
        )

    def _lies_in_a_field(self, spot: Spot) -> bool:
        gaps = np.hypot(*(as_marks(self._census.spots).centres - spot.centre).T) / spot.width
        return int(np.count_nonzero(gaps < 6)) >= SMALLEST_FLOOR

    def _resumed(self, look: Look, attempts: Iterable[Marks], grid: Grid) -> Rival | None:
        """Cells are named from where the game began, so it is the nearest group on the old grid."""
        found = (lying_on(grid, board) for board in surveys(look.picture, attempts, self._lesson))
        board = min(
            filter(None, found),
            key=lambda each: np.abs(each.occupied or list(each.sightings)).max(axis=1).min(),
            default=None,
        )
        if board is None:
            return None
        return Rival(board, max(board.claim, min(len(board.occupied), claims.PROVEN)))

    def _switch_to(self, rival: Rival, look: Look) -> None:
        tracker, grid, board = self.tracker, self.grid, rival.board
        named = grid and lying_on(grid, board)
        held = tracker.memory.occupied if tracker else set()
        if named and (not held or 2 * len(held.intersection(named.occupied)) > len(held)):
            board = named
        else:
            self.layout += grid is not None
        self.tracker = Tracker(board, look, self._lesson)
        self._earned, self._most_tiles, self._in_sight = rival.claim, 0, True
        self._weigh_board(self.tracker, played_on=False)
        layings = sorted(filter(None, (s.laying for s in rival.laid)), key=lambda each: each.order)
        reaches = {id(each.reach): each.reach for each in layings if each.reach}
        self.earlier_reaches = [
            r for r in reaches.values() if all(r is not o for o in look.reaches)
        ]
        self.tracker.changed.update(_cells_of(self.tracker.grid, rival.laid))
        for spot in self._census.spots:
            spot.loose = False

    def _set_spares_aside(self) -> None:
        tracker, spots = self.tracker, self._census.spots
        if tracker and tracker.memory.board:
            memory = tracker.memory
            for spot, cell in zip(spots, _cells_of(tracker.grid, spots), strict=True):
                apart = spot.loose or cell not in memory.playing_area
                spot.loose = apart and cell not in memory.occupied | memory.hidden


def _cells_of(grid: Grid, spots: Sequence[Spot]) -> list[Cell]:
    return cells_at(grid, as_marks(spots).centres)


def _played_before(claim: float) -> float:
    """What is left of a claim that is set aside: it yields to any play, but not to a mere group."""
    return claims.PLAYED_BEFORE if claim > claims.FLOOR or claim == claims.PLAYED_BEFORE else 0


def _in_hand(board: BoardCandidate, look: Look) -> bool:
    """Whether a hand is so near that the tiles may yet be carried on."""
    beside = around(board.occupied) & board.sightings.keys()
    covered = [cell for cell in beside if board.sightings[cell].covered]
    return bool(look.overhung(board.grid, covered))
