"""What a logged verdict says, in a form that can be compared with another."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from referee.events import Event, from_event
from referee.games.gemmea.rules import Gemmea
from referee.pieces import Cell, Sides
from referee.rules import Setup
from referee.verdicts import Fouled, Moved

_CELL = re.compile(r"\b([a-z])(\d+)\b")
_STROKES = re.compile(r"\b[NESW]+\b")
_DETAILS = {"move": "player", "illegal": "rule", "result": "winner"}


class Gist(NamedTuple):
    words: Hashable
    cells: tuple[Cell, ...] = ()
    """Those whose names the referee was free to choose."""

    def shifts_to(self, other: "Gist") -> set[tuple[int, int]]:
        pairs = zip(self.cells, other.cells, strict=True)
        return {(to.column - cell.column, to.row - cell.row) for cell, to in pairs}


def tile_gists(events: Iterable[Event], quarter_turns: int = 0) -> list[Gist]:
    return [_tile_gist(event, quarter_turns) for event in events]


def _tile_gist(event: Event, quarter_turns: int) -> Gist:
    if event["type"] not in _DETAILS:
        return Gist(event["type"])
    move = _STROKES.sub(
        lambda face: Sides.from_letters(face[0]).turned(quarter_turns).letters,
        event.get("move", ""),
    )
    cells = (Cell(_column(letter), int(row) - 1) for letter, row in _CELL.findall(move))
    return Gist(
        (event["type"], event[_DETAILS[event["type"]]], _CELL.sub("cell", move)),
        tuple(cell.turned(quarter_turns) for cell in cells),
    )


def _column(letter: str) -> int:
    """The column before `a` is written `z`."""
    return -1 if letter == "z" else ord(letter) - ord("a")


def gemmea_gists(events: Iterable[Event]) -> list[Gist]:
    """A move is its player, token, tiles and outcome: pushing one's own cart has two spellings."""
    position, gists = Gemmea.opening(Setup("gemmea")), list[Gist]()
    for verdict in map(from_event, events):
        if isinstance(verdict, Moved) and position.can_force(turn := position.parse(verdict.move)):
            position, tiles = position.play_unchecked(turn), turn.trip.tiles if turn.trip else ()
            outcome = position.tokens, frozenset(position.carts.items())
            gists.append(Gist((verdict.player, frozenset(tiles), outcome)))
        elif isinstance(verdict, Fouled):
            gists.append(Gist((verdict.move, verdict.foul.rule, verdict.foul.reason)))
        else:
            gists.append(Gist(repr(verdict)))
    return gists
