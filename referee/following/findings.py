"""What a game's reader of the table can conclude, and what such a reader must provide."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from referee.following.observation import Observation
from referee.history import GameHistory
from referee.pieces import Cell
from referee.placement import Placement
from referee.rules import Foul, Move, News, Position, Setup
from referee.verdicts import Corrected, Learnt, Verdict

HESITATION = 0.6  # seconds given to a doubt, in case it clears
PATIENCE = 4.0  # seconds before asking the players anything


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


@dataclass(frozen=True)
class Play:
    move: Move
    inferred: bool = False
    bearing: float | None = None


@dataclass(frozen=True)
class Agrees:
    unsure: frozenset[Cell] = frozenset()
    """Cells where a move may yet come clear."""


@dataclass(frozen=True)
class Plays:
    plays: tuple[Play, ...]
    unexplained: frozenset[Cell] = frozenset()
    wait: float = 0.0
    first: tuple[Learnt | Corrected, ...] = ()
    """What has to be believed for the moves to be legal."""
    then: tuple[Learnt, ...] = ()


@dataclass(frozen=True)
class Revised:
    """The game was wrong, not the table."""

    verdict: Learnt | Corrected


@dataclass(frozen=True)
class Lifted:
    """The latest move has been taken back."""

    wait: float = 0.0


@dataclass(frozen=True)
class FoulSeen:
    move: str
    foul: Foul
    bearing: float | None = None
    wait: float = 0.0
    offer: News | None = None


@dataclass(frozen=True)
class Unclear:
    """No verdict yet. The news is told once, if this lasts."""

    news: News


@dataclass(frozen=True)
class Unexplained:
    """The table differs from the game in a way that no few moves explain."""

    cells: frozenset[Cell]


@dataclass(frozen=True)
class Gone:
    """The game is no longer on the table."""

    mistaken: bool = False
    """It never was."""


Finding = Agrees | Plays | Revised | Lifted | FoulSeen | Unclear | Unexplained | Gone


def cannot_see(cells: Iterable[Cell]) -> Unclear:
    return Unclear(News("cannot-see", cells=tuple(sorted(cells))))


class TableReader(Protocol):
    """How one game looks on the table. Sights are in the game's cells, unless said otherwise."""

    unseen_move: str
    """What `Declare()` means."""
    dealing: tuple[News, ...]
    """To be said before play."""

    def begin(
        self, setup: Setup, sight: Observation, insist: bool
    ) -> list[Verdict] | Unclear | None:
        """`Started` and what follows it, if the game is on the table. In the camera's cells."""

    def locate(self, ledger: GameHistory, sight: Observation) -> list[Placement]:
        """The placements that fit best, if any fits. In the camera's cells."""

    def study(self, ledger: GameHistory, sight: Observation) -> Learnt | None:
        """What the table teaches apart from moves. In the camera's cells."""

    def explain(self, ledger: GameHistory, sight: Observation, guessed: bool) -> Finding:
        """`guessed`: nobody named the game."""

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        """The corrections that make the position what the table shows."""

    def automatic(self, position: Position[Any]) -> Move | None:
        """The move that the referee makes for the player, if there is one."""

    def offer(self, ledger: GameHistory) -> Learnt | Move | None:
        """What Accept agrees to, where that is not the table."""
