"""What keeps the project easy to find one's way in."""

import ast
from collections import defaultdict
from functools import cache
from pathlib import Path

from referee.games import GAMES

ROOT = Path(__file__).parents[1]
SHIPPED = ("gemji", "referee", "vision", "calibration")
REGISTRIES = {
    "referee/games/__init__.py",
    "referee/following/registry.py",
    "referee/opponent/__init__.py",
    "gemji/wording/games/__init__.py",
    "gemji/kits/__init__.py",
    "gemji/live/watchers.py",
}
ADVICE_ON_A_PRINTED_BOARD = {"vision/aiming.py", "gemji/setup/aiming.py"}


@cache
def modules(folder):
    """Each one's path, with its statements."""
    return {
        path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()).body
        for path in (ROOT / folder).rglob("*.py")
    }


def names_a_game(words):
    return not GAMES.keys().isdisjoint(words)


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for folder in (*SHIPPED, "models", "benchmarks"):
        for path, statements in modules(folder).items():
            for each in statements:
                if isinstance(each, ast.ClassDef):
                    places[each.name].append(path)
    assert "Position" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_only_the_registries_import_a_game():
    importers = {
        path
        for folder in SHIPPED
        for path, statements in modules(folder).items()
        if not names_a_game(path.removesuffix(".py").split("/"))
        for each in statements
        if isinstance(each, ast.ImportFrom)
        and names_a_game([*each.module.split("."), *(alias.name for alias in each.names)])
    }
    assert importers - ADVICE_ON_A_PRINTED_BOARD == REGISTRIES
