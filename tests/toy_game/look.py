"""Trio on the table: any tile is a stone, and only its colour counts."""

from referee.following.interface import TableReader
from referee.following.observation import grouped
from referee.following.tracking.appearance import Appearance, Attempt, Offence
from referee.pieces import Tile
from referee.placement import Placement
from referee.verdicts import Started
from tests.toy_game.rules import GRID, Claim


def colour_of(piece):
    return piece.colour if isinstance(piece, Tile) else None


class TrioAppearance(Appearance):
    def odds(self):
        return {cell: grouped(odds, colour_of) for cell, odds in self.sight.now.listed.items()}

    def table(self, position):
        return position.stones

    def state(self, position):
        return None

    def moves(self, position, cells):
        claims = (claim for claim in position.legal_moves() if claim.cell in cells)
        return (Attempt(claim, {claim.cell: claim.colour}) for claim in claims)

    def fouls(self, position, read):
        for cell, colour in read.items():
            if colour and (foul := position.foul(claim := Claim(cell, colour))):
                yield Offence(str(claim), foul, {cell: colour}, claim)


class TrioTable(TableReader):
    appearance = TrioAppearance
    has_set_up = True

    def begin(self, setup, sight, insist, guessed):
        return [Started(setup, placement) for placement in self.locate(None, sight)] or None

    def locate(self, history, sight):
        grid = sight.board.grid
        fits = grid and (grid.columns, grid.rows) == (GRID.columns, GRID.rows)
        return [Placement.joining(GRID.corner, grid.corner)] if fits else []
