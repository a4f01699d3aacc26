"""Each game's reader of the table, in the order in which they look for their game."""

from __future__ import annotations

from referee.following.gemmea.reader import GemmeaTable
from referee.following.interface import Choices, TableReader
from referee.following.maze.reader import MazeTable
from referee.following.observation import Observation
from referee.following.roots.reader import RootsTable
from referee.games import GAMES, find_game
from referee.notation import quoted
from referee.rules import Setup, SetupError

TABLES: dict[str, TableReader] = {
    "maze": MazeTable(),
    "roots": RootsTable(),
    "gemmea": GemmeaTable(),
}


def setups(choices: Choices) -> list[Setup]:
    """The games that the choices allow. Raises SetupError if there is none."""
    if choices.game is not None:
        game = find_game(choices.game)
        setup = _setup(choices, game.name, choices.rules)
        game.check(setup)
        return [setup]
    known = [rule for game in GAMES.values() for rule in game.house_rules]
    for rule in sorted(choices.rules.difference(known)):
        raise SetupError(f"there is no house rule {quoted(rule)}: try {', '.join(known)}")
    allowed = [
        _setup(choices, name, choices.rules.intersection(GAMES[name].house_rules))
        for name in TABLES
        if choices.players in GAMES[name].players
    ]
    if not allowed:
        counts = [count for game in GAMES.values() for count in game.players]
        raise SetupError(
            f"the games are for {min(counts)} to {max(counts)} players, not {choices.players}"
        )
    return allowed


def other_game(choices: Choices, sight: Observation) -> str | None:
    """A game that is set up on the table, and is not the one that was chosen."""
    for name, table in TABLES.items():
        if table.has_set_up and name != find_game(choices.game or name).name:
            setup = Setup(name, GAMES[name].players[0], options=choices.options.get(name, {}))
            if isinstance(table.begin(setup, sight, False, True), list):
                return name
    return None


def _setup(choices: Choices, game: str, rules: frozenset[str]) -> Setup:
    return Setup(game, choices.players, rules, choices.options.get(game, {}))
