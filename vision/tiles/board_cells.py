"""Which of the cells that were read belong to the board."""

from collections import Counter
from collections.abc import Collection, Mapping

from referee.pieces import Cell, Extent, Piece, Tile, extent_of
from vision.cells import filled_share, groups, largest_group, solid_core, without_annexes
from vision.tiles.cell_reading import Sighting

FEWEST_RULED = 3
"""Empty ruled cells that make a printed grid."""
SMALLEST_SQUARE, LONGEST_PRINTED = 5, 10
"""In cells. A grid that is longer is a checked cloth or a tiled table."""
SMALLEST_FLOOR, WHOLE_FLOOR, SOLID, ONE_COLOUR = 26, 49, 0.8, 0.65


def printed_grid(sightings: Mapping[Cell, Sighting]) -> Extent | None:
    ruled = {
        c for c, seen in sightings.items() if seen.is_ruled and not seen.piece and not seen.covered
    }
    if len(ruled) < FEWEST_RULED:
        return None
    occupied = {cell for cell, seen in sightings.items() if seen.piece}
    in_view = {cell for cell, seen in sightings.items() if not seen.covered}
    # A line at the edge that is mostly plain table holds a stray, and is no part of the grid.
    cells = solid_core(largest_group(ruled | occupied), gaps=in_view)
    if len(cells & ruled) < FEWEST_RULED:
        return None
    extent, bare = extent_of(cells), extent_of(cells & ruled)
    # Tiles may fill a grid's outer line, but beyond a whole square they are somebody's hand.
    extent = bare if bare.columns == bare.rows >= SMALLEST_SQUARE else extent
    shorter, longer = sorted((extent.columns, extent.rows))
    return extent if shorter >= FEWEST_RULED and longer <= LONGEST_PRINTED else None


def is_too_small(printed: Extent | None) -> bool:
    """For any game, so that it is most likely part of a grid."""
    return printed is not None and min(printed.columns, printed.rows) < SMALLEST_SQUARE


def floor_of(pieces: Mapping[Cell, Piece], hidden: Collection[Cell] = ()) -> Extent | None:
    """Where tiles are laid out to be played on: a solid field, mostly of one colour."""
    if len(pieces) < SMALLEST_FLOOR:
        return None
    # An arm may lie along most of its edge.
    gaps = set(extent_of(pieces)).difference(hidden)
    core = solid_core(pieces, gaps)
    core = core and solid_core(without_annexes(core), gaps)
    if len(core) < SMALLEST_FLOOR or filled_share(core) < SOLID:
        return None
    colours = Counter(tile.colour for tile in map(pieces.get, core) if isinstance(tile, Tile))
    return extent_of(core) if max(colours.values(), default=0) > ONE_COLOUR * len(core) else None


def pieces_of(sightings: Mapping[Cell, Sighting]) -> dict[Cell, Piece]:
    return {cell: seen.piece for cell, seen in sightings.items() if seen.piece}


def on_board(sightings: Mapping[Cell, Sighting]) -> set[Cell]:
    """The printed grid and what touches its tiles; or a floor; or the largest group of tiles."""
    pieces, printed = pieces_of(sightings), printed_grid(sightings)
    occupied = set(pieces)
    hidden = {cell for cell, seen in sightings.items() if seen.covered}
    if printed is None and (floor := floor_of(pieces, hidden)):
        return occupied.intersection(floor)
    if printed is None:
        return max(
            (group & occupied for group in groups(occupied | hidden)), key=len, default=set()
        )
    inside = sightings.keys() & set(printed)
    return inside.union(*(group for group in groups(occupied) if group & inside))
