"""Hints for Roots. Hands are hidden, so they say where each kind of tile would fit."""

from __future__ import annotations

from referee.games.roots.rules import Lay, Roots
from referee.opponent.interface import Advice
from referee.pieces import Sides

_BY_COUNT = ("joker", "one", "bent", "three", "four")


def kind_of(face: Sides) -> str:
    """Faces of one kind are the same tile, turned."""
    return "straight" if len(face) == 2 and face.turned(2) == face else _BY_COUNT[len(face)]


def fits(position: Roots) -> dict[str, list[Advice]]:
    """Every kind of the mover's parity, even one that fits nowhere; and the Joker where it fits."""
    odd = position.plays_odd(position.to_move)
    kinds = ("one", "three") if odd else ("bent", "straight", "four")
    found: dict[str, list[Advice]] = {kind: [] for kind in kinds}
    for move in position.legal_moves():
        if isinstance(move, Lay):
            found.setdefault(kind_of(move.strokes), []).append(
                Advice(str(move), move.deed, (move.cell,))
            )
    return found
