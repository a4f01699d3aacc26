"""A long evening through one running referee that is told nothing: wrong verdicts, and memory."""

import argparse
import pickle
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.boards import RecordingFollower, followed
from benchmarks.evening import Evening, Sitting
from benchmarks.one_table import OneTable
from benchmarks.refereeing import refereed
from benchmarks.scoring import Score, score_games, summary
from referee.events import Event
from vision.frames import Frame


def report(events: Sequence[Event], sittings: Sequence[Sitting]) -> None:
    groups, played, flawed = defaultdict[str, list[Score]](list), Counter[str](), Counter[str]()
    for each in sittings:
        own = [event for event in events if each.start <= event.get("t", -1) < each.end]
        for found in score_games(own, each.games):
            for group in (each.game, each.finish, "all"):
                groups[group].append(found)
            played.update(each.habits)
            if not found.flawless:
                flawed.update(each.habits)
                about = ", ".join((each.game, each.finish, *each.habits))
                print(f"  {each.number} ({about}) from {each.start:.0f} s: {found}")
        told = {event.get("obstacle") for event in own} - {None, "dark", "blind"}
        if told:
            print(f"  {each.number} was told of an obstacle: {', '.join(sorted(map(str, told)))}")
    print("flawed:", ", ".join(f"{name} {n} of {played[name]}" for name, n in flawed.most_common()))
    for group in sorted(groups, key=lambda group: group == "all"):
        lost = sum(each.missed_the_result for each in groups[group])
        print(f"{group}: {summary(groups[group])}; {lost} results missed")


def soak(evening: Evening, keep: Path | None, pi_camera: bool = False) -> None:
    megabytes, filming_seconds = list[float](), 0.0

    def metered() -> Iterator[Frame]:
        nonlocal filming_seconds
        began = time.process_time()
        for frame in evening.frames():
            filming_seconds += time.process_time() - began
            if len(megabytes) < len(evening.sittings) + 1:
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                megabytes.append(pages * resource.getpagesize() / 1e6)
            yield frame
            began = time.process_time()

    recording = RecordingFollower()
    expose_less = evening.expose_less if pi_camera else lambda: None
    events = refereed(metered(), recording if keep else None, None, expose_less, evening.pressed)
    if keep:
        keep.write_bytes(pickle.dumps((recording.calls, evening.sittings)))
    report(events, evening.sittings)
    print(
        f"{evening.sittings[-1].end / 3600:.1f} hours of film in {time.process_time():.0f} s of "
        f"CPU, of which {filming_seconds:.0f} s drew it"
    )
    fifths = (part for part in np.array_split(megabytes, 5) if len(part))
    print("memory in each fifth, with the filming's, MB:", *(f"{np.median(p):.0f}" for p in fifths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--moves", type=int, default=2000, help="at least so many")
    parser.add_argument("--first", type=int, default=0, help="the number of the first game")
    parser.add_argument("--keep", type=Path, help="a file for the watcher's boards")
    parser.add_argument("--replay", type=Path, help="follow the boards of your own --keep file")
    parser.add_argument(
        "--pi-camera", action="store_true", help="let in less light when the referee asks"
    )
    parser.add_argument(
        "--one-table", action="store_true", help="games follow each other on an ordinary table"
    )
    options = parser.parse_args()
    if options.replay:
        calls, sittings = pickle.loads(options.replay.read_bytes())
        report(followed(calls), sittings)
    else:
        cv2.setNumThreads(1)
        kind = OneTable if options.one_table else Evening
        soak(kind(options.seed, options.moves, options.first), options.keep, options.pi_camera)


if __name__ == "__main__":
    main()
