"""Gives slight signs their due where something must have come down, though nothing shows.

A pawn that leaves one cell mostly lands on another, and an arm mostly comes to lay a piece.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

from models.channels import Kind
from referee.pieces import Cell, Standing
from vision.cells import around
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, PAWNS, Sighting, softmax
from vision.tiles.comparing import Comparison

# The comparer's logits.
SIGN_OF_A_PAWN, SIGN_OF_A_TILE, PLAIN_SIGN = -3.0, -1.5, 3.0
# Factors on the odds that a cell has gained a piece.
PAWN_MISSING, ARM_IDLE, BORNE_OUT = 30.0, 8.0, 5.0
MOST_ODDS = 0.9
"""Never more than a doubt: the pawn may have left the game, and the arm may only have pointed."""
LIKELY = 0.75


def pawn_traces(
    beliefs: Sightings,
    sightings: Sightings,
    comparisons: Mapping[Cell, Comparison],
    handled: Collection[Cell],
) -> tuple[Sightings, set[Cell]]:
    """Better odds for the likeliest landing, and the other cells where a pawn may have landed."""
    gains = {c: _count(sightings[c]) - _count(beliefs.get(c)) for c in handled if c in sightings}
    signs = _signs(sightings, comparisons, SIGN_OF_A_PAWN, FACES)
    signs = {cell for cell in signs if not _count(beliefs.get(cell))}
    lifted = min(gains.values(), default=0) < 0
    if not (arrived := [cell for cell, gain in gains.items() if gain > 0]):
        signs = signs if lifted else set()
        return _likeliest(signs, sightings, comparisons, [Kind.ONE_PAWN], PAWN_MISSING), signs
    surer, seen = {}, sightings[cell := arrived[0]]
    plain = cell in comparisons and comparisons[cell].changed > PLAIN_SIGN
    if lifted and len(arrived) == 1 and (plain or seen.chances[seen.kind] > LIKELY):
        kinds = (x + math.log(BORNE_OUT) * (kind in PAWNS) for kind, x in enumerate(seen.kinds))
        surer[cell] = replace(seen, kinds=tuple(kinds))
    # It leans, so it may stand next door to where it shows.
    return surer, signs & around(arrived)


def tile_trace(
    sightings: Sightings, comparisons: Mapping[Cell, Comparison], cells: Collection[Cell]
) -> Sightings:
    """A doubt for the likeliest of these cells, after an arm that seems to have done nothing."""
    signs = _signs(sightings, comparisons, SIGN_OF_A_TILE, [Kind.EMPTY]).intersection(cells)
    return _likeliest(signs, sightings, comparisons, FACES, ARM_IDLE)


def _count(seen: Sighting | None) -> int:
    return seen.piece.count if seen and isinstance(seen.piece, Standing) else 0


def _signs(
    sightings: Sightings,
    comparisons: Mapping[Cell, Comparison],
    least: float,
    grounds: Collection[Kind],
) -> set[Cell]:
    compared = comparisons.keys() & sightings.keys()
    return {c for c in compared if comparisons[c].changed > least and sightings[c].kind in grounds}


def _likeliest(
    cells: Collection[Cell],
    sightings: Sightings,
    comparisons: Mapping[Cell, Comparison],
    kinds: Collection[Kind],
    factor: float,
) -> Sightings:
    def odds(cell: Cell, kind: Kind) -> float:
        comparison, read = comparisons[cell], sightings[cell].chances[kind]
        changed = math.exp(min(comparison.changed, 0))
        return changed * softmax(comparison.kinds)[kind] * math.sqrt(read)

    if not cells:
        return {}
    best, cell, kind = max((odds(cell, kind), cell, kind) for cell in cells for kind in kinds)
    seen, lead = sightings[cell], math.log(min(factor * best, MOST_ODDS))
    logits = list(seen.kinds)
    logits[kind] = max(logits[kind], logits[seen.kind] + lead)
    return {cell: replace(seen, kinds=tuple(logits))}
