"""Sees what no single picture shows: a white blank on white paper, a dark pawn on a dark map.

The reader may call such a cell unchanged, but it is far less sure of that than it was a moment ago.
"""

from collections.abc import Collection
from dataclasses import replace

from models.channels import Kind
from referee.pieces import Cell
from vision.cells import around
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, PAWNS, Sighting

WAVER, WAVER_UNCHANGED = 2.0, 6.0
"""In logits: a drop that means nothing, where the cell shows new edges and where it does not."""
GAIN = 2.5
SUREST_ALONE, SUREST_AGREEING = 2.5, 5.0
"""The lead in logits that a comparison can give. Against the reader, it leaves a doubt."""


class FaintArrivals:
    def __init__(self) -> None:
        self._latest: Sightings = {}
        self._discounts: dict[Cell, tuple[Kind, float]] = {}
        """What is taken off the reader's logit for the ground, while something faint lies on it."""

    def arrivals(
        self, sightings: Sightings, reached: set[Cell], changed: set[Cell], stacks: bool
    ) -> set[Cell]:
        """The cell, if any, on which an arm has left something. `stacks` if tiles bear others."""
        earlier, covered = self._latest, {c for c, seen in sightings.items() if seen.covered}
        self._latest = earlier | {c: seen for c, seen in sightings.items() if c not in covered}
        grounds = (Kind.EMPTY, *FACES) if stacks else (Kind.EMPTY,)
        # An arm that took a tile away has accounted for itself.
        compared = sightings.keys() & earlier.keys()
        if any(earlier[c].piece and not sightings[c].piece for c in changed & compared - covered):
            changed = set()
        drops = {
            cell: _lead(earlier[cell], ground)
            - _lead(sightings[cell], ground)
            - (WAVER if cell in changed else WAVER_UNCHANGED)
            for cell in reached & compared - around(covered)
            if (ground := earlier[cell].kind) in grounds and cell not in self._discounts
        }
        # One arrival, and its shadow, accounts for any lesser drop.
        cell = max(drops, key=drops.__getitem__, default=None)
        if cell is None or drops[cell] <= 0:
            return set()
        ground = earlier[cell].kind
        lead = _lead(sightings[cell], ground)
        surest = SUREST_ALONE if lead > 0 else SUREST_AGREEING
        if (discount := min(GAIN * drops[cell], lead + surest)) > 0:
            self._discounts[cell] = ground, discount
        return {cell}

    def weighed(self, sightings: Sightings, changed: Collection[Cell]) -> Sightings:
        weighed = dict(sightings)
        for cell in self._discounts.keys() & sightings.keys():
            (ground, discount), seen = self._discounts[cell], sightings[cell]
            if not seen.covered:
                kinds = list(seen.kinds)
                # What the ground loses goes to the pieces, and not to a hand that is not there.
                kinds[ground], kinds[Kind.COVERED] = kinds[ground] - discount, min(kinds)
                weighed[cell] = replace(seen, kinds=tuple(kinds))
            if cell in changed and weighed[cell].kind is ground:
                del self._discounts[cell]
        return weighed


def _lead(seen: Sighting, ground: Kind) -> float:
    above = (*FACES, *PAWNS) if ground in FACES else FACES
    return seen.kinds[ground] - max(seen.kinds[kind] for kind in above if kind is not ground)
