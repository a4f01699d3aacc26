"""How a game's cells lie on the camera's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from referee.pieces import Cell

QUARTER_TURN = 90.0  # degrees


@dataclass(frozen=True)
class Placement:
    """Turn a game's cell clockwise about `a1`, then shift it, to get the camera's cell."""

    turns: int = 0
    columns: int = 0
    rows: int = 0

    @classmethod
    def joining(cls, cell: Cell, camera_cell: Cell, turns: int = 0) -> Placement:
        turned = cell.turned(turns)
        return cls(turns % 4, camera_cell.column - turned.column, camera_cell.row - turned.row)

    def to_camera(self, cell: Cell) -> Cell:
        return cell.turned(self.turns).shifted(self.columns, self.rows)

    @lru_cache(maxsize=1024)  # noqa: B019 - for every cell of every board
    def to_game(self, camera_cell: Cell) -> Cell:
        return camera_cell.shifted(-self.columns, -self.rows).turned(-self.turns)

    def all_to_game(self, camera_cells: Iterable[Cell]) -> frozenset[Cell]:
        return frozenset(map(self.to_game, camera_cells))

    def bearing(self, in_picture: float, north: float) -> float:
        """A bearing in the picture, as degrees clockwise from the game's own north."""
        return (in_picture - north - QUARTER_TURN * self.turns) % 360
