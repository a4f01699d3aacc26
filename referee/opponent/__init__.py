"""The referee as opponent and adviser. A game with no entry here is only refereed."""

from __future__ import annotations

from referee.opponent import roots
from referee.opponent.interface import Advice, Adviser, TurningPoint, Unsure
from referee.opponent.maze import player, review
from referee.verdicts import Level

__all__ = ["ADVISERS", "Advice", "Level", "TurningPoint", "Unsure", "adviser_for"]

ADVISERS: dict[str, Adviser] = {
    "maze": Adviser(choose=player.choose, review=review.review),
    "roots": Adviser(fits=roots.fits),
}


def adviser_for(game: str) -> Adviser:
    return ADVISERS.get(game, Adviser())
