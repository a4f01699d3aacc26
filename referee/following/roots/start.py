"""Finding a game of Roots on the table: its first tile, a game under way, or one seen before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations, product

from referee.following.observation import SURE, CellOdds, Observation, beside, grouped, likeliest
from referee.following.seats import ONE_CHAIR, apart
from referee.games.roots.rules import CENTRE, FIELD, GRID, SIZE, Lay, Roots
from referee.pieces import Board, Cell, Colour, Extent, Odds, Piece, Sides, Tile
from referee.placement import Placement
from referee.rules import News, Setup
from referee.verdicts import Corrected, Learnt, Notice, NoticeKind, Started, Verdict

MOST_TILES = 4  # that are told as moves, when they are first seen together
FEW_TILES = 2  # that have their like in any hand
NEXT_CHAIR, NEXT_SIDE, ACROSS = 22.0, 70.0, 110.0  # degrees
LEAST_UNWATCHED = 6  # tiles that fit, before some that lie about are taken for a game
LIKELY = 0.8  # enough for each of several tiles
MOST_LOOSE = 6  # more tiles than this lying about are a deal or a map, not a game
LEAST_MATCHING = 0.6  # share of the tiles in view


def faces(odds: Odds) -> Mapping[Sides | None, float]:
    """None is no tile."""
    return grouped(odds, lambda piece: piece.strokes if isinstance(piece, Tile) else None)


def fixed_grid(board: Board) -> Extent | None:
    grid = board.grid
    return grid if grid and grid.columns == grid.rows == SIZE else None


def likeliest_faces(readings: CellOdds) -> dict[Cell, Sides]:
    found = {cell: likeliest(faces(odds)) for cell, odds in readings.listed.items()}
    return {cell: face for cell, face in found.items() if face is not None}


def first_tiles(sight: Observation, insist: bool = False) -> set[Cell]:
    """The tiles that open a game, in the camera's cells; none if tiles are only being sorted."""
    grid, now = fixed_grid(sight.board), sight.now
    tiles = {c: face for c, face in likeliest_faces(now).items() if grid is None or c in grid}
    # The shadow of a tile, or its glare, can look rather like a blank beside it.
    if not fit(set(tiles), tiles):
        tiles = {c: face for c, face in tiles.items() if face or now.chance(c, Tile) >= SURE}
    old = set() if insist else sight.held_before()
    new = now.holding(Tile, SURE) & tiles.keys() - old
    if len(likely := now.holding(Tile, LIKELY) & tiles.keys() & sight.arrivals()) > 1:
        new |= likely
    if not new or (sight.board.spare and not insist):
        return set()
    group = max((_group(cell, tiles) for cell in sorted(new)), key=len)
    near = group.union(*map(beside, group), grid or ())
    taken = any(now.get(cell) and not now.chance(cell, Tile) for cell in old & near)
    crowded = len(tiles) - len(group) > MOST_LOOSE and not group <= sight.arrivals()
    if not insist and (crowded or (taken and len(old) > 1) or sight.is_being_cleared):
        return set()
    contested = _between_arms(group, sight) > _to_contest(group) and not may_be_a_map(group, now)
    # What is uncovered in a heap comes beside old tiles, which it need not fit.
    contested = contested and len(group - sight.arrivals()) < 2
    if not (insist or fit(group, tiles, misfits=int(contested))):
        return set()
    return group if _within_five(group) else set()


def _to_contest(group: set[Cell]) -> float:
    """A row may be a hand, whose dealer's arm comes now from the seat, now from the stock."""
    return ACROSS if in_a_row(group) else NEXT_CHAIR


def _group(cell: Cell, tiles: Mapping[Cell, Sides]) -> set[Cell]:
    group, edge = {cell}, [cell]
    while edge:
        joined = {other for other in beside(edge.pop()) if other in tiles} - group
        group |= joined
        edge += joined
    return group


def may_be_a_map(cells: Iterable[Cell], now: CellOdds) -> bool:
    """A black tile in the sun can look more white than black."""

    def of_a_map(piece: Piece | None) -> bool:
        return isinstance(piece, Tile) and piece.colour == Colour.BLACK and bool(piece.strokes)

    chances = (grouped(now.listed.get(cell, {}), of_a_map).get(True, 0.0) for cell in cells)
    return all(chance > 1 - LIKELY for chance in chances)


def _between_arms(group: set[Cell], sight: Observation) -> float:
    """The widest angle between two that laid these tiles. Two over one tile did not both lay it."""
    arms = [[arm.bearing for arm in sight.arms_over(cell)] for cell in group & sight.arrivals()]
    pairs = (pair for two in combinations(arms, 2) for pair in product(*two))
    return max((apart(*pair) for pair in pairs), default=0.0)


def fit(group: set[Cell], tiles: Mapping[Cell, Sides], misfits: int = 0) -> bool:
    """One joint in ten may be misread, and `misfits` more."""
    sides = [
        (side in tiles[cell]) == (side.turned(2) in tiles[other])
        for cell in group
        for side, other in cell.neighbours()
        if other in group
    ]
    return 10 * (sides.count(False) - 2 * misfits) <= len(sides)


def in_a_row(cells: Iterable[Cell]) -> bool:
    return any(len(set(axis)) == 1 for axis in zip(*cells, strict=True))


def _within_five(cells: Iterable[Cell]) -> bool:
    return all(max(axis) - min(axis) < SIZE for axis in zip(*cells, strict=True))


def anchored(setup: Setup, sight: Observation, group: set[Cell]) -> tuple[Setup, Placement]:
    if grid := fixed_grid(sight.board):
        return setup.with_options(grid="fixed"), Placement.joining(Cell(0, 0), grid.corner)
    tiles = likeliest_faces(sight.now)

    def laid_when(cell: Cell) -> tuple[int, int, Cell]:
        opens = bool(tiles[cell]) and len(tiles[cell]) % 2 == 0
        return -opens, _laid_when(cell, sight), cell

    return setup.with_options(grid="free"), Placement.joining(CENTRE, min(group, key=laid_when))


def strays(sight: Observation, group: set[Cell], placement: Placement) -> frozenset[Cell]:
    return frozenset(map(placement.to_game, sight.now.holding(Tile) - group))


def _is_play(group: set[Cell], sight: Observation) -> bool:
    """Whether tiles that fit are a game, and not a hand, a row of walls or the start of a map."""
    tiles = likeliest_faces(sight.now)
    parities = {cell: _parities(sight.now.listed[cell]) for cell in group}
    if len(group) < 2 or len(set().union(*parities.values())) < 2:
        return False
    if not (laid := group & sight.arrivals()):
        return len(group) >= LEAST_UNWATCHED and not sight.dealing
    one_arm = len(sight.arms) == 1 and (sight.dealing or laid <= sight.arms[0].cells)
    if len(laid) >= MOST_TILES and one_arm:
        return False  # A handful, put down as it was swept up.
    angle = _between_arms(group, sight)
    # From one seat, a row may be a hand or the edge of a map, however well it fits.
    # And in a stock, three may fit the one that is put back.
    least = MOST_TILES if len(laid) > 1 else LEAST_UNWATCHED
    enough = len(group) >= least and not in_a_row(group)
    handfuls = group <= set().union(*(arm.cells for arm in sight.arms))
    if not may_be_a_map(group, sight.now):
        arms_enough = len(sight.arms) >= len(group) and all(map(sight.arms_over, group))
        arm_missed = laid == group and not (arms_enough or handfuls)
        return angle > ONE_CHAIR or arm_missed or enough
    # A dark first tile may show only beside the second.
    if laid != group and (len(group - laid) > 1 or angle < ACROSS):
        return len(group) >= LEAST_UNWATCHED
    in_order = sorted(group, key=lambda cell: (_laid_when(cell, sight), len(tiles[cell]) % 2))
    in_turn = all(index % 2 in parities[cell] for index, cell in enumerate(in_order))
    if in_turn:
        arm_missed = len(sight.arms) < len(group) and not (handfuls or sight.dealing)
        return angle > NEXT_CHAIR or enough or arm_missed
    return angle > NEXT_SIDE and len(group) >= LEAST_UNWATCHED  # somebody drew


def _overruns_its_grid(group: set[Cell], sight: Observation) -> bool:
    """One tile over the edge is a foul. More are a map, however well it fits."""
    return len(_group(min(group), likeliest_faces(sight.now)) - group) > 1


def _parities(odds: Odds) -> set[int | None]:
    """Those that a tile may well have. A blank has None."""
    read = {face: chance for face, chance in faces(odds).items() if face is not None}
    likely = (face for face in read if read[face] > max(read.values()) / 3)
    return {len(face) % 2 if face else None for face in likely}


def _may_open(group: set[Cell], sight: Observation) -> bool:
    """One tile that needs no draw before it, or two from different sides."""
    if len(group) == 1:
        return 0 in _parities(sight.now.listed[min(group)])
    return len(group) == 2 and _between_arms(group, sight) > NEXT_SIDE


def _is_roots(group: set[Cell], sight: Observation) -> bool:
    """When nobody has said which game is played."""
    if not fixed_grid(sight.board):
        return _is_play(group, sight)
    # A map may be laid over the printed grid, and cleared off it.
    if _may_open(group, sight) or not may_be_a_map(group, sight.now):
        return True
    return _is_play(group, sight) and not _overruns_its_grid(group, sight)


def _laid_when(cell: Cell, sight: Observation) -> int:
    """Which arm first passed over it, unless it lay there before any."""
    if sight.before and sight.before.top(cell):
        return -1
    return min(map(sight.arms.index, sight.arms_over(cell)), default=0)


def begin(setup: Setup, sight: Observation, insist: bool, guessed: bool) -> list[Verdict] | None:
    if not (group := first_tiles(sight, insist)):
        return None
    if guessed and not (insist or _is_roots(group, sight)):
        return None
    setup, placement = anchored(setup, sight, group)
    verdicts: list[Verdict] = [Started(setup, placement)]
    if loose := strays(sight, group, placement):
        verdicts.append(Learnt(loose=loose))
    watched = len(group) < MOST_TILES or (len(group) == MOST_TILES and group <= sight.arrivals())
    if not watched or (insist and len(group) > 1):
        seen = likeliest_faces(sight.now.placed(placement))
        facts = joined(Roots.opening(setup), {c: f for c, f in seen.items() if c not in loose})
        verdicts += [Corrected(facts), Notice(News(NoticeKind.JOINED, int(facts["turn"])))]
    return verdicts


def joined(position: Roots, tiles: Mapping[Cell, Sides]) -> dict[str, str]:
    """The facts of a position with these tiles, the new ones having been laid in turn."""
    board = FIELD if position.free else GRID
    tiles = {c: face for c, face in tiles.items() if c in board or c in position.tiles}
    facts = {cell.name: "empty" for cell in position.tiles if cell not in tiles and cell in board}
    for cell, face in tiles.items():
        if position.tiles.get(cell) != face and cell in board:
            facts[cell.name] = face.letters or "joker"
    # A tile that went from one cell to another was not laid.
    new = sorted(tiles.keys() - position.tiles.keys())[len(position.tiles.keys() - tiles.keys()) :]
    after = position
    for cell in new:
        after = replace(after.play_unchecked(Lay(cell, tiles[cell])), result=None)
    if new:
        facts |= {f"hand {p}": str(max(held, 1)) for p, held in enumerate(after.hands, 1)}
        facts |= {"turn": str(after.to_move), "plays 1": "odd" if after.plays_odd(1) else "even"}
    # Whose Joker it was cannot be told, until there is one for everybody.
    if not after.jokers:
        facts |= {f"joker {player}": "spent" for player in position.jokers}
    return facts


def _votes(position: Roots, seen: Mapping[Cell, Sides], board: Board) -> Counter[Placement]:
    """How many of the tiles that are seen match, for each way in which the game may lie."""
    votes = Counter[Placement]()
    for cell, face in position.tiles.items():
        for turns in range(4):
            turned = face.turned(turns)
            votes.update(Placement.joining(cell, c, turns) for c in seen if seen[c] == turned)
    if not position.free and (grid := fixed_grid(board)):
        corners = (Cell(0, 0), Cell(SIZE - 1, SIZE - 1))
        on_grid = (p for p in votes if all(p.to_camera(corner) in grid for corner in corners))
        votes = Counter({placement: votes[placement] for placement in on_grid})
    return votes


def is_part_of(position: Roots, sight: Observation) -> bool:
    group, seen = first_tiles(sight), likeliest_faces(sight.now)
    votes = _votes(position, {cell: seen[cell] for cell in group}, sight.board)
    return len(group) in votes.values()


def locate(position: Roots, sight: Observation) -> list[Placement]:
    seen = likeliest_faces(sight.now)
    votes = _votes(position, seen, sight.board)
    most = max(votes.values(), default=0)

    def in_view(placement: Placement) -> int:
        return sum(placement.to_camera(cell) not in sight.now.covered for cell in position.tiles)

    # A map or a stock has a match somewhere for any few tiles.
    enough = 2 * most >= max(len(position.tiles), len(seen) - MOST_LOOSE)
    if len(position.tiles) <= FEW_TILES and len(seen) > most:
        # The rest of a hand does not fit them, and it lies on no grid.
        gridded = position.free or fixed_grid(sight.board) is not None
        enough = enough and gridded and fit(set(seen), seen)
    best = (placement for placement, count in votes.items() if count == most and enough)
    return [placement for placement in best if most >= LEAST_MATCHING * in_view(placement)]
