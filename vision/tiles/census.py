"""Every flat tile in the picture, on the board or off it, and which were seen to be put down."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import chain, compress, islice
from operator import or_
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.fitting import Marks
from calibration.grid import Points
from models.channels import Kind
from referee.pieces import Cell, Tile
from vision.frames import Picture
from vision.lesson.model import Lesson
from vision.motion.look import Look
from vision.motion.thumbnail import Mask, Thumbnail
from vision.tiles.cell_reading import Sighting
from vision.tiles.comparing import compare_alone
from vision.tiles.detector import (
    FAINTEST,
    FAINTEST_ARRIVAL,
    SMALLEST_TILE,
    find_marks,
    marks_within,
)
from vision.tiles.outlines import square_in
from vision.tiles.own_frames import read_alone
from vision.tiles.spots import (
    NUDGED,
    SAME_SPOT,
    Spot,
    alike,
    as_marks,
    holds_several,
    lie_anyhow,
    overlaps,
)
from vision.tiles.visits import Visits, note_handfuls
from vision.tiles.weighing import WORTH_READING

FRESH, PLAINLY_FRESH = 0.15, 0.3
"""The share of a tile's place that must look different: while a board is sought, and after."""
MOST_LAID, MOST_LIFTED = 3, 2
"""More in one look are being tipped out or swept up, not played."""
PLAIN_MARK = 0.75
"""A flecked table gives weaker marks everywhere: those count only if the reader agrees."""
LEAST_SURE = 0.6
BESIDE = 1.5
"""In cells."""
MOST_READ, MANY_PLAIN, SAMPLED = 90, 12, 5
"""Among many plain marks, none can be a move, and a sample vouches for the rest."""
FEWEST_PIXELS, MOST_PLACES, MOST_HINTS = 4, 6, 2
ONE_ARRIVAL, MOST_OF_PICTURE = 0.08, 0.3
"""Shares of the picture."""
TILES_ACROSS = (22, 13, 8)
"""The sizes at which tiles are sought, by how many would span the picture."""


@dataclass(frozen=True)
class Changes:
    new: Sequence[Spot] = ()
    stirred: Sequence[Spot] = ()
    """Old ones that look different."""
    ruled: int = 0
    """How many empty cells of a printed grid have come into view."""
    attempts: Sequence[Marks] = ()
    """The finder's work on the whole picture, if it did any."""


class Census:
    """Looks only where the picture has changed, so a table full of spare tiles costs nothing."""

    def __init__(self, lesson: Lesson | None) -> None:
        self.spots: list[Spot] = []
        self.visits, self._lesson = Visits(lesson), lesson
        self._unaccounted: deque[Spot] = deque(maxlen=MOST_READ)
        """Those that went from sight along with much else, as under a head."""
        self._earlier: tuple[Picture, Thumbnail] | None = None
        self._put_off: Mask = np.zeros((0, 0), np.uint8)

    def update(self, look: Look, width: float | None, proven: Mask | None) -> Changes:
        """`width` is a tile's, if it is known; `proven` is where a board is beyond dispute.

        While there is one, only single arrivals beside it are looked at. The rest is put off.
        """
        self.visits.note(look, width or SMALLEST_TILE)
        changes = self._take_stock(look, width, proven)
        if self._unaccounted and proven is None and not look.looming().any():
            self._unaccounted.clear()  # Any that are still there have been found again.
        return changes

    def _take_stock(self, look: Look, width: float | None, proven: Mask | None) -> Changes:
        thumbnail, earlier = look.thumbnail, self._earlier
        self._earlier = look.picture, thumbnail
        if earlier is None or earlier[0].shape != look.picture.shape:
            earlier, self.spots, self._put_off = None, [], thumbnail.blank()
        # While a board is lost, every look is of a new table to the tracker, but not to the census.
        new_table = earlier is None or look.new_table_since(earlier[1])
        changes = (
            thumbnail.changed_from(earlier[1]) if earlier and not new_table else ~thumbnail.blank()
        )
        if proven is None:
            changes, self._put_off = changes | self._put_off, thumbnail.blank()
            places = _changed_places(thumbnail, changes, width or SMALLEST_TILE, FRESH)
        else:
            changes, self._put_off = changes & ~proven, changes | self._put_off
            places = _changed_places(thumbnail, changes, width or SMALLEST_TILE, PLAINLY_FRESH)
        if not len(places):
            return Changes()
        stirred = _fresh(thumbnail, changes, as_marks(self.spots))
        at_stake = list(compress(self.spots, stirred))
        if proven is not None and _is_widespread(look.picture, places, ONE_ARRIVAL):
            self.spots = list(compress(self.spots, ~stirred))
            self._unaccounted += at_stake
            return Changes()
        found, whole = _marks_in(look.picture, places, width)
        attempts = found if whole else []
        if whole and look.reaches and not new_table:
            # Sun or a shadow may have changed much, but a tile can have come only with an arm.
            swept = changes & reduce(or_, (reach.swept for reach in look.reaches))
            box = np.divide(cv2.boundingRect(swept), thumbnail.scale)
            hints = _hints_in(look.picture, box, width, FAINTEST_ARRIVAL)
            found, whole = found + [m.only(_fresh(thumbnail, swept, m)) for m in hints], False
        # A dark first tile may differ from a dark table in one corner only.
        plain = PLAIN_MARK if width is None and look.reaches and not whole else 1
        found = [m.only(_fresh(thumbnail, changes, m) | (m.strengths > plain)) for m in found]
        unknown, staying = self._sort_out(found)
        unconfirmed = [spot for spot in at_stake if spot not in staying]
        sure = [spot for spot in self.spots if spot not in unconfirmed]
        before = earlier[0] if earlier and not whole and look.reaches else None
        new = self._confirmed(look.picture, before, unknown, clear_of=sure)
        if before is not None and proven is None and not new:
            squares = filter(None, (square_in(look.picture, before, box) for box in places))
            new = self._confirmed(
                look.picture, before, [(FAINTEST, Spot(*s)) for s in squares], sure
            )
        gone = [spot for spot in unconfirmed if overlaps(spot, new)]
        doubted = [spot for spot in unconfirmed if spot not in gone]
        gone += self._gone(look, doubted, None if new_table or not earlier else earlier[0])
        self.forget(gone)
        self.spots += new
        dropped = len(look.reaches) < len(new) and lie_anyhow(new)
        if earlier and len(new) <= MOST_LAID and len(gone) <= MOST_LIFTED and not dropped:
            new = self._note_layings(look, earlier, new, gone)
        ruled = (_newly_ruled(thumbnail, changes, each, [*new, *gone]) for each in found)
        return Changes(
            new,
            [spot for spot in at_stake if spot not in gone],
            max(ruled, default=0),
            attempts,
        )

    def forget(self, gone: Sequence[Spot]) -> None:
        self.spots = [spot for spot in self.spots if spot not in gone]

    def note_laid(self, look: Look, spot: Spot) -> None:
        """For a tile that was read on the board, though the finder may have passed it over."""
        self.spots = [other for other in self.spots if not overlaps(spot, [other])] + [spot]
        spot.laying = self.visits.laying(look, spot, self.spots)

    def _sort_out(self, attempts: Sequence[Marks]) -> tuple[list[tuple[float, Spot]], set[Spot]]:
        """The marks that are no known tile, each with its strength; and the tiles that stay."""
        centres, new, staying = as_marks(self.spots).centres, [], set()
        for marks in attempts:
            marks = marks.only(marks.tiles)
            marks = marks.only(
                (marks.strengths > FAINTEST) | (np.arange(len(marks.tiles)) < MOST_HINTS)
            )
            for centre, width, angle, strength in zip(
                marks.centres, marks.pitches, marks.angles, marks.strengths, strict=True
            ):
                spot = Spot(centre, float(width), float(angle))
                gaps = np.hypot(*(centres - centre).T)
                nearest = self.spots[np.argmin(gaps)] if self.spots else None
                if not (nearest and alike(spot, nearest, SAME_SPOT)):
                    new.append((float(strength), spot))
                elif strength > PLAIN_MARK:
                    staying.add(nearest)
        return sorted(new, key=lambda each: -each[0])[:MOST_READ], staying

    def _confirmed(
        self,
        picture: Picture,
        before: Picture | None,
        new: list[tuple[float, Spot]],
        clear_of: Sequence[Spot],
    ) -> list[Spot]:
        """Those that the reader also takes for tiles. Of two that overlap, the clearer counts."""
        read: list[tuple[float, Spot]] = []
        plain = [spot for strength, spot in new if strength > PLAIN_MARK]
        many = len(plain) > MANY_PLAIN
        has_strokes = cache(partial(self._has_strokes, picture))
        checks = many and _are_checks(plain, has_strokes)
        for strength, spot in new:
            if overlaps(spot, clear_of) or any(alike(spot, each, SAME_SPOT) for _, each in read):
                continue
            if checks and not has_strokes(spot):
                continue
            if many and strength > PLAIN_MARK:
                read.append((strength, spot))
            elif sureness := self._read_as_tile(picture, before, spot, strength > PLAIN_MARK):
                read.append((strength * sureness, spot))
        kept: list[Spot] = []
        # One arm brings one tile, whose strokes may cut it into what look like several.
        whole = {spot for _, spot in read if before is not None and holds_several(spot, read)}
        for _, spot in sorted(read, key=lambda each: (each[1] not in whole, -each[0])):
            if not overlaps(spot, kept):
                kept.append(spot)
        return kept

    def _has_strokes(self, picture: Picture, spot: Spot) -> bool:
        seen = read_alone(picture, spot.frame, self._lesson)
        return bool(seen and isinstance(seen.piece, Tile) and seen.piece.strokes)

    def _read_as_tile(
        self, picture: Picture, before: Picture | None, spot: Spot, plain: bool
    ) -> float:
        """Where one arm's work is looked at, the picture from `before` settles what is in doubt."""
        seen = read_alone(picture, spot.frame, self._lesson)
        # On a table of its own colour, a tile shows little more than its strokes.
        if not (seen and (isinstance(seen.piece, Tile) or (plain and seen.doubtful))):
            return 0
        is_tile = _surely_a_tile(seen, vouched_for=plain or before is not None)
        if before is not None and (
            told := compare_alone(picture, before, spot.frame, self._lesson)
        ):
            # The gap between a new tile and an old one can be as plain a square as either.
            least = WORTH_READING if plain else 0
            is_tile = told.shows_a_new_tile or (is_tile and told.changed > least)
        return max(seen.tile_chance, LEAST_SURE) * is_tile

    def _gone(self, look: Look, spots: Sequence[Spot], before: Picture | None) -> list[Spot]:
        """`before` is None on a new table. If many go, what is only like a tile is the table."""
        read = {spot: read_alone(look.picture, spot.frame, self._lesson) for spot in spots}
        covered = (spot for spot, seen in read.items() if seen and seen.covered)
        hidden = {s for s in covered if before is not None and self._is_hidden(look, before, s)}
        faint = {spot: seen for spot, seen in read.items() if seen and seen.piece}
        if before is None or len(read) - len(faint) - len(hidden) > MOST_LAID:
            faint = {s: seen for s, seen in faint.items() if _surely_a_tile(seen, False)}
        return [spot for spot in spots if spot not in hidden and spot not in faint]

    def _is_hidden(self, look: Look, before: Picture, spot: Spot) -> bool:
        """The reader's word is not enough: plain wood is as brown and as smooth as a hand."""
        if look.overhung(spot.frame, [Cell(0, 0)]):
            return True
        told = compare_alone(look.picture, before, spot.frame, self._lesson)
        return bool(told and told.shows_cover)

    def _note_layings(
        self, look: Look, earlier: tuple[Picture, Thumbnail], new: list[Spot], gone: list[Spot]
    ) -> list[Spot]:
        """Gives those that are really new, and not old ones pushed aside."""
        arrived = []
        for spot in new:
            near = (old for old in gone if min(new, key=old.widths_to) is spot)
            near = (old for old in near if spot.widths_to(old) < NUDGED)
            same_tile = (old for old in near if old.laying or alike(spot, old, NUDGED))
            if nudged := next(same_tile, None):
                spot.laying, spot.loose = nudged.laying, nudged.loose and not nudged.laying
                continue
            arrived.append(spot)
            reach = look.reach_to(spot.centre, spot.width)
            if (gone or not reach) and look.upheaval_since(earlier[1]):
                continue
            before = read_alone(earlier[0], spot.frame, self._lesson)
            uncovered = any(alike(spot, old, SAME_SPOT) for old in self._unaccounted)
            if not (before and (_held_a_piece(before) or (before.covered and uncovered))):
                spot.laying = self.visits.laying(look, spot, self.spots)
        note_handfuls(arrived)
        return arrived


def _are_checks(spots: Sequence[Spot], has_strokes: Callable[[Spot], bool]) -> bool:
    """Those of a cloth are as square as tiles, and would hide any that is laid on them."""
    sample = spots[:: len(spots) // SAMPLED]
    return 2 * sum(map(has_strokes, sample)) < len(sample)


def _changed_places(thumbnail: Thumbnail, changes: Mask, width: float, share: float) -> Points:
    """Boxes in the picture, each around change enough for a tile: left, top, width and height."""
    side = max(1, round(width * thumbnail.scale * 0.8))
    enough = (cv2.blur(changes, (side, side)) > share * 255).view(np.uint8)
    boxes = cv2.connectedComponentsWithStats(enough)[2][1:]
    return np.asarray(boxes[boxes[:, cv2.CC_STAT_AREA] >= FEWEST_PIXELS, :4] / thumbnail.scale)


def _is_widespread(picture: Picture, boxes: Points, share: float) -> bool:
    pixels = picture.shape[0] * picture.shape[1]
    return len(boxes) > MOST_PLACES or bool(boxes[:, 2] @ boxes[:, 3] > share * pixels)


def _marks_in(picture: Picture, boxes: Points, width: float | None) -> tuple[list[Marks], bool]:
    """With whether they are of the whole picture, which is quicker than many parts of it."""
    pixels = picture.shape[0] * picture.shape[1]
    shares = boxes[:, 2] * boxes[:, 3] / pixels
    if _is_widespread(picture, boxes, MOST_OF_PICTURE):
        return list(islice(find_marks(picture, width), 1 if width else None)), not width
    faintest = np.where(shares < ONE_ARRIVAL, FAINTEST_ARRIVAL, FAINTEST)
    found = (_hints_in(picture, box, width, f) for box, f in zip(boxes, faintest, strict=True))
    return list(chain(*found)), False


def _hints_in(picture: Picture, box: Points, width: float | None, faintest: float) -> list[Marks]:
    side = math.sqrt(picture.shape[0] * picture.shape[1])
    widths = [width] if width else [side / across for across in TILES_ACROSS]
    return [marks_within(picture, box, each, faintest) for each in widths]


def _fresh(thumbnail: Thumbnail, changes: Mask, marks: Marks) -> NDArray[np.bool_]:
    typical = median(marks.pitches.tolist() or [1.0])
    # Of a large plain tile, only the rim shows as change.
    return thumbnail.shares(changes, marks.centres, 1.4 * typical) > FRESH


def _newly_ruled(thumbnail: Thumbnail, changes: Mask, marks: Marks, moved: list[Spot]) -> int:
    """Without the squares of a cloth that only lie by a tile which has come or gone."""
    ruled = marks.only(~marks.tiles & (marks.strengths > FAINTEST))
    ruled = ruled.only(_fresh(thumbnail, changes, ruled))
    gaps = np.linalg.norm(ruled.centres[:, None] - as_marks(moved).centres, axis=2)
    return int(np.count_nonzero(gaps.min(axis=1, initial=np.inf) > BESIDE * ruled.pitches))


def _held_a_piece(seen: Sighting) -> bool:
    return seen.standing or _surely_a_tile(seen, vouched_for=False)


def _surely_a_tile(seen: Sighting, vouched_for: bool = True) -> bool:
    """Any pale or dark square is a blank of sorts, and on the reader's word alone any fleck is a
    stroke, so it takes more to be sure of those."""
    if not isinstance(seen.piece, Tile):
        return False
    return seen.chances[Kind.EMPTY] < (0.1 if seen.piece.strokes and vouched_for else 0.01)
