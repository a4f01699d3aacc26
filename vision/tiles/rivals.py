"""Looks for a group of tiles with a better claim to be the game than the board that is held."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.fitting import Marks, lattice_around
from calibration.grid import Grid
from referee.pieces import Cell, extent_of
from vision.cells import around, joined_to
from vision.lesson.model import Lesson
from vision.motion.look import Look
from vision.tiles import claims
from vision.tiles.board_cells import FEWEST_RULED, SMALLEST_FLOOR, pieces_of, printed_grid
from vision.tiles.census import MOST_LAID, Census, Changes
from vision.tiles.cutting import is_ignored, is_made_for_the_game
from vision.tiles.detector import find_marks
from vision.tiles.find_board import BoardCandidate, likeliest, survey_grid, surveys
from vision.tiles.own_frames import truer_frame
from vision.tiles.relocate import lying_on
from vision.tiles.ruling import is_ruled_all_over
from vision.tiles.spots import Laying, Spot, as_marks, cells_of
from vision.tiles.tracker import Tracker

WITNESSED = 4.0
"""In logits."""


@dataclass(frozen=True)
class Rival:
    board: BoardCandidate
    claim: float
    laid: tuple[Spot, ...] = ()


@dataclass(frozen=True)
class Holder:
    """The board that is followed now, if any."""

    tracker: Tracker | None
    claim: float
    spots: Collection[Spot]
    tile_width: float | None
    played_at: int = -1
    """When it was last played on, in the order of layings."""
    spare: bool = False
    buried: bool = False

    def is_played_on_among(self, layings: Iterable[Laying | None]) -> bool:
        """Nobody plays two games at once, so a rival must prove itself since the last move."""
        return self.claim >= claims.PROVEN > self._since(layings)

    def is_later_than(self, layings: Mapping[Cell, Laying | None]) -> bool:
        """Whether all but one of these came before its last move."""
        return self._since(layings.values()) <= 1

    def _since(self, layings: Iterable[Laying | None]) -> int:
        return sum(laying.order > self.played_at for laying in filter(None, layings))


class RivalSearch:
    def __init__(self, census: Census, given: Grid | None, lesson: Lesson | None) -> None:
        self._census, self._given, self._lesson = census, given, lesson
        self.unweighed: list[Spot] = []
        """Newly laid tiles, around which a game may be growing."""
        self.afresh = True
        """Whether tiles that have long lain there count as new at the next look."""
        self._ruled_all_over = False

    def pass_over(self, spots: Collection[Spot]) -> None:
        self.unweighed = [spot for spot in self.unweighed if spot not in spots]

    def better_than(self, held: Holder, look: Look, changes: Changes) -> Rival | None:
        self.unweighed = [spot for spot in self.unweighed if spot in self._census.spots]
        self._ruled_all_over &= not look.new_table
        self._ruled_all_over |= is_ruled_all_over(changes.attempts)
        rival = self._played(held, look) or self._laid_out(held, look, changes)
        self.afresh = False
        return rival

    def _played(self, held: Holder, look: Look) -> Rival | None:
        """The group around a newly laid tile, if its claim is at least as good."""
        spots, tracker = self._census.spots, held.tracker
        for spot in reversed(self.unweighed.copy()):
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
            one_persons = claims.is_one_persons(layings.values())
            if one_persons or held.is_played_on_among(layings.values()):
                claim = min(claim, claims.ONE_PERSONS)
            drawn = one_persons and held.claim > claims.FIRST_MOVE and held.is_later_than(layings)
            drawn |= one_persons and held.buried
            if drawn or claims.are_spare(layings, self._census.visits.latest):
                claim = min(claim, claims.FIRST_MOVE if held.spare else claims.SPARE)
            # The tracker has the last word on a tile that lies where the next move may.
            in_play = (
                tracker is not None
                and held.claim >= claims.FIRST_MOVE
                and not held.buried
                and cells_of(tracker.grid, [spot])[0] in tracker.memory.playing_area
            )
            if claim < max(held.claim, claims.BLOCK) or in_play:
                self.unweighed.remove(spot)
                continue
            extent = extent_of(joined, ring=1)
            alone = len(joined) == 1
            grid = truer_frame(look.picture, spot.frame, self._lesson) if alone else lattice.grid
            board = survey_grid(look.picture, grid, extent, self._lesson)
            if self._lies_on_a_cloth(board):
                board = survey_grid(look.picture, grid, extent, self._lesson, across_lines=True)
            board = _as_witnessed(board, group)
            if _in_hand(board, look):
                continue
            self.unweighed.remove(spot)
            claim = min(claim, claims.most_for(pieces_of(board.sightings), layings.values()))
            if board.occupied and claim >= held.claim:
                return Rival(board, claim, tuple(group[c] for c in joined if group[c].laying))
        return None

    def _laid_out(self, held: Holder, look: Look, changes: Changes) -> Rival | None:
        """A board that is there all at once: at the start, or when one is brought to the table."""
        if not self._worth_a_search(held, changes):
            return None
        attempts: Iterable[Marks] = changes.attempts or find_marks(look.picture, held.tile_width)
        if held.tracker is None and self._given:
            attempts = list(attempts)
            if resumed := self._resumed(look, attempts, self._given):
                return resumed
        new = self._census.spots if self.afresh else changes.new

        def claim(board: BoardCandidate) -> float:
            if printed_grid(board.sightings) and self._lies_on_a_cloth(board):
                return 0
            plain = board.claim >= claims.PRINTED_GRID or self._stands_out(board, new)
            return board.claim * plain

        board = likeliest(look.picture, attempts, self._lesson, claim)
        return Rival(board, claim(board)) if board and claim(board) > held.claim else None

    def _lies_on_a_cloth(self, board: BoardCandidate) -> bool:
        """Then no lines on the table are the game's."""
        printed = printed_grid(board.sightings)
        if printed and is_made_for_the_game(printed):
            return False
        return self._ruled_all_over or is_ignored(board.grid, printed, self._census.spots)

    def _stands_out(self, board: BoardCandidate, new: Sequence[Spot]) -> bool:
        """Whether a mere group has just come, lies clear of other tiles, and is not outnumbered."""
        spots, tiles = self._census.spots, board.occupied
        cells = cells_of(board.grid, spots)
        own = [spot for spot, cell in zip(spots, cells, strict=True) if cell in tiles]
        others = [spot for spot in spots if spot not in own]
        touched = any(one.widths_to(other) < claims.TOUCHING for one in own for other in others)
        lost_among = len(tiles) < min(claims.SMALLEST_BLOCK, len(others))
        return 2 * sum(spot in new for spot in own) >= len(tiles) and not (touched or lost_among)

    def _worth_a_search(self, held: Holder, changes: Changes) -> bool:
        set_up = held.tracker and held.tracker.memory.is_floor
        if self.afresh or held.claim == 0 or (set_up and held.claim < claims.FLOOR):
            return True
        if held.claim >= claims.FLOOR:
            return False
        elsewhere = set(changes.stirred).difference(held.spots)
        return (
            len(changes.new) > MOST_LAID
            or (changes.ruled >= FEWEST_RULED and held.claim < claims.PRINTED_GRID)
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


def _as_witnessed(board: BoardCandidate, group: Mapping[Cell, Spot]) -> BoardCandidate:
    """On a busy table, a doubtful cell holds a tile if one was seen to be put down there."""
    sightings, spots = dict(board.sightings), list(group.values())
    found = dict(zip(cells_of(board.grid, spots), spots, strict=True))
    for cell, seen in board.sightings.items():
        if cell in found and found[cell].laying:
            on_grid = seen.on_grid and bool(seen.piece)
            sightings[cell] = replace(seen.likelier_a_piece(WITNESSED), on_grid=on_grid)
        elif cell not in found and seen.piece:
            sightings[cell] = seen.likelier_a_piece(-WITNESSED)
    return replace(board, sightings=sightings)


def _in_hand(board: BoardCandidate, look: Look) -> bool:
    """Whether a hand is so near that the tiles may yet be carried on."""
    beside = around(board.occupied) & board.sightings.keys()
    covered = [cell for cell in beside if board.sightings[cell].covered]
    return bool(look.overhung(board.grid, covered))
