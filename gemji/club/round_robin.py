"""Everybody plays everybody once. The results come from the tables' logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gemji.config import files
from gemji.errors import BadInput
from gemji.history.log_format import tidy_names
from gemji.page.to_json import Json
from gemji.standings.names import Merges, name_key
from gemji.standings.outcomes import GameOutcome

FORMAT = 1
FILE_NAME = "round-robin.json"
FEWEST_PLAYERS, MOST_PLAYERS = 2, 40

Pair = tuple[str, str]
"""The one who begins comes first."""


def pairings(players: Sequence[str]) -> list[list[Pair]]:
    """Round by round, by the circle method. Of an odd number, one sits each round out."""
    circle, pivot = (players, None) if len(players) % 2 else (players[:-1], players[-1])
    count, rounds = len(circle), []
    for turn in range(count):
        pairs = [(circle[turn], pivot) if turn % 2 else (pivot, circle[turn])] if pivot else []
        for step in range(1, count // 2 + 1):
            pairs.append((circle[(turn + step) % count], circle[turn - step]))
        rounds.append(pairs)
    return rounds


@dataclass(frozen=True)
class RoundRobin:
    players: tuple[str, ...]
    after: int
    """Only the club's games with a higher number count."""

    @classmethod
    def among(cls, typed: Sequence[object], after: int) -> "RoundRobin":
        tidied = (name.strip() for each in typed for name in tidy_names([each]))
        players = tuple(filter(None, tidied))
        if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
            raise BadInput(f"A round robin takes {FEWEST_PLAYERS} to {MOST_PLAYERS} names.")
        keys = list(map(name_key, players))
        if twice := next((name for name in players if keys.count(name_key(name)) > 1), None):
            raise BadInput(f"{twice} is named twice. Give each player a name of their own.")
        return cls(players, after)

    def as_json(self, outcomes: Sequence[GameOutcome], merges: Merges) -> Json:
        """The first game that a pair finishes is the one that counts, whoever began it."""
        resolved = merges.resolver()

        def key(name: str) -> str:
            return name_key(resolved.get(name_key(name), name))

        winners = {
            frozenset(map(key, each.names)): key(each.names[each.winner - 1]) if each.winner else ""
            for each in reversed(outcomes)
            if len(each.names) == 2
        }
        points = dict.fromkeys(self.players, 0.0)
        rounds: list[Json] = []
        for pairs in pairings(self.players):
            games = []
            for pair in pairs:
                winner = winners.get(frozenset(map(key, pair)))
                score = [float(key(name) == winner) if winner else 0.5 for name in pair]
                games.append({"names": pair, "score": None if winner is None else score})
                for name, won in zip(pair, score, strict=True):
                    points[name] += 0 if winner is None else won
            resting = set(self.players).difference(*pairs)
            rounds.append({"games": games, "sits_out": next(iter(resting), None)})
        unfinished = (n for n, r in enumerate(rounds) if any(not g["score"] for g in r["games"]))
        return {
            "players": self.players,
            "rounds": rounds,
            "current": next(unfinished, None),
            "points": sorted(points.items(), key=lambda each: -each[1]),
        }


def load_round_robin(folder: Path) -> RoundRobin | None:
    path = folder / FILE_NAME
    if (fields := files.load_json(path, FORMAT)) is None:
        return None
    players, after = fields.get("players"), fields.get("after")
    if not (isinstance(players, list) and type(after) is int):
        raise BadInput(f"{path} is damaged. Delete it, and pair the players again.")
    return RoundRobin.among(players, after) if players else None


def save_round_robin(folder: Path, paired: RoundRobin | None) -> None:
    players, after = (paired.players, paired.after) if paired else ((), 0)
    files.save_json(folder / FILE_NAME, FORMAT, {"players": players, "after": after})
