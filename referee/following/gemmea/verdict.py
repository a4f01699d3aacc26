"""What to make of a settled view of Gemmea, in which a turn takes several touches."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import cast

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    Agrees,
    Finding,
    FoulSeen,
    Gone,
    Lifted,
    Play,
    Plays,
    Unclear,
    Unexplained,
)
from referee.following.gemmea.differences import Differences
from referee.following.gemmea.search import GemmeaSearch, Opening, TurnOutcome, openings, token_turn
from referee.following.observation import Observation, beside
from referee.games.gemmea.board import CARTS
from referee.games.gemmea.moves import Trip, Turn, parse_turn
from referee.games.gemmea.rules import Gemmea
from referee.history import GameHistory
from referee.pieces import Cell
from referee.rules import Foul, InvalidMoveError, News
from referee.verdicts import Moved

UNTIL_ENDED = math.inf
"""A token alone may be the start of a turn or the whole of it. Only the players can tell."""


class GemmeaComparison:
    def __init__(self, history: GameHistory, sight: Observation, looks: Differences) -> None:
        self.history, self.sight, self.looks = history, sight, looks
        self.position = cast(Gemmea, history.position)
        trips = (trip for move in reversed(history.moves) if (trip := _trip_in(move.move)))
        spent, cleared = next((trip.tiles for trip in trips), ()), looks.cleared(self.position)
        self.search = GemmeaSearch(looks, spent, cleared, second_try=history.foul is not None)

    def finding(self) -> Finding:
        position, looks = self.position, self.looks
        if position.result:
            gone = len(looks.differences(position)) >= CARTS or self._set_up_again()
            return self._lifted() or (Gone() if gone else Agrees())
        if lost := looks.lost_tokens(position):
            disturbed = FoulSeen(
                lost[0].name, Foul("disturbed", tuple(lost), "token"), wait=PATIENCE
            )
            return self._lifted() or self._put_away() or disturbed
        if looks.fits(position):
            return self._tokens_alone()
        if self._set_up_again() and len(looks.departures(position)) > 1:
            return self._lifted() or Gone()
        both = openings(position, looks)
        return (
            self._over_tiles_seen(both)
            or self._lifted()
            or self._standing_foul()
            or self._over_any_tiles(both)
            or self._put_away()
            or self._token_foul()
            or self._unexplained(both)
        )

    def _tokens_alone(self) -> Finding:
        history, new = self.history, self.looks.new_tokens(self.position)
        if not new:
            return Agrees()
        turn, cells = token_turn(new[0]), frozenset(token.cell for token in new)
        if any(parse_turn(move).token == turn.token for move in history.undone):
            return Unexplained(frozenset([new[0].cell]))
        if foul := self._token_foul():
            return foul
        if new[0].player != self.position.to_move:
            return Plays((Play(Turn(), inferred=True),), wait=HESITATION / 2)
        if len(new) == 1 and (history.foul or history.asked or history.awaiting):
            return Agrees(cells)
        return Plays((self._play(turn),), wait=HESITATION / 2 if len(new) > 1 else UNTIL_ENDED)

    def _token_foul(self) -> FoulSeen | None:
        for token in self.looks.new_tokens(self.position)[:1]:
            if foul := replace(self.position, to_move=token.player).foul(token_turn(token)):
                return FoulSeen(str(token_turn(token)), foul, self._bearing(token.cell), HESITATION)
        return None

    def _over_tiles_seen(self, both: tuple[Opening, ...]) -> Finding | None:
        outcomes = (outcome for each in both for outcome in self.search.over_tiles_seen(each))
        found = next(filter(self.search.explains, outcomes), None)
        return self._plays(found, wait=0.0) if found else None

    def _over_any_tiles(self, both: tuple[Opening, ...]) -> Finding | None:
        outcomes = (outcome for each in both for outcome in self.search.over_any_tiles(each))
        if found := next(filter(self.search.explains, outcomes), None):
            # Tiles may lie unread beside the cart, or this may be a pushed cart that went first.
            near = (other for cell in found.turn.deed.cells[:2] for other in beside(cell))
            unread = not self.sight.covered_this_turn.isdisjoint(near)
            wait = HESITATION if found.opening.earlier else HESITATION / 2
            return self._plays(found, wait=PATIENCE if unread or self._pushing(both) else wait)
        pair = next(filter(None, map(self.search.two_turns, both)), None)
        return pair and self._plays(*pair, wait=HESITATION)

    def _plays(self, *outcomes: TurnOutcome, wait: float) -> Finding:
        undone = {(trip.start, trip.end) for trip in map(_trip_in, self.history.undone) if trip}
        if (trip := outcomes[0].turn.trip) and (trip.start, trip.end) in undone:
            return Unexplained(frozenset([trip.end]))
        plays = [self._play(outcome.turn) for outcome in outcomes]
        if earlier := outcomes[0].opening.earlier:
            plays.insert(0, Play(earlier, inferred=earlier.token is None))
        return Plays(tuple(plays), wait=wait)

    def _play(self, turn: Turn) -> Play:
        return Play(turn, bearing=self._bearing(turn.deed.cells[0]))

    def _bearing(self, cell: Cell) -> float | None:
        return self.sight.bearing_at(cell)

    def _pushing(self, both: tuple[Opening, ...]) -> bool:
        return any(
            len(outcome.stops) > 1 and self.looks.on_the_way(self.position, outcome.after)
            for opening in both
            for outcome in self.search.over_tiles_seen(opening)
        )

    def _lifted(self) -> Lifted | None:
        step = next((step for step in reversed(self.history.steps) if step.cause.cells), None)
        if step is None or not isinstance(step.cause, Moved):
            return None
        before, looks = cast(Gemmea, step.before), self.looks
        if before.carts == self.position.carts:
            taken_back = bool(looks.lost_tokens(self.position))
        else:
            taken_back = looks.shows(self.position, before)
        is_as_before = looks.fits(before) and not looks.lost_tokens(before)
        return Lifted(HESITATION) if taken_back and is_as_before else None

    def _set_up_again(self) -> bool:
        opening, kit = cast(Gemmea, self.history.opening), self.looks.kit
        return kit.carts == opening.carts != self.position.carts and not kit.tokens

    def _put_away(self) -> Gone | None:
        kit, looks = self.looks.kit, self.looks
        bare = not (kit.carts or any(kit.home) or looks.hidden.intersection(self.position.carts))
        return Gone() if bare or self._set_up_again() else None

    def _standing_foul(self) -> FoulSeen | None:
        """Clearing the tiles does not make good a move that they did not allow."""
        called, seen = self.history.foul, self._trip_seen()
        trip = called and _trip_in(called.move)
        if called and trip and trip.tiles and replace(trip, tiles=()) == seen:
            return FoulSeen(called.move, called.foul)
        return None

    def _trip_seen(self) -> Trip | None:
        """What was done, if one cart was moved and at most one more was pushed."""
        carts, came = self.position.carts, self.looks.arrivals(self.position)
        gone = self.looks.departures(self.position)
        if sorted(carts[cell] for cell in gone) != sorted(player for _, player in came):
            return None
        ends = [cell for cell, _ in came]
        if len(gone) == 1:
            return Trip(gone[0], ends[0])
        if len(gone) == 2 and len(shared := set(gone).intersection(ends)) == 1:
            (start,), (end,), (push,) = set(gone) - shared, shared, set(ends) - shared
            return Trip(start, end, push)
        return None

    def _unexplained(self, both: tuple[Opening, ...]) -> Finding:
        position, looks = self.position, self.looks
        if any(map(self.search.may_be_hidden, both)):
            return Unclear(News("board-hidden", cells=tuple(sorted(looks.covered))))
        if len(gone := looks.departures(position)) > len(looks.arrivals(position)):
            kind = "board-hidden" if looks.covered else "cart-missing"
            return Unclear(News(kind, cells=tuple(sorted(looks.covered) or gone)))
        trip = self._trip_seen()
        laid = {opening.turn.token for opening in both} - {None}
        if trip and len(laid) >= len({token.cell for token in looks.new_tokens(position)}):
            opening = both[position.carts[trip.start] != position.to_move]
            turn = replace(opening.turn, trip=replace(trip, tiles=self.search.binding(trip.start)))
            if foul := opening.position.foul(turn):
                return FoulSeen(str(turn), foul, self._bearing(trip.start), self._wait(turn, both))
        return Unexplained(frozenset(looks.differences(position)))

    def _wait(self, turn: Turn, both: tuple[Opening, ...]) -> float:
        """A cart may be set down on its way, and a push takes two touches."""
        assert turn.trip
        boosts = {token.cell for token in self.looks.kit.tokens if not token.blocks}
        under_way = boosts.union(*(track.cells for track in self.looks.kit.tracks))
        if turn.trip.end in under_way or self._pushing(both):
            return PATIENCE
        return 0.0 if turn.trip.tiles else HESITATION


def _trip_in(move: str) -> Trip | None:
    try:
        return parse_turn(move).trip
    except InvalidMoveError:
        return None  # `end`, or the cell of a disturbed token
