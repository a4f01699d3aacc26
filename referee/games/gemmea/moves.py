"""A turn of Gemmea, and how it is written."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from referee.games.gemmea.board import CENTRE, HOME
from referee.games.gemmea.tracks import MOST_TILES
from referee.notation import CELL, REMEMBERED_TEXTS, cell_name, parse_cell, quoted
from referee.pieces import Cell, Track
from referee.rules import Deed, InvalidMoveError, Move

_STOP = rf"{CELL}|home|centre|center"
_TILE = rf"([1-7][ab])(?: on)? ({CELL})[ -]?({CELL})"
_TURN = re.compile(
    rf"(?:(?P<kind>boost|block)(?: on)? ?(?P<token>{CELL})(?: then| and| \+)? ?)?"
    rf"(?:(?P<start>{CELL})(?:-| to | )?(?P<end>{_STOP})"
    rf"(?: push(?:es|ing)?(?: to)? (?P<push>{_STOP}))?"
    rf"(?: via| over)?(?P<tiles>(?:(?: and)? {_TILE}){{0,{MOST_TILES}}}))?"
)


@dataclass(frozen=True)
class Trip:
    """One cart's part of a turn."""

    start: Cell
    end: Cell
    """Where it comes to rest, after any rail or Boost."""
    push: Cell | None = None
    """Where the cart that stood on `end` comes to rest."""
    tiles: tuple[Track, ...] = ()
    """None are named when nobody saw them."""

    def __str__(self) -> str:
        words = [f"{cell_name(self.start)}-{_stop_name(self.end)}"]
        words += [f"push {_stop_name(self.push)}"] if self.push else []
        words += ["via"] if self.tiles else []
        words += [f"{face} {cell_name(top)} {cell_name(low)}" for face, top, low in self.tiles]
        return " ".join(words)


@dataclass(frozen=True)
class Turn(Move):
    """With neither a token nor a trip, it is skipped."""

    token: Cell | None = None
    blocks: bool = False
    trip: Trip | None = None

    def __str__(self) -> str:
        laid = f"{self._token_kind} {cell_name(self.token)}" if self.token else ""
        return f"{laid} {self.trip or ''}".strip() or "skip"

    @property
    def _token_kind(self) -> str:
        return "block" if self.blocks else "boost"

    @cached_property
    def deed(self) -> Deed:
        kinds, cells = ([self._token_kind], [self.token]) if self.token else ([], [])
        if trip := self.trip:
            kinds.append("home" if trip.end == HOME else "cart")
            cells = [trip.start, trip.end, *cells]
        return Deed("-".join(kinds) or "skip", tuple(cells))


@lru_cache(REMEMBERED_TEXTS)
def parse_turn(text: str) -> Turn:
    if text in ("skip", "skips", "pass"):
        return Turn()
    if not (text and (found := _TURN.fullmatch(text))):
        raise InvalidMoveError(
            f"{quoted(text)} is not a Gemmea turn: write `k2-j6`, `boost j6 k2-home`, `block j6`, "
            "`k3-j5 push j6 via 6a k4 j4`, `skip` or `end`"
        )
    token = parse_cell(found["token"]) if found["token"] else None
    return Turn(token, found["kind"] == "block", _trip(found) if found["start"] else None)


def _trip(found: re.Match[str]) -> Trip:
    tiles = tuple(_tile(*words) for words in re.findall(_TILE, found["tiles"]))
    push = _stop(found["push"]) if found["push"] else None
    return Trip(parse_cell(found["start"]), _stop(found["end"]), push, tiles)


def _tile(face: str, top: str, bottom: str) -> Track:
    tile = Track(face, parse_cell(top), parse_cell(bottom))
    if all(tile.bottom != cell for _, cell in tile.top.neighbours()):
        raise InvalidMoveError(f"a tile cannot lie on {top} and {bottom}: name cells side by side")
    return tile


def _stop(name: str) -> Cell:
    cell = parse_cell(name) if re.fullmatch(CELL, name) else HOME
    return HOME if cell in CENTRE else cell


def _stop_name(cell: Cell) -> str:
    return "home" if cell == HOME else cell_name(cell)
