"""Whether the foul in the leading history is sure enough to be called."""

import math
from dataclasses import replace

from referee.following.findings import PATIENCE, Finding, FoulSeen, Revised, cannot_see
from referee.following.observation import SURE
from referee.following.tracking.appearance import Offence
from referee.following.tracking.ranking import DECISIVE, ENOUGH, MOST_MISSING, RankedHistories
from referee.pieces import Cell, Tile
from referee.verdicts import WRONG_PLACE

BEYOND_DOUBT = math.log(SURE / (1 - SURE))  # a difference of cost
OUT_OF_TURN = "turn"


def accusation(ranking: RankedHistories) -> Finding | None:
    if excuse := _excuse(ranking):
        return excuse
    best, chosen = ranking.best, ranking.history.chosen
    if (offence := best.offence) is None:
        return None
    if counted := ranking.counted(best):
        return Revised(counted)
    cell, foul = offence.shown_on, offence.foul
    unclear = _unclear_elsewhere(ranking, offence) if _shows(ranking, offence) else {cell}
    if unclear and not ranking.is_called(best):
        return cannot_see(unclear)
    # A piece that is nowhere to be seen may only be in the hand, on its way.
    in_hand = foul.rule == WRONG_PLACE and offence.changes[cell] is None
    if chosen and offence.move:
        foul = replace(foul, rule=WRONG_PLACE, cells=foul.cells[:2], reason="", number=None)
    offer = None if chosen else offence.offer
    return FoulSeen(offence.text, foul, best.offender, PATIENCE * in_hand, offer)


def _excuse(ranking: RankedHistories) -> Revised | None:
    first = ranking.ranked[0]
    if not first.offence and any(t.shown_on in first.misfits for t in ranking.new_turns(first)):
        # A move that does not show may only be standing in for one that has an excuse.
        first = next((h for h in ranking.close_to(first, DECISIVE) if h.offence), first)
    new = first.record == ranking.said and not ranking.is_called(first)
    return ranking.game.excuse(first.offence) if new and first.offence else None


def _shows(ranking: RankedHistories, offence: Offence) -> bool:
    best, evidence, cell = ranking.best, ranking.evidence, offence.shown_on
    # A cell that might hold any tile is not bare.
    half_gone = offence.changes[cell] is None and not evidence.is_sure(cell)
    misread = all(h.misfits.get(cell, 0.0) >= ENOUGH for h in ranking.fouls_like(best))
    if cell in evidence.covered or best.unarmed or half_gone or misread:
        return False
    # To have moved out of turn is a foul wherever the piece came down. Nor need it show for
    # sure where it is, if it has surely left and no innocent history has a place for it.
    placed = not any(h.is_innocent for h in ranking.close_to(best, BEYOND_DOUBT))
    anywhere = offence.foul.rule == OUT_OF_TURN or (placed and not ranking.is_illegible(cell))
    left = offence.changes.keys() - best.table.keys() if anywhere else set()
    before = ranking.game.table(best.position)
    telling = {cell, *left} - evidence.covered
    return any(evidence.chance(each, before.get(each)) <= 1 - SURE for each in telling)


def _unclear_elsewhere(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """With so much amiss, the referee's whole view of the board may be wrong."""
    table, by_turns = ranking.best.table, offence.foul.rule in ranking.game.rests_on_turns
    if len(ranking.misfits) > MOST_MISSING:
        return ranking.misfits
    # One that has lost sight of pieces may have lost count of the turns.
    never_shown = ranking.game.table(ranking.history.opening).keys()
    lost = ranking.astray | ranking.misfits.intersection(table) - never_shown
    astray = lost if by_turns else ranking.astray - ranking.misread_of_old
    if len(astray := astray - offence.changes.keys()) + by_turns > 1:
        return astray
    guessed = set(filter(ranking.is_illegible, ranking.game.sight.now.holding(Tile) & table.keys()))
    # A piece that is plainly in the wrong place is so whatever the faces of the others are.
    apart = ranking.evidence.is_sure(offence.shown_on) and guessed.isdisjoint(offence.foul.cells)
    return guessed if len(guessed) > 1 and (by_turns or not apart) else set()
