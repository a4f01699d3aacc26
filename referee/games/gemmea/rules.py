"""A game of Gemmea between two turns."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from referee.games.gemmea import tracks
from referee.games.gemmea.board import ARMS, CARTS, CENTRE, HOME, TOKENS, Edge, Mine, mine_of
from referee.games.gemmea.cart_runs import CartRun, Terrain
from referee.games.gemmea.moves import Trip, Turn, parse_turn
from referee.games.gemmea.view import view_of
from referee.notation import quoted
from referee.pieces import Cell, Token, Track
from referee.rules import Foul, News, Position, RefereeError, Setup, relocated
from referee.view import Result, View

PLAYERS = (1, 2)
_CELLS = {cell.name: cell for cell in ARMS}


@dataclass(frozen=True)
class Gemmea(Position[Turn]):
    setup: Setup
    carts: Mapping[Cell, int]
    """Each cart that is not yet home, with its player."""
    tokens: tuple[Token, ...] = ()
    to_move: int = 1
    result: Result | None = None

    @classmethod
    def opening(cls, setup: Setup) -> Gemmea:
        starts = enumerate(mine_of(setup.options).starts, 1)
        return cls(setup, {cell: player for player, cells in starts for cell in cells})

    @cached_property
    def mine(self) -> Mine:
        return mine_of(self.setup.options)

    @cached_property
    def on_top(self) -> Mapping[Cell, Token]:
        return {token.cell: token for token in self.tokens}

    def home(self, player: int) -> int:
        return CARTS - list(self.carts.values()).count(player)

    def tokens_left(self, player: int) -> int:
        return max(TOKENS - sum(token.player == player for token in self.tokens), 0)

    def with_token(self, turn: Turn) -> Gemmea:
        """Halfway through a turn: its token is down, and its cart has yet to move."""
        if turn.token is None:
            return self
        if (token := Token(turn.token, self._mover(turn), turn.blocks)) not in self._halfway:
            self._halfway.clear()
            self._halfway[token] = replace(self, tokens=(*self.tokens, token))
        return self._halfway[token]

    def runs(self, start: Cell, tiles: tuple[Track, ...] = ()) -> list[CartRun]:
        """What may become of a cart, fouls too, over these tiles or else over any."""
        if tiles:
            return [self._ground.run(start, end) for end in self._track_ends(start, tiles)]
        if start not in self._runs:
            ends = dict.fromkeys(self._track_ends(start))
            self._runs[start] = [self._ground.run(start, end) for end in ends]
        return self._runs[start]

    def _track_ends(self, start: Cell, tiles: tuple[Track, ...] = ()) -> Iterable[Edge]:
        """Of these tiles; or else of any that have room, once for each way to lay them."""
        if tiles:
            return tracks.track_ends(self.mine, start, tiles)
        taken = {*self.carts, *self.on_top}
        every = tracks.footprints(self.mine, start)
        return (end for cells, end, _ in every if taken.isdisjoint(cells))

    def _ends_towards(self, trip: Trip) -> Iterable[Edge]:
        """The same, but with no tiles named, only those that may take the cart where it went."""
        if trip.tiles:
            return self._track_ends(trip.start, trip.tiles)
        taken, ways = {*self.carts, *self.on_top}, self._ground.ways_to(trip.end)
        every = tracks.footprints(self.mine, trip.start)
        return (end for cells, end, onto in every if onto in ways and taken.isdisjoint(cells))

    def trips(self, start: Cell, tiles: tuple[Track, ...] = ()) -> dict[Trip, CartRun]:
        """The legal ones among `runs`."""
        trips: dict[Trip, CartRun] = {}
        for run in [] if self._tile_foul(tiles) else self.runs(start, tiles):
            if not run.foul:
                trips.setdefault(Trip(start, run.stops[0], _pushed_to(run), tiles), run)
        return trips

    def parse(self, text: str) -> Turn:
        """Fills in what people leave out: which way up a tile lies, and where a push ends."""
        turn = parse_turn(text)
        if not (trip := turn.trip) or trip.start not in self.carts or not self.foul(turn):
            return turn
        either_way = [(tile, Track(tile.face, tile.bottom, tile.top)) for tile in trip.tiles]
        ways = [replace(trip, tiles=tiles) for tiles in itertools.product(*either_way)]
        halfway = self.with_token(turn)
        for way in ways:
            meant = [
                legal
                for legal in halfway.trips(trip.start, way.tiles)
                if legal.end == trip.end and trip.push in (None, legal.push)
            ]
            if len(meant) == 1:
                return replace(turn, trip=meant[0])
        return replace(turn, trip=max(ways, key=halfway._likelihood))

    def _likelihood(self, trip: Trip) -> tuple[bool, bool, bool]:
        """That the tiles of a foul lay this way up: how far their track bears the trip out."""
        ends = tracks.track_ends(self.mine, trip.start, trip.tiles)
        stops = [self._ground.run(trip.start, end).stops[:1] for end in ends]
        return (trip.end,) in stops, any(end.beyond == trip.end for end in ends), bool(ends)

    @property
    def deadlocked(self) -> bool:
        """No Boost frees a cart, as it needs a cell that the cart could stop on. A Block may."""
        if self.result or self._has_a_trip():
            return False
        boosts = self._ground.boosts if any(map(self.tokens_left, PLAYERS)) else ()
        blocked = (self._with_tokens(cell, (Token(cell, 1, True),)) for cell in boosts)
        return not any(each._has_a_trip() for each in blocked)

    def _has_a_trip(self) -> bool:
        taken = {*self.carts, *self.on_top}
        for cart in self.carts:
            for cells, end, onto in tracks.footprints(self.mine, cart):
                # A cart can always stop on a bare cell.
                is_open = onto and taken.isdisjoint(cells)
                if is_open and (onto not in taken or not self._ground.run(cart, end).foul):
                    return True
        return False

    def legal_moves(self) -> Iterator[Turn]:
        """One for each outcome, with no tiles named."""
        laid = [Turn(cell, cell in self.on_top) for cell in sorted(ARMS)]
        starts = self._carts_of(self.to_move)
        for turn in (turn for turn in (Turn(), *laid) if not self.foul(turn)):
            yield turn
            for start in starts:
                yield from (replace(turn, trip=trip) for trip in self.with_token(turn).trips(start))

    def foul(self, move: Turn) -> Foul | None:
        if self.result:
            return Foul("game-over", move.deed.cells)
        if move.token and (foul := self._token_foul(move.token, move.blocks)):
            return foul
        return self.with_token(move)._trip_foul(move.trip) if move.trip else None

    def _token_foul(self, cell: Cell, blocks: bool) -> Foul | None:
        beneath = self.on_top.get(cell)
        if not self.tokens_left(self.to_move):
            return Foul("no-token-left", (cell,))
        if blocks:
            return Foul("no-boost", (cell,)) if beneath is None or beneath.blocks else None
        if cell not in ARMS or beneath or cell in self.carts:
            return Foul("boost-place", (cell,))
        return None

    def _tile_foul(self, tiles: tuple[Track, ...]) -> Foul | None:
        return tracks.tile_foul(self.mine, tiles, {*self.carts, *self.on_top}) if tiles else None

    def _trip_foul(self, trip: Trip) -> Foul | None:
        if trip.start not in self.carts:
            return Foul("no-cart", (trip.start,))
        if self.carts[trip.start] != self.to_move:
            return Foul("turn", (trip.end, trip.start))
        if foul := self._tile_foul(trip.tiles):
            return foul
        return None if self._run_of(trip) else self._why_not(trip)

    def _run_of(self, trip: Trip) -> CartRun | None:
        if known := self._run_by_trip.get(trip):
            return known
        for end in self._ends_towards(trip):
            run = self._ground.run(trip.start, end)
            if not run.foul and (run.stops[0], _pushed_to(run)) == (trip.end, trip.push):
                self._run_by_trip[trip] = run
                return run
        return None

    def _why_not(self, trip: Trip) -> Foul:
        cells, runs = (trip.end, trip.start), self.runs(trip.start, trip.tiles)
        there = [run for run in runs if run.stops[:1] == (trip.end,)]
        if any(not run.foul for run in there):
            return Foul("wrong-stop", cells, "push")
        if there and there[0].foul:
            return there[0].foul
        if trip.end in self._ground.barriers:
            return Foul("block", cells)
        if trip.end in self._ground.boosts:
            return Foul("wrong-stop", cells, "boost")
        if not (trip.tiles and runs):
            return Foul("no-track", cells, "broken" if trip.tiles else "")
        fouls = [run.foul for run in runs if run.foul]
        return fouls[0] if len(fouls) == len(runs) else Foul("wrong-stop", cells)

    def can_force(self, move: Turn) -> bool:
        if self.result or (move.token and move.token not in ARMS):
            return False
        if (trip := move.trip) is None:
            return not self.foul(move)
        return trip.start in self.carts and self.with_token(move)._carts_after(trip) is not None

    def _carts_after(self, trip: Trip) -> Mapping[Cell, int] | None:
        if run := self._run_of(trip):
            return run.carts
        # A foul that the players accept: the carts stop where it says, if they can.
        carts = dict(self.carts)
        moving: int | None = carts.pop(trip.start)
        for stop in filter(None, (trip.end, trip.push)):
            if not moving or stop not in ARMS | {HOME}:
                return None
            pushed, carts[stop] = carts.get(stop), moving
            moving = None if stop == HOME else pushed
        return None if moving else {cell: player for cell, player in carts.items() if cell != HOME}

    def _mover(self, turn: Turn) -> int:
        return self.carts.get(turn.trip.start, self.to_move) if turn.trip else self.to_move

    def play_unchecked(self, move: Turn) -> Gemmea:
        mover, halfway = self._mover(move), self.with_token(move)
        carts = halfway._carts_after(move.trip) if move.trip else self.carts
        assert carts is not None
        return Gemmea(self.setup, carts, halfway.tokens, 3 - mover, _result(carts, mover))

    def after(self, carts: Mapping[Cell, int]) -> Gemmea:
        """Once the turn is over, and has left the carts so."""
        result = _result(carts, self.to_move)
        return Gemmea(self.setup, carts, self.tokens, 3 - self.to_move, result)

    def ended(self) -> Gemmea:
        return replace(self, result=Result(None))

    def news(self, move: Turn) -> tuple[News, ...]:
        return self.play_with_news(move)[1]

    def play_with_news(self, move: Turn) -> tuple[Gemmea, tuple[News, ...]]:
        after = self.play_unchecked(move)
        came_home = len(after.carts) < len(self.carts) and not after.result
        arrived = [p for p in PLAYERS if after.home(p) > self.home(p)] if came_home else []
        news = [News("cart-home", player, CARTS - after.home(player)) for player in arrived]
        return after, (*news, News("offer-end")) if after.deadlocked else tuple(news)

    def amended(self, name: str, value: str) -> Gemmea:
        match name.split():
            case ["carts"] if value.count("/") == 1:
                return self._with_carts(dict(zip(PLAYERS, value.split("/"), strict=True)))
            case ["carts", "1" | "2" as who]:
                return self._with_carts({int(who): value})
            case [cell] if cell in _CELLS and re.fullmatch("empty|(b(oost|lock) [12],? ?)+", value):
                pile = re.findall("(boost|block) ([12])", value)
                laid = (Token(_CELLS[cell], int(who), kind == "block") for kind, who in pile)
                return self._with_tokens(_CELLS[cell], tuple(laid))
            case ["turn"] if value in ("1", "2"):
                return replace(self, to_move=int(value))
        raise RefereeError(
            f"cannot set {quoted(name)} to {quoted(value)}: try `carts 1 a11 j6`, `j6 boost 1`, "
            "`j6 block 2`, `j6 empty` or `turn 2`"
        )

    def cell_values(self, cell: Cell) -> tuple[str, ...]:
        tokens = (f"{kind} {player}" for kind in ("boost", "block") for player in PLAYERS)
        return (*tokens, "empty") if cell in ARMS else ()

    def piece_moved(self, player: int, start: Cell | None, end: Cell | None) -> tuple[str, str]:
        start, end = (None if cell in CENTRE else cell for cell in (start, end))
        if player not in PLAYERS or (end and end not in ARMS):
            raise RefereeError("A cart belongs to one of the two players, and stands on the cross.")
        if end != start and end in self.carts:
            raise RefereeError("That cell has a cart on it already.")
        return f"carts {player}", relocated(self._carts_of(player), start, end, CARTS)

    def destinations(self, cell: Cell) -> tuple[Cell | None, ...]:
        ends = {trip.end for trip in self.trips(cell)} if cell in self.carts else set()
        return () if self.result else tuple(None if end == HOME else end for end in sorted(ends))

    def _carts_of(self, player: int) -> list[Cell]:
        return sorted(cell for cell, owner in self.carts.items() if owner == player)

    def _with_carts(self, listed: Mapping[int, str]) -> Gemmea:
        """A player's carts that are not listed are home."""
        carts = {cell: player for cell, player in self.carts.items() if player not in listed}
        for player, text in listed.items():
            names = text.replace(",", " ").split()
            if not 0 < len(names) <= CARTS:
                raise RefereeError("list the one to four carts that are not home, or write `none`")
            for name in [] if names == ["none"] else names:
                if name not in _CELLS or _CELLS[name] in carts:
                    raise RefereeError(f"{quoted(name)} is not a free cell on an arm: name another")
                carts[_CELLS[name]] = player
        return replace(self, carts=carts, result=_result(carts, 3 - self.to_move))

    def _with_tokens(self, cell: Cell, pile: tuple[Token, ...]) -> Gemmea:
        """A Block that is named alone leaves the Boost beneath it."""
        lone_block = len(pile) == 1 and pile[0].blocks
        kept = (t for t in self.tokens if t.cell != cell or (lone_block and not t.blocks))
        return replace(self, tokens=(*kept, *pile))

    def view(self) -> View:
        counts = [(self.home(player), self.tokens_left(player)) for player in PLAYERS]
        view = view_of(self.mine, self.carts, self.on_top, counts)
        return replace(view, to_move=self.to_move, result=self.result)

    @cached_property
    def _ground(self) -> Terrain:
        blocks = frozenset(cell for cell, token in self.on_top.items() if token.blocks)
        barriers = frozenset() if "soft-block" in self.setup.rules else blocks
        return Terrain(self.mine, self.carts, frozenset(self.on_top) - blocks, barriers)

    @cached_property
    def _runs(self) -> dict[Cell, list[CartRun]]:
        return {}

    @cached_property
    def _run_by_trip(self) -> dict[Trip, CartRun]:
        return {}

    @cached_property
    def _halfway(self) -> dict[Token, Gemmea]:
        return {}


def _pushed_to(run: CartRun) -> Cell | None:
    return run.stops[1] if len(run.stops) > 1 else None


def _result(carts: Mapping[Cell, int], mover: int) -> Result | None:
    """If one move brings both teams home, the mover wins."""
    return next((Result(p) for p in (mover, 3 - mover) if p not in carts.values()), None)
