"""Small tables with strokes that the reader is unsure of, for the magnifier to learn from."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import av
import cv2
import numpy as np

from models.channels import STROKES, Kind, face_of
from models.inference import run_reader
from models.synthetic import strokes
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES, random_design
from models.synthetic.film import write_film
from models.synthetic.layouts import Stacks
from models.synthetic.paint import Array, Rng, pick, spread, turning
from models.synthetic.sensor import Sensor
from models.synthetic.stage import Stage, random_tile
from models.synthetic.sun import sunlit
from models.training import scenes
from models.training.labels import affine, frame_of
from models.training.samples import window_of
from models.training.scenes import Hardship
from models.training.subjects import Subject, tidy_roots
from referee.pieces import Cell, Colour, Extent, Sides, Standing

CELLS_ACROSS, EXPOSURES = 4.0, 2
PICTURES = 4
"""At least so many to a scene."""
CHANCES = {Hardship.STEEP: 0.15, Hardship.SUN: 0.28, Hardship.DIM: 0.16, Hardship.VIDEO: 0.06}
FREEHAND, RELIEF, MAZE, BLANKS = 0.6, 0.72, 0.35, 0.16
"""Shares of the tables, and of the tiles in Roots."""
UNSURE_LOGIT, EASY_SHARE = 3.5, 0.08
"""Of the pictures whose every stroke the reader is surer of, only a few are kept."""
STREAMED = 0.25
"""The share of the pictures that are frames of a video."""
LOGOS = (0, 0.5, 1)
"""The share of a set's blanks that show one."""
LOST = 0.02
"""The share of tiles that are looked for well away from where they lie."""


class CloseUps(NamedTuple):
    """The flat tiles in one picture of a table. Sides run north, east, south and west."""

    faces: Array
    strokes: Array
    read: Array
    """The reader's logits for the strokes."""
    settings: Array
    """Whether each tile reads as black, is on a map, and is beside a pawn."""


def make_close_ups(seed: int, number: int, held_out: bool = False) -> list[CloseUps]:
    rng, found = np.random.default_rng([seed, number, EXPOSURES]), list[CloseUps]()
    while len(found) < PICTURES:
        found += [each for each in _photographed(rng, held_out) if rng.random() < _worth(each)]
    return found


def _worth(tiles: CloseUps) -> float:
    """By what the reader says alone, so that the choice tells nothing of the truth."""
    doubts = np.exp(UNSURE_LOGIT - np.abs(tiles.read).min(axis=1)).clip(max=1)
    return EASY_SHARE + float(doubts.sum()) / 2


def _photographed(rng: Rng, held_out: bool) -> Iterator[CloseUps]:
    hardships = scenes.drawn(rng, CHANCES)
    stage, stacks = _table(rng, hardships, held_out)
    played, logos = stage.lay(rng, stacks), pick(rng, LOGOS)
    played = [replace(s, logo=not s.tile.strokes and rng.random() < logos) for s in played]
    light = stage.light(played)
    tops = {tuple(np.rint(slab.at)): slab for slab in played}
    flat = [slab for slab in tops.values() if not slab.standing]
    pawns = np.reshape([cell for cell, slab in tops.items() if slab.standing], (-1, 2))
    truth = np.array([[side in slab.tile.strokes for side in Sides] for slab in flat])
    shaded = [(np.abs(pawns - slab.at).max(axis=1) < 1.5).any() for slab in flat]
    for _ in range(EXPOSURES):
        filming = hardships | scenes.drawn(rng, {Hardship.RAW: 0.55})
        sensor = scenes.metered_sensor(rng, light, stage.view.pitch, filming)
        clean = sensor.expose(light)
        if rng.random() < STREAMED:
            picture = _streamed(rng, sensor, clean, stage.view.pitch)
        else:
            file = scenes.compressed(rng, sensor.read_out(rng, clean), filming)
            picture = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
        windows = [window_of(picture, frame_of(stage, slab) @ _error(rng), 1) for slab in flat]
        answers = np.array([run_reader(window)[:, 0, 0] for window in windows])
        black = answers[:, Kind.BLACK] > answers[:, Kind.WHITE]
        settings = np.column_stack([black, black & bool(pawns.size), shaded])
        yield CloseUps(np.array(list(map(face_of, windows))), truth, answers[:, STROKES], settings)


def _streamed(rng: Rng, sensor: Sensor, clean: Array, pitch: float) -> Array:
    """Video takes away a tile's grain, and leaves a smear where a hand has been."""
    hands = [scenes.covered(rng, clean, pitch / 2, {Hardship.HAND})[0] for _ in range(2)]
    frames = [sensor.read_out(rng, each) for each in (clean, *hands, *[clean] * rng.integers(1, 4))]
    with TemporaryDirectory() as folder:
        file = Path(folder, "film.mp4")
        write_film(file, frames, rate=15, quality=int(rng.integers(19, 31)))
        with av.open(str(file)) as film:
            *_, last = film.decode(video=0)
    return last.to_ndarray(format="bgr24")


def _table(rng: Rng, hardships: set[Hardship], held_out: bool) -> tuple[Stage, Stacks]:
    family = pick(rng, strokes.HELD_OUT if held_out else strokes.TRAINED)
    family = strokes.freehand if rng.random() < FREEHAND and not held_out else family
    finish = pick(rng, RELIEF_FINISHES if rng.random() < RELIEF else CONTRAST_FINISHES)
    pitch, design = spread(rng, 26, 76), random_design(rng, family, finish)
    maze, middle = rng.random() < MAZE, Cell(2, 2)
    subject = Subject(design) if maze else tidy_roots(rng, pitch, design)
    cells = [c for c in Extent(Cell(1, 1), 3, 3) if maze or c == middle or rng.random() < 0.8]
    colour = Colour.BLACK if maze else pick(rng, [None, None, None, *Colour])
    stacks: Stacks = {c: [random_tile(rng, colour, blanks=0 if maze else BLANKS)] for c in cells}
    for cell in cells if maze else ():
        if (luck := rng.random()) < 0.3 and cell != middle:
            pawns = Standing(pick(rng, [1, 1, 1, 2, 3, 3]))
            stacks[cell].append(pawns if luck < 0.2 else random_tile(rng, Colour.WHITE))
    view = scenes.random_view(rng, subject, pitch, hardships)
    side = 2 * round(CELLS_ACROSS * pitch / 2)  # H.264 wants it even.
    view = replace(view, width=side, height=side, target=middle)
    stage = scenes.random_stage(rng, subject, view, held_out)
    if Hardship.SUN in hardships:
        stage = replace(stage, lighting=sunlit(rng, stage.lighting, rng.normal(middle, 0.8)))
    return stage, stacks


def _error(rng: Rng) -> Array:
    """A tile need not fill its cell, nor lie square in it."""
    error = 6 if rng.random() < LOST else pick(rng, [0.4, 0.8, 1.5])
    bend = turning(rng.normal(0, 0.04 * error)) + rng.normal(0, 0.03 * error, (2, 2))
    return affine(bend * rng.uniform(0.93, 1.15), rng.normal(0, 0.03 * error, 2))
