"""A sleeve sweeps pieces off the table, and the players put them back in any order."""

from __future__ import annotations

from typing import Any

from referee.following.findings import Upset
from referee.following.observation import likeliest
from referee.following.tracking.appearance import Appearance
from referee.following.tracking.evidence import BARE
from referee.following.tracking.leaders import Leaders
from referee.pieces import Cell, Standing

GONE = 0.6  # the chance that a cell is bare


def swept_off(leaders: Leaders) -> Upset | None:
    """Several pieces went at once, and were neither moved nor taken back."""
    game, best = leaders.game, leaders.best
    # One that hardly showed before has not been seen to go.
    if len(gone := _missing(game) & game.sight.changed & leaders.evidence.renewed) < 2:
        return None
    told, likely = (game.table(each.position) for each in (game.history, best))
    unaccounted = [cell for cell in gone if likely.get(cell) == told[cell]]
    several = len(unaccounted) > 1 or (unaccounted and best.lifts(leaders.said))
    # A pawn that is swept off does not land on its feet.
    stands = _strangers(game) & game.sight.now.holding(Standing)
    return Upset(gone) if several and not stands else None


def being_put_back(game: Appearance[Any]) -> Upset | None:
    """Nothing is a move or a foul, until a reach does nothing but bring another piece."""
    sight, awaited = game.sight, set(game.history.must_match)
    if not (missing := _missing(game) & awaited):
        return None
    handled = awaited & sight.changed - sight.now.covered - missing
    back = {c for c in handled if not sight.before or sight.before.top(c) != sight.now.top(c)}
    table, odds = game.table(game.history.position), game.odds()
    amiss = frozenset(cell for cell in back if likeliest(odds.get(cell, BARE)) != table.get(cell))
    return Upset(missing, amiss) if back - amiss or not _strangers(game) else None


def _missing(game: Appearance[Any]) -> frozenset[Cell]:
    table, odds = game.table(game.history.position), game.odds()
    pieces = (c for c in table.keys() - game.sight.now.covered if game.is_a_piece(table[c]))
    return frozenset(cell for cell in pieces if odds.get(cell, BARE).get(None, 0.0) >= GONE)


def _strangers(game: Appearance[Any]) -> set[Cell]:
    """Where a piece has come, and the game has none."""
    table, odds = game.table(game.history.position), game.odds()
    elsewhere = game.sight.changed & odds.keys() - table.keys()
    return {cell for cell in elsewhere if likeliest(odds[cell]) is not None}
