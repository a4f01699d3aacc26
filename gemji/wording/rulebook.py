"""A game's rules to learn from, for the page and for print. The referee judges each example."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from referee.notation import parse_cell
from referee.pieces import extent_of
from referee.rules import Position
from referee.view import View


@dataclass(frozen=True)
class Illustration:
    caption: str
    view: View
    legal: bool | None = None
    """None where it shows no move."""


@dataclass(frozen=True)
class Section:
    heading: str
    paragraphs: tuple[str, ...]
    examples: tuple[Illustration, ...] = ()
    leads: tuple[str, ...] = ()
    """If any, a word or a number for the margin of each paragraph."""


@dataclass(frozen=True)
class Rulebook:
    title: str
    summary: str
    sections: tuple[Section, ...]
    """The set-up comes first."""
    credit: str = ""


def led(heading: str, points: Mapping[str, str], *examples: Illustration) -> Section:
    return Section(heading, tuple(points.values()), examples, tuple(points))


def set_out(position: Position[Any], facts: Mapping[str, str]) -> Position[Any]:
    for name, value in facts.items():
        position = position.amended(name, value)
    return position


def picture(caption: str, position: Position[Any], shown: str) -> Illustration:
    """`shown` names two opposite corners of the part to draw."""
    return Illustration(caption, _cropped(position.view(), shown))


def laying(caption: str, position: Position[Any], text: str, shown: str) -> Illustration:
    """A move that puts something down, drawn once it is there."""
    move = position.parse(text)
    foul, cells = position.foul(move), move.deed.cells
    view = position.play_unchecked(move).view()
    view = replace(view, marked=foul.cells) if foul else replace(view, last=cells)
    return Illustration(caption, _cropped(view, shown), not foul)


def moving(caption: str, position: Position[Any], text: str, way: str, shown: str) -> Illustration:
    """A move of a piece, drawn before it sets out along the cells of `way`."""
    foul, path = position.foul(position.parse(text)), tuple(map(parse_cell, way.split()))
    view = replace(position.view(), path=path, marked=path[-1:] if foul else ())
    return Illustration(caption, _cropped(view, shown), not foul)


def examples_of(sections: Iterable[Section]) -> list[Illustration]:
    return [example for section in sections for example in section.examples]


def _cropped(view: View, corners: str) -> View:
    part = extent_of(map(parse_cell, corners.split()))
    squares = {cell: square for cell, square in view.squares.items() if cell in part}
    rails = view.rails if len(squares) == len(view.squares) else ()
    return replace(view, squares=squares, facts=(), result=None, rails=rails)
