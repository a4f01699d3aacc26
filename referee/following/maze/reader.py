"""Maze as the camera sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from referee.following.findings import Finding, Unclear
from referee.following.maze import start
from referee.following.maze.hidden_fouls import swapped_tiles
from referee.following.maze.likelihood import Looks, sure_count
from referee.following.maze.owners import first_corner, pawns_have_moved, seats_fit, swapped
from referee.following.maze.verdict import MazeComparison
from referee.following.observation import Observation, around
from referee.games.maze.moves import Pass, map_text, parse_map
from referee.games.maze.paths import CELLS, UNREAD
from referee.games.maze.rules import CORNERS, Maze
from referee.history import GameHistory
from referee.pieces import Cell
from referee.placement import Placement
from referee.rules import End, Move, News, Position, Setup
from referee.verdicts import Learnt, Verdict


class MazeTable:
    unseen_move = "pass"
    dealing: tuple[News, ...] = ()

    def begin(
        self, setup: Setup, sight: Observation, insist: bool
    ) -> list[Verdict] | Unclear | None:
        return start.begin(setup, sight, insist)

    def locate(self, ledger: GameHistory, sight: Observation) -> list[Placement]:
        return start.locate(cast(Maze, ledger.position), sight)

    def study(self, ledger: GameHistory, sight: Observation) -> Learnt | None:
        if ledger.placement is None:
            return None
        seen = sight.placed(ledger.placement).overruled(ledger.misread)
        if not ledger.steps and not ledger.foul and (turned := _oriented(ledger, sight, seen)):
            return turned
        position = cast(Maze, ledger.position)
        if not ledger.steps and position.homes[0].name != first_corner(ledger):
            return swapped(ledger)
        if not pawns_have_moved(ledger) and seats_fit(ledger, sight) is False:
            return swapped(ledger)
        if flipped := {cell for cell in ledger.loose if sure_count(seen.now.get(cell))}:
            return Learnt(loose=ledger.loose - flipped)
        learnt = _map_learnt(ledger, seen)
        # Once play has begun, counts read off a map that has slid must not replace the true ones.
        if learnt and ledger.steps and ledger.placement not in self.locate(ledger, sight):
            return None
        return learnt

    def explain(self, ledger: GameHistory, sight: Observation, guessed: bool) -> Finding:
        latest = [move for move in ledger.moves if move.cells][-1:]
        believed = {move.cells[0] for move in latest if move.deed.kind == "exit"}
        believed |= {ledger.at_fault} if ledger.at_fault else set()
        looks = Looks(cast(Maze, ledger.position), sight, ledger.loose, frozenset(believed))
        return MazeComparison(ledger, looks).finding()

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        position = cast(Maze, position)
        shown = {cell: sure_count(sight.now.get(cell)) for cell in sight.changed & set(CELLS)}
        known = dict(zip(CELLS, position.counts, strict=True))
        counts = {c.name: str(n) for c, n in shown.items() if n and known[c] not in (n, UNREAD)}
        return counts | start.adopted(position, sight.now)

    def automatic(self, position: Position[Any]) -> Move | None:
        position = cast(Maze, position)
        if position.walls_left[position.to_move - 1] or position.foul(Pass()):
            return None
        other = position.opponent
        return None if position.stuck(other) and not position.walls_left[other - 1] else Pass()

    def offer(self, ledger: GameHistory) -> Move | None:
        position = cast(Maze, ledger.position)
        stalemate = not position.foul(Pass()) and position.stuck(position.opponent)
        return End() if stalemate and not ledger.foul else None


def _oriented(ledger: GameHistory, sight: Observation, seen: Observation) -> Learnt | None:
    """Whoever lays the first wall is Player 1, and cells are named from their seat."""
    assert ledger.placement
    walls = map(ledger.placement.to_camera, start.whites(seen.now) - ledger.loose)
    arms = [arm for wall in walls for arm in sight.arms_over(wall)]
    stacked = start.pawns_on(seen.now).intersection(CORNERS)
    if not arms and (stacked or not start.pawns_on(seen.now)):
        return None
    placement = start.facing(sight, min(arms, key=sight.arms.index).bearing if arms else None)
    if placement is None or placement == ledger.placement:
        return None
    now = sight.now.placed(placement)
    if (pawns := start.pawns_on(now)) and pawns.isdisjoint(CORNERS):
        return None
    setup = ledger.position.setup.with_options(map=start.map_seen(now), start=first_corner(ledger))
    loose = frozenset(placement.to_game(ledger.placement.to_camera(c)) for c in ledger.loose)
    return Learnt(setup, placement, loose)


def _map_learnt(ledger: GameHistory, sight: Observation) -> Learnt | None:
    """Counts that have come clear, or that read better than they did beside a pawn."""
    position = cast(Maze, ledger.position)
    disturbed = swapped_tiles(ledger, Looks(position, sight, ledger.loose))
    pawns = start.pawns_on(sight.now)

    def count(cell: Cell, known: int) -> int:
        shown = sure_count(sight.now.get(cell))
        if not shown or shown == known or cell in position.walls or cell in position.owners:
            return known
        if known == UNREAD or not ledger.steps:
            return shown
        return known if pawns.intersection(around(cell)) or cell in disturbed else shown

    known = parse_map(position.setup.options["map"])
    counts = tuple(map(count, CELLS, known))
    return None if counts == known else Learnt(position.setup.with_options(map=map_text(counts)))
