"""A solo game, in which one player also makes the moves that the referee chooses."""

from __future__ import annotations

from dataclasses import replace

from referee.following.findings import PATIENCE, Finding, FoulSeen, Plays, Unexplained
from referee.history import GameHistory
from referee.rules import Foul
from referee.verdicts import WRONG_PLACE


def as_chosen(ledger: GameHistory, finding: Finding) -> Finding:
    """While the referee's move is awaited, any other is in the wrong place, legal or not."""
    if (chosen := ledger.chosen) is None:
        return finding
    if isinstance(finding, FoulSeen) and finding.foul.rule != "disturbed":
        return replace(finding, foul=Foul(WRONG_PLACE, finding.foul.cells[:2]), offer=None)
    if not isinstance(finding, Plays) or str(finding.plays[0].move) == chosen.move:
        return finding
    seen = [play for play in finding.plays if play.move.deed.cells]
    if not seen or (ledger.foul and len(seen) > 1):
        return Unexplained(frozenset(cell for play in seen for cell in play.move.deed.cells))
    cells = seen[0].move.deed.cells
    # A piece that is nowhere to be seen may only be in the hand, on its way.
    in_hand = cells == chosen.deed.cells[:1]
    wait = max(finding.wait, PATIENCE * in_hand)
    return FoulSeen(str(seen[0].move), Foul(WRONG_PLACE, cells[::-1]), seen[0].bearing, wait=wait)
