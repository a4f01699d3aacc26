"""A game's kept film on the disk: `LOG.film/GAME.json`, and parts named `GAME-START.mkv`.

GAME is the `t` of the game's first line, and START that of the part's first frame.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from referee.following import Choices

FORMAT = 1
PART = re.compile(r"(?P<game>\d{8,12}\.\d{3}|next)-(?P<start>\d{8,12}\.\d{3})\.mkv")
NEXT_GAME = "next"
"""In place of GAME, for the table as it is set up."""


def film_folder(log: Path) -> Path:
    return log.with_name(f"{log.name}.film")


def stamp(seconds: float) -> str:
    return f"{seconds:012.3f}"


def choices_path(log: Path, game: str) -> Path:
    return film_folder(log) / f"{game}.json"


def parts_of(folder: Path, game: str | None = None) -> list[Path]:
    """Oldest first: those of one game, or of all."""
    found = ((path, PART.fullmatch(path.name)) for path in sorted(folder.glob("*.mkv")))
    return [path for path, name in found if name and game in (None, name["game"])]


def choices_fields(choices: Choices) -> dict[str, object]:
    return {
        "game": choices.game,
        "players": choices.players,
        "rules": sorted(choices.rules),
        "foul_wait": choices.foul_wait,
        "options": choices.options,
    }


def read_choices(fields: Mapping[str, Any]) -> Choices:
    """Raises LookupError, TypeError, ValueError or AttributeError."""
    options = {
        game: {name: str(value) for name, value in facts.items()}
        for game, facts in fields["options"].items()
    }
    game = None if fields["game"] is None else str(fields["game"])
    rules = frozenset(map(str, fields["rules"]))
    return Choices(game, int(fields["players"]), rules, float(fields["foul_wait"]), options)
