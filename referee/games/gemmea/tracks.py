"""Where tiles may lie, and where their track leads."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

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
        "wall": [
            cell for tile in tiles if _spine(*tile.cells) in mine.walls for cell in tile.cells
        ],
    }
    return next((Foul("tile", tuple(at), why) for why, at in faults.items() if at), None)


def track_ends(mine: Mine, start: Cell, tiles: Sequence[Track]) -> list[Edge]:
    """Where a cart leaves the last of these tiles, or else meets a wall on the way."""
    ends: list[Edge] = []
    for order in permutations(tiles):
        leaving = [Edge(start, heading) for heading in range(4)]
        for tile in order:
            ways = _ways(mine, tile)
            ports = {entry for entry, _ in ways}
            joined = [edge for edge in leaving if edge.facing in ports]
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


class Footprint(NamedTuple):
    cells: frozenset[Cell]
    end: Edge
    onto: Cell | None
    """The next cell after its end."""


@lru_cache(maxsize=len(ARMS))
def footprints(mine: Mine, start: Cell) -> tuple[Footprint, ...]:
    """`every_track` for when only the cells that the tiles need matter."""
    found = []
    for heading in range(4):
        for number, first, joint in _spans_after(mine, Edge(start, heading)):
            taken = first | {start}
            if start not in first:
                found.append((first, joint))
                found += [
                    (first | second, end)
                    for other, second, end in _spans_after(mine, joint)
                    if other != number and taken.isdisjoint(second)
                ]
    return tuple(Footprint(cells, end, mine.next_cell(end)) for cells, end in dict.fromkeys(found))


@lru_cache(maxsize=4 * len(ARMS))
def _spans_after(mine: Mine, leaving: Edge) -> tuple[tuple[str, frozenset[Cell], Edge], ...]:
    """`_tiles_after`, with each tile as its number and its cells."""
    after = _tiles_after(mine, leaving)
    return tuple(dict.fromkeys((tile.face[0], frozenset(tile.cells), end) for tile, end in after))


def _spine(top: Cell, bottom: Cell) -> Edge:
    """The edge between a tile's halves, heading for the top."""
    return Edge(bottom, HEADINGS.index((top.column - bottom.column, top.row - bottom.row)))


def _ways(mine: Mine, tile: Track) -> list[tuple[Edge, Edge]]:
    """Each way across the tile, in both directions."""
    ports = _ports(tile.top, tile.bottom)
    ways = [(ports[one], ports[other]) for one, other in mine.faces[tile.face]]
    return ways + [(other, one) for one, other in ways]


@lru_cache(maxsize=4 * len(ARMS))
def _ports(top: Cell, bottom: Cell) -> Mapping[str, Edge]:
    """The edge at each port, such as `tw`, of a tile that lies so."""
    turns = _spine(top, bottom).heading
    return {
        half + side: Edge(cell, (heading + turns) % 4)
        for half, cell in (("t", top), ("b", bottom))
        for heading, side in enumerate(COMPASS)
    }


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
