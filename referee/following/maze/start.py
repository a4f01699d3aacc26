"""Finding a game of Maze on the table: its set-up, a game under way, or one seen before."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from referee.following.findings import Unclear
from referee.following.maze.tiles import is_bare, is_wall, is_white, lies_flat, sure_count
from referee.following.observation import POSSIBLE, SURE, CellOdds, Observation, distance, grouped
from referee.following.seats import apart
from referee.games.maze.moves import map_text
from referee.games.maze.paths import CELLS, MAP, SIZE, UNREAD
from referee.games.maze.rules import CORNERS, NESTS, PAWNS, WALLS, Maze
from referee.pieces import Cell, Extent, Odds, Standing, Tile
from referee.placement import Placement
from referee.rules import News, Setup
from referee.verdicts import Corrected, Learnt, Notice, NoticeKind, Started, Verdict

MOST_MISSING = 2  # map tiles that read as empty
LEAST_SEEN = 36  # map tiles in view
MOST_WHITE = 12
MOST_WALLS_AS_MOVES = 3
STANDING = 0.3
LEAST_MATCHING = 0.7  # share of the counts that can be compared
LEAST_COMPARED = 15
TO_HOME = 155.0
"""Degrees from the game's north to the seat of the player on `g1`: south, and a little right."""
BOTTOM = 180.0


def placements(readings: CellOdds) -> list[Placement]:
    """The four ways in which a map lies on the table, if one does."""
    held = readings.holding(Tile, STANDING) | readings.holding(Standing, STANDING)
    if len(held) < LEAST_SEEN:
        return []
    votes = Counter(cell.shifted(-c.column, -c.row) for cell in held for c in CELLS)
    corner, seen = max(sorted(votes.items()), key=lambda vote: vote[1])
    square = Extent(corner, SIZE, SIZE)
    missing = sum(cell not in held and cell not in readings.covered for cell in square)
    if seen < LEAST_SEEN or missing > MOST_MISSING or list(votes.values()).count(seen) > 1:
        return []
    middle = SIZE // 2
    centre = corner.shifted(middle, middle)
    return [Placement.joining(Cell(middle, middle), centre, turns) for turns in range(4)]


def whites(readings: CellOdds, at_least: float = 0.5) -> set[Cell]:
    listed = ((cell, odds) for cell, odds in readings.listed.items() if cell in MAP)
    return {cell for cell, odds in listed if grouped(odds, is_white).get(True, 0.0) > at_least}


def pawns_on(readings: CellOdds, at_least: float = STANDING) -> set[Cell]:
    return {cell for cell in readings.holding(Standing, at_least) if cell in MAP}


def facing(sight: Observation, bearing: float | None) -> Placement | None:
    """With the stacks on `g1` and `a7`, and `g1` toward the bearing."""

    def stacks(placement: Placement) -> float:
        return sum(_like_a_stack(sight.now.get(placement.to_camera(c)) or {}) for c in CORNERS)

    def turned_away(placement: Placement) -> float:
        towards = BOTTOM if bearing is None else bearing
        return apart(placement.bearing(towards, sight.board.north), TO_HOME)

    ways = placements(sight.now)
    return min(ways, key=lambda way: (-round(stacks(way), 3), turned_away(way)), default=None)


def _like_a_stack(odds: Odds) -> float:
    """The edges of pawns can read as white, a blank or nothing, and no tile of a map does."""
    others = (p for p in odds if not (isinstance(p, Tile) and p.strokes) or is_white(p))
    return sum(odds[p] * (1 if isinstance(p, Standing) else STANDING) for p in others)


def wall_chance(odds: Odds | None) -> float:
    return grouped(odds or {}, is_wall).get(True, 0.0)


def map_seen(readings: CellOdds) -> str:
    return map_text([sure_count(readings.get(cell)) or UNREAD for cell in CELLS])


def begin(setup: Setup, sight: Observation, insist: bool) -> list[Verdict] | Unclear | None:
    if (placement := facing(sight, None)) is None:
        return None
    seen = sight.placed(placement)
    white, pawns = whites(seen.now), pawns_on(seen.now)
    walls = {cell for cell in white - NESTS if wall_chance(seen.now.get(cell)) >= POSSIBLE}
    if white - walls - NESTS:  # Where grey tiles pass for white, one with two strokes is no wall.
        walls &= whites(seen.now, SURE) | seen.changed
    if len(white) > MOST_WHITE:
        return None
    started = Started(setup.with_options(map=map_seen(seen.now)), placement)
    away = pawns_on(seen.now, SURE) - set(CORNERS)
    first_seen = sight.before is None or not placements(sight.before)
    unwatched = sight.before is None or (first_seen and not sight.arms)
    under_way = len(walls) > MOST_WALLS_AS_MOVES or (away and len(walls) > 1)
    if (insist and (walls or away)) or (unwatched and under_way):
        return [started, *_joined(Maze.opening(started.setup), seen.now)]
    laid = {cell for cell in white if is_bare(seen.earlier(cell))}
    # Before any pawn has moved, one that seemed to stand where a wall now lies was a shadow.
    laid |= walls if first_seen and pawns else walls & pawns_on(seen.before or seen.now, SURE)
    if not insist and not laid:
        if not pawns.issuperset(CORNERS) or away - NESTS:
            return Unclear(News("pawns-misplaced")) if len(pawns) > 1 else None
        if walls:  # perhaps the last game's, still to be cleared
            return Unclear(News("map-white", cells=tuple(sorted(white))))
    blank = [cell for cell in CELLS if cell not in CORNERS and sure_count(seen.now.get(cell)) == 0]
    faults = {"map-blank": blank, "map-white": sorted(white - laid)}
    news = tuple(News(kind, cells=tuple(cells)) for kind, cells in faults.items() if cells)
    loose = [Learnt(loose=frozenset(white - laid))] if white - laid else []
    return [replace(started, news=news), *loose]


def _joined(position: Maze, readings: CellOdds) -> list[Verdict]:
    walls, pawns = whites(readings), pawns_on(readings, 0.5)
    facts = adopted(position, readings)
    moving = bool(pawns - set(CORNERS))
    facts["turn"] = str(1 if moving else len(walls) % 2 + 1)
    unsure = [Learnt(unsure=frozenset(pawns))] if moving else []
    return [Corrected(facts), *unsure, Notice(News(NoticeKind.JOINED, int(facts["turn"])))]


def adopted(position: Maze, readings: CellOdds) -> dict[str, str]:
    """The facts that make the position what the table shows."""
    hidden = {cell for cell in CELLS if cell in readings.covered}
    standing = pawns_on(readings, 0.5) | {c for c in position.owners if lies_flat(readings.top(c))}
    walls = whites(readings) - standing | position.walls & (hidden | standing)
    facts = {cell.name: "wall" for cell in sorted(walls - position.walls)}
    facts |= {cell.name: "empty" for cell in sorted(position.walls - walls)}
    left = list(position.walls_left)
    for _ in range(min(len(walls), 2 * WALLS) - len(position.walls)):
        left[left.index(max(left))] = max(max(left) - 1, 0)
    if tuple(left) != position.walls_left:
        facts |= {f"walls {player}": str(count) for player, count in enumerate(left, 1)}
    for player, cells in enumerate(_pawns(position, standing, hidden), 1):
        if tuple(sorted(cells)) != position.pawns[player - 1]:
            facts[f"pawns {player}"] = " ".join(cell.name for cell in sorted(cells)) or "none"
    return facts


def _pawns(position: Maze, standing: set[Cell], hidden: set[Cell]) -> list[list[Cell]]:
    """Each pawn that turned up is the nearest that is missing, or else one from a stack."""
    pawns = [list(cells) for cells in position.pawns]
    gone_out = {position.exit(p) for p in (1, 2) if len(pawns[p - 1]) < PAWNS}
    arrived, present = standing - position.owners.keys() - gone_out, standing | hidden
    while arrived:
        spare = [(cells, c) for cells in pawns for c in cells if c not in present]
        spare = spare or [(cells, c) for cells in pawns for c in cells if cells.count(c) > 1]
        pairs = [(cells, start, end) for cells, start in spare for end in sorted(arrived)]
        if not pairs:
            break
        cells, start, end = min(pairs, key=lambda pair: distance(*pair[1:]))
        cells[cells.index(start)] = end
        arrived.remove(end)
    return [[cell for cell in cells if cell in present] for cells in pawns]


def locate(position: Maze, sight: Observation) -> list[Placement]:
    def matching(placement: Placement) -> float:
        shown = (sure_count(sight.now.get(placement.to_camera(cell))) for cell in CELLS)
        same = [a == b for a, b in zip(shown, position.counts, strict=True) if a and b]
        return sum(same) / len(same) if len(same) >= LEAST_COMPARED else 0.0

    shares = {placement: matching(placement) for placement in placements(sight.now)}
    best = max([LEAST_MATCHING, *shares.values()])
    return [placement for placement, share in shares.items() if share == best]
