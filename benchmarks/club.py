"""Many tables replay logs to one club: how soon its screen has each line, and at what cost."""

import argparse
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.club_night import HOST, ClubProcess, Mosquitto, wait_until
from gemji.history.log_format import FORMAT, as_text, read_games
from gemji.mqtt.broker import Broker
from gemji.mqtt.publisher import Publisher
from referee.events import Event, to_event
from referee.games import GAMES
from referee.history import GameHistory, moved
from referee.rules import End, Setup
from referee.verdicts import Started, Verdict

MAP = "3233432 / 2342132 / 3344321 / 3443113 / 1314223 / 2214343 / 1434431"
NAMES = ("Ada", "Ben", "Cleo", "Dev", "Edith", "Femi", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lola")
MOST_CHOICES = 200
POLL_SECONDS = 0.7


def random_log(game: str, seed: int, most_moves: int = 30) -> list[Event]:
    rng = random.Random(seed)
    started = Started(Setup(game, options={"map": MAP} if "map" in GAMES[game].options else {}))
    history = GameHistory(started)
    verdicts: list[Verdict] = [started]
    while not history.position.result:
        choices = list(islice(history.position.legal_moves(), MOST_CHOICES))
        move = rng.choice(choices) if len(history.steps) < most_moves else End()
        verdicts.append(moved(history.position, move))
        history.enter(verdicts[-1])
    opening, *rest = map(to_event, (*verdicts, *history.owed()))
    return [opening | {"format": FORMAT}, *rest]


def seated(log: Sequence[Event], table: int) -> list[Event]:
    return [log[0] | {"names": random.Random(table).sample(NAMES, 2)}, *log[1:]]


class TimingViewer:
    """Asks as often as the club's screen does, and times each move until it shows."""

    def __init__(self, club: ClubProcess) -> None:
        self._club, self._query = club, ""
        self.awaited: dict[tuple[str, int], float] = {}
        self.delays: list[float] = []

    def look(self) -> int:
        """Gives how many moves have yet to show."""
        answer = self._club.get(f"/screen{self._query}")
        self._query = f"?run={answer['run']}&since={answer['serial']}"
        shown = {each["table"]: each["moves"] for each in answer["changed"]}
        for table, moves in [*self.awaited]:
            if shown.get(table, 0) >= moves:
                self.delays.append(time.monotonic() - self.awaited.pop((table, moves)))
        return len(self.awaited)


def replay(
    logs: dict[str, list[Event]], tables: dict[str, Publisher], screen: TimingViewer, pace: float
) -> None:
    """The tables take turns, so that each gives one line in every `pace` seconds."""
    due = looked_at = time.monotonic()
    for line in range(max(map(len, logs.values()))):
        for name, log in logs.items():
            due += pace / len(logs)
            time.sleep(max(due - time.monotonic(), 0))
            if line < len(log):
                if log[line]["type"] == "move":
                    moves = sum(event["type"] == "move" for event in log[: line + 1])
                    screen.awaited[name, moves] = time.monotonic()
                tables[name].log([log[line]])
            if time.monotonic() - looked_at >= POLL_SECONDS:
                screen.look()
                looked_at = time.monotonic()


def used_by(process: int) -> tuple[float, float]:
    """Its processor's seconds so far, and its most memory in megabytes."""
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, help="by default, random games of each kind")
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--pace", type=float, default=3.0, help="seconds between a table's lines")
    parser.add_argument("--moves", type=int, default=30, help="at most, in a random game")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    games = [game.events for path in asked.logs for game in read_games(path)]
    seeds = asked.seed, asked.seed + 1
    games = games or [random_log(game, seed, asked.moves) for seed in seeds for game in GAMES]
    # Else, on a busy machine, the tables' threads spend their time asking each other for a turn.
    sys.setswitchinterval(1.0)
    logs = {f"Table {n + 1}": seated(games[n % len(games)], n) for n in range(asked.tables)}
    with TemporaryDirectory() as scratch, ExitStack() as opened:
        folder = Path(scratch)
        opened.callback((mosquitto := Mosquitto(folder / "broker")).kill)
        broker = Broker(HOST, mosquitto.port)
        opened.callback((club := ClubProcess(folder / "club", "--mqtt", str(broker))).kill)
        tables = {
            name: opened.enter_context(closing(Publisher(broker, name, folder / name)))
            for name in logs
        }
        wait_until(lambda: len(club.get("/tables")) == len(logs))
        screen, began, (cpu_before, _) = (
            TimingViewer(club),
            time.monotonic(),
            used_by(club.process.pid),
        )
        replay(logs, tables, screen, asked.pace)
        wait_until(lambda: screen.look() == 0)
        wait_until(lambda: club.copies() == sorted(map(as_text, logs.values())))
        seconds, (cpu, megabytes) = time.monotonic() - began, used_by(club.process.pid)
    lines, cuts = sum(map(len, logs.values())), statistics.quantiles(screen.delays, n=100)
    print(f"{len(logs)} tables gave {lines} lines in {seconds:.0f} s; every copy equals its log.")
    print(f"From a move to /screen: median {cuts[49]:.2f} s, 99th percentile {cuts[98]:.2f} s.")
    cost = f"{1000 * (cpu - cpu_before) / lines:.1f} ms of a core for each line"
    print(f"The club used {cost}, and {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
