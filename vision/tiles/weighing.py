"""Weighs three witnesses to each cell: what was believed, what is read, and the comparison.

A white blank on white paper or a dark pawn on a dark map is a plain difference, though the reader
sees nothing. A shadow, or a pawn that leans in from next door, is none, though the reader sees much.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.channels import Kind
from referee.pieces import Cell
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, Sighting
from vision.tiles.comparing import Comparison

Chances = NDArray[np.float64]
"""Of each `Kind`."""

WORTH_READING = -4.0
"""The comparer's logit below which a cell is taken to be as it was."""
MAY_HAVE_CHANGED = 0.15
READER_SAY, READER_FLOOR = 0.6, 0.02
"""The reader's logits are scaled down, and it may always be wrong: a pawn can show it no sign."""
MOST_FOR, MOST_AGAINST = 4.0, 1.5
"""In logits: how far a reading moves the odds that its cell changed."""
USUALLY_CHANGED = 3
"""Cells. Many more at once are likelier a new lamp or a jolt."""
UNREACHED = 1.5
"""In logits, against a change that no arm was seen to make."""
_EMPTY = np.eye(len(Kind))[Kind.EMPTY]


class Weigher:
    def __init__(self) -> None:
        self._corrections: dict[Cell, Chances] = {}
        """What the comparison added to the reader's logits. It holds until the cell changes."""

    def weighed(
        self,
        sightings: Sightings,
        comparisons: Mapping[Cell, Comparison],
        beliefs: Sightings,
        reached: bool,
    ) -> tuple[Sightings, set[Cell]]:
        """The sightings as all three witnesses have them, and the cells that may have changed."""
        clear = {cell: seen for cell, seen in sightings.items() if not seen.covered}
        many = sum(comparisons[cell].changed > 0 for cell in clear.keys() & comparisons.keys())
        prior = -2 * math.log(max(many / USUALLY_CHANGED, 1)) - UNREACHED * (not reached)
        weighed, changed = dict(sightings), set()
        for cell, seen in clear.items():
            old, comparison = beliefs.get(cell), comparisons.get(cell)
            if comparison and comparison.changed > WORTH_READING:
                chance, kinds = _after_change(old, seen, comparison, prior)
                if chance > MAY_HAVE_CHANGED:
                    self._corrections[cell] = kinds - seen.kinds
                    weighed[cell] = replace(seen, kinds=tuple(kinds.tolist()))
                    changed.add(cell)
                    continue
            if cell in self._corrections:
                seen = replace(seen, kinds=tuple((self._corrections[cell] + seen.kinds).tolist()))
            weighed[cell] = old if old and _outweighs(old, seen) else seen
        return weighed, changed


def _softmax(logits: ArrayLike) -> Chances:
    weights = np.exp(np.subtract(logits, np.max(logits)))
    weights[Kind.COVERED] = 0
    return np.asarray(weights / weights.sum())


def _after_change(
    old: Sighting | None, seen: Sighting, comparison: Comparison, prior: float
) -> tuple[float, Chances]:
    """The chance that the cell changed, and logits for what it now holds."""
    read = _softmax(np.multiply(seen.kinds, READER_SAY)) + READER_FLOOR
    if_same = (_softmax(old.kinds) if old else _EMPTY) * read
    if_changed = _softmax(comparison.kinds) * read
    as_before = if_same.sum()
    if old and old.kind is seen.kind and old.kind in FACES:
        as_before *= _strokes_agree(old, seen)
    support = np.clip(math.log(if_changed.sum() / as_before), -MOST_AGAINST, MOST_FOR)
    chance = 0.5 + 0.5 * math.tanh((comparison.changed + prior + support) / 2)
    mixed = chance * if_changed / if_changed.sum() + (1 - chance) * if_same / if_same.sum()
    return chance, np.log(mixed + 1e-6)


def _strokes_agree(old: Sighting, seen: Sighting) -> float:
    """How much likelier these two readings are of one tile than of two."""
    leanings = np.tanh(np.multiply([old.strokes, seen.strokes], READER_SAY / 2))
    return float(np.prod(1 + 0.98 * leanings[0] * leanings[1]))


def _outweighs(old: Sighting, seen: Sighting) -> bool:
    """Of two readings that differ on a cell that has not changed, the surer stands."""
    differ = old.kind is not seen.kind and not (old.standing and seen.standing)
    return differ and old.chances[old.kind] > seen.chances[seen.kind]
