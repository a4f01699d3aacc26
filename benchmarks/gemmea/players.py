"""Players who race for the centre with the tiles that they draw, and now and then foul."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from referee.games.gemmea.board import ARMS, CENTRE, Edge, Mine
from referee.games.gemmea.moves import Trip, Turn
from referee.games.gemmea.rules import Gemmea
from referee.games.gemmea.tracks import every_track
from referee.pieces import Cell

TILES = "1234567"
CART_WORTH = 4
"""In steps: what the last move home is worth beyond its length."""
FOULS = ("wrong-stop", "tile", "wall", "no-track", "no-boost")


@cache
def _steps_home(mine: Mine) -> Mapping[Cell, int]:
    steps, edge = dict.fromkeys(CENTRE, 0), sorted(CENTRE)
    for cell in edge:
        for way in (Edge(cell, heading) for heading in range(4)):
            other = mine.rails[way].cell if way in mine.rails else way.beyond
            if way not in mine.walls and other in ARMS and other not in steps:
                steps[other] = steps[cell] + 1
                edge.append(other)
    return steps


def _own(position: Gemmea) -> list[Cell]:
    return sorted(cell for cell, player in position.carts.items() if player == position.to_move)


def best_trip(position: Gemmea, hand: Sequence[str], random: Random, least: int) -> Trip | None:
    """The one that gains most steps, if `least`, with a liking for pushes and Boosts."""
    steps, mover = _steps_home(position.mine), position.to_move

    def to_go(carts: Mapping[Cell, int]) -> int:
        return sum(steps[cell] + CART_WORTH for cell in carts if carts[cell] == mover)

    gains: dict[Trip, float] = {}
    for start in _own(position):
        tracks = (tiles for tiles, _ in every_track(position.mine, start, frozenset(hand)))
        for tiles in dict.fromkeys(tracks):
            for trip, run in position.trips(start, tiles).items():
                gain = to_go(position.carts) - to_go(run.carts)
                if gain >= least and run.carts != position.carts:
                    gains[trip] = gain + 3 * (bool(trip.push) + bool(run.boosts)) + random.random()
    return max(gains, key=gains.__getitem__, default=None)


def a_token(position: Gemmea, random: Random) -> Turn:
    """A Boost on the way of one of the player's carts, or a Block far from the centre."""
    steps = _steps_home(position.mine)
    boosts = [cell for cell, token in position.on_top.items() if not token.blocks]
    if (far := [cell for cell in boosts if steps[cell] > 5]) and random.random() < 0.7:
        turn = Turn(random.choice(far), blocks=True)
    else:
        start = random.choice(_own(position))
        ends = [trip.end for trip in position.trips(start) if trip.end in ARMS]
        ahead = [cell for cell in ends if steps[cell] < steps[start]]
        turn = Turn(random.choice(ahead or [start]))
    # Tokens close together can wall a cart in for good.
    crowded = not turn.blocks and any(
        turn.token and max(abs(cell[0] - turn.token[0]), abs(cell[1] - turn.token[1])) <= 2
        for cell in position.on_top
    )
    return Turn() if crowded or position.foul(turn) else turn


def a_foul(position: Gemmea, rule: str, random: Random) -> Turn | None:
    """One that no other reading of the same table would make legal."""
    free = sorted(ARMS.difference(position.carts, position.on_top))
    if rule == "no-boost":
        turn = Turn(random.choice(free), blocks=True)
        return turn if position.tokens_left(position.to_move) else None
    for start in random.sample(_own(position), len(_own(position))):
        trips = list(_wrong_trips(position, start, rule))
        for trip in random.sample(trips, len(trips)):
            foul = position.foul(Turn(trip=trip))
            if trip.end in free and foul and foul.rule == rule:
                return Turn(trip=trip)
    return None


def _wrong_trips(position: Gemmea, start: Cell, rule: str) -> Iterator[Trip]:
    if rule == "no-track":
        yield from (Trip(start, end) for end in sorted(ARMS))
        return
    bare = replace(position.mine, walls=frozenset())
    taken = {*position.carts, *position.on_top}
    for tile in TILES:
        for tiles, leaving in every_track(bare, start, frozenset(tile)):
            further = Edge(leaving.beyond, leaving.heading).beyond
            end = further if rule == "wrong-stop" else leaving.beyond
            if taken.isdisjoint(tiles[0].cells) and end not in tiles[0].cells:
                yield Trip(start, end, tiles=tiles)
