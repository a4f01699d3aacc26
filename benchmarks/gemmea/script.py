"""A game as a list of touches, each with what the referee should then say."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random

from benchmarks.gemmea.players import FOULS, TILES, a_foul, a_token, best_trip
from referee.games.gemmea.board import CENTRE, HOME
from referee.games.gemmea.cart_runs import CartRun
from referee.games.gemmea.moves import Trip, Turn
from referee.games.gemmea.rules import Gemmea
from referee.history import judged
from referee.pieces import Cell, Token, Track
from referee.rules import Setup
from referee.verdicts import Finished, Restored, Verdict

MOST_DRAWS = 150
PATIENT_DRAWS = 5
"""After so many with no way forward, a player will step aside."""
STYLES = ("careful", "careful", "brisk", "tidy", "unseen")
"""A touch for each piece; tiles and cart in one; cart and clearing in one; all in one."""


@dataclass(frozen=True)
class KitLayout:
    carts: Mapping[Cell, int]
    """Those in the centre too."""
    tokens: tuple[Token, ...] = ()
    tracks: tuple[Track, ...] = ()


@dataclass(frozen=True)
class Touch:
    player: int
    cell: Cell
    table: KitLayout
    """Afterwards."""
    verdicts: tuple[Verdict, ...] = ()
    patient: bool = False
    """The referee gives this one a second, in case there is more to come."""


@dataclass(frozen=True)
class Habits:
    styles: tuple[str, ...] = STYLES
    token: float = 0.25
    skip: float = 0.08
    foul: float = 0.07
    """Each is the chance of it in a turn."""
    hand: int = 2
    """Tiles to choose from. More make a shorter game."""


class StuckError(Exception):
    """Tokens have walled in a cart of each team."""


class GemmeaScript:
    def __init__(self, seed: int, habits: Habits) -> None:
        self.position = Gemmea.opening(Setup("gemmea"))
        self.first = self._table = KitLayout(self.position.carts)
        self.touches: list[Touch] = []
        self._random, self._habits, self._idle = Random(seed), habits, 0
        self._owed: tuple[Verdict, ...] = ()
        """For a turn with no move, which only the next player's turn shows to be over."""
        self._fouls = self._random.sample(FOULS, len(FOULS))
        for _ in range(MOST_DRAWS):
            if self.position.result:
                return
            self._turn()
        raise StuckError(seed)

    def _turn(self) -> None:
        random, habits, position = self._random, self._habits, self.position
        if not self._owed and self.touches and random.random() < habits.foul:
            self._foul()
        turn = a_token(position, random) if random.random() < habits.token else Turn()
        hand, least = random.sample(TILES, habits.hand), 1 if self._idle < PATIENT_DRAWS else -1
        trip = best_trip(position.with_token(turn), hand, random, least)
        self._idle = 0 if trip else self._idle + 1
        if random.random() < habits.skip or (trip is None and random.random() < habits.skip):
            # Two turns running with no move leave nothing that tells them from one turn, or none.
            if not self._owed:
                self._play(turn)
        elif trip:
            self._play(replace(turn, trip=trip))

    def _play(self, turn: Turn) -> None:
        position = self.position
        if turn.token:
            tokens = position.with_token(turn).tokens
            self._touch(turn.token, *self._owed, tokens=tokens, patient=bool(self._owed))
            self._owed = ()
        if turn.trip:
            self._move(turn, turn.trip, self._random.choice(self._habits.styles))
        else:
            self._owed = (judged(position, turn),)
        self.position = position.play(turn)

    def _move(self, turn: Turn, trip: Trip, style: str) -> None:
        halfway = self.position.with_token(turn)
        run, result = halfway.trips(trip.start, trip.tiles)[trip], self.position.play(turn).result
        told = replace(turn, trip=replace(trip, tiles=())) if style == "unseen" else turn
        verdicts = (*self._owed, judged(self.position, told))
        verdicts += (Finished(result.winner),) if result else ()
        self._owed, carts = (), self._parked(run.carts)
        if style == "careful":
            self._lay(trip.tiles[:-1])
        if style in ("careful", "tidy"):
            self._lay(trip.tiles)
        if style == "careful":
            self._halfway(trip, run)
        tracks = trip.tiles if style in ("careful", "brisk") else ()
        # A cart that stops on its own track hides it, so that is cleared at once.
        if tracks and not set(run.stops).isdisjoint(c for tile in tracks for c in tile.cells):
            self._lay(tracks)
            tracks = ()
        self._touch(trip.end, *verdicts, carts=carts, tracks=tracks, patient=style == "unseen")
        if tracks and not result:
            self._touch(tracks[0].top, tracks=())

    def _halfway(self, trip: Trip, run: CartRun) -> None:
        """The cart rests on a Boost or in the hand, or the one that it pushes is in the hand."""
        carts = dict(self._table.carts)
        player = carts.pop(trip.start)
        stop = trip.end if trip.push else run.boosts[0] if run.boosts else None
        if stop or self._random.random() < 0.15:
            self._touch(stop or trip.start, carts=carts | ({stop: player} if stop else {}))

    def _foul(self) -> None:
        rule, before = self._fouls[0], self._table
        if (turn := a_foul(self.position, rule, self._random)) is None:
            return
        self._fouls = [*self._fouls[1:], rule]
        verdict = judged(self.position, turn)
        if trip := turn.trip:
            self._lay(trip.tiles)
            carts = {trip.end if c == trip.start else c: p for c, p in before.carts.items()}
            self._touch(trip.end, verdict, carts=carts, patient=True)
        else:
            tokens = self.position.with_token(turn).tokens
            self._touch(turn.deed.cells[0], verdict, tokens=tokens, patient=True)
        self._table = before
        self._touch(turn.deed.cells[0], Restored(), patient=True)

    def _lay(self, tracks: tuple[Track, ...]) -> None:
        if tracks and tracks != self._table.tracks:
            self._touch(tracks[-1].top, tracks=tracks)

    def _parked(self, carts: Mapping[Cell, int]) -> dict[Cell, int]:
        parked = {cell: player for cell, player in self._table.carts.items() if cell in CENTRE}
        after = self.position.after(carts)
        for player in (1, 2):
            for _ in range(after.home(player) - self.position.home(player)):
                parked[self._random.choice(sorted(CENTRE - parked.keys() - {HOME}))] = player
        return {**parked, **carts}

    def _touch(
        self,
        cell: Cell,
        *verdicts: Verdict,
        carts: Mapping[Cell, int] | None = None,
        tokens: tuple[Token, ...] | None = None,
        tracks: tuple[Track, ...] | None = None,
        patient: bool = False,
    ) -> None:
        was = self._table
        self._table = KitLayout(
            was.carts if carts is None else carts,
            was.tokens if tokens is None else tokens,
            was.tracks if tracks is None else tracks,
        )
        self.touches.append(Touch(self.position.to_move, cell, self._table, verdicts, patient))


def script_of(seed: int, habits: Habits | None = None) -> GemmeaScript:
    try:
        return GemmeaScript(seed, habits or Habits())
    except StuckError:
        return script_of(seed + 1_000_000, habits)
