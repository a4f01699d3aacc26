"""The file in which an owner corrects a game's built-in facts, such as where its walls are."""

import os
import textwrap
import tomllib
from collections.abc import Mapping
from dataclasses import replace

from gemji.config import files, paths
from gemji.errors import BadInput
from referee.games import GAMES, opening
from referee.notation import quoted, tidy
from referee.records import Record
from referee.rules import Setup, SetupError

FORMAT = 1
LINE_LETTERS = 88
CORRECTABLE = tuple(name for name, game in GAMES.items() if game.defaults)


def template(game: str, preface: str, remarks: Mapping[str, str]) -> str:
    parts = [f"{preface}format = {FORMAT}"]
    for name, facts in GAMES[game].defaults.items():
        remark = textwrap.fill(
            remarks.get(name, name), LINE_LETTERS, initial_indent="# ", subsequent_indent="# "
        )
        parted = facts.replace(" / ", " /\n").splitlines()
        lines = "\n".join(textwrap.fill(p, LINE_LETTERS, break_on_hyphens=False) for p in parted)
        parts.append(f'{remark}\n{name} = """\n{lines}\n"""')
    return "\n\n".join(parts) + "\n"


def load_corrections(game: str) -> dict[str, str]:
    """The facts that differ from the built-in ones, as the game's options. Raises BadInput."""
    if game not in CORRECTABLE or not os.path.lexists(path := paths.options_file(game)):
        return {}
    try:
        fields = tomllib.loads(files.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}. Mend it or delete it.") from error
    files.check_format(path, fields.pop("format", FORMAT), FORMAT)
    defaults = GAMES[game].defaults
    for name, text in fields.items():
        if name not in defaults or not isinstance(text, str):
            names = ", ".join(defaults)
            raise BadInput(f"{path} cannot set {quoted(name)} so. Give {names} as text.")
    given = {name: tidy(text) for name, text in fields.items()}
    corrections = {name: text for name, text in given.items() if text != defaults[name]}
    try:
        opening(Setup(game, GAMES[game].players[0], options=corrections))
    except SetupError as error:
        raise BadInput(f"In {path}, {error}.") from error
    return corrections


def corrected(record: Record) -> Record:
    """What the record itself says of the board comes first."""
    setup = record.setup
    options = {**load_corrections(setup.game), **setup.options}
    return replace(record, setup=setup.with_options(**options))
