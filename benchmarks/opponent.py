"""How well the Maze opponent plays: `python -m benchmarks.opponent`.

Each random map is played twice, once from each seat. Thinking is timed in CPU seconds, so that a
busy machine gives the same result as an idle one. The status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from statistics import median

from referee.games.maze.moves import Pass, Walk, Wall, map_text
from referee.games.maze.paths import CELLS, UNREAD
from referee.games.maze.rules import CORNERS, Maze, MazeMove
from referee.opponent import Advice, Level
from referee.opponent.maze.player import choose
from referee.pieces import Cell
from referee.rules import Setup

MOST_MOVES = 120  # of both players together, walls and passes included
SECONDS_A_MOVE = 0.3
SHARE_AGAINST_GREEDY = 0.9
FIRST_SEED = 1000  # the search was tuned on maps below this

Player = Callable[[Maze, Sequence[Maze]], MazeMove]


def random_map(seed: int, rules: frozenset[str] = frozenset()) -> Maze:
    random = Random(seed)
    counts = [random.randint(1, 4) for _ in CELLS]
    return Maze.opening(Setup("maze", rules=rules, options={"map": map_text(counts)}))


def as_seen(position: Maze, earlier: Sequence[Maze]) -> Maze:
    """As the camera knows it: a corner is unread until its stack has gone."""
    hidden = [c for c in CORNERS if all(c in each.owners for each in (*earlier, position))]
    known = zip(CELLS, position.counts, strict=True)
    return replace(position, counts=tuple(UNREAD if c in hidden else n for c, n in known))


def greedy(position: Maze, earlier: Sequence[Maze]) -> MazeMove:
    """Leaves if it can, and else gains most rows and columns. Ties and walls go by chance."""
    random = Random(f"{position.counts} {len(earlier)}")
    moves, goal = list(position.legal_moves()), position.exit(position.to_move)

    def far(cell: Cell) -> int:
        return abs(cell.column - goal.column) + abs(cell.row - goal.row)

    def gain(walk: Walk) -> tuple[bool, int, float]:
        return walk.end is None, far(walk.start) - far(walk.end or goal), random.random()

    if walks := [move for move in moves if isinstance(move, Walk)]:
        return max(walks, key=gain)
    walls = [move for move in moves if isinstance(move, Wall)]
    return random.choice(walls) if walls else Pass()


@dataclass
class Contestant:
    level: Level
    nodes: int | None = None
    """In place of the clock."""
    seconds: list[float] = field(default_factory=list)

    def __call__(self, position: Maze, earlier: Sequence[Maze]) -> MazeMove:
        start = time.process_time()

        def stop(nodes: int) -> bool:
            if self.nodes is not None:
                return nodes >= self.nodes
            return time.process_time() - start >= SECONDS_A_MOVE

        chosen = choose(as_seen(position, earlier), self.level, stop, earlier)
        if not isinstance(chosen, Advice):  # it asks for the hidden count, and is told
            chosen = choose(position, self.level, stop, earlier)
        self.seconds.append(time.process_time() - start)
        assert isinstance(chosen, Advice)
        return position.parse(chosen.move)


def play(position: Maze, players: Sequence[Player]) -> list[Maze]:
    """Every position of the game. Raises IllegalMoveError, as the true map judges each move."""
    earlier: list[Maze] = []
    while not position.result and len(earlier) < MOST_MOVES:
        move = players[position.to_move - 1](position, earlier)
        earlier.append(position)
        position = position.play(move)
    return [*earlier, position]


def match(name: str, one: Player, other: Player, seeds: range) -> float:
    """Prints how `one` did, and returns the share of games that it won."""
    won, lost, lengths = {1: 0, 2: 0}, 0, []
    for seed in seeds:
        for seat, players in ((1, (one, other)), (2, (other, one))):
            game = play(random_map(seed), players)
            lengths.append(len(game) - 1)
            if result := game[-1].result:
                won[seat] += result.winner == seat
                lost += result.winner != seat
    wins, games = sum(won.values()), 2 * len(seeds)
    print(
        f"{name:22} won {wins} of {games} ({won[1]} as Player 1, {won[2]} as Player 2), "
        f"lost {lost}, unfinished {games - wins - lost}; median {median(lengths):.0f} moves",
        flush=True,
    )
    return wins / games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=50, help="each is played from both seats")
    parser.add_argument("--nodes", type=int, help="stop the search by nodes, not by the clock")
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first map")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + max(given.maps, 1))
    easy, medium, hard = (Contestant(level, given.nodes) for level in Level)
    met = [
        match("hard against greedy", hard, greedy, seeds) >= SHARE_AGAINST_GREEDY,
        match("hard against medium", hard, medium, seeds[: len(seeds) * 2 // 5 or 1]) > 0.5,
        match("medium against easy", medium, easy, seeds) > 0.5,
        match("greedy against easy", greedy, easy, seeds) > 0.5,
    ]
    match("medium against greedy", medium, greedy, seeds)
    moves = sum(len(each.seconds) for each in (easy, medium, hard))
    print(f"All {moves} moves of the three levels were legal.")
    usual, longest = median(hard.seconds), max(hard.seconds)
    print(f"Hard thought for a median {usual:.2f} s, and at most {longest:.2f} s.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
