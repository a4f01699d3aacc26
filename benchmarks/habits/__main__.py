"""Films a short scene of each habit as H.264, referees it unasked, and counts wrong verdicts."""

import argparse
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.filming import Due, Filming
from benchmarks.habits.catalogue import HABITS, SCENES, parse_scene
from benchmarks.habits.scenes import short_scene
from benchmarks.refereeing import refereed_film
from benchmarks.scoring import JUDGED, faults, score_games, summary
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES
from models.synthetic.film import write_film
from referee.events import Event

SIZE, RATE = (800, 600), 10
FINISHES = (*CONTRAST_FINISHES, *RELIEF_FINISHES)


def _timed(due: Due) -> Event:
    rules = {"rules": [due.event["rule"]]} if "rule" in due.event else {}
    return {**due.event, **rules, "placed": round(due.placed, 3), "clear": round(due.clear, 3)}


def _truth(name: str, look: str, filming: Filming) -> dict[str, object]:
    game, habits = parse_scene(name)
    return {
        "habit": name,
        "what": "; ".join(HABITS[habit].what for habit in habits),
        "game": game,
        "flags": [],
        "look": look,
        "seconds": filming.shoot.seconds,
        "games": [
            [_timed(due) for due in game if due.event["type"] in JUDGED] for game in filming.games
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help=f"a regex over: {', '.join(SCENES)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for each film and its truth")
    parser.add_argument("--film-only", action="store_true", help="with --keep: do not referee")
    options = parser.parse_args()
    if not (names := [name for name in SCENES if re.search(options.only, name)]):
        parser.error(f"no scene's name matches {options.only}")
    cv2.setNumThreads(1)
    scores = []
    for name in names:
        rng = np.random.default_rng([options.seed, *name.encode()])
        finish, held_out = str(rng.choice(FINISHES)), bool(rng.random() < 0.5)
        look = f"{'unseen' if held_out else 'trained'} {finish}"
        filming = short_scene(name, options.seed, finish, SIZE, RATE, held_out)
        with TemporaryDirectory() as scratch:
            (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
            film = folder / f"{name}-{options.seed}.mp4"
            write_film(film, filming.pictures(), RATE, 24, "ultrafast")
            film.with_suffix(".json").write_text(json.dumps(_truth(name, look, filming)))
            if options.film_only:
                continue
            found = score_games(refereed_film(film), filming.games)
        print(f"{name} ({look}):", "; ".join(filter(None, map(faults, found))) or "flawless")
        scores += found
    if scores:
        print(summary(scores))


if __name__ == "__main__":
    main()
