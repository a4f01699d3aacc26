"""What a game provides in words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from gemji.wording.announcements import Announcement
from gemji.wording.lines import Line
from gemji.wording.rulebook import Rulebook
from referee.opponent.interface import Advice
from referee.pieces import Sides
from referee.view import View


class Directions(Protocol):
    """How someone at that side of the board makes a move: the referee's own, or a hint."""

    def __call__(self, advice: Advice, view: View, seat: Sides, own: bool) -> Announcement: ...


@dataclass(frozen=True)
class OptionsFile:
    """The comments in the file where an owner corrects `referee.rules.Game.defaults`."""

    preface: str = ""
    remarks: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Wording:
    """One game's words, under the names that its `referee.rules.Game` and its views use."""

    opening: Line
    deeds: Mapping[str, Line]
    fouls: Mapping[tuple[str, str], Line]
    news: Mapping[str, Line]
    undone: Mapping[str, Line]
    """By the kind of deed, where it has a better name than "move"."""
    recognised: Line
    """For when the table shows this game, but another was chosen."""
    set_up: Line
    rules: Line
    things: Mapping[str, Line]
    """For reading the board aloud, by `Thing.name`. What has no line is passed over."""
    facts: Mapping[str | tuple[str, str], Line]
    """By `Fact.name` for a count, and by name and value for any other."""
    first_step: str
    rulebook: Callable[[], Rulebook]
    printed: Mapping[str, Line] = field(default_factory=dict)
    """As `things`, for those that never change, which are read last."""
    unseen_move: str = ""
    """The label of the button that declares a move that leaves no mark."""
    piece: str = ""
    """What the pieces that move are called, and where those are that have left the board."""
    off_board: str = ""
    move_in_words: Callable[[str], str] = str
    """From its notation, for a list of moves."""
    directions: Directions | None = None
    kinds: Mapping[str, Line] = field(default_factory=dict)
    """Of piece, as `Adviser.fits` names them."""
    options_file: OptionsFile = field(default_factory=OptionsFile)

    def lines(self) -> Iterator[Line]:
        yield from (self.opening, self.recognised, self.set_up, self.rules)
        for lines in (self.deeds, self.fouls, self.news, self.things, self.printed, self.facts):
            yield from lines.values()
        yield from (*self.undone.values(), *self.kinds.values())
