"""The board as one listener faces it."""

from dataclasses import dataclass

from referee.pieces import Cell, Extent, Sides


@dataclass(frozen=True)
class Viewpoint:
    seat: Sides
    """The side of the board at which the listener sits."""
    board: Extent
    """What is counted in, from its corner at the listener's near left."""

    @property
    def turns(self) -> int:
        return next(turns for turns in range(4) if self.seat.turned(turns) == Sides.S)

    @property
    def uses_labels(self) -> bool:
        """From any other seat, letters and compass points would contradict the screens' labels."""
        return self.seat == Sides.S

    def cell(self, cell: Cell) -> Cell:
        if self.uses_labels:
            return cell
        corner, columns, rows = self.board.corner, self.board.columns, self.board.rows
        cell = cell.shifted(-corner.column, -corner.row)
        for _ in range(self.turns):
            cell, columns, rows = Cell(cell.row, columns - 1 - cell.column), rows, columns
        return cell

    def cells(self, cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple(map(self.cell, cells))

    def sides(self, sides: Sides) -> Sides:
        return sides.turned(self.turns)


AS_LOGGED = Viewpoint(Sides.S, Extent(Cell(0, 0), 0, 0))
