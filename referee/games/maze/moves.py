"""Maze's moves and map, and how they are written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from referee.games.maze.paths import SIZE, UNREAD
from referee.notation import CELL, REMEMBERED_TEXTS, cell_name, parse_cell, quoted
from referee.pieces import Cell
from referee.rules import Deed, InvalidMoveError, Move, SetupError


@dataclass(frozen=True)
class Wall(Move):
    cell: Cell

    def __str__(self) -> str:
        return f"wall {cell_name(self.cell)}"

    @property
    def deed(self) -> Deed:
        return Deed("wall", (self.cell,))


@dataclass(frozen=True)
class Walk(Move):
    start: Cell
    end: Cell | None
    """None is out of the maze."""

    def __str__(self) -> str:
        return f"{cell_name(self.start)}-{cell_name(self.end) if self.end else 'out'}"

    @cached_property
    def deed(self) -> Deed:
        return Deed("pawn", (self.start, self.end)) if self.end else Deed("exit", (self.start,))


@dataclass(frozen=True)
class Pass(Move):
    def __str__(self) -> str:
        return "pass"

    @property
    def deed(self) -> Deed:
        return Deed("pass")


@lru_cache(REMEMBERED_TEXTS)
def parse_move(text: str) -> Wall | Walk | Pass:
    if text in ("pass", "passes"):
        return Pass()
    if found := re.fullmatch(rf"wall[ :-]*({CELL})|({CELL}) wall", text):
        return Wall(parse_cell(found[1] or found[2]))
    if found := re.fullmatch(rf"({CELL})(?:-| to | )?({CELL}|out)", text):
        return Walk(parse_cell(found[1]), None if found[2] == "out" else parse_cell(found[2]))
    raise InvalidMoveError(
        f"{quoted(text)} is not a Maze move: write `wall d4`, `g1-f3`, `b6-out`, `pass` or `end`"
    )


def parse_map(text: str) -> tuple[int, ...]:
    """Counts row by row from `a1`, out of text that gives row 7 first."""
    marks = re.sub(r"[\s/,;|]", "", text)
    rows = [row for part in text.split("/") if (row := re.sub(r"[\s,;|]", "", part))]
    uneven = any(len(row) % SIZE for row in rows)
    if uneven or not re.fullmatch(rf"[1-4?]{{{SIZE * SIZE}}}", marks):
        raise SetupError("the map needs seven rows of seven counts, each 1 to 4 or `?`")
    rows = [marks[start : start + SIZE] for start in range(0, len(marks), SIZE)]
    return tuple(UNREAD if mark == "?" else int(mark) for row in reversed(rows) for mark in row)


def map_text(counts: Sequence[int]) -> str:
    marks = "".join(str(count or "?") for count in counts)
    return " / ".join(marks[row * SIZE : (row + 1) * SIZE] for row in reversed(range(SIZE)))
