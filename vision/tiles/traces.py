"""Gives slight signs their due after an arm, which mostly comes to put something down."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from models.channels import Kind
from referee.pieces import Cell
from vision.cells import around
from vision.tiles.beliefs import Beliefs
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, PAWNS, Sighting, softmax
from vision.tiles.comparing import Comparison
from vision.tiles.weighing import COMPARER_SAY

FAINTEST_SIGN, SLIGHT_SIGN, PLAIN_SIGN = -7.0, -3.0, 3.0
"""The comparer's logits."""
OUTSHONE = 11.0
"""A sign that is so much fainter than the pawn next door is only its edge or its shadow."""
PAWN_LIFTED, NOTHING_LIFTED, BORNE_OUT = 12.0, 3.0, 5.0
"""Factors on the odds that a cell has gained a piece."""
MOST_ODDS, MOST_IF_PLAIN = 0.9, 9.0
"""Never enough to accuse on: the pawn may have left the game, and the arm only have pointed."""
FAINTEST_ODDS, EITHER_OF_TWO = 0.01, 3.0
MOST_CHANGED = 4
"""Cells. Among more, as after a knock, one sign means nothing."""
GLIMPSED_PAWN, FAINT_PAWN, LIKELY, UNMISTAKABLE = 0.015, 0.04, 0.75, 0.98


@dataclass(frozen=True)
class Traces:
    """Of one reach over the board."""

    memory: Beliefs
    readings: Sightings
    """The reader's own."""
    weighed: Sightings
    comparisons: Mapping[Cell, Comparison]
    handled: Collection[Cell]

    def better_odds(self) -> Sightings:
        """For the cells on which a piece has most likely come down. They share one chance."""
        if arrived := self._arrived:
            if len(arrived) > 1:
                return self._one_of_two(arrived)
            return self._borne_out(arrived[0]) if self._lifted else {}
        crowded = sum(each.changed > 0 for each in self.comparisons.values()) > MOST_CHANGED
        if crowded or self._tile_left:
            return {}
        kinds = [Kind.ONE_PAWN] if self.memory.is_floor else list(FACES)
        each = (max((self._odds(c, kind), c, kind) for kind in kinds) for c in self._signs)
        signs = sorted(each, reverse=True)[: None if self._lifted else 1]
        likelier = {}
        for odds, cell, kind in signs:
            most = MOST_IF_PLAIN if self._is_plain(signs[0][1]) else MOST_ODDS
            if (odds := odds * min(most / (signs[0][0] or 1), 1)) > FAINTEST_ODDS:
                seen, logits = self.weighed[cell], list(self.weighed[cell].kinds)
                logits[kind] = max(logits[kind], logits[seen.kind] + math.log(odds))
                likelier[cell] = replace(seen, kinds=tuple(logits))
        return likelier

    def other_landings(self) -> set[Cell]:
        """Where a pawn may be, though it is not read there."""
        if not (arrived := self._arrived):
            return self._signs if self._lifted else set()
        # It leans, so it may stand next door to where it shows.
        pawns = (cell for cell in arrived if self.weighed[cell].standing)
        unclear = [c for c in pawns if self.readings[c].chances[Kind.ONE_PAWN] < UNMISTAKABLE]
        return {
            sign
            for cell in unclear
            for sign in self._signs & around([cell])
            if cell not in self.comparisons
            or self.comparisons[cell].changed < self.comparisons[sign].changed + OUTSHONE
        }

    @property
    def _arrived(self) -> list[Cell]:
        """The cells that plainly hold more than they did."""
        cells = self.weighed.keys() & self.handled
        return [c for c in cells if _height(self.weighed[c]) > _height(self.memory.beliefs.get(c))]

    @property
    def _lifted(self) -> bool:
        """Whether pawns were handled. How many stand together is seldom sure."""
        beliefs = self.memory.beliefs
        handled = beliefs.keys() & self.handled
        return any(beliefs[cell].chances[Kind.ONE_PAWN] > FAINT_PAWN for cell in handled)

    @property
    def _tile_left(self) -> bool:
        """Then the arm has accounted for itself."""
        return not self._lifted and bool(self.memory.news(self.weighed).intersection(self.handled))

    @property
    def _signs(self) -> set[Cell]:
        memory = self.memory
        grounds = FACES if memory.is_floor else [Kind.EMPTY]
        cells = self.comparisons.keys() & self.weighed.keys() & memory.playing_area
        return {
            cell
            for cell in cells
            if self.comparisons[cell].changed > self._least_sign(cell)
            and self.weighed[cell].kind in grounds
            and _height(memory.beliefs.get(cell)) == _height(self.weighed[cell])
        }

    def _least_sign(self, cell: Cell) -> float:
        """Of a pawn that leans across two cells, the comparer picks one, and the reader may not."""
        glimpsed = self.readings[cell].chances[Kind.ONE_PAWN] > GLIMPSED_PAWN
        return FAINTEST_SIGN if glimpsed else SLIGHT_SIGN

    def _is_plain(self, cell: Cell) -> bool:
        return cell in self.comparisons and self.comparisons[cell].changed > PLAIN_SIGN

    def _odds(self, cell: Cell, kind: Kind) -> float:
        """The reader is often sure, and wrong, that a faint piece is not there."""
        comparison, ground = self.comparisons[cell], self.weighed[cell].kind
        kinds = softmax(comparison.kinds)
        named = kinds[kind] / (1 - 0.9 * kinds[ground])
        signs = math.exp(COMPARER_SAY * comparison.changed) * named
        factor = PAWN_LIFTED if self._lifted else NOTHING_LIFTED
        return factor * signs * math.sqrt(self.readings[cell].chances[kind])

    def _borne_out(self, cell: Cell) -> Sightings:
        seen = self.weighed[cell]
        if not (seen.standing and (self._is_plain(cell) or seen.chances[seen.kind] > LIKELY)):
            return {}
        kinds = (x + math.log(BORNE_OUT) * (kind in PAWNS) for kind, x in enumerate(seen.kinds))
        return {cell: replace(seen, kinds=tuple(kinds))}

    def _one_of_two(self, arrived: Collection[Cell]) -> Sightings:
        """Two pawns that come side by side at once are mostly one, with its lean or its shadow."""
        pawns, doubted = {cell for cell in arrived if self.weighed[cell].standing}, {}
        for cell in pawns:
            seen, ground = self.weighed[cell], self.memory.beliefs.get(cell)
            if ground and any(other in pawns for _, other in cell.neighbours()):
                logits = list(seen.kinds)
                standing = np.logaddexp.reduce([logits[kind] for kind in PAWNS])
                logits[ground.kind] = max(logits[ground.kind], standing - math.log(EITHER_OF_TWO))
                doubted[cell] = replace(seen, kinds=tuple(logits))
        return doubted


def _height(seen: Sighting | None) -> int:
    """Bare table, a black tile, a white one that may lie on it, and pawns on either."""
    return 0 if seen is None or seen.covered else min(seen.kind, Kind.ONE_PAWN)
