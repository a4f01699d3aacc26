"""How a game's cells lie on the camera's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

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

    def to_game(self, camera_cell: Cell) -> Cell:
        cell = Cell(camera_cell.column - self.columns, camera_cell.row - self.rows)
        return cell.turned(-self.turns) if self.turns else cell

    def all_to_game(self, camera_cells: Iterable[Cell]) -> frozenset[Cell]:
        return frozenset(map(self.to_game, camera_cells))

    def bearing(self, in_picture: float, north: float) -> float:
        """A bearing in the picture, as degrees clockwise from the game's own north."""
        return (in_picture - north - QUARTER_TURN * self.turns) % 360
