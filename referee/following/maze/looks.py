"""What each cell of a Maze map is read as, in the terms that matter to the game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from referee.following.maze.tiles import PAWN_STROKES, is_wall, is_white, sure_count
from referee.following.observation import POSSIBLE, SURE, Observation, around, grouped
from referee.following.tracking.appearance import Look
from referee.games.maze.paths import CELLS, INDEX, UNREAD
from referee.games.maze.rules import NESTS, PAWNS, Maze
from referee.history import GameHistory
from referee.pieces import Cell, Piece, Standing, Tile
from referee.rules import DISTURBED

# Pawns look like their number, and the rest like these.
WALL = "wall"
WHITE = "white"  # with other strokes than a wall's: a pawn on its back, or the glare of one
ODD = "odd"  # not the tile that lay there: another, or a pawn on its face
SECOND_WALL = "second wall"
WAY_OUT = "way out"  # an exit, on which a pawn that is out may stay until it is cleared away
STANDING = range(1, PAWNS + 1)
FAINT_PAWN = 0.3
LIKELIER_A_WALL = 4  # than a fallen pawn, whatever strokes a white tile seems to have


class MapLooks:
    def __init__(self, history: GameHistory, sight: Observation) -> None:
        self.history, self.sight, self._said = history, sight, cast(Maze, history.position)

    def odds(self) -> dict[Cell, Mapping[Look, float]]:
        found: dict[Cell, Mapping[Look, float]] = {}
        for cell in CELLS:
            if (odds := self.sight.now.get(cell)) is not None:
                flat = cell in self.history.loose and cell not in self._said.walls
                looks = grouped(odds, _bare_or_pawn if flat else _look)
                if cell in self._said.walls and WHITE in looks:  # its strokes no longer matter
                    looks[WALL] = looks.get(WALL, 0.0) + looks.pop(WHITE)
                if WALL in looks and WHITE in looks:
                    white, weight = looks[WALL] + looks[WHITE], LIKELIER_A_WALL * looks[WALL]
                    looks[WALL] = white * weight / (weight + looks[WHITE])
                    looks[WHITE] = white - looks[WALL]
                if None in looks and self._is_odd(cell):
                    looks[ODD] = looks.pop(None)
                found[cell] = {SECOND_WALL: 1.0} if self._is_second_wall(cell) else looks
        return found

    def _is_odd(self, cell: Cell) -> bool:
        known, sight = self._said.counts[INDEX[cell]], self.sight
        if known == UNREAD or cell in self._said.walls or not self.history.steps:
            return False
        foul = self.history.foul
        disputed = foul and foul.foul.rule == DISTURBED and cell == self.history.at_fault
        if cell not in sight.changed and not disputed:
            return False
        now, was = sight.now.top(cell), sight.before and sight.before.top(cell)
        if now is None:
            return (sight.now.get(cell) or {})[None] >= SURE
        if (shown := sure_count(sight.now.get(cell))) in (None, known):
            return False
        if cell in self._said.owners:  # a pawn that stands on a new tile has not fallen on this one
            landed = sight.now.holding(Standing, 1 - FAINT_PAWN) & sight.changed
            # A tile beside a stack is first read in its shadow, and may be a stroke out.
            misread = cell in NESTS and shown in (known - 1, known + 1) and sight.arms_over(cell)
            return landed <= self._said.owners.keys() and shown in PAWN_STROKES and not misread
        if disputed:
            return True
        # One stroke more or fewer, and nothing else, is how a misreading looks.
        turned = isinstance(was, Tile) and isinstance(now, Tile) and len(was.strokes ^ now.strokes)
        return turned > 1 and sure_count(sight.earlier(cell)) == known

    def _is_second_wall(self, cell: Cell) -> bool:
        """A straight wall cannot be turned into a bent one."""
        if cell not in self._said.walls or cell not in self.sight.changed:
            return False
        views = (self.sight.earlier(cell) or {}, self.sight.now.get(cell) or {})
        sure = (piece for odds in views for piece, chance in odds.items() if chance >= SURE)
        walls = [piece.strokes for piece in sure if isinstance(piece, Tile) and is_wall(piece)]
        reshaped = len(walls) == len(views) and walls[0] not in map(walls[1].turned, range(4))
        return reshaped and not self.by_a_pawn(cell)

    def by_a_pawn(self, cell: Cell) -> bool:
        """There a tile can look changed and read wrong, and be neither."""
        return any(self.sight.now.chance(other, Standing) > POSSIBLE for other in around(cell))


def _look(piece: Piece | None) -> Look:
    if is_white(piece):
        return WALL if is_wall(piece) else WHITE
    return _bare_or_pawn(piece)


def _bare_or_pawn(piece: Piece | None) -> Look:
    return min(piece.count, PAWNS) if isinstance(piece, Standing) else None
