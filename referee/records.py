"""Typed game records, read as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from referee.games import GAMES, find_game, opening
from referee.notation import CELL, REMEMBERED_TEXTS, quoted, tidy
from referee.rules import InvalidMoveError, Position, RefereeError, Setup

LONGEST_LINE = 1000  # characters, comments apart
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")
_COMMENT = re.compile(r"#.*|//.*|\([^()]*\)|\{[^{}]*\}")
_NUMBER = re.compile(r"(?:^|(?<=[ ,;]))\d{1,5} ?[.):]+ ?|^\d{1,5} (?=[a-z])|^[-*\u2022] ?")
_HEADER = re.compile(r"([a-z][a-z -]*?) ?[:=] ?(.*)")
_MAP_ROW = re.compile(r"[\d? /,|]+")
_SPELLINGS = {"rule": "rules", "house rules": "rules", "house rule": "rules"}
_REMARKS = ("title", "date", "event", "place", "note", "notes", "names", "result", "winner")


class RecordError(RefereeError):
    """A record that makes no sense. The message names the line."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line


@dataclass(frozen=True)
class Record:
    setup: Setup
    moves: tuple[tuple[int, str], ...]
    """Each after the number of its line. They stay text: what one means can hang on the turn."""


def parse_record(text: str) -> Record:
    """Raises RecordError."""
    first_line = next(_lines(text), (1, ""))[0]
    headers, body = _split(_lines(text))
    position = _opening(headers, first_line)
    moves_on = lru_cache(REMEMBERED_TEXTS)(lambda line: tuple(_moves(position, line)))
    moves: list[tuple[int, str]] = []
    for number, line in body:
        try:
            moves += [(number, move) for move in moves_on(line)]
        except InvalidMoveError as error:
            is_title = number == first_line or number < headers["game"][0]
            if not is_title or re.match(rf"{CELL}\b", line):
                raise RecordError(str(error), number) from error
    return Record(position.setup, tuple(moves))


def record_text(setup: Setup, moves: Iterable[str]) -> str:
    headers = {"game": setup.game, "players": str(setup.players), **setup.options}
    headers["rules"] = ", ".join(sorted(setup.rules))
    lines = [f"{name}: {value}" for name, value in headers.items() if value]
    return "\n".join([*lines, "", *moves, ""])


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, raw in enumerate(_LINE.finditer(text), 1):
        line = _COMMENT.sub(" ", raw[1])
        if len(line) > LONGEST_LINE:
            raise RecordError("this line is too long for a record: put one move on a line", number)
        if (line := tidy(line)).strip("-=*_ "):
            yield number, line


def _split(
    lines: Iterable[tuple[int, str]],
) -> tuple[dict[str, tuple[int, str]], list[tuple[int, str]]]:
    """The headers by name, and the other lines."""
    known = {"game", "players", "rules", *(name for g in GAMES.values() for name in g.options)}
    headers: dict[str, tuple[int, str]] = {}
    body, latest = [], ""
    for number, line in lines:
        found = _HEADER.fullmatch(line)
        name = _SPELLINGS.get(found[1], found[1]) if found else ""
        if found and name in known:
            if name in headers:
                raise RecordError(f"a second `{name}:` line: keep one game to a file", number)
            headers[name], latest = (number, found[2]), name
        elif latest and _MAP_ROW.fullmatch(line):
            headers[latest] = (headers[latest][0], f"{headers[latest][1]} / {line}")
        elif name not in _REMARKS:
            body.append((number, line))
            latest = ""
    return headers, body


def _opening(headers: dict[str, tuple[int, str]], first_line: int) -> Position[Any]:
    if "game" not in headers:
        choices = " or ".join(f"`game: {name}`" for name in GAMES)
        raise RecordError(f"the record does not name its game: begin it with {choices}", first_line)
    line, name = headers["game"]
    try:
        game = find_game(name.removeprefix("gemji "))
        setup = Setup(game.name)
        for name in sorted(headers.keys() - {"game"}, key=lambda name: name in game.options):
            line, value = headers[name]
            if name not in ("players", "rules", *game.options):
                raise RefereeError(f"{game.title} takes no `{name}:` line: remove it")
            setup = _with_header(setup, name, value)
            game.check(setup)
        line = _faulty_option(setup, headers) or headers["game"][0]
        return opening(setup)
    except RefereeError as error:
        raise RecordError(str(error), line) from error


def _faulty_option(setup: Setup, headers: dict[str, tuple[int, str]]) -> int | None:
    """The line of the option to blame, should the set-up be refused."""
    for name in setup.options:
        try:
            opening(replace(setup, options={k: v for k, v in setup.options.items() if k != name}))
        except RefereeError:
            continue
        return headers[name][0]
    return min((headers[name][0] for name in setup.options), default=None)


def _with_header(setup: Setup, name: str, value: str) -> Setup:
    if name == "rules":
        return replace(setup, rules=frozenset(re.findall(r"[^ ,;]+", value)) - {"none"})
    if name != "players":
        return setup.with_options(**{name: value})
    if not re.fullmatch(r"[0-9]{1,3}", value):
        raise RefereeError(f"`players:` takes a number such as 3, not {quoted(value)}")
    return replace(setup, players=int(value))


def _moves(position: Position[Any], line: str) -> Iterator[str]:
    for numbered in _NUMBER.split(line):
        # A comma parts two moves, but not two strokes.
        for part in re.split(r";|,(?! ?[nesw]+\b)", numbered):
            if text := part.strip(" .!?"):
                position.move(text)
                yield text
