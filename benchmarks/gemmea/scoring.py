"""Compares a log of Gemmea with what was really played."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from benchmarks.gemmea.filming import Due
from benchmarks.scoring import JUDGED, Score, matched
from referee.events import Event, from_event
from referee.games.gemmea.rules import Gemmea
from referee.rules import Setup
from referee.verdicts import Fouled, Moved, Verdict


def score(events: Sequence[Event], due: Sequence[Due]) -> Score:
    """Every correction and notice counts as extra too: no game here gives cause for one."""
    judged = [event for event in events if event["type"] in (*JUDGED, "corrected")]
    got, wanted = _gists(map(from_event, judged)), _gists(each.verdict for each in due)
    found = matched(judged, got, due, wanted)
    notices = (event for event in events if event["type"] in ("notice", "sight"))
    return replace(found, extra=(*found.extra, *notices))


def _gists(verdicts: Iterable[Verdict | None]) -> list[Hashable]:
    """A move is its player, token, tiles and outcome: pushing one's own cart has two spellings."""
    position, gists = Gemmea.opening(Setup("gemmea")), list[Hashable]()
    for verdict in verdicts:
        if isinstance(verdict, Moved) and position.can_force(turn := position.parse(verdict.move)):
            position, tiles = position.play_unchecked(turn), turn.trip.tiles if turn.trip else ()
            outcome = position.tokens, frozenset(position.carts.items())
            gists.append((verdict.player, frozenset(tiles), outcome))
        elif isinstance(verdict, Fouled):
            gists.append((verdict.move, verdict.foul.rule, verdict.foul.reason))
        else:
            gists.append(repr(verdict))
    return gists
