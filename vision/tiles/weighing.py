"""Weighs three witnesses to each cell: what was believed, what is read, and the comparison.

A white blank on white paper or a dark pawn on a dark map is a plain difference, though the reader
sees nothing. A shadow or a pawn that leans in from next door is none, whatever the reader sees.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.channels import Kind
from referee.pieces import Cell
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import Sighting
from vision.tiles.comparing import Comparison

Chances = NDArray[np.float64]
"""Of each `Kind`."""

WORTH_READING = -4.0
"""The comparer's logit below which a cell is taken to be as it was."""
MAY_HAVE_CHANGED = 0.15
# These were fitted to the cells of filmed games: see docs/how-it-works.md.
COMPARER_SAY, COMPARER_BIAS, SUREST_COMPARISON = 0.75, -0.4, 12.0
KINDS_SAY, ANY_KIND, ANY_READING = 2.0, 0.04, 0.0004
"""The comparer names a kind better than it admits, but either network may be wholly wrong."""
USUALLY_CHANGED, CROWDING, MOST_CROWDED = 3, 4.0, 3
"""Many more cells at once are likelier a new lamp or a jolt, though a board is swept too."""
UNREACHED = 2.5
"""In logits, against a change that no arm was seen to make."""
OVERRULED_BY = 0.02
"""The chance that a reading must lose in the weighing, to count as overruled."""
OVERLOOKED, PATTERN_LEAD = 0.002, 1.0
"""A tile with more chance than this of being table is taken for table, by this lead in logits."""
_SWAPPED = np.array([0, 0.1, 0.1, 1, 1, 1, 0])
"""How readily a change leaves a cell with the kind that it had, or a tile for a tile."""
_FLAT = [Kind.BLACK, Kind.WHITE]
_EMPTY = np.eye(len(Kind))[Kind.EMPTY]


class Weigher:
    def __init__(self) -> None:
        self._overruled: dict[Cell, Kind] = {}
        """What the reader wrongly makes of a cell, and will until the cell changes."""

    def weighed(
        self,
        sightings: Sightings,
        comparisons: Mapping[Cell, Comparison],
        beliefs: Sightings,
        reached: bool,
        stacked: bool = False,
    ) -> tuple[Sightings, set[Cell]]:
        """The sightings as all three witnesses have them, and the cells that may have changed.

        Pieces are `stacked` on a floor, where a black tile shows when a white one is lifted.
        """
        clear = {cell: seen for cell, seen in sightings.items() if not seen.covered}
        many = sum(each.changed > 0 for each in comparisons.values())
        crowding = CROWDING * math.log(min(max(many / USUALLY_CHANGED, 1), MOST_CROWDED))
        prior = COMPARER_BIAS - crowding - UNREACHED * (not reached)
        weighed, changed = dict(sightings), set()
        for cell, seen in clear.items():
            old, comparison = beliefs.get(cell), comparisons.get(cell)
            if comparison and comparison.changed > WORTH_READING:
                chance, kinds = _after_change(old, seen, comparison, prior, stacked)
                if chance > MAY_HAVE_CHANGED:
                    weighed[cell] = replace(seen, kinds=tuple(kinds.tolist()))
                    changed.add(cell)
                    continue
            weighed[cell] = self._unchanged(cell, old, seen, watched=bool(comparison or beliefs))
        self.correct(sightings, {cell: weighed[cell] for cell in changed})
        return weighed, changed

    def _unchanged(
        self, cell: Cell, old: Sighting | None, seen: Sighting, watched: bool
    ) -> Sighting:
        overruled = self._overruled.get(cell)
        if old and overruled is not None and (seen.kind is overruled or not seen.on_grid):
            return replace(seen, kinds=old.kinds)
        if watched and not (old and old.piece) and _is_a_pattern(seen):
            seen = replace(seen, kinds=(max(seen.kinds) + PATTERN_LEAD, *seen.kinds[1:]))
        return _surer(old, seen) if old else seen

    def correct(self, readings: Sightings, known: Sightings) -> None:
        """Notes where more is known of these cells than the reader sees."""
        for cell, seen in known.items():
            read = readings[cell]
            self._overruled.pop(cell, None)
            if seen.chances[read.kind] < read.chances[read.kind] - OVERRULED_BY:
                self._overruled[cell] = read.kind


def _softmax(logits: ArrayLike) -> Chances:
    weights = np.exp(np.subtract(logits, np.max(logits)))
    weights[Kind.COVERED] = 0
    return np.asarray(weights / weights.sum())


def _after_change(
    old: Sighting | None, seen: Sighting, comparison: Comparison, prior: float, stacked: bool
) -> tuple[float, Chances]:
    """The chance that the cell changed, and logits for what it now holds."""
    read, was = _softmax(seen.kinds) + ANY_READING, _softmax(old.kinds) if old else _EMPTY
    became = (_softmax(np.multiply(comparison.kinds, KINDS_SAY)) + ANY_KIND) * (
        1 - was * (1 - _SWAPPED)
    )
    if not stacked:
        became[_FLAT] *= 1 - was[_FLAT[::-1]] * (1 - _SWAPPED[_FLAT])
    odds = math.exp(COMPARER_SAY * min(comparison.changed, SUREST_COMPARISON) + prior)
    if_same, if_changed = (was + ANY_READING) * read, odds * became * read
    both = if_same + if_changed
    return float(if_changed.sum() / both.sum()), np.log(both / both.sum())


def _is_a_pattern(seen: Sighting) -> bool:
    """On a bare cell that has not changed, only a plain tile is one that was overlooked."""
    return seen.piece is not None and seen.chances[Kind.EMPTY] > OVERLOOKED


def _surer(old: Sighting, seen: Sighting) -> Sighting:
    """Of two readings of a cell that has not changed, the surer says what kind it holds."""
    if old.chances[old.kind] <= seen.chances[seen.kind]:
        return seen
    if old.kind is seen.kind:
        return replace(seen, kinds=old.kinds)
    return seen if seen.chances[seen.kind] > 1 - ANY_READING else old
