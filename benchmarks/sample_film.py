"""Makes the film that `gemji demo` plays: Roots among hands and stock, with a foul and a win."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.filming import Filming
from benchmarks.habits.habit import Area, ScenePlan
from benchmarks.habits.spare_tiles import Hands, Stock
from benchmarks.scripts import CALM, Mishaps, Script, roots_script
from models.synthetic import mats, strokes, tables
from models.synthetic.designs import random_design
from models.synthetic.film import write_film
from models.synthetic.light import Lamp, random_lighting
from models.synthetic.paint import Rng
from models.synthetic.rooms import Room
from models.synthetic.sensor import Sensor
from models.synthetic.stage import Stage
from models.synthetic.view import CameraView, direction

FILM = Path(__file__).parent.parent / "gemji" / "samples" / "roots.mp4"
RATE = 15
MOST_REACHES = 17
BOARD = Area(np.array([2.0, 2.0]), np.array([2.5, 2.5]), tile_width=0.9)
PAUSE_SECONDS = {"move": 2.0, "foul": 6.5, "restore": 2.5}
"""Long enough for the voice to have its say."""


def _script() -> Script:
    scripts = (roots_script(seed, mishaps=Mishaps(0.1, 0, 0, 0)) for seed in count())
    return next(
        script
        for script in scripts
        if [event["rule"] for event in script.events if "rule" in event] == ["mismatch"]
        and script.events[-1].get("winner")
        and len(script.actions) <= MOST_REACHES
        and not any(action.kind == "foul" for action in script.actions[:6])
    )


def _room(rng: Rng) -> Room:
    view = CameraView(960, 720, 66, (2.3, 2), 20, np.radians(18), -np.pi / 2, np.radians(3))
    design = replace(random_design(rng, strokes.petal, "inlay"), thickness=0.2, corner_radius=0.12)
    lamp = Lamp(direction(0.6, 2.3), 40, np.array([0.95, 1, 1.05]), 0.25)
    lighting = replace(random_lighting(rng), lamps=(lamp,), ambient=np.full(3, 0.7), roughness=0.3)
    mat = mats.grid(rng, 5, 5, view.pitch, like=np.array([150, 190, 215]))
    top = tables.wood(rng, view.shape, view.pitch)
    stage = Stage(view, design, top, lighting, mat, tile_width=BOARD.tile_width)
    return Room(stage, Sensor(np.ones(3), 0.002, 0.5, 2.2, 0.6, 0.8, 1.3, 0.3))


def sample_filming() -> Filming:
    rng = np.random.default_rng(0)
    room, habits = _room(rng), [Hands(rng, standing=True), Stock(rng)]
    for habit in habits:
        habit.claim(ScenePlan("roots", (5, 5), CALM), BOARD)
    return Filming(
        _script(), room, rng, RATE, pause=lambda action: PAUSE_SECONDS[action.kind], manners=habits
    )


def main() -> None:
    filming = sample_filming()
    write_film(FILM, filming.pictures(), RATE, quality=26, preset="slow")
    print(f"{FILM.name}: {filming.due[-1].clear:.0f} s, {FILM.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
