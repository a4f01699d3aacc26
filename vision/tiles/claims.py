"""How good a claim a group of tiles has to be the game, on one scale: a first move is worth 1.

The game is where play happens. Hands, stock and heaps are tiles too, and often lie more neatly.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise

from calibration.grid import degrees_apart
from referee.pieces import Cell, Extent, Piece, Standing, Tile
from vision.cells import filled_share, is_row
from vision.tiles.board_cells import SMALLEST_SQUARE, SOLID, floor_of
from vision.tiles.spots import Laying, Spot

PROVEN = 3.0
"""Three moves from different seats in turn. No claim is better."""
FLOOR, PRINTED_GRID, FIRST_MOVE, PLAYED_BEFORE = 1.75, 1.5, 1.0, 0.6
SECOND_MOVE = 2.0
SPARE = 0.9
"""The most for a hand or a heap against what may be a first move."""
PART_OF_A_GRID = 1.4
"""It gives way when the rest shows."""
BURIED = 1.4
"""The most for a board of which nothing shows: a grid, a map or two people's play ousts it."""
ONE_PERSONS = 1.9
"""The most for a rival that one person has laid: it ousts no game that two have played."""
PART_OF_A_FLOOR = 1.6
"""One that is not square, or came all at once, may be cut by the grid of the game before."""
BRANCHING, BLOCK, SHORT_ROW = 0.4, 0.2, 0.1
OTHER_SEAT, SAME_SEAT = 1.0, 0.4
OTHER_SEAT_DEGREES, OTHER_SIDE_DEGREES = 45, 70
ONE_CHAIR, MOST_ARMS = 20, 0.75
"""Degrees, and the share of arms within them."""
BEFORE_ONESELF = 3.3
"""In tile widths. A camera is aimed at where the game will be."""
BROKEN_JOINTS, ALL_BUT_A_FEW = 0.25, 0.9
"""Shares. Half the joints are broken by chance, and hardly any in play. A map is of one colour."""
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
    if not layings or is_a_hand(tiles):
        return 0
    old, row = [cell for cell, laying in tiles.items() if not laying], is_row(tiles)
    # What one arm brought is one deed, as when a pouch is tipped out.
    deeds = {id(laying.reach or laying) for laying in layings}
    moves = (laying for laying in layings if not laying.in_a_handful)
    seats_changed = sum(_between_seats(*pair) > OTHER_SEAT_DEGREES for pair in pairwise(moves))
    seats_changed *= not is_one_persons(layings)
    same_seat = 0 if row else max(len(deeds) - 1 - seats_changed, 0)
    play = FIRST_MOVE + OTHER_SEAT * seats_changed + SAME_SEAT * same_seat
    doubts = (
        (1.0, row and len(old) > 1),  # A tile drawn into a hand.
        (1.0, nearest_stranger < TOUCHING),  # One put back on a heap.
        (0.5, row and len(layings) > 2 and not seats_changed),  # A hand being dealt.
        (0.5, bool(old) and _is_block(old)),
        (0.25, bool(old) or nearest_stranger < NEARBY),
    )
    most = FIRST_MOVE if is_a_heap(tiles) else PROVEN
    return min(play - max(cost * holds for cost, holds in doubts), most)


def is_a_heap(tiles: Mapping[Cell, Laying | None]) -> bool:
    """Everybody draws from one. A game beside it has tiles that were all laid, side by side."""
    own = [*filter(None, tiles.values())]
    if not own or 2 * sum(laying.in_a_heap for laying in own) < len(own):
        return False
    joined = all(any(other in tiles for _, other in cell.neighbours()) for cell in tiles)
    moves = [laying for laying in own if not laying.in_a_handful]
    return not (joined and len(own) > len(tiles) - len(own) + 1 and changes_seat(moves))


def is_one_persons(layings: Collection[Laying | None]) -> bool:
    """As is what a child builds. An arm that is unseen, or one in four astray, is nobody else."""
    laid = [*filter(None, layings)]
    armed = [laying for laying in laid if laying.seat is not None]
    alike = (sum(_between_seats(one, other) < ONE_CHAIR for other in armed) for one in armed)
    mostly = max(alike, default=0) >= MOST_ARMS * len(armed)
    return len(laid) > 1 and bool(armed) and (mostly or not changes_seat(laid))


def most_for(pieces: Mapping[Cell, Piece], layings: Collection[Laying | None]) -> float:
    """What one person lays with no care for where the strokes lead is a pattern, or else a map."""
    if not is_one_persons(layings):
        return PROVEN
    tiles = {cell: piece for cell, piece in pieces.items() if isinstance(piece, Tile)}
    meeting = [
        (side in tile.strokes) == (side.turned(2) in tiles[other].strokes)
        for cell, tile in tiles.items()
        for side, other in cell.neighbours()
        if other in tiles and other > cell
    ]
    if meeting.count(False) < max(2, BROKEN_JOINTS * len(meeting)):
        return PROVEN
    colours = Counter(tile.colour for tile in tiles.values())
    return BLOCK if max(colours.values()) < ALL_BUT_A_FEW * len(tiles) else PART_OF_A_FLOOR


def are_spare(tiles: Mapping[Cell, Laying | None], visits: Collection[Laying]) -> bool:
    """Heaps and handfuls; and what one person has laid before them, or in turn with a dealer."""
    own = sorted(filter(None, tiles.values()), key=lambda laying: laying.order)
    if not own:
        return False
    if is_a_heap(tiles) or all(laying.in_a_handful for laying in own):
        return True
    if all(laying.among_old for laying in own):
        laid = {cell for cell, laying in tiles.items() if laying}
        side_by_side = any(other in laid for cell in laid for _, other in cell.neighbours())
        return not (side_by_side and changes_seat(own))
    before_oneself = all(laying.toward_seat > BEFORE_ONESELF for laying in own)
    # There little of an arm shows, and its bearing is rough.
    if changes_seat(own, OTHER_SIDE_DEGREES if before_oneself else OTHER_SEAT_DEGREES):
        return False
    if any(not is_row([at, *(c for _, c in at.neighbours() if c in tiles)]) for at in tiles):
        return False
    meanwhile = (visit for visit in visits if own[0].order < visit.order < own[-1].order)
    dealing = any(all(_between_seats(v, o) > OTHER_SIDE_DEGREES for o in own) for v in meanwhile)
    return dealing or before_oneself


def is_a_reply(spot: Spot, spots: Collection[Spot]) -> bool:
    """Whether it may be a move: the very first tile laid, or one beside another person's."""
    assert spot.laying
    earlier = {s: s.laying for s in spots if s.laying and s.laying.order < spot.laying.order}
    near = [laying for other, laying in earlier.items() if spot.widths_to(other) < NEARBY]
    latest = max(near, key=lambda laying: laying.order, default=None)
    return not earlier or bool(latest and _between_seats(latest, spot.laying) > OTHER_SEAT_DEGREES)


def adds_to(spot: Spot, spots: Collection[Spot]) -> bool:
    """Whether it touches a tile that the same person laid before, as when a map is begun."""
    own = spot.laying
    touching = (other.laying for other in spots if spot.widths_to(other) < TOUCHING)
    return own is not None and any(
        other.order < own.order and _between_seats(other, own) < OTHER_SEAT_DEGREES
        for other in filter(None, touching)
    )


def is_a_hand(cells: Collection[Cell]) -> bool:
    """A row that is longer than any game may grow."""
    return len(cells) > SMALLEST_SQUARE and is_row(cells)


def _is_block(cells: Collection[Cell]) -> bool:
    return len(cells) >= SMALLEST_BLOCK and filled_share(cells) >= SOLID


def changes_seat(layings: Collection[Laying | None], degrees: float = OTHER_SEAT_DEGREES) -> bool:
    armed = [laying for laying in layings if laying and laying.seat is not None]
    armed.sort(key=lambda laying: laying.order)
    return any(_between_seats(*pair) > degrees for pair in pairwise(armed))


def _between_seats(one: Laying, other: Laying) -> float:
    """In degrees; or NaN, which is neither more nor less than any, if an arm did not show."""
    if one.seat is None or other.seat is None:
        return math.nan
    return degrees_apart(one.seat, other.seat)
