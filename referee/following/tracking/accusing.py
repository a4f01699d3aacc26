"""Whether the foul in the leading history is sure enough to be called."""

import math
from dataclasses import replace

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    Finding,
    FoulSeen,
    Play,
    Plays,
    Revised,
    cannot_see,
)
from referee.following.observation import SURE, beside
from referee.following.tracking.appearance import Offence
from referee.following.tracking.ranking import (
    AGREEING,
    DECISIVE,
    ENOUGH,
    LEGIBLE,
    MOST_MISSING,
    RankedHistories,
    weight_of,
)
from referee.pieces import Cell, Tile
from referee.verdicts import WRONG_PLACE, Moved

BEYOND_DOUBT = math.log(SURE / (1 - SURE))  # a difference of cost
FLECK = 1.5  # the most that a tile costs which may well be bare table, or the map in glare
TOSS_UP = 0.7  # the most that a reading costs which is nearly as likely as the best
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
    if offence.move and _was_overruled(ranking, offence):
        return Plays((Play(offence.move, False, best.offender, forced=True),), afresh=True)
    # A piece that is nowhere to be seen may only be in the hand, on its way.
    in_hand = foul.rule == WRONG_PLACE and offence.changes[cell] is None
    if chosen and offence.move:
        foul = replace(foul, rule=WRONG_PLACE, cells=foul.cells[:2], reason="", number=None)
    wait = max(PATIENCE * in_hand, _for_further_looks(ranking, offence))
    offer = None if chosen else offence.offer
    return FoulSeen(offence.text, foul, best.offender, wait, offer)


def _excuse(ranking: RankedHistories) -> Revised | None:
    first = ranking.ranked[0]
    if not first.offence and any(t.shown_on in first.misfits for t in ranking.new_turns(first)):
        # A move that does not show may only be standing in for one that has an excuse.
        first = next((h for h in ranking.close_to(first, DECISIVE) if h.offence), first)
    new = first.record == ranking.said and not ranking.is_called(first)
    return ranking.game.excuse(first.offence) if new and first.offence else None


def _was_overruled(ranking: RankedHistories, offence: Offence) -> bool:
    """A call that the players overruled is not made again of that piece, or from that tile."""
    best, starts = ranking.best, offence.changes.keys() - {offence.shown_on}
    if ranking.rests_on_turns(offence) or ranking.is_called(best) or best.record != ranking.said:
        return False
    ignored = (
        step.before.foul(step.before.move(step.cause.move))
        for step in ranking.history.steps
        if isinstance(step.cause, Moved) and step.cause.forced and starts.intersection(step.cells)
    )
    same_rule = any(foul and foul.rule == offence.foul.rule for foul in ignored)
    return same_rule and best.position.can_force(offence.move)


def _shows(ranking: RankedHistories, offence: Offence) -> bool:
    best, evidence, cell = ranking.best, ranking.evidence, offence.shown_on
    # A cell that might hold any tile is not bare.
    half_gone = offence.changes[cell] is None and not evidence.is_sure(cell)
    misread = all(h.misfits.get(cell, 0.0) >= ENOUGH for h in ranking.fouls_like(best))
    # A piece that was missing already has not been seen to leave.
    seen_to_leave = {cell, best.in_hand, *evidence.read, *evidence.touchable}
    unlifted = offence.move and offence.changes.keys() - seen_to_leave
    # Nor has one been seen to come onto a stack that was counted so high already.
    before = ranking.game.table(best.position)
    unlanded = offence.move and cell in before.keys() - evidence.renewed
    # A count alone proves nothing, unless both cells look handled.
    stacked = offence.move and ranking.game.is_upright(before.get(cell))
    unlanded = unlanded or (stacked and not offence.changes.keys() <= evidence.touchable)
    if cell in evidence.covered or best.unarmed or half_gone or misread or unlifted or unlanded:
        return False
    if cell not in evidence.touchable | evidence.baseline.handled | ranking.game.sight.changed:
        return False  # It reads otherwise, but nobody has touched it.
    if ranking.game.chance_of(best.position, offence) < SURE:
        return False
    # To have moved out of turn is a foul wherever the piece came down. Nor need it show for
    # sure where it is, if it has surely left and no innocent history has a place for it.
    placed = not any(h.is_innocent for h in ranking.close_to(best, BEYOND_DOUBT))
    placed = placed and not ranking.is_illegible(cell)
    if placed and len(offence.changes.keys() & evidence.changed) > 1:
        return True  # A stack shows that it has lost a piece only by looking changed.
    anywhere = placed or offence.foul.rule == OUT_OF_TURN
    left = offence.changes.keys() - best.table.keys() if anywhere else set()
    telling = {cell, *left} - evidence.covered
    return any(evidence.chance(each, before.get(each)) <= 1 - SURE for each in telling)


def _for_further_looks(ranking: RankedHistories, offence: Offence) -> float:
    if all(map(ranking.evidence.is_sure, offence.foul.cells)):
        return 0.0
    rivals = (h.offence for h in ranking.close_to(ranking.best, DECISIVE) if h.offence)
    return HESITATION * any(other.text != offence.text for other in rivals)


def _unclear_elsewhere(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """A foul is no surer than the position in which it is judged."""
    if len(ranking.misfits) > MOST_MISSING:
        return ranking.misfits
    signs = (_put_back, _left_out, _lost_sight_of, _half_seen_move, _hidden_move)
    found = (sign(ranking, offence) for sign in (*signs, _guessed_faces, _many_excuses))
    doubts = ranking.game.hangs_on(ranking.best.position, offence) - ranking.evidence.changed
    return _still_astray(ranking) or doubts or next(filter(None, found), set())


def _still_astray(ranking: RankedHistories) -> set[Cell]:
    """A referee that has just been wrong is not right again until the table matches its game."""
    lately, misfits = ranking.was_wrong_within(AGREEING), ranking.best.misfits
    return set(misfits) if lately and sum(misfits.values()) > TOSS_UP else set()


def _put_back(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """Moves that seemed to be taken back may have been swept off, and return in any order."""
    lifted = (move for _, move in ranking.best.taken_back)
    return {offence.shown_on} if offence.text in lifted else set()


def _left_out(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """Tiles for which the game has no place may be moves that were overlooked."""
    table, seen = ranking.best.table, ranking.game.sight.now.holding(Tile, LEGIBLE)
    unlike = (cell for cell, cost in ranking.best.misfits.items() if cost > FLECK)
    tiles = seen.intersection(unlike, ranking.evidence.read) - table.keys()
    if ranking.rests_on_turns(offence) or 2 * len(tiles) >= len(table):
        return tiles
    return tiles.intersection(beside(offence.shown_on))


def _moves_anothers(ranking: RankedHistories, offence: Offence) -> bool:
    """The piece is not on turn, but the arm is."""
    best = ranking.best
    on_turn = best.seats.owner(best.offender) == best.position.to_move
    return on_turn and offence.foul.rule == OUT_OF_TURN


def _lost_sight_of(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """One such piece is enough to have lost count of the turns."""
    by_turns = ranking.rests_on_turns(offence)
    never_shown = ranking.game.table(ranking.history.opening).keys()
    lost = ranking.astray | ranking.misfits.intersection(ranking.best.table) - never_shown
    lost -= never_shown - ranking.game.sight.changed
    if _moves_anothers(ranking, offence):
        lost &= ranking.best.table.keys()
    amiss = lost if by_turns else ranking.astray - ranking.misread_of_old
    astray = amiss - offence.changes.keys()
    return astray if len(astray) + by_turns > 1 else set()


def _half_seen_move(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """The next player has gone on, after a stir or a reach that may have been a turn."""
    best = ranking.best
    if offence.foul.rule == OUT_OF_TURN:
        stirred = ranking.game.sight.changed - ranking.evidence.changed
        return set() if _moves_anothers(ranking, offence) else set(stirred)
    by_another = best.seats.is_anothers(best.offender, best.position.to_move)
    if not (offence.move and by_another):
        return set()
    if best.idled:
        return {offence.shown_on}
    # Under a hand, the last move may have been taken back.
    last = {cell for turn in best.turns[-1:] for cell in turn.cells}
    return last & ranking.evidence.hiding if ranking.rests_on_turns(offence) else set()


def _hidden_move(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """A move under a hand would make this another foul, or none."""
    close = ranking.close_to(ranking.best, DECISIVE)
    rivals = (h for h in close if not (h.offence and h.offence.foul.rule == offence.foul.rule))
    moves = (t for h in rivals for t in ranking.new_turns(h) if t.bearing is not None)
    return {turn.cells[-1] for turn in moves if turn.shown_on in ranking.evidence.covered}


def _many_excuses(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    """Each other face that an earlier tile may have is a slight excuse, and they add up."""
    best, rivals = ranking.best, [h for h in ranking.ranked if h.is_innocent and ranking.rereads(h)]
    cells = {cell for rival in rivals for cell in rival.misfits.keys() - best.misfits.keys()}
    return cells if weight_of(rivals, best) > weight_of(ranking.fouls_like(best), best) else set()


def _guessed_faces(ranking: RankedHistories, offence: Offence) -> set[Cell]:
    tiles = ranking.game.sight.now.holding(Tile) & ranking.best.table.keys()
    if disputed := tiles.intersection(ranking.other_pieces, offence.foul.cells[1:]):
        return disputed
    guessed = set(filter(ranking.is_illegible, tiles if ranking.game.has_faces else ()))
    # A piece that is plainly in the wrong place is so whatever the faces of the others are.
    apart = ranking.evidence.is_sure(offence.shown_on) and guessed.isdisjoint(offence.foul.cells)
    return guessed if len(guessed) > 1 and (ranking.rests_on_turns(offence) or not apart) else set()
