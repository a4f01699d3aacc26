"""Where tiles may lie, and where their track leads."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from referee.games.gemmea.board import ARMS, CENTRE, COMPASS, CROSS, HEADINGS, Edge, Mine
from referee.pieces import Cell, Track
from referee.rules import Foul

MOST_TILES = 2


def tile_foul(mine: Mine, tiles: Sequence[Track], taken: Collection[Cell]) -> Foul | None:
    """`taken`: the cells of carts and tokens."""
    cells = [cell for tile in tiles for cell in tile.cells]
    if len({tile.face[0] for tile in tiles}) < len(tiles):
        return Foul("same-tile", tuple(cells))
    faults = {
        "off-board": [cell for cell in cells if cell not in CROSS],
        "centre": [cell for cell in cells if cell in CENTRE],
        "occupied": [cell for cell in cells if cell in taken or cells.count(cell) > 1],
        "wall": [cell for tile in tiles if _spine(tile) in mine.walls for cell in tile.cells],
    }
    return next((Foul("tile", tuple(at), why) for why, at in faults.items() if at), None)


def track_ends(mine: Mine, start: Cell, tiles: Sequence[Track]) -> list[Edge]:
    """Where a cart leaves the last of these tiles, or else meets a wall on the way."""
    ends: list[Edge] = []
    for order in permutations(tiles):
        leaving = [Edge(start, heading) for heading in range(4)]
        for tile in order:
            ways = _ways(mine, tile)
            joined = [edge for edge in leaving if any(edge.facing == way[0] for way in ways)]
            ends += [edge for edge in joined if edge in mine.walls]
            entries = {edge.facing for edge in joined if edge not in mine.walls}
            leaving = [end for entry, end in ways if entry in entries]
        ends += leaving
    return ends


def every_track(
    mine: Mine, start: Cell, hand: Collection[str] = "1234567"
) -> Iterator[tuple[tuple[Track, ...], Edge]]:
    """The tiles that could take a cart from here on an empty board, and where it leaves them."""
    for heading in range(4):
        for first, joint in _tiles_after(mine, Edge(start, heading)):
            taken = {start, *first.cells}
            if first.face[0] in hand and start not in first.cells:
                yield (first,), joint
                for second, end in _tiles_after(mine, joint):
                    other = second.face[0]
                    if other in hand and other != first.face[0] and taken.isdisjoint(second.cells):
                        yield (first, second), end


@lru_cache(maxsize=len(ARMS))
def footprints(mine: Mine, start: Cell) -> tuple[tuple[frozenset[Cell], Edge], ...]:
    """`every_track` for when only the cells that the tiles need matter."""
    tracks = every_track(mine, start)
    found = ((frozenset(c for tile in tiles for c in tile.cells), end) for tiles, end in tracks)
    return tuple(dict.fromkeys(found))


def _spine(tile: Track) -> Edge:
    """The edge between the two halves, heading for the top."""
    step = tile.top.column - tile.bottom.column, tile.top.row - tile.bottom.row
    return Edge(tile.bottom, HEADINGS.index(step))


def _ways(mine: Mine, tile: Track) -> list[tuple[Edge, Edge]]:
    """Each way across the tile, in both directions."""
    turns = _spine(tile).heading

    def edge(port: str) -> Edge:
        cell = tile.top if port[0] == "t" else tile.bottom
        return Edge(cell, (COMPASS.index(port[1]) + turns) % 4)

    ways = [(edge(one), edge(other)) for one, other in mine.faces[tile.face]]
    return ways + [(other, one) for one, other in ways]


@lru_cache(maxsize=4 * len(ARMS))
def _tiles_after(mine: Mine, leaving: Edge) -> tuple[tuple[Track, Edge], ...]:
    """Each tile that carries on from an edge, with where it leads."""
    entry = leaving.facing
    if leaving in mine.walls or entry.cell not in ARMS:
        return ()
    spines = (Edge(entry.cell, heading) for heading in range(4))
    others = [spine.beyond for spine in spines if spine.beyond in ARMS and spine not in mine.walls]
    places = [place for other in others for place in permutations((entry.cell, other))]
    tiles = (Track(face, *place) for face in mine.faces for place in places)
    return tuple((tile, end) for tile in tiles for way, end in _ways(mine, tile) if way == entry)
