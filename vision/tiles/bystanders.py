"""Tiles that come into a reading of the board, and are no part of its game."""

from collections.abc import Collection

from referee.pieces import Cell
from vision.cells import around, joined_to
from vision.frames import Picture
from vision.tiles.beliefs import Beliefs
from vision.tiles.board_cells import floor_of, pieces_of
from vision.tiles.board_reader import BoardReader
from vision.tiles.cell_reader import Sightings
from vision.tiles.census import MOST_LAID


def bystanders(
    picture: Picture,
    sightings: Sightings,
    memory: Beliefs,
    reader: BoardReader,
    arrivals: Collection[Cell] = (),
) -> set[Cell]:
    """New tiles apart from the board that were there before, or lie among other strangers.

    `arrivals` were plainly not there before, though the margin of a sheet can read as a blank.
    """
    new = {cell for cell in memory.news(sightings) if sightings[cell].piece}
    if not (apart := new - memory.playing_area - memory.hidden):
        return apart
    if stock := _stock_among(apart, sightings, memory):
        return stock
    # The gap before a block that lies off the grid can read as half a tile.
    apart -= joined_to(memory.occupied, {c for c in new if c in apart or not sightings[c].doubtful})
    now = reader.glance(picture, around(apart))
    strangers = {cell for cell, seen in now.items() if seen.piece} - memory.occupied
    before = reader.glance(reader.earlier, apart.difference(arrivals))
    return {
        cell
        for cell in apart
        if len(around([cell]) & strangers) > 1 or (cell in before and before[cell].piece)
    }


def _stock_among(apart: set[Cell], sightings: Sightings, memory: Beliefs) -> set[Cell]:
    """Beside a board that does not grow, many tiles at once are no move."""
    if len(apart) <= MOST_LAID or not (memory.printed or memory.is_floor):
        return set()
    # A hand may have hidden part of the floor when it was first seen.
    return apart.difference(floor_of(pieces_of(memory.beliefs | sightings)) or ())
