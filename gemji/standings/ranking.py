"""Adds games up into each player's record and ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from openskill.models import PlackettLuce, PlackettLuceRating

from gemji.standings.names import Merges, name_key
from gemji.standings.outcomes import GameOutcome

FIRST_RATING = 1000
POINTS_PER_SKILL = 40
_MODEL = PlackettLuce()


@dataclass
class Tally:
    games: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0

    def count(self, won: bool, lost: bool, tied: bool) -> None:
        self.games += 1
        self.wins += won
        self.ties += tied
        self.losses += lost


@dataclass
class PlayerRecord:
    spellings: Counter[str] = field(default_factory=Counter)
    total: Tally = field(default_factory=Tally)
    by_game: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    skills: dict[str, PlackettLuceRating] = field(
        default_factory=lambda: defaultdict(_MODEL.rating)
    )
    against: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By `name_key`. A game that a third player won is neither a win nor a loss here."""

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def rating(self, game: str) -> int:
        return round(FIRST_RATING + POINTS_PER_SKILL * (self.skills[game].mu - _MODEL.mu))


class Ranking:
    def __init__(self, outcomes: Iterable[GameOutcome], merges: Merges) -> None:
        """`outcomes` come oldest first, as a rating depends on their order."""
        self._players: dict[str, PlayerRecord] = defaultdict(PlayerRecord)
        resolved = merges.resolver()
        for outcome in outcomes:
            names = [resolved.get(name_key(name), name) for name in outcome.names]
            keys = [name_key(name) for name in names if name]
            # Nobody gains a win by playing both sides.
            if len(set(keys)) == len(keys):
                self._count(outcome, names)

    def spelling_of(self, name: str) -> str | None:
        player = self._players.get(name_key(name))
        return player.name if player else None

    def rows(self) -> list[dict[str, Any]]:
        """Most wins first, and then fewest games."""
        players = self._players.values()
        ranked = sorted(players, key=lambda p: (-p.total.wins, p.total.games, name_key(p.name)))
        return [self._row(player) for player in ranked]

    def _count(self, outcome: GameOutcome, names: list[str]) -> None:
        # Someone unnamed is rated as a newcomer, and then forgotten.
        players = [self._players[name_key(name)] if name else PlayerRecord() for name in names]
        places, game = outcome.places, outcome.game
        rated = _MODEL.rate([[each.skills[game]] for each in players], ranks=[*map(float, places)])
        for seat, (player, name, place) in enumerate(zip(players, names, places, strict=True)):
            won, lost = seat + 1 == outcome.winner, place > min(places)
            player.spellings[name] += 1
            (player.skills[game],) = rated[seat]
            for tally in (player.total, player.by_game[game]):
                tally.count(won, lost, not (won or lost))
            for other, theirs in zip(names, places, strict=True):
                if other and other != name:
                    tied = place == theirs and not lost
                    player.against[name_key(other)].count(place < theirs, place > theirs, tied)

    def _row(self, player: PlayerRecord) -> dict[str, Any]:
        met = sorted(player.against.items(), key=lambda each: (-each[1].games, each[0]))
        return {
            "name": player.name,
            **asdict(player.total),
            "by_game": [
                {"game": game, **asdict(tally), "rating": player.rating(game)}
                for game, tally in sorted(player.by_game.items())
            ],
            "head_to_head": [
                {"name": self._players[key].name, **asdict(tally)} for key, tally in met
            ],
        }
