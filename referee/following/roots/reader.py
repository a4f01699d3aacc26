"""Roots as the camera sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from referee.following.findings import Agrees, Finding, Gone
from referee.following.interface import TableReader
from referee.following.observation import POSSIBLE, SURE, Observation, beside
from referee.following.roots import start
from referee.following.roots.appearance import RootsAppearance, one_more_tile
from referee.following.roots.start import MOST_TILES, faces
from referee.following.seats import ONE_CHAIR, SAME_SEAT, apart
from referee.following.tracking.search import MOST_ACTS
from referee.games.roots.rules import CENTRE, GRID, SIZE, Roots
from referee.history import GameHistory
from referee.pieces import Cell, Tile
from referee.placement import Placement
from referee.rules import News, Position, Setup
from referee.verdicts import Corrected, Learnt, Moved, Verdict

WELL_CLEAR = 4  # cells from the nearest played tile
MOST_LIFTED = 2  # tiles, before the game may have been swept away


class RootsTable(TableReader):
    appearance = RootsAppearance
    unseen_move = "draw"
    dealing = (News("spare-blanks"),)

    def begin(
        self, setup: Setup, sight: Observation, insist: bool, guessed: bool
    ) -> list[Verdict] | None:
        return start.begin(setup, sight, insist, guessed)

    def locate(self, history: GameHistory, sight: Observation) -> list[Placement]:
        return start.locate(cast(Roots, history.position), sight)

    def worth_rebuilding(self, position: Position[Any]) -> set[Cell]:
        tiles = cast(Roots, position).tiles
        return set(tiles) if len(tiles) > MOST_LIFTED else set()

    def shows_part_of(self, history: GameHistory, sight: Observation) -> bool:
        return start.is_part_of(cast(Roots, history.position), sight)

    def study(self, history: GameHistory, sight: Observation) -> Learnt | None:
        position = cast(Roots, history.position)
        if not position.tiles and (group := start.first_tiles(sight)):
            setup, placement = start.anchored(position.setup, sight, group)
            was = history.placement
            same_first = position.free and was is not None and was.to_camera(CENTRE) in group
            if setup != position.setup or not (placement == was or same_first):
                return Learnt(setup, placement, start.strays(sight, group, placement))
        if history.placement is None:
            return None
        loose = _loose(position, history.loose, sight.placed(history.placement))
        return None if loose == history.loose else Learnt(loose=loose)

    def explain(self, history: GameHistory, sight: Observation, guessed: bool) -> Finding | None:
        position, now = cast(Roots, history.position), sight.now
        gone = [c for c in position.tiles if now.get(c) and now.chance(c, Tile) <= 1 - SURE]
        swept = len(gone) > MOST_LIFTED or len(gone) == len(position.tiles) > 1
        if swept and 2 * len(gone) > len(position.tiles) and not _taken_back(history, gone):
            return Gone()
        if position.result:
            if len(now.holding(Tile, SURE) - position.tiles.keys() - history.loose) > MOST_TILES:
                return Gone()
            # Clearing up takes nothing back.
            return Agrees() if gone else None
        if not guessed:
            return Gone(mistaken=True) if _is_being_dealt(history, sight) else None
        return _set_up_after_all(history, sight) if position.free else _under_a_map(history, sight)

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        position = cast(Roots, position)
        hidden = {c: f for c, f in position.tiles.items() if sight.now.get(c) is None}
        seen = start.likeliest_faces(sight.now)
        for cell, face in position.tiles.items():
            if faces(sight.now.get(cell) or {}).get(face, 0.0) >= POSSIBLE:
                seen[cell] = face
        return start.joined(position, seen | hidden)

    def recount(self, position: Position[Any]) -> Corrected | None:
        return one_more_tile(cast(Roots, position))

    def offer(self, history: GameHistory) -> Learnt | None:
        if history.foul and history.foul.foul.rule == "joker-spent":
            setup = history.position.setup
            return Learnt(replace(setup, rules=setup.rules | {"extra-jokers"}))
        return None


def _taken_back(history: GameHistory, gone: list[Cell]) -> bool:
    """In one handful: just the latest moves of a game that goes on."""
    laid = [cell for move in history.moves for cell in move.cells]
    few = len(gone) <= min(MOST_ACTS, len(laid) - 2)
    return few and not history.position.result and set(gone) == set(laid[-len(gone) :])


def _set_up_after_all(history: GameHistory, sight: Observation) -> Finding | None:
    """Those who lay out a hand or a Maze map can begin it with a few legal moves of Roots."""
    played, seen = cast(Roots, history.position).tiles, start.likeliest_faces(sight.now)
    tiles = sight.now.holding(Tile, SURE) - history.loose
    new = tiles - played.keys()
    if not start.may_be_a_map(tiles, sight.now):
        misfit = new and not start.fit(tiles, seen)
        foul = misfit or (new and len(tiles) > SIZE)
        dealt = foul and start.in_a_row(tiles) and _only_one_seat(history, sight.bearing_at(*new))
        if dealt or len(tiles) > SIZE * SIZE + MOST_TILES:
            return Gone(mistaken=True)
        # A little one's first four tiles may fit by chance.
        latest = sight.arms[-1].bearing if sight.arms else None
        if misfit and len(played) <= MOST_TILES and _from_one_seat(history, latest, len(played)):
            return Agrees(frozenset(new)) if len(new) == 1 else Gone(mistaken=True)
        return None
    if len(tiles) > SIZE * SIZE or len(new) > MOST_TILES:
        return Gone(mistaken=True)
    if len(new) == 1 and start.in_a_row(tiles) and _from_one_seat(history, sight.bearing_at(*new)):
        return Agrees(frozenset(new))
    if len(played) >= MOST_TILES or start.fit(tiles, seen):
        return None
    if len(new) > 1:
        return Gone(mistaken=True)
    too_soon = start.in_a_row(tiles) or len(played) < MOST_TILES - 1
    return Agrees(frozenset(new)) if too_soon else None


def _is_being_dealt(history: GameHistory, sight: Observation) -> bool:
    """A lone first tile has proved to be a spare, and the next does not even fit it."""
    if not sight.board.spare or len(cast(Roots, history.position).tiles) != 1 or history.foul:
        return False
    tiles = sight.now.holding(Tile, SURE) - history.loose
    return not start.fit(tiles, start.likeliest_faces(sight.now))


def _under_a_map(history: GameHistory, sight: Observation) -> Finding | None:
    """One person lays black tiles on the printed grid that do not fit, or run over its edge."""
    tiles, seen = sight.now.holding(Tile, SURE), start.likeliest_faces(sight.now)
    new = tiles - cast(Roots, history.position).tiles.keys() - history.loose
    gaps = _gaps_to(history.moves, sight.bearing_at(*new)) if new else []
    if not gaps or max(gaps) > ONE_CHAIR or not start.may_be_a_map(tiles, sight.now):
        return None
    return None if start.fit(tiles, seen) and new <= set(GRID) else Gone(mistaken=True)


def _from_one_seat(history: GameHistory, bearing: float | None, moves: int = 2) -> bool:
    """Whether this arm made so many moves before, as when one person lays out the rest of a row."""
    gaps = _gaps_to([move for move in history.moves if move.cells][-moves:], bearing)
    return len(gaps) > 1 and max(gaps) < start.NEXT_CHAIR


def _only_one_seat(history: GameHistory, bearing: float | None) -> bool:
    """Whether this arm and all those before it are one person's, who may be laying out a hand."""
    gaps = _gaps_to(history.moves, bearing)
    return bool(gaps) and max(gaps) < SAME_SEAT


def _gaps_to(moves: list[Moved], bearing: float | None) -> list[float]:
    """In degrees, from this arm to each of theirs that showed."""
    if bearing is None:
        return []
    return [apart(bearing, move.bearing) for move in moves if move.bearing is not None]


def _within_reach(position: Roots, cell: Cell, loose: frozenset[Cell]) -> bool:
    """Whether a tile put there can be meant as a move."""
    if position.setup.options.get("grid") != "free":
        in_a_hand = position.tiles.keys().isdisjoint(beside(cell)) and loose & {*beside(cell)}
        return cell in GRID or (not in_a_hand and any(other in GRID for other in beside(cell)))
    gaps = (max(abs(cell[0] - tile[0]), abs(cell[1] - tile[1])) for tile in position.tiles)
    near = cell in position.room and min(gaps, default=0) < WELL_CLEAR
    return near or any(other in position.tiles for other in beside(cell))


def _loose(position: Roots, loose: frozenset[Cell], sight: Observation) -> frozenset[Cell]:
    def still_loose(cell: Cell) -> bool:
        if sight.now.get(cell) is None:
            return True
        played = cell in sight.changed and any(other in position.tiles for other in beside(cell))
        before, chance = sight.before or sight.now, sight.now.chance(cell, Tile)
        # A patch of sun may have passed for a blank, until one was laid there.
        proved = before.chance(cell, Tile) < start.LIKELY and chance >= SURE
        swapped = proved or before.top(cell) != sight.now.top(cell)
        return chance >= POSSIBLE and not (played and swapped)

    tiles, covered = sight.now.holding(Tile) - position.tiles.keys(), sight.now.covered
    reached = {cell for cell in tiles - loose if _within_reach(position, cell, loose)}
    for _ in range(MOST_TILES):  # several moves at once can lead a long way
        reached |= {cell for cell in tiles - loose if not reached.isdisjoint(beside(cell))}
    # Several that came side by side, and clear of the game, are a hand or the stock.
    game = {*position.tiles, *(c for at in position.tiles for c in beside(at) if c in covered)}
    joined = any(other in game for cell in reached for other in beside(cell))
    plain = reached & sight.now.holding(Tile, start.LIKELY)
    paired = {cell for cell in reached if len(plain) > 1 and not reached.isdisjoint(beside(cell))}
    if position.free and position.tiles and not joined and paired and paired <= sight.changed:
        reached -= paired
    return frozenset(filter(still_loose, loose)).union(tiles - reached - loose)
