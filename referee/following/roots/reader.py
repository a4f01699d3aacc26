"""Roots as the camera sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from referee.following.findings import PATIENCE, Finding, FoulSeen, Gone, Unexplained
from referee.following.observation import POSSIBLE, Observation, beside
from referee.following.roots import start
from referee.following.roots.search import MOST_TILES, faces
from referee.following.roots.verdict import RootsComparison
from referee.games.roots.rules import GRID, Roots
from referee.history import GameHistory
from referee.pieces import Cell, Tile
from referee.placement import Placement
from referee.rules import Move, News, Position, Setup
from referee.verdicts import Learnt, Verdict

WELL_CLEAR = 4  # cells from the nearest played tile


class RootsTable:
    unseen_move = "draw"
    dealing: tuple[News, ...] = (News("spare-blanks"),)

    def begin(self, setup: Setup, sight: Observation, insist: bool) -> list[Verdict] | None:
        return start.begin(setup, sight, insist)

    def locate(self, ledger: GameHistory, sight: Observation) -> list[Placement]:
        return start.locate(cast(Roots, ledger.position), sight)

    def study(self, ledger: GameHistory, sight: Observation) -> Learnt | None:
        position = cast(Roots, ledger.position)
        if not position.tiles and (group := start.first_tiles(sight)):
            setup, placement = start.anchored(position.setup, sight, group)
            if (setup, placement) != (position.setup, ledger.placement):
                return Learnt(setup, placement, start.strays(sight, group, placement))
        if ledger.placement is None:
            return None
        loose = _loose(position, ledger.loose, sight.placed(ledger.placement))
        return None if loose == ledger.loose else Learnt(loose=loose)

    def explain(self, ledger: GameHistory, sight: Observation, guessed: bool) -> Finding:
        comparison = RootsComparison(ledger, cast(Roots, ledger.position), sight)
        if guessed and comparison.outgrown():
            return Gone(mistaken=True)
        finding = comparison.finding()
        if guessed and comparison.may_be_a_map():
            if isinstance(finding, Unexplained) or len(comparison.certain) >= MOST_TILES:
                return Gone(mistaken=True)
            if isinstance(finding, FoulSeen):
                alone = len(comparison.certain) <= 1
                return replace(finding, wait=2 * PATIENCE) if alone else Gone(mistaken=True)
        return finding

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        position = cast(Roots, position)
        hidden = {c: f for c, f in position.tiles.items() if sight.now.get(c) is None}
        seen = start.likeliest_faces(sight.now)
        for cell, face in position.tiles.items():
            if faces(sight.now.get(cell) or {}).get(face, 0.0) >= POSSIBLE:
                seen[cell] = face
        return start.joined(position, seen | hidden)

    def automatic(self, position: Position[Any]) -> Move | None:
        return None

    def offer(self, ledger: GameHistory) -> Learnt | None:
        if ledger.foul and ledger.foul.foul.rule == "joker-spent":
            setup = ledger.position.setup
            return Learnt(replace(setup, rules=setup.rules | {"extra-jokers"}))
        return None


def _within_reach(position: Roots, cell: Cell) -> bool:
    """Whether a tile put there can be meant as a move."""
    if not position.free:
        return cell in GRID or any(other in GRID for other in beside(cell))
    gaps = (max(abs(cell[0] - tile[0]), abs(cell[1] - tile[1])) for tile in position.tiles)
    near = cell in position.room and min(gaps, default=0) < WELL_CLEAR
    return near or any(other in position.tiles for other in beside(cell))


def _loose(position: Roots, loose: frozenset[Cell], sight: Observation) -> frozenset[Cell]:
    def still_loose(cell: Cell) -> bool:
        if sight.now.get(cell) is None:
            return True
        played = cell in sight.changed and any(other in position.tiles for other in beside(cell))
        swapped = sight.before is not None and sight.before.top(cell) != sight.now.top(cell)
        return sight.now.chance(cell, Tile) >= POSSIBLE and not (played and swapped)

    tiles = sight.now.holding(Tile) - position.tiles.keys()
    reached = {cell for cell in tiles - loose if _within_reach(position, cell)}
    for _ in range(MOST_TILES):  # several moves at once can lead a long way
        reached |= {cell for cell in tiles - loose if not reached.isdisjoint(beside(cell))}
    return frozenset(filter(still_loose, loose)).union(tiles - reached - loose)
