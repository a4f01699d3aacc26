"""What the tiles on a Maze table are, by the look of them."""

from __future__ import annotations

from referee.following.observation import SURE, grouped
from referee.pieces import Colour, Odds, Piece, Tile

WALL_STROKES = 2
PAWN_STROKES = (1, 4)


def is_white(piece: Piece | None) -> bool:
    return isinstance(piece, Tile) and piece.colour == Colour.WHITE


def is_wall(piece: Piece | None) -> bool:
    return isinstance(piece, Tile) and is_white(piece) and len(piece.strokes) == WALL_STROKES


def lies_flat(piece: Piece | None) -> bool:
    """Whether it could be a pawn on its back."""
    return isinstance(piece, Tile) and is_white(piece) and len(piece.strokes) in PAWN_STROKES


def counts_of(odds: Odds | None) -> dict[int, float]:
    """The odds of a black tile with each number of strokes."""
    return {n: chance for n, chance in grouped(odds or {}, _count).items() if n is not None}


def _count(piece: Piece | None) -> int | None:
    return (
        piece.strokes.value.bit_count() if isinstance(piece, Tile) and not is_white(piece) else None
    )


def sure_count(odds: Odds | None) -> int | None:
    return next((count for count, chance in counts_of(odds).items() if chance >= SURE), None)
