"""A pawn that leaves one cell mostly comes down on another, even where it hardly shows."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

from models.channels import Kind
from referee.pieces import Cell, Standing
from vision.cells import around
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, PAWNS, Sighting, softmax
from vision.tiles.comparing import Comparison

SLIGHT_SIGN = -3.0
"""The comparer's logit above which a cell is worth a thought, once a pawn is known to have moved."""
MUST_BE_SOMEWHERE = 30.0
"""It multiplies the odds of a cell's having gained a pawn, when one is missing."""
BORNE_OUT, LIKELY = 4.0, 0.75
"""The same, for the one cell that likely has."""


def _count(seen: Sighting | None) -> int:
    return seen.piece.count if seen and isinstance(seen.piece, Standing) else 0


def other_landings(
    beliefs: Sightings,
    sightings: Sightings,
    comparisons: Mapping[Cell, Comparison],
    handled: Collection[Cell],
) -> tuple[Sightings, set[Cell]]:
    """The cells where a pawn may also have come down, and better odds for the likeliest."""
    gains = {c: _count(sightings[c]) - _count(beliefs.get(c)) for c in handled if c in sightings}
    signs = {c for c, each in comparisons.items() if each.changed > SLIGHT_SIGN and c in sightings}
    bare = {c for c in signs if sightings[c].kind in FACES and not _count(beliefs.get(c))}
    if arrived := [cell for cell, gain in gains.items() if gain > 0]:
        moved = len(arrived) == 1 and min(gains.values()) < 0
        surer = {cell: _borne_out(sightings[cell]) for cell in arrived if moved}
        # It leans, so it may stand next door to where it shows.
        return surer, bare & around(arrived)
    if not (bare and any(gains.values())):
        return {}, set()
    odds = {cell: _odds_of_a_pawn(sightings[cell], comparisons[cell]) for cell in bare}
    cell = max(sorted(odds), key=odds.__getitem__)
    kinds, seen = list(sightings[cell].kinds), sightings[cell]
    # Never more than a doubt: the pawn may have left the game.
    lead = math.log(min(MUST_BE_SOMEWHERE * odds[cell], 0.9))
    kinds[Kind.ONE_PAWN] = max(kinds[Kind.ONE_PAWN], kinds[seen.kind] + lead)
    return {cell: replace(seen, kinds=tuple(kinds))}, bare


def _borne_out(seen: Sighting) -> Sighting:
    lift = math.log(BORNE_OUT) * (seen.chances[seen.kind] > LIKELY)
    return replace(seen, kinds=tuple(x + lift * (k in PAWNS) for k, x in enumerate(seen.kinds)))


def _odds_of_a_pawn(seen: Sighting, comparison: Comparison) -> float:
    compared = sum(softmax(comparison.kinds)[kind] for kind in PAWNS)
    return math.exp(min(comparison.changed, 0)) * compared * math.sqrt(seen.chances[Kind.ONE_PAWN])
