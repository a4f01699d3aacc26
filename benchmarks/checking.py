"""The CPU that `gemji check` takes for long records of legal moves, in each game."""

import argparse
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.processes import GEMJI, cost_of
from referee.games import opening
from referee.games.gemmea.board import HOME
from referee.games.gemmea.moves import Trip, Turn
from referee.games.gemmea.rules import Gemmea
from referee.games.gemmea.tracks import footprints
from referee.games.maze.moves import Pass, map_text
from referee.games.maze.paths import CELLS
from referee.games.maze.rules import Maze
from referee.games.roots.rules import Draw
from referee.records import record_text
from referee.rules import Move, Setup


def _maze_move(position: Maze, random: Random) -> Move:
    """No pawn leaves, so the game never ends."""
    if position.laying_walls:
        return random.choice(list(position.legal_moves()))
    walks = [walk for walk in position.walks(position.to_move) if walk.end]
    return random.choice(walks) if walks else Pass()


def _gemmea_move(position: Gemmea, random: Random) -> Move:
    """No cart comes home. It may be a foul."""
    start = random.choice([c for c, player in position.carts.items() if player == position.to_move])
    end = random.choice(footprints(position.mine, start)).onto
    return Turn(trip=Trip(start, end)) if end and end != HOME else Turn()


def record(setup: Setup, choose: Callable[[Any, Random], Move], size: int) -> str:
    position, random, moves = opening(setup), Random(0), list[str]()
    while size > 0:
        if not position.foul(move := choose(position, random)):
            position = position.play_unchecked(move)
            moves.append(str(move))
            size -= len(moves[-1]) + 1
    return record_text(setup, moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kilobytes", type=int, default=1000)
    size = 1000 * parser.parse_args().kilobytes
    maze = Setup("maze", options={"map": map_text(Random(0).choices(range(1, 5), k=len(CELLS)))})
    for setup, choose in (
        (Setup("roots"), lambda *_: Draw()),
        (maze, _maze_move),
        (Setup("gemmea"), _gemmea_move),
    ):
        with TemporaryDirectory() as folder:
            (path := Path(folder, "record.txt")).write_text(record(setup, choose, size))
            cost = cost_of(GEMJI, "check", path)
        print(f"{setup.game}: {cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB; {cost.last_line}")


if __name__ == "__main__":
    main()
