"""How a position of Gemmea compares with what the camera shows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from referee.games.gemmea.board import ARMS, CARTS, HOME
from referee.games.gemmea.rules import PLAYERS, Gemmea
from referee.pieces import Cell, Kit, Token, Track


@dataclass(frozen=True)
class Differences:
    kit: Kit
    covered: frozenset[Cell]
    overruled: frozenset[Cell] = frozenset()
    """Cells on which the players' word stands, whatever is read there."""

    @cached_property
    def hidden(self) -> frozenset[Cell]:
        """Where a cart might stand unseen."""
        under_tiles = {cell for track in self.kit.tracks for cell in track.cells}
        return (self.covered | under_tiles).difference(self.kit.carts) | self.overruled

    def differences(self, position: Gemmea) -> set[Cell]:
        """The cells whose carts are clearly not as in the position."""
        pairs = position.carts.items() ^ self.kit.carts.items()
        return {cell for cell, _ in pairs} - self.hidden

    def fits(self, position: Gemmea) -> bool:
        return not self.differences(position)

    def shows(self, before: Gemmea, after: Gemmea) -> bool:
        """Whether every cart that moved between the two is to be seen where it went."""
        came = after.carts.items() - before.carts.items()
        gone = before.carts.keys() - after.carts.keys()
        homed = (player for player in PLAYERS if after.home(player) > before.home(player))
        return (
            all(self.kit.carts.get(c) == player or c in self.overruled for c, player in came)
            and not any(c in self.kit.carts or c in self.covered for c in gone - self.overruled)
            and all(self.kit.home[player - 1] >= after.home(player) for player in homed)
        )

    def on_the_way(self, before: Gemmea, after: Gemmea) -> bool:
        """Whether a push has been begun, and some of its carts have yet to be moved."""
        known = before.carts.items() | after.carts.items()
        return self.kit.carts.items() <= known and not self.fits(after)

    def arrivals(self, position: Gemmea) -> list[tuple[Cell, int]]:
        """Where carts have come to, with their players."""
        differences = self.differences(position)
        came = [(cell, player) for cell, player in self.kit.carts.items() if cell in differences]
        for player, home in enumerate(self.kit.home, 1):
            came += [(HOME, player)] * (home - position.home(player))
        return came

    def departures(self, position: Gemmea) -> list[Cell]:
        return sorted(self.differences(position).intersection(position.carts))

    def new_tokens(self, position: Gemmea) -> list[Token]:
        def beneath(token: Token) -> bool:
            top = position.on_top.get(token.cell)
            return top is not None and top.blocks and not token.blocks

        laid = (token for token in self.kit.tokens if token.cell not in self.overruled)
        return [token for token in laid if token not in position.tokens and not beneath(token)]

    def lost_tokens(self, position: Gemmea) -> list[Cell]:
        """The cells from which a token has clearly gone."""
        tops = {token.cell: token for token in self.kit.tokens}
        in_view = (ARMS - self.hidden).difference(self.kit.carts)
        return sorted(
            cell
            for cell, token in position.on_top.items()
            if cell in in_view and (cell not in tops or token.blocks > tops[cell].blocks)
        )

    def cleared(self, position: Gemmea) -> tuple[Track, ...]:
        """The tiles that have been laid and cleared since the last cart's move."""
        return tuple(
            track
            for track, then in self.kit.cleared.items()
            if self.overruled.issuperset(cell for cell, _ in then.items() ^ position.carts.items())
        )

    def reads_as(self, position: Gemmea, cell: Cell) -> bool:
        tops = {token.cell: token for token in self.kit.tokens}
        cart = position.carts.get(cell)
        same_token = tops.get(cell) == position.on_top.get(cell)
        return self.kit.carts.get(cell) == cart and (cart is not None or same_token)

    def whole(self, player: int) -> bool:
        """Whether just the four carts of this player are in view."""
        return list(self.kit.carts.values()).count(player) + self.kit.home[player - 1] == CARTS
