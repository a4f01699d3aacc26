"""The games that the referee knows: one file or folder each, and one entry here."""

from __future__ import annotations

from typing import Any

from referee.games.gemmea import GEMMEA
from referee.games.maze.rules import MAZE
from referee.games.roots.rules import ROOTS
from referee.notation import quoted
from referee.rules import Game, Position, Setup, SetupError

GAMES: dict[str, Game] = {game.name: game for game in (ROOTS, MAZE, GEMMEA)}


def find_game(name: str) -> Game:
    """Raises SetupError."""
    if game := GAMES.get(name.strip().lower()):
        return game
    raise SetupError(f"there is no game called {quoted(name)}: choose from {', '.join(GAMES)}")


def opening(setup: Setup) -> Position[Any]:
    """The position before the first move. Raises SetupError."""
    game = find_game(setup.game)
    game.check(setup)
    return game.opening(setup)
