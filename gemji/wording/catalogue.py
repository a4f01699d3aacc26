"""Every line in this folder, found by itself so that each phrase can be recorded ahead."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping

import gemji.wording
from gemji.wording import games
from gemji.wording.lines import Line
from referee.games import GAMES


def all_lines() -> Iterator[tuple[Line, int]]:
    """Each with the most players that it can speak of.

    They are the games' own, and any at a module's top level: alone, or in a tuple or a mapping.
    """
    players = {name: game.players[-1] for name, game in GAMES.items()}
    for name, wording in games.WORDINGS.items():
        yield from ((line, players[name]) for line in wording.lines())
    for found in pkgutil.walk_packages(gemji.wording.__path__, "gemji.wording."):
        for value in vars(importlib.import_module(found.name)).values():
            yield from ((line, max(players.values())) for line in _lines_in(value))


def all_phrases() -> list[str]:
    return sorted({each for line, players in all_lines() for each in line.every_phrase(players)})


def _lines_in(value: object) -> Iterator[Line]:
    if isinstance(value, Line):
        yield value
    elif isinstance(value, Mapping | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _lines_in(each)
