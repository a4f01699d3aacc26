"""Maze fouls that leave each cell holding the same kind of thing as before."""

from __future__ import annotations

from referee.following.findings import FoulSeen
from referee.following.maze.likelihood import Looks, Top, is_wall, kind_in, sure_count
from referee.following.maze.start import pawns_on
from referee.following.observation import SURE, Observation, around
from referee.games.maze.moves import Walk, Wall
from referee.games.maze.paths import CELLS, UNREAD
from referee.history import GameHistory
from referee.pieces import Cell, Standing, Tile


def swapped_tiles(ledger: GameHistory, looks: Looks) -> list[Cell]:
    """Map tiles that a hand has clearly changed or taken, since play began."""
    sight, position = looks.sight, looks.position
    pawns = pawns_on(sight.now).union(position.owners)

    def swapped(cell: Cell, known: int) -> bool:
        now = sight.now.get(cell)
        if now is None or known == UNREAD or kind_in(position, cell) != Top.BARE:
            return False
        if sure_count(now) in (None, known) and now.get(None, 0.0) < SURE:
            return False
        if cell == ledger.at_fault:
            return True
        if cell not in sight.changed or sure_count(sight.earlier(cell)) != known:
            return False
        if ledger.foul or not sight.arms_over(cell) or _off_by_a_stroke(sight, cell):
            return False
        # Beside a pawn or a new wall, a tile can look changed and read wrong, and be neither.
        return pawns.isdisjoint(around(cell)) and not looks.wrong(position)

    suspects = sight.changed.union([ledger.at_fault] if ledger.at_fault else [])
    tiles = zip(CELLS, position.counts, strict=True) if ledger.steps else ()
    return [cell for cell, known in tiles if cell in suspects and swapped(cell, known)]


def _off_by_a_stroke(sight: Observation, cell: Cell) -> bool:
    """That is how a misreading looks."""
    was, now = sight.before and sight.before.top(cell), sight.now.top(cell)
    return isinstance(was, Tile) and isinstance(now, Tile) and len(was.strokes ^ now.strokes) == 1


def heaped(looks: Looks, wrong: frozenset[Cell]) -> FoulSeen | None:
    """A pawn put with another, or a wall on a wall."""
    position, sight = looks.position, looks.sight
    missing = sorted(wrong.intersection(position.owners))
    for cell in sorted(sight.changed):
        move: Wall | Walk | None = None
        if missing and cell in position.owners and _one_more_pawn(looks, cell):
            move = position.walk(missing[0], cell)
        elif cell in position.walls and not wrong and _another_wall(sight, cell):
            move = Wall(cell)
        if move and (foul := position.foul(move)):
            return FoulSeen(str(move), foul, sight.bearing_at(cell))
    return None


def _one_more_pawn(looks: Looks, cell: Cell) -> bool:
    held = sum(cells.count(cell) for cells in looks.position.pawns)
    odds = looks.sight.now.get(cell) or {}
    return looks.stack_grew(cell) and odds.get(Standing(held + 1), 0.0) >= SURE


def _another_wall(sight: Observation, cell: Cell) -> bool:
    """A straight wall cannot be turned into a bent one."""
    views = (sight.earlier(cell) or {}, sight.now.get(cell) or {})
    sure = (piece for odds in views for piece, chance in odds.items() if chance >= SURE)
    walls = [piece.strokes for piece in sure if isinstance(piece, Tile) and is_wall(piece)]
    clear = pawns_on(sight.now).isdisjoint(around(cell))
    return clear and len(walls) == 2 and walls[0] not in map(walls[1].turned, range(4))
