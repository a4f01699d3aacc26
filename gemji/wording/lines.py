"""Sentences with blanks in them."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from gemji.wording.blanks import Blanks, fillings


@dataclass(frozen=True)
class Line:
    """What to say about one thing.

    Each phrase may offer choices, split by `|`. The first whose blanks can all be filled is said,
    and a phrase with no such choice is left out.
    """

    caption: str
    phrases: tuple[str, ...]
    cure: str = ""
    """How to put the table right. A move that was only written or declared needs none."""
    idle: bool = False
    """Nothing is being played, so the display may invite phones."""

    def said(self, blanks: Blanks, with_cure: bool = True) -> tuple[str, ...]:
        phrases = (*self.phrases, self.cure) if with_cure else self.phrases
        return tuple(filled for phrase in phrases if (filled := _fill(phrase, blanks)))

    def shown(self, blanks: Blanks) -> str:
        return _fill(self.caption, blanks)

    def every_phrase(self, players: int) -> Iterator[str]:
        for choice in "|".join((*self.phrases, self.cure)).split("|"):
            names = _blanks_in(choice)
            for values in itertools.product(*(fillings(name, players) for name in names)):
                if filled := _fill(choice, dict(zip(names, values, strict=True))):
                    yield filled


def line(caption: str, *phrases: str, cure: str = "", idle: bool = False) -> Line:
    return Line(caption, phrases, cure, idle)


def _blanks_in(choice: str) -> list[str]:
    return re.findall(r"{(\w+)}", choice)


def _fill(phrase: str, blanks: Blanks) -> str:
    for choice in phrase.split("|"):
        if all(blanks.get(name) for name in _blanks_in(choice)):
            filled = choice.format_map(blanks)
            return filled[0].upper() + filled[1:] if choice.startswith("{") else filled
    return ""
