"""Which few moves, or which one foul, best explains a Maze table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from referee.following.findings import Play
from referee.following.maze.likelihood import WRONG, Looks, Top, kind_in
from referee.following.observation import SURE
from referee.following.seats import Seats
from referee.games.maze import paths
from referee.games.maze.moves import Pass, Walk, Wall
from referee.games.maze.paths import CELLS, INDEX, MOST_STEPS, NEIGHBOURS, OUT
from referee.games.maze.rules import Maze
from referee.pieces import Cell

MOST_MOVES = 3
# Costs are minus the logarithm of a probability.
MOVE = 1.0
PASS = 0.5
EXIT = 1.2  # extra, since a pawn that is hard to see looks much the same
FOUL = 4.0
UNSEEN_START = 2.0  # from a stack that looks as it did
COVERED_START = 1.5
SWAP = 1.2  # onto a cell that another pawn has just left
UNSEEN_STOP = 3.0  # a pawn that moved twice stopped somewhere between
WRONG_ARM = 0.7
TOO_FAR = 2.0  # nobody miscounts by so much
NO_ARM = 1.0  # for each move more than there were arms
STEP = 0.02  # for each step of a foul, so that the nearer pawn is blamed


@dataclass(frozen=True)
class MazeHypothesis:
    position: Maze
    plays: tuple[Play, ...] = ()
    cost: float = 0.0
    counts: tuple[tuple[Cell, int], ...] = ()
    """What map tiles must count for the moves to be legal."""
    wrong: frozenset[Cell] = frozenset()
    """The cells that clearly show something else."""


@dataclass(frozen=True)
class MazeSearch:
    looks: Looks
    seats: Seats

    def readings(self, position: Maze) -> list[MazeHypothesis]:
        """Of legal play, cheapest first. No move at all is among them."""
        found = map(self.costed, self._from(MazeHypothesis(position), MOST_MOVES))
        return sorted(found, key=lambda reading: reading.cost)

    def costed(self, reading: MazeHypothesis) -> MazeHypothesis:
        misfits = self.looks.misfits(reading.position)
        wrong = frozenset(cell for cell, cost in misfits.items() if cost >= WRONG)
        arms, made = len(self.looks.sight.arms), sum(bool(p.move.deed.cells) for p in reading.plays)
        armless = max(made - arms, 0) if arms else 0
        cost = reading.cost + sum(misfits.values()) + NO_ARM * armless
        return replace(reading, cost=cost, wrong=wrong)

    def fouls(self, position: Maze) -> list[MazeHypothesis]:
        """Of one illegal move, cheapest first."""
        found = []
        for move, cost in self._attempts(position):
            if position.can_force(move):
                after = position.play_unchecked(move)
                play = Play(move, bearing=self.looks.sight.bearing_at(*move.deed.cells[-1:]))
                found.append(self.costed(MazeHypothesis(after, (play,), FOUL + cost)))
        return sorted(found, key=lambda reading: reading.cost)

    def _attempts(self, position: Maze) -> Iterator[tuple[Wall | Walk, float]]:
        for cell in self._new_walls:
            if position.foul(Wall(cell)):
                yield Wall(cell), 0.0
        for start, owner in position.owners.items():
            reach = self._reach(position, owner, start)
            for end in self._new_pawns:
                leaves = end == position.exit(owner) and "step-off" not in position.setup.rules
                walk = Walk(start, None if leaves else end)
                in_turn = owner == position.to_move and not position.laying_walls
                if not (in_turn and walk.end in reach):
                    steps = abs(start.column - end.column) + abs(start.row - end.row)
                    far = STEP * steps * (end not in reach) + TOO_FAR * (steps > MOST_STEPS + 1)
                    yield walk, self._leaving(position, start) + far

    @cached_property
    def traces(self) -> list[Walk]:
        """Moves off a stack whose two cells changed under the player's arm, pawn seen or not."""
        position, sight = self.looks.position, self.looks.sight
        player, pawns = position.to_move, position.pawns[position.to_move - 1]
        handled = {cell for cell in sight.changed if sight.earlier(cell)}
        stacks = {c for c in handled if pawns.count(c) > 1 and not self.looks.stack_grew(c)}
        if position.laying_walls or not stacks:
            return []
        swept = [
            arm.cells & handled for arm in sight.arms if self.seats.owner(arm.bearing) == player
        ]
        walks = (walk for walk in position.walks(player) if walk.start in stacks)
        return [w for w in walks if any(cells >= {w.start, w.end} for cells in swept)]

    def _arrivals(self, kind: Top) -> list[Cell]:
        looks = self.looks
        return [c for c in CELLS if looks.arrived(c, kind) and kind_in(looks.position, c) != kind]

    @cached_property
    def _new_walls(self) -> list[Cell]:
        return self._arrivals(Top.WALL)

    @cached_property
    def _new_pawns(self) -> list[Cell]:
        return self._arrivals(Top.PAWN)

    @cached_property
    def _ends(self) -> dict[Cell, float]:
        """Where a pawn may have been put, with the cost of thinking so."""
        swaps = (cell for cell in self.looks.position.owners if self._may_be_another(cell))
        return dict.fromkeys(swaps, SWAP) | dict.fromkeys(self._new_pawns, 0.0)

    def _may_be_another(self, cell: Cell) -> bool:
        sight = self.looks.sight
        if self.looks.chance(cell, Top.PAWN) < 1 - SURE:
            return False
        if not sight.arms:
            return sight.may_have_changed(cell)
        # It takes two reaches, or a pawn moved out of turn would often pass for two legal moves.
        over = len(sight.arms_over(cell))
        return over > 1 or (over == 1 < len(sight.arms) and cell in sight.changed)

    def _from(self, so_far: MazeHypothesis, moves_left: int) -> Iterator[MazeHypothesis]:
        position = so_far.position
        if not so_far.plays or not isinstance(so_far.plays[-1].move, Pass):
            yield so_far
            if moves_left and not position.result and not position.foul(Pass()):
                passed = self._then(so_far, Play(Pass(), inferred=True), PASS)
                yield from self._from(passed, moves_left)
        if moves_left and not position.result:
            for reading in (*self._walls(so_far), *self._walks(so_far, moves_left)):
                yield from self._from(reading, moves_left - 1)

    def _then(self, so_far: MazeHypothesis, play: Play, cost: float) -> MazeHypothesis:
        assert isinstance(play.move, Wall | Walk | Pass)
        after = so_far.position.play_unchecked(play.move)
        return MazeHypothesis(after, (*so_far.plays, play), so_far.cost + cost, so_far.counts)

    def _by_arm(self, so_far: MazeHypothesis, move: Wall | Walk, cost: float) -> MazeHypothesis:
        sight, player = self.looks.sight, so_far.position.to_move
        arms = sight.arms_over(*move.deed.cells)
        theirs = [arm for arm in arms if not self.seats.rules_out(player, arm.bearing)]
        cost += MOVE + WRONG_ARM * (bool(sight.arms) and not theirs)
        if theirs and len(sight.arms) > 1:  # earlier moves by earlier arms
            cost += STEP * abs(sight.arms.index(theirs[0]) - len(so_far.plays))
        bearing = (theirs or arms)[-1].bearing if arms else sight.bearing_at(*move.deed.cells)
        return self._then(so_far, Play(move, bearing=bearing), cost)

    def _walls(self, so_far: MazeHypothesis) -> Iterator[MazeHypothesis]:
        for cell in self._new_walls:
            if not so_far.position.foul(Wall(cell)):
                yield self._by_arm(so_far, Wall(cell), 0.0)

    def _walks(self, so_far: MazeHypothesis, moves_left: int) -> Iterator[MazeHypothesis]:
        position = so_far.position
        if position.laying_walls:
            return
        for start in sorted(set(position.pawns[position.to_move - 1])):
            in_view, may_be_gone = start in self.looks.kinds, self._may_have_left(position, start)
            if in_view and not may_be_gone and start not in self._ends:
                continue
            may_stop_unseen = moves_left == MOST_MOVES and in_view and may_be_gone and self._several
            for end, needs in self._reach(position, position.to_move, start).items():
                walk, cost = Walk(start, end), self._leaving(position, start)
                if end in self._ends or (end is None and in_view):
                    cost += self._ends[end] if end else self._cost_of_exit(position)
                    walked = self._by_arm(so_far, walk, cost)
                elif end and self.looks.glimpsed(start, end, traced=walk in self.traces):
                    walked = self._by_arm(so_far, walk, cost)
                elif may_stop_unseen:
                    walked = self._then(
                        so_far, Play(walk, inferred=True), cost + MOVE + UNSEEN_STOP
                    )
                else:
                    continue
                yield replace(walked, counts=(*so_far.counts, needs)) if needs else walked

    def _may_have_left(self, position: Maze, start: Cell) -> bool:
        looks = self.looks
        if position.pawns[position.to_move - 1].count(start) > 1:
            return True
        if start not in looks.position.owners:  # it is there only in this reading
            return True
        return looks.chance(start, Top.PAWN) < (SURE if looks.touched(start) else 0.5)

    @cached_property
    def _several(self) -> bool:
        """Whether there are signs of more than one move."""
        looks = self.looks
        gone = [c for c in looks.position.owners if looks.costs.get(c, {}).get(Top.PAWN) == WRONG]
        if len(looks.sight.arms) == 1:
            return False
        if looks.sight.arms and looks.position.stuck(looks.position.opponent):
            return True
        return max(len(gone), len(self._new_pawns)) + len(self._new_walls) > 1

    def _cost_of_exit(self, position: Maze) -> float:
        return 0.0 if self._ends.get(position.exit(position.to_move)) == 0 else EXIT

    def _leaving(self, position: Maze, start: Cell) -> float:
        """What it costs to think that a pawn left, where presence alone does not show it."""
        sight = self.looks.sight
        if start not in self.looks.kinds:
            return COVERED_START
        if sum(cells.count(start) for cells in position.pawns) == 1:
            return 0.0
        if start in sight.changed or self.looks.stack_shrank(start):
            return 0.0
        if self.looks.chance(start, Top.PAWN) < 1 - SURE:
            return 0.0
        return UNSEEN_START / 2 if sight.arms_over(start) else UNSEEN_START

    def _reach(
        self, position: Maze, player: int, start: Cell
    ) -> dict[Cell | None, tuple[Cell, int] | None]:
        """Where the pawn may end, each with the count that this needs if the map has another."""
        ground, index = position.ground(player), INDEX[start]
        reach: dict[Cell | None, tuple[Cell, int] | None] = {}
        on_the_map = paths.landings(ground, index)
        if index == ground.way_out:
            reach[None] = None
        for first in NEIGHBOURS[index]:
            for count in self.looks.possible_counts(CELLS[first]):
                for end in paths.indices(paths.landings_by(ground, index, first, count)):
                    needs = None if on_the_map >> end & 1 else (CELLS[first], count)
                    reach.setdefault(None if end == OUT else CELLS[end], needs)
        return reach
