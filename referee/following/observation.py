"""What the camera has shown since the table last agreed with the game."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from referee.following.seats import apart
from referee.pieces import Arm, Board, Cell, Odds, Piece, Standing, Tile
from referee.placement import QUARTER_TURN, Placement

SURE = 0.95
"""Nobody is accused on a reading less likely than this."""
POSSIBLE = 0.05
"""The rules may settle a doubt on a reading as likely as this."""
PLAIN_COLOUR = 0.8
MOST_ARMS = 16
HANDFUL = 3
CELLS_IN_VIEW = 1024
EMPTY: Odds = {None: 1.0}

K = TypeVar("K", bound=Hashable)


def grouped(odds: Odds, key: Callable[[Piece | None], K]) -> dict[K, float]:
    """Odds summed over what does not matter, such as colour in Roots."""
    groups: dict[K, float] = {}
    for piece, chance in odds.items():
        group = key(piece)
        groups[group] = groups.get(group, 0.0) + chance
    return groups


def likeliest(odds: Mapping[K, float]) -> K:
    return max(odds, key=odds.__getitem__)


@lru_cache(maxsize=CELLS_IN_VIEW)
def around(cell: Cell) -> tuple[Cell, ...]:
    """The eight cells that touch this one."""
    return tuple(cell.shifted(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y)


@lru_cache(maxsize=CELLS_IN_VIEW)
def beside(cell: Cell) -> tuple[Cell, ...]:
    return tuple(other for _, other in cell.neighbours())


def distance(one: Cell, other: Cell) -> int:
    """In steps from side to side."""
    return abs(one.column - other.column) + abs(one.row - other.row)


@dataclass(frozen=True)
class CellOdds:
    """A cell that is neither listed nor covered is empty."""

    listed: Mapping[Cell, Odds] = field(default_factory=dict)
    covered: frozenset[Cell] = frozenset()

    @classmethod
    def of(cls, board: Board) -> CellOdds:
        listed: dict[Cell, Odds] = {cell: {piece: 1.0} for cell, piece in board.pieces.items()}
        for cell, odds in {**board.slight_doubts, **board.doubts}.items():
            if (total := sum(odds.values())) > 0:
                listed[cell] = {piece: chance / total for piece, chance in odds.items()}
        covered = board.covered.union(board.doubts.keys() - listed.keys())
        return cls({cell: odds for cell, odds in listed.items() if cell not in covered}, covered)

    def get(self, cell: Cell) -> Odds | None:
        return None if cell in self.covered else self.listed.get(cell, EMPTY)

    def top(self, cell: Cell) -> Piece | None:
        return likeliest(self.listed.get(cell, EMPTY))

    def chance(self, cell: Cell, kind: type[Tile | Standing]) -> float:
        odds = self.listed.get(cell, EMPTY)
        return sum(chance for piece, chance in odds.items() if isinstance(piece, kind))

    def holding(self, kind: type[Tile | Standing], at_least: float = 0.5) -> set[Cell]:
        return {cell for cell in self.listed if self.chance(cell, kind) >= at_least}

    @cached_property
    def unlike_tiles(self) -> set[Cell]:
        """Where something flat is neither black nor white, though most tiles plainly are."""
        colours = {cell: _plainness(self.listed[cell]) for cell in self.holding(Tile)}
        plain = sum(share >= SURE for share in colours.values())
        vague = {cell for cell, share in colours.items() if share < PLAIN_COLOUR}
        return vague if plain >= 2 * (len(colours) - plain) else set()

    def signature(self, cell: Cell) -> str:
        match self.top(cell):
            case Tile(colour, strokes):
                return f"{colour} {strokes.letters}".strip()
            case Standing():
                return "standing"
        return "empty"

    def without(self, cells: frozenset[Cell]) -> CellOdds:
        listed = {cell: odds for cell, odds in self.listed.items() if cell not in cells}
        return CellOdds(listed, self.covered | cells)

    def placed(self, placement: Placement) -> CellOdds:
        turns = -placement.turns % 4
        listed = {placement.to_game(cell): odds for cell, odds in self.listed.items()}
        if turns:
            listed = {cell: _turned(odds, turns) for cell, odds in listed.items()}
        return CellOdds(listed, placement.all_to_game(self.covered))


def _plainness(odds: Odds) -> float:
    """The chance of a tile's likelier colour."""
    colours = grouped(odds, lambda piece: piece.colour if isinstance(piece, Tile) else None)
    colours.pop(None, None)
    return max(colours.values()) / sum(colours.values())


def _turned(odds: Odds, turns: int) -> Odds:
    return {_turned_piece(piece, turns): chance for piece, chance in odds.items()}


@cache
def _turned_piece(piece: Piece | None, turns: int) -> Piece | None:
    return piece and piece.turned(turns)


@dataclass(frozen=True)
class Observation:
    """In the camera's cells until it is `placed`."""

    board: Board
    """The latest, always in the camera's cells."""
    now: CellOdds
    before: CellOdds | None = None
    """At the last agreement. None when watching has only just begun."""
    changed: frozenset[Cell] = frozenset()
    arms: tuple[Arm, ...] = ()
    covered_lately: frozenset[Cell] = frozenset()
    """Covered now, and not at the last agreement."""
    covered_this_turn: frozenset[Cell] = frozenset()
    """Covered now, and not when the last move was made."""
    turned: bool = False
    """Whether the board may face another way than when its game began."""
    dealing: bool = False
    """Whether tiles have lately been dealt or cleared, so that any may be more of that."""

    @classmethod
    def first(cls, board: Board) -> Observation:
        return cls(board, CellOdds.of(board), None, board.changed, board.arms)

    def then(self, board: Board) -> Observation:
        now = CellOdds.of(board)
        newly = now.covered - self.now.covered
        # An arm did not lay what lay there before it came.
        lay = {c for c in self.changed if (was := self.now.top(c)) and was == now.top(c)}
        lay |= {c for c in self.changed & now.covered if self.now.top(c)}
        at_work = (arm for arm in board.arms if board.changed or not lay >= arm.cells > frozenset())
        arms = (Arm(arm.bearing, arm.cells - lay or arm.cells) for arm in at_work)
        # Nor what only a later one brought.
        bare = {c for c in board.changed if board.arms and self.now.get(c) == EMPTY}
        earlier = (Arm(arm.bearing, arm.cells - bare or arm.cells) for arm in self.arms)
        return Observation(
            board,
            now,
            self.before,
            self.changed | board.changed,
            (*earlier, *arms)[-MOST_ARMS:],
            newly | self.covered_lately & now.covered,
            newly | self.covered_this_turn & now.covered,
            self.turned or apart(board.north, self.board.north) > QUARTER_TURN / 2,
        )

    def settled(self, but: Iterable[Cell] = (), *, moved: bool = False) -> Observation:
        """With all explained but some cells. Those, and covered ones, keep their history."""
        kept, old = self.now.covered.union(but), self.before or CellOdds({}, frozenset(but))
        listed = {cell: odds for cell, odds in self.now.listed.items() if cell not in kept}
        listed |= {cell: odds for cell, odds in old.listed.items() if cell in kept}
        unseen = kept & old.covered if self.before else kept
        changed = self.changed & kept
        this_turn = frozenset() if moved else self.covered_this_turn
        open_cells = changed | self.covered_lately | this_turn
        arms = tuple(
            Arm(a.bearing, a.cells & open_cells) for a in self.arms if a.cells & open_cells
        )
        before = CellOdds(listed, unseen)
        return Observation(
            self.board, self.now, before, changed, arms, frozenset(), this_turn, self.turned
        )

    def reopened(self, cells: frozenset[Cell]) -> Observation:
        """As if these cells had not been seen before."""
        before = self.before and self.before.without(cells)
        return replace(self, before=before, changed=self.changed | cells)

    @cached_property
    def _placings(self) -> dict[Placement, Observation]:
        return {}

    def placed(self, placement: Placement) -> Observation:
        if placement not in self._placings:
            self._placings[placement] = self._placed(placement)
        return self._placings[placement]

    def _placed(self, placement: Placement) -> Observation:
        return Observation(
            self.board,
            self.now.placed(placement),
            self.before and self.before.placed(placement),
            placement.all_to_game(self.changed),
            tuple(Arm(arm.bearing, placement.all_to_game(arm.cells)) for arm in self.arms),
            placement.all_to_game(self.covered_lately),
            placement.all_to_game(self.covered_this_turn),
            self.turned,
        )

    def overruled(self, misread: Mapping[Cell, str]) -> Observation:
        """Blind on the cells where the camera still reads what the players said is wrong."""
        wrong = (cell for cell, reading in misread.items() if self.now.signature(cell) == reading)
        return self.blind_to(frozenset(wrong))

    def blind_to(self, cells: frozenset[Cell]) -> Observation:
        return replace(self, now=self.now.without(cells)) if cells else self

    def arrivals(self) -> frozenset[Cell]:
        """Where a tile may have been put down on nothing."""
        return self.changed & self.now.holding(Tile, POSSIBLE) - self.held_before()

    @property
    def is_being_cleared(self) -> bool:
        """Whether the latest arms took a handful of tiles away. Any that they left are no moves."""
        gone = self.held_before() - self.now.covered - self.now.holding(Tile)
        swept = set[Cell]().union(*(arm.cells for arm in self.board.arms))
        return len(swept & gone - self.now.holding(Standing)) >= HANDFUL

    @property
    def is_being_set_out(self) -> bool:
        """Whether spare tiles have just been handled, or any taken away."""
        gone = self.held_before() - self.now.covered - self.now.holding(Tile, POSSIBLE)
        return bool(self.board.arms and self.board.changed and (self.board.spare or gone))

    def held_before(self) -> set[Cell]:
        """Where a tile lay, in view or under a pawn."""
        before = self.before or CellOdds()
        return before.holding(Tile) | before.holding(Standing, SURE)

    def earlier(self, cell: Cell) -> Odds | None:
        return self.before.get(cell) if self.before else None

    def arms_over(self, *cells: Cell) -> list[Arm]:
        """The arms that may have touched these cells, oldest first."""
        return [arm for arm in self.arms if arm.cells.issuperset(cells) or not arm.cells]

    def arms_at(self, *cells: Cell) -> list[Arm]:
        """The same; but where something was surely done, a lone arm must have done it."""
        return self.arms_over(*cells) or list(self.arms if len(self.arms) == 1 else ())

    def bearing_at(self, *cells: Cell) -> float | None:
        arms = self.arms_at(*cells)
        return arms[-1].bearing if arms else None
