"""The words that all games' notations share."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from referee.pieces import Cell

CELL = r"[a-z]\d{1,2}"
LETTERS = 26
REMEMBERED_TEXTS = 4096
"""Size of the caches of parsed text. A game has only so many moves, however long it goes on."""
_DASHES = re.compile("[\u2010-\u2015\u2212\u2192]|->|-+")


@lru_cache(REMEMBERED_TEXTS)
def tidy(text: str) -> str:
    """Lower case, single spaces, plain dashes with no space about them."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = _DASHES.sub("-", text.replace("\ufeff", "").replace("\u200b", ""))
    return " ".join(text.split()).replace(" -", "-").replace("- ", "-")


def parse_cell(name: str) -> Cell:
    """For text that matches CELL. The letter before `a` is `z`, as `cell_name` writes it."""
    column = ord(name[0]) - ord("a")
    return Cell(-1 if column == LETTERS - 1 else column, int(name[1:]) - 1)


@lru_cache(REMEMBERED_TEXTS)
def cell_name(cell: Cell) -> str:
    """Also names the cells just off a board: left of `a1` is `z1`, and below it `a0`."""
    return f"{chr(ord('a') + cell.column % LETTERS)}{max(cell.row + 1, 0)}"


def quoted(text: str, longest: int = 40) -> str:
    """A user's text, safe and short enough for a one-line message."""
    return repr(text if len(text) <= longest else text[:longest] + "...")
