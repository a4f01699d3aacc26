"""What the tiles on a Maze table are, by the look of them."""

from __future__ import annotations

from referee.following.observation import POSSIBLE, SURE, grouped, likeliest
from referee.pieces import Colour, Odds, Piece, Standing, Tile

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


def is_bare(odds: Odds | None) -> bool:
    """Whether it is likely to be a tile of the map, whatever its strokes."""
    return sum(counts_of(odds).values()) > 0.5


def counts_if_bare(odds: Odds | None) -> dict[int, float]:
    """The same, for a cell on which the game has nothing: there any tile is the map's."""
    odds = odds or {}
    tiles = {piece: chance for piece, chance in odds.items() if isinstance(piece, Tile)}
    if (total := sum(tiles.values())) <= POSSIBLE:
        return {}
    counts = grouped({tile: chance / total for tile, chance in tiles.items()}, _strokes)
    if not (likely := likeliest(counts)):  # A map has no blanks, so that tells nothing.
        return {}
    # What looks a little like a pawn has one leaning over it, which may hide a stroke.
    if sum(chance for piece, chance in odds.items() if isinstance(piece, Standing)) > POSSIBLE:
        counts[likely + 1] = max(counts.get(likely + 1, 0.0), POSSIBLE)
    return counts


def _strokes(piece: Piece | None) -> int:
    return len(piece.strokes) if isinstance(piece, Tile) else 0


def _count(piece: Piece | None) -> int | None:
    return (
        piece.strokes.value.bit_count() if isinstance(piece, Tile) and not is_white(piece) else None
    )


def sure_count(odds: Odds | None) -> int | None:
    return next((count for count, chance in counts_of(odds).items() if chance >= SURE), None)
