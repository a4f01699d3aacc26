"""Five hours of film, game after game, through one running referee: memory and false alarms."""

import argparse
import resource
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

import cv2
import numpy as np

from benchmarks.filming import Due
from benchmarks.games import FINISHES, random_filming, summary
from benchmarks.refereeing import refereed
from benchmarks.scoring import Score, score
from vision.frames import Frame

RATE = 5
SIZE = (720, 540)
FIRST_GAME = 1000
PAUSE_SECONDS = 4.8
TROUBLES_A_GAME = 2
SEATING_SECONDS, CLEARED_SECONDS, DARK_SECONDS = 4, 8, 2


@dataclass(frozen=True)
class Played:
    number: int
    finish: str
    start: float
    end: float
    due: list[Due]


@dataclass
class Evening:
    """Between games the table is cleared, the light goes out, and another room appears."""

    hours: float
    games: list[Played] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    """Resident after each game, the filming's own included."""

    def frames(self) -> Iterator[Frame]:
        clock = (index / RATE for index in count())
        now = 0.0
        for number in count(FIRST_GAME):
            if now >= self.hours * 3600:
                return
            finish, start = list(FINISHES)[number // 4 % 2], next(clock)
            filming = random_filming(number, finish, SIZE, RATE, TROUBLES_A_GAME)
            filming.pause = lambda _: PAUSE_SECONDS
            pictures = filming.pictures()
            for picture in chain([next(pictures)] * (SEATING_SECONDS * RATE + 1), pictures):
                yield Frame(picture, now := next(clock))
            late = start + SEATING_SECONDS + 1 / RATE
            due = [
                replace(each, placed=each.placed + late, clear=each.clear + late)
                for each in filming.due
            ]
            cleared = filming.room.photograph(filming.rng, {})
            for picture in [cleared] * CLEARED_SECONDS * RATE + [
                cleared // 40
            ] * DARK_SECONDS * RATE:
                yield Frame(picture, now := next(clock))
            self.games.append(Played(number, finish, start, now, due))
            self.megabytes.append(
                int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=5)
    cv2.setNumThreads(1)
    evening = Evening(parser.parse_args().hours)
    events = refereed(evening.frames())
    scores: dict[str, list[Score]] = {finish: [] for finish in FINISHES}
    for game in evening.games:
        found = score(
            [event for event in events if game.start <= event.get("t", -1) <= game.end], game.due
        )
        scores[game.finish].append(found)
        if not found.flawless:
            print(
                f"  {game.finish} {game.number} from {game.start:.0f} s: "
                f"missed {found.missed[:1]}, extra {found.extra[:1]}"
            )
    moves = sum(due.event["type"] == "move" for game in evening.games for due in game.due)
    print(f"{evening.games[-1].end / 3600:.1f} hours, {len(evening.games)} games, {moves} moves")
    for finish, found_in in scores.items():
        if found_in:
            print(f"{finish}: {summary(found_in)}")
    fifths = (part for part in np.array_split(evening.megabytes, 5) if len(part))
    print("memory in each fifth, MB:", *(f"{np.median(part):.0f}" for part in fifths))


if __name__ == "__main__":
    main()
