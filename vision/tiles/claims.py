"""How good a claim a group of tiles has to be the game, on one scale: a first move is worth 1.

The game is where play happens. Hands, stock and heaps are tiles too, and often lie more neatly.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from referee.pieces import Cell, Extent, Piece, Standing
from vision.cells import filled_share, is_row
from vision.tiles.board_cells import SOLID, floor_of
from vision.tiles.census import Laying

PROVEN = 3.0
"""Three moves from different seats in turn. No claim is better."""
FLOOR, PRINTED_GRID, FIRST_MOVE, PLAYED_BEFORE = 1.75, 1.5, 1.0, 0.6
PART_OF_A_FLOOR = 1.6
"""One that is not square, or came all at once, may be cut by the grid of the game before."""
BRANCHING, BLOCK, SHORT_ROW = 0.4, 0.2, 0.1
OTHER_SEAT, SAME_SEAT = 1.0, 0.4
OTHER_SEAT_DEGREES = 45
SMALLEST_BLOCK = 6
LONGEST_SHORT_ROW = 3
TOUCHING, NEARBY = 1.5, 2.6
"""From one tile's centre to another's, in their widths."""


def claim_by_looks(pieces: Mapping[Cell, Piece], printed: Extent | None) -> float:
    """For tiles that nobody was seen to lay."""
    if floor := floor_of(pieces):
        return FLOOR if floor.columns == floor.rows else PART_OF_A_FLOOR
    if printed:
        return PRINTED_GRID
    flat = [cell for cell, piece in pieces.items() if not isinstance(piece, Standing)]
    side_by_side = [c for c in flat if any(other in pieces for _, other in c.neighbours())]
    # One tile of a game may be a foul. In a heap, few lie side by side.
    if len(side_by_side) < max(2, len(flat) - 1):
        return 0
    if is_row(flat):
        return SHORT_ROW if len(flat) <= LONGEST_SHORT_ROW else 0
    return BLOCK if _is_block(flat) else BRANCHING


def claim_by_play(tiles: Mapping[Cell, Laying | None], nearest_stranger: float) -> float:
    """`nearest_stranger` is how far off the next tile is that does not line up with these."""
    layings = sorted(filter(None, tiles.values()), key=lambda laying: laying.order)
    if not layings:
        return 0
    old, row = [cell for cell, laying in tiles.items() if not laying], is_row(tiles)
    seats_changed = sum(_from_other_seats(*pair) for pair in pairwise(layings))
    # What one arm brought is one deed, as when a pouch is tipped out.
    deeds = len({id(laying.reach or laying) for laying in layings})
    same_seat = 0 if row else max(deeds - 1 - seats_changed, 0)
    play = FIRST_MOVE + OTHER_SEAT * seats_changed + SAME_SEAT * same_seat
    doubts = (
        (1.0, row and len(old) > 1),  # A tile drawn into a hand.
        (1.0, nearest_stranger < TOUCHING),  # One put back on a heap.
        (0.5, row and len(layings) > 2 and not seats_changed),  # A hand being dealt.
        (0.5, bool(old) and _is_block(old)),
        (0.25, bool(old) or nearest_stranger < NEARBY),
    )
    return min(play - max(cost * holds for cost, holds in doubts), PROVEN)


def _is_block(cells: Collection[Cell]) -> bool:
    return len(cells) >= SMALLEST_BLOCK and filled_share(cells) >= SOLID


def _from_other_seats(*layings: Laying) -> bool:
    bearings: Sequence[float] = [laying.reach.bearing for laying in layings if laying.reach]
    if len(bearings) < len(layings):
        return False
    return abs((bearings[0] - bearings[1] + 180) % 360 - 180) > OTHER_SEAT_DEGREES
