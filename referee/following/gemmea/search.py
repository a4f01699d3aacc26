"""The legal turns that could have left Gemmea's carts where they are seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from referee.following.gemmea.differences import Differences
from referee.following.observation import beside
from referee.games.gemmea.moves import Turn
from referee.games.gemmea.rules import Gemmea
from referee.games.gemmea.tracks import MOST_TILES
from referee.pieces import Cell, Token, Track


@dataclass(frozen=True)
class Opening:
    """A player's turn as far as the cart."""

    position: Gemmea
    turn: Turn
    """With its token, if it has one."""
    earlier: Turn | None = None
    """The other player's turn, which moved no cart, and so was only now seen to be over."""


@dataclass(frozen=True)
class TurnOutcome:
    opening: Opening
    turn: Turn
    stops: tuple[Cell, ...]
    after: Gemmea

    @property
    def tiles(self) -> tuple[Track, ...]:
        return self.turn.trip.tiles if self.turn.trip else ()


def token_turn(token: Token) -> Turn:
    return Turn(token.cell, token.blocks)


def openings(position: Gemmea, looks: Differences) -> tuple[Opening, Opening]:
    """The turn of the player to move, and else the other's."""
    first = _opening(position, looks)
    return first, replace(_opening(position.play_unchecked(first.turn), looks), earlier=first.turn)


def _opening(position: Gemmea, looks: Differences) -> Opening:
    for token in looks.new_tokens(position)[:1]:
        if token.player == position.to_move and not position.foul(token_turn(token)):
            return Opening(position, token_turn(token))
    return Opening(position, Turn())


@dataclass(frozen=True)
class GemmeaSearch:
    looks: Differences
    spent: Sequence[Track]
    """The last move's tiles, which may not have been cleared yet."""
    cleared: Sequence[Track]
    """This move's tiles that are no longer on the table."""
    second_try: bool
    """A foul stands, and tiles that came and went unseen may have made it good."""

    @property
    def laid(self) -> list[Track]:
        tracks = (*self.looks.kit.tracks, *(() if self.second_try else self.cleared))
        return [track for track in tracks if track not in self.spent]

    def binding(self, start: Cell) -> tuple[Track, ...]:
        """The tiles by which a cart's move must be judged, the nearest first.

        One that has been cleared may have had a partner that came and went unseen.
        """
        near = set(beside(start))
        laid = sorted(self.laid, key=lambda track: near.isdisjoint(track.cells))
        if not laid or near.isdisjoint(laid[0].cells):
            return ()
        return tuple(laid[:MOST_TILES]) if len(laid) > 1 or laid[0] in self.looks.kit.tracks else ()

    def over_tiles_seen(self, opening: Opening) -> Iterator[TurnOutcome]:
        seen = (*self.looks.kit.tracks, *self.cleared)
        for count in range(MOST_TILES, 0, -1):
            for tiles in permutations(seen, count):
                near = {other for cell in tiles[0].cells for other in beside(cell)}
                if not set(tiles).issubset(self.spent):
                    for start in sorted(near.intersection(_starts(opening))):
                        if opening.position.runs(start, tiles[:1]):
                            yield from _outcomes(opening, start, tiles)

    def over_any_tiles(self, opening: Opening, even_bound: bool = False) -> Iterator[TurnOutcome]:
        """A push comes last, since one of one's own carts looks just like a longer move."""
        starts = [start for start in _starts(opening) if even_bound or not self.binding(start)]
        outcomes = (outcome for start in starts for outcome in _outcomes(opening, start, ()))
        yield from sorted(outcomes, key=lambda outcome: len(outcome.stops))

    def every(self, opening: Opening) -> Iterator[TurnOutcome]:
        yield from self.over_tiles_seen(opening)
        yield from self.over_any_tiles(opening)

    def is_shown(self, outcome: TurnOutcome) -> bool:
        looks, before = self.looks, outcome.opening.position
        return outcome.after.carts != before.carts and looks.shows(before, outcome.after)

    def explains(self, outcome: TurnOutcome) -> bool:
        return self.looks.fits(outcome.after) and self.is_shown(outcome)

    def two_turns(self, opening: Opening) -> tuple[TurnOutcome, TurnOutcome] | None:
        """One move each, with no clear view between. They must be of different carts."""
        for first in filter(self.is_shown, self.every(opening)):
            if not first.after.result:
                for second in filter(self.explains, self.every(_opening(first.after, self.looks))):
                    if second.turn.trip and second.turn.trip.start not in first.stops:
                        return first, second
        return None

    def may_be_hidden(self, opening: Opening) -> bool:
        """Whether something in the cells that cannot be seen could make the move legal."""
        covered, position = self.looks.covered, opening.position
        unseen = () if opening.turn.token else (Turn(cell) for cell in sorted(covered))
        turns = [opening.turn, *(turn for turn in unseen if not position.foul(turn))]
        return bool(covered) and any(
            self.looks.fits(outcome.after)
            for turn in turns
            for outcome in self.over_any_tiles(replace(opening, turn=turn), even_bound=True)
        )


def _starts(opening: Opening) -> list[Cell]:
    position = opening.position
    return sorted(cell for cell, player in position.carts.items() if player == position.to_move)


def _outcomes(opening: Opening, start: Cell, tiles: tuple[Track, ...]) -> Iterator[TurnOutcome]:
    halfway = opening.position.with_token(opening.turn)
    for trip, run in halfway.trips(start, tiles).items():
        yield TurnOutcome(
            opening, replace(opening.turn, trip=trip), run.stops, halfway.after(run.carts)
        )
