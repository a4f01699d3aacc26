"""Random photographs with their truth, and how a reading of one differs from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.synthetic.layouts import Stacks, clump, maze
from models.synthetic.paint import Array, Rng
from models.synthetic.rooms import Room
from referee.pieces import Cell, Piece, Standing
from vision.still import Still

LAYOUTS = ((5, 5), (7, 7), (10, 7))
"""Roots, Maze, and the large map."""
HIDDEN_SHARE = 0.3
"""A tile is not scored if the top of a pawn leans this far over it, in cells."""


@dataclass(frozen=True)
class Marked:
    right: int
    wrong: int
    unknown: int
    chances: tuple[tuple[float, bool], ...]
    """For each cell read as a tile or in doubt: its confidence, and whether the guess was right."""


def random_stacks(rng: Rng, columns: int, rows: int) -> Stacks:
    if (columns, rows) == LAYOUTS[1]:
        return maze(rng, pawns=3)
    return clump(rng, columns, rows, int(rng.uniform(0.25, 0.75) * columns * rows))


def loose_spots(rng: Rng, columns: int, rows: int) -> list[Array]:
    return [
        np.array([x, rng.uniform(0, rows)])
        for x in (-rng.uniform(2.4, 3.4), columns + rng.uniform(1.4, 2.4))
    ]


def hidden_by_pawns(room: Room, stacks: Stacks) -> set[Cell]:
    eye, hidden = room.stage.view.eye, set()
    for cell, stack in stacks.items():
        if isinstance(stack[-1], Standing):
            lean = (np.array(cell) - eye[:2]) / (eye[2] - 1)
            reach = np.sign(lean) * (np.abs(lean) > HIDDEN_SHARE)
            right, up = (int(step) for step in reach)
            hidden |= {cell.shifted(right, 0), cell.shifted(0, up), cell.shifted(right, up)}
    return {
        cell for cell in hidden if cell in stacks and not isinstance(stacks[cell][-1], Standing)
    }


def mark(still: Still, room: Room, stacks: Stacks) -> Marked:
    """Cells are matched by where they lie in the picture, so a misplaced grid counts as wrong."""
    truth, hidden = (
        {cell: _plain(stack[-1]) for cell, stack in stacks.items()},
        hidden_by_pawns(room, stacks),
    )
    guesses = dict(still.board.pieces) | {
        c: max(odds, key=odds.__getitem__) for c, odds in still.board.doubts.items()
    }
    named, turns = _table_cells(still, room)
    read = {
        named[cell]: (
            _plain(piece and piece.turned(turns)),
            still.confidence[cell],
            cell in still.board.doubts,
        )
        for cell, piece in guesses.items()
    }
    covered = {named[cell] for cell in still.board.covered}
    outcomes: Counter[str] = Counter()
    chances = []
    for cell in (truth.keys() | read.keys()) - hidden:
        guess, confidence, doubted = read.get(cell, (None, 1.0, cell in covered))
        if cell in read:
            chances.append((confidence, guess == truth.get(cell)))
        outcomes["unknown" if doubted else "right" if guess == truth.get(cell) else "wrong"] += 1
    return Marked(outcomes["right"], outcomes["wrong"], outcomes["unknown"], tuple(chances))


def _plain(piece: Piece | None) -> Piece | None:
    return Standing() if isinstance(piece, Standing) else piece


def _table_cells(still: Still, room: Room) -> tuple[Mapping[Cell, Cell], int]:
    """The table's own name for each cell that was read, and the quarter turns between the two."""
    if still.grid is None or not still.confidence:
        return {}, 0
    to_table = np.linalg.inv(room.stage.view.plane(room.stage.design.thickness * 0.7))
    cells = list(still.confidence)
    seen = (
        still.grid.to_picture([*cells, cells[0].shifted(0, 1)]) @ to_table[:, :2].T + to_table[:, 2]
    )
    places = seen[:, :2] / seen[:, 2:]
    east, north = places[-1] - places[0]
    names = [Cell(*place) for place in np.rint(places[:-1]).astype(int).tolist()]
    return dict(zip(cells, names, strict=True)), round(np.arctan2(east, north) / (np.pi / 2))
