"""Random labelled tables to train on. A scene depends on its seed and its number alone."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.channels import Kind
from models.synthetic import mats, strokes, tables
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES, Design, random_design
from models.synthetic.hands import random_hand
from models.synthetic.layouts import Stacks, clump, maze
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, pick, spread, turning
from models.synthetic.sensor import compress, random_sensor
from models.synthetic.stage import Stage, random_cup
from models.synthetic.surfaces import Slab
from models.synthetic.view import CameraView
from referee.pieces import Cell, Colour, Standing

SCENE_PIXELS = 384
FIELD, FIELD_MARGIN = 24, 7
"""Labels cover a square of cells that starts this far below cell (0, 0)."""
UNLABELLED = -1


@dataclass(frozen=True)
class Scene:
    file: Array
    planes: Array
    """Homographies from cells to pixels: at the table, and at the top of a tile."""
    pitch: float
    kinds: Array
    """Like `strokes`, `offsets` and `ruled`: indexed by column and row, plus FIELD_MARGIN."""
    strokes: Array
    offsets: Array
    ruled: Array
    """1 inside a printed grid, 0 outside, UNLABELLED on another game's board."""
    loose: Array
    """The x, y and angle of each tile beside the board."""
    focus: Array
    """Cells worth centring a crop on."""


def _contents(rng: Rng, pitch: float, design: Design) -> tuple[Stacks, mats.Mat | None, bool]:
    """What lies on the table, and whether its mat is a GEMJI grid.

    Look-alikes come far more often than in play: pawns among strokes, blanks among holes, and
    paper in a tile's own colour.
    """
    style = rng.random()
    if style < 0.07:
        return {}, pick(rng, mats.OTHER_GAMES)(rng, pitch), False
    if style < 0.5:
        mat = mats.grid(rng, 10, 7, pitch) if rng.random() < 0.12 else None
        return maze(rng, pawns=int(rng.integers(2, 15))), mat, True
    columns, rows = pick(rng, [(5, 5), (5, 5), (10, 7)])
    few, many = spread(rng, 1, 12) - 0.3, rng.uniform(0.3, 0.9) * columns * rows
    stacks = clump(
        rng, columns, rows, int(few if rng.random() < 0.25 else many), rng.uniform(0.1, 0.45)
    )
    like = pick(rng, [None, None, None, design.bodies[Colour.WHITE], *design.bodies.values()])
    return (
        stacks,
        mats.grid(rng, columns, rows, pitch, like) if rng.random() < 0.75 else None,
        True,
    )


def _beside(rng: Rng, view: CameraView, taken: list[Array], clearance: float) -> Array | None:
    for _ in range(6):
        at: Array = np.array(view.target) + rng.uniform(-0.55, 0.55, 2) * SCENE_PIXELS / view.pitch
        if all(np.abs(at - other).max() > clearance for other in taken):
            taken.append(at)
            return at
    return None


def make_scene(seed: int, number: int) -> Scene:
    rng = np.random.default_rng([seed, number])
    pitch = spread(rng, 33, 72)
    finish = pick(rng, RELIEF_FINISHES if rng.random() < 0.45 else CONTRAST_FINISHES)
    design = random_design(rng, pick(rng, strokes.TRAINED), finish)
    stacks, mat, ours = _contents(rng, pitch, design)
    focus = np.array(list(stacks), float) if stacks else rng.uniform(1, 5, (4, 2))
    x, y = (focus.mean(axis=0) + pick(rng, list(focus))) / 2 + rng.normal(0, 0.5, 2)
    tilt = np.radians(40 * rng.random() ** 1.15)
    azimuth, roll = rng.uniform(0, 2 * np.pi, 2)
    view = CameraView(
        SCENE_PIXELS, SCENE_PIXELS, pitch, (x, y), spread(rng, 10, 30), tilt, azimuth, roll
    )
    width = rng.uniform(0.82, 0.99) if mat else 1 - spread(rng, 0.004, 0.09)
    stage = Stage(
        view,
        design,
        pick(rng, tables.TRAINED)(rng, view.shape, pitch),
        random_lighting(rng),
        mat,
        table_gloss=rng.random() ** 2,
        tile_width=width,
        untidiness=rng.uniform(0.004, 0.012 + (1 - width) * 0.3),
    )
    slabs = stage.lay(rng, stacks)
    taken = [np.array(cell) for cell in stacks]
    spots = [_beside(rng, view, taken, 1.35) for _ in range(pick(rng, [0, 0, 1, 2, 4]))]
    loose = [stage.loose(rng, at) for at in spots if at is not None]
    if rng.random() < 0.3 and (at := _beside(rng, view, taken, 2.2)) is not None:
        stage = replace(stage, cups=(random_cup(rng, at),))
    light = stage.light(slabs + loose)
    sensor = random_sensor(rng, light, pitch)
    picture, hidden = sensor.expose(light), np.zeros(view.shape, np.float32)
    if rng.random() < 0.24:
        hand, heading = random_hand(rng), rng.uniform(0, 2 * np.pi)
        # Half the time the hand has gone by, and what lies over the board is a wrist or a sleeve.
        beyond = max(0, rng.uniform(-4, 4)) * hand.palm_cells * pitch
        tip = rng.uniform(0.1, 0.9, 2) * SCENE_PIXELS - turning(heading)[:, 0] * beyond
        picture, hidden = hand.over(picture, tip, heading, pitch)
    planes = np.stack([view.plane(), view.plane(stage.design.thickness * width)])
    kinds, faces, offsets = _labels(stacks, slabs, loose)
    _cover(kinds, hidden, planes[1], pitch)
    ruled = np.zeros((FIELD, FIELD), np.int8)
    if mat:
        ruled[FIELD_MARGIN:, FIELD_MARGIN:][: mat.columns, : mat.rows] = 1 if ours else UNLABELLED
    pawns = [cell for cell, stack in stacks.items() if isinstance(stack[-1], Standing)]
    return Scene(
        compress(rng, sensor.read_out(rng, picture)),
        *(planes, pitch, kinds, faces, offsets, ruled),
        loose=np.array([(*slab.at, slab.angle) for slab in loose]).reshape(-1, 3),
        focus=np.array([*focus, *pawns * 3]),
    )


def _labels(stacks: Stacks, slabs: list[Slab], loose: list[Slab]) -> tuple[Array, Array, Array]:
    kinds, faces = np.zeros((2, FIELD, FIELD), np.int8)
    offsets = np.zeros((FIELD, FIELD, 2), np.float16)
    for cell, stack in stacks.items():
        index, top = cell.shifted(FIELD_MARGIN, FIELD_MARGIN), stack[-1]
        if isinstance(top, Standing):
            kinds[index] = Kind.ONE_PAWN + top.count - 1
        else:
            kinds[index] = Kind.BLACK if top.colour is Colour.BLACK else Kind.WHITE
            faces[index] = top.strokes.value
    for slab in slabs + loose:
        nearest = np.rint(slab.at)
        index = Cell(*(int(value) for value in np.clip(nearest + FIELD_MARGIN, 0, FIELD - 1)))
        if slab.layer == 0:
            offsets[index] = slab.at - nearest
        askew = abs((np.degrees(slab.angle) + 45) % 90 - 45)
        # A loose tile that happens to line up cannot be told from a played one.
        if slab in loose and askew < 24 and np.abs(slab.at - nearest).max() < 0.36:
            kinds[index] = UNLABELLED
    return kinds, faces, offsets


def _cover(kinds: Array, hidden: Array, plane: Array, pitch: float) -> None:
    share = cv2.blur(hidden, (round(pitch * 0.9),) * 2)
    from_field = plane @ np.array([[0, 1, -FIELD_MARGIN], [1, 0, -FIELD_MARGIN], [0, 0, 1]])
    share = cv2.warpPerspective(share, from_field, (FIELD, FIELD), flags=cv2.WARP_INVERSE_MAP)
    kinds[share > 0.1] = UNLABELLED
    kinds[share > 0.22] = Kind.COVERED
