"""Weighs three witnesses to each cell: what was believed, what is read, and the comparison.

A white blank on white paper or a dark pawn on a dark map is a plain difference, though the reader
sees nothing. A shadow or a pawn that leans in from next door is none, whatever the reader sees.
"""

from dataclasses import replace

import numpy as np

from models.channels import Kind
from models.inference import Floats
from referee.pieces import Cell
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import Sighting
from vision.tiles.comparing import Comparison
from vision.tiles.witnesses import Witnesses, softmaxes

WORTH_READING = -4.0
"""The comparer's logit below which a cell is not read for its own sake."""
MAY_HAVE_CHANGED, MAY_BE_ANOTHER_KIND = 0.15, 0.05
ANY_READING = 0.0004
"""The reader may be wholly wrong."""
OVERRULED_BY = 0.02
"""The chance that a reading must lose in the weighing, to count as overruled."""
HALF_SEEN = 0.25
OVERLOOKED, PATTERN_LEAD = 0.002, 1.0
"""A tile with more chance than this of being table is taken for table, by this lead in logits."""
_PAWNS = slice(Kind.ONE_PAWN, Kind.COVERED)
_EMPTY = np.eye(len(Kind), dtype=np.float32)[Kind.EMPTY]


class Weigher:
    def __init__(self) -> None:
        self._overruled: dict[Cell, Sighting] = {}
        """What the reader wrongly makes of a cell, and will until the cell changes."""

    def weighed(self, witnesses: Witnesses) -> tuple[Sightings, set[Cell]]:
        """The readings as all three witnesses have them, and the cells that may have changed."""
        readings, beliefs, compared = witnesses.readings, witnesses.beliefs, witnesses.comparisons
        changed = {
            cell: _after_change(beliefs.get(cell), readings[cell], compared[cell], outcomes)
            for cell, outcomes in witnesses.outcomes().items()
            if _may_have_changed(beliefs.get(cell), outcomes)
        }
        watched = (readings if beliefs else compared).keys() - set(witnesses.floor)
        unchanged = {
            cell: self._unchanged(cell, beliefs.get(cell), seen, cell in watched)
            for cell, seen in readings.items()
            if not seen.covered and cell not in changed
        }
        framed = witnesses.only_framed & beliefs.keys() & unchanged.keys()
        gaps = {c: beliefs[c] for c in framed if unchanged[c].piece and not beliefs[c].piece}
        self.correct(readings, changed | gaps)
        return readings | unchanged | gaps | changed, set(changed)

    def _unchanged(
        self, cell: Cell, old: Sighting | None, seen: Sighting, watched: bool
    ) -> Sighting:
        overruled = self._overruled.get(cell)
        if old and overruled and (_reads_as_before(overruled, seen) or not seen.on_grid):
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
                self._overruled[cell] = read


def _reads_as_before(overruled: Sighting, seen: Sighting) -> bool:
    """Where the reader half saw a pawn and now sees no trace, that pawn has gone."""
    cleared = (
        overruled.chances[Kind.ONE_PAWN] > HALF_SEEN and seen.chances[Kind.ONE_PAWN] < ANY_READING
    )
    return seen.kind is overruled.kind and not cleared


def _may_have_changed(old: Sighting | None, outcomes: Floats) -> bool:
    same_kind = outcomes[min(old.kind, Kind.ONE_PAWN) if old else Kind.EMPTY]
    chance = float(outcomes.sum())
    return chance > MAY_HAVE_CHANGED or chance - same_kind > MAY_BE_ANOTHER_KIND


def _after_change(
    old: Sighting | None, seen: Sighting, comparison: Comparison, outcomes: Floats
) -> Sighting:
    was = softmaxes(old.kinds) if old else _EMPTY
    if_same = (was + ANY_READING) * (softmaxes(seen.kinds) + ANY_READING)
    if_same[Kind.COVERED] = 0
    chances = max(1 - outcomes.sum(), 0) * if_same / if_same.sum() + ANY_READING**2
    chances[: Kind.ONE_PAWN] += outcomes[: Kind.ONE_PAWN]
    counts = softmaxes(np.add(seen.kinds, comparison.kinds)[_PAWNS])
    chances[_PAWNS] += outcomes[Kind.ONE_PAWN] * counts
    return replace(seen, kinds=tuple(np.log(chances).tolist()))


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
