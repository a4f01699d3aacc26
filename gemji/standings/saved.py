"""The standings of one folder: a table's own, or a club's."""

import threading
from pathlib import Path

from gemji.errors import BadInput
from gemji.standings.names import Merges, load_merges, name_key, save_merges
from gemji.standings.outcomes import GameOutcome, saved_outcomes
from gemji.standings.ranking import Ranking


class Standings:
    def __init__(self, folder: Path) -> None:
        """It holds the `games` folder, and the names that were merged."""
        self._folder = folder
        self._changing = threading.Lock()

    def merges(self) -> Merges:
        return load_merges(self._folder)

    def outcomes(self, after: int = 0) -> list[GameOutcome]:
        return saved_outcomes(self._folder / "games", after)

    def ranking(self) -> Ranking:
        return Ranking(self.outcomes(), self.merges())

    def merge(self, name: str, into: str, outcomes: list[GameOutcome] | None = None) -> None:
        """Both must have played, in `outcomes` or else in the saved games."""
        as_logged = Ranking(self.outcomes() if outcomes is None else outcomes, Merges())
        spellings = []
        for typed in (name, into):
            if not (name_key(typed) and (spelling := as_logged.spelling_of(typed))):
                raise BadInput(f"Nobody called {typed} has finished a game. Check the spelling.")
            spellings.append(spelling)
        with self._changing:
            save_merges(self._folder, self.merges().merged(*spellings))

    def split(self, name: str) -> None:
        with self._changing:
            save_merges(self._folder, self.merges().split(name))
