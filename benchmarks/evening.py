"""Game after game on film, each with its own room, tiles, habits and troubles."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from benchmarks.filming import TROUBLES, Filming
from benchmarks.habits.catalogue import made, mixed
from benchmarks.habits.scenes import random_plan, staged
from benchmarks.pi_exposure import PiExposure
from benchmarks.scoring import Due
from benchmarks.scripts import Mishaps
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES
from models.synthetic.film import Frames
from models.synthetic.paint import pick
from referee.commands import Command
from vision.frames import Frame

RATE, SIZE = 5, (800, 600)
FINISHES = {"contrast": CONTRAST_FINISHES, "relief": RELIEF_FINISHES}
PAUSE_SECONDS = (2.0, 4.0)
HABITS_A_GAME = TROUBLES_A_GAME = 2
LAST_PAUSE_SECONDS, CLEARED_SECONDS, DARK_SECONDS = 3, 8, 2


@dataclass(frozen=True)
class Sitting:
    """One room's game, with its rematch if there was one. Times are the evening's."""

    number: int
    game: str
    finish: str
    habits: tuple[str, ...]
    """With its troubles."""
    start: float
    end: float
    games: list[list[Due]]


@dataclass
class Evening:
    """Between sittings the table is cleared, the light goes out, and another room appears.

    Even numbers are Roots and odd ones Maze. Stroke shapes and table tops were never trained on.
    """

    seed: int
    moves: int
    """It ends with the sitting that reaches so many."""
    first: int = 0
    sittings: list[Sitting] = field(default_factory=list)
    _exposure: PiExposure = field(init=False)
    _presses: list[Command] = field(default_factory=list, init=False)

    def pressed(self) -> Iterator[Command]:
        """Since the last call."""
        while self._presses:
            yield self._presses.pop(0)

    def expose_less(self) -> None:
        self._exposure.lessen()

    def frames(self) -> Iterator[Frame]:
        shown = moves = 0
        for number in count(self.first):
            if moves >= self.moves:
                return
            filming, game, finish, habits = self.staged(number)
            start, self._exposure = shown / RATE, PiExposure(filming.shoot)
            for picture in _pictures(filming):
                if not self._exposure.is_settling:
                    yield Frame(picture, shown / RATE)
                shown += 1
            games = [
                [Due(event, placed + start, clear + start) for event, placed, clear in each]
                for each in filming.games
            ]
            self.sittings.append(Sitting(number, game, finish, habits, start, shown / RATE, games))
            moves += sum(due.event["type"] == "move" for due in filming.due)

    def staged(self, number: int) -> tuple[Filming, str, str, tuple[str, ...]]:
        """With its game, finish and habits."""
        game, finish = ("roots", "maze")[number % 2], list(FINISHES)[number // 2 % 2]
        rng = np.random.default_rng([self.seed, number])
        plan, habits = random_plan(rng, game, Mishaps()), mixed(rng, game, HABITS_A_GAME)
        plan.pause_seconds = PAUSE_SECONDS
        plan.troubles = rng.permutation(TROUBLES)[:TROUBLES_A_GAME].tolist()
        filming = staged(rng, plan, made(rng, habits), pick(rng, FINISHES[finish]), SIZE, RATE)
        return filming, game, finish, (*habits, *plan.troubles)


def _pictures(filming: Filming) -> Frames:
    yield from filming.pictures()
    yield from filming.shoot.wait(LAST_PAUSE_SECONDS)
    filming.shoot.clear()
    yield from filming.shoot.wait(CLEARED_SECONDS)
    yield from filming.shoot.blackout(DARK_SECONDS)
