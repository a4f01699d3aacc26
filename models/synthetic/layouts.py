"""Random arrangements of pieces that look like a game, with no regard for its rules."""

from models.synthetic.paint import Rng, pick
from models.synthetic.stage import random_tile
from referee.pieces import Cell, Colour, Extent, Piece, Standing

Stacks = dict[Cell, list[Piece]]
"""What is in each cell, from the bottom up."""
MAZE_SIZE = 7


def clump(rng: Rng, columns: int, rows: int, count: int, blanks: float = 0.1) -> Stacks:
    """Tiles that grow side by side from one cell, around some holes."""
    field = Extent(Cell(0, 0), columns, rows)
    stacks: Stacks = {}
    frontier = [pick(rng, list(field))]
    holes = {cell for cell in field if rng.random() < 0.17} - set(frontier)
    while len(stacks) < count and frontier:
        cell = frontier.pop(int(rng.integers(len(frontier))))
        if cell not in stacks and cell not in holes:
            stacks[cell] = [random_tile(rng, blanks=blanks)]
            frontier += [beside for _, beside in cell.neighbours() if beside in field]
    return stacks


def maze(rng: Rng, pawns: int) -> Stacks:
    """A black map with walls and pawns, and now and then a piece where it may not be."""
    cells = list(Extent(Cell(0, 0), MAZE_SIZE, MAZE_SIZE))
    stacks: Stacks = {cell: [random_tile(rng, Colour.BLACK, 0.04)] for cell in cells}
    for index in rng.permutation(len(cells))[: rng.integers(11)]:
        stacks[cells[index]].append(random_tile(rng, Colour.WHITE, 0.04))
    corners = [Cell(MAZE_SIZE - 1, 0), Cell(0, MAZE_SIZE - 1)]
    for cell in corners:
        if count := int(rng.integers(4)):
            stacks[cell][1:] = [Standing(count)]
    for cell in (pick(rng, cells) for _ in range(pawns)):
        on_wall = len(stacks[cell]) > 1
        if not isinstance(stacks[cell][-1], Standing) and (not on_wall or rng.random() < 0.5):
            stacks[cell].append(Standing(pick(rng, [*[1] * 9, 2, 2, 3])))
    return stacks
