"""Maze as the camera sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from referee.following.findings import Agrees, Finding, Gone, Unclear, Unexplained
from referee.following.interface import TableReader
from referee.following.maze import start
from referee.following.maze.appearance import MazeAppearance
from referee.following.maze.looks import ODD, MapLooks
from referee.following.maze.owners import first_corner, pawns_have_moved, seats_fit, swapped
from referee.following.maze.recounting import must_pass
from referee.following.maze.tiles import counts_of, is_bare, is_wall, sure_count
from referee.following.observation import SURE, CellOdds, Observation, around
from referee.following.seats import pointers
from referee.games.maze.moves import Pass, map_text, parse_map
from referee.games.maze.paths import CELLS, UNREAD
from referee.games.maze.rules import CORNERS, Maze
from referee.history import GameHistory
from referee.pieces import Cell
from referee.placement import Placement
from referee.rules import Move, News, Position, Setup
from referee.verdicts import Learnt, Verdict

FOUR_CORNERS = {Cell(column, row) for column, _ in CORNERS for _, row in CORNERS}
FEWER_STROKES = 0.99  # the chance of a lower count, before it replaces a known one
MOST_LIFTED = 2  # walls, or tiles of the map, before a game has been given up
MAY_BE_GONE = 0.4  # the chance that a cell of the map is bare table


class MazeTable(TableReader):
    appearance = MazeAppearance
    has_set_up = True

    def begin(
        self, setup: Setup, sight: Observation, insist: bool, guessed: bool
    ) -> list[Verdict] | Unclear | None:
        return start.begin(setup, sight, insist)

    def locate(self, history: GameHistory, sight: Observation) -> list[Placement]:
        return start.locate(cast(Maze, history.position), sight)

    def played(self, sight: Observation) -> set[Cell]:
        return {cell for cell in sight.now.listed if is_wall(sight.now.top(cell))}

    def study(self, history: GameHistory, sight: Observation) -> Learnt | None:
        if history.placement is None:
            return None
        seen = sight.placed(history.placement).overruled(history.misread)
        if not history.steps and not history.foul and (turned := _oriented(history, sight, seen)):
            return turned
        position = cast(Maze, history.position)
        if not history.steps and position.homes[0].name != first_corner(history):
            return swapped(history)
        if not pawns_have_moved(history) and seats_fit(history, sight) is False:
            return swapped(history)
        if flipped := {cell for cell in history.loose if _is_loose_no_more(cell, seen)}:
            return Learnt(loose=history.loose - flipped)
        learnt = _map_learnt(history, seen)
        # Once play has begun, counts read off a map that has slid must not replace the true ones.
        if learnt and history.steps and history.placement not in self.locate(history, sight):
            return None
        return learnt

    def explain(self, history: GameHistory, sight: Observation, guessed: bool) -> Finding | None:
        position, now = cast(Maze, history.position), sight.now
        enough = 0.5 if position.result else SURE
        empty = [cell for cell in CELLS if (now.get(cell) or {}).get(None, 0.0) >= enough]
        if 3 * len(empty) > len(CELLS):
            return Gone()
        if history.steps and sum((gaps := _gaps(sight)).values()) > MOST_LIFTED:
            # The map is being taken up, with whatever stood on it.
            return Agrees() if position.result else Unexplained(frozenset(gaps))
        white = start.whites(now) - history.loose
        if (lifted := sum(is_bare(now.get(cell)) for cell in position.walls)) > MOST_LIFTED:
            if lifted >= 2 * len(white & position.walls) and _is_set_up_anew(position, now, white):
                return Gone(replaced=True)
            if position.result:
                return Agrees()  # Clearing up takes nothing back.
        return None if white or history.steps else _before_play(sight)

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        position = cast(Maze, position)
        shown = {cell: sure_count(sight.now.get(cell)) for cell in sight.changed & set(CELLS)}
        known = dict(zip(CELLS, position.counts, strict=True))
        counts = {c.name: str(n) for c, n in shown.items() if n and known[c] not in (n, UNREAD)}
        return counts | start.adopted(position, sight.now)

    def automatic(self, history: GameHistory, position: Position[Any]) -> Move | None:
        position = cast(Maze, position)
        if not must_pass(history, position):
            return None
        return None if must_pass(history, position.play_unchecked(Pass())) else Pass()


def _is_loose_no_more(cell: Cell, sight: Observation) -> bool:
    """It was turned black side up, or only seemed white and now has a wall laid on it."""
    was, now = (start.wall_chance(odds) for odds in (sight.earlier(cell), sight.now.get(cell)))
    walled = cell in sight.changed and sight.earlier(cell) and was < 0.5 and now >= SURE
    return bool(walled) or is_bare(sight.now.get(cell))


def _is_set_up_anew(position: Maze, now: CellOdds, white: set[Cell]) -> bool:
    """The pawns are home, or the next game's first wall is down."""
    stacked = start.pawns_on(now, SURE) <= set(CORNERS) <= start.pawns_on(now, 0.5)
    return stacked or not white <= position.walls.union(position.owners)


def _gaps(sight: Observation) -> dict[Cell, float]:
    """Where an arm has taken a tile of the map. In a dim room, one can seem to go by itself."""
    handled = (cell for cell in sight.changed.intersection(CELLS) if sight.arms_at(cell))
    chances = {cell: (sight.now.get(cell) or {}).get(None, 0.0) for cell in handled}
    return {cell: chance for cell, chance in chances.items() if chance > MAY_BE_GONE}


def _before_play(sight: Observation) -> Finding | None:
    """Until the first wall, the players may arrange things as they like."""
    pawns = start.pawns_on(sight.now)
    strays = start.pawns_on(sight.now, SURE) - set(CORNERS)
    # What was there at first sight may be a shadow, and is nobody's move.
    came = all(sight.earlier(cell) for cell in strays) and strays <= sight.changed
    if came and len(strays) == 1 and pawns.issuperset(CORNERS) and strays.isdisjoint(FOUR_CORNERS):
        return None
    return Unclear(News("pawns-misplaced")) if strays else Agrees()


def _oriented(history: GameHistory, sight: Observation, seen: Observation) -> Learnt | None:
    """Whoever lays the first wall is Player 1, and cells are named from their seat."""
    assert history.placement
    walls = [*map(history.placement.to_camera, start.whites(seen.now) - history.loose)]
    arms = [arm for wall in walls for arm in sight.arms_over(wall)]
    if len(walls) == 1:
        arms = [arm for arm in arms if arm not in pointers(sight.arms)] or arms
    stacked = start.pawns_on(seen.now).intersection(CORNERS)
    if not arms and (stacked or not start.pawns_on(seen.now)):
        return None
    placement = start.facing(sight, min(arms, key=sight.arms.index).bearing if arms else None)
    if placement is None or placement == history.placement:
        return None
    now = sight.now.placed(placement)
    if (pawns := start.pawns_on(now)) and pawns.isdisjoint(CORNERS):
        return None
    setup = history.position.setup.with_options(
        map=start.map_seen(now), start=first_corner(history)
    )
    loose = frozenset(placement.to_game(history.placement.to_camera(c)) for c in history.loose)
    return Learnt(setup, placement, loose)


def _map_learnt(history: GameHistory, sight: Observation) -> Learnt | None:
    """Counts that have come clear, or that read better than they did beside a pawn."""
    position = cast(Maze, history.position)
    pawns = start.pawns_on(sight.now).union(position.owners if history.steps else ())

    def count(cell: Cell, known: int) -> int:
        shown = sure_count(sight.now.get(cell))
        if not shown or shown == known or cell in position.walls or cell in position.owners:
            return known
        if known == UNREAD or not history.steps:
            return shown
        # A smear or a shadow takes strokes away, so fewer than were known must be very plain.
        if shown < known and counts_of(sight.now.get(cell))[shown] < FEWER_STROKES:
            return known
        # After a restart, a first reading is no better than the one in the log.
        earlier = sight.earlier(cell)
        reread = earlier and (sure_count(earlier) != shown or sight.changed & set(around(cell)))
        disturbed = ODD in MapLooks(history, sight).odds()[cell]
        return known if pawns.intersection(around(cell)) or disturbed or not reread else shown

    known = parse_map(position.setup.options["map"])
    counts = tuple(map(count, CELLS, known))
    return None if counts == known else Learnt(position.setup.with_options(map=map_text(counts)))
