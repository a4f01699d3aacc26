"""Single tiles whose strokes the reader is unsure of, with what the magnifier should answer."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.channels import STROKES, Kind, face_of, prepare_face
from models.inference import run_reader
from models.synthetic import strokes
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES, random_design
from models.synthetic.layouts import Stacks
from models.synthetic.paint import Array, Rng, pick, spread, turning
from models.synthetic.stage import Stage, random_tile
from models.synthetic.sun import sunlit
from models.training import scenes
from models.training.labels import LaidTable, affine, targets
from models.training.samples import Sample, window_of
from models.training.scenes import Hardship
from models.training.subjects import Subject, tidy_roots
from referee.pieces import Cell, Colour, Extent, Standing

CELLS_ACROSS, EXPOSURES = 4.0, 2
TABLES = 8
"""To a scene, so that a table with few unsure tiles does not have each of them shown more."""
CHANCES = {Hardship.STEEP: 0.15, Hardship.SUN: 0.28, Hardship.DIM: 0.12, Hardship.VIDEO: 0.06}
FREEHAND, RELIEF, MAZE = 0.6, 0.75, 0.25
"""Shares of the scenes."""
UNSURE_LOGIT, EASY_SHARE = 5.0, 0.2
"""Of the tiles whose every stroke the reader is surer of, only a few are kept."""


@dataclass(frozen=True, eq=False)
class CloseUps:
    faces: Array
    strokes: Array
    """For each face: north, east, south and west."""


def make_close_ups(seed: int, number: int, held_out: bool = False) -> CloseUps:
    rng = np.random.default_rng([seed, number, EXPOSURES])
    parts = zip(*(_unsure_tiles(rng, held_out) for _ in range(TABLES)), strict=True)
    return CloseUps(*map(np.concatenate, parts))


def _unsure_tiles(rng: Rng, held_out: bool) -> tuple[Array, Array]:
    hardships = scenes.drawn(rng, CHANCES)
    stage, stacks = _table(rng, hardships, held_out)
    played = stage.lay(rng, stacks)
    light, unhidden = stage.light(played), np.zeros(stage.view.shape, np.float32)
    tiles = targets(LaidTable(stage, stacks, played, [], unhidden, False), ruled=False)
    flat = tiles.needed & np.isin(tiles.kinds, (Kind.BLACK, Kind.WHITE))
    windows = []
    for _ in range(EXPOSURES):
        filming = hardships | scenes.drawn(rng, {Hardship.RAW: 0.5})
        sensor = scenes.metered_sensor(rng, light, stage.view.pitch, filming)
        file = scenes.compressed(rng, sensor.read_out(rng, sensor.expose(light)), filming)
        picture = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
        windows += [window_of(picture, frame @ _error(rng), 1) for frame in tiles.frames[flat]]
    read = np.array([run_reader(window)[STROKES, 0, 0] for window in windows])
    truth = np.tile(tiles.strokes[flat], EXPOSURES)[:, None] >> np.arange(4) & 1
    kept = (np.abs(read).min(axis=1) < UNSURE_LOGIT) | (rng.random(len(read)) < EASY_SHARE)
    return np.array(list(map(face_of, windows)))[kept], truth[kept]


def _table(rng: Rng, hardships: set[Hardship], held_out: bool) -> tuple[Stage, Stacks]:
    family = pick(rng, strokes.HELD_OUT if held_out else strokes.TRAINED)
    family = strokes.freehand if rng.random() < FREEHAND and not held_out else family
    finish = pick(rng, RELIEF_FINISHES if rng.random() < RELIEF else CONTRAST_FINISHES)
    pitch, design = spread(rng, 26, 76), random_design(rng, family, finish)
    maze, middle = rng.random() < MAZE, Cell(2, 2)
    subject = Subject(design) if maze else tidy_roots(rng, pitch, design)
    cells = [c for c in Extent(Cell(1, 1), 3, 3) if maze or c == middle or rng.random() < 0.8]
    stacks: Stacks = {c: [random_tile(rng, Colour.BLACK if maze else None)] for c in cells}
    for cell in cells if maze else ():
        if (luck := rng.random()) < 0.3 and cell != middle:
            pawns = Standing(pick(rng, [1, 1, 1, 1, 2, 3]))
            stacks[cell].append(pawns if luck < 0.2 else random_tile(rng, Colour.WHITE))
    view, side = scenes.random_view(rng, subject, pitch, hardships), round(CELLS_ACROSS * pitch)
    view = replace(view, width=side, height=side, target=middle)
    stage = scenes.random_stage(rng, subject, view, held_out)
    if Hardship.SUN in hardships:
        stage = replace(stage, lighting=sunlit(rng, stage.lighting, rng.normal(middle, 0.8)))
    return stage, stacks


def _error(rng: Rng) -> Array:
    """A tile need not fill its cell, nor lie square in it."""
    error = pick(rng, [0.5, 1, 2])
    bend = turning(rng.normal(0, 0.04 * error)) + rng.normal(0, 0.03 * error, (2, 2))
    return affine(bend * rng.uniform(0.95, 1.15), rng.normal(0, 0.03 * error, 2))


def magnifier_sample(rng: Rng, close_ups: CloseUps) -> Sample:
    index, turns = rng.integers(len(close_ups.faces)), int(rng.integers(4))
    face, truth = np.rot90(close_ups.faces[index], -turns), np.roll(close_ups.strokes[index], turns)
    if rng.random() < 0.5:
        face, truth = face[:, ::-1], truth[[0, 3, 2, 1]]
    return prepare_face(np.ascontiguousarray(face)), truth.astype(np.float32)[:, None, None]
