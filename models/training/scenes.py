"""Random labelled tables to train on. A scene depends on its seed and its number alone."""

from collections.abc import Set
from dataclasses import dataclass, replace
from enum import Enum

import cv2
import numpy as np

from models.synthetic import cloths, spares, strokes, tables
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES, random_design
from models.synthetic.hands import random_hand
from models.synthetic.heads import random_head
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, pick, spread, turning
from models.synthetic.sensor import Sensor, compress, random_sensor
from models.synthetic.stage import Stage, random_cup
from models.synthetic.sun import sunlit
from models.synthetic.surfaces import Slab
from models.synthetic.view import CameraView
from models.training.labels import LabelledLattice, LaidTable, Targets, lattice, targets
from models.training.subjects import SHARES, Maker, Subject, roomy_grid

SCENE_PIXELS = 384
FREEHAND, OILCLOTH = 0.3, 0.25
"""Shares of the scenes that are trained on, lest a network know only its families."""


class Hardship(Enum):
    """What can be added to any subject."""

    SPARE_TILES = "spare tiles"
    STEEP = "camera at 35 to 50 degrees"
    SMALL = "tiles of 24 to 35 pixels"
    SUN = "patch of sun"
    DIM = "dim warm light"
    VIDEO = "starved video"
    HAND = "hand or fist"
    HEAD = "head"
    RAW = "no compression, little noise"


CHANCES = {
    Hardship.SPARE_TILES: 0.3,
    Hardship.STEEP: 0.12,
    Hardship.SMALL: 0.14,
    Hardship.SUN: 0.22,
    Hardship.DIM: 0.1,
    Hardship.VIDEO: 0.08,
    Hardship.HAND: 0.2,
    Hardship.HEAD: 0.07,
    Hardship.RAW: 0.25,
}


@dataclass(frozen=True, eq=False)
class Scene:
    file: Array
    lattices: tuple[LabelledLattice, ...]
    """That of the tiles, then that of any grid or cloth which they do not keep to."""
    targets: Targets
    tile_width: float
    """In cells of the first lattice."""


def make_scene(
    seed: int,
    number: int,
    maker: Maker | None = None,
    hardships: Set[Hardship] | None = None,
    held_out: bool = False,
) -> Scene:
    """The subject and the hardships are drawn at random unless they are given."""
    rng = np.random.default_rng([seed, number])
    maker = maker or list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))]
    if hardships is None:
        hardships = drawn(rng, CHANCES)
    pitch = spread(rng, 25, 36) if Hardship.SMALL in hardships else spread(rng, 33, 72)
    pitch = min(pitch * 1.4, 80) if maker is roomy_grid else pitch
    finish = pick(rng, RELIEF_FINISHES if rng.random() < 0.5 else CONTRAST_FINISHES)
    family = pick(rng, strokes.HELD_OUT if held_out else strokes.TRAINED)
    family = strokes.freehand if not held_out and rng.random() < FREEHAND else family
    subject = maker(rng, pitch, random_design(rng, family, finish))
    stage = random_stage(rng, subject, random_view(rng, subject, pitch, hardships), held_out)
    if Hardship.SUN in hardships:
        edge = stage.view.target + rng.normal(0, 0.8, 2)
        stage = replace(stage, lighting=sunlit(rng, stage.lighting, edge))
    played = stage.lay(rng, subject.stacks)
    beside = _spare_groups(rng, stage, played) if Hardship.SPARE_TILES in hardships else []
    taken = [np.array(slab.at) for slab in played + beside]
    spots = [_free_spot(rng, stage.view, taken, 1.35) for _ in range(pick(rng, [0, 0, 1, 2, 4]))]
    beside += [stage.loose(rng, at) for at in spots if at is not None]
    if subject.other_game and subject.mat:
        beside = []
    if rng.random() < 0.3 and (at := _free_spot(rng, stage.view, taken, 2.2)) is not None:
        stage = replace(stage, cups=(random_cup(rng, at),))
    light = stage.light(played + beside)
    sensor = metered_sensor(rng, light, pitch * stage.tile_width, hardships)
    picture, hidden = covered(rng, sensor.expose(light), pitch * stage.tile_width, hardships)
    table = LaidTable(stage, subject.stacks, played, beside, hidden, subject.other_game)
    sheets = [
        s for s in (stage.mat or stage.cloth,) if s and not np.allclose(s.to_table, np.eye(3))
    ]
    return Scene(
        compressed(rng, sensor.read_out(rng, picture), hardships),
        (lattice(table), *(lattice(table, sheet) for sheet in sheets)),
        targets(table, subject.ruled),
        stage.tile_width,
    )


def drawn(rng: Rng, chances: dict[Hardship, float]) -> set[Hardship]:
    return {each for each, chance in chances.items() if rng.random() < chance}


def random_view(rng: Rng, subject: Subject, pitch: float, hardships: Set[Hardship]) -> CameraView:
    focus = np.array(list(subject.stacks), float) if subject.stacks else rng.uniform(2, 7, (4, 2))
    x, y = (focus.mean(axis=0) + pick(rng, list(focus))) / 2 + rng.normal(0, 0.5, 2)
    degrees = (
        rng.uniform(subject.least_tilt, 46) if subject.least_tilt else 40 * rng.random() ** 1.15
    )
    degrees = rng.uniform(35, 50) if Hardship.STEEP in hardships else degrees
    # Any nearer, and a steep camera would see the horizon.
    distance = max(spread(rng, 10, 30), 1.4 * SCENE_PIXELS / pitch)
    azimuth, roll = rng.uniform(0, 2 * np.pi, 2)
    return CameraView(
        SCENE_PIXELS, SCENE_PIXELS, pitch, (x, y), distance, np.radians(degrees), azimuth, roll
    )


def random_stage(rng: Rng, subject: Subject, view: CameraView, held_out: bool) -> Stage:
    usual = rng.uniform(0.82, 0.99) if subject.mat else 1 - spread(rng, 0.004, 0.09)
    width = subject.tile_width or usual
    top = pick(rng, tables.HELD_OUT if held_out else tables.TRAINED)
    top = tables.oilcloth if not held_out and rng.random() < OILCLOTH else top
    return Stage(
        view,
        subject.design,
        top(rng, view.shape, view.pitch),
        random_lighting(rng),
        subject.mat,
        table_gloss=rng.random() ** 2,
        tile_width=width,
        untidiness=rng.uniform(0.004, 0.012 + (1 - width) * 0.3),
        cloth=subject.cloth,
        askew=subject.askew,
        carelessness=subject.carelessness,
    )


def _free_spot(rng: Rng, view: CameraView, taken: list[Array], clearance: float) -> Array | None:
    for _ in range(6):
        at: Array = np.array(view.target) + rng.uniform(-0.55, 0.55, 2) * SCENE_PIXELS / view.pitch
        if not taken or np.abs(at - np.array(taken)).max(axis=1).min() > clearance:
            taken.append(at)
            return at
    return None


def _spare_groups(rng: Rng, stage: Stage, played: list[Slab]) -> list[Slab]:
    slabs: list[Slab] = []
    for _ in range(3):
        taken = [np.array(slab.at) for slab in played + slabs]
        if (at := _free_spot(rng, stage.view, list(taken), 1.6)) is None:
            continue
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, pick(rng, [0.04, 0.2, 1]))
        others = np.array(taken).reshape(-1, 2)
        slabs += [
            slab
            for slab in pick(rng, spares.GROUPS)(rng, stage, at, angle)
            if np.abs(others - slab.at).max(axis=1).min(initial=np.inf) > 1.4
        ]
    return slabs


def metered_sensor(rng: Rng, light: Array, tile_pixels: float, hardships: Set[Hardship]) -> Sensor:
    sensor = random_sensor(rng, light, tile_pixels)
    if Hardship.DIM in hardships:
        warmth = np.exp(np.array([-1, 0, 0.6]) * rng.uniform(0.2, 0.9))
        gain = warmth * spread(rng, 0.12, 0.6)
        sensor = replace(sensor, gain=gain, noise=spread(rng, 2.5, 8), grain=rng.uniform(1, 2.2))
    if Hardship.RAW in hardships:  # several frames may have been averaged
        sensor = replace(sensor, noise=sensor.noise / np.sqrt(spread(rng, 1, 8)))
    return sensor


def covered(
    rng: Rng, picture: Array, pitch: float, hardships: Set[Hardship]
) -> tuple[Array, Array]:
    hidden = np.zeros(picture.shape[:2], np.float32)
    if Hardship.HAND in hardships:
        hand, heading = random_hand(rng), rng.uniform(0, 2 * np.pi)
        if rng.random() < 0.3:
            curled = [
                np.maximum(finger, (rng.uniform(0.75, 0.95), -0.55)) for finger in hand.fingers
            ]
            hand = replace(hand, fingers=tuple(curled))
        if rng.random() < 0.35:
            checks = cloths.checked(rng, 8, int(spread(rng, 10, 50)))
            hand = replace(hand, sleeve=checks.picture)
        # Half the time the hand has gone by, and what lies over the board is a wrist or a sleeve.
        beyond = max(0, rng.uniform(-4, 4)) * hand.palm_cells * pitch
        tip = rng.uniform(0.1, 0.9, 2) * len(picture) - turning(heading)[:, 0] * beyond
        picture, hidden = hand.over(picture, tip, heading, pitch)
    if Hardship.HEAD in hardships:
        tip, heading = rng.uniform(0.25, 0.75, 2) * len(picture), rng.uniform(0, 2 * np.pi)
        picture, opacity = random_head(rng).over(picture, tip, heading, pitch)
        hidden = np.maximum(hidden, opacity)
    return picture, hidden


def compressed(rng: Rng, picture: Array, hardships: Set[Hardship]) -> Array:
    if Hardship.RAW in hardships:
        return cv2.imencode(".bmp", picture)[1]
    if Hardship.VIDEO not in hardships:
        return compress(rng, picture)
    # WebP is a video codec's key frame.
    return cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, int(rng.integers(12, 50))])[1]
