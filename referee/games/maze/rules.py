"""GEMJI Maze: walk three pawns across a map of counts, and out at the far corner."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from referee.games.maze import paths
from referee.games.maze.moves import Pass, Walk, Wall, parse_map, parse_move
from referee.games.maze.paths import CELLS, INDEX, MAP, OUT, UNREAD, Ground
from referee.notation import CELL, parse_cell, quoted
from referee.pieces import Cell
from referee.rules import Foul, Game, News, Position, RefereeError, Setup, SetupError, relocated
from referee.view import Fact, Result, Shape, Square, Thing, View

PAWNS = 3
WALLS = 4
OPENING_WALLS = 6
CORNERS = (Cell(6, 0), Cell(0, 6))
NESTS = frozenset(c for c in MAP for k in CORNERS if max(abs(c[0] - k[0]), abs(c[1] - k[1])) <= 1)
_PAWN_LIST = r"none|[a-g][1-7](,? [a-g][1-7]){0,2}"
_bits = lru_cache(maxsize=8)(paths.bits)
"""A move changes only one of the sets of pawns and walls."""

MazeMove = Wall | Walk | Pass


@dataclass(frozen=True)
class Maze(Position[MazeMove]):
    setup: Setup
    counts: tuple[int, ...]
    """Row by row from `a1`."""
    homes: tuple[Cell, Cell]
    pawns: tuple[tuple[Cell, ...], ...]
    """Each player's pawns that are still in the maze, sorted."""
    walls: frozenset[Cell] = frozenset()
    walls_left: tuple[int, ...] = (WALLS, WALLS)
    to_move: int = 1
    result: Result | None = None

    @classmethod
    def opening(cls, setup: Setup) -> Maze:
        if "map" not in setup.options:
            raise SetupError("Maze needs its map: add a line `map:` with seven rows of counts")
        if (start := setup.options.get("start", "g1")) not in ("g1", "a7"):
            raise SetupError(f"Player 1 starts on g1 or a7, not {quoted(start)}")
        homes = CORNERS if start == "g1" else (CORNERS[1], CORNERS[0])
        pawns = tuple((home,) * PAWNS for home in homes)
        return cls(setup, parse_map(setup.options["map"]), homes, pawns)

    @property
    def opponent(self) -> int:
        return 3 - self.to_move

    @property
    def laying_walls(self) -> bool:
        return 2 * WALLS - sum(self.walls_left) < OPENING_WALLS

    @cached_property
    def owners(self) -> Mapping[Cell, int]:
        return {cell: player for player, cells in enumerate(self.pawns, 1) for cell in cells}

    def exit(self, player: int) -> Cell:
        return self.homes[2 - player]

    def ground(self, player: int) -> Ground:
        own, others = _bits(self.pawns[player - 1]), _bits(self.pawns[2 - player])
        rules, way_out = self.setup.rules, INDEX[self.exit(player)]
        walls = _bits(self.walls)
        return Ground(
            self.counts, walls, own, others, way_out, "up-to" in rules, "step-off" in rules
        )

    def walk(self, start: Cell, end: Cell | None) -> Walk:
        """A walk that ends on the mover's exit is a walk out."""
        leaves = end == self.exit(self.to_move)
        return Walk(start, None if leaves and "step-off" not in self.setup.rules else end)

    def walks(self, player: int) -> Iterator[Walk]:
        ground = self.ground(player)
        for start in paths.indices(ground.own):
            for end in paths.indices(paths.landings(ground, start)):
                yield Walk(CELLS[start], None if end == OUT else CELLS[end])

    def stuck(self, player: int) -> bool:
        ground = self.ground(player)
        return not any(paths.can_reach(ground, start) for start in paths.indices(ground.own))

    @property
    def deadlocked(self) -> bool:
        return not (self.result or self.laying_walls) and self.stuck(1) and self.stuck(2)

    def parse(self, text: str) -> MazeMove:
        move = parse_move(text)
        if isinstance(move, Walk) and move.end in CORNERS:
            return self.walk(move.start, move.end)
        return move

    def legal_moves(self) -> Iterator[MazeMove]:
        if self.result:
            return
        if self.walls_left[self.to_move - 1]:
            taken = NESTS.union(self.walls, self.owners)
            yield from (Wall(cell) for cell in CELLS if cell not in taken)
        if not self.laying_walls:
            yield from [Pass()] if self.stuck(self.to_move) else self.walks(self.to_move)

    def foul(self, move: MazeMove) -> Foul | None:
        cells = move.deed.cells
        if self.result:
            return Foul("game-over", cells)
        if outside := [cell for cell in cells if cell not in INDEX]:
            return Foul("off-board", tuple(outside))
        if isinstance(move, Wall):
            return self._wall_foul(move.cell)
        if self.laying_walls:
            return Foul("walls-first", cells)
        if isinstance(move, Pass):
            ground = self.ground(self.to_move)
            shut_in = (paths.may_be_shut_in(ground, start) for start in paths.indices(ground.own))
            return None if all(shut_in) else Foul("must-move")
        return self._walk_foul(move)

    def _wall_foul(self, cell: Cell) -> Foul | None:
        if not self.walls_left[self.to_move - 1]:
            return Foul("no-wall-left", (cell,))
        if cell in NESTS:
            return Foul("nest", (cell,))
        if cell in self.walls or cell in self.owners:
            return Foul("occupied", (cell,), "wall")
        return None

    def _walk_foul(self, walk: Walk) -> Foul | None:
        start, end, way_out = walk.start, walk.end, self.exit(self.to_move)
        cells = (end or way_out, start)
        if start not in self.owners:
            return Foul("no-pawn", (start,))
        if self.owners[start] != self.to_move:
            return Foul("turn", cells if end else (start,))
        if end is None and self.owners.get(way_out) == self.opponent:
            return Foul("exit-blocked", cells)
        if end in self.walls:
            return Foul("on-wall", cells)
        if end != start and end in self.owners:
            return Foul("occupied", cells, "pawn")
        ground, target = self.ground(self.to_move), OUT if end is None else INDEX[end]
        if paths.can_reach(ground, INDEX[start], 1 << target):
            return None
        reason, first = paths.why_not(ground, INDEX[start], target)
        if first is None:
            return Foul("no-path", cells, reason)
        return Foul("no-path", (*cells, CELLS[first]), reason, number=self.counts[first])

    def can_force(self, move: MazeMove) -> bool:
        if self.result or any(cell not in MAP for cell in move.deed.cells):
            return False
        if isinstance(move, Walk):
            return move.start in self.owners and move.end not in self.owners
        return isinstance(move, Pass) or move.cell not in self.owners

    def play_unchecked(self, move: MazeMove) -> Maze:
        if isinstance(move, Pass):
            return replace(self, to_move=self.opponent)
        if isinstance(move, Wall):
            left = (max(n - (p == self.to_move), 0) for p, n in enumerate(self.walls_left, 1))
            walls = self.walls | {move.cell}
            return replace(self, walls=walls, walls_left=tuple(left), to_move=self.opponent)
        owner = self.owners[move.start]
        moved = [*self.pawns[owner - 1], *([move.end] if move.end else [])]
        moved.remove(move.start)
        mine = tuple(sorted(moved))
        pawns = (mine, self.pawns[1]) if owner == 1 else (self.pawns[0], mine)
        result = None if mine else Result(owner)
        # In full, as `replace` takes twice as long.
        return Maze(
            self.setup,
            self.counts,
            self.homes,
            pawns,
            self.walls,
            self.walls_left,
            3 - owner,
            result,
        )

    def ended(self) -> Maze:
        return replace(self, result=Result(None))

    def news(self, move: MazeMove) -> tuple[News, ...]:
        return self.play_with_news(move)[1]

    def play_with_news(self, move: MazeMove) -> tuple[Maze, tuple[News, ...]]:
        after, news = self.play_unchecked(move), []
        if after.result or after.laying_walls:
            return after, ()
        if self.laying_walls:
            news.append(News("walls-done", after.to_move))
        if isinstance(move, Walk) and move.end is None:
            owner = self.owners[move.start]
            news.append(News("pawn-out", owner, len(after.pawns[owner - 1])))
        if not isinstance(move, Pass) and after.deadlocked:
            news.append(News("offer-end"))
        return after, tuple(news)

    def amended(self, name: str, value: str) -> Maze:
        match name.split():
            case [cell] if re.fullmatch(CELL, cell) and parse_cell(cell) in MAP:
                return self._with_cell(parse_cell(cell), value)
            case ["walls", "1" | "2" as who] if value in set("01234"):
                left = (
                    int(value) if p == int(who) else n for p, n in enumerate(self.walls_left, 1)
                )
                return replace(self, walls_left=tuple(left))
            case ["pawns", "1" | "2" as who] if re.fullmatch(_PAWN_LIST, value):
                return self._with_pawns(int(who), re.findall(CELL, value))
            case ["turn"] if value in ("1", "2"):
                return replace(self, to_move=int(value))
        raise RefereeError(
            f"cannot set {quoted(name)} to {quoted(value)}: try `c3 2`, `c3 wall`, `c3 empty`, "
            "`pawns 1 g1 g1 f3`, `walls 2 1` or `turn 2`"
        )

    def _with_pawns(self, player: int, names: list[str]) -> Maze:
        mine = tuple(sorted(map(parse_cell, names)))
        pawns = (mine, self.pawns[1]) if player == 1 else (self.pawns[0], mine)
        winners = [Result(winner) for winner, cells in enumerate(pawns, 1) if not cells]
        return replace(self, pawns=pawns, result=winners[0] if winners else None)

    def _with_cell(self, cell: Cell, value: str) -> Maze:
        if value == "wall":
            return replace(self, walls=self.walls | {cell})
        if value == "empty":
            return replace(self, walls=self.walls - {cell})
        if value not in set("1234?"):
            raise RefereeError(f"{quoted(value)} is not a tile: write 1 to 4, `wall` or `empty`")
        count = UNREAD if value == "?" else int(value)
        counts = (count if c == cell else n for c, n in zip(CELLS, self.counts, strict=True))
        return replace(self, counts=tuple(counts))

    def cell_values(self, cell: Cell) -> tuple[str, ...]:
        if cell not in MAP:
            return ()
        return (*"1234", *(() if cell in self.owners else ("wall", "empty")))

    def piece_moved(self, player: int, start: Cell | None, end: Cell | None) -> tuple[str, str]:
        if player not in (1, 2) or (end and end not in MAP):
            raise RefereeError("A pawn belongs to one of the two players, and stands on the map.")
        stack = end == self.homes[player - 1] and self.owners.get(end) == player
        if end != start and (end in self.walls or (end in self.owners and not stack)):
            raise RefereeError("That tile is taken.")
        return f"pawns {player}", relocated(self.pawns[player - 1], start, end, PAWNS)

    def destinations(self, cell: Cell) -> tuple[Cell | None, ...]:
        if cell not in self.owners or self.laying_walls or self.result:
            return ()
        return tuple(walk.end for walk in self.walks(self.owners[cell]) if walk.start == cell)

    def view(self) -> View:
        squares = {cell: Square.of(*self._things(cell)) for cell in CELLS}
        facts = tuple(
            (
                Fact("out", str(PAWNS - len(self.pawns[player - 1]))),
                Fact("walls", str(left), f"walls {player}", tuple(map(str, range(WALLS + 1)))),
            )
            for player, left in enumerate(self.walls_left, 1)
        )
        return View(MAZE.title, squares, self.to_move, facts, self.result)

    def _things(self, cell: Cell) -> Iterator[Thing]:
        count = self.counts[INDEX[cell]]
        yield Thing("count", Shape.NUMBER, number=None if count == UNREAD else count)
        if cell in self.homes:
            yield Thing("start", Shape.RING, self.homes.index(cell) + 1)
        if cell in self.walls:
            yield Thing("wall", Shape.BRICKS)
        if owner := self.owners.get(cell):
            yield Thing("pawn", Shape.PAWN, owner, self.pawns[owner - 1].count(cell))


MAZE = Game(
    name="maze",
    title="Maze",
    players=range(2, 3),
    house_rules={
        "up-to": "a pawn may stop short of the count",
        "step-off": "leaving from the exit costs one more step",
    },
    options=("map", "start"),
    deeds=("wall", "pawn", "exit", "pass", "end"),
    reasons=(
        ("walls-first", ""),
        ("off-board", ""),
        ("nest", ""),
        ("no-wall-left", ""),
        ("occupied", "wall"),  # a wall was laid on something
        ("occupied", "pawn"),  # a pawn ended on a pawn
        ("turn", ""),
        ("no-pawn", ""),
        ("on-wall", ""),
        ("exit-blocked", ""),
        ("no-path", "count"),  # number: that way starts on this count; cells: end, start, that tile
        ("no-path", "too-far"),  # more than four steps
        ("no-path", "wall-first"),  # that way starts on a wall
        ("no-path", "pawn-in-way"),  # the other player's pawn cannot be passed
        ("no-path", ""),
        ("must-move", ""),
        ("game-over", ""),
        ("disturbed", "wall"),  # a wall was moved or taken off
        ("disturbed", "map"),  # a map tile was changed or taken
    ),
    news=(
        "walls-done",  # player: moves the first pawn
        "pawn-out",  # player; number: pawns still to get out
        "offer-end",  # neither side can move: Accept or EndGame makes it a tie
        "pawn-missing",  # cells: a pawn has been off the map for seconds
        "pawn-fallen",  # cells: a pawn lies flat, and should be stood up
        "map-blank",  # cells: before play, these map tiles are blank
        "map-white",  # cells: ...or white side up
        "pawns-misplaced",  # before play, the stacks are not on opposite corners
    ),
    opening=Maze.opening,
)
