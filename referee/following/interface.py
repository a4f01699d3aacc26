"""What the players choose, and what a game must provide to be followed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from referee.following.findings import Finding, Unclear
from referee.following.observation import Observation
from referee.following.tracking.appearance import Appearance
from referee.history import GameHistory
from referee.pieces import Cell, Tile
from referee.placement import Placement
from referee.rules import Move, News, Position, Setup
from referee.verdicts import Corrected, Learnt, Verdict


@dataclass(frozen=True)
class Choices:
    """What the players chose before the game."""

    game: str | None = None
    """None: tell from the table."""
    players: int = 2
    rules: frozenset[str] = frozenset()
    foul_wait: float = 0.3
    """Seconds for which a foul must stand before it is called."""
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each game by name, such as the owner's corrections to its board."""
    names: tuple[str, ...] = ()
    """In the order of the first game's turns. From then on each stays with its seat."""


class TableReader(ABC):
    """How one game lies on the table. Sights are in the game's cells, unless said otherwise."""

    appearance: type[Appearance[Any]] | None = None
    """For the tracker. A game that has none must `explain` every table itself."""
    unseen_move = "pass"
    """What `Declare()` means."""
    dealing: tuple[News, ...] = ()
    """To be said before play."""
    has_set_up = False
    """Its table can be recognised before the first move."""

    @abstractmethod
    def begin(
        self, setup: Setup, sight: Observation, insist: bool, guessed: bool
    ) -> list[Verdict] | Unclear | None:
        """`Started` and what follows it, if the game is on the table. In the camera's cells.

        `insist`: the players say that it is. `guessed`: nobody named the game.
        """

    @abstractmethod
    def locate(self, history: GameHistory, sight: Observation) -> list[Placement]:
        """The placements that fit best, if any fits. In the camera's cells."""

    def worth_rebuilding(self, position: Position[Any]) -> set[Cell]:
        """Its cells, if the game may yet be put back piece by piece once all of it has gone."""
        return set()

    def shows_part_of(self, history: GameHistory, sight: Observation) -> bool:
        """Whether what would begin a new game may be this one, put back. In the camera's cells."""
        return False

    def played(self, sight: Observation) -> set[Cell]:
        """What is a move as a game begins, whether or not it was seen to come."""
        return set() if self.has_set_up else sight.now.holding(Tile)

    def study(self, history: GameHistory, sight: Observation) -> Learnt | None:
        """What the table teaches apart from moves. In the camera's cells."""
        return None

    def explain(self, history: GameHistory, sight: Observation, guessed: bool) -> Finding | None:
        """None leaves it to the tracker."""
        return None

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        """The corrections that make the position what the table shows."""
        return {}

    def automatic(self, history: GameHistory, position: Position[Any]) -> Move | None:
        """The move that the referee makes for the player, if there is one."""
        return None

    def offer(self, history: GameHistory) -> Learnt | None:
        """The change of rules that Accept agrees to, if one has been offered."""
        return None

    def recount(self, position: Position[Any]) -> Corrected | None:
        """Where a win rests on a count of hidden tiles, the correction that leaves one more."""
        return None
