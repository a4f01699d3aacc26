"""The file in which an owner corrects Gemmea's board and tiles."""

import os
import textwrap
import tomllib
from dataclasses import replace
from pathlib import Path

from gemji.config import files, paths
from gemji.errors import BadInput
from gemji.live.options import WatchOptions
from referee.games.gemmea import GEMMEA
from referee.games.gemmea.board import mine_of
from referee.games.gemmea.board_data import FACTS
from referee.notation import quoted, tidy
from referee.records import Record
from referee.rules import SetupError

FORMAT = 1
LINE_LETTERS = 88
_PREFACE = """\
# Gemmea's board and tiles, as they were model-read from the authors' pictures.
# Correct anything here, then print the kit again. New games follow this file; saved ones do not.
# A cell is a column from a to s and a row from 1 to 19. An edge is a cell and a side: n, e, s or w.
"""
_REMARKS = {
    "starts": "Sapphire's four cells, then Ruby's.",
    "walls": "Each wall once, from either side.",
    "rails": (
        "The two edges that each rail joins. Less certain: those from k3 and k4, where two of the "
        "authors' pictures differ by a cell."
    ),
    "tiles": (
        "Upright, a tile has a top half (t) and a bottom half (b), so that tw-be is track from the "
        "top's west side to the bottom's east side. A longer chain joins all of its ports. Faces "
        "1a and 1b are one tile. Less certain: which faces back each other, and whether 3b and 4b "
        "join only these ports."
    ),
}


def facts_file() -> Path:
    return paths.settings_file().with_name("gemmea.toml")


def template() -> str:
    parts = [_PREFACE + f"format = {FORMAT}"]
    for name, facts in FACTS.items():
        remark = textwrap.fill(
            _REMARKS[name], LINE_LETTERS, initial_indent="# ", subsequent_indent="# "
        )
        parted = facts.replace(" / ", " /\n").splitlines()
        lines = "\n".join(textwrap.fill(p, LINE_LETTERS, break_on_hyphens=False) for p in parted)
        parts.append(f'{remark}\n{name} = """\n{lines}\n"""')
    return "\n\n".join(parts) + "\n"


def load_corrections() -> dict[str, str]:
    """The facts that differ from the built-in ones, as a game's options. Raises BadInput."""
    if not os.path.lexists(path := facts_file()):
        return {}
    try:
        fields = tomllib.loads(files.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}. Mend it or delete it.") from error
    files.check_format(path, fields.pop("format", FORMAT), FORMAT)
    for name, text in fields.items():
        if name not in FACTS or not isinstance(text, str):
            raise BadInput(f"{path} cannot set {quoted(name)} so. Give {', '.join(FACTS)} as text.")
    given = {name: tidy(text) for name, text in fields.items()}
    corrections = {name: text for name, text in given.items() if text != FACTS[name]}
    try:
        mine_of(corrections)
    except SetupError as error:
        raise BadInput(f"In {path}, {error}.") from error
    return corrections


def with_corrections(run: WatchOptions) -> WatchOptions:
    """A faulty file does not hold up a game that has no use for it."""
    if run.choices.game not in (None, GEMMEA.name):
        return run
    return replace(run, choices=replace(run.choices, options={GEMMEA.name: load_corrections()}))


def corrected(record: Record) -> Record:
    """What the record itself says of the board comes first."""
    if (setup := record.setup).game != GEMMEA.name:
        return record
    return replace(record, setup=setup.with_options(**{**load_corrections(), **setup.options}))
